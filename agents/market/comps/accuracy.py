"""How well both prices would have done on sales that they had not seen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from agents.market.comps.aging import FRESH_DAYS
from agents.market.comps.appraiser import Appraiser
from agents.market.comps.columns import in_order
from agents.market.comps.estimate import Backtest
from agents.market.comps.likely import AskRecord
from agents.market.homes import Home
from brain.wiki.text import count

_ROUNDS = 12


@dataclass
class _Score:
    errors: list[float]
    held: int = 0

    def add(self, price: int, value: int, low: int, high: int) -> None:
        self.errors.append(abs(value / price - 1))
        self.held += low <= price <= high

    @property
    def median_error(self) -> float | None:
        return float(np.median(self.errors)) if self.errors else None

    @property
    def coverage(self) -> float | None:
        return self.held / len(self.errors) if self.errors else None


def backtest(sales: Sequence[Home], today: date | None = None) -> Backtest:
    """Price the last fifth of the sales in up to twelve rounds, each from the sales before it."""
    ordered = in_order(sales)
    tested = ordered[len(ordered) - len(ordered) // 5 :]
    appraiser = Appraiser(ordered)
    estimates = _Score([])
    likely_prices = _Score([])
    refusals: Counter[str] = Counter()
    for eve, homes in _rounds(tested):
        asks = AskRecord(ordered, eve)
        for home, found in zip(homes, appraiser.estimate(homes, eve), strict=True):
            price = home.price or 0
            if found.value and found.low and found.high:
                estimates.add(price, found.value, found.low, found.high)
            else:
                refusals[f"{found.reason} {found.remedy}"] += 1
            likely = asks.likely(home)
            if likely and likely.sales:
                likely_prices.add(price, likely.price, likely.low, likely.high)
    return Backtest(
        sales=len(estimates.errors),
        median_error=estimates.median_error,
        range_coverage=estimates.coverage,
        declined=refusals.total(),
        reason=refusals.most_common(1)[0][0] if refusals else _too_few(ordered),
        caution=_caution(ordered, today) if estimates.errors else None,
        likely_sales=len(likely_prices.errors),
        likely_median_error=likely_prices.median_error,
        likely_range_coverage=likely_prices.coverage,
    )


def _rounds(tested: Sequence[Home]) -> Iterator[tuple[date, list[Home]]]:
    """Each round's sales, after the day before its first. A day's sales are in one round."""
    days = sorted({home.sold_on for home in tested if home.sold_on})
    for rows in np.array_split(np.arange(len(days)), _ROUNDS):
        if len(rows):
            round_days = {days[row] for row in rows}
            homes = [home for home in tested if home.sold_on in round_days]
            yield min(round_days) - timedelta(1), homes


def _too_few(sales: Sequence[Home]) -> str | None:
    if len(sales) >= 5:
        return None
    have = count(len(sales), "open-market sale")
    return f"This market has {have} with a date and a price. Import more sold homes."


def _caution(sales: Sequence[Home], today: date | None) -> str | None:
    last = sales[-1].sold_on
    if not last or not today or (today - last).days <= 2 * FRESH_DAYS:
        return None
    return (
        f"These figures are for estimates made from fresh sales. This market's last sale was in "
        f"{last:%b %Y}, so today's estimates are less accurate. Import more recent sales."
    )
