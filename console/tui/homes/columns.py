"""A home's fields as columns, from the one table of fields."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import TypeVar

from agents.board.fields import MILES, Field, Value
from agents.board.phrases import noun
from connectors.records import OpenHouse
from console.tui.text import ACCENT, GOOD, MUTED, WARN, Part
from console.tui.widgets.columns import Column

T = TypeVar("T")
_TITLES = {"year_built": "BUILT", "days_listed": "DAYS", "per_sqft": "$/SQFT"}
# Those that a buyer looks at first, which stay longest as the screen narrows.
_RANKED = ("ask", "beds", "baths", "sqft", "monthly", MILES, "hoa", "area", "days_listed", "cut")
_LESS_IS_BETTER = ("ask", "monthly", "hoa", "per_sqft", "days_listed", MILES)
_STATUSES = {
    "for_sale": ("for sale", ACCENT),
    "unconfirmed": ("unconfirmed", WARN),
    "pending": ("pending", WARN),
}


def family(name: str) -> str:
    """Give a field's name, or the same name for every distance."""
    return MILES if name.startswith(MILES) else name


def less_is_better(name: str) -> bool:
    return family(name) in _LESS_IS_BETTER


def status_words(status: str, missing: bool = False) -> tuple[str, str]:
    if missing and status in ("for_sale", "unconfirmed"):
        return "may be gone", WARN
    return _STATUSES.get(status, (status.replace("_", " "), MUTED))


def cell(field: Field, value: Value | None) -> Part:
    """Write a value as briefly as its column's title allows."""
    if value is None:
        return ""
    if isinstance(value, str):
        return noun(value) if field.name == "type" else value
    if field.unit == "yes_no":
        return "yes" if value else ("no", MUTED)
    if not value and field.zero:
        return "none", MUTED
    if field.unit == "dollars":
        return f"${value:,.0f}"
    if field.name == "acres" or family(field.name) == MILES:
        return f"{value:,.2f}" if field.name == "acres" else f"{value:,.1f}"
    return f"{value:.0f}" if field.unit == "year" else f"{value:,g}"


def open_house_column(times: Callable[[T], Sequence[OpenHouse]], today: date) -> Column[T]:
    """Make the column of each home's next open house."""
    first_day = today.isoformat()

    def starts(row: T) -> str | None:
        if not (own := times(row)):
            return None
        return min((one.starts for one in own if one.starts >= first_day), default=None)

    def show(row: T) -> Part:
        at = starts(row)
        return (f"{datetime.fromisoformat(at):%a %b %d %H:%M}", GOOD) if at else ""

    return Column("OPEN HOUSE", starts, show, rank=8)


def _blank_if_zero(read: Callable[[T], Value | None]) -> Callable[[T], Value | None]:
    return lambda row: read(row) or None


def field_column(field: Field, read: Callable[[T], Value | None]) -> Column[T]:
    name = family(field.name)
    is_words = field.unit == "names"
    if name == "cut":  # most homes have none, and a column of "none" says nothing
        read = _blank_if_zero(read)
    return Column(
        _TITLES.get(field.name, field.name.upper()),
        read,
        lambda row: cell(field, read(row)),
        right=not is_words,
        rank=1 + (_RANKED.index(name) if name in _RANKED else len(_RANKED)),
        least=12 if is_words else None,
        descending=not (is_words or less_is_better(name)),
    )
