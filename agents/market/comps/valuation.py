"""One market's sales of homes, or of land, made ready to value others."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from agents.market.comps import cutoffs
from agents.market.comps.assessments import Assessments, share_paid
from agents.market.comps.columns import Columns, Floats, Ints, Mask, known
from agents.market.comps.nearby import FEWEST_COMPS, MAX_MILES, Nearby
from agents.market.comps.regression import Regression
from agents.market.comps.terms import Terms

COMPS = 8
COVERAGE = 0.8
FEWEST_TRIALS = 10
_TRIALS = 600
_AMPLE_TRIALS = 200
_SHOW_THE_LEVEL = 8  # one or two recent sales among old ones do not show where prices are now
_SOFTNESS = 3.0  # added to each comp's cost, so that the best one cannot take all the weight
_ODD = 2.0  # a comp this many deviations from the others has its weight halved


@dataclass(frozen=True, slots=True)
class Comparison:
    """A row for each home and a column for each comp. Places left empty have no closeness."""

    sale: Ints
    miles: Floats
    closeness: Floats
    price: Floats
    steps: Floats  # for each of `groups`, the change in log price that takes the comp to the home
    lacking: Mask  # for each home and group, whether the home's record is silent on it

    @property
    def has_comps(self) -> Mask:
        return np.asarray((self.closeness > 0).sum(axis=1) >= FEWEST_COMPS)


@dataclass(frozen=True, slots=True)
class Blend:
    """Each home's comps, adjusted and weighted into one value."""

    adjusted: Floats
    weights: Floats
    value: Floats
    doubt: Floats  # in log price; larger where the comps disagree


