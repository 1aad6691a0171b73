"""What a check ranges over, cut into independent pieces."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeAlias

from permclass._runtime.arguments import Array, shown
from permclass._runtime.executors import pieces_of
from permclass.classes import PermClass
from permclass.errors import InvalidTypeError
from permclass.perms.perm import Perm, perms_of_rows
from permclass.rectangulations import Tilings
from permclass.verify.report import name_of

__all__ = ["Domain", "DomainLike", "Piece"]

DomainLike: TypeAlias = PermClass | Tilings[Any] | Callable[[int], Iterable[Any]]
Piece: TypeAlias = tuple[int, range] | list[Any]  # a size and some ranks, or the objects themselves


class Domain:
    """A class, a collection of tilings, or a function from a size to its objects."""

    def __init__(self, source: DomainLike) -> None:
        if not (isinstance(source, PermClass | Tilings) or callable(source)):
            raise InvalidTypeError(
                f"expected a class such as Av('231'), or a function from a size to objects, not {shown(source)}"
            )
        self.source: Any = source
        self.name = name_of(source)
        self.perms = source._perms if isinstance(source, Tilings) else source if isinstance(source, PermClass) else None
        self._held: tuple[int, set[Any]] | None = None

    def count(self, size: int) -> int:
        return self.perms.count(size) if self.perms else sum(1 for _ in self.source(size))

    def pieces(self, size: int) -> Iterator[Piece]:
        if self.perms:
            yield from ((size, ranks) for ranks in pieces_of(self.count(size), size))
            return
        objects, width = iter(self.source(size)), 1
        while piece := list(islice(objects, 1 + width // 16)):
            yield piece
            width = min(width + len(piece), 1 << 16)

    def rows(self, piece: Piece) -> Array:
        if not isinstance(self.source, PermClass) or isinstance(piece, list):
            raise InvalidTypeError(f"batch and numba predicates take permutations, which {self.name} does not hold")
        return self.source._rows(*piece)

    def objects(self, piece: Piece) -> Iterator[Any]:
        if isinstance(piece, list) or self.perms is None:
            return iter(piece)
        perms = perms_of_rows(self.perms._rows(*piece))
        return perms if self.perms is self.source else (self.source._kind._of(perm._entries) for perm in perms)

    def has(self, item: Any, size: int) -> bool:
        if self.perms is None:
            if self._held is None or self._held[0] != size:
                self._held = size, set(self.source(size))
            return item in self._held[1]
        return item in self.source and len(Perm(item) if self.perms is self.source else item) == size
