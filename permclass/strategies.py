"""Hypothesis strategies. Each builds valid values without filtering, and shrinks towards small, plain ones."""

from functools import cache
from typing import Literal, TypeAlias, get_args

from permclass._runtime.arguments import natural, one_of, shown
from permclass.classes import Av, PermClass
from permclass.errors import InvalidTypeError, InvalidValueError, MissingExtraError
from permclass.patterns import Pattern
from permclass.perms import Perm
from permclass.processes import BBP, MatrixPartition, SquarePartition
from permclass.rectangulations import Floorplan, Rectangulation

try:
    from hypothesis import strategies as st
except ImportError as error:
    raise MissingExtraError("permclass.strategies needs Hypothesis: pip install hypothesis") from error

__all__ = [
    "bases",
    "classes",
    "floorplans",
    "matrix_partitions",
    "members",
    "patterns",
    "perms",
    "rectangulations",
    "square_partitions",
]

Kind: TypeAlias = Literal["classical", "vincular", "bivincular", "mesh"]
_KINDS: tuple[Kind, ...] = get_args(Kind)

_LARGEST_UNRANKED = 8


def perms(*, min_size: int = 0, max_size: int | None = None) -> st.SearchStrategy[Perm]:
    """Permutations, by default of up to ``min_size + 12`` entries. They shrink towards a short identity."""
    sizes = _sizes(min_size, max_size, 12)
    return st.sampled_from(sizes).flatmap(lambda size: st.permutations(range(size))).map(Perm)


def patterns(*, min_size: int = 1, max_size: int | None = None, kind: Kind = "mesh") -> st.SearchStrategy[Pattern]:
    """Patterns of ``kind`` or a narrower one, by default of up to ``min_size + 4`` entries.

    They shrink towards a short classical pattern.
    """
    widest = _KINDS.index(one_of("kind", kind, _KINDS))
    values = perms(min_size=min_size, max_size=_sizes(min_size, max_size, 4)[-1])

    @st.composite
    def build(draw: st.DrawFn) -> Pattern:
        perm, breadth = draw(values), draw(st.integers(0, widest))
        line = st.integers(0, len(perm))
        return Pattern(
            perm,
            adjacent_positions=draw(st.lists(line, max_size=len(perm) + 1)) if breadth >= 1 else (),
            adjacent_values=draw(st.lists(line, max_size=len(perm) + 1)) if breadth >= 2 else (),
            shaded=draw(st.lists(st.tuples(line, line))) if breadth >= 3 else (),
        )

    return build()


def bases(
    elements: st.SearchStrategy[Pattern] | None = None, *, min_size: int = 0, max_size: int | None = None
) -> st.SearchStrategy[list[Pattern]]:
    """Lists of patterns, which may repeat or imply one another; by default up to ``min_size + 4`` of any kind."""
    sizes = _sizes(min_size, max_size, 4)
    return st.lists(patterns() if elements is None else elements, min_size=sizes[0], max_size=sizes[-1])


def classes(
    elements: st.SearchStrategy[Pattern] | None = None, *, min_size: int = 0, max_size: int | None = None
) -> st.SearchStrategy[PermClass]:
    """The classes that avoid :func:`bases` with the same arguments."""
    return bases(elements, min_size=min_size, max_size=max_size).map(Av)


