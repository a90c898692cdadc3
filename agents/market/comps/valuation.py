"""One market's sales of homes, or of land, made ready to value others: comps, adjustments and measured errors."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from agents.market.comps.columns import Columns, Floats, Ints, Mask, known
from agents.market.comps.nearby import MAX_MILES, Nearby
from agents.market.comps.regression import Regression
from agents.market.comps.terms import Terms

COMPS = 8
FEWEST_COMPS = 3
COVERAGE = 0.8
FEWEST_TRIALS = 10
_TRIALS = 600
_AMPLE_TRIALS = 200
_YEARLY_DRIFT = 0.06  # how far prices may have moved, unseen, in each year since the last sale
_SOFTNESS = 3.0  # added to each comp's cost, so that the best one cannot take all the weight
_ODD = 2.0  # a comp this many deviations from the others has its weight halved


@dataclass(frozen=True, slots=True)
class Comparison:
    """A row for each home and a column for each comp. Places left empty have no closeness."""

    sale: Ints
    miles: Floats
    closeness: Floats
    price: Floats
    steps: Floats  # by group of terms, the change in log price that takes the comp to the home


@dataclass(frozen=True, slots=True)
class Reckoning:
    adjusted: Floats
    weights: Floats
    value: Floats
    doubt: Floats  # in log price; larger where the comps disagree


class Valuation:
    def __init__(self, sales: Columns) -> None:
        self.terms = Terms(sales)
        self._fit = Regression(
            self.terms.matrix(sales, sales.day), np.log(sales.price), self.terms.priors
        )
        self._by_key = np.argsort(sales.key, kind="stable")
        self._keys = sales.key[self._by_key]
        self._last_day = float(sales.day[-1])
        latest = len(sales) - 1 - np.unique(sales.key[::-1], return_index=True)[1]
        self._pool_rows = np.sort(latest[self._fit.weights[latest] > 0])
        self.pool = sales[self._pool_rows]
        self._nearby = Nearby(self.pool)

        # The latest sales, each valued as if it had never happened, measure the errors.
        self.reach = MAX_MILES
        tried = sales[-_TRIALS:]
        # From earlier comps, as in real use; but a small market needs every comp that it has.
        for until in (tried.day - 1, np.full(len(tried), self._last_day)):
            self._trials = self.compare(tried, tried.day, until)
            self._valued = (self._trials.closeness > 0).sum(axis=1) >= FEWEST_COMPS
            if self._valued.sum() >= _AMPLE_TRIALS:
                break
        self._prices = tried.price
        self._multiples: dict[bytes, float] = {}
        self.trials = int(self._valued.sum())
        # "Nearby" is a few blocks in a city and the next town in ranch country.
        miles = known(self._trials.miles[self._trials.closeness > 0])
        if len(miles):
            self.reach = float(np.clip(ceil(4 * np.quantile(miles, 0.95)), 2, MAX_MILES))

    def compare(self, homes: Columns, day: Floats, until: Floats) -> Comparison:
        found = self._nearby.search(homes, until, COMPS)
        usable = np.isfinite(found.cost) & ~(found.miles > self.reach)
        cost = np.where(usable, found.cost, 1e9)
        closeness = usable / (_SOFTNESS + cost) ** 2
        starts = np.searchsorted(self._keys, homes.key)
        ends = np.searchsorted(self._keys, homes.key, side="right")
        coefficients = self._fit.without(
            [self._by_key[start:end] for start, end in zip(starts, ends, strict=True)]
        )
        gaps = self.terms.matrix(homes, day)[:, None, :] - self._fit.x[self._pool_rows[found.sale]]
        steps = np.add.reduceat(gaps * coefficients[:, None, :], self.terms.starts, axis=2)
        # What a record does not say is taken to be as in its comps.
        steps *= ~self.terms.lacking(homes)[:, None, :] & usable[:, :, None]
        return Comparison(found.sale, found.miles, closeness, self.pool.price[found.sale], steps)

    def reckon(self, comparison: Comparison, ignoring: Mask | None = None) -> Reckoning:
        steps = comparison.steps if ignoring is None else comparison.steps[:, :, ~ignoring]
        logs = np.log(comparison.price) + steps.sum(axis=2)
        weights = _shares(comparison.closeness)
        for _ in range(2):
            # A comp that disagrees with the others probably had something that the records do not show.
            off = logs - (weights * logs).sum(axis=1, keepdims=True)
            weights = _shares(
                comparison.closeness / (1 + (off / (_ODD * self._fit.deviation)) ** 2)
            )
        scatter = (_shares(comparison.closeness) * off**2).sum(axis=1)
        adjusted = np.exp(logs)
        doubt = np.sqrt(2 * scatter + self._fit.deviation**2)
        return Reckoning(adjusted, weights, (weights * adjusted).sum(axis=1), doubt)

    def margin(self, doubt: float, lacking: Mask, day: float) -> float:
        """Half the width of the range, in log price. A sparse record is judged by trials that knew as little."""
        if (pattern := lacking.tobytes()) not in self._multiples:
            trials = self.reckon(self._trials, ignoring=lacking)
            errors = np.abs(np.log(trials.value[self._valued] / self._prices[self._valued]))
            ranked = np.sort(errors / trials.doubt[self._valued])
            self._multiples[pattern] = float(
                ranked[min(ceil(COVERAGE * (len(ranked) + 1)), len(ranked)) - 1]
            )
        return float(
            np.hypot(self._multiples[pattern] * doubt, _YEARLY_DRIFT * (day - self._last_day) / 365)
        )


def _shares(weights: Floats) -> Floats:
    return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300))
