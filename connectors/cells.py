"""Single values, as services spell them and as sentences say them."""

import math
from collections.abc import Sequence
from datetime import date
from typing import Any

from connectors.readers.cells import parser


def words(value: object) -> str | None:
    """Make a value one line of text, or None if it is blank."""
    if value is None:
        return None
    return " ".join(str(value).split()) or None


def code(value: object) -> str | None:
    """Read a parcel or house number, which some layers keep in a floating-point column."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return words(value)


def number(value: object) -> float | None:
    try:
        found = float(str(value).replace("$", "").replace(",", ""))
    except ValueError:
        return None
    return found if math.isfinite(found) else None


def positive(value: object) -> float | None:
    """Read a number from a field in which zero and negative codes stand for "unknown"."""
    found = number(value)
    return found if found and found > 0 else None


def whole(value: object) -> int | None:
    """Read a positive number, rounded."""
    found = positive(value)
    return round(found) if found else None


def iso_day(value: str | None) -> date | None:
    """Read the date as written, whatever time and zone follow it. Year 1 is a placeholder."""
    try:
        day = date.fromisoformat((value or "")[:10])
    except ValueError:
        return None
    return day if day.year > 1 else None


def plausible(field: str, value: object) -> Any:
    """Read a value as an export's cell of this field is read. Give None for one that is refused."""
    text = code(value)
    try:
        return parser(field, ".", "mdy")(text) if text else None
    except (ValueError, OverflowError):
        return None


def any_day(value: object) -> date | None:
    """Read a date that is text with the month first, or a time since 1970. A placeholder is None."""
    day: date | None = plausible("list_date", value)
    return day


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Sequence[str]) -> str:
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
