"""One Markov chain: its state, its traces, and the draws that it keeps.

The first third of the sweeps is always burn-in, and the rest are thinned by a power of two. What is kept depends on
the number of sweeps alone, so a chain that is stopped and continued equals one that ran straight through.
"""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from permclass._runtime.arguments import Array
from permclass.processes.matrix_partition import MatrixPartition
from permclass.processes.relational._kernels_likelihood import log_likelihood
from permclass.processes.relational.likelihood import Layout
from permclass.processes.relational.samplers.sampler import Sampler, State

__all__ = ["Chain", "Draw", "advanced", "burn_in"]

_MOST_DRAWS = 100


class Draw(NamedTuple):
    """A partition in strips, without its empty blocks, and each block's predictions by channel."""

    sweep: int
    log_likelihood: float
    rows: Array
    columns: Array
    boxes: Array
    laws: Array

    def partition(self) -> MatrixPartition:
        return MatrixPartition._of(self.rows, self.columns, self.boxes)


@dataclass(frozen=True)
class Chain:
    state: State | None  # before the first sweep there is none
    rng: "np.random.Generator"
    traces: dict[str, Array]  # a value for each sweep
    draws: tuple[Draw, ...]

    @property
    def sweeps(self) -> int:
        return len(self.traces.get("log_likelihood", ()))

    def joined(self, later: "Chain") -> "Chain":
        """Append what :func:`advanced` returned."""
        traces = {name: np.append(self.traces.get(name, ()), trace) for name, trace in later.traces.items()}
        sweeps = self.sweeps + later.sweeps
        return replace(
            later, traces=traces, draws=tuple(d for d in self.draws + later.draws if _is_kept(d.sweep, sweeps))
        )


def burn_in(sweeps: int) -> int:
    return sweeps // 3


def _is_kept(sweep: int, sweeps: int) -> bool:
    thinning = 1 << ((sweeps - burn_in(sweeps)) // _MOST_DRAWS).bit_length()
    return sweep > burn_in(sweeps) and sweep % thinning == 0


def advanced(sampler: Sampler[Any], state: State | None, rng: "np.random.Generator", done: int, target: int) -> Chain:
    """Run the sweeps after ``done`` up to ``target``, and return those alone. The arguments are left as they were."""
    rng, draws, records = deepcopy(rng), [], []
    state = state or sampler.settled_start(rng)
    for sweep in range(done + 1, target + 1):
        state = sampler.sweep(state, rng)
        (layout, counts), smoothing = sampler.tally(state), state.parameters["smoothing"]
        layout, occupied = _squeezed(layout)
        score = log_likelihood(counts, smoothing)
        records.append({"log_likelihood": score, "blocks": len(layout.boxes), **state.parameters})
        if _is_kept(sweep, target):
            shapes = counts[occupied] + smoothing
            arrays = (part.astype(np.int32) for part in layout)
            draws.append(
                Draw(sweep, score, next(arrays), next(arrays), next(arrays), shapes / shapes.sum(axis=1, keepdims=True))
            )
        sampler.job.advance(1)
    traces = {name: np.array([record[name] for record in records], float) for name in records[0]}
    return Chain(replace(state), rng, traces, tuple(draws))


def _squeezed(layout: Layout) -> tuple[Layout, Array]:
    """Drop the empty strips and boxes; also return which boxes stay."""
    boxes, strips = np.empty_like(layout.boxes), []
    for axis, old in enumerate((layout.columns, layout.rows)):
        before = np.append(0, (np.bincount(old, minlength=layout.boxes[:, axis + 2].max()) > 0).cumsum())
        boxes[:, axis::2] = before[layout.boxes[:, axis::2]]
        strips.append(before[old])
    occupied = (boxes[:, 0] < boxes[:, 2]) & (boxes[:, 1] < boxes[:, 3])
    return Layout(strips[1], strips[0], boxes[occupied]), occupied