class Valuation:
    def __init__(self, sales: Columns) -> None:
        self._terms = Terms(sales)
        self.groups = [*self._terms.groups, "assessed"]
        matrix = self._terms.matrix(sales, sales.day)
        self._fit = Regression(matrix, np.log(sales.price), self._terms.priors)
        self._by_key = np.argsort(sales.key, kind="stable")
        self._keys = sales.key[self._by_key]
        self.last_day = int(sales.day[-1])
        self.known_day = int(sales.day[-min(_SHOW_THE_LEVEL, len(sales))])
        self.trend = self._last_years_change(sales)
        self.cutoffs = cutoffs.find(sales.price[-_TRIALS:])

        latest = len(sales) - 1 - np.unique(sales.key[::-1], return_index=True)[1]
        self._pool_rows = np.sort(latest[self._fit.weights[latest] > 0])
        self.pool = sales[self._pool_rows]
        self._nearby = Nearby(self.pool)

        expected = self._undated(matrix)
        self._assessments = Assessments(sales, expected)
        self._premiums = self._assessments.premiums(self.pool, expected[self._pool_rows])
        self._assessed_share = 1.0
        self.reach = MAX_MILES
        self._try(sales[-_TRIALS:])

    def _try(self, tried: Columns) -> None:
        """Value the latest sales as if each had never happened, which measures the errors."""
        # From earlier comps, as in real use; but a small market needs every comp that it has.
        for until in (tried.day - 1, np.full(len(tried), self.last_day)):
            trials = self.compare(tried, tried.day, until)
            if trials.has_comps.sum() >= _AMPLE_TRIALS:
                break
        valued = trials.has_comps
        self.trials = int(valued.sum())
        self._prices = tried.price[valued]

        is_assessed = np.array(self.groups) == "assessed"
        plain = self.blend(trials, ignoring=is_assessed)
        premiums = (plain.weights * trials.steps[:, :, -1]).sum(axis=1)
        misses = np.log(self._prices / plain.value[valued])
        self._assessed_share = share_paid(premiums[valued], misses)
        scale = np.where(is_assessed, self._assessed_share, 1)
        self._trials = replace(trials, steps=trials.steps * scale)
        self._multiples: dict[bytes, float] = {}

        # "Nearby" is a few blocks in a city and the next town in ranch country.
        miles = known(trials.miles[trials.closeness > 0])
        if len(miles):
            self.reach = float(np.clip(ceil(4 * np.quantile(miles, 0.95)), 2, MAX_MILES))

    def compare(self, homes: Columns, day: Floats, until: Floats) -> Comparison:
        """Find comps that sold by `until`, and price their differences from each home on `day`."""
        found = self._nearby.search(homes, until, COMPS)
        usable = np.isfinite(found.cost) & ~(found.miles > self.reach)
        cost = np.where(usable, found.cost, 1e9)
        closeness = usable / (_SOFTNESS + cost) ** 2

        starts = np.searchsorted(self._keys, homes.key)
        ends = np.searchsorted(self._keys, homes.key, side="right")
        own_sales = [self._by_key[start:end] for start, end in zip(starts, ends, strict=True)]
        coefficients = self._fit.without(own_sales)
        matrix = self._terms.matrix(homes, day)
        gaps = matrix[:, None, :] - self._fit.x[self._pool_rows[found.sale]]
        steps = np.add.reduceat(gaps * coefficients[:, None, :], self._terms.starts, axis=2)

        premiums = self._assessments.premiums(homes, self._undated(matrix))
        assessed = np.nan_to_num(premiums[:, None] - self._premiums[found.sale])
        steps = np.dstack([steps, self._assessed_share * assessed])
        lacking = np.column_stack([self._terms.lacking(homes), np.isnan(premiums)])
        # What a record does not say is taken to be as in its comps.
        steps *= ~lacking[:, None, :] & usable[:, :, None]
        prices = self.pool.price[found.sale]
        return Comparison(found.sale, found.miles, closeness, prices, steps, lacking)

    def blend(self, comparison: Comparison, ignoring: Mask | None = None) -> Blend:
        """Weigh each home's adjusted comps into a value, leaving out the groups in `ignoring`."""
        steps = comparison.steps if ignoring is None else comparison.steps[:, :, ~ignoring]
        logs = np.log(comparison.price) + steps.sum(axis=2)
        weights = _shares(comparison.closeness)
        for _ in range(2):
            # A comp that disagrees with the others probably had something that no record shows.
            off = logs - (weights * logs).sum(axis=1, keepdims=True)
            oddness = (off / (_ODD * self._fit.deviation)) ** 2
            weights = _shares(comparison.closeness / (1 + oddness))
        scatter = (_shares(comparison.closeness) * off**2).sum(axis=1)
        adjusted = np.exp(logs)
        doubt = np.sqrt(2 * scatter + self._fit.deviation**2)
        return Blend(adjusted, weights, (weights * adjusted).sum(axis=1), doubt)

    def margin(self, doubt: float, lacking: Mask) -> float:
        """Half the width of the range, in log price, by trials that knew as little of a home."""
        pattern = lacking.tobytes()
        if pattern not in self._multiples:
            valued = self._trials.has_comps
            trials = self.blend(self._trials, ignoring=lacking)
            errors = np.abs(np.log(trials.value[valued] / self._prices))
            ranked = np.sort(errors / trials.doubt[valued])
            rank = min(ceil(COVERAGE * (len(ranked) + 1)), len(ranked))
            self._multiples[pattern] = float(ranked[rank - 1])
        return self._multiples[pattern] * doubt

    def _undated(self, matrix: Floats) -> Floats:
        """Each row's fitted log price without the time terms, which come last."""
        end = self._terms.starts[-1]
        return matrix[:, :end] @ self._fit.coefficients[:end]

    def _last_years_change(self, sales: Columns) -> float:
        """In log price, for one and the same home."""
        days = np.array([self.last_day - 365.0, self.last_day])
        before, after = self._terms.matrix(sales[np.zeros(2, dtype=np.intp)], days)
        return float((after - before) @ self._fit.coefficients)


def _shares(weights: Floats) -> Floats:
    return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300))
