"""Whether two figures are one, in other units or rounded as far as their words admit."""

import math
import re
from collections.abc import Mapping, Sequence

from agents.runtime.gate.figures import (
    DATE,
    HOUR,
    HOUSE_NUMBER,
    MEASURES,
    MONEY,
    Figure,
)

_SIZES: Sequence[Mapping[str | None, float]] = (
    {"sq ft": 1, "acre": 43_560},
    {"day": 1, "week": 7, "month": 30.4, "year": 365},
)
_ROUGH = re.compile(
    r"(?:about|around|roughly|nearly|almost|approximately|approx\.|some|near|close to|~"
    r"|just (?:over|under|shy of|above|below)|(?:over|under|more than|less than)) ?(?:an? )?$"
)
_AT_MOST = re.compile(r"(?:under|below|less than|within|shy of) (?:an? |the )?$")
_AT_LEAST = re.compile(r"(?:over|above|more than|upwards of|north of) (?:an? |the )?$")
_PLURAL = re.compile(r" (?:\w+ )?(?!asks|seems|looks|costs)\w{3,}s\b")


def gives(shown: Figure, claimed: Figure) -> bool:
    if DATE in (shown.unit, claimed.unit):
        if claimed.after.startswith(("st", "nd", "rd", "th")):  # "on the 20th"
            return shown.value % 100 == claimed.value
        return shown.unit == claimed.unit and shown.value == claimed.value
    if claimed.after.startswith(("s ", "s.", "s,")) or claimed.after == "s":  # "the 1950s"
        plain = shown.value / 1000 if shown.unit == MONEY else shown.value
        return 0 <= plain - claimed.value < (10 if claimed.is_year else 100)
    if claimed.is_year or claimed.unit == HOUSE_NUMBER:
        return shown.value == claimed.value
    if shown.unit in (HOUSE_NUMBER, HOUR) and claimed.unit is None and claimed.value < 100:
        return shown.value == claimed.value and not _PLURAL.match(claimed.after)
    if claimed.unit is None:
        is_shorthand = shown.unit == MONEY and is_close(claimed, shown.value / 1000)
        return is_shorthand or is_close(claimed, shown.value)
    if shown.unit is None:
        return _may_measure(shown, claimed.unit) and is_close(claimed, shown.value)
    if shown.unit == claimed.unit and claimed.after.startswith(" full bath"):
        return int(shown.value) == claimed.value
    value = converted(shown, claimed.unit)
    return value is not None and is_close(claimed, value)


def converted(figure: Figure, unit: str | None) -> float | None:
    """Give a figure's value in this unit, if it measures the same kind of thing."""
    if figure.unit == unit:
        return figure.value
    for sizes in _SIZES:
        if figure.unit in sizes and unit in sizes:
            return figure.value * sizes[figure.unit] / sizes[unit]
    return None


def _may_measure(bare: Figure, unit: str) -> bool:
    """Say whether a number that is written without its unit may have this one: "Bedrooms: 3"."""
    if unit in MEASURES and re.search(rf"\b(?:{MEASURES[unit]})\b", bare.before + bare.after):
        return True
    return bare.value >= 100 and not bare.is_year and unit in (MONEY, "sq ft")


def is_close(claimed: Figure, value: float) -> bool:
    """Say whether the claimed figure is this value, rounded no more than its words admit."""
    gap = abs(claimed.value - value)
    if claimed.unit == DATE:
        return gap == 0
    digits = f"{claimed.value:.0f}"
    roundness = max(claimed.step, 10.0 ** (len(digits) - len(digits.rstrip("0"))))
    if claimed.value != int(claimed.value):
        roundness = claimed.step
    if gap <= roundness and gap <= value / 4:
        if _AT_MOST.search(claimed.before) and value <= claimed.value:
            return True
        if _AT_LEAST.search(claimed.before) and value >= claimed.value:
            return True
    if _ROUGH.search(claimed.before) or claimed.is_in_range:
        is_to_the_half = claimed.value >= 100 and claimed.value / roundness % 5 == 0  # "about $450"
        if gap <= roundness * (2.5 if is_to_the_half else 0.5) and gap <= value * 0.1:
            return True
    # Nobody writes "about" before 2,300 for 2,304, or a price that is rounded to the thousand.
    if 1000 <= claimed.value < 100_000 and gap <= min(roundness / 2, value / 200):
        return True
    step = max(claimed.step, 1000) if claimed.value >= 100_000 else claimed.step
    is_halfway = claimed.value < 100 and step == 1 and gap == 0.5  # a rate of 6.5% is not 6%
    is_rounded = gap <= step / 2 + 1e-9 and gap <= value * 0.15 and not is_halfway
    return is_rounded or math.isclose(claimed.value, value)
