"""The lines of a text file as fields, and the values that they spell."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from permclass._runtime.arguments import shown
from permclass.errors import InvalidValueError

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,30}")
NUMBER = re.compile(r"[-+]?([0-9]{1,30}([.,][0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
KONECT = re.compile(r"^%\s*(sym|asym|bip)\b[ \t]*(\w*)", re.MULTILINE)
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


class Rows(NamedTuple):
    numbers: list[int]  # of the lines, from 1
    cells: list[list[str]]
    comments: str
    delimiter: str | None


def split_rows(text: str, options: Options) -> Rows:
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
    return Rows(numbers, cells, "\n".join(comments), delimiter)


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
        and not NUMBER.fullmatch(row[0])
    )


def names_ends(row: list[str]) -> bool:
    return len(row) > 1 and all(_END.fullmatch(re.sub(r"[\s_.]", "", cell.lower())) for cell in row[:2])


def check_widths(rows: Rows, skip: int, least: int, most: int) -> None:
    for number, row in zip(rows.numbers[skip:], rows.cells[skip:], strict=True):
        if not least <= len(row) <= most:
            raise InvalidValueError(f"line {number} has {len(row)} fields where {least} are expected: {shown(row)}")


def parse_values(texts: list[str], options: Options) -> Any:
    def value(text: str) -> Any:
        if text in options.missing:
            return None
        return (
            int(text) if INTEGER.fullmatch(text) else float(text.replace(",", ".")) if NUMBER.fullmatch(text) else text
        )

    known = {text: value(text) for text in set(texts)}
    words = sorted((word for word in known.values() if isinstance(word, str)), key=str.casefold)
    for first, second in pairwise(words):
        if first.casefold() == second.casefold():
            raise InvalidValueError(
                f"the values {first!r} and {second!r} differ only in case; spell them one way, or apart"
            )
    return np.array([known[text] for text in texts], object)
