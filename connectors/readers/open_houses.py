"""Open houses, on the home's own wall clock."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from connectors.readers.dates import Order, parse_date
from connectors.readers.embedded import decoded
from connectors.readers.names import plain_name
from connectors.records import OpenHouse

Moment = datetime | time
Span = tuple[Moment | None, Moment | None]

_CLOCK = re.compile(r"(?<![\d:])(\d{1,2})(?::(\d\d)(?::\d\d)?|(?= ?[ap]m)) ?([ap]m)?$", re.I)
_START = re.compile(r"(?:openhouse)?start(?:s|time|date|datetime)?")
_END = re.compile(r"(?:openhouse)?end(?:s|time|date|datetime)?")


def moment(order: Order | None, text: str) -> Moment:
    """Read a time of day, with its date if it has one."""
    if re.fullmatch(r"[0-9]{13}", text):
        return datetime.fromtimestamp(int(text) / 1000, UTC)
    if re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:", text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    if not (clock := _CLOCK.search(text)):
        raise ValueError(f"{text!r} has no time of day")
    hour = int(clock[1])
    if clock[3]:
        hour = hour % 12 + (12 if clock[3].lower() == "pm" else 0)
    of_day = time(hour, int(clock[2] or 0))
    day = text[: clock.start()].strip(" ,").removesuffix(" at")
    return datetime.combine(parse_date(day, order), of_day) if day else of_day


def time_zone(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None


def spans_in(cell: str) -> list[Span]:
    """Read the start and end of each open house in a list."""
    entries = decoded(cell)
    if isinstance(entries, dict):
        entries = entries.get("open_house_showing", [entries])
    spans = list(_spans(entries if isinstance(entries, list) else []))
    if not spans and any(map(str.isdigit, cell)):
        raise ValueError("the times are not in a known form")
    return spans


def _spans(entries: list[Any]) -> Iterator[Span]:
    for entry in entries:
        if isinstance(entry, dict) and (start := _named(entry, _START)):
            yield start, _named(entry, _END)


def _named(entry: dict[str, Any], name: re.Pattern[str]) -> Moment | None:
    for key, value in entry.items():
        if value and name.fullmatch(plain_name(str(key))):
            with suppress(ValueError):
                return moment("mdy", str(value))
    return None


def open_houses(
    spans: list[Span], day: date | None, zone: ZoneInfo | None
) -> tuple[OpenHouse, ...]:
    """List the open houses whose local time is known. `day` is for a start that has no date."""
    found = {}
    for start, end in spans:
        if starts := _local(start, day, zone):
            ends = _local(end, starts.date(), zone)
            found[_written(starts)] = _written(ends) if ends and ends > starts else None
    return tuple(OpenHouse(starts, found[starts]) for starts in sorted(found))


def _local(when: Moment | None, day: date | None, zone: ZoneInfo | None) -> datetime | None:
    if isinstance(when, time):
        return datetime.combine(day, when) if day else None
    if when is None or not 1900 < when.year < 2100:
        return None
    if when.utcoffset() != timedelta(0):
        return when.replace(tzinfo=None)
    # A time in UTC says nothing of the wall clock unless the file gives the zone.
    return when.astimezone(zone).replace(tzinfo=None) if zone else None


def _written(when: datetime) -> str:
    return when.isoformat(timespec="minutes")
