"""Generating trees: each member is the child of the permutation without its maximum, or its last entry."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypeAlias, get_args

from permclass._runtime.arguments import one_of
from permclass.patterns import Pattern
from permclass.perms import Perm

__all__ = ["Growth", "checked_growth", "extensions", "is_surely_closed", "parent_of", "preorder"]

Growth: TypeAlias = Literal["maximum", "last"]


def checked_growth(growth: Growth) -> Growth:
    one_of("growth", growth, get_args(Growth))
    return growth


def extensions(perm: Perm, growth: Growth) -> Iterator[tuple[int, Perm]]:
    """Yield each site, a position or a last value, with the permutation that it gives."""
    size = len(perm)
    if checked_growth(growth) == "maximum":
        return ((position, perm.insert(position, size + 1)) for position in range(size + 1))
    return ((value, perm.insert(size, value)) for value in range(1, size + 2))


def parent_of(perm: Perm, growth: Growth) -> Perm:
    return perm.delete(perm.index(len(perm)) if checked_growth(growth) == "maximum" else -1)


def is_surely_closed(basis: Sequence[Pattern], growth: Growth) -> bool:
    """Tell whether growing can never destroy an occurrence, so that every member has a parent."""

    def survives_a_new_maximum(pattern: Pattern) -> bool:
        size = len(pattern)
        if size and pattern.kind == "vincular" and len(pattern.adjacent_positions) == 1:
            # A new maximum that comes between the pattern's maximum and its neighbour takes over that role.
            peak = pattern.values.index(size)
            return pattern.adjacent_positions <= {peak, peak + 1}
        return not pattern.inverse().shaded_rows(size)

    if checked_growth(growth) == "maximum":
        return all(map(survives_a_new_maximum, basis))
    return not any(pattern.shaded_rows(len(pattern)) for pattern in basis)


def preorder(roots: list[Perm], children: Callable[[Perm], list[Perm]], size: int) -> Iterator[Perm]:
    stack = roots[::-1]
    while stack:
        yield (perm := stack.pop())
        if len(perm) < size:
            stack += reversed(children(perm))
