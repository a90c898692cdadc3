"""One cell of a field as a typed value. A ValueError says what is wrong with it."""

import re
import unicodedata
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

from connectors.readers import embedded, open_houses, words
from connectors.readers.dates import Order, mid_month, parse_date
from connectors.readers.fields import DATES
from connectors.readers.values import Mark, number, web_address

_MONEY = (0, 2_000_000_000)
_YEAR = (1600, 2100)
_LOT = (100, 40_000 * words.SQFT_PER_ACRE)
# Whole numbers, where 0 stands for unknown. The range is what a home can plausibly have.
_WHOLE = {
    **dict.fromkeys(
        ("price", "ask", "original_ask", "sale_price", "last_sale_price", "estimate"), _MONEY
    ),
    "assessed": (0, 10**11),
    "tax": (0, 10_000_000),
    "assessed_year": _YEAR,
    "sale_year": _YEAR,
    "sale_day": (1, 31),
    "sqft": (100, 50_000),
    "lot_sqft": _LOT,
    "year_built": _YEAR,
    "year_remodeled": _YEAR,
}
# Whole or nearly so, where 0 is a value.
_COUNTS = {
    "hoa": (0, 100_000),
    **dict.fromkeys(("units", "parcel_count"), (0, 10_000)),
    "days_on_market": (-1, 40_000),
    "basement_sqft": (0, 20_000),
    "finished_basement_sqft": (0, 20_000),
}
_MEASURES = {
    "sqm": (10, 5_000),
    "acres": (0, 40_000),
    "hectares": (0, 16_000),
    "lot_sqm": (0, 160_000_000),
    "lot_size": (0, _LOT[1]),
}
# Never in the thousands, so a point or a comma can only be the decimal mark.
_SMALL = {
    **dict.fromkeys(("beds", "baths", "full_baths", "half_baths", "garage", "fireplaces"), (0, 30)),
    **dict.fromkeys(
        ("condition", "quality", "view", "waterfront", "pool", "irrigation_rights"), (0, 100)
    ),
    "three_quarter_baths": (0, 30),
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
    r"(.*\d)\s*(ac|acres?|ha|hectares?|sq\.? ?(?:ft|m)\.?|sf|ft[2²]|m[2²]|square \w+)",
    re.IGNORECASE,
)
# The square feet in one of each field's units.
_UNITS = {
    **dict.fromkeys(("sqft", "lot_sqft", "lot_size", "basement_sqft"), 1),
    **dict.fromkeys(("sqm", "lot_sqm"), words.SQFT_PER_SQM),
    "acres": words.SQFT_PER_ACRE,
    "hectares": words.SQFT_PER_HECTARE,
}
# As in "2 stories", or among an MLS's codes: "1HALFSTORY,BASEMNT".
_STORIES = re.compile(r"(?<![\w./])(?<!\d )(\d{1,2})(half|\.5| 1/2)?[ -]?(?:stor|floor|level)")
_FULL_AND_HALF = re.compile(r"(\d\d?)(?: 1/2| ?f(?:ull)?\W*(\d) ?h(?:alf)?)")
_WITH_PERIOD = re.compile(r"(.*\d)\s*(?:/|per |a )?\s*([a-z][a-z -]+)\.?", re.IGNORECASE)
_LABEL = re.compile(
    r"^from\s+|\s*(?:\+|/\s*y(?:ea)?r|beds?|bds?|br|baths?|ba|days?)$", re.IGNORECASE
)
# Agents put their phone numbers and email addresses in the remarks.
_CONTACT = re.compile(
    r"(?:\(\d{3}\) ?|\b\d{3}[-. ])\d{3}[-. ]\d{4}\b|\b[\w.+-]{1,64}@[\w.-]{1,100}\.[a-zA-Z]{2,}"
)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\ud800-\udfff\ufeff]")


def parser(field: str, mark: Mark | None, order: Order | None) -> Callable[[str], Any]:
    """Choose the function that reads this field's cells, which are trimmed and not blank."""
    if field == "hoa":
        return partial(_hoa_fee, mark)
    if field in ("open_house_start", "open_house_end"):
        return partial(open_houses.moment, order)
    if field in RANGES:
        return partial(_quantity, field, mark)
    if field == "sale_date":
        return lambda text: mid_month(text) or _day(order, text)
    if field in DATES:
        return partial(_day, order)
    return _PARSERS.get(field, _text)


