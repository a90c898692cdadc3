"""Dates, as people, spreadsheets and programs spell them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import Literal

from connectors.readers.values import Ambiguous

Order = Literal["mdy", "dmy"]

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {name[:size]: n for n, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_WEEKDAY = re.compile(r"^\(?(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b\.?\)?,? ?")
# Unix, Java and Twitter put the time and its zone between the day and the year.
_TIME_BEFORE_YEAR = re.compile(r" \d{1,2}:\d\d(?::\d\d)?(?: ?[a-z+-][\w+:-]*){0,2}(?= \d{4}$)")
_TIME = r"(?:(?:t|:|,?\s+(?:at\s+)?)\d{1,2}(?::\d\d|\d{5}| ?[ap]m).*|z|[+-]\d\d(?::?\d\d)?)?"
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d{1,2}|[a-z]{3,9})[-/. ](\d{1,2})" + _TIME, re.ASCII)
_COMPACT = re.compile(r"((?:18|19|20)\d\d)(\d\d)(\d\d)(?:\.0+|\d{6})?" + _TIME, re.ASCII)
_NUMERIC = re.compile(r"(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d\d)" + _TIME, re.ASCII)
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>[a-z]{3,9})"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_MONTH_THEN_DAY = re.compile(rf"{_MONTH}[-/., ]*{_DAY}[-/., ]+{_YEAR}{_TIME}", re.ASCII)
_DAY_THEN_MONTH = re.compile(rf"{_DAY}(?: of)?[-/., ]*{_MONTH}[-/., ]*{_YEAR}{_TIME}", re.ASCII)
_MONTH_ONLY = re.compile(r"(\d{4})[-/](\d\d?)|(\d\d?|[a-z]{3,9})[-/ ](\d{4})", re.ASCII)
_COUNTED = re.compile(r"(?:/date\()?(\d{5}|-?\d{11,13}|\d{9,10})(?:[.,]\d+|\)/)?", re.ASCII)


def _bare(text: str) -> str:
    """Drop the case, quotes and weekday of a date, and any time that stands inside it."""
    spaced = " ".join(text[:100].lower().split()).strip("\"'")
    return _TIME_BEFORE_YEAR.sub("", _WEEKDAY.sub("", spaced))


def parse_date(text: str, order: Order | None = None) -> date:
    """Read a date, ignoring any time of day. Without `order`, 01/02/2024 is Ambiguous."""
    bare = _bare(text)
    if match := _YEAR_FIRST.fullmatch(bare) or _COMPACT.fullmatch(bare):
        year, month, day = match.groups()
    elif match := _NUMERIC.fullmatch(bare):
        first = int(match[1])
        second = int(match[2])
        if order is None and first != second and 0 < first <= 12 and 0 < second <= 12:
            raise Ambiguous(f"{text!r} could have the month or the day first")
        if first > 12 or (order == "dmy" and second <= 12):
            day, month, year = match.groups()
        else:
            month, day, year = match.groups()
    elif match := _MONTH_THEN_DAY.fullmatch(bare) or _DAY_THEN_MONTH.fullmatch(bare):
        year, month, day = match.group("year", "month", "day")
    elif match := _COUNTED.fullmatch(bare):
        return _counted(match[1])
    else:
        raise ValueError(f"{text!r} is not a date")
    if len(year) == 2:
        year = ("20" if int(year) < 50 else "19") + year
    try:
        return date(int(year), _MONTHS.get(month) or int(month), int(day))
    except ValueError:
        raise ValueError(f"{text!r} is not a date") from None


def mid_month(text: str) -> date | None:
    """Read a month such as 2025-03, 03/2025 or March 2025 as its 15th. None for anything else."""
    if match := _MONTH_ONLY.fullmatch(text.strip().lower()):
        with suppress(ValueError):
            return parse_date(f"{match[1] or match[4]}-{match[2] or match[3]}-15")
    return None


def _counted(digits: str) -> date:
    """Read a spreadsheet's count of days, or Unix seconds or milliseconds, told apart by length."""
    if len(digits) == 5:
        return date(1899, 12, 30) + timedelta(days=int(digits))
    return date(1970, 1, 1) + timedelta(seconds=int(digits) // (1 if len(digits) <= 10 else 1000))


def date_orders(texts: Iterable[str]) -> set[Order]:
    """Find the orders that these dates prove, by having a day past the twelfth."""
    proven: set[Order] = set()
    for text in texts:
        if match := _NUMERIC.fullmatch(_bare(text)):
            if int(match[1]) > 12 >= int(match[2]):
                proven.add("dmy")
            if int(match[2]) > 12 >= int(match[1]):
                proven.add("mdy")
    return proven
