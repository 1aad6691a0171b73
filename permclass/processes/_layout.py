"""Properties of boxes that tile a rectangle, where four may meet at a point."""

from typing import Literal, TypeAlias

import numpy as np

from permclass._runtime.arguments import Array

__all__ = ["Kind", "consecutive_order", "kind_of", "ranked"]

Kind: TypeAlias = Literal["grid", "hierarchical", "neither"]


def ranked(boxes: Array) -> tuple[Array, Array, Array]:
    """Return the boxes in ranks, and the distinct x and y that those stand for."""
    ranks = np.empty(boxes.shape, np.int64)
    xs, ranks[:, ::2] = np.unique(boxes[:, ::2], return_inverse=True)
    ys, ranks[:, 1::2] = np.unique(boxes[:, 1::2], return_inverse=True)
    return ranks, xs, ys


def kind_of(ranks: Array) -> Kind:
    if len(ranks) == ranks[:, 2:].max(axis=0, initial=0).prod():
        return "grid"
    pieces = [ranks]
    while pieces:
        boxes = pieces.pop()
        for axis in (0, 1):
            boxes = boxes[boxes[:, axis].argsort()]
            cuts = np.flatnonzero(np.maximum.accumulate(boxes[:-1, axis + 2]) <= boxes[1:, axis]) + 1
            if len(cuts):
                pieces += [piece for piece in np.split(boxes, cuts) if len(piece) > 4]  # a pinwheel needs 5
                break
        else:
            return "neither"
    return "hierarchical"


def consecutive_order(sets: set[int], size: int) -> list[int]:
    """Order 0..``size`` - 1 so that each bit mask is a run, if any order does.

    Sets that properly overlap fix each other's order up to reversal. A group of those lies within one class of any
    larger group that it meets, so the groups nest.
    """
    groups = []
    while sets:
        queue = [sets.pop()]
        classes, union = queue[:], queue[0]
        for member in queue:
            overlapping = [other for other in sets if 0 != other & member != other and member & ~other]
            sets.difference_update(overlapping)
            queue += overlapping
            for other in overlapping:
                if other & ~union:  # it sticks out at one end
                    if classes[-1] & ~other and classes[0] & other:
                        classes.reverse()
                    classes.append(other & ~union)
                    union |= other
                touched = [at for at, part in enumerate(classes) if part & other]
                first, last = touched[0], touched[-1]
                classes[last : last + 1] = filter(None, [classes[last] & other, classes[last] & ~other])
                classes[first : first + 1] = filter(None, [classes[first] & ~other, classes[first] & other])
        groups.append((-union.bit_count(), len(classes), classes))
    keys: list[list[tuple[int, int]]] = [[] for _ in range(size)]
    for number, (_, _, classes) in enumerate(sorted(groups)):
        for place, part in enumerate(classes):
            while part:
                keys[(part & -part).bit_length() - 1].append((number, place))
                part &= part - 1
    return sorted(range(size), key=keys.__getitem__)
