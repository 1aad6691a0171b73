"""Edge lists and labelled tables, as people write and save them."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from permclass._runtime.arguments import shown
from permclass.errors import InvalidValueError
from permclass.processes.relational.data import RelationalData, as_data, from_edges

__all__ = ["Options", "read_text"]

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,30}")
_NUMBER = re.compile(r"[-+]?([0-9]{1,30}([.,][0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_KONECT = re.compile(r"^%\s*(sym|asym|bip)\b[ \t]*(\w*)", re.MULTILINE)
_END = re.compile(
    r"(source|target|src|dst|dest|destination|from|to|node|vertex|user|item|row|col|column|head|tail)(node)?(id)?[12ab]?|id[12]"
)


@dataclass(frozen=True)
class Options:
    directed: bool | None
    bipartite: bool | None
    format: str | None
    header: bool | None
    index: bool | None
    values: bool | None
    missing: set[str]


class _Rows(NamedTuple):
    numbers: list[int]  # of the lines, from 1
    cells: list[list[str]]
    comments: str
    delimiter: str | None


def read_text(text: str, options: Options) -> RelationalData:
    rows = _split(unicodedata.normalize("NFC", text), options)
    if (options.format or _format_of(rows)) == "edges":
        return _edges(rows, options)
    return as_data(_table(rows, options), directed=options.directed)


def _split(text: str, options: Options) -> _Rows:
    """Cut the text into cells, less comments, empty rows and columns, and titles."""
    numbered = [
        (number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(' \t,;|"\x1a\xa0').strip()
    ]
    delimiter = None
    if numbered and (hint := re.fullmatch(r'"?sep=(.)"?', numbered[0][1])):  # as Excel writes
        delimiter, numbered = hint[1], numbered[1:]
    plain = [line for _, line in numbered[:2000] if line.lstrip()[0] not in "#%"][:200]
    if not plain:
        raise InvalidValueError("it has no data")
    delimiter = delimiter or _delimiter(plain)

    def cut(lines: list[str]) -> list[list[str]]:
        if delimiter is None and not any('"' in line for line in plain):
            return [line.split() for line in lines]
        try:
            rows = [
                next(
                    csv.reader(
                        [line if delimiter else line.strip()],
                        delimiter=delimiter or " ",
                        skipinitialspace=True,
                        strict=True,
                    )
                )
                if '"' in line or not delimiter
                else line.split(delimiter)
                for line in lines
            ]
        except csv.Error:
            raise InvalidValueError("a quoted cell is not closed on its line") from None
        return [[cell.strip() for cell in row] for row in rows]

    width = max(Counter(map(len, cut(plain))).most_common(1)[0][0], 1 + (delimiter is not None))
    lines: list[str] = []
    numbers, comments = [], []
    for number, line in numbered:
        if line.lstrip()[0] in "#%":
            as_data_row = re.match(r"[#%][^\s#%]", line) and len(cut([line.replace('"', "")])[0]) == width
            if as_data_row and width <= 4 and lines:
                raise InvalidValueError(
                    f"line {number}, {shown(line)}, may be a comment or data; "
                    "put a space after the mark, or quote the name"
                )
            if not (as_data_row and width > 4):
                comments.append(line)
                continue
        numbers.append(number)
        lines.append(line)
    cells = cut(lines)
    if delimiter == "\t" and width <= 4:  # a line typed with spaces among tabs
        cells = [row[0].split() if len(row) == 1 and len(row[0].split()) == width else row for row in cells]
    titles = 0
    while width > 1 and titles < len(cells) - 2 and _is_title(cells[titles], cells[titles + 1 : titles + 50], options):
        titles += 1
    numbers, cells = numbers[titles:], cells[titles:]
    for end in (-1, 0):
        while all(row and not row[end] for row in cells):
            cells = [row[:-1] if end else row[1:] for row in cells]
    if not all(cells):
        raise InvalidValueError(f"line {numbers[cells.index([])]} has no cells")
    return _Rows(numbers, cells, "\n".join(comments), delimiter)


def _delimiter(lines: list[str]) -> str | None:
    """Return the mark that cuts most lines alike; ``None`` stands for spaces."""
    support = {}
    for mark in "\t;,|":
        widths = [len(re.sub(r'"[^"]*"', "", line).split(mark)) for line in lines]
        if mark == "\t":  # pairs typed with a space may stand among them
            widths = [
                2 if width == 1 and len(line.split()) == 2 else width for width, line in zip(widths, lines, strict=True)
            ]
        ((width, times),) = Counter(widths).most_common(1)
        if width > 1 and 2 * times >= len(lines) and any(mark in line.strip() for line in lines):
            support[mark] = times
    return max(support, key=support.__getitem__, default=None)


def _is_title(row: list[str], following: list[list[str]], options: Options) -> bool:
    filled = Counter(sum(map(bool, other)) for other in following).most_common(1)[0][0]
    return (
        options.header is not False
        and filled > 1
        and bool(row[0])
        and not any(row[1:])
        and not _NUMBER.fullmatch(row[0])
    )


def _names_ends(row: list[str]) -> bool:
    return len(row) > 1 and all(_END.fullmatch(re.sub(r"[\s_.]", "", cell.lower())) for cell in row[:2])


def _format_of(rows: _Rows) -> str:
    first, body = rows.cells[0], rows.cells[1:2000] or rows.cells
    width = Counter(map(len, body)).most_common(1)[0][0]
    if (
        _KONECT.search(rows.comments)
        or re.search(r"FromNodeId|directed graph", rows.comments, re.IGNORECASE)
        or _names_ends(first)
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


def _check_widths(rows: _Rows, skip: int, least: int, most: int) -> None:
    for number, row in zip(rows.numbers[skip:], rows.cells[skip:], strict=True):
        if not least <= len(row) <= most:
            raise InvalidValueError(f"line {number} has {len(row)} fields where {least} are expected: {shown(row)}")


def _edges(rows: _Rows, options: Options) -> RelationalData:
    konect, first, header = _KONECT.search(rows.comments), rows.cells[0], options.header
    if header is None:
        numbered = [all(map(_NUMBER.fullmatch, row[:2])) for row in rows.cells[:100]]
        header = _names_ends(first) or (
            len(numbered) > 2 and all(numbered[1:]) and not any(map(_NUMBER.fullmatch, first))
        )
    cells = rows.cells[header:]
    if not cells:
        raise InvalidValueError("it has no edges")
    width = max(2, Counter(map(len, cells[:200])).most_common(1)[0][0])
    column = (
        _value_column(first if header else None, cells[0], konect[2] if konect else None, options)
        if width > 2
        else None
    )
    _check_widths(rows, header, 2 if column is None else column + 1, 4 if konect else width)
    tails, heads = [row[0] for row in cells], [row[1] for row in cells]
    if header and re.match("target|dst|dest|to", first[0].lower()) and re.match("source|src|from", first[1].lower()):
        tails, heads = heads, tails
    if "" in (distinct := dict.fromkeys(chain(tails, heads))):
        line = next(number for number, row in zip(rows.numbers[header:], cells, strict=True) if "" in row[:2])
        raise InvalidValueError(f"line {line} lacks one end of its edge")
    bipartite = bool(konect and konect[1] == "bip") if options.bipartite is None else options.bipartite
    directed = options.directed
    if directed is None:
        directed = not (konect[1] == "sym" if konect else re.search(r"\bundirected\b", rows.comments, re.IGNORECASE))
    sides = [_nodes(dict.fromkeys(side)) for side in (tails, heads)] if bipartite else [_nodes(distinct)] * 2
    ends = [
        np.fromiter(map(side[1].__getitem__, texts), np.int64)
        for side, texts in zip(sides, (tails, heads), strict=True)
    ]
    values = None if column is None else _values([row[column] for row in cells], options)
    try:
        return from_edges(sides[0][0], sides[1][0], ends[0], ends[1], values, None if bipartite else directed)
    except InvalidValueError as error:
        raise InvalidValueError(f"{error}; values=False reads the edges without their values") from None


def _value_column(
    names: list[str] | None, example: list[str], konect_weights: str | None, options: Options
) -> int | None:
    """Return the column after the two ends that holds each edge's category, if any does."""
    if options.values is False or (options.values is None and konect_weights in ("unweighted", "positive")):
        return None
    for column, name in enumerate((names or [])[2:], 2):
        if re.search("weight|value|rating|sign|score|count|category|vote", name.lower()):
            return column
    if options.values or (not names and (len(example) < 3 or _NUMBER.fullmatch(example[2]))):
        return 2
    if names and all(re.search("time|date", name.lower()) for name in names[2:]):
        return None
    raise InvalidValueError("its third column may or may not be each edge's category; pass values=True or values=False")


