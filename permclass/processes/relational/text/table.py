"""Labelled tables."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import chain

from permclass.errors import InvalidValueError
from permclass.processes.relational.data import RelationalData, as_data
from permclass.processes.relational.text.rows import INTEGER, NUMBER, Options, Rows, check_widths, parse_values


def read_table(rows: Rows, options: Options) -> RelationalData:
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
    check_widths(rows, header, width, width)
    if header and len(first) not in (width, width - 1):
        raise InvalidValueError(f"line {rows.numbers[0]} has {len(first)} names for {width} columns")
    body = cells[header:]
    if not body or (
        options.header is None and len(cells) == 1 and len(set(first)) == width > 3 and not NUMBER.fullmatch(first[-1])
    ):
        raise InvalidValueError("it has names but no cells")
    if index is None:
        names = [row[0] for row in body]
        foreign = not set(names) & (alphabet - options.missing)
        one_alphabet = width > 2 and bool({row[1] for row in body} & {row[2] for row in body} - options.missing)
        unique = len(set(names)) == len(names) and (foreign or len(names) > len(alphabet - options.missing))
        index = width > 1 and (
            (header and cornered) or unique or (foreign and one_alphabet and not NUMBER.fullmatch(names[0]))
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
    values = parse_values([cell for row in body for cell in row[index:]], options).reshape(len(body), -1)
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
        at for at, kind in enumerate(kinds) if kind and all(tally[x] == 1 and not NUMBER.fullmatch(x) for x in kind)
    ]
    return strays[0] if len(strays) == 1 and len(lines) > 3 and len(lines[0]) > 2 else None


def _labels(texts: Sequence[str]) -> tuple[Hashable, ...]:
    return tuple(map(int, texts)) if all(map(INTEGER.fullmatch, texts)) else tuple(texts)
