"""Tallies of statistics over the members of one size."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from permclass._runtime.arguments import Array, shown
from permclass._runtime.executors import in_order, pieces_of
from permclass._runtime.job import Job
from permclass.classes._level import Level
from permclass.classes._merge.additive import ADDITIVE, additive_distribution
from permclass.classes._merge.table import Table
from permclass.errors import InvalidTypeError, InvalidValueError, LimitError
from permclass.patterns import Pattern
from permclass.patterns.search import count_in_rows
from permclass.perms.perm import Perm, perms_of_rows
from permclass.stats import STATISTICS, Statistic

__all__ = ["Measure", "as_function", "as_measure", "tally"]

Measure: TypeAlias = str | Pattern | Perm | Callable[[Perm], Hashable]

_MOST_LISTED = 10**12
_QUICKLY_LISTED = 10**5


def as_measure(source: Any) -> Statistic | Pattern | Callable[[Perm], Hashable]:
    """Resolve a statistic's name, or the text of a pattern."""
    if isinstance(source, str) and source[:1].islower():
        if (name := source.replace("-", "_").replace(" ", "_")) not in STATISTICS:
            raise InvalidValueError(f"no statistic is named {shown(source)}; there are {', '.join(STATISTICS)}")
        return STATISTICS[name]
    if isinstance(source, str | Pattern | Perm):
        return Pattern(source)
    if not callable(source):
        raise InvalidTypeError(f"a statistic is a name, a function, a pattern or a tuple of those, not {shown(source)}")
    return source  # type: ignore[no-any-return]


def as_function(source: Any) -> Callable[[Any], Hashable]:
    """Return a statistic, or a tuple of them, as a function of one object."""
    if isinstance(source, tuple):
        functions = list(map(as_function, source))
        return lambda item: tuple(function(item) for function in functions)
    measure = as_measure(source)
    return (lambda perm: Perm(perm).count_occurrences(measure)) if isinstance(measure, Pattern) else measure


def tally(
    measures: Sequence[Any], level: Level, rows_of: Callable[[range], Array], executor: Executor | None, job: Job
) -> Counter[tuple[Any, ...]]:
    names = [measure.name if isinstance(measure, Statistic) else "" for measure in measures]
    if isinstance(level, Table) and level.count > _QUICKLY_LISTED and set(names) <= set(ADDITIVE):
        with suppress(LimitError):
            return Counter(additive_distribution(level, names, job))
    if level.count > _MOST_LISTED:
        raise LimitError(f"listing {shown(level.count)} members is over the limit of {_MOST_LISTED:.0e}")
    leader = None if executor else job

    def tally_piece(ranks: range) -> Counter[tuple[Any, ...]]:
        rows, counts = rows_of(ranks), Counter[tuple[Any, ...]]()
        for start, stop in (leader.helper() if leader else Job(progress=False)).slices(0, len(rows), first=16):
            counts.update(tally_rows(measures, rows[start:stop]))
        return counts

    total: Counter[tuple[Any, ...]] = Counter()
    job.stage("", level.count)
    for counts in in_order(tally_piece, pieces_of(level.count, level.size), executor, job):
        total.update(counts)
        job.advance(counts.total())
    return total


def tally_rows(measures: Sequence[Any], rows: Array) -> Counter[tuple[Any, ...]]:
    rows = rows.astype(np.int32)
    columns = [
        measure._of_rows(rows)
        if isinstance(measure, Statistic)
        else count_in_rows(rows, measure)
        if isinstance(measure, Pattern)
        else list(map(measure, perms_of_rows(rows)))
        for measure in measures
    ]
    if len(columns) == 1 and isinstance(columns[0], np.ndarray):
        values, counts = np.unique(columns[0], return_counts=True)
        return Counter(dict(zip(zip(values.tolist()), counts.tolist(), strict=True)))
    try:
        return Counter(
            zip(*(column if isinstance(column, list) else column.tolist() for column in columns), strict=True)
        )
    except TypeError as error:
        raise InvalidTypeError(
            f"a statistic must return a hashable value, such as a number or a tuple: {error}"
        ) from None
