"""The likely price: a home's ask, corrected by how the asks of homes like it turned into prices."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from agents.board.phrases import money
from agents.market.comps.columns import Floats, Mask, in_order, include_escrow
from agents.market.comps.estimate import DAY_STEPS, LikelyPrice, days_step, period, rounded
from agents.market.comps.nearby import MAX_DAYS
from agents.market.homes import Home

FEWEST_ASKS = 15
PASSED_OVER = 30  # days listed, by when any buyer who would pay over the ask has had the chance
_AMPLE_ASKS = 40  # the sales are narrowed to those like the home only while this many remain
_BELIEVABLE = (0.5, 2.0)  # a price further from its ask is a typo, or the ask of another sale
_LEAST_MARGIN = 0.01
_USUAL_ESCROW = 30  # days
_ASSUMED_MARGIN = 0.07


@dataclass(frozen=True, slots=True)
class _Outcome:
    """What some sales brought, as shares of their last asks."""

    typical: float
    low: float
    high: float
    sales: int
    reason: str


_NO_RECORD = _Outcome(
    typical=1.0,
    low=1 - _ASSUMED_MARGIN,
    high=1 + _ASSUMED_MARGIN,
    sales=0,
    reason=(
        "This market has no record of asks to go by: too few of its recent sales show what the "
        "seller was asking."
    ),
)


class AskRecord:
    """A market's recent sales that show both an ask and a price, as of one day."""

    def __init__(self, sales: Sequence[Home], on: date) -> None:
        self._sales = _recent(sales, on)
        self._asks = np.array([home.ask for home in self._sales], dtype=float)
        self._shares = np.array([home.price for home in self._sales], dtype=float) / self._asks
        self._days = np.array([home.days_listed for home in self._sales], dtype=float)
        if include_escrow(self._days):
            self._days -= _USUAL_ESCROW  # a home that is still for sale has no contract yet
        self._was_cut = np.array([home.cut > 0 for home in self._sales], dtype=bool)
        self._outcomes: dict[tuple[int, bool, int], _Outcome] = {}
        self._band_edges: list[float] = []
        # Some files fill the list price of a sold home with its sale price.
        self._is_usable = len(self._sales) >= FEWEST_ASKS and np.mean(self._shares == 1) < 0.9
        if self._is_usable:
            thirds = np.quantile(self._asks, [1 / 3, 2 / 3])
            self._band_edges = [float(f"{edge:.2g}") for edge in thirds]

    def likely(self, home: Home) -> LikelyPrice | None:
        """What this home will probably sell for, or None if it has no ask."""
        if not home.ask:
            return None
        outcome = self._outcome(home, home.ask) if self._is_usable else _NO_RECORD
        return LikelyPrice(
            price=home.ask if outcome.typical == 1 else rounded(home.ask * outcome.typical),
            low=rounded(home.ask * outcome.low),
            high=rounded(home.ask * outcome.high),
            sales=outcome.sales,
            reason=outcome.reason,
        )

    def _outcome(self, home: Home, ask: int) -> _Outcome:
        key = (days_step(home), home.cut > 0, bisect_right(self._band_edges, ask))
        if key not in self._outcomes:
            self._outcomes[key] = self._measure(*key)
        return self._outcomes[key]

    def _measure(self, days: int, was_cut: bool, band: int) -> _Outcome:
        peers = np.ones(len(self._sales), dtype=bool)
        likenesses = []
        for choices in (self._by_days(days), self._by_cut(was_cut), self._by_band(band)):
            for alike, words in choices:
                if (peers & alike).sum() >= _AMPLE_ASKS:
                    peers &= alike
                    likenesses.append(words)
                    break
        shares = self._shares[peers]
        least, most = _closest_half(shares)
        typical = round((least + most) / 2, 3)
        brought = f"{least:.1%}" if least == most else f"{least:.1%} to {most:.1%}"
        low, high = _middle_four_fifths(shares)
        days_sold = [self._sales[row].sold_on or date.min for row in np.flatnonzero(peers)]
        which = f" that {' and '.join(likenesses)}" if likenesses else ""
        reason = (
            f"Of {len(shares):,} homes sold here {period(days_sold[0], days_sold[-1])}{which}, "
            f"about half brought {brought} of their last ask."
        )
        low = min(low, typical - _LEAST_MARGIN)
        high = max(high, typical + _LEAST_MARGIN)
        outcome = _Outcome(typical, low, high, len(shares), reason)
        all_waited = bool(np.all(self._days[peers] >= PASSED_OVER))
        if days >= PASSED_OVER and typical > 1 and not all_waited:
            return _at_most_the_ask(outcome)
        return outcome

    def _by_days(self, days: int) -> list[tuple[Mask, str]]:
        """A home that is still for sale will take at least as long as it already has."""
        steps = [step for step in reversed(DAY_STEPS) if 0 < step <= days]
        return [(self._days >= step, f"took {step} days or more") for step in steps]

    def _by_cut(self, was_cut: bool) -> list[tuple[Mask, str]]:
        """A home with no cut may yet have one, so only a cut narrows the sales."""
        return [(self._was_cut, "had a price cut")] if was_cut else []

    def _by_band(self, band: int) -> list[tuple[Mask, str]]:
        lower, upper = map(money, self._band_edges)
        words = (f"under {lower}", f"{lower} to {upper}", f"{upper} or more")[band]
        bands = np.searchsorted(self._band_edges, self._asks, side="right")
        return [(bands == band, f"asked {words}")]


def _at_most_the_ask(outcome: _Outcome) -> _Outcome:
    """Keep the bidding on quick sales from being expected of a home that has not sold."""
    reason = (
        f"{outcome.reason} Too few are known to have waited as long as this one to expect more "
        "than its ask."
    )
    return replace(outcome, typical=1.0, low=min(outcome.low, _NO_RECORD.low), reason=reason)


def _recent(sales: Sequence[Home], on: date) -> list[Home]:
    """The last year of sales with a believable ask, or three years where one has too few."""
    least, most = _BELIEVABLE
    asked = [
        (home.sold_on, home)
        for home in in_order(home for home in sales if home.ask)
        if home.sold_on and home.ask and home.price
        if 0 <= (on - home.sold_on).days <= MAX_DAYS and least < home.price / home.ask < most
    ]
    last_year = [home for sold_on, home in asked if (asked[-1][0] - sold_on).days <= 365]
    return last_year if len(last_year) >= 2 * _AMPLE_ASKS else [home for _, home in asked]


def _closest_half(shares: Floats) -> tuple[float, float]:
    """The bounds of the half of these that lie closest together.

    Prices trail far below the ask and seldom far above, so the middle of that half is nearer to
    most prices than the median is. Halves that are nearly as close are averaged in, for steadiness.
    """
    ordered = np.sort(shares)
    half = len(ordered) // 2
    starts = ordered[: len(ordered) - half]
    ends = ordered[half:]
    closest = ends - starts <= 1.1 * (ends - starts).min()
    return round(float(starts[closest].mean()), 3), round(float(ends[closest].mean()), 3)


def _middle_four_fifths(shares: Floats) -> tuple[float, float]:
    """Bounds that hold one more such sale four times in five, however few these are."""
    low, high = np.quantile(shares, [0.1, 0.9], method="weibull")
    return round(float(low), 3), round(float(high), 3)
