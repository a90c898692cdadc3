"""Estimates from comps: which sales may be used, and what they say of each home."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from math import ceil, exp, isnan
from operator import attrgetter

import numpy as np

from agents.market.comps import refusals
from agents.market.comps.aging import Aging, carry, gap_of_others
from agents.market.comps.columns import Columns, Floats, columns, credible, in_order
from agents.market.comps.estimate import Comp, Estimate, period, rounded
from agents.market.comps.factors import factors
from agents.market.comps.nearby import MAX_DAYS
from agents.market.comps.refusals import FEWEST_SALES, WIDEST_RANGE
from agents.market.comps.valuation import FEWEST_TRIALS, Comparison, Valuation
from agents.market.homes import Home
from agents.market.price_index import PriceIndex

_FITTED_DAYS = 6 * 365
_FITTED_SALES = 40_000
_BATCH = 500
_OUTSIZED = 1.1
_FAR_ADJUSTED = 1.35
_ASKS_SAMPLED = 400


class Appraiser:
    """Estimates homes from open-market sales. It fits when asked, on the sales up to that day."""

    def __init__(self, sales: Sequence[Home], index: PriceIndex | None = None) -> None:
        self._sales = columns(in_order(sales))
        self._index = index
        self._fits: dict[bool, tuple[int, Valuation]] = {}
        self.needed_asks = False  # whether any estimate so far rested on stale sales

    def estimate(
        self, homes: Sequence[Home], on: date, for_sale: Sequence[Home] = ()
    ) -> list[Estimate]:
        """Estimate each home as of a day.

        Where the sales are stale, the asks of the other homes `for_sale` stretch its range. No ask
        ever moves its value.
        """
        subjects = columns(homes)
        estimates: dict[int, Estimate] = {}
        for land in (False, True):
            rows = np.flatnonzero(subjects.land == land)
            if not len(rows):
                continue
            valuation = self._valuation(land, on.toordinal())
            if isinstance(valuation, Estimate):
                estimates |= dict.fromkeys(rows.tolist(), valuation)
                continue
            asking = [home for home in for_sale if home.ask and (home.type == "land") == land]
            market = _market(valuation, on, self._index, asking)
            self.needed_asks = self.needed_asks or market.aging.is_stale
            for batch in np.array_split(rows, ceil(len(rows) / _BATCH)):
                estimates |= zip(batch.tolist(), _estimates(market, subjects[batch]), strict=True)
        return [estimates[row] for row in range(len(homes))]

    def _valuation(self, land: bool, day: int) -> Valuation | Estimate:
        """The fit as of that day, or the refusal that every home gets."""
        sales = self._sales
        earlier = (sales.land == land) & (sales.day <= day)
        rows = np.flatnonzero(earlier & np.isfinite(sales.size))
        if (sales.day[rows] >= day - MAX_DAYS).sum() < FEWEST_SALES:
            return refusals.too_few_sales(sales[earlier], land, day)
        if land not in self._fits or self._fits[land][0] != len(rows):
            fitted = rows[sales.day[rows] >= sales.day[rows[-1]] - _FITTED_DAYS][-_FITTED_SALES:]
            fitted = fitted[credible(sales.price[fitted], sales.size[fitted])]
            self._fits[land] = (len(rows), Valuation(sales[fitted]))
        valuation = self._fits[land][1]
        return valuation if valuation.trials >= FEWEST_TRIALS else refusals.too_few_trials(land)


@dataclass(frozen=True, slots=True)
class _Market:
    """A fit, as seen from the day of the estimate."""

    valuation: Valuation
    aging: Aging
    asking: Columns  # homes for sale that have estimates; none unless the sales are stale
    ask_gaps: Floats  # in log price, how far the ask of each is above its estimate

    @property
    def carried(self) -> float:
        return self.aging.carry.change if self.aging.carry else 0.0

    def compare(self, homes: Columns) -> Comparison:
        days = np.full(len(homes), float(self.aging.day.toordinal()))
        return self.valuation.compare(homes, days, days)


def _market(
    valuation: Valuation, on: date, index: PriceIndex | None, asking: Sequence[Home]
) -> _Market:
    carried = carry(index, date.fromordinal(valuation.last_day), on)
    aging = Aging(date.fromordinal(valuation.known_day), on, valuation.trend, carried)
    market = _Market(valuation, aging, columns([]), np.zeros(0))
    if not aging.is_stale or not asking:
        return market
    sample = sorted(asking, key=attrgetter("key"))[:: ceil(len(asking) / _ASKS_SAMPLED)]
    homes = columns(sample)
    comparison = market.compare(homes)
    valued = comparison.has_comps
    asks = np.array([home.ask for home in sample], dtype=float)
    gaps = np.log(asks[valued] / valuation.blend(comparison).value[valued]) - market.carried
    return replace(market, asking=homes[valued], ask_gaps=gaps)


def _estimates(market: _Market, homes: Columns) -> Iterator[Estimate]:
    valuation = market.valuation
    comparison = market.compare(homes)
    has_comps = comparison.has_comps
    blend = valuation.blend(comparison)
    for row in range(len(homes)):
        home = homes[row : row + 1]
        weights = blend.weights[row]
        used = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        if not has_comps[row]:
            yield refusals.too_few_comps(home, len(used), valuation.reach)
            continue

        value = float(blend.value[row]) * exp(market.carried)
        margin = valuation.margin(blend.doubt[row], comparison.lacking[row])
        ask_gap = gap_of_others(market.ask_gaps, market.asking.key == homes.key[row])
        below, above = market.aging.margins(margin, ask_gap)
        low = rounded(value / exp(below))
        high = rounded(value * exp(above))
        if high > WIDEST_RANGE * low:
            yield refusals.too_wide(
                from_age=market.aging.is_stale and exp(2 * margin) < WIDEST_RANGE
            )
            continue

        sales = valuation.pool[comparison.sale[row, used]]
        weights = weights[used]
        miles = comparison.miles[row, used]
        adjusted = blend.adjusted[row, used] * exp(market.carried)
        steps = dict(zip(valuation.groups, comparison.steps[row, used].T, strict=True))
        steps["index"] = np.full(len(used), market.carried)
        cautions = (
            market.aging.caution(ask_gap),
            valuation.cutoffs.caution(low, high),
            _unlike_caution(home, sales, weights, adjusted),
        )
        yield Estimate(
            value=rounded(value),
            low=low,
            high=high,
            reason=_basis(sales, miles),
            comps=_comps(sales, adjusted, miles, weights),
            factors=factors(home, sales, weights, steps),
            caution=" ".join(filter(None, cautions)) or None,
        )


def _unlike_caution(home: Columns, sales: Columns, weights: Floats, adjusted: Floats) -> str | None:
    """Warn of a home that is unlike its comps, where the range holds less often."""
    size = home.size[0]
    moved = exp(weights @ np.log(adjusted / sales.price))
    if size > _OUTSIZED * sales.size.max():
        reason = "It is larger than any of its comps"
    elif size * _OUTSIZED < sales.size.min():
        reason = "It is smaller than any of its comps"
    elif max(moved, 1 / moved) > _FAR_ADJUSTED:
        way = "up" if moved > 1 else "down"
        reason = f"Its comps' prices had to be adjusted {way} by about {abs(moved - 1):.0%}"
    elif home.type[0] and weights[~np.isin(sales.type, (home.type[0], ""))].sum() > 0.5:
        reason = "Its comps are mostly of another type of home"
    else:
        return None
    return f"{reason}, so the estimate is less sure than its range suggests."


def _comps(sales: Columns, adjusted: Floats, miles: Floats, weights: Floats) -> tuple[Comp, ...]:
    each = zip(sales.homes, adjusted.tolist(), miles.tolist(), weights.tolist(), strict=True)
    return tuple(
        Comp(sale, rounded(price), None if isnan(far) else round(far, 2), round(weight, 6))
        for sale, price, far, weight in each
    )


def _basis(sales: Columns, miles: Floats) -> str:
    first = date.fromordinal(int(sales.day.min()))
    last = date.fromordinal(int(sales.day.max()))
    where = "in the same area"
    if not np.isnan(miles).any():
        where = f"within {max(ceil(miles.max() * 10), 1) / 10:.1f} miles"
    return (
        f"Based on {len(sales)} similar sales {where}, {period(first, last)}, each adjusted for "
        "its differences and its date."
    )
