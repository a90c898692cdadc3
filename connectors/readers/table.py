"""A Sheet's columns as typed values.

Work goes a column at a time: each distinct cell is parsed once, and a whole column can show what one cell cannot,
such as whether 01/02/2024 is in January.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from connectors.errors import UnreadableFile
from connectors.readers import cells
from connectors.readers.columns import Columns
from connectors.readers.sheet import Line
from connectors.readers.values import Ambiguous, Mark, Order, date_orders, decimal_mark

Row = dict[str, Any]

# A row is skipped if one of these is unreadable. Any other field is merely left empty.
_ESSENTIAL = ("status", "price", "ask", "sale_price", "sale_date", "event_date")


@dataclass(frozen=True, slots=True)
class Table:
    numbers: list[int]
    values: dict[str, list[Any]]  # by field
    faults: dict[int, str]  # by row number
    warnings: list[str]
    order: Order | None

    def rows(self) -> Iterator[tuple[int, Row]]:
        fields = list(self.values)
        for number, values in zip(
            self.numbers, zip(*self.values.values(), strict=True), strict=False
        ):
            yield number, dict(zip(fields, values, strict=False))


def read_table(
    lines: Iterable[Line], header: list[str], columns: Columns, order: Order | None, fixed: bool
) -> Table:
    """`order` is the order of dates to assume where the file does not show it, or always if `fixed`."""
    numbers, texts, distinct = _gather(iter(lines), columns)
    proven = date_orders(text for field in cells.DATES & texts.keys() for text in distinct[field])
    if proven and not fixed:
        order = proven.pop() if len(proven) == 1 else None
    marks = _marks(distinct)
    table = Table(numbers, {}, {}, [], order)
    for field, column in texts.items():
        name = header[columns[field]] or f"#{columns[field] + 1}"
        read = cells.parser(field, marks.get(field), order)
        parsed: dict[str, Any] = {}
        errors = {}
        for text in distinct.pop(field):
            trimmed = text.strip()
            try:
                parsed[text] = None if trimmed.lower() in cells.BLANKS else read(trimmed)
            except Ambiguous as error:
                raise _ambiguous(
                    field, f"Row {numbers[column.index(text)]}, {name}: {error}."
                ) from None
            except ValueError as error:
                errors[text] = str(error).replace(repr(trimmed), repr(trimmed[:40]))
        table.values[field] = list(map(parsed.get, column))
        if errors:
            bad = [
                (number, errors[text])
                for number, text in zip(numbers, column, strict=True)
                if text in errors
            ]
            _report(table, field, name, bad)
    return table


def _gather(
    lines: Iterator[Line], columns: Columns
) -> tuple[list[int], dict[str, list[str]], dict[str, dict[str, str]]]:
    """Only the wanted columns, with one copy of each distinct text, so that a large file stays small."""
    numbers: list[int] = []
    texts: dict[str, list[str]] = {field: [] for field in columns}
    distinct: dict[str, dict[str, str]] = {field: {} for field in columns}
    while batch := list(islice(lines, 250)):
        numbers += [number for number, _ in batch]
        turned = list(zip(*(row for _, row in batch), strict=True))
        for field, at in columns.items():
            texts[field] += map(distinct[field].setdefault, turned[at], turned[at])
    return numbers, texts, distinct


def _marks(distinct: Mapping[str, Iterable[str]]) -> dict[str, Mark | None]:
    """Each numeric column's decimal mark: its own if it shows one, and else what the rest of the file suggests."""
    marks = {
        field: decimal_mark(distinct[field]) for field in cells.RANGES.keys() & distinct.keys()
    }
    commas = list(marks.values()).count(",") > list(marks.values()).count(".")
    for field, mark in marks.items():
        if mark is None and field not in cells.WHOLE:
            marks[field] = "," if commas else "."
        elif mark is None and commas:
            marks[field] = ","
    return marks


def _ambiguous(field: str, problem: str) -> UnreadableFile:
    if field in cells.DATES:
        return UnreadableFile(
            f"{problem} Give --map dates=mdy for month first, or --map dates=dmy for day first."
        )
    return UnreadableFile(
        f"{problem} Save that column without thousands separators, or without decimals."
    )


def _report(table: Table, field: str, name: str, bad: list[tuple[int, str]]) -> None:
    if field in _ESSENTIAL:
        for number, error in bad:
            table.faults.setdefault(number, f"{name}: {error}")
    else:
        number, error = bad[0]
        table.warnings.append(
            f"{name} was left empty on {counted(len(bad), 'row')}; on row {number}, {error}."
        )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