def members(avoiders: PermClass, *, min_size: int = 0, max_size: int | None = None) -> st.SearchStrategy[Perm]:
    """Members of a class, by default of up to ``min_size + 12`` entries. They shrink within the class.

    Small ones are drawn by rank, so each can be reached. Large ones grow from those an entry at a time, which
    needs no counting; a class that this cannot grow to ``min_size`` is unranked there too.
    """
    if not isinstance(avoiders, PermClass):
        raise InvalidTypeError(f"members takes a class such as Av('231'), not {shown(avoiders)}")
    sizes = _sizes(min_size, max_size, 12)

    @cache
    def at_size(size: int) -> PermClass:
        return Av(avoiders.basis)  # each copy keeps the table of one size

    def member_of_size(size: int) -> st.SearchStrategy[Perm]:
        return st.integers(0, at_size(size).count(size) - 1).map(lambda rank: at_size(size).unrank(size, rank))

    @cache
    def first_inhabited() -> int:
        for size in sizes:
            if at_size(size).count(size):
                return size
        raise InvalidValueError(f"{shown(avoiders)} has no member of size {sizes[0]} to {sizes[-1]}")

    @st.composite
    def build(draw: st.DrawFn) -> Perm:
        size = draw(st.sampled_from(sizes))
        starts = (n for n in range(min(size, _LARGEST_UNRANKED), -1, -1) if at_size(n).count(n))
        if (start := next(starts, None)) is not None:
            perm = draw(member_of_size(start))
            while len(perm) < size and (child := _grown(avoiders, perm, draw)):
                perm = child
            if len(perm) >= sizes[0]:
                return perm
        return draw(member_of_size(first_inhabited()))

    return build()


def floorplans(*, min_size: int = 0, max_size: int | None = None) -> st.SearchStrategy[Floorplan]:
    """Floorplans, as the images of :func:`perms`. They shrink towards a few rooms side by side."""
    return perms(min_size=min_size, max_size=max_size).map(Floorplan.from_perm)


def rectangulations(*, min_size: int = 0, max_size: int | None = None) -> st.SearchStrategy[Rectangulation]:
    """Generic rectangulations, as the images of :func:`perms`. They shrink towards a few rooms side by side."""
    return perms(min_size=min_size, max_size=max_size).map(Rectangulation.from_perm)


def square_partitions(*, min_size: int = 1, max_size: int | None = None) -> st.SearchStrategy[SquarePartition]:
    """Partitions of the square by the BBP, with betas in 64ths. They shrink towards a few blocks side by side."""
    orders = perms(min_size=natural("min_size", min_size, least=1), max_size=max_size)

    @st.composite
    def build(draw: st.DrawFn) -> SquarePartition:
        order = draw(orders)
        betas = [(draw(st.integers(0, 62)) + 31) % 63 / 64 + 1 / 64 for _ in order[1:]]
        return BBP().from_uniforms(order.to_numpy() / len(order), betas)

    return build()


def matrix_partitions(*, min_size: int = 1, max_size: int | None = None) -> st.SearchStrategy[MatrixPartition]:
    """Partitions of matrices, by default of up to ``min_size + 5`` rows and columns. They shrink to one block."""
    sizes = _sizes(min_size, max_size, 5)

    @st.composite
    def build(draw: st.DrawFn) -> MatrixPartition:
        shape = draw(st.sampled_from(sizes)), draw(st.sampled_from(sizes))
        grid = draw(rectangulations(min_size=1, max_size=max(1, shape[0] * shape[1]))).to_grid()
        rows, columns = (
            [draw(st.integers(0, side - 1)) for _ in range(n)] for n, side in zip(shape, grid.shape, strict=True)
        )
        return MatrixPartition(grid[rows][:, columns])

    return build()


def _grown(avoiders: PermClass, perm: Perm, draw: st.DrawFn) -> Perm | None:
    """Return the first one-entry extension in the class from a drawn one on; the plainest adds a last maximum."""
    choices = len(perm) + 1
    first = draw(st.integers(0, choices**2 - 1))
    for choice in range(first, first + choices**2):
        back, down = divmod(choice % choices**2, choices)
        if (child := perm.insert(len(perm) - back, choices - down)) in avoiders:
            return child
    return None


def _sizes(min_size: int, max_size: int | None, usual_span: int) -> range:
    least = natural("min_size", min_size)
    return range(least, 1 + (least + usual_span if max_size is None else natural("max_size", max_size, least)))


st.register_type_strategy(Perm, perms())
st.register_type_strategy(Pattern, patterns())
st.register_type_strategy(PermClass, classes())
st.register_type_strategy(Floorplan, floorplans())
st.register_type_strategy(Rectangulation, rectangulations())
st.register_type_strategy(SquarePartition, square_partitions())
st.register_type_strategy(MatrixPartition, matrix_partitions())
