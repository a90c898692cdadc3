"""What an assessor knows of a home beyond its record, and how much of that buyers pay for."""

import numpy as np

from agents.market.comps.columns import Columns, Floats, spread

_FEWEST_IN_YEAR = 10
_FEWEST_TRIALS = 30
_ODD = 0.6  # in log price; an assessment further from the record is of bare land, or a typo
# Assessments that miss prices by less than this were set from them (a median miss of about 3%).
_CLOSEST_HONEST = 0.045
_SKEPTICISM = 0.2  # holds the share near zero until the evidence is ample


class Assessments:
    """The assessed values of a market's sales, counting only those that predate their sale.

    `expected` is always the log price that the regression gives a home, apart from its date.
    """

    def __init__(self, sales: Columns, expected: Floats) -> None:
        assessed = sales.assessed
        # A tax year's values are as of January 1, but some rolls are revised after a sale.
        same_year = np.isfinite(assessed) & (sales.assessed_year == sales.year)
        self._trusts_same_year = (
            same_year.sum() >= _FEWEST_IN_YEAR
            and spread(np.log(assessed / sales.price)[same_year]) >= _CLOSEST_HONEST
        )
        # Each tax year has its own level, since a revaluation moves every home at once.
        ratios = self._ratios(sales, expected)
        years, counts = np.unique(sales.assessed_year[np.isfinite(ratios)], return_counts=True)
        self._levels = {
            year: float(np.nanmedian(ratios[sales.assessed_year == year]))
            for year in years[counts >= _FEWEST_IN_YEAR].tolist()
        }

    def premiums(self, homes: Columns, expected: Floats) -> Floats:
        """How much higher each is assessed than its record suggests, in log price, or NaN."""
        levels = np.array([self._levels.get(year, np.nan) for year in homes.assessed_year.tolist()])
        premiums = self._ratios(homes, expected) - levels
        return np.where(np.abs(premiums) <= _ODD, premiums, np.nan)

    def _ratios(self, homes: Columns, expected: Floats) -> Floats:
        may_postdate = np.isnan(homes.assessed_year) | (homes.assessed_year > homes.year)
        if not self._trusts_same_year:
            may_postdate |= homes.assessed_year == homes.year
        return np.where(may_postdate, np.nan, np.log(homes.assessed) - expected)


def share_paid(premiums: Floats, misses: Floats) -> float:
    """The share of a premium over its comps that showed in a home's price, from 0 to 1."""
    tried = premiums != 0
    if tried.sum() < _FEWEST_TRIALS:
        return 0.0
    premiums = premiums[tried]
    misses = np.clip(misses[tried], -_ODD, _ODD)
    slope = premiums @ misses / (premiums @ premiums + _SKEPTICISM)
    return float(np.clip(slope, 0, 1))
