"""The one likelihood that every prior shares."""

from typing import NamedTuple

import numpy as np

from permclass._runtime.arguments import Array
from permclass.processes.relational._kernels_likelihood import Scorer, count_blocks, split_planes, sum_areas, tabulate
from permclass.processes.relational.observed import Observed

__all__ = ["Layout", "block_counts", "make_scorer"]

MOST_SUMMED = 1 << 23


class Layout(NamedTuple):
    """The strip of each row and column, and boxes in strips. Strips and boxes may be empty."""

    rows: Array
    columns: Array
    boxes: Array


def block_counts(observed: Observed, layout: Layout) -> Array:
    """Return the number of training cells of each category in each box."""
    counts = np.zeros((len(layout.boxes), len(observed.order)), np.int64)
    count_blocks(*observed.by_row, *layout, counts)
    return counts


def make_scorer(
    observed: Observed, row_order: Array, column_order: Array, ys: Array, xs: Array, smoothing: float
) -> Scorer:
    """Prepare to score boxes of the matrix in these orders, in which rows and columns lie at ``ys`` and ``xs``."""
    (height, width), channels, listed = observed.shape, len(observed.order), len(observed.by_row.others)
    ranks = np.empty(width, np.int64)
    ranks[column_order] = np.arange(width)
    areas, planes, starts = np.empty((0, 0), np.int32), np.empty((0, 0, 2), np.int64), np.empty(0, np.int64)
    if height * width * channels <= MOST_SUMMED:
        areas = np.empty((height + 1, (width + 1) * channels), np.int32)
        sum_areas(*observed.by_row, row_order, ranks, areas)
    else:
        planes = np.zeros((width.bit_length(), listed // 64 + 2, 2), np.int64)
        starts = np.zeros(channels * height + 1, np.int64)
        split_planes(*observed.by_row, row_order, ranks, planes, starts)
    return Scorer(ys, xs, areas, planes, starts, tabulate(smoothing, channels), smoothing, channels)
