"""Amounts, numbers and dates, as people and spreadsheets spell them."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Literal

Mark = Literal[".", ","]
Order = Literal["mdy", "dmy"]


class Ambiguous(ValueError):
    """The text has two readings, and nothing says which is meant."""


_SCALES = {
    "": 1,
    "k": 10**3,
    "thousand": 10**3,
    "m": 10**6,
    "mm": 10**6,
    "mil": 10**6,
    "million": 10**6,
}
_AMOUNT = re.compile(
    r"\$?\s*([1-9]\d{0,2}(?:,\d{3}){1,4}|\d{0,15})(?:\.(\d{1,15}))?\s*([a-z]*)", re.ASCII
)


def amount(text: str) -> int:
    """Whole dollars from what a person types: 450000, 450,000, $450k or 1.2M."""
    match = _AMOUNT.fullmatch(text.strip().lower())
    if not match or not (match[1] or match[2]) or match[3] not in _SCALES:
        raise ValueError(
            f"{text!r} is not an amount. Write it like 450000, 450,000, $450k or 1.2M."
        )
    cents = match[2] or ""
    if len(cents) > 2 and not match[3]:
        raise Ambiguous(
            f"{text!r} could be dollars or thousands. Write it like 450000, 450,000, $450k or 1.2M."
        )
    divisor: int = 10 ** len(cents)
    return (int(match[1].replace(",", "") + cents) * _SCALES[match[3]] + divisor // 2) // divisor


_DECORATION = re.compile(r"us\$|usd|[$\s'’]")
_NUMBER = re.compile(
    r"([-+]?)([\d.,]*\d[.,]?)(e[-+]?\d{1,2})?(k|m|mm|mil|million|thousand|)", re.ASCII
)
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WRITTEN_WITH: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d*)?"),
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d*)?"),
}


def _number_parts(text: str) -> re.Match[str] | None:
    bare = _DECORATION.sub("", text.lower()).replace("−", "-")
    return _NUMBER.fullmatch(f"-{bare[1:-1]}" if bare[:1] == "(" and bare[-1] == ")" else bare)


def number(text: str, mark: Mark | None = ".") -> float:
    """A cell's number. `mark` is the decimal mark, and is consulted only for 1,234 and 1.234.

    With no mark, a comma there separates thousands and a point is Ambiguous.
    """
    if text.isascii() and text.isdigit() and len(text) < 20:
        return float(text)
    if (parts := _number_parts(text)) and len(parts[2]) < 40:
        sign, digits, exponent, scale = parts.groups("")
        marks: Iterable[Mark] = _WRITTEN_WITH
        if _EITHER.fullmatch(digits):
            if mark is None and "." in digits and not (scale or exponent):
                raise Ambiguous(
                    f"{text!r} could be {digits.replace('.', '')} or about {float(digits):.0f}"
                )
            marks = [mark or "."]
        for decimal in marks:
            if _WRITTEN_WITH[decimal].fullmatch(digits):
                plain = digits.replace("," if decimal == "." else ".", "").replace(",", ".")
                return float(sign + plain + exponent) * _SCALES[scale]
    raise ValueError(f"{text!r} is not a number")


def decimal_mark(texts: Iterable[str]) -> Mark | None:
    """The decimal mark that most of these numbers prove, if any does."""
    votes = 0
    for text in texts:
        if (
            ("." in text or "," in text)
            and (parts := _number_parts(text))
            and not _EITHER.fullmatch(parts[2])
        ):
            votes += bool(_WRITTEN_WITH["."].fullmatch(parts[2])) - bool(
                _WRITTEN_WITH[","].fullmatch(parts[2])
            )
            if abs(votes) >= 50:
                break
    return None if votes == 0 else "." if votes > 0 else ","


_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {name[:size]: n for n, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_TIME = r"(?:(?:t|,?\s+(?:at\s+)?)\d{1,2}(?::\d\d|\d{5}).*)?"
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d{1,2}|[a-z]{3,9})[-/. ](\d{1,2})" + _TIME, re.ASCII)
_COMPACT = re.compile(r"((?:18|19|20)\d\d)(\d\d)(\d\d)" + _TIME, re.ASCII)
_NUMERIC = re.compile(r"(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d\d)" + _TIME, re.ASCII)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
_DAY = r"(?P<d>\d{1,2})(?:st|nd|rd|th)?"
_NAME = r"(?P<m>[a-z]{3,9})"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_NAMED = [
    re.compile(_WEEKDAY + r"[-/., ]+".join(parts) + _TIME, re.ASCII)
    for parts in ((_NAME, _DAY, _YEAR), (_DAY, _NAME, _YEAR))
]
_COUNTED = re.compile(r"(\d{5}|-?\d{11,13}|\d{9,10})(?:[.,]\d+)?", re.ASCII)


def _bare(text: str) -> str:
    return " ".join(text.lower().split()).strip("\"'")


def parse_date(text: str, order: Order | None = None) -> date:
    """The calendar date in `text`, ignoring any time of day. `order` settles 01/02/2024, which is else Ambiguous."""
    bare = _bare(text)
    if match := _YEAR_FIRST.fullmatch(bare) or _COMPACT.fullmatch(bare):
        year, month, day = match.groups()
    elif match := _NUMERIC.fullmatch(bare):
        month, day, year = match.groups()
        if order is None and int(month) != int(day) and 0 < int(month) <= 12 and 0 < int(day) <= 12:
            raise Ambiguous(f"{text!r} could have the month or the day first")
        if int(month) > 12 or (order == "dmy" and int(day) <= 12):
            month, day = day, month
    elif match := _NAMED[0].fullmatch(bare) or _NAMED[1].fullmatch(bare):
        year = match["y"]
        month = match["m"]
        day = match["d"]
    elif match := _COUNTED.fullmatch(bare):
        return _counted(match[1])
    else:
        raise ValueError(f"{text!r} is not a date")
    century = 0 if len(year) == 4 else 2000 if int(year) < 50 else 1900
    try:
        return date(century + int(year), _MONTHS.get(month) or int(month), int(day))
    except ValueError:
        raise ValueError(f"{text!r} is not a date") from None


def _counted(digits: str) -> date:
    """A spreadsheet's count of days, or Unix seconds or milliseconds, told apart by length."""
    if len(digits) == 5:
        return date(1899, 12, 30) + timedelta(days=int(digits))
    return date(1970, 1, 1) + timedelta(seconds=int(digits) // (1 if len(digits) <= 10 else 1000))


def date_orders(texts: Iterable[str]) -> set[Order]:
    """The orders that these dates prove, by having a day past the twelfth."""
    proven: set[Order] = set()
    for text in texts:
        if (match := _NUMERIC.fullmatch(_bare(text))) and (int(match[1]) > 12) != (
            int(match[2]) > 12
        ):
            proven.add("dmy" if int(match[1]) > 12 else "mdy")
    return proven


_STATED = re.compile(
    r"\b(?:as of|(?:exported|generated|downloaded|printed)(?: on)?):?\s+"
    r"(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|[a-z]{3,9}\.? \d{1,2},? \d{4}|\d{1,2} [a-z]{3,9} \d{4})",
    re.IGNORECASE,
)
_IN_NAME = re.compile(r"(?<!\d)(20\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)")


def date_in_title(text: str, order: Order | None) -> date | None:
    """The date of a title such as "Sales File as of 9/14/2016"."""
    try:
        return parse_date(match[1], order) if (match := _STATED.search(text)) else None
    except ValueError:
        return None


def date_in_name(name: str) -> date | None:
    """The one date in a file's name. Two are a range of sales, which says nothing of when it was saved."""
    try:
        ((year, _, month, day),) = _IN_NAME.findall(name)
        return date(int(year), int(month), int(day))
    except ValueError:
        return None
