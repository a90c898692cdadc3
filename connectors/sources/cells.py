"""Single values, as services spell them."""

import math
from collections.abc import Sequence
from datetime import date


def words(value: object) -> str | None:
    """One line of text, or None for a blank."""
    return None if value is None else " ".join(str(value).split()) or None


def number(value: object) -> float | None:
    try:
        found = float(str(value).replace("$", "").replace(",", ""))
    except ValueError:
        return None
    return found if math.isfinite(found) else None


def positive(value: object) -> float | None:
    """For a field in which zero and negative codes stand for "unknown"."""
    found = number(value)
    return found if found and found > 0 else None


def iso_day(value: str | None) -> date | None:
    """The date as written, whatever time and zone follow it. Year 1 is a placeholder."""
    try:
        day = date.fromisoformat((value or "")[:10])
    except ValueError:
        return None
    return day if day.year > 1 else None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)
