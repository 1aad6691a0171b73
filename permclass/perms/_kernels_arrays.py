"""Linear-time routines on one-line notation that several layers share."""

import numpy as np

from permclass._runtime.arguments import Array
from permclass._runtime.kernel import kernel

# The rows of `nearest_indices`: previous smaller, previous larger, next smaller, next larger.
PS, PL, NS, NL = range(4)


@kernel
def nearest_indices(word: Array) -> Array:
    """Return, in column i = 1..n, the nearest 1-based indices with a smaller or larger item; else 0 or n + 1."""
    size = len(word)
    nearest = np.empty((4, size + 1), np.int32)
    for index in range(1, size + 1):
        nearest[NS, index] = nearest[NL, index] = size + 1
        for side in (PS, PL):
            other = index - 1
            while other > 0 and (word[other - 1] > word[index - 1]) == (side == PS):
                nearest[side + NS, other] = index
                other = int(nearest[side, other])
            nearest[side, index] = other
    return nearest


@kernel
def ranks_after_insertions(anchors: Array, ranks: Array) -> None:
    """Start a list with item 1, insert the others in turn, and write the final 1-based place of each.

    Item t goes right after item ``anchors[t - 1]``, or right before its negative. ``anchors[0]`` is not read.
    """
    size = len(anchors)
    # Each item heads a subtree of those inserted beside it, and the later an item, the nearer it stands.
    lefts, rights, offsets = np.zeros(size, np.int32), np.zeros(size, np.int32), np.zeros(size, np.int32)
    for item in range(size - 1, 0, -1):
        anchor, span = abs(anchors[item]) - 1, lefts[item] + rights[item] + 1
        if anchors[item] > 0:
            offsets[item] = rights[anchor] + lefts[item] + 1
            rights[anchor] += span
        else:
            offsets[item] = -(lefts[anchor] + rights[item] + 1)
            lefts[anchor] += span
    for item in range(size):
        ranks[item] = ranks[abs(anchors[item]) - 1] + offsets[item] if item else lefts[0] + 1


@kernel
def decode_paths(upper: Array, middle: Array, lower: Array, entries: Array) -> None:
    """Write the Baxter permutation of a triple of non-intersecting paths."""
    size = len(entries)
    anchors = np.zeros(size, np.int32)
    lefts, rights = np.empty(size, np.int32), np.empty(size, np.int32)  # nodes that are owed such a child
    left_top = right_top = 0
    for step in range(size - 1):
        lefts[left_top] = rights[right_top] = step + 1
        left_top += int(upper[step])
        right_top += 1 - int(lower[step])
        if middle[step]:
            left_top -= 1
            anchors[step + 1] = -lefts[left_top]
        else:
            right_top -= 1
            anchors[step + 1] = rights[right_top]
    ranks_after_insertions(anchors, entries)


@kernel
def smallest_first(tails: Array, heads: Array, order: Array) -> None:
    """Sort 1..n along the arcs, always taking the smallest label available. Arcs with other ends are ignored."""
    size = len(order)
    waiting, first = np.zeros(size + 1, np.int32), np.full(size + 1, -1, np.int32)
    following = np.empty(len(tails), np.int32)
    for arc in range(len(tails)):
        if 0 < tails[arc] <= size and 0 < heads[arc] <= size:
            waiting[heads[arc]] += 1
            following[arc], first[tails[arc]] = first[tails[arc]], arc
    heap, count = np.empty(size + 1, np.int32), 0
    for label in range(1, size + 1):
        if waiting[label] == 0:
            count += 1
            heap[count] = label
    for place in range(size):
        order[place], last = heap[1], heap[count]
        count -= 1
        at = 1
        while 2 * at <= count:
            child = 2 * at + int(2 * at < count and heap[2 * at + 1] < heap[2 * at])
            if heap[child] > last:
                break
            heap[at], at = heap[child], child
        heap[at] = last
        arc = int(first[order[place]])
        while arc >= 0:
            head = heads[arc]
            waiting[head] -= 1
            if waiting[head] == 0:
                count += 1
                at = count
                while at > 1 and heap[at >> 1] > head:
                    heap[at], at = heap[at >> 1], at >> 1
                heap[at] = head
            arc = int(following[arc])


@kernel
def invert(entries: Array) -> Array:
    inverse = np.empty(len(entries), np.int32)
    for position in range(len(entries)):
        inverse[entries[position] - 1] = position + 1
    return inverse


@kernel
def grow_baxter(keys: Array) -> Array:
    """Return the anchors with which distinct keys, one for each label, grow a Baxter permutation.

    A label goes before the left-to-right maximum, or after the right-to-left one, whose interval holds its key.
    """
    size = len(keys)
    anchors, stacks = np.zeros(size, np.int32), np.ones((2, size + 1), np.int32)
    lefts = rights = 1
    for item in range(1, size):
        if keys[item] < keys[item - 1]:
            while lefts > 0 and keys[stacks[0, lefts - 1] - 1] > keys[item]:
                lefts -= 1
            anchors[item] = -stacks[0, lefts]
        else:
            while rights > 0 and keys[stacks[1, rights - 1] - 1] <= keys[item]:
                rights -= 1
            anchors[item] = stacks[1, rights]
        stacks[0, lefts] = stacks[1, rights] = item + 1
        lefts, rights = lefts + 1, rights + 1
    return anchors


@kernel
def order_after_insertions(anchors: Array) -> Array:
    """Return the items of `ranks_after_insertions` in their final order."""
    ranks = np.empty(len(anchors), np.int32)
    ranks_after_insertions(anchors, ranks)
    return invert(ranks)


@kernel
def baxter_representative(entries: Array) -> Array:
    """Return the Baxter permutation that has the same floorplan."""
    return order_after_insertions(grow_baxter(invert(entries)))


@kernel
def weak_arcs(entries: Array) -> Array:
    """Return (tails, heads): the permutations with the same floorplan are the orders that follow these arcs."""
    size = len(entries)
    nearest = nearest_indices(invert(entries))
    arcs = np.empty((2, 4 * size), np.int32)
    for value in range(1, size + 1):
        for side in range(4):
            later = int(side in (PL, NL))
            arcs[later, 4 * value - 4 + side] = nearest[side, value]
            arcs[1 - later, 4 * value - 4 + side] = value
    return arcs


@kernel
def twist(entries: Array) -> None:
    """Replace a permutation by the twisted Baxter one that has the same floorplan."""
    arcs = weak_arcs(entries)
    smallest_first(arcs[0], arcs[1], entries)
