"""Partitions of the cells of a matrix into blocks."""

from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from permclass._runtime.arguments import Array, natural, shown
from permclass._runtime.memory import require_memory
from permclass._runtime.randomness import Seed, as_generator
from permclass.drawing import Drawable, Picture
from permclass.drawing.figures import rooms_picture
from permclass.errors import InvalidTypeError, InvalidValueError, OutOfRangeError
from permclass.processes._arguments import positive, selection
from permclass.processes._kernels_priors import paint
from permclass.processes._layout import Kind, consecutive_order, kind_of, ranked

__all__ = ["MatrixPartition", "SyntheticMatrix"]


class SyntheticMatrix(NamedTuple):
    """A matrix of categories 0..H-1, its true blocks, and each block's law as a row."""

    values: Array
    partition: "MatrixPartition"
    probabilities: Array


class MatrixPartition(Drawable):
    """Blocks of cells that are all rectangles under some order of the rows and of the columns.

    Blocks are numbered from 0 as they first appear, row by row, so equal partitions have equal :meth:`to_numpy`.

    Parameters
    ----------
    blocks
        A matrix with any label for the block of each cell.

    Examples
    --------
    >>> partition = MatrixPartition([[7, 3, 7], [5, 5, 5]])
    >>> partition, partition.kind
    (MatrixPartition([[0, 1, 0], [2, 2, 2]]), 'hierarchical')
    >>> partition.restrict(columns=[0, 2]).kind
    'grid'
    """

    # Rows that share all their blocks form a strip, and so do columns. Boxes are in strips.
    _rows: Array
    _columns: Array
    _boxes: Array

    def __init__(self, blocks: ArrayLike) -> None:
        try:
            labels = np.asarray(blocks)
            names, numbers = np.unique(labels, return_inverse=True)
        except (TypeError, ValueError):
            raise InvalidTypeError(f"blocks must be a matrix of numbers or of text, not {shown(blocks)}") from None
        if labels.ndim != 2 or (names != names).any():
            raise InvalidValueError(f"blocks must be a matrix with a label in every cell, not {shown(blocks)}")
        numbers = numbers.reshape(labels.shape)
        (columns, across), (rows, down) = _strips(numbers.T, len(names)), _strips(numbers, len(names))
        boxes = np.column_stack([across[0], down[0], across[1], down[1]])
        self._set(rows, columns, boxes)
        cells = np.bincount(numbers.ravel(), minlength=len(names))
        spans = [
            np.diff(np.sort(places).searchsorted(ends.T), axis=1)[:, 0]
            for places, ends in ((columns, across), (rows, down))
        ]
        for block in np.flatnonzero(spans[0] * spans[1] != cells)[:1]:
            raise InvalidValueError(
                f"no order of rows and columns makes every block a rectangle; see the block {names.tolist()[block]!r}"
            )

    @classmethod
    def _of(cls, rows: Array, columns: Array, boxes: Array) -> Self:
        """Make the partition in which rows and columns lie at places within boxes that tile a rectangle."""
        partition = object.__new__(cls)
        partition._set(rows, columns, boxes)
        return partition

    def _set(self, rows: Array, columns: Array, boxes: Array) -> None:
        spans = np.empty(boxes.shape, np.int64)
        orders = columns.argsort(), rows.argsort()
        for axis, places in enumerate((columns[orders[0]], rows[orders[1]])):
            spans[:, axis::2] = places.searchsorted(boxes[:, axis::2])
        boxes, *lines = ranked(spans[(spans[:, :2] < spans[:, 2:]).all(axis=1)])
        strips, firsts = [], []
        for axis, order in enumerate(orders):
            strips.append(np.zeros(len(order), np.int64))
            strips[-1][order] = lines[axis][1:-1].searchsorted(np.arange(len(order)), "right")
            if len(boxes):
                earliest = np.append(np.minimum.reduceat(order, lines[axis][:-1]), 0)
                firsts.append(np.minimum.reduceat(earliest, boxes[:, axis::2].ravel())[::2])
        self._columns, self._rows = strips
        self._boxes = boxes[np.lexsort(firsts)] if firsts else boxes

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self._rows), len(self._columns)

    @property
    def row_order(self) -> Array:
        """The rows, in an order that makes every block a rectangle."""
        return self._rows.argsort(kind="stable")

    @property
    def column_order(self) -> Array:
        """The columns, in an order that makes every block a rectangle."""
        return self._columns.argsort(kind="stable")

    @property
    def rooms(self) -> Array:
        """Each block as (x0, y0, x1, y1): it has ``column_order[x0:x1]`` and ``row_order[y0:y1]``."""
        rooms = np.empty_like(self._boxes)
        for axis, strips in enumerate((self._columns, self._rows)):
            rooms[:, axis::2] = np.append(0, np.bincount(strips).cumsum())[self._boxes[:, axis::2]]
        return rooms

    @cached_property
    def kind(self) -> Kind:
        """``"grid"``; else ``"hierarchical"`` if repeated splits of rows or columns make it; else ``"neither"``."""
        return kind_of(self._boxes)

    def to_numpy(self) -> Array:
        """Return the block number of each cell."""
        require_memory(16 * len(self._rows) * len(self._columns), "the block of every cell", "use block_at")
        return self._grid.take(self._rows, axis=0).take(self._columns, axis=1)

    def block_at(self, rows: ArrayLike, columns: ArrayLike) -> Array:
        """Return the block of each cell; the indices broadcast against each other."""
        try:
            return np.asarray(self._grid[self._rows[np.asarray(rows)], self._columns[np.asarray(columns)]])[()]
        except IndexError as error:
            raise OutOfRangeError(f"in a matrix of shape {self.shape}: {error}") from None

    def restrict(self, rows: ArrayLike | slice | None = None, columns: ArrayLike | slice | None = None) -> Self:
        """Keep some rows and columns, given as indices in their new order, a mask or a slice."""
        kept_rows = self._rows[selection("rows", rows, len(self._rows))]
        return self._of(kept_rows, self._columns[selection("columns", columns, len(self._columns))], self._boxes)

    def sample_matrix(self, *, categories: int = 2, smoothing: float = 0.5, rng: Seed = None) -> SyntheticMatrix:
        """Give each block a law from Dirichlet(``smoothing``, ...), and draw each cell from its block's."""
        categories, generator = natural("categories", categories, least=1), as_generator(rng)
        require_memory(32 * len(self._rows) * len(self._columns) + 16 * len(self) * categories, "the matrix")
        laws = generator.dirichlet(np.full(categories, positive("smoothing", smoothing)), len(self))
        blocks = self.to_numpy()
        draws, values = generator.random(self.shape), np.zeros(self.shape, np.int64)
        for threshold in laws.cumsum(axis=1).T[:-1]:
            values += draws >= threshold[blocks]
        return SyntheticMatrix(values, self, laws)

    def draw(self) -> Picture:
        """Return the blocks of the reordered matrix."""
        return rooms_picture(self.rooms, range(len(self)), unit=20)

    @cached_property
    def _grid(self) -> Array:
        width, height = self._boxes[:, 2:].max(axis=0, initial=1).tolist()
        require_memory(8 * width * height, "the grid of blocks")
        grid = np.zeros((height, width), np.int64)
        paint.sized(0.005 + 3e-7 * grid.size)(self._boxes, grid)
        return grid

    def _key(self) -> tuple[bytes, ...]:
        """The strips, numbered as they first appear, and their grid."""
        (rows, row_order), (columns, column_order) = _by_appearance(self._rows), _by_appearance(self._columns)
        return rows.tobytes(), columns.tobytes(), self._grid[np.ix_(row_order, column_order)].tobytes()

    def __len__(self) -> int:
        return len(self._boxes)

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, MatrixPartition) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        return MatrixPartition._of, (self._rows, self._columns, self._boxes)

    def __repr__(self) -> str:
        rows, columns = self.shape
        if 0 < rows <= 10_000 / max(columns, 1):
            return f"MatrixPartition({self.to_numpy().tolist()})"
        return f"MatrixPartition({self._grid.tolist()}).restrict({self._rows.tolist()}, {self._columns.tolist()})"


def _by_appearance(strips: Array) -> tuple[Array, Array]:
    order = np.unique(strips, return_index=True)[1].argsort()
    return order.argsort()[strips], order


def _strips(numbers: Array, count: int) -> tuple[Array, Array]:
    """Return a place for each row, such that each block's rows are a run if they can be, and each block's span."""
    distinct, strips = np.unique(numbers, axis=0, return_inverse=True)
    masks = [0] * count
    for strip, row in enumerate(distinct):
        for block in np.unique(row).tolist():
            masks[block] |= 1 << strip
    places = np.argsort(consecutive_order(set(masks), len(distinct)))
    spans = np.array([np.full(count, len(distinct)), np.zeros(count, np.int64)])
    np.minimum.at(spans[0], distinct, places[:, None])
    np.maximum.at(spans[1], distinct, places[:, None] + 1)
    return places[strips.ravel()], spans
