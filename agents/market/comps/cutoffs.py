"""Sales that stop at a price, as they do in a download that was filtered by price."""

from dataclasses import dataclass

import numpy as np

from agents.board.phrases import money
from agents.market.comps.columns import Floats

_FEWEST_SALES = 60
# A market's own prices thin out at each end. Cut off, a twentieth of them lie this near the last.
_CROWDED = 1.03
_NEAR = 1.1  # a cutoff also flattens the fit, which pulls in estimates that fall short of it


@dataclass(frozen=True, slots=True)
class Cutoffs:
    lowest: float | None = None
    highest: float | None = None

    def caution(self, low: int, high: int) -> str | None:
        """Warn of an estimate whose range comes near the sales that were left out."""
        if self.highest and high * _NEAR >= self.highest:
            return (
                f"The sales on record stop at {money(self.highest)}, so pricier comps may be "
                "missing and the estimate may run low."
            )
        if self.lowest and low / _NEAR <= self.lowest:
            return (
                f"The sales on record start at {money(self.lowest)}, so cheaper comps may be "
                "missing and the estimate may run high."
            )
        return None


def find(prices: Floats) -> Cutoffs:
    if len(prices) < _FEWEST_SALES:
        return Cutoffs()
    lowest, low, high, highest = np.quantile(prices, [0, 0.05, 0.95, 1]).tolist()
    return Cutoffs(
        lowest if low <= lowest * _CROWDED else None,
        highest if highest <= high * _CROWDED else None,
    )
