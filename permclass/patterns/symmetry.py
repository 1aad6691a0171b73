"""The eight symmetries of the square, for anything with a reverse, a complement and an inverse."""

from typing import Protocol, Self, TypeVar

__all__ = ["eight_images"]


class Symmetric(Protocol):
    def reverse(self) -> Self: ...
    def complement(self) -> Self: ...
    def inverse(self) -> Self: ...


S = TypeVar("S", bound=Symmetric)


def eight_images(value: S) -> tuple[S, ...]:
    """Return the value, its reverse, complement and reverse-complement, then those four of its inverse."""
    images: list[S] = []
    for start in (value, value.inverse()):
        reverse = start.reverse()
        images += [start, reverse, start.complement(), reverse.complement()]
    return tuple(images)
