"""Plots of a fit, which need matplotlib."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from permclass._runtime.arguments import Array
from permclass.errors import MissingExtraError
from permclass.processes.matrix_partition import MatrixPartition
from permclass.processes.relational.data import MISSING, RelationalData

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = ["plot_matrix", "plot_traces", "pyplot"]

_PIXELS = 800
_MOST_TICKS = 90


def pyplot() -> Any:
    try:
        import matplotlib.pyplot
    except ImportError as error:
        raise MissingExtraError("plots need matplotlib, which is the `plot` extra: pip install matplotlib") from error
    return matplotlib.pyplot


def plot_matrix(data: RelationalData, partition: MatrixPartition, ax: "Axes | None") -> "Axes":
    plt, (height, width) = pyplot(), data.shape
    from matplotlib.collections import LineCollection
    from matplotlib.patches import Patch

    axes: Axes = ax or plt.subplots(figsize=(9, 8), layout="constrained")[1]
    count = len(data.categories)
    colours = plt.get_cmap("viridis")(np.linspace(0, 1, count))[:, :3]
    if count == 2:
        colours = np.array([(0.07, 0.21, 0.36)] * 2)
        colours[0 if data.categories == (0, 1) else data._fill] = 1
    colours = np.vstack([colours, (0.85, 0.85, 0.85)])  # MISSING indexes the last

    # A pixel mixes the colours of its cells. If it has many, rare ones are brought out by a root.
    pixels = min(height, _PIXELS), min(width, _PIXELS)
    bins = [np.arange(total) * size // total for total, size in zip(data.shape, pixels, strict=True)]
    rows, columns = np.divmod(data._keys, width)
    places = bins[0][partition.row_order.argsort()][rows], bins[1][partition.column_order.argsort()][columns]
    listed, mixed = np.zeros((*pixels, 1)), np.zeros((*pixels, 3))
    dense = pixels == data.shape
    shown = slice(None) if dense else data._codes != MISSING
    np.add.at(listed, (places[0][shown], places[1][shown]), 1)
    np.add.at(mixed, (places[0][shown], places[1][shown]), colours[data._codes[shown]])
    share = listed / np.outer(*map(np.bincount, bins))[..., None]
    share = share if dense else (share / max(share.max(), 1e-300)) ** 0.3
    image = share * mixed / np.maximum(listed, 1) + (1 - share) * colours[data._fill]
    axes.imshow(image.clip(0, 1), extent=(0, width, height, 0), aspect="auto", interpolation="nearest")

    walls = partition.rooms[:, [[0, 1, 2, 1], [0, 1, 0, 3]]].reshape(-1, 2, 2)
    axes.add_collection(LineCollection(list(walls), colors="#d1410c", linewidths=1 if len(partition) < 100 else 0.4))
    for axis, labels, order, turn in (
        (axes.yaxis, data.row_labels, partition.row_order, 0),
        (axes.xaxis, data.column_labels, partition.column_order, 90),
    ):
        if len(order) <= _MOST_TICKS:
            texts = [str(labels[at]) for at in order]
            axis.set_ticks(np.arange(len(order)) + 0.5, texts, rotation=turn, fontsize=7, parse_math=False)
    names = [*map(str, data.categories), *["missing"] * bool(dense and (data._codes == MISSING).any())]
    if len(names) <= 20:
        handles = [Patch(facecolor=colour, edgecolor="grey") for colour in colours[: len(names)]]
        for text in axes.legend(handles, names, loc="upper left", bbox_to_anchor=(1, 1)).get_texts():
            text.set_parse_math(False)
    axes.set_title(f"{len(partition):,} blocks")
    return axes


def plot_traces(traces: Mapping[str, Array], first_sweep: int) -> "Figure":
    figure, rows = pyplot().subplots(len(traces), sharex=True, figsize=(8, 1.7 * len(traces)), layout="constrained")
    for axes, (name, trace) in zip(rows, traces.items(), strict=True):
        axes.plot(np.arange(trace.shape[1]) + first_sweep, trace.T, linewidth=0.7)
        axes.set_ylabel(name.replace("_", "\n"))
    rows[-1].set_xlabel("sweep (one line for each chain)")
    return cast("Figure", figure)