def _nodes(texts: dict[str, None]) -> tuple[tuple[Hashable, ...], dict[str, int]]:
    """Return the labels in order, and the place of each text."""
    if all(re.fullmatch(r"[0-9]{1,30}(\.0+)?", text) for text in texts) and any("." in text for text in texts):
        numbers = {text: int(text.partition(".")[0]) for text in texts}  # ids that a spreadsheet took for floats
    elif all(map(_INTEGER.fullmatch, texts)):
        numbers = {text: int(text) for text in texts}
    else:
        return tuple(sorted(texts)), {text: at for at, text in enumerate(sorted(texts))}
    places = {number: at for at, number in enumerate(sorted(set(numbers.values())))}
    return tuple(places), {text: places[number] for text, number in numbers.items()}


def _values(texts: list[str], options: Options) -> Any:
    def value(text: str) -> Any:
        if text in options.missing:
            return None
        return (
            int(text)
            if _INTEGER.fullmatch(text)
            else float(text.replace(",", "."))
            if _NUMBER.fullmatch(text)
            else text
        )

    known = {text: value(text) for text in set(texts)}
    words = sorted((word for word in known.values() if isinstance(word, str)), key=str.casefold)
    for first, second in pairwise(words):
        if first.casefold() == second.casefold():
            raise InvalidValueError(
                f"the values {first!r} and {second!r} differ only in case; spell them one way, or apart"
            )
    return np.array([known[text] for text in texts], object)


