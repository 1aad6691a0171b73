"""The training cells, in the form that the samplers read."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from permclass._runtime.arguments import Array, shown
from permclass.errors import InvalidValueError
from permclass.processes.relational.data import MISSING, MOST_CATEGORIES, RelationalData

__all__ = ["Lists", "Observed", "training_data"]

_EVIDENCE_OF_SYMMETRY = 20


class Lists(NamedTuple):
    """For each row, or each column, the other index and the channel of its listed cells."""

    starts: Array
    others: Array
    channels: Array


@dataclass(frozen=True)
class Observed:
    """Channel 0 lists the missing cells, and channel h > 0 those of category ``order[h]``.

    The rest are of category ``order[0]``, so in a table of counts index 0 is that category.
    """

    shape: tuple[int, int]
    order: Array
    by_row: Lists
    by_column: Lists

    @staticmethod
    def channel_order(data: RelationalData) -> Array:
        return np.array([data._fill, *(code for code in range(len(data.categories)) if code != data._fill)])

    @classmethod
    def of(cls, data: RelationalData) -> "Observed":
        order = cls.channel_order(data)
        channels = np.append(order.argsort(), 0).astype(np.uint8)[data._codes]
        ends = np.divmod(data._keys, data.shape[1])
        lists = []
        for own, other, total in zip(ends, ends[::-1], data.shape, strict=True):
            by_own = own.argsort(kind="stable")
            lists.append(
                Lists(own[by_own].searchsorted(np.arange(total + 1)), other[by_own].astype(np.uint32), channels[by_own])
            )
        return cls(data.shape, order, *lists)


def training_data(
    data: RelationalData, held_out: Array, categories: Iterable[Any] | None
) -> tuple[RelationalData, Array]:
    """Return the data with nothing left of the held-out cells, and their keys with any mirrors.

    The categories, the background and whether the matrix is symmetric are all decided by the other cells.
    """
    held_out, directed = np.unique(held_out), data.directed
    if directed is None and data.row_labels == data.column_labels and _looks_symmetric(data, held_out):
        directed = False
    if directed is False:
        held_out = data._with_mirrors(held_out)
    total, kept = data.shape[0] * data.shape[1], ~np.isin(data._keys, held_out)
    keys, codes = np.append(data._keys[kept], held_out), np.append(data._codes[kept], np.full(len(held_out), MISSING))
    tally = np.bincount(codes + 1, minlength=len(data.categories) + 2)[1:]
    tally[data._fill] += total - len(keys)
    seen = [category for category, count in zip(data.categories, tally, strict=False) if count]
    if categories is not None:
        chosen = list(categories)
        if len(set(chosen)) != len(chosen) or not set(seen) <= set(chosen) or len(chosen) > MOST_CATEGORIES:
            raise InvalidValueError(f"categories must be distinct and include {shown(seen)}, unlike {shown(chosen)}")
    else:
        chosen = [0, 1] if data.lines is not None and data.categories == (0, 1) else seen
    if not chosen:
        raise InvalidValueError("no cell is observed; to draw from the prior all the same, pass categories=")
    new_codes = np.array([*(chosen.index(c) if c in chosen else MISSING for c in data.categories), MISSING], np.int16)
    fill = int(new_codes[tally.argmax()]) if seen else 0
    if len(keys) < total and new_codes[data._fill] != fill:  # the old background is rare, so the matrix is dense
        dense = np.full(total, data._fill, np.int16)
        dense[keys] = codes
        keys, codes = np.arange(total), dense
    listed = np.flatnonzero(new_codes[codes] != fill)
    listed = listed[keys[listed].argsort()]
    parts = fill, keys[listed], new_codes[codes[listed]]
    return RelationalData(data.row_labels, data.column_labels, tuple(chosen), *parts, directed), held_out


def _looks_symmetric(data: RelationalData, held_out: Array) -> bool:
    size = data.shape[0]
    keys = np.setdiff1d(data._with_mirrors(data._keys), data._with_mirrors(held_out), assume_unique=True)
    keys = keys[keys // size != keys % size]
    codes, mirrored = data._codes_at(keys), data._codes_at(keys % size * size + keys // size)
    both = (codes != MISSING) & (mirrored != MISSING)
    tally = np.bincount(codes[both], minlength=data._fill + 1)
    hidden = data._with_mirrors(held_out)
    tally[data._fill] += size * (size - 1) - len(keys) - int((hidden // size != hidden % size).sum())
    return bool((codes == mirrored)[both].all() and tally.sum() - tally.max() >= _EVIDENCE_OF_SYMMETRY)
