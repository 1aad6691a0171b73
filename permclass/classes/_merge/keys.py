"""A growing set of keys. Threats and states are both keys: short runs of ``uint16``."""

from collections.abc import Sequence
from itertools import accumulate, chain

import numpy as np

from permclass._runtime.arguments import Array
from permclass._runtime.job import Job
from permclass.classes._merge._kernels_keys import intern, rehash

__all__ = ["KeySet"]


class KeySet:
    """Key i is ``data[starts[i]:starts[i + 1]]``."""

    def __init__(self) -> None:
        self.size = 0
        self.data: Array = np.empty(1024, np.uint16)
        self.starts: Array = np.zeros(256, np.int64)
        self._slots: Array = np.zeros(512, np.int64)

    @property
    def mass(self) -> int:
        """The total length of the keys."""
        return int(self.starts[self.size])

    @property
    def nbytes(self) -> int:
        return self.data.nbytes + self.starts.nbytes + self._slots.nbytes

    def add(self, keys: Array, starts: Array, places: Array, numbers: Array) -> None:
        """Add ``len(places)`` keys, and write the number of key i to ``numbers[places[i]]``."""
        count = len(places)
        self.data = _with_room(self.data, self.mass, int(starts[count] - starts[0]))
        self.starts = _with_room(self.starts, self.size + 1, count)
        if 3 * (self.size + count) > 2 * len(self._slots):
            old, self._slots = self._slots, np.zeros(2 << (self.size + count).bit_length(), np.int64)
            for start in range(0, len(old) * bool(self.size), 1 << 22):
                rehash(old[start : start + (1 << 22)], self._slots)
        self.size = intern(keys, starts, places, numbers, self._slots, self.data, self.starts, self.size)

    def add_lists(self, keys: Sequence[Sequence[int]]) -> Array:
        """Add keys and return their numbers."""
        numbers = np.empty(len(keys), np.int32)
        if keys:
            starts = np.array([0, *accumulate(map(len, keys))], np.int64)
            flat = np.fromiter(chain.from_iterable(keys), np.uint16)
            self.add(flat, starts, np.arange(len(keys), dtype=np.int64), numbers)
        return numbers

    def absorb(self, other: "KeySet", job: Job) -> Array:
        """Add the keys of another set and return their numbers here."""
        numbers = np.empty(other.size, np.int32)
        for start in range(0, other.size, 1 << 16):
            stop = min(start + (1 << 16), other.size)
            self.add(other.data, other.starts[start : stop + 1], np.arange(start, stop, dtype=np.int64), numbers)
            job.advance()
        return numbers

    def freeze(self) -> None:
        """Free what only adding needs."""
        self._slots = np.zeros(0, np.int64)


def _with_room(array: Array, used: int, more: int) -> Array:
    if used + more <= len(array):
        return array
    grown = np.empty(2 * (used + more), array.dtype)
    grown[:used] = array[:used]
    return grown
