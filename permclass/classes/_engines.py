"""The general engines, entered in a race for each question."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate
from math import inf
from typing import TypeVar

import numpy as np

from permclass._runtime.arguments import Array, shown
from permclass._runtime.job import Job
from permclass._runtime.kernel import small_job
from permclass._runtime.memory import require_memory
from permclass.classes._level import Level, ListedLevel, entry_type
from permclass.classes._merge.automaton import Automaton
from permclass.classes._merge.graph import StateGraph
from permclass.classes._merge.stages import Stages
from permclass.classes._merge.table import Table, stream
from permclass.classes._race import Contender, Cost, race
from permclass.classes._walk import inheriting
from permclass.classes._walk.searching import walk_searching
from permclass.errors import LimitError
from permclass.patterns import Pattern

__all__ = ["MAX_SIZE", "general_counts", "general_level", "streamed_members"]

R = TypeVar("R")

MAX_SIZE = 5000
_MAX_SECONDS = 3 * 24 * 3600  # for each thread
_BIT_TESTED = 7  # when only counting, the last entries whose orders are all tested at once
_TINY = 8  # up to this size merging is instant


def general_counts(basis: Sequence[Pattern], size: int, method: str, job: Job) -> list[int]:
    """Return the counts at sizes 0..``size``."""
    patterns = _relevant(basis, size)

    def merge(stages: Callable[[], Stages], at: int, final: bool) -> tuple[list[int], list[Cost]]:
        # A trial stops lower, so that it is a scale model of the real thing.
        graph, cost = _merge(stages(), range(at + 1), _BIT_TESTED if final else _BIT_TESTED * at // size, job)
        return [graph.count(n) for n in range(at + 1)], [cost]

    def walk(at: int, final: bool) -> tuple[list[int], list[Cost]]:
        job.stage(f"walking to size {at}")
        if size > inheriting.MAX_SIZE or not all(p.kind == "classical" and len(p) for p in patterns):
            counts, nodes = walk_searching(patterns, at, job)
            return counts, _searching_costs(patterns, nodes, 0)
        counts = inheriting.walk_inheriting(patterns, at, job)
        return counts, [Cost(n, 8.0 * visited, 1) for n, visited in enumerate(accumulate(counts[:-1]), 1)]

    def images() -> Iterator[Callable[[], Stages]]:
        # The complement has the same states as the basis itself, which leaves four images to try.
        reverse, inverse = ([image(p) for p in patterns] for image in (Pattern.reverse, Pattern.inverse))
        seen: set[frozenset[Pattern]] = set()
        for image in (patterns, reverse, inverse, [p.reverse() for p in inverse]):
            if frozenset(image) not in seen:
                seen |= {frozenset(image), frozenset(p.complement() for p in image)}
                yield cache(partial(Stages, image))
            if size <= _TINY:
                break

    return _run(
        patterns,
        size,
        method,
        [partial(merge, stages) for stages in images()],
        walk,
        job,
        inf,
    )


def general_level(basis: Sequence[Pattern], size: int, method: str, job: Job, patience: float = inf) -> Level:
    """Return the members of one size, unless that looks like taking over ``patience`` seconds."""
    patterns = _relevant(basis, size)
    stages = cache(partial(Stages, patterns))

    def merge(at: int, final: bool) -> tuple[Level, list[Cost]]:
        graph, cost = _merge(stages(), [at], 0, job)
        return Table(graph, at), [cost]

    def walk(at: int, final: bool) -> tuple[Level, list[Cost]]:
        found = [np.empty((int(at == 0 and not patterns), at), entry_type(at))]
        held = 0

        def collect(rows: Array) -> None:
            nonlocal held
            found.append(rows.astype(entry_type(at)))
            held += found[-1].nbytes
            require_memory(3 * held, f"the list of members of size {at}")

        job.stage(f"walking to size {at}")
        counts, nodes = walk_searching(patterns, at, job, collect if final else None)
        costs = _searching_costs(patterns, nodes, 300)
        return ListedLevel(np.concatenate(found)), [c._replace(memory=1 + 3 * c.size * counts[c.size]) for c in costs]

    return _run(patterns, size, method, [merge], walk, job, patience)


def streamed_members(basis: Sequence[Pattern], size: int, job: Job) -> Iterator[Array]:
    """Yield the members in order without ever counting them."""
    return stream(Automaton(Stages(_relevant(basis, size)), [size], job), size)


def _relevant(basis: Sequence[Pattern], size: int) -> list[Pattern]:
    if size > MAX_SIZE:
        raise LimitError(f"size {shown(size)} is over the limit of {MAX_SIZE:,} for the general engines")
    return [pattern for pattern in basis if len(pattern) <= size]


def _run(
    patterns: Sequence[Pattern],
    size: int,
    method: str,
    merges: Sequence[Callable[[int, bool], tuple[R, list[Cost]]]],
    walk: Callable[[int, bool], tuple[R, list[Cost]]],
    job: Job,
    patience: float,
) -> R:
    longest = max(map(len, patterns), default=1)
    if size <= _TINY and len(patterns) <= 40 and method != "walk":
        with small_job(0.01 + 0.004 * len(patterns) * 2.0 ** (size - 7)):
            return merges[0](size, True)[0]
    contenders: list[Contender[R]] = []
    if method != "walk":
        overhead = 1e5 + 1e4 * len(patterns)
        first_size = max(min(size // 2, longest + 4), min(map(len, patterns), default=1) + 1)
        contenders += [Contender(merge, first_size, overhead, merge is merges[0]) for merge in merges]
    if method != "merge":
        contenders.append(Contender(walk, 6, 3e4, favoured=True))
    return race(contenders, size, longest=longest, seconds=_MAX_SECONDS * job.workers, patience=patience)


def _merge(stages: Stages, sizes: Sequence[int], floor: int, job: Job) -> tuple[StateGraph, Cost]:
    automaton = Automaton(stages, sizes, job)
    graph = StateGraph(automaton, automaton.openings, floor, job)
    return graph, Cost(max(sizes), 1 + automaton.work + graph.work, 1 + graph.peak_bytes)


def _searching_costs(patterns: Sequence[Pattern], nodes: list[int], extra: float) -> list[Cost]:
    each = (count * (30 + extra + 15.0 * n * len(patterns)) for n, count in enumerate(nodes))
    return [Cost(n, nanoseconds, 1) for n, nanoseconds in enumerate(accumulate(each))]
