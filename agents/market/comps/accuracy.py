"""How well the estimates would have done on sales that they had not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from agents.market.comps.appraiser import Appraiser
from agents.market.comps.columns import in_order
from agents.market.homes import Home

_REFITS = 12


@dataclass(frozen=True, slots=True)
class Backtest:
    sales: int  # how many were estimated
    median_error: float | None  # a share of the price: 0.07 is 7%
    range_coverage: float | None  # the share of prices that fell inside the 80% range
    declined: int = 0  # how many more got no estimate


def backtest(sales: Sequence[Home]) -> Backtest:
    """Estimate the last fifth of the sales in up to twelve rounds, each from the sales before its first day."""
    ordered = in_order(sales)
    tested = ordered[len(ordered) - len(ordered) // 5 :]
    days = np.array([home.sold_on.toordinal() for home in tested if home.sold_on], dtype=int)
    distinct = np.unique(days)
    appraiser = Appraiser(ordered)
    errors = []
    held = 0
    for round_days in np.array_split(distinct, min(_REFITS, len(distinct))) if tested else []:
        homes = [tested[row] for row in np.flatnonzero(np.isin(days, round_days))]
        for home, estimate in zip(
            homes, appraiser.estimate(homes, date.fromordinal(round_days[0] - 1)), strict=True
        ):
            if home.price and estimate.value and estimate.low is not None and estimate.high:
                errors.append(abs(estimate.value / home.price - 1))
                held += estimate.low <= home.price <= estimate.high
    if not errors:
        return Backtest(0, None, None, len(tested))
    return Backtest(
        len(errors), float(np.median(errors)), held / len(errors), len(tested) - len(errors)
    )