def _table(rows: _Rows, options: Options) -> RelationalData:
    cells, header, index = rows.cells, options.header, options.index
    first, body = cells[0], cells[1:] or cells
    width = Counter(map(len, body)).most_common(1)[0][0]
    alphabet = set(chain.from_iterable(row[1:] for row in body)) | options.missing
    cornered = len(first) == width - 1 or (not first[0] and len(set(first[1:])) == width - 1 and len(cells) > 1)
    if header is None:
        strangers = sum(cell not in alphabet for cell in first[1:])
        header = cornered or (
            len(cells) > 1 and 2 * strangers > len(first) - 1 and len(set(first[1:])) > (len(first) - 1) / 2
        )
    _check_widths(rows, header, width, width)
    if header and len(first) not in (width, width - 1):
        raise InvalidValueError(f"line {rows.numbers[0]} has {len(first)} names for {width} columns")
    body = cells[header:]
    if not body or (
        options.header is None and len(cells) == 1 and len(set(first)) == width > 3 and not _NUMBER.fullmatch(first[-1])
    ):
        raise InvalidValueError("it has names but no cells")
    if index is None:
        names = [row[0] for row in body]
        foreign = not set(names) & (alphabet - options.missing)
        one_alphabet = width > 2 and bool({row[1] for row in body} & {row[2] for row in body} - options.missing)
        unique = len(set(names)) == len(names) and (foreign or len(names) > len(alphabet - options.missing))
        index = width > 1 and (
            (header and cornered) or unique or (foreign and one_alphabet and not _NUMBER.fullmatch(names[0]))
        )
    for number, row in zip(rows.numbers[header:], body, strict=True):
        if header and row == first:
            raise InvalidValueError(f"line {number} repeats the header")
        if index and row[0].lower().rstrip(":") in ("total", "totals", "sum", "grand total") and options.index is None:
            raise InvalidValueError(
                f"line {number} looks like a row of totals; delete it, or pass index=True to keep it"
            )
        if row is body[-1] and width > 2 and row[0] and not any(row[1:]) and options.index is None:
            raise InvalidValueError(
                f"line {number} looks like a note; delete it, or pass index= to keep it as missing cells"
            )
    inner = [row[index:] for row in body]
    if options.header is None and (stray := _stray(inner, options)) is not None:
        raise InvalidValueError(
            f"line {rows.numbers[header + stray]} shares no value with the other rows, so it looks like names or "
            "units; delete it, or pass header= to keep it"
        )
    if options.index is None and (stray := _stray(list(zip(*inner, strict=True)), options)) is not None:
        raise InvalidValueError(
            f"column {stray + index + 1} shares no value with the other columns, so it looks like names or remarks; "
            "delete it, move it to the front, or pass index= to keep it"
        )
    values = _values([cell for row in body for cell in row[index:]], options).reshape(len(body), -1)
    data = as_data(values)
    return replace(
        data,
        row_labels=_labels([row[0] for row in body]) if index else data.row_labels,
        column_labels=_labels(first[len(first) - data.shape[1] :]) if header else data.column_labels,
    )


def _stray(lines: Sequence[Sequence[str]], options: Options) -> int | None:
    """Return the one row, or column, of words that no other has, if just one is like that."""
    kinds = [set(line) - options.missing for line in lines]
    tally = Counter(chain.from_iterable(kinds))
    strays = [
        at for at, kind in enumerate(kinds) if kind and all(tally[x] == 1 and not _NUMBER.fullmatch(x) for x in kind)
    ]
    return strays[0] if len(strays) == 1 and len(lines) > 3 and len(lines[0]) > 2 else None


def _labels(texts: Sequence[str]) -> tuple[Hashable, ...]:
    return tuple(map(int, texts)) if all(map(_INTEGER.fullmatch, texts)) else tuple(texts)
