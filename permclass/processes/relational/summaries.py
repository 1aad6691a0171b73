"""What the draws say: predictions, co-clustering, a representative partition, and whether the chains agree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log, nan

import numpy as np

from permclass._runtime.arguments import Array
from permclass._runtime.job import Job
from permclass._runtime.memory import require_memory
from permclass.processes.relational._kernels_summaries import add_predictions
from permclass.processes.relational.chain import Draw

__all__ = ["Diagnostics", "coclustering", "diagnose", "mean_prediction", "representative"]

_AGREEMENT = 1.05
_CELLS_AT_ONCE = 1 << 23


@dataclass(frozen=True)
class Diagnostics:
    """Rank-normalised R-hat and bulk effective sample size of each trace; NaN where a trace cannot give one."""

    r_hat: dict[str, float]
    ess: dict[str, float]

    @property
    def chains_agree(self) -> bool:
        """Whether there is an R-hat, and none is above 1.05."""
        known = [value for value in self.r_hat.values() if value == value]
        return bool(known) and max(known) <= _AGREEMENT

    def __str__(self) -> str:
        lines = [f"{'':22}{'R-hat':>7}{'ESS':>8}"]
        lines += [f"{name:22}{self.r_hat[name]:7.2f}{self.ess[name]:8.0f}".replace("nan", "  -") for name in self.r_hat]
        if self.chains_agree:
            verdict = "The chains agree."
        elif any(value == value for value in self.r_hat.values()):
            verdict = (
                "The chains disagree: they have settled on different partitions. Pooling them still helps the "
                "predictions, but do not read any one partition as the answer."
            )
        else:
            verdict = "Agreement cannot be judged: that takes two chains, six sweeps and a trace that varies."
        return "\n".join([*lines, verdict])


def diagnose(traces: Mapping[str, Array]) -> Diagnostics:
    from arviz_stats.base import array_stats

    r_hat, ess = dict.fromkeys(traces, nan), dict.fromkeys(traces, nan)
    for name, trace in traces.items():
        if trace.shape[1] >= 4 and np.ptp(trace) > 1e-9 * np.abs(trace).max():
            stuck = not np.ptp(trace, axis=1).any()  # each chain constant, at different values
            with np.errstate(all="ignore"):
                ess[name] = nan if stuck else float(array_stats.ess(trace))
                r_hat[name] = np.inf if stuck else float(array_stats.rhat(trace)) if len(trace) > 1 else nan
    return Diagnostics(r_hat, ess)


def mean_prediction(draws: Sequence[Draw], rows: Array, columns: Array, job: Job) -> Array:
    totals = np.zeros((len(rows), draws[0].laws.shape[1]))
    job.stage("", len(rows) * len(draws))
    for start in range(0, len(rows), _CELLS_AT_ONCE):
        part = slice(start, start + _CELLS_AT_ONCE)
        for draw in draws:
            add_predictions(draw.rows, draw.columns, draw.boxes, draw.laws, rows[part], columns[part], totals[part])
            job.advance(len(rows[part]))
    totals /= len(draws)
    return totals


def coclustering(draws: Sequence[Draw], axis: int) -> Array:
    """For two rows (axis 0), the chance that they share a block in a uniformly chosen column."""
    size = len(draws[0].columns if axis else draws[0].rows)
    require_memory(24 * size**2, "the co-clustering matrix")
    total = np.zeros((size, size))
    for draw in draws:
        own, other = (draw.columns, draw.rows) if axis else (draw.rows, draw.columns)
        low, high = draw.boxes[:, 1 - axis], draw.boxes[:, 3 - axis]
        share = np.diff(np.append(0, np.bincount(other).cumsum())[draw.boxes[:, axis::2]])[:, 0] / len(other)
        corners = np.zeros((high.max() + 1, high.max() + 1))
        for first, second, sign in ((low, low, 1), (low, high, -1), (high, low, -1), (high, high, 1)):
            np.add.at(corners, (first, second), sign * share)
        total += corners.cumsum(axis=0).cumsum(axis=1)[own][:, own]
    return np.clip(total / len(draws), 0, 1)


def representative(draws: Sequence[Draw]) -> Draw:
    """Return the draw with the best likelihood after paying, for each block, for a corner among the cells."""
    price = log(len(draws[0].rows) * len(draws[0].columns))
    return max(draws, key=lambda draw: draw.log_likelihood - price * len(draw.boxes))
