"""One cell of a field as a typed value. A ValueError says what is wrong with it."""

import re
import unicodedata
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

from connectors.readers import words
from connectors.readers.values import Mark, Order, number, parse_date

DATES = frozenset({"sale_date", "last_sale_date", "list_date", "observed_on", "event_date"})
BLANKS = frozenset(
    {
        "",
        "-",
        "--",
        "–",
        "—",
        "$-",
        "$ -",
        "?",
        "n/a",
        "#n/a",
        "na",
        "nan",
        "nat",
        "<na>",
        "null",
        "none",
        "\\n",
    }
)

_MONEY = (0, 2_000_000_000)
_YEAR = (1600, 2100)
_LOT = (100, 40_000 * words.SQFT_PER_ACRE)
# Whole numbers, where 0 stands for unknown. The range is what a home can plausibly have.
_WHOLE = {
    **dict.fromkeys(
        ("price", "ask", "original_ask", "sale_price", "last_sale_price", "estimate"), _MONEY
    ),
    "assessed": (0, 10**11),
    "sqft": (100, 50_000),
    "lot_sqft": _LOT,
    "year_built": _YEAR,
    "year_remodeled": _YEAR,
}
# Whole or nearly so, where 0 is a value.
_COUNTS = {
    "hoa": (0, 100_000),
    "days_on_market": (-1, 40_000),
    "basement_sqft": (0, 20_000),
    "finished_basement_sqft": (0, 20_000),
}
_MEASURES = {"acres": (0, 40_000), "lot_size": (0, _LOT[1])}
# Never in the thousands, so a point or a comma can only be the decimal mark.
_SMALL = {
    **dict.fromkeys(("beds", "baths", "full_baths", "half_baths", "garage", "fireplaces"), (0, 30)),
    **dict.fromkeys(
        ("condition", "quality", "view", "waterfront", "pool", "irrigation_rights"), (0, 100)
    ),
    "floors": (0, 120),
    "lat": (-90, 90),
    "lon": (-180, 180),
}
RANGES = _WHOLE | _COUNTS | _MEASURES | _SMALL
WHOLE = _WHOLE.keys() | _COUNTS.keys()

_GRADES = {
    "low": 1,
    "poor": 1,
    "fair": 2,
    "average": 3,
    "good": 4,
    "very good": 5,
    "excellent": 6,
    "exceptional": 7,
}
_WITH_UNIT = re.compile(
    r"(.*\d)\s*(ac|acres?|sq\.? ?(?:ft|m)\.?|sf|ft[2²]|m[2²]|square \w+)", re.IGNORECASE
)
_UNITS = {"sqft": 1, "lot_sqft": 1, "lot_size": 1, "basement_sqft": 1, "acres": words.SQFT_PER_ACRE}
_LABEL = re.compile(
    r"^from\s+|\s*(?:\+|/\s*mo(?:nth)?|beds?|bds?|br|baths?|ba|days?)$", re.IGNORECASE
)
# Agents put their phone numbers and email addresses in the remarks.
_CONTACT = re.compile(
    r"(?:\(\d{3}\) ?|\b\d{3}[-. ])\d{3}[-. ]\d{4}\b|\b[\w.+-]{1,64}@[\w.-]{1,100}\.[a-zA-Z]{2,}"
)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\ud800-\udfff\ufeff]")


def parser(field: str, mark: Mark | None, order: Order | None) -> Callable[[str], Any]:
    """The function that reads this field's cells, once they are trimmed and known not to be blank."""
    if field in RANGES:
        return partial(_quantity, field, mark)
    if field in DATES:
        return partial(_day, order)
    return _PARSERS.get(field, _text)


def _quantity(field: str, mark: Mark | None, text: str) -> float | None:
    if len(text) > 60:
        raise ValueError(f"{text!r} is not a number")
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("½", ".5"))
    low, high = RANGES[field]
    value = _small(field, text) if field in _SMALL else _large(field, mark, text)
    if value == 0 and (field in _WHOLE or field in _MEASURES or field in ("lat", "lon")):
        return None
    if not low <= value <= high:
        raise ValueError(f"{text!r} is not plausible")
    return round(value) if field in WHOLE else value


