"""Estimates: which sales may be used, when there are too few, and what to say either way."""

from collections.abc import Iterator, Sequence
from datetime import date
from math import ceil, exp

import numpy as np

from agents.market.comps.columns import Columns, Floats, columns, credible, in_order
from agents.market.comps.estimate import Comp, Estimate
from agents.market.comps.factors import factors
from agents.market.comps.nearby import MAX_DAYS
from agents.market.comps.valuation import FEWEST_COMPS, FEWEST_TRIALS, Valuation
from agents.market.homes import Home
from brain.wiki.text import count

FEWEST_SALES = 15
_FITTED_DAYS = 6 * 365
_FITTED_SALES = 40_000
_BATCH = 500


class Appraiser:
    """Give it open-market sales only. It fits when first asked, on the sales up to the day asked about."""

    def __init__(self, sales: Sequence[Home]) -> None:
        self._sales = columns(in_order(sales))
        self._fits: dict[bool, tuple[int, Valuation]] = {}

    def estimate(self, homes: Sequence[Home], on: date) -> list[Estimate]:
        subjects = columns(homes)
        estimates: dict[int, Estimate] = {}
        for land in (False, True):
            rows = np.flatnonzero(subjects.land == land)
            if not len(rows):
                continue
            valuation = self._valuation(land, on.toordinal())
            if isinstance(valuation, str):
                estimates |= dict.fromkeys(rows.tolist(), _refusal(valuation))
                continue
            for batch in np.array_split(rows, ceil(len(rows) / _BATCH)):
                estimates |= zip(
                    batch.tolist(),
                    _estimates(valuation, subjects[batch], on.toordinal()),
                    strict=True,
                )
        return [estimates[row] for row in range(len(homes))]

    def _valuation(self, land: bool, day: int) -> Valuation | str:
        """The fit as of that day, or why there can be none."""
        sales = self._sales
        rows = np.flatnonzero((sales.land == land) & (sales.day <= day) & np.isfinite(sales.size))
        recent = int((sales.day[rows] >= day - MAX_DAYS).sum())
        noun, size = ("land sale", "lot size") if land else ("home sale", "floor area")
        if recent < FEWEST_SALES:
            return (
                f"This market has {count(recent, noun)} with a {size} from the last three years, and an estimate "
                f"needs {FEWEST_SALES}. Import more recent sales."
            )
        if land not in self._fits or self._fits[land][0] != len(rows):
            fitted = rows[sales.day[rows] >= sales.day[rows[-1]] - _FITTED_DAYS][-_FITTED_SALES:]
            fitted = fitted[credible(sales.price[fitted], sales.size[fitted])]
            self._fits[land] = (len(rows), Valuation(sales[fitted]))
        valuation = self._fits[land][1]
        if valuation.trials < FEWEST_TRIALS:
            return (
                f"Too few of this market's {noun}s are near and like one another to measure an estimate's error. "
                "Import more sales, with coordinates or a neighborhood or ZIP."
            )
        return valuation


def _estimates(valuation: Valuation, homes: Columns, day: int) -> Iterator[Estimate]:
    days = np.full(len(homes), float(day))
    comparison = valuation.compare(homes, days, days)
    reckoning = valuation.reckon(comparison)
    lacking = valuation.terms.lacking(homes)
    for row in range(len(homes)):
        home = homes[row : row + 1]
        weights = reckoning.weights[row]
        used = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        if len(used) < FEWEST_COMPS:
            yield _refusal(_why_no_comps(home, len(used), valuation.reach))
            continue
        sales = valuation.pool[comparison.sale[row, used]]
        weights = weights[used]
        adjusted = reckoning.adjusted[row, used]
        miles = comparison.miles[row, used]
        comps = tuple(
            Comp(sale, round(price), None if np.isnan(far) else round(far, 2), round(weight, 6))
            for sale, price, far, weight in zip(
                sales.homes, adjusted.tolist(), miles.tolist(), weights.tolist(), strict=True
            )
        )
        dollars = weights @ _in_dollars(comparison.steps[row, used], sales.price)
        value = float(reckoning.value[row])
        margin = exp(valuation.margin(reckoning.doubt[row], lacking[row], day))
        yield Estimate(
            value=_rounded(value),
            low=_rounded(value / margin),
            high=_rounded(value * margin),
            reason=_basis(sales, miles),
            comps=comps,
            factors=factors(
                home,
                sales,
                weights,
                dict(zip(valuation.terms.groups, dollars.tolist(), strict=True)),
            ),
        )


def _in_dollars(steps: Floats, prices: Floats) -> Floats:
    """Each comp's change in price, shared among the steps in proportion, so that their order does not matter."""
    total = steps.sum(axis=1)
    rate = np.divide(np.expm1(total), total, out=np.ones_like(total), where=total != 0)
    return np.asarray(steps * (prices * rate)[:, None])


def _basis(sales: Columns, miles: Floats) -> str:
    first, last = (
        f"{date.fromordinal(int(day)):%b %Y}" for day in (sales.day.min(), sales.day.max())
    )
    when = f"in {first}" if first == last else f"from {first} to {last}"
    where = (
        "in the same area"
        if np.isnan(miles).any()
        else f"within {max(ceil(miles.max() * 10), 1) / 10:.1f} miles"
    )
    return f"Based on {len(sales)} similar sales {where}, {when}, each adjusted for its differences and its date."


def _why_no_comps(home: Columns, found: int, reach: float) -> str:
    if np.isnan(home.size[0]):
        size = "lot size" if home.land[0] else "floor area"
        return f"Its {size} is missing or not believable. Import a file that gives it."
    if not home.located[0] and not home.area[0]:
        return "Nothing says where it is. Import a file that gives its coordinates, neighborhood or ZIP."
    where = f"within {reach:.0f} miles" if home.located[0] else "in its area"
    return (
        f"There {'is' if found == 1 else 'are'} {count(found, 'sale')} of a like type and size {where} in the last "
        f"three years, and an estimate needs {FEWEST_COMPS}. Import recent sales from around it."
    )


def _refusal(reason: str) -> Estimate:
    return Estimate(None, None, None, reason)


def _rounded(dollars: float) -> int:
    return int(round(dollars, -2))
