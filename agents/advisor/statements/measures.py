"""How people name each field that has a figure, and which figures can be meant for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from agents.advisor.statements.phrase import either
from agents.advisor.statements.spelling import respell
from agents.board.fields import MILES
from agents.board.phrases import SQFT_PER_ACRE

HOA = either(
    "(?:hoas?|(?:home ?owners? )?association)(?: (?:fees?|dues|costs?|payments?|assessments?))?",
    "(?:condo|maintenance) (?:fees?|dues)",
    "dues|assessments",
)
BEDS = "(?:beds?|bed ?rooms?|brs?|bds?|bdrms?)"
BATHS = "(?:baths?|bath ?rooms?|bas?|bths?)"
FLOORS = "(?:floors?|story|stories|storeys?|levels?)"
SPEND = "(?:spend|spending|pay|paying|afford|go|stretch|cost|costs|costing|priced|listed)"
OURS = "(?:our|my|the|an?)"
_A_MONTH = "(?:dollars )?(?:(?:a|per|each|/) (?:month|mo)|monthly)"
_A_YEAR = "(?:dollars )?(?:(?:a|per|/) (?:year|yr)|annually|yearly)"
_PRICE = either(
    "(?:total )?budget|(?:our|my) (?:max|limit)",
    "(?:(?:asking|list|purchase|sale) )?prices?|asking",
    SPEND,
)
_PAYMENT = "(?:total )?(?:monthly(?: (?:payments?|costs?|budget|total))?|payments?|piti)"
_ALL_IN = f"{_A_MONTH}(?: (?:all in|in all|total))?"
_IN_HOA = f"(?:{_A_MONTH} |dollars )?(?:in |for )?{HOA}(?: {_A_MONTH})?"
_SIZE = "(?:size|square footage|sqft|living (?:space|area))"
_LOT = "(?:lot(?: size)?|lots|land|acreage|yard)"
_BUILT = "(?:year built|(?:built|constructed)(?: in)?)"
_CARS = "(?:(?:car|stall) garage|garage (?:spaces?|spots?|stalls?))"
_LISTED = "(?:listed|on (?:the )?market)"
_CUT = "(?:price )?(?:cuts?|reduced|reduction)(?: by)?"


@dataclass(frozen=True)
class Measure:
    field: str
    names: str  # before the figure
    units: str  # after it
    least: float
    most: float
    plain: str | None = None  # the comparison that a figure with no bound means
    ways: str = "<>"  # the directions in which a bound on it can be a wish
    # What it takes to be sure of the field: "200 a month" alone is no HOA fee.
    needs: Literal["either", "name", "unit", "both", "nothing"] = "either"
    scale: float = 1.0


_MEASURES = (
    Measure("ask", _PRICE, "dollars|bucks|total", 20_000, 10**9, "<=", needs="nothing"),
    Measure("monthly", f"{_PAYMENT}|{_PRICE}", _ALL_IN, 700, 100_000, "<=", "<", "unit"),
    Measure("monthly", _PAYMENT, f"dollars|{_ALL_IN}", 300, 100_000, "<=", "<", "name"),
    Measure("hoa", f"(?:monthly )?{HOA}", f"dollars|{_A_MONTH}", 0, 10_000, None, "<", "name"),
    Measure("hoa", SPEND, _IN_HOA, 0, 10_000, None, "<", "unit"),
    Measure("hoa", HOA, _A_YEAR, 0, 10_000, None, "<", "both", 1 / 12),
    Measure("beds", f"(?:number of )?{BEDS}", BEDS, 1, 20, ">="),
    Measure("baths", f"(?:number of )?{BATHS}", BATHS, 1, 20, ">="),
    Measure("sqft", _SIZE, "sqft(?: of (?:living )?space)?", 200, 30_000, ">="),
    Measure("acres", f"{_LOT}|on", f"acres?(?: (?:of )?{_LOT})?", 0.01, 10**5, ">=", needs="unit"),
    Measure("acres", "acres|acreage", "acres?", 0.01, 10**5, ">="),
    Measure("acres", "on", f"sqft (?:of )?{_LOT}", 0.01, 99, ">=", "<>", "unit", 1 / SQFT_PER_ACRE),
    Measure("acres", _LOT, "sqft", 0.01, 99, ">=", "<>", "both", 1 / SQFT_PER_ACRE),
    Measure("year_built", _BUILT, "build|construction", 1700, 2100),
    Measure("floors", f"(?:number of )?{FLOORS}", FLOORS, 1, 5, "="),
    Measure("garage", "garage(?: spaces)?", _CARS, 1, 10, ">="),
    Measure("garage", "garage(?: for)?", "cars?", 1, 10, ">=", needs="both"),
    Measure("fireplaces", "fireplaces", "fireplaces?", 1, 10, ">="),
    Measure("days_listed", f"days {_LISTED}|dom", f"days? {_LISTED}", 1, 2000),
    Measure("days_listed", f"{_LISTED}(?: for)?", "days?(?: ago)?", 1, 2000, needs="both"),
    Measure("days_listed", f"{_LISTED}(?: for)?", "weeks?(?: ago)?", 1, 999, None, "<>", "both", 7),
    Measure("cut", _CUT, "off|price cut", 500, 10**8, ">=", ">"),
    Measure("per_sqft", "price (?:per|/) sqft", "(?:a|per|/) sqft", 20, 10_000, None, "<"),
)


def measures(places: Sequence[str]) -> list[Measure]:
    """List the measures of a household that has these places."""
    found = list(_MEASURES)
    for place in places:
        field = MILES + place
        there = f"(?:from|of|to) (?:{OURS} )?{re.escape(respell(place))}"
        names = f"(?:distance|miles) {there}"
        found.append(Measure(field, names, f"(?:miles?|mi) (?:away )?{there}", 0.1, 500, None, "<"))
        found.append(Measure(field, names, "miles?|mi", 0.1, 500, None, "<", "name"))
    return found


def named_field(text: str, places: Sequence[str]) -> str | None:
    """Find the field that these words name, such as "HOA fees"."""
    return next((each.field for each in measures(places) if re.fullmatch(each.names, text)), None)
