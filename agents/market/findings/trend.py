"""How the price of a like-for-like home has moved."""

from dataclasses import dataclass
from math import expm1, sqrt

import numpy as np

from agents.market.comps.columns import Floats, Mask, spread
from agents.market.findings.evidence import YEAR, Evidence, sample
from agents.market.findings.wording import percent, signed_percent

FEWEST = 15
_SPANS = (91, 182, YEAR)
_ERRORS = 2.58  # a 99% margin, since this is the sentence that a buyer is likeliest to act on
# The shortest span is used whose margin is within this, or within half of the change itself.
_PRECISE = 0.04
_SHORTEST_RECORD = 150  # days
_FEWEST_FOR_MONTH = 10


@dataclass(frozen=True, slots=True)
class Movement:
    change: float  # a share
    margin: float
    clear: bool


class Levels:
    """The like-for-like price level of each fitted sale."""

    def __init__(self, evidence: Evidence) -> None:
        fit = evidence.fit
        self.rows = fit.rows if fit else np.zeros(0, dtype=np.intp)
        self.days = evidence.sales.day[self.rows]
        self.months = evidence.months[self.rows]
        self.prices = evidence.sales.price[self.rows]
        self.level = np.zeros(0)
        self._fit = fit
        if fit:
            # Clipped, so that one wreck or one mansion cannot move a quarter's average.
            limit = 2.5 * spread(fit.residuals)
            self.level = fit.level - fit.residuals + np.clip(fit.residuals, -limit, limit)

    def movement(self, earlier: Mask, later: Mask) -> Movement | None:
        """Compare two sets of sales, or return None if either is too small."""
        before = self.level[earlier]
        after = self.level[later]
        if not self._fit or min(len(before), len(after)) < FEWEST:
            return None
        step = float(after.mean() - before.mean())
        variance = before.var(ddof=1) / len(before) + after.var(ddof=1) / len(after)
        apart = self._fit.dates[:, later].mean(axis=1) - self._fit.dates[:, earlier].mean(axis=1)
        error = sqrt(variance + max(apart @ self._fit.added_doubt @ apart, 0))
        margin = _ERRORS * error
        return Movement(expm1(step), margin * (1 + expm1(step)), abs(step) > max(margin, 0.005))

    def windows(self, *, widest: bool = False) -> tuple[Mask, Mask, bool] | None:
        """Choose the earlier and later sales for the headline, and say if they are a year apart.

        A year apart is best, since the season then cancels out. The windows are as short as
        precision allows, unless the `widest` are wanted.
        """
        if not len(self.days):
            return None
        chosen = None
        for span in _SPANS:
            earlier, later = self.year_apart(span)
            if moved := self.movement(earlier, later):
                chosen = (earlier, later, True)
                if moved.margin <= max(_PRECISE, abs(moved.change) / 2) and not widest:
                    break
        return chosen or self.halves()

    def year_apart(self, span: int) -> tuple[Mask, Mask]:
        """Pick the latest days of sales and the same days a year before, if those are on record."""
        age = self.days[-1] - self.days
        on_record = age[0] >= YEAR + span - 30
        return (age >= YEAR) & (age < YEAR + span) & on_record, age < span

    def halves(self) -> tuple[Mask, Mask, bool] | None:
        """Pick the two halves of the latest year, or of as much of it as is on record."""
        age = self.days[-1] - self.days
        reach = age[age < YEAR].max()
        earlier = (age > reach / 2) & (age < YEAR)
        later = age <= reach / 2
        if reach < _SHORTEST_RECORD or not self.movement(earlier, later):
            return None
        return earlier, later, False

    def by_month(self) -> dict[int, float]:
        """Price the latest year's typical home in each month, from that month and its neighbors."""
        if not len(self.days):
            return {}
        latest = self.days > self.days[-1] - YEAR
        base = np.median(self.prices[latest]) / np.exp(self.level[latest].mean())
        prices = {}
        for month in np.unique(self.months).tolist():
            near = self.level[np.abs(self.months - month) <= 1]
            if len(near) >= _FEWEST_FOR_MONTH:
                prices[month] = float(base * np.exp(near.mean()))
        return prices


def describe(moved: Movement, earlier: Floats, later: Floats, year_apart: bool) -> str:
    """Say how prices moved between the sales of these days."""
    margin = f"give or take {100 * moved.margin:.1f} points"
    before = f"{len(earlier):,} a year before" if year_apart else sample(earlier)
    basis = f"{sample(later)}, against {before}"
    if not moved.clear:
        change = signed_percent(moved.change)
        return f"Like for like, prices show no clear change: {change}, {margin} ({basis})."
    way = "rose" if moved.change > 0 else "fell"
    within = " in a year" if year_apart else ""
    season = "" if year_apart else " Part of that may be the season."
    change = percent(moved.change)
    return f"Like for like, prices {way} {change}{within}, {margin} ({basis}).{season}"
