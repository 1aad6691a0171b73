"""Edge lists and labelled tables, as people write and save them."""

import re
import unicodedata
from collections import Counter

from permclass.errors import InvalidValueError
from permclass.processes.relational.data import RelationalData, as_data
from permclass.processes.relational.text.edges import read_edges
from permclass.processes.relational.text.rows import KONECT, Options, Rows, names_ends, split_rows
from permclass.processes.relational.text.table import read_table

__all__ = ["Options", "read_text"]


def read_text(text: str, options: Options) -> RelationalData:
    rows = split_rows(unicodedata.normalize("NFC", text), options)
    if (options.format or _format_of(rows)) == "edges":
        return read_edges(rows, options)
    return as_data(read_table(rows, options), directed=options.directed)


def _format_of(rows: Rows) -> str:
    first, body = rows.cells[0], rows.cells[1:2000] or rows.cells
    width = Counter(map(len, body)).most_common(1)[0][0]
    if (
        KONECT.search(rows.comments)
        or re.search(r"FromNodeId|directed graph", rows.comments, re.IGNORECASE)
        or names_ends(first)
    ):
        return "edges"
    if not first[0] or not 2 <= width <= 4:
        return "table"
    if width == 2:
        return "edges"
    tails, heads, values = ({row[at] for row in body if len(row) > at} for at in range(3))
    if len(tails | heads | values) <= 2 or (
        len(tails) == len(body)
        and not tails & (heads | values)
        and len(heads | values) < len(body) + 2
        and heads & values
    ):
        return "table"
    if rows.delimiter is None and len(tails | heads) > 9:
        return "edges"
    raise InvalidValueError(
        f"its {width} columns may be a table, or edges with values; pass format='table' or format='edges'"
    )
