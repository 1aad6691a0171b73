"""A pattern as the table that the search kernel follows."""

from bisect import bisect

import numpy as np

from permclass._runtime.arguments import Array
from permclass.patterns import _kernels_search as layout
from permclass.patterns.pattern import Pattern

__all__ = ["make_plan"]


def make_plan(pattern: Pattern) -> Array:
    size, columns, rows = len(pattern), pattern.adjacent_positions, pattern.adjacent_values
    state_row = {0: layout.BOTTOM, size + 1: layout.TOP}
    state_row |= {value: row for row, value in enumerate(pattern.values, layout.FIRST)}

    cells_due: dict[int, list[list[int]]] = {}  # each cell is checked as soon as its four sides are known
    for column, row in sorted(pattern._cells):
        below, above = state_row[row], state_row[row + 1]
        due = max(below, above, layout.FIRST + min(column, size - 1))
        cells_due.setdefault(due, []).append([below, above, column, 0, 0, 0, 0])

    trailing = size  # the entries from this one on are tied to the right end
    while trailing in columns:
        trailing -= 1
    seen = [0, size + 1]
    entries: list[list[int]] = []
    cells: list[list[int]] = []
    for index, value in enumerate(pattern.values):
        place = bisect(seen, value)
        lower, upper = seen[place - 1], seen[place]
        seen.insert(place, value)
        flags = (
            layout.FOLLOWS * (index in columns)
            | layout.ENDS * (index >= trailing)
            | layout.TOUCHES_BELOW * (lower == value - 1 and lower in rows)
            | layout.TOUCHES_ABOVE * (upper == value + 1 and value in rows)
        )
        first_cell = 1 + size + len(cells)
        cells += cells_due.get(layout.FIRST + index, [])
        bounds = [state_row[lower], state_row[upper], value - lower, upper - value]
        entries.append([*bounds, flags, first_cell, 1 + size + len(cells)])

    if pattern.kind in ("classical", "vincular"):
        floors, ceilings = ({entry[side] for entry in entries} for side in (layout.BELOW, layout.ABOVE))
        for index, entry in enumerate(entries):
            if index + 1 not in columns:
                entry[layout.FLAGS] |= layout.LOW_IS_BEST * (layout.FIRST + index not in ceilings)
                entry[layout.FLAGS] |= layout.HIGH_IS_BEST * (layout.FIRST + index not in floors)
    header = [size, 1 + size + len(cells), bool(columns), 0, 0, 0, 0]
    return np.array([header, *entries, *cells], np.int64)
