"""What to make of the time between a market's latest sales and the day of an estimate."""

from dataclasses import dataclass
from datetime import date
from math import hypot

import numpy as np

from agents.market.comps.columns import Floats, Mask
from agents.market.price_index import PriceIndex

FRESH_DAYS = 45  # the measured errors already allow for sales this old
FEWEST_ASKS = 10
# In log price a year: how far prices may drift unseen, or from their county's index, and at most.
_UNSEEN_DRIFT = 0.1
_DRIFT_FROM_INDEX = 0.04
_FASTEST_DRIFT = 0.35
_SHIFT_STEP = 0.025  # coarse, so that one more listing seldom changes every range
_CAUTION_DAYS = 120


@dataclass(frozen=True, slots=True)
class Carry:
    """The change in a price index since the last sale."""

    change: float  # in log price
    until: date
    credit: str


@dataclass(frozen=True, slots=True)
class Aging:
    known_on: date  # the sales show the market's level up to this day
    day: date
    trend: float  # in log price a year, over the year before the last sale
    carry: Carry | None

    @property
    def is_stale(self) -> bool:
        return (self.day - self.known_on).days > FRESH_DAYS

    def margins(self, margin: float, ask_gap: float | None) -> tuple[float, float]:
        """How far the range reaches below and above the value, in log price.

        It widens both ways with time, and stretches the way that prices seem to have gone: by
        `ask_gap`, which is how far other homes' asks are from their estimates, or by the trend.
        """
        stale_years = _years_past_fresh(self.known_on, self.day)
        unseen_years = _years_past_fresh(self.carry.until, self.day) if self.carry else stale_years
        drift = _UNSEEN_DRIFT * unseen_years + _DRIFT_FROM_INDEX * (stale_years - unseen_years)
        shift = self.trend * unseen_years if ask_gap is None else ask_gap
        most = _FASTEST_DRIFT * (self.day - self.known_on).days / 365 if self.is_stale else 0
        shift = _stepped(min(max(shift, -most), most))
        wider = hypot(margin, drift)
        return wider - min(shift, 0), wider + max(shift, 0)

    def caution(self, ask_gap: float | None) -> str | None:
        """What a reader should know of the sales' age, if anything."""
        latest = f"Few or no sales are on record here after {self.known_on:%b %Y}"
        if self.carry:
            return (
                f"{latest}, so the estimate is carried to {self.carry.until:%b %Y} by a county "
                f"price index ({self.carry.credit}: {np.expm1(self.carry.change):+.1%}), which is "
                "a model and not a sale."
            )
        if (self.day - self.known_on).days < _CAUTION_DAYS:
            return None
        dated = f"{latest}, so the estimate may be out of date, and its range is widened."
        gap = float(np.expm1(_stepped(ask_gap or 0)))
        if abs(gap) < 0.07:
            return dated
        side = "more" if gap > 0 else "less"
        return (
            f"{dated} Other homes for sale here ask about {abs(gap):.0%} {side} than those sales "
            "would suggest."
        )


def carry(index: PriceIndex | None, last_sale: date, day: date) -> Carry | None:
    """How the index moved from the last sale to this day, if it covers a month or more of that."""
    months = [(end, value) for end, value in index.months if end <= day] if index else []
    if not index or not months:
        return None
    ends, values = zip(*sorted(months), strict=True)
    if ends[0] > last_sale or (ends[-1] - last_sale).days < 28:
        return None
    levels = np.log(values)
    then = np.interp(last_sale.toordinal(), [end.toordinal() for end in ends], levels)
    return Carry(float(levels[-1] - then), ends[-1], index.credit)


def gap_of_others(gaps: Floats, is_own: Mask) -> float | None:
    """The typical gap between ask and estimate, so that a home's own ask never counts."""
    others = gaps[~is_own]
    return float(np.median(others)) if len(others) >= FEWEST_ASKS else None


def _years_past_fresh(since: date, day: date) -> float:
    return max((day - since).days - FRESH_DAYS, 0) / 365


def _stepped(shift: float) -> float:
    return round(shift / _SHIFT_STEP) * _SHIFT_STEP
