"""The class type."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from itertools import chain, starmap
from math import inf
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias, get_args

import numpy as np

from permclass._runtime.arguments import Array, in_range, natural, one_of, shown
from permclass._runtime.executors import in_order, pieces_of
from permclass._runtime.job import Job
from permclass._runtime.memory import require_memory
from permclass._runtime.randomness import Seed, as_generator
from permclass.classes import _structure, _trees
from permclass.classes._distribution import Measure, as_measure, tally
from permclass.classes._engines import general_counts, general_level, streamed_members
from permclass.classes._families import family_of
from permclass.classes._families.clumped import clumped_family
from permclass.classes._level import Level, entry_type
from permclass.classes._sampling import rejection_samples, sample_in_batches
from permclass.classes._trees import Growth
from permclass.classes.succession import SuccessionRule
from permclass.drawing import Drawable, Picture, gallery
from permclass.errors import InvalidTypeError, InvalidValueError, LimitError, NotKnownError
from permclass.patterns import BasisLike, Pattern, PermLike, as_basis
from permclass.patterns.entries import as_array, as_entries
from permclass.patterns.search import Matcher, find_occurrence, stacked_plans
from permclass.perms.perm import Perm, perms_of_rows
from permclass.stats import Statistic

if TYPE_CHECKING:
    import networkx as nx

__all__ = ["METHODS", "Av", "Method", "PermClass", "clumped"]

Method: TypeAlias = Literal["auto", "general", "merge", "walk"]
METHODS: tuple[str, ...] = get_args(Method)

_MOST_DRAWN = 300
_PATIENCE = 5.0  # seconds that a lazy listing may spend before its first member
_LARGEST_EAGER = 6  # beyond this k the k-clumped basis is long, and waits until it is needed


class PermClass(Drawable):
    """The permutations that avoid every pattern of a basis. :func:`Av` makes one.

    Classes are equal when their bases are. The methods that can run long share these options, none of which
    changes a count, a rank or an order:

    ``method``
        ``"auto"`` takes any shortcut that is known for the class. ``"general"`` takes none, and picks the
        cheaper general engine. ``"merge"`` and ``"walk"`` force one, for cross-checks.
    ``workers``
        The number of threads.
    ``executor``
        For :meth:`array` and :meth:`distribution`, any ``concurrent.futures.Executor`` to list on.
    ``progress``
        Whether to show progress, in a terminal or notebook, after two seconds.
    """

    __slots__ = ("_basis", "_family", "_known_counts", "_last_level", "_last_sampler", "_matcher")

    def __init__(self, *patterns: BasisLike) -> None:
        self._basis: tuple[Pattern, ...] | None = _structure.reduced(as_basis(*patterns))
        self._family = family_of(self._basis)
        self._matcher: Matcher | None = None
        self._known_counts: dict[str, list[int]] = {}
        self._last_level: tuple[str, Level] | None = None
        self._last_sampler: tuple[int, Callable[[Array, np.random.Generator], None]] | None = None

    @property
    def basis(self) -> tuple[Pattern, ...]:
        """The patterns in order, less any that contains another, classical, one."""
        if self._basis is None:
            self._basis = tuple(sorted(self._known("basis")()))
        return self._basis

    def __contains__(self, perm: PermLike) -> bool:
        entries, family = as_entries(perm), self._family
        if family and family.contains and (len(entries) > 12 or self._basis is None or len(self._basis) > 4):
            return bool(family.contains(as_array(entries)))
        if self._matcher is None:
            self._matcher = Matcher(self.basis, stacked_plans(self.basis))
        return not self._matcher.found_in(entries)

    def witness(self, perm: PermLike) -> tuple[Pattern, tuple[int, ...]] | None:
        """Return a pattern of the basis and the 0-based positions where it occurs, or ``None`` for a member.

        >>> Av("2413", "3142").witness("25314")
        (Pattern('2413'), (0, 1, 3, 4))
        """
        outsider = Perm(perm)
        if outsider in self:
            return None
        if self._family and self._family.occurrence:
            return self._family.occurrence(as_array(as_entries(outsider)))
        found = ((pattern, find_occurrence(as_entries(outsider), pattern)) for pattern in self.basis)
        return next((pattern, positions) for pattern, positions in found if positions is not None)

    # Counting

    def count(self, size: int, *, method: Method = "auto", workers: int = 1, progress: bool = True) -> int:
        """Return the number of members of one size."""
        if method == "auto" and self._family and self._family.recurrence:
            with Job("Counting", workers=workers, progress=progress) as job:
                return deque(self._family.recurrence.terms(natural("size", size), job), maxlen=1)[0]
        return self.counts(size, method=method, workers=workers, progress=progress)[-1]

    def counts(self, size: int, *, method: Method = "auto", workers: int = 1, progress: bool = True) -> list[int]:
        """Return the numbers of members of sizes 0..``size``, at little more cost than the last.

        >>> Av("1324").counts(7)
        [1, 1, 2, 6, 23, 103, 513, 2762]
        """
        with Job("Counting", workers=workers, progress=progress) as job:
            return self._counts(natural("size", size), one_of("method", method, METHODS), job)

    def _counts(self, size: int, method: str, job: Job) -> list[int]:
        counts = self._known_counts.get(method, [])
        if len(counts) <= size:
            shortcut = self._family.counts(size, job) if self._family and method == "auto" else None
            counts = self._known_counts[method] = shortcut or general_counts(self._basis_for(size), size, method, job)
        return counts[: size + 1]

    def distribution(
        self,
        statistic: Measure | tuple[Measure, ...],
        size: int,
        *,
        method: Method = "auto",
        workers: int = 1,
        executor: Executor | None = None,
        progress: bool = True,
    ) -> dict[Any, int]:
        """Return the number of members of one size with each value of a statistic, or of a tuple of them.

        A statistic is one of :mod:`permclass.stats` or its name, any function of a permutation, or a pattern, whose
        occurrences are counted. Those that add up entry by entry are found without listing the members.

        >>> Av("2-41-3", "3-14-2").distribution("descents", 4)
        {0: 1, 1: 10, 2: 10, 3: 1}
        """
        joint, size = isinstance(statistic, tuple) and len(statistic) > 0, natural("size", size)
        measures = list(map(as_measure, statistic if isinstance(statistic, tuple) and joint else [statistic]))
        names = [measure.name if isinstance(measure, Statistic) else "" for measure in measures]
        refinements = self._family.refinements if self._family and method == "auto" and size else {}
        with Job("Tallying", workers=workers, progress=progress) as job:
            if known := next((known for known in refinements if set(names) <= set(known)), None):
                counts: Counter[tuple[Any, ...]] = Counter()
                for values, count in refinements[known](size, job).items():
                    counts[tuple(values[known.index(name)] for name in names)] += count
            else:
                counts = tally(
                    measures, self._level(size, method, job), partial(self._rows, size, method=method), executor, job
                )
        order = list(counts)
        with suppress(TypeError):  # a function's values need not compare
            order = sorted(counts)
        return {values if joint else values[0]: counts[values] for values in order}

    def distribution_polynomial(self, statistic: Measure | tuple[Measure, ...], size: int, **options: Any) -> Any:
        """Return :meth:`distribution` as a SymPy polynomial in ``q``, or for a tuple in ``q0``, ``q1``, ...

        >>> Av("231").distribution_polynomial("inversions", 3)
        q**3 + q**2 + 2*q + 1
        """
        import sympy

        variables = sympy.symbols(f"q:{len(statistic)}" if isinstance(statistic, tuple) else "q,")
        counts = self.distribution(statistic if isinstance(statistic, tuple) else (statistic,), size, **options)
        for value in {value for values in counts for value in values if not isinstance(value, Integral)}:
            raise InvalidTypeError(f"exponents must be integers, but a statistic has the value {shown(value)}")
        powers = (map(pow, variables, map(int, values)) for values in counts)
        return sympy.Add(*map(sympy.Mul, counts.values(), starmap(sympy.Mul, powers)))

    # Structure

    def minimal_basis(self) -> tuple[Pattern, ...]:
        """Return the basis less each pattern in which another lies, with its shading. For classical ones it is unique.

        >>> Av("[12]", "[123]", "1-23").minimal_basis()
        (Pattern('[12]'),)
        """
        return _structure.without_implied(self.basis)

    def symmetries(self) -> tuple["PermClass", ...]:
        """Return the eight images, repeats included, in the order of :meth:`Perm.symmetries`."""
        images = [pattern.symmetries() for pattern in self.basis]
        return tuple(Av([each[index] for each in images]) for index in range(8))

    def canonical(self) -> "PermClass":
        """Return the one of :meth:`symmetries` that all of them choose: of the narrowest kinds, the least basis."""
        return min(self.symmetries(), key=lambda image: (sum(p.kind == "bivincular" for p in image.basis), image.basis))

    def simple_members(self, size: int, **options: Any) -> Iterator[Perm]:
        """Yield the simple permutations among :meth:`members`."""
        bondless = (
            rows[(np.abs(np.diff(rows)) != 1).all(axis=1) | (size < 3)] for rows in self.batches(size, **options)
        )
        return filter(Perm.is_simple, chain.from_iterable(map(perms_of_rows, bondless)))

    def is_finite(self) -> bool:
        """Tell whether a class with a classical basis has finitely many members."""
        return _structure.is_finite(self._classical_basis())

    def is_polynomial(self) -> bool:
        """Tell whether the counts of a class with a classical basis are eventually a polynomial."""
        return _structure.is_polynomial(self._classical_basis())

    def has_regular_insertion_encoding(self, *, growth: Growth | None = None) -> bool:
        """Tell whether a classical basis has a regular insertion encoding, by maxima, by last entries, or either.

        If so the generating function is rational (Albert, Linton and Ruškuc).
        """
        basis = self._classical_basis()
        images = {"last": basis, "maximum": [perm.inverse() for perm in basis]}
        return any(
            map(_structure.meets_juxtapositions, [images[_trees.checked_growth(growth)]] if growth else images.values())
        )

    def _classical_basis(self) -> list[Perm]:
        for pattern in self.basis:
            if pattern.kind != "classical":
                raise NotKnownError(f"this is decided for classical bases only, and {pattern} is {pattern.kind}")
        return [Perm(pattern.values) for pattern in self.basis]

    # What is known of a family

    @property
    def oeis(self) -> str | None:
        """The OEIS number of the counts, if it is known. The entry may be indexed differently."""
        return self._family.oeis if self._family else None

    def closed_form(self) -> Any:
        """Return the count as a SymPy expression in ``Symbol("n")``, valid from size 0."""
        import sympy

        n = sympy.Symbol("n")
        return sympy.Piecewise((1, n < 2), (self._known("closed_form")(sympy, n), True))

    def recurrence(self) -> Any:
        """Return a SymPy equation in ``Function("a")`` and ``Symbol("n")`` that the counts satisfy from n = 4."""
        import sympy

        return self._known("recurrence").equation(sympy, sympy.Symbol("n"))

    def generating_function(self) -> Any:
        """Return the ordinary generating function, size 0 included, as a SymPy expression in ``Symbol("x")``.

        >>> Av("2413", "3142").generating_function()
        -x/2 - sqrt(x**2 - 6*x + 1)/2 + 3/2
        """
        import sympy

        return self._known("generating_function")(sympy, sympy.Symbol("x"))

    def succession_rule(self) -> SuccessionRule[Any]:
        """Return the family's succession rule."""
        rule: SuccessionRule[Any] = self._known("rule")
        return rule

    # Listing, ranking and sampling

    def members(self, size: int, *, method: Method = "auto", workers: int = 1, progress: bool = True) -> Iterator[Perm]:
        """Yield the members of one size lazily, in lexicographic order, even if they are too many to count.

        >>> list(map(str, Av("231").members(3)))
        ['123', '132', '213', '312', '321']
        """
        batches = self.batches(size, method=method, workers=workers, progress=progress)
        return chain.from_iterable(map(perms_of_rows, batches))

    def batches(
        self, size: int, *, method: Method = "auto", workers: int = 1, progress: bool = True
    ) -> Iterator[Array]:
        """Yield the rows of :meth:`array` a few thousand at a time, in bounded memory."""
        size = natural("size", size)
        with Job("Listing", workers=workers, progress=progress) as job:
            try:
                return self._level(size, method, job, inf if method == "walk" else _PATIENCE).batches()
            except LimitError:
                if method == "walk":
                    raise
            return streamed_members(self._basis_for(size), size, job)

    def array(
        self,
        size: int,
        *,
        method: Method = "auto",
        workers: int = 1,
        executor: Executor | None = None,
        progress: bool = True,
    ) -> Array:
        """Return the members of one size as the rows of a new array, in lexicographic order.

        Its type is the smallest signed one that holds ``size``: ``int8`` up to 127.
        """
        size = natural("size", size)
        with Job("Listing", workers=workers, progress=progress) as job:
            level = self._level(size, method, job)
            needed = level.count * size * np.dtype(entry_type(size)).itemsize
            require_memory(needed, f"an array of {shown(level.count)} members", "iterate over batches() or members()")
            out = np.empty((level.count, size), entry_type(size))
            job.stage("", level.count)
            if executor:
                pieces = list(pieces_of(level.count, size))
                for ranks, rows in zip(
                    pieces, in_order(partial(self._rows, size, method=method), pieces, executor, job), strict=True
                ):
                    out[ranks.start : ranks.stop] = rows
                    job.advance(len(ranks))
            elif level.count:
                job.split(
                    lambda start, stop: level.fill(out[start:stop], start),
                    level.count,
                    (1 << 22) // (size + 1),
                )
        return out

    def rank(self, perm: PermLike, *, method: Method = "auto", workers: int = 1, progress: bool = True) -> int:
        """Return the number of members of the same size that come before ``perm`` in :meth:`members`."""
        member = self._member(perm)
        with Job("Ranking", workers=workers, progress=progress) as job:
            return self._level(len(member), method, job).rank(list(member))

    def unrank(self, size: int, rank: int, *, method: Method = "auto", workers: int = 1, progress: bool = True) -> Perm:
        """Return the member of this size that has the given 0-based rank.

        >>> Av("231").unrank(3, 3)
        Perm('312')
        """
        size = natural("size", size)
        with Job("Unranking", workers=workers, progress=progress) as job:
            level = self._level(size, method, job)
        return next(perms_of_rows(level.unrank(np.array([in_range("rank", rank, 0, level.count - 1)], object))))

    def sample(
        self,
        size: int,
        *,
        rng: Seed = None,
        method: Method | Literal["rejection"] = "auto",
        workers: int = 1,
        progress: bool = True,
    ) -> Perm:
        """Return an exactly uniform member of one size."""
        return self.samples(size, 1, rng=rng, method=method, workers=workers, progress=progress)[0]

    def samples(
        self,
        size: int,
        count: int,
        *,
        rng: Seed = None,
        method: Method | Literal["rejection"] = "auto",
        workers: int = 1,
        progress: bool = True,
    ) -> list[Perm]:
        """Return ``count`` independent, exactly uniform members of one size.

        ``method="rejection"`` draws from all permutations until one is a member.
        """
        size, count, generator = natural("size", size), natural("count", count), as_generator(rng)
        one_of("method", method, (*METHODS, "rejection"))
        require_memory(count * (120 + 4 * size) + 100 * size, f"{shown(count)} samples of size {shown(size)}")
        with Job("Sampling", workers=workers, progress=progress) as job:
            if method == "auto" and size and self._family and self._family.sampler:
                if self._last_sampler is None or self._last_sampler[0] != size:
                    self._last_sampler = None  # freed before the next one is built
                    self._last_sampler = size, self._family.sampler(size, job)
                return sample_in_batches(self._last_sampler[1], size, count, generator, job)
            level = None if method == "rejection" else self._level(size, method, job)
            population = level.count if level else self.count(size, workers=workers, progress=progress)
            if not population:
                raise InvalidValueError(f"{shown(self)} has no member of size {size} to sample")
            if level is None:
                return rejection_samples(self.__contains__, size, population, count, generator, job)
            return sample_in_batches(level.draw, size, count, generator, job)

    # Generating trees

    def active_sites(self, perm: PermLike, *, growth: Growth = "maximum") -> list[int]:
        """Return where a member can grow: the 0-based positions for a new maximum, or the new last values."""
        return [site for site, child in _trees.extensions(self._member(perm), growth) if child in self]

    def children(self, perm: PermLike, *, growth: Growth = "maximum") -> list[Perm]:
        """Return the members that add a maximum, or a last entry, to this one, in the order of the sites.

        >>> list(map(str, Av("2-41-3", "3-14-2").children("25314")))
        ['625314', '265314', '256314', '253146']
        """
        return [child for _, child in _trees.extensions(self._member(perm), growth) if child in self]

    def parent(self, perm: PermLike, *, growth: Growth = "maximum") -> Perm:
        """Return a member without its maximum, or its last entry. It is an error if that is not a member."""
        member = self._member(perm)
        if not member:
            raise InvalidValueError("the empty permutation has no parent")
        if (parent := _trees.parent_of(member, growth)) not in self:
            raise InvalidValueError(
                f"{shown(self)} has no generating tree with growth={growth!r}: "
                f"{shown(member)} is a member, but its parent {shown(parent)} is not"
            )
        return parent

    def walk(self, size: int, *, growth: Growth = "maximum", progress: bool = True) -> Iterator[Perm]:
        """Yield the generating tree from its root 1 down to ``size`` lazily, each node before its children.

        It is an error if a member up to that size has no parent. Unless the basis rules that out, all are
        checked first.
        """
        size, growth = natural("size", size), _trees.checked_growth(growth)
        if self._basis is not None and not _trees.is_surely_closed(self._basis, growth):
            with Job("Checking for parents", progress=progress) as job:
                for member in chain.from_iterable(self.members(n, progress=False) for n in range(2, size + 1)):
                    self.parent(member, growth=growth)
                    job.advance(1)
        roots = [Perm("1")] if size and "1" in self else []
        return _trees.preorder(roots, lambda perm: self.children(perm, growth=growth), size)

    def generating_tree(self, size: int, *, growth: Growth = "maximum", progress: bool = True) -> "nx.DiGraph[Perm]":
        """Return the tree of :meth:`walk` as a NetworkX graph, with arcs from parents to children."""
        import networkx as nx

        total = sum(self.counts(size, progress=progress)[1:])
        require_memory(total * (600 + size), f"a tree of {shown(total)} nodes", "use walk()")
        tree: nx.DiGraph[Perm] = nx.DiGraph()
        path: list[Perm] = []
        with Job("Building the tree", progress=progress) as job:
            job.stage("", total)
            for perm in self.walk(size, growth=growth, progress=progress):
                path[len(perm) - 1 :] = [perm]
                nx.add_path(tree, path[-2:])
                job.advance(1)
        return tree

    # Pictures

    def draw(self) -> Picture:
        """Return a picture of the basis."""
        if len(self.basis) > _MOST_DRAWN:
            raise LimitError(f"a basis is drawn up to {_MOST_DRAWN} patterns; pass some of them to gallery()")
        return gallery(self.basis).captioned("avoids these" if self.basis else "all permutations")

    def gallery(self, size: int, *, columns: int | None = None) -> Picture:
        """Return a picture of all the members of one size."""
        return gallery(self.members(size), columns=columns)

    # Classes as values

    def intersection(self, *others: "PermClass") -> "PermClass":
        """Return the class of the permutations that are in this one and all the others. Also ``C & D``."""
        for other in others:
            if not isinstance(other, PermClass):
                raise InvalidTypeError(f"a class intersects another class, not {shown(other)}; wrap it in Av")
        return Av(self.basis, *(other.basis for other in others)) if others else self

    def __and__(self, other: "PermClass") -> "PermClass":
        return self.intersection(other)

    def __iter__(self) -> NoReturn:
        raise InvalidTypeError("a class is not iterable: use members(size), or basis for its patterns")

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, PermClass) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        k = self._long_clumped()
        return (Av, self.basis) if k is None else (clumped, (k,))

    def __repr__(self) -> str:
        if (k := self._long_clumped()) is not None:
            return f"clumped({k})"
        texts = (str(pattern) for pattern in self.basis)
        return f"Av({', '.join(text if text.startswith('Pattern') else repr(text) for text in texts)})"

    def _key(self) -> object:
        return self._family.name if self._family else self._basis

    def _long_clumped(self) -> int | None:
        k = self._family.clumps if self._family else None
        return k if k is not None and k > _LARGEST_EAGER else None

    def _basis_for(self, size: int) -> tuple[Pattern, ...]:
        k = self._long_clumped()
        return () if k is not None and size < k + 3 else self.basis

    def _known(self, fact: str) -> Any:
        if (value := getattr(self._family, fact, None)) is None:
            raise NotKnownError(
                f"permclass knows no {fact.replace('_', ' ')} for {shown(self)}; guess(C.counts(25)) may find one"
            )
        return value

    def _member(self, perm: PermLike) -> Perm:
        member = Perm(perm)
        if found := self.witness(member):
            raise InvalidValueError(
                f"{shown(member)} is not in {shown(self)}: it contains {found[0]} at positions {shown(found[1])}"
            )
        return member

    def _rows(self, size: int, ranks: range, method: str = "auto") -> Array:
        """Return some consecutive members, which any process can do by itself."""
        rows = np.empty((len(ranks), size), entry_type(size))
        self._level(size, method, Job(progress=False)).fill(rows, ranks.start)
        return rows

    def _level(self, size: int, method: str, job: Job, patience: float = inf) -> Level:
        """Return a level; the last one is kept, since samples and ranks come in runs."""
        one_of("method", method, METHODS)
        last = self._last_level
        if last is None or (last[0], last[1].size) != (method, size):
            last = self._last_level = None  # freed before the next one is built
            last = self._last_level = method, general_level(self._basis_for(size), size, method, job, patience)
        return last[1]


def Av(*patterns: BasisLike) -> PermClass:
    """Return the class of the permutations that avoid all the patterns, which may be of any kinds.

    Each argument is a pattern, an iterable of patterns, or text that lists some. A flat sequence of integers
    is one pattern.

    Examples
    --------
    >>> Av("2-41-3", "3-14-2") == Av(["3[14]2", "2[41]3"]) == Av("Av(2–41–3, 3–14–2)")
    True
    >>> "25314" in Av("2-41-3", "3-14-2")
    True
    """
    return PermClass(*patterns)


def clumped(k: int) -> PermClass:
    """Return the k-clumped permutations: those with no descent of more than ``k`` :meth:`~Perm.clumps`.

    They are the layered permutations for k = 0, twisted Baxter for 1, and the generic rectangulations for 2.

    >>> clumped(2)
    Av('2-4-51-3', '3-51-2-4', '3-51-4-2', '4-2-51-3')
    """
    family = clumped_family(natural("k", k))
    if k <= _LARGEST_EAGER:
        return Av(family.basis())
    avoiders = Av()
    avoiders._basis, avoiders._family = None, family
    return avoiders
