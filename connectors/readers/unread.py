"""What the columns that were not read appear to hold."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from connectors.readers.columns import Columns
from connectors.readers.dates import parse_date
from connectors.readers.fields import PRICES
from connectors.readers.layouts import Layout
from connectors.readers.names import plain_name
from connectors.readers.values import number
from connectors.readers.words import status_of, without_marks


@dataclass(frozen=True, slots=True)
class Likeness:
    """Something that a column can look like, and that is too important to pass over quietly."""

    noun: str
    fields: tuple[str, ...]  # those that hold such a thing, the likeliest first


STATUS = Likeness("status", ("status",))
DATE = Likeness("date", ("sale_date", "list_date", "last_sale_date", "event_date"))
PRICE = Likeness("price", ("price", *sorted(PRICES - {"price"})))
LOT = Likeness("lot size", ("lot_sqft", "acres", "lot_sqm", "hectares", "lot_size"))
SIZE = Likeness("size", ("sqft", "sqm"))
TERMS = Likeness("code for the kind of sale", ("sale_conditions", "open_market", "caveat"))
# A home has one size and one status, but more than one price and date.
_BESIDES = {PRICE: ("sale_price", "ask"), DATE: ("sale_date", "list_date")}

_SALE_CODE = re.compile(r"(sale|qual(if[a-z]+)?|valid(ity)?)(code|cd)\d?$|validity|armslength")
_NAMED = (
    (DATE, re.compile(r"date|(sold|sale)(year|yr|month|mo)|(year|yr|month|mo)(of)?(sold|sale)")),
    (PRICE, re.compile(r"price|amount|amt|prc|paid|cost|consideration|asking")),
    (LOT, re.compile(r"acre|hectare|(lot|land).*(size|area|sq|sf|m2)|(sq|sf).*(lot|land)|^lot$")),
    (SIZE, re.compile(r"size|area|sqf|sqm|square|footage|m2|sf$|^sf|living|surface")),
)
# A ratio, or the `level` that Redfin puts beside each value.
_NO_MEASURE = re.compile(
    r"per(sq|sf|acre|m2|cent)|price(sq|sf)|^p?psf$|(rate|ratio|(price|sqft|size)level)$"
)
_CODES_DIFFER = (
    "Codes differ from county to county, so gifts and foreclosures may be used as comps. "
    "Remove those rows, or add a column named open_market, with yes or no."
)
_DIGITS = re.compile(r"-?\d+([.,]\d+)?")


def likeness(name: str, cells: Sequence[str]) -> Likeness | None:
    """Judge a column by its name and its first cells that are not blank."""
    plain = plain_name(name)
    if holds_statuses(name, cells) or (cells and "status" in plain):
        return STATUS
    if cells and _SALE_CODE.search(plain):
        return TERMS
    if mostly(_is_date, cells):
        return DATE
    if _NO_MEASURE.search(plain) or not mostly(_has_number, cells):
        return None
    for kind, pattern in _NAMED:
        if pattern.search(plain):
            return kind
    return PRICE if mostly(lambda cell: cell.startswith("$"), cells) else None


def holds_statuses(name: str, cells: Sequence[str]) -> bool:
    """Tell whether a column's cells are statuses. A lone letter counts only under no header."""
    spelled_out = any(len(cell) > 3 for cell in cells)
    return mostly(_is_status, cells, 0.9) and (spelled_out or not name)


def mostly(test: Callable[[str], object], cells: Sequence[str], share: float = 0.5) -> bool:
    return sum(1 for cell in cells if test(cell)) > share * len(cells)


def bare_number(text: str) -> float | None:
    """Read a cell that is a number with no unit."""
    try:
        return number(without_marks(text))
    except ValueError:
        return None


def _has_number(text: str) -> bool:
    return len(text) < 40 and any(map(str.isdigit, text))


def _is_status(text: str) -> bool:
    # A description or a link can have the words "for sale" in it too.
    if len(text) > 30:
        return False
    try:
        status_of(text)
    except ValueError:
        return False
    return True


def _is_date(text: str) -> bool:
    # A ZIP code or a price can pass for a count of days or seconds.
    if _DIGITS.fullmatch(text) and len(text) != 8:
        return False
    try:
        parse_date(text, "mdy")
    except ValueError:
        return False
    return True


def unread_warnings(columns: Columns, unread: Mapping[int, list[str]], layout: Layout) -> list[str]:
    """Warn of the unread columns that look like a size, a price, a date or a status."""
    alike: dict[Likeness, list[int]] = defaultdict(list)
    for at, cells in unread.items():
        if kind := likeness(columns.header[at], cells):
            alike[kind].append(at)
    warnings = []
    for kind, positions in alike.items():
        # An exporter that we know repeats itself, and we know which of its columns to trust.
        trusted = layout.fixed_names or kind is TERMS
        if trusted and columns.positions.keys() & kind.fields:
            continue
        names = ", ".join(repr(columns.name(at)) for at in positions)
        verb = "looks" if len(positions) == 1 else "each look"
        remedy = _advice(columns, kind, positions[0])
        warnings.append(f"NOT READ: {names} {verb} like a {kind.noun}. {remedy}")
    return warnings


def _advice(columns: Columns, kind: Likeness, at: int) -> str:
    """Say how to read a column, but never so that it takes the place of one that was read."""
    if kind is TERMS:
        return _CODES_DIFFER
    read = [columns.positions[field] for field in kind.fields if field in columns.positions]
    if not read:
        return f"To read it, give {_remedy(columns, kind, at)}."
    instead = f"Read instead: {', '.join(repr(columns.name(other)) for other in read)}."
    free = [field for field in _BESIDES.get(kind, ()) if field not in columns.positions]
    if not free:
        return f"{instead} If that is right, there is nothing to do."
    options = " or ".join(columns.option(field, at) for field in free)
    return f"{instead} If it is a {kind.noun} that is missing, give {options}."


def _remedy(columns: Columns, kind: Likeness, at: int) -> str:
    option = columns.option(kind.fields[0], at)
    if kind is SIZE:
        return f"{option} for square feet, or {columns.option('sqm', at)} for square meters"
    if kind is LOT:
        return f"{option} for square feet, or use the field acres, lot_sqm or hectares"
    if kind is DATE:
        return f"{option}, or {columns.option('list_date', at)}"
    return option
