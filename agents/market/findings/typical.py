"""The typical home among some homes, in words."""

from collections import Counter

import numpy as np

from agents.market.comps import cutoffs
from agents.market.comps.columns import Columns, Floats, known
from agents.market.findings.wording import TYPES, lot, money, sentences, series

_SURELY_A_LIMIT = 40  # so many homes with the same number of bedrooms are no coincidence


def typical_home(homes: Columns) -> str:
    """Describe the median home, as "1,400 sq ft, 3 beds and 2 baths, built in 1962"."""
    inside = []
    if sqft := _middle(homes, "sqft"):
        inside.append(f"{round(sqft, -1):,.0f} sq ft")
    for room in ("bed", "bath"):
        if number := _middle(homes, f"{room}s"):
            inside.append(f"1 {room}" if number == 1 else f"{number:g} {room}s")
    parts = [series(inside)]
    mostly_condos = 2 * (homes.type == "condo").sum() >= len(homes)
    if (land := _middle(homes, "lot_sqft")) and not mostly_condos:
        parts.append(f"on a lot of {lot(land)}")
    if year := _middle(homes, "year_built"):
        parts.append(f"built in {year:.0f}")
    return ", ".join(filter(None, parts))


def type_mix(homes: Columns) -> str:
    """Describe the types of home, as "82% houses and 18% townhouses"."""
    types = Counter(kind for kind in homes.type.tolist() if kind in TYPES)
    total = types.total()
    if 2 * total <= len(homes):
        return ""
    if len(types) == 1:
        return f"all {TYPES[next(iter(types))]}s"
    shares = {kind: number / total for kind, number in types.most_common()}
    return series(
        [f"{share:.0%} {TYPES[kind]}s" for kind, share in shares.items() if share >= 0.03]
    )


def search_limits(homes: Columns, prices: Floats) -> str:
    """Describe the limits of the search that found these, as "3-bed homes up to $500,000"."""
    beds = known(homes.traits["beds"])
    one_size = len(beds) >= _SURELY_A_LIMIT and np.ptp(beds) == 0
    cut = cutoffs.find(known(prices))
    kind = _only_type(homes)
    if not (one_size or kind or cut.lowest or cut.highest):
        return ""
    return sentences(
        f"{beds[0]:g}-bed" if one_size else "",
        f"{kind or 'home'}s",
        f"from {money(cut.lowest)}" if cut.lowest else "",
        f"up to {money(cut.highest)}" if cut.highest else "",
    )


def _only_type(homes: Columns) -> str | None:
    """Name the one type of all these homes. A town may well have only houses, so not those."""
    types = set(homes.type.tolist())
    if len(homes) < _SURELY_A_LIMIT or len(types) > 1 or "house" in types:
        return None
    return TYPES.get(types.pop())


def _middle(homes: Columns, trait: str) -> float | None:
    """Return a trait's median, if most homes give it."""
    values = known(homes.traits[trait])
    if 2 * len(values) <= len(homes):
        return None
    return float(np.quantile(values, 0.5, method="nearest"))
