"""The typical home among some homes, in words."""

from collections import Counter

import numpy as np

from agents.market.comps.columns import Columns, known
from agents.market.findings.wording import TYPES, lot, series


def typical_home(homes: Columns) -> str:
    """Such as "1,400 sq ft, 3 beds and 2 baths". Each is a median, and is left out if most homes do not give it."""

    def middle(trait: str) -> float | None:
        values = known(homes.traits[trait])
        return (
            float(np.quantile(values, 0.5, method="nearest"))
            if 2 * len(values) > len(homes)
            else None
        )

    sqft, beds, baths, land, year = map(middle, ("sqft", "beds", "baths", "lot_sqft", "year_built"))
    rooms = [f"{round(sqft, -1):,.0f} sq ft"] if sqft else []
    rooms += [
        f"{n:g} {room}{'' if n == 1 else 's'}" for n, room in ((beds, "bed"), (baths, "bath")) if n
    ]
    on_a_lot = land and 2 * (homes.type == "condo").sum() < len(homes)
    rest = [
        f"on a lot of {lot(land)}" if land and on_a_lot else "",
        f"built in {year:.0f}" if year else "",
    ]
    return ", ".join(filter(None, [series(rooms), *rest]))


def type_mix(homes: Columns) -> str:
    """Such as "82% houses and 18% townhouses"."""
    types = Counter(kind for kind in homes.type.tolist() if kind in TYPES)
    total = types.total()
    if 2 * total <= len(homes):
        return ""
    if len(types) == 1:
        return f"all {TYPES[next(iter(types))]}s"
    return series(
        [f"{n / total:.0%} {TYPES[kind]}s" for kind, n in types.most_common() if n >= 0.03 * total]
    )
