"""States: the strongest threats to a prefix, as a key of kinds in increasing order."""

import numpy as np

from permclass._runtime._kernels_bits import ONE, lowest_bit
from permclass._runtime.arguments import Array
from permclass._runtime.kernel import kernel
from permclass.classes._merge._kernels_threats import FATAL


@kernel
def expand(
    states: Array,
    state_starts: Array,
    start: int,
    stop: int,
    moves: Array,
    implied: Array,
    keys: Array,
    starts: Array,
    places: Array,
) -> int:
    """Write the state after each value that is not fatal, and return how many were written."""
    left, words = len(moves), implied.shape[1]
    present = np.zeros(words + 1, np.int64)  # FATAL and GONE land in the last word
    count = end = 0
    starts[0] = 0
    for state in range(start, stop):
        first, last = state_starts[state], state_starts[state + 1]
        for value in range(left):
            at = first
            while at < last and moves[value, states[at], 0] != FATAL:
                at += 1
            if at < last:
                continue
            for at in range(first, last):
                for takes in range(2):
                    result = np.int64(moves[value, states[at], takes])
                    present[result >> 6] |= ONE << (result & 63)
            begin = end
            for word in range(words):
                bits = present[word]
                if bits == 0:
                    continue
                present[word] = 0
                for at in range(begin, end):
                    bits &= ~implied[keys[at], word]
                while bits != 0:
                    kind = word * 64 + lowest_bit(bits)
                    keys[end] = kind
                    end += 1
                    bits &= ~implied[kind, word]
            places[count] = state * left + value
            count += 1
            starts[count] = end
    return count


@kernel
def renumber(edges: Array, numbers: Array) -> None:
    for at in range(len(edges)):
        if edges[at] != FATAL:
            edges[at] = numbers[edges[at]]


@kernel
def add_children(edges: Array, below: Array, start: int, stop: int, counts: Array) -> None:
    """Sum the counts of each state's children. ``below`` ends with a 0, which FATAL indexes."""
    for state in range(start, stop):
        total = below[-1]
        for value in range(edges.shape[1]):
            total += below[edges[state, value]]
        counts[state] = total