def _quantity(field: str, mark: Mark | None, text: str) -> float | None:
    if len(text) > 60:
        raise ValueError(f"{text!r} is not a number")
    text = words.without_marks(text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("½", ".5"))
    low, high = RANGES[field]
    value = _small(field, text) if field in _SMALL else _large(field, mark, text)
    if value == 0 and (field in _WHOLE or field in _MEASURES or field in ("lat", "lon")):
        return None
    is_an_average = field in ("beds", "baths") and abs(value - round(value, 2)) > 1e-6
    if is_an_average or not low <= value <= high:
        raise ValueError(f"{text!r} is not plausible")
    return round(value) if field in WHOLE else value


def _hoa_fee(mark: Mark | None, text: str) -> float | None:
    """Read a fee, as a monthly one if the cell gives its period."""
    if text.lower() in ("no", "n", "false", "no hoa"):
        return 0
    if with_period := _WITH_PERIOD.fullmatch(text[:60]):
        months = words.months_in(with_period[2])
        fee = _quantity("hoa", mark, with_period[1])
        return round(fee / months) if fee is not None and months else None
    return _quantity("hoa", mark, text)


def _month(text: str) -> int:
    try:
        return parse_date(f"2000 {text.removesuffix('.0')} 1").month
    except ValueError:
        raise ValueError(f"{text!r} is not a month") from None


def _small(field: str, text: str) -> float:
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        word = text.lower()
    if field in ("condition", "quality") and (grade := _GRADES.get(word.rstrip("+- "))):
        return grade + (word.count("+") - word.count("-")) / 4
    if field == "floors" and len(stories := set(_STORIES.findall(word))) == 1:
        whole, half = stories.pop()
        return float(whole) + (0.5 if half else 0)
    if field == "baths" and (parts := _FULL_AND_HALF.fullmatch(word)):
        return int(parts[1]) + int(parts[2] or 1) / 2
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
    # No price or floor area has three decimals: a mistyped "45,00" must not make 450,000 into 450.
    return number(_LABEL.sub("", text), "." if field in WHOLE and "," in text else mark)


def _day(order: Order | None, text: str) -> date | None:
    if text in ("0", "0000-00-00"):
        return None
    day = parse_date(text, order)
    if day.year > 2100:
        raise ValueError(f"{text!r} is not plausible")
    # Databases write 1899-12-30 or 1900-01-01 for "no date".
    return day if day > date(1900, 1, 1) else None


def _text(text: str, limit: int | None = 200) -> str | None:
    if not text.isprintable():
        text = _UNPRINTABLE.sub(" ", text)
    return " ".join(unicodedata.normalize("NFC", text[:limit]).split()) or None


def _code(text: str) -> str | None:
    """Read an id as text, less what a spreadsheet or a data frame added to it."""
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


def _city(text: str) -> str | None:
    return _text(
        text.title() if text.isupper() or text.islower() or text == text.capitalize() else text
    )


def _state(text: str) -> str | None:
    if any(map(str.isdigit, text)):
        raise ValueError(f"{text!r} is not a state")
    return _text(text.upper() if len(text) == 2 else text)


def _cleaned(read: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda text: read(_text(text) or "")


_PARSERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(
        ("id", "mls", "parcel", "deed", "unit", "street_number", "borough", "block", "lot"), _code
    ),
    **dict.fromkeys(("status", "sale_type"), _cleaned(words.status_of)),
    **dict.fromkeys(("type", "subtype"), _cleaned(words.type_of)),
    **dict.fromkeys(("distress", "rental", "withheld", "bad_geocode"), words.yes_or_no),
    **dict.fromkeys(("sold", "pending", "contingent", "has_hoa"), words.yes_or_no),
    **dict.fromkeys(("multi_parcel", "sold_vacant"), words.yes_or_no),
    **dict.fromkeys(("sale_conditions", "deed_type"), words.caveat_in),
    **dict.fromkeys(("may_show", "may_show_address", "may_estimate"), words.yes_or_no),
    **dict.fromkeys(("sqft_units", "lot_units"), words.square_feet_in),
    **dict.fromkeys(("photo", "photos"), embedded.photos_in),
    "history": embedded.events_in,
    "hoa_details": embedded.monthly_fee,
    "tax_history": embedded.tax_years,
    "open_houses": open_houses.spans_in,
    "time_zone": open_houses.time_zone,
    "transaction": words.transaction_in,
    "open_market": words.is_open_market,
    "sale_month": _month,
    "postcode": _code,
    "building_class": words.building_class,
    "hoa_period": words.months_in,
    "area": _cleaned(words.area_name),
    "location": _cleaned(words.area_in_location),
    "area_number": lambda text: f"Area {_code(text)}",
    "zip": _zip,
    "url": web_address,
    "city": _city,
    "state": _state,
    "description": lambda text: _CONTACT.sub("[removed]", _text(text, None) or "") or None,
}
