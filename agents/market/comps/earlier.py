"""The comps of past sales, which become links between their pages."""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from agents.market.comps.columns import Columns, columns, credible, in_order
from agents.market.comps.nearby import Nearby
from agents.market.homes import Home, sale_key

LINKS = 5
_MAX_MILES = 10
_MANY = 1500


class Earlier:
    """A pool of sales, prepared once for any number of searches."""

    def __init__(self, sales: Sequence[Home]) -> None:
        pool = columns(in_order(sales))
        usable = np.zeros(len(pool), dtype=bool)
        for rows in (pool.land, ~pool.land):
            usable[rows] = credible(pool.price[rows], pool.size[rows])
        self._pool = pool[usable]
        self._nearby = Nearby(self._pool) if len(self._pool) else None
        self.comps: dict[str, tuple[Home, ...]] = {}  # those found so far, by the sale's key

    def expect(self, count: int) -> None:
        """Get ready for this many sales to be looked up."""
        # Homes that lie together share one search. So once many are wanted, as after a large
        # import, finding every sale's comps at once costs less than finding them a part at a time.
        if count >= _MANY and not self.comps:
            self._search(self._pool)

    def search(self, sold: Sequence[Home]) -> None:
        """Find for each up to five similar homes nearby that sold before it. The best is first."""
        if sold:
            self._search(columns(sold))

    def _search(self, homes: Columns) -> None:
        sales = [sale_key(home.key, str(home.sold_on)) for home in homes.homes]
        if not self._nearby:
            self.comps |= dict.fromkeys(sales, ())
            return
        # A few spare, since one home may have sold twice.
        found = self._nearby.search(homes, homes.day - 1, LINKS + 2)
        kept = np.isfinite(found.cost) & ~(found.miles > _MAX_MILES)
        candidates = self._pool.homes[found.sale].tolist()
        for sale, comps, keep in zip(sales, candidates, kept.tolist(), strict=True):
            self.comps[sale] = _distinct(compress(comps, keep))


def _distinct(comps: Iterable[Home]) -> tuple[Home, ...]:
    best: dict[str, Home] = {}
    for comp in comps:
        best.setdefault(comp.key, comp)
    return tuple(best.values())[:LINKS]
