"""Tallies of statistics over listed members."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from permclass._runtime.arguments import Array, shown
from permclass._runtime.job import Job
from permclass.classes._level import Level
from permclass.errors import LimitError

__all__ = ["STATISTICS", "tally"]

_MOST_LISTED = 10**12


def _left_to_right_maxima(rows: Array) -> Array:
    return np.asarray((np.maximum.accumulate(rows, axis=1) == rows).sum(axis=1))


STATISTICS: dict[str, Callable[[Array], Array]] = {
    "descents": lambda rows: (rows[:, :-1] > rows[:, 1:]).sum(axis=1),
    "left_to_right_maxima": _left_to_right_maxima,
    "right_to_left_maxima": lambda rows: _left_to_right_maxima(rows[:, ::-1]),
}


def tally(names: tuple[str, ...], level: Level, job: Job) -> Counter[tuple[int, ...]]:
    counts: Counter[tuple[int, ...]] = Counter()
    if level.count > _MOST_LISTED:
        raise LimitError(f"listing {shown(level.count)} members is over the limit of {_MOST_LISTED:.0e}")
    job.stage("", level.count)
    for rows in level.batches():
        counts.update(zip(*(STATISTICS[name](rows).tolist() for name in names), strict=True))
        job.advance(len(rows))
    return counts
