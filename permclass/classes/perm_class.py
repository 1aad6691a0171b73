"""The class type."""

from collections.abc import Iterable, Iterator
from itertools import chain
from math import inf
from typing import Any, Literal, NoReturn, TypeAlias, get_args

import numpy as np

from permclass._runtime.arguments import Array, in_range, natural, one_of, shown
from permclass._runtime.job import Job
from permclass._runtime.memory import require_memory
from permclass._runtime.randomness import Seed, as_generator, uniform_below
from permclass.classes._engines import general_counts, general_level, streamed_members
from permclass.classes._level import Level, entry_type
from permclass.errors import InvalidTypeError, InvalidValueError, LimitError
from permclass.patterns import BasisLike, Pattern, PermLike, as_basis
from permclass.patterns.entries import as_entries
from permclass.patterns.search import Matcher, find_occurrence, stacked_plans
from permclass.perms.perm import Perm, perms_of_rows

__all__ = ["METHODS", "Av", "Method", "PermClass"]

Method: TypeAlias = Literal["auto", "general", "merge", "walk"]
METHODS: tuple[str, ...] = get_args(Method)

_PATIENCE = 5.0  # seconds that a lazy listing may spend before its first member


class PermClass:
    """The permutations that avoid every pattern of a basis. :func:`Av` makes one.

    Classes are equal when their bases are. The methods that can run long share these options, none of which
    changes a result or its order:

    ``method``
        ``"auto"`` takes any shortcut that is known for the class. ``"general"`` takes none, and picks the
        cheaper general engine. ``"merge"`` and ``"walk"`` force one, for cross-checks.
    ``workers``
        The number of threads.
    ``progress``
        Whether to show progress, in a terminal or notebook, after two seconds.
    """

    __slots__ = ("_basis", "_known_counts", "_last_level", "_matcher")

    def __init__(self, *patterns: BasisLike) -> None:
        self._basis = _reduced(as_basis(*patterns))
        self._matcher: Matcher | None = None
        self._known_counts: dict[str, list[int]] = {}
        self._last_level: tuple[str, Level] | None = None

    @property
    def basis(self) -> tuple[Pattern, ...]:
        """The patterns in order, less any that contains another, classical, one."""
        return self._basis

    def __contains__(self, perm: PermLike) -> bool:
        if self._matcher is None:
            self._matcher = Matcher(self._basis, stacked_plans(self._basis))
        return not self._matcher.found_in(as_entries(perm))

    def witness(self, perm: PermLike) -> tuple[Pattern, tuple[int, ...]] | None:
        """Return a pattern of the basis and the 0-based positions where it occurs, or ``None`` for a member.

        >>> Av("2413", "3142").witness("25314")
        (Pattern('2413'), (0, 1, 3, 4))
        """
        entries = as_entries(perm)
        for pattern in self._basis:
            if (positions := find_occurrence(entries, pattern)) is not None:
                return pattern, positions
        return None

    def count(self, size: int, *, method: Method = "auto", workers: int = 1, progress: bool = True) -> int:
        """Return the number of members of one size."""
        return self.counts(size, method=method, workers=workers, progress=progress)[-1]

    def counts(self, size: int, *, method: Method = "auto", workers: int = 1, progress: bool = True) -> list[int]:
        """Return the numbers of members of sizes 0..``size``, at little more cost than the last.

        >>> Av("1324").counts(7)
        [1, 1, 2, 6, 23, 103, 513, 2762]
        """
        size, engine = natural("size", size), one_of("method", method, METHODS)
        with Job("Counting", workers=workers, progress=progress) as job:
            counts = self._known_counts.get(engine, [])
            if len(counts) <= size:
                counts = self._known_counts[engine] = general_counts(self._basis, size, engine, job)
        return counts[: size + 1]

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
            return streamed_members(self._basis, size, job)

    def array(self, size: int, *, method: Method = "auto", workers: int = 1, progress: bool = True) -> Array:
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
            if level.count:
                job.split(
                    lambda start, stop: level.fill(out[start:stop], start),
                    level.count,
                    (1 << 22) // (size + 1),
                )
        return out

    def rank(self, perm: PermLike, *, method: Method = "auto", workers: int = 1, progress: bool = True) -> int:
        """Return the number of members of the same size that come before ``perm`` in :meth:`members`."""
        member = Perm(perm)
        if member not in self and (found := self.witness(member)):
            raise InvalidValueError(
                f"{shown(member)} is not in {shown(self)}: it contains {found[0]} at positions {shown(found[1])}"
            )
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
        self, size: int, *, rng: Seed = None, method: Method = "auto", workers: int = 1, progress: bool = True
    ) -> Perm:
        """Return an exactly uniform member of one size."""
        return self.samples(size, 1, rng=rng, method=method, workers=workers, progress=progress)[0]

    def samples(
        self,
        size: int,
        count: int,
        *,
        rng: Seed = None,
        method: Method = "auto",
        workers: int = 1,
        progress: bool = True,
    ) -> list[Perm]:
        """Return ``count`` independent, exactly uniform members of one size."""
        size, count, generator = natural("size", size), natural("count", count), as_generator(rng)
        require_memory(count * (120 + 4 * size), f"a list of {shown(count)} samples", "ask for fewer")
        with Job("Sampling", workers=workers, progress=progress) as job:
            level = self._level(size, method, job)
            if not level.count:
                raise InvalidValueError(f"{shown(self)} has no member of size {size} to sample")
            ranks = uniform_below(level.count, count, generator)
            job.stage("", count)
            slices = job.slices(0, count, first=1 + (1 << 16) // (size * size + 1))
            return [perm for start, stop in slices for perm in perms_of_rows(level.unrank(ranks[start:stop]))]

    def intersection(self, *others: "PermClass") -> "PermClass":
        """Return the class of the permutations that are in this one and all the others. Also ``C & D``."""
        for other in others:
            if not isinstance(other, PermClass):
                raise InvalidTypeError(f"a class intersects another class, not {shown(other)}; wrap it in Av")
        return Av(self._basis, *(other._basis for other in others))

    def __and__(self, other: "PermClass") -> "PermClass":
        return self.intersection(other)

    def __iter__(self) -> NoReturn:
        raise InvalidTypeError("a class is not iterable: use members(size), or basis for its patterns")

    def __eq__(self, other: object) -> bool:
        return self._basis == other._basis if isinstance(other, PermClass) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._basis)

    def __reduce__(self) -> tuple[Any, ...]:
        return Av, self._basis

    def __repr__(self) -> str:
        texts = (str(pattern) for pattern in self._basis)
        return f"Av({', '.join(text if text.startswith('Pattern') else repr(text) for text in texts)})"

    def _level(self, size: int, method: str, job: Job, patience: float = inf) -> Level:
        """Return a level; the last one is kept, since samples and ranks come in runs."""
        one_of("method", method, METHODS)
        last = self._last_level
        if last is None or (last[0], last[1].size) != (method, size):
            last = self._last_level = None  # freed before the next one is built
            last = self._last_level = method, general_level(self._basis, size, method, job, patience)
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


def _reduced(patterns: Iterable[Pattern]) -> tuple[Pattern, ...]:
    kept: list[Pattern] = []
    classical: list[Pattern] = []
    shorter = Matcher([], stacked_plans([]))
    for pattern in sorted(set(patterns)):  # a classical pattern comes before its shaded forms
        if classical and classical[-1].values == pattern.values:
            continue
        if len(classical) > len(shorter.patterns) and len(kept[-1]) < len(pattern):
            shorter = Matcher(list(classical), stacked_plans(classical))
        if not (shorter.patterns and shorter.found_in(as_entries(pattern.values))):
            kept.append(pattern)
            classical += [pattern] * (pattern.kind == "classical")
    return tuple(kept)
