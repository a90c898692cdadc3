"""The other areas that a neighborhood's page suggests: similar ones, and nearby ones."""

from collections.abc import Mapping

import numpy as np

from agents.market.comps.columns import Columns, groups
from agents.market.comps.nearby import MAX_MILES, miles_between
from agents.market.findings.evidence import Evidence, median
from agents.market.findings.wording import bullets, money, series

_SHOWN = 3
_ALIKE = 3  # the greatest squared gap between two profiles


class Alternatives:
    def __init__(
        self, evidence: Evidence, sold: Mapping[str, Columns], medians: Mapping[str, float]
    ) -> None:
        """Take each area's recent sales, and the median price of each that has enough of them."""
        self._evidence = evidence
        self._medians = medians
        self._priced = list(medians)
        self._profiles = np.array([_profile(sold[page]) for page in medians])
        for_sale = evidence.for_sale
        homes = {page: for_sale[rows] for page, rows in groups(for_sale.area).items()}
        centers = {
            page: [np.median(area.lat[area.located]), np.median(area.lon[area.located])]
            for page, area in [*homes.items(), *sold.items()]
            if area.located.any()
        }
        self._mapped = list(centers)
        self._centers = np.array(list(centers.values()))

    def to(self, page: str) -> str:
        return bullets([self._similar(page), self._nearby(page)])

    def _similar(self, page: str) -> str:
        if page not in self._medians:
            return ""
        own = self._profiles[self._priced.index(page)]
        gaps = np.nansum((self._profiles - own) ** 2, axis=1)
        links = []
        for row in np.argsort(gaps, kind="stable")[: _SHOWN + 1]:
            if (other := self._priced[row]) != page and gaps[row] < _ALIKE:
                links.append(f"{self._evidence.link(other)} ({money(self._medians[other])})")
        return f"Similar homes and prices: {series(links[:_SHOWN])}." if links else ""

    def _nearby(self, page: str) -> str:
        if page not in self._mapped:
            return ""
        miles = miles_between(*self._centers[self._mapped.index(page)], *self._centers.T)
        links = []
        for row in np.argsort(miles, kind="stable")[: _SHOWN + 1]:
            if (other := self._mapped[row]) != page and miles[row] <= MAX_MILES:
                price = f", {money(self._medians[other])}" if other in self._medians else ""
                links.append(f"{self._evidence.link(other)} ({miles[row]:.1f} mi{price})")
        return f"Nearby: {series(links[:_SHOWN])}." if links else ""


def _profile(homes: Columns) -> list[float]:
    """Scale an area's medians so that a gap of 1 in any of them is about as noticeable."""
    measures = (homes.price, homes.size, homes.traits["lot_sqft"], homes.traits["year_built"])
    price, size, land, year = (median(values) or np.nan for values in measures)
    return [np.log(price) / 0.15, np.log(size) / 0.2, np.log(land) / 0.7, year / 25]
