"""Relational data: a matrix of categories with labels and missing cells, held sparsely."""

import sys
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from permclass._runtime.arguments import Array, in_range, natural, shown
from permclass._runtime.memory import require_memory
from permclass._runtime.randomness import Seed, as_generator
from permclass.errors import InvalidTypeError, InvalidValueError, OutOfRangeError
from permclass.processes._arguments import selection, unit_numbers

__all__ = ["MISSING", "Cells", "RelationalData", "as_data", "cell_keys", "coded", "from_edges"]

Cells: TypeAlias = Any  # a boolean mask, or (rows, columns)

MISSING = -1
MOST_CATEGORIES = 256
_BINNING = "bin them into a few categories first, for instance with numpy.digitize or pandas.qcut"


@dataclass(frozen=True, eq=False, repr=False)
class RelationalData:
    """What :func:`read_matrix` and :func:`as_data` return.

    Attributes
    ----------
    row_labels, column_labels, categories
        The user's own labels.
    directed
        For a network whose rows and columns are the same nodes, whether it is directed; otherwise ``None``.
    lines
        For an edge list, its number of edge lines, repeats included; compare :attr:`edges`.
    """

    row_labels: tuple[Hashable, ...]
    column_labels: tuple[Hashable, ...]
    categories: tuple[Hashable, ...]
    _fill: int  # the code of every cell that is not listed
    _keys: Array  # row * columns + column, increasing
    _codes: Array  # indices into the categories, or MISSING
    directed: bool | None = None
    lines: int | None = None
    _mentions: Array | None = field(default=None)  # the number of lines that list each cell

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self.row_labels), len(self.column_labels)

    @property
    def edges(self) -> int:
        """The number of distinct edges: observed cells other than the background, each undirected pair once."""
        rows, columns = np.divmod(self._keys[self._codes != MISSING], self.shape[1])
        return int((rows <= columns).sum()) if self.directed is False else len(rows)

    def to_numpy(self) -> "np.ma.MaskedArray[Any, Any]":
        """Return the dense matrix of categories, with the missing cells masked."""
        require_memory(24 * self.shape[0] * self.shape[1], "the dense matrix", "take most_active() first")
        codes = np.full(self.shape, self._fill, np.int16)
        codes.flat[self._keys] = self._codes
        return np.ma.masked_array(label_array(self.categories or (0,))[codes], codes == MISSING)

    def submatrix(self, rows: Any = None, columns: Any = None) -> "RelationalData":
        """Keep some rows and columns, given as distinct indices in their new order, a mask or a slice."""
        kept = selection("rows", rows, self.shape[0]), selection("columns", columns, self.shape[1])
        places = []
        for indices, total, old in zip(kept, self.shape, np.divmod(self._keys, self.shape[1]), strict=True):
            if len(np.unique(indices)) != len(indices) or not len(indices):
                raise InvalidValueError("a submatrix takes at least one row and column, and each at most once")
            new = np.full(total, -1)
            new[indices] = np.arange(len(indices))
            places.append(new[old])
        inside = np.flatnonzero((places[0] >= 0) & (places[1] >= 0))
        keys = places[0][inside] * len(kept[1]) + places[1][inside]
        inside = inside[keys.argsort()]
        mentions = None if self._mentions is None else self._mentions[inside]
        return RelationalData(
            tuple(self.row_labels[at] for at in kept[0]),
            tuple(self.column_labels[at] for at in kept[1]),
            self.categories,
            self._fill,
            np.sort(keys),
            self._codes[inside],
            self.directed if np.array_equal(*kept) else None,
            None if mentions is None else int(mentions.sum()),
            mentions,
        )

    def most_active(self, count: int) -> "RelationalData":
        """Keep the ``count`` nodes on the most edge lines, busiest first; of a table, as many rows and columns."""
        count = natural("count", count, least=1)
        weights = self._codes != MISSING if self._mentions is None else self._mentions
        ends = np.divmod(self._keys, self.shape[1])
        rows, columns = (np.bincount(end, weights, total) for end, total in zip(ends, self.shape, strict=True))
        if self.directed is not None:
            rows = columns = rows + columns
        return self.submatrix(*((-activity).argsort(kind="stable")[:count] for activity in (rows, columns)))

    def random_submatrix(self, size: int = 500, *, among: int = 1000, rng: Seed = None) -> "RelationalData":
        """The papers' cut: ``size`` random rows and columns of the ``among`` most active.

        They are drawn separately, except in an undirected network, where that would part cells from their mirrors.
        """
        active, generator = self.most_active(among), as_generator(rng)
        size = in_range("size", size, 1, min(active.shape))
        rows, columns = (np.sort(generator.choice(total, size, replace=False)) for total in active.shape)
        return active.submatrix(rows, rows if self.directed is False else columns)

    def hold_out_cells(self, count: int, *, rng: Seed = None) -> tuple[Array, Array]:
        """Return about ``count`` uniformly random observed cells as (rows, columns), with mirrors if undirected."""
        total = self.shape[0] * self.shape[1]
        count = in_range("count", count, 0, total)
        require_memory(80 * count + 8 * min(total, 50 * count), f"{count:,} held-out cells", "hold out fewer")
        keys = as_generator(rng).choice(total, count, replace=False)
        if self.directed is False:  # a pair is chosen by its upper cell
            keys = self._with_mirrors(keys[keys // self.shape[1] <= keys % self.shape[1]])
        keys.sort()
        rows, columns = np.divmod(keys[self._codes_at(keys) != MISSING], self.shape[1])
        return rows, columns

    def hold_out_mask(self, fraction: float = 0.2, *, rng: Seed = None) -> Array:
        """Return a boolean mask of about this ``fraction`` of the observed cells, symmetric if undirected."""
        total = self.shape[0] * self.shape[1]
        require_memory(total, "a mask", "use hold_out_cells()")
        mask = np.zeros(self.shape, np.bool_)
        mask[self.hold_out_cells(round(unit_numbers("fraction", [fraction])[0] * total), rng=rng)] = True
        return mask

    def _codes_at(self, keys: Array) -> Array:
        places = self._keys.searchsorted(keys)
        return np.where(np.append(self._keys, -1)[places] == keys, np.append(self._codes, 0)[places], self._fill)

    def _with_mirrors(self, keys: Array) -> Array:
        rows, columns = np.divmod(keys, self.shape[1])
        return np.union1d(keys, columns * self.shape[1] + rows)

    def __repr__(self) -> str:
        kind = {None: "matrix", True: "directed network", False: "undirected network"}[self.directed]
        edges = "" if self.lines is None else f", {self.edges:,} distinct edges from {self.lines:,} lines"
        missing = int((self._codes == MISSING).sum())
        return (
            f"<{self.shape[0]:,} x {self.shape[1]:,} {kind} of {shown(list(self.categories))}{edges}"
            f"{f', {missing:,} cells missing' * bool(missing)}>"
        )


def as_data(source: Any, *, directed: bool | None = None) -> RelationalData:
    """Convert a NumPy array, DataFrame, SciPy sparse matrix or NetworkX graph.

    NaN, ``None``, ``"?"`` and masked cells are missing. Unstored sparse entries are observed zeros, and a graph's
    edges are 1s. ``directed`` says that the rows and columns of a square matrix are the same nodes.
    """
    sparse, graphs = sys.modules.get("scipy.sparse"), sys.modules.get("networkx")
    if isinstance(source, RelationalData):
        data = source
    elif graphs and isinstance(source, graphs.Graph):
        nodes = {node: at for at, node in enumerate(source)}
        ends = np.array([(nodes[tail], nodes[head]) for tail, head in source.edges()], np.int64).reshape(-1, 2)
        data = from_edges(tuple(nodes), tuple(nodes), ends[:, 0], ends[:, 1], None, source.is_directed())
    elif sparse and sparse.issparse(source) and source.ndim == 2:
        entries = source.tocoo(copy=True)
        entries.sum_duplicates()
        labels = tuple(range(source.shape[0])), tuple(range(source.shape[1]))
        data = replace(from_edges(*labels, entries.row, entries.col, entries.data, None), lines=None, _mentions=None)
    else:
        data = _from_dense(source)
    if 0 in data.shape:
        raise InvalidValueError(f"the matrix has no cells: its shape is {data.shape}")
    if directed is None or directed == data.directed:
        return data
    if data.row_labels != data.column_labels:
        raise InvalidValueError("directed= needs the same nodes, in the same order, as rows and as columns")
    mirrors = data._keys % data.shape[0] * data.shape[0] + data._keys // data.shape[0]
    for key in [] if directed else data._keys[data._codes_at(mirrors) != data._codes][:1].tolist():
        cell = tuple(data.row_labels[at] for at in divmod(key, data.shape[0]))
        raise InvalidValueError(f"the matrix is not symmetric at {shown(cell)}, so it is not undirected")
    return replace(data, directed=directed)


def _from_dense(source: Any) -> RelationalData:
    if isinstance(source, str) or hasattr(source, "__fspath__"):
        raise InvalidTypeError(f"expected a matrix, not {shown(source)}; read_matrix reads files")
    is_frame = hasattr(source, "columns") and hasattr(source, "isna")
    try:
        values = np.ma.masked_array(source.to_numpy(), source.isna().to_numpy()) if is_frame else np.ma.asarray(source)
        if values.dtype.kind in "US" and not isinstance(source, np.ndarray):  # keep numbers beside text as numbers
            values = np.ma.asarray(np.array(source, object))
    except ValueError:
        raise InvalidValueError("the rows of the matrix have different lengths") from None
    if values.ndim != 2:
        raise InvalidValueError(f"expected a matrix with two dimensions, not {shown(source)}")
    observed = ~np.ma.getmaskarray(values).ravel()
    codes = np.full(values.size, MISSING, np.int16)
    categories, codes[observed] = coded(np.asarray(values.data).ravel()[observed])
    tally = np.bincount(codes + 1, minlength=2)[1:]
    fill = categories.index(0) if categories == (0, 1) else int(tally.argmax())
    keys = np.flatnonzero(codes != fill)
    rows, columns = (source.index.tolist(), source.columns.tolist()) if is_frame else map(range, values.shape)
    return RelationalData(tuple(rows), tuple(columns), categories, fill, keys, codes[keys])


def coded(values: Array) -> tuple[tuple[Any, ...], Array]:
    """Return the categories in order, and the code of each value."""
    if values.dtype.kind in "biuf":
        distinct, codes = np.unique(values, return_inverse=True)
        labels = distinct.tolist()
    elif values.dtype.kind in "OUT":
        numbers: dict[Any, int] = {}
        try:
            codes = np.array(
                [numbers.setdefault(v if v == v else None, len(numbers)) for v in values.tolist()], np.int64
            )
        except (TypeError, ValueError):
            raise InvalidTypeError("each cell must hold one category, such as a number or a word") from None
        labels = [label.item() if isinstance(label, np.generic) else label for label in numbers]
    else:
        raise InvalidTypeError(f"cells of type {values.dtype} are not categories")
    labels = [int(label) if isinstance(label, float) and label.is_integer() else label for label in labels]
    categories = [label for label in labels if label is not None and label == label and label != "?"]
    fractional = any(isinstance(label, float) for label in categories)
    if len(categories) > MOST_CATEGORIES or (fractional and len(categories) > min(20, len(values) / 2)):
        raise InvalidValueError(
            f"the matrix has {len(categories):,} distinct values, which look continuous; {_BINNING}"
        )
    if any(label in (np.inf, -np.inf) for label in categories):
        raise InvalidValueError(f"the matrix has infinite values; {_BINNING}")
    categories.sort(key=lambda label: (0, label) if isinstance(label, Real) else (1, str(label)))
    code_of = {label: code for code, label in enumerate(categories)}
    return tuple(categories), np.array([code_of.get(label, MISSING) for label in labels], np.int16)[codes]


def from_edges(
    row_labels: tuple[Hashable, ...],
    column_labels: tuple[Hashable, ...],
    rows: Array,
    columns: Array,
    values: Array | None,
    directed: bool | None,
) -> RelationalData:
    """Make data in which the listed cells have ``values``, by default 1, and all others are 0."""
    width, lines = len(column_labels), len(rows)
    rows, columns = rows.astype(np.int64), columns.astype(np.int64)
    if values is None:
        categories: tuple[Any, ...] = (0, 1)
        codes = np.append(np.ones(lines, np.int16), np.int16(0))
    else:
        categories, codes = coded(np.append(values, np.zeros(1, values.dtype)))
    fill, codes, keys = int(codes[-1]), codes[:-1], rows * width + columns
    if directed is False:
        keys, codes = np.append(keys, columns * width + rows), np.tile(codes, 2)
    distinct, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    for at in np.flatnonzero(codes[first][inverse] != codes)[:1]:
        edge = row_labels[keys[at] // width], column_labels[keys[at] % width]
        raise InvalidValueError(f"the edge {shown(edge)} is listed with two different values")
    listed, mentions = codes[first] != fill, np.bincount(inverse[:lines], minlength=len(distinct))
    return RelationalData(
        row_labels,
        column_labels,
        categories,
        fill,
        distinct[listed],
        codes[first][listed],
        directed,
        lines,
        mentions[listed],
    )


def label_array(labels: Sequence[Any]) -> Array:
    """Return labels as a flat array that keeps their types."""
    if len(set(map(type, labels))) == 1 and isinstance(labels[0], int | float | str):
        return np.array(labels)
    return np.fromiter(labels, object, len(labels))


def cell_keys(name: str, cells: Cells, data: RelationalData) -> Array:
    """Return ``row * columns + column`` for a boolean mask, row by row, or for (rows, columns), as given."""
    height, width = data.shape
    if isinstance(cells, tuple) and len(cells) == 2:
        rows, columns = map(np.asarray, cells)
        if rows.shape != columns.shape or any(part.size and part.dtype.kind not in "iu" for part in (rows, columns)):
            raise InvalidTypeError(f"{name} as (rows, columns) takes two equally long sequences of integer positions")
        rows, columns = rows.ravel().astype(np.int64), columns.ravel().astype(np.int64)
        for at in np.flatnonzero((rows < 0) | (rows >= height) | (columns < 0) | (columns >= width))[:1]:
            raise OutOfRangeError(f"{name} has the cell ({rows[at]}, {columns[at]}), outside the shape {height, width}")
        return np.asarray(rows * width + columns)
    allowed = (data.row_labels, data.column_labels), (tuple(range(height)), tuple(range(width)))
    if hasattr(cells, "columns") and (tuple(cells.index), tuple(cells.columns)) not in allowed:
        raise InvalidValueError(f"the labels of {name} are not those of the matrix, in the same order")
    mask = cells if hasattr(cells, "tocoo") else np.asarray(cells)
    if mask.dtype != np.bool_:
        raise InvalidTypeError(
            f"{name} must be a boolean mask or a tuple (rows, columns), not an array of {mask.dtype}"
        )
    if mask.shape != (height, width):
        raise InvalidValueError(f"{name} has the shape {mask.shape}, but the matrix has {height, width}")
    return np.sort(np.ravel_multi_index(mask.nonzero(), mask.shape))
