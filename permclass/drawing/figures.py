"""Pictures of plain points, boxes, trees and paths. Each stays small however large its input is."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from permclass._runtime.arguments import Array
from permclass.drawing.picture import Picture
from permclass.drawing.shapes import ACCENT, FAINT, FILLS, INK, SHADE, Boxes, Dots, Lines, Shape, Text
from permclass.errors import LimitError

__all__ = [
    "density_picture",
    "mesh_picture",
    "network_picture",
    "paths_picture",
    "plot_picture",
    "points_picture",
    "rooms_picture",
    "tree_picture",
]

_MARGIN = 12
_LARGEST_SIDE = 480
_MOST_DOTS = 5000
_MOST_LINES = 20_000
_MOST_LABELS = 300
_BINS = 120
_PATH_COLOURS = ("1f6fb2", INK, ACCENT)


def plot_picture(values: Array, highlight: Collection[int] = ()) -> Picture:
    """Plot the values 1..n upwards against their positions; many of them as a density."""
    size = len(values)
    side = _side(size, 18)
    step = side / max(size, 1)
    points = np.column_stack([np.arange(size) + 0.5, size + 0.5 - values])
    if size > _MOST_DOTS:
        shapes = list(density_picture(points / size).shapes)
    else:
        grid = [_grid(np.arange(1, size) * step, side, FAINT)] if size <= 40 else []
        shapes = [*grid, _frame(side, side), Dots(_pixels(points * step), max(0.9, min(4.5, 0.3 * step)))]
    if highlight:
        shapes.append(Dots(_pixels(points[sorted(highlight)] * step), max(3.5, min(6.5, 0.4 * step)), ACCENT))
    return _picture(side, side, shapes)


def points_picture(points: Array) -> Picture:
    """Plot points of the unit square, with y downwards; many of them as a density."""
    if len(points) > _MOST_DOTS:
        return density_picture(points)
    return _picture(300, 300, [_frame(300, 300), Dots(_pixels(points * 300), 3 if len(points) < 100 else 1)])


def density_picture(points: Array) -> Picture:
    """Shade the unit square by how many of the points, with y downwards, fall in each small cell."""
    cells = np.minimum((points * _BINS).astype(np.int64), _BINS - 1)
    counts = np.bincount(cells[:, 1] * _BINS + cells[:, 0], minlength=_BINS**2).reshape(_BINS, _BINS)
    # Three times the typical occupied cell is black, so that one dense cell does not wash out the rest.
    darkest = 3 * np.median(counts[counts > 0]) if len(points) else 1
    shades = np.ceil(15 * np.minimum(counts / darkest, 1) ** 0.7).astype(int)
    shapes: list[Shape] = []
    for shade in range(1, 16):
        rows, edges = np.nonzero(np.diff(shades == shade, prepend=False, append=False))
        runs = np.column_stack([edges[::2], rows[::2], edges[1::2], rows[::2] + 1]) * (_LARGEST_SIDE / _BINS)
        colour = bytes(round(255 + (level - 255) * (shade + 1) / 16) for level in bytes.fromhex("12365c")).hex()
        shapes += [Boxes(_pixels(runs), colour)] if len(runs) else []
    return _picture(_LARGEST_SIDE, _LARGEST_SIDE, [*shapes, _frame(_LARGEST_SIDE, _LARGEST_SIDE)])


def mesh_picture(values: Sequence[int], shaded: Iterable[tuple[int, int, int, int]]) -> Picture:
    """Draw a pattern on its mesh. ``shaded`` has (first column, first row, columns, rows), rows from the bottom."""
    size = len(values)
    if size > _MOST_DOTS:
        raise LimitError(f"a pattern is drawn up to size {_MOST_DOTS:,}; a Perm is drawn at any size")
    side = _side(size + 1, 20)
    step = side / (size + 1)
    boxes = np.array([(x, size + 1 - y - rows, x + columns, size + 1 - y) for x, y, columns, rows in shaded])
    points = np.column_stack([np.arange(1, size + 1), size + 1 - np.array(values)]) * step
    shapes: list[Shape] = [Boxes(_pixels(boxes * step), SHADE)]
    shapes += [_grid(np.arange(1, size + 1) * step, side, INK)] if size <= 40 else []
    return _picture(side, side, [*shapes, Dots(_pixels(points), max(0.9, min(4.5, 0.3 * step)))])


def rooms_picture(
    rooms: Array, labels: Sequence[int], highlight: Collection[int] = (), *, unit: float | None = None
) -> Picture:
    """Draw boxes (x0, y0, x1, y1) that tile a rectangle from the origin. ``highlight`` holds labels."""
    extent = rooms[:, 2:].max(axis=0, initial=0) if len(rooms) else np.ones(2)
    scale = _side(len(rooms), 20) / extent if unit is None else np.full(2, min(unit, _LARGEST_SIDE / extent.max()))
    boxes, (width, height) = rooms * np.tile(scale, 2), extent * scale
    few = len(rooms) <= _MOST_LABELS
    shapes: list[Shape] = []
    if few:
        tints = np.array(labels, int) % len(FILLS)
        shapes += [Boxes(_pixels(boxes[tints == tint]), FILLS[tint]) for tint in sorted(set(tints.tolist()))]
    if highlight:
        shapes.append(Boxes(_pixels(boxes[np.isin(labels, list(highlight))]), "f59e6b"))
    walls = np.concatenate([boxes[:, [0, 1, 2, 1]], boxes[:, [0, 1, 0, 3]]])
    shapes += [Lines(_visible(walls), INK, 1.5 if len(rooms) <= 50 else 0.5), _frame(width, height, 1.5)]
    for label, (x0, y0, x1, y1) in zip(labels, boxes.tolist(), strict=True) if few else ():
        if (size := min(12, y1 - y0 - 1, (x1 - x0 - 1) * 1.6 / len(str(label)))) >= 6:
            shapes.append(Text(_MARGIN + (x0 + x1) / 2, _MARGIN + (y0 + y1) / 2, str(label), size))
    return _picture(width, height, shapes)


def tree_picture(places: Array, parents: Array, labels: Sequence[object]) -> Picture:
    """Draw a tree downwards. Nodes have horizontal ``places`` from 0, and ``parents``, -1 for the root."""
    depths, above = (parents >= 0).astype(np.int64), parents.astype(np.int64)
    while len(climbing := np.flatnonzero(above >= 0)):  # each round doubles the distance climbed
        depths[climbing] += depths[above[climbing]]
        above[climbing] = above[above[climbing]]
    children = np.flatnonzero(parents >= 0)
    return network_picture(np.column_stack([places, depths]), np.column_stack([parents[children], children]), labels)


def network_picture(points: Array, edges: Array, labels: Sequence[object]) -> Picture:
    """Draw straight edges between points on a grid from the origin, and if there is room, the labels.

    The label ``""`` is a plain dot, and ``None`` is a mere bend.
    """
    extent = points.max(axis=0, initial=0) + 1
    scale = np.minimum([22, 28], np.array([1.5, 1]) * _LARGEST_SIDE / extent)
    centres = (points + 0.5) * scale
    roomy = scale.min() >= 14
    shapes: list[Shape] = [Lines(_visible(centres[edges].reshape(-1, 4)), INK, 1.5 if roomy else 0.5)]
    if roomy:
        texts = ["" if label is None else str(label) for label in labels]
        plain, written = (
            np.array([label == "" for label in labels], np.bool_),
            np.array(list(map(bool, texts)), np.bool_),
        )
        shapes += [Dots(_pixels(centres[plain]), 4), Dots(_pixels(centres[written]), 9.5)]
        shapes.append(Dots(_pixels(centres[written]), 8.5, FILLS[0]))
        shapes += [Text(x, y, text, 11) for (x, y), text in zip(_pixels(centres), texts, strict=True) if text]
    return _picture(extent[0] * scale[0], extent[1] * scale[1], shapes)


def paths_picture(steps: Array) -> Picture:
    """Draw three rows of steps, 1 north and 0 east, from (0, 2), (1, 1) and (2, 0)."""
    north = np.pad(steps, ((0, 0), (1, 0))).cumsum(axis=1)
    east = np.arange(north.shape[1]) - north
    shift = np.arange(3)[:, None]
    xs, ys = east + shift, north[0, -1] - north + shift
    unit = min(20, _LARGEST_SIDE / max(xs.max(), ys.max()))
    width, height = xs.max() * unit, ys.max() * unit
    shapes: list[Shape] = []
    if unit >= 8:
        across = [(x * unit, 0, x * unit, height) for x in range(xs.max() + 1)]
        down = [(0, y * unit, width, y * unit) for y in range(ys.max() + 1)]
        shapes.append(Lines(_pixels(np.array(across + down)), FAINT, 1))
    kept = np.unique(np.linspace(0, xs.shape[1] - 1, 2000).round().astype(int))
    for x, y, colour in zip(xs, ys, _PATH_COLOURS, strict=True):
        points = np.column_stack([x[kept], y[kept]]) * unit
        shapes.append(Lines(_pixels(np.hstack([points[:-1], points[1:]])), colour, 3 if unit >= 8 else 1))
        shapes.append(Dots(_pixels(points[[0, -1]]), 4 if unit >= 8 else 1.5, colour))
    return _picture(width, height, shapes)


def _side(cells: int, unit: float) -> float:
    return min(max(cells, 2) * unit, 200 + 4 * cells, _LARGEST_SIDE)


def _pixels(coordinates: Array) -> list[list[float]]:
    rounded: list[list[float]] = (coordinates + _MARGIN).round(1).tolist()
    return rounded


def _visible(lines: Array) -> list[list[float]]:
    """Return the lines; of very many, the longest that differ by half a pixel or more."""
    if len(lines) > _MOST_LINES:
        weights = 2048 ** np.arange(4)
        lines = np.unique((2 * lines).round().astype(np.int64) @ weights)[:, None] // weights % 2048 / 2
        lengths = np.abs(lines[:, :2] - lines[:, 2:]).sum(axis=1)
        lines = lines[np.argsort(-lengths, kind="stable")[:_MOST_LINES]]
    return _pixels(lines)


def _grid(offsets: Array, side: float, colour: str) -> Lines:
    lines = [line for at in offsets.tolist() for line in ((at, 0, at, side), (0, at, side, at))]
    return Lines(_pixels(np.array(lines)), colour, 1)


def _frame(width: float, height: float, thickness: float = 1) -> Lines:
    sides = [(0, 0, width, 0), (width, 0, width, height), (0, height, width, height), (0, 0, 0, height)]
    return Lines(_pixels(np.array(sides)), INK, thickness)


def _picture(width: float, height: float, shapes: Iterable[Shape]) -> Picture:
    return Picture(round(width) + 2 * _MARGIN, round(height) + 2 * _MARGIN, tuple(shapes))
