"""A hash set of short runs of ``uint16``, which numbers them in order of arrival."""

import numpy as np

from permclass._runtime.arguments import Array
from permclass._runtime.kernel import kernel

# A slot is 0, or a 31-bit hash above the key's number plus one.
_NUMBER = (1 << 32) - 1
_MIX = -0x61C8864680B583EB


@kernel
def intern(
    keys: Array,
    starts: Array,
    places: Array,
    numbers: Array,
    slots: Array,
    stored: Array,
    stored_starts: Array,
    size: int,
) -> int:
    """Write the number of key i to ``numbers[places[i]]``, and return the new size. There must be room."""
    mask = len(slots) - 1
    tags = np.empty(len(places), np.int64)
    for key in range(len(places)):
        mixed = np.int64(1)
        for at in range(starts[key], starts[key + 1]):
            mixed = (mixed ^ (mixed >> 32) ^ np.int64(keys[at])) * _MIX
        tags[key] = ((mixed ^ (mixed >> 29)) * _MIX >> 33) & (_NUMBER >> 1)
    for key in range(len(places)):
        tag, start = tags[key], starts[key]
        length = starts[key + 1] - start
        slot = tag & mask
        while True:
            if slots[slot] == 0:
                number = size
                size += 1
                slots[slot] = tag << 32 | size
                there = stored_starts[number]
                stored_starts[size] = there + length
                for at in range(length):
                    stored[there + at] = keys[start + at]
                break
            if slots[slot] >> 32 == tag:
                number = (slots[slot] & _NUMBER) - 1
                there = stored_starts[number]
                if stored_starts[number + 1] - there == length:
                    at = 0
                    while at < length and stored[there + at] == keys[start + at]:
                        at += 1
                    if at == length:
                        break
            slot = (slot + 1) & mask
        numbers[places[key]] = number
    return size


@kernel
def rehash(old: Array, new: Array) -> None:
    mask = len(new) - 1
    for entry in old:
        if entry != 0:
            slot = (entry >> 32) & mask
            while new[slot] != 0:
                slot = (slot + 1) & mask
            new[slot] = entry
