"""A Sheet's columns as typed values.

Work goes a column at a time: each distinct cell is parsed once, and a whole column can show what
one cell cannot, such as whether 01/02/2024 is in January.
"""

import dataclasses
import re
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from connectors.readers import cells
from connectors.readers.columns import Columns
from connectors.readers.dates import Order, date_orders, mid_month
from connectors.readers.fields import DATES, PRICES
from connectors.readers.sheet import Line
from connectors.readers.values import Ambiguous, Mark, decimal_mark

Row = dict[str, Any]

# A row is skipped if one of these is unreadable. Any other field is merely left empty.
_OPT_OUTS = ("may_show", "may_show_address", "may_estimate")
_ESSENTIAL = ("status", "price", "ask", "sale_price", "sale_date", "event_date", *_OPT_OUTS)
_BLANK = re.compile(r"|[-–—?]|--|\$ ?-|#?n/a|na|nan|nat|<na>|null|none|\\n", re.IGNORECASE)
BY_MONTH = "A sale that is dated only by its month is put on the 15th."
_FILLED_IN = ("sqft", "lot_sqft", "lot_size", "year_built")
_FRACTION = re.compile(r"\d{4,}\.0*[1-9]\d*|\d{3}\.(?!\d{3}$)0*[1-9]\d*")
_UNREAD_CELLS = 50  # enough to tell what a column holds


@dataclass(frozen=True, slots=True)
class Table:
    numbers: list[int]
    order: Order | None
    unread: dict[int, list[str]]  # by position, the first cells of each other column that has any
    values: dict[str, list[Any]] = dataclasses.field(default_factory=dict)  # by field
    faults: dict[int, str] = dataclasses.field(default_factory=dict)  # by row number
    warnings: list[str] = dataclasses.field(default_factory=list)
    questions: list[str] = dataclasses.field(default_factory=list)  # about ambiguous cells

    def rows(self, only: Container[str] | None = None) -> Iterator[tuple[int, Row]]:
        """Yield each row with its number. A pass that needs `only` some fields is quicker."""
        fields = [field for field in self.values if only is None or field in only]
        records = zip(*(self.values[field] for field in fields), strict=True)
        for number, values in zip(self.numbers, records, strict=False):
            yield number, dict(zip(fields, values, strict=False))


@dataclass(frozen=True, slots=True)
class _Texts:
    numbers: list[int]
    by_field: dict[str, list[str]]
    distinct: dict[str, dict[str, str]]  # by field, the one copy that is kept of each text
    unread: dict[int, list[str]]


def read_table(
    lines: Iterable[Line],
    columns: Columns,
    given: Order | None,
    usual: Order | None,
    in_thousands: bool,
) -> Table:
    """Parse the columns. Dates are in the `given` order, the one they show, or the `usual` one."""
    texts = _gather(iter(lines), columns)
    order = given or _shown_order(texts, usual)
    marks = _marks(texts.distinct)
    table = Table(texts.numbers, order, texts.unread)
    for field, column in texts.by_field.items():
        name = columns.name(columns.positions[field])
        read = cells.parser(field, marks.get(field), order)
        if field == "sale_date" and any(map(mid_month, texts.distinct[field])):
            table.warnings.append(BY_MONTH)
        scale = "k" if in_thousands and field in {*PRICES, "original_ask"} else ""
        parsed: dict[str, Any] = {}
        errors = {}
        if field in _FILLED_IN and (average := _filled_in(column, texts.distinct[field])):
            errors[average] = f"{average!r} looks like an average that was put in for a blank"
            del texts.distinct[field][average]
        for text in texts.distinct.pop(field):
            trimmed = text.strip()
            try:
                parsed[text] = None if _BLANK.fullmatch(trimmed) else read(trimmed + scale)
            except Ambiguous as error:
                _ask(table, field, f"Row {table.numbers[column.index(text)]}, {name}: {error}.")
                break
            except ValueError as error:
                errors[text] = str(error).replace(repr(trimmed), repr(trimmed[:40]))
        table.values[field] = list(map(parsed.get, column))
        if errors:
            numbered = zip(table.numbers, column, strict=True)
            bad = [(number, errors[text]) for number, text in numbered if text in errors]
            _report(table, field, name, bad)
    return table


def _gather(lines: Iterator[Line], columns: Columns) -> _Texts:
    """Keep the wanted columns, with one copy of each text, so that a large file stays small."""
    numbers: list[int] = []
    by_field: dict[str, list[str]] = {field: [] for field in columns.positions}
    distinct: dict[str, dict[str, str]] = {field: {} for field in columns.positions}
    unread: dict[int, list[str]] = {at: [] for at in columns.unread()}
    while batch := list(islice(lines, 250)):
        numbers += [number for number, _ in batch]
        by_position = list(zip(*(row for _, row in batch), strict=True))
        for field, at in columns.positions.items():
            by_field[field] += map(distinct[field].setdefault, by_position[at], by_position[at])
        for at, kept in unread.items():
            if len(kept) < _UNREAD_CELLS:
                trimmed = filter(None, map(str.strip, by_position[at]))
                kept += [cell[:100] for cell in trimmed if not _BLANK.fullmatch(cell)]
    return _Texts(numbers, by_field, distinct, {at: kept for at, kept in unread.items() if kept})


def _filled_in(column: list[str], distinct: Collection[str]) -> str | None:
    """Find the one fraction that keeps coming up in a column of whole numbers."""
    fractions = [text for text in distinct if "." in text and _FRACTION.fullmatch(text)]
    is_alone = len(fractions) == 1 and len(distinct) >= 20
    return fractions[0] if is_alone and column.count(fractions[0]) >= 3 else None


def _shown_order(texts: _Texts, usual: Order | None) -> Order | None:
    dated = texts.distinct.keys() & {*DATES, "open_house_start"}
    proven = date_orders(text for field in dated for text in texts.distinct[field])
    if not proven:
        return usual
    return proven.pop() if len(proven) == 1 else None


def _marks(distinct: Mapping[str, Iterable[str]]) -> dict[str, Mark | None]:
    """Find each numeric column's decimal mark: its own, or else that of the other columns."""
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


def _ask(table: Table, field: str, problem: str) -> None:
    if field in cells.RANGES:
        remedy = "Save that column without thousands separators, or without decimals."
    else:
        remedy = "Give --map dates=mdy for month first, or --map dates=dmy for day first."
    if not any(question.endswith(remedy) for question in table.questions) or field in cells.RANGES:
        table.questions.append(f"{problem} {remedy}")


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
