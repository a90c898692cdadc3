"""The comps of past sales, which become links between their pages."""

from collections.abc import Sequence

import numpy as np

from agents.market.comps.columns import columns, credible, in_order
from agents.market.comps.nearby import Nearby
from agents.market.homes import Home

LINKS = 5
_MAX_MILES = 10


class Earlier:
    """A pool of sales, prepared once for any number of searches."""

    def __init__(self, sales: Sequence[Home]) -> None:
        pool = columns(in_order(sales))
        usable = np.zeros(len(pool), dtype=bool)
        for rows in (pool.land, ~pool.land):
            usable[rows] = credible(pool.price[rows], pool.size[rows])
        self._pool = pool[usable]
        self._nearby = Nearby(self._pool) if len(self._pool) else None

    def comps(self, sold: Sequence[Home]) -> list[tuple[Home, ...]]:
        """For each, up to five similar homes nearby that sold before it. The best is first."""
        if not self._nearby or not sold:
            return [() for _ in sold]
        homes = columns(sold)
        # A few spare, since one home may have sold twice.
        found = self._nearby.search(homes, homes.day - 1, LINKS + 2)
        kept = np.isfinite(found.cost) & ~(found.miles > _MAX_MILES)
        return [
            _distinct(comps[keep])
            for comps, keep in zip(self._pool.homes[found.sale], kept, strict=True)
        ]


def _distinct(comps: Sequence[Home]) -> tuple[Home, ...]:
    best: dict[str, Home] = {}
    for comp in comps:
        best.setdefault(comp.key, comp)
    return tuple(best.values())[:LINKS]