def _small(field: str, text: str) -> float:
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        word = text.lower()
    if field in ("condition", "quality") and (grade := _GRADES.get(word.rstrip("+- "))):
        return grade + (word.count("+") - word.count("-")) / 4
    if field == "beds" and word == "studio":
        return 0.0
    if field in ("garage", "fireplaces", "view", "waterfront", "pool", "irrigation_rights"):
        return float(words.yes_or_no(text))
    return number(_LABEL.sub("", text))


def _large(field: str, mark: Mark | None, text: str) -> float:
    if text.isdigit():
        return number(text)
    if field in _UNITS and (match := _WITH_UNIT.fullmatch(text)):
        scale = words.square_feet_in(match[2])
        return number(match[1], mark or ("." if scale > 100 else None)) * scale / _UNITS[field]
    # No price or floor area has three decimals, so one mistyped "45,00" must not turn 450,000 into 450.
    return number(_LABEL.sub("", text), "." if field in WHOLE and "," in text else mark)


def _day(order: Order | None, text: str) -> date | None:
    if text in ("0", "0000-00-00"):
        return None
    day = parse_date(text, order)
    if day.year > 2100:
        raise ValueError(f"{text!r} is not plausible")
    # Databases write 1899-12-30 or 1900-01-01 for "no date".
    return day if day > date(1900, 1, 1) else None


def _text(text: str, limit: int = 200) -> str | None:
    if not text.isprintable():
        text = _UNPRINTABLE.sub(" ", text)
    return " ".join(unicodedata.normalize("NFC", text[:limit]).split()) or None


def _code(text: str) -> str | None:
    """An id, kept as text, less what a spreadsheet or a data frame added to it."""
    if "." in text or "," in text or text[0] in "='":
        if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", text):
            raise ValueError(f"{text!r} was rounded by a spreadsheet")
        text = re.sub(r'^(\d+)[.,]0$|^="(.*)"$|^\'(.*)', r"\1\2\3", text)
    return _text(text)


def _zip(text: str) -> str | None:
    code = _code(text) or "0"
    if not code.strip("0"):
        return None
    # A spreadsheet drops leading zeros, and may add a thousands separator.
    if match := re.fullmatch(
        r"(\d{3,5})(?:[- ]\d{4})?|(\d{4,5})\d{4}", re.sub(r"[,.]", "", code), re.ASCII
    ):
        return (match[1] or match[2]).zfill(5)
    if re.fullmatch(r"[A-Za-z]\d[A-Za-z] ?\d[A-Za-z]\d", code):
        return code.upper()
    raise ValueError(f"{text!r} is not a ZIP code")


def _url(text: str) -> str:
    if (
        not re.fullmatch(r"https?://[^\s<>\"]{1,2000}", text, re.IGNORECASE)
        or not text.isprintable()
    ):
        raise ValueError(f"{text!r} is not an http or https link")
    return text


def _city(text: str) -> str | None:
    return _text(
        text.title() if text.isupper() or text.islower() or text == text.capitalize() else text
    )


def _cleaned(read: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda text: read(_text(text) or "")


_PARSERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(
        ("id", "mls", "parcel", "deed", "unit", "street_number", "borough", "block", "lot"), _code
    ),
    **dict.fromkeys(("status", "sale_type"), _cleaned(words.status_of)),
    **dict.fromkeys(("type", "subtype"), _cleaned(words.type_of)),
    **dict.fromkeys(("distress", "rental", "withheld", "bad_geocode"), words.yes_or_no),
    **dict.fromkeys(("sqft_units", "lot_units"), words.square_feet_in),
    **dict.fromkeys(("history", "hoa_details"), str),
    "building_class": words.building_class,
    "hoa_period": words.months_in,
    "area": _cleaned(words.area_name),
    "location": _cleaned(words.area_in_location),
    "area_number": lambda text: f"Area {_code(text)}",
    "zip": _zip,
    "url": _url,
    "city": _city,
    "state": lambda text: _text(text.upper() if len(text) == 2 else text),
    "description": lambda text: _CONTACT.sub("[removed]", _text(text, 10_000) or "") or None,
}
