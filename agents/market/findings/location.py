"""Which sales count as being in the same place, and what each place adds to a price."""

from dataclasses import dataclass

import numpy as np

from agents.market.comps.columns import Columns, Floats, Ints, groups
from agents.market.comps.nearby import cells, on_map
from agents.market.findings.chance import threshold

_FEWEST_IN_AREA = 3
_MOST_IN_PLACE = 10
# Prices have heavy tails, which flatter a test of many places at once.
_CLEARLY_UNEVEN = 3.0


@dataclass(frozen=True, slots=True)
class Premium:
    size: float  # in log price, against the market as a whole
    margin: float  # wide enough to allow for every area being tried
    sales: int

    @property
    def clear(self) -> bool:
        return abs(self.size) > max(self.margin, 0.005)


def places(sales: Columns) -> Ints:
    """Number each sale's place: its nearest few sales within its area, or else the whole area."""
    areas = list(_areas(sales).values())
    elsewhere = np.ones(len(sales), dtype=bool)
    for rows in areas:
        elsewhere[rows] = False
    located = sales.located
    points = on_map(sales, float(np.median(sales.lat[located])) if located.any() else 0.0)
    dice = np.random.default_rng(0)
    found = []
    for rows in [*areas, np.flatnonzero(elsewhere)]:
        # Out of date order, or homes in one building would be split into places by when they sold.
        mapped = dice.permutation(rows[located[rows]])
        found += [mapped[cell] for cell in cells(points[mapped], _MOST_IN_PLACE)]
        found.append(rows[~located[rows]])
    place = np.zeros(len(sales), dtype=np.intp)
    for number, rows in enumerate(found):
        place[rows] = number
    return place


def premiums(sales: Columns, left: Floats, traits: Floats, doubt: Floats) -> dict[str, Premium]:
    """Measure what each area adds to a price.

    `left` is each log price less what its traits and date explain. `traits` has a row for each of
    those, and `doubt` is the covariance of their effects.
    """
    areas = _areas(sales)
    if len(areas) < 2:
        return {}
    scatter = {area: float(left[rows].var(ddof=1)) for area, rows in areas.items()}
    weights = [len(rows) - 1 for rows in areas.values()]
    pooled = float(np.average(list(scatter.values()), weights=weights))
    errors = threshold(len(areas))
    found = {}
    for area, rows in areas.items():
        unlike = traits[:, rows].mean(axis=1)
        variance = max(scatter[area], pooled) / len(rows) + unlike @ doubt @ unlike
        found[area] = Premium(float(left[rows].mean()), errors * np.sqrt(variance), len(rows))
    return found


def worth(place: Ints, left: Floats, variance: float) -> Floats:
    """Return what its place adds to each log price, or zeros if places differ only by chance.

    `variance` is that of prices within a place.
    """
    sizes = np.bincount(place)
    means = np.bincount(place, left) / sizes
    between = len(sizes) - 1
    within = max(len(left) - len(sizes), 1)
    if not between or variance <= 0:
        return np.zeros(len(left))
    ratio = float(sizes @ means**2) / between / variance
    # Paulson's approximation, which turns an F ratio into standard errors.
    root = np.cbrt(ratio)
    excess = (1 - 2 / (9 * within)) * root - (1 - 2 / (9 * between))
    if excess < _CLEARLY_UNEVEN * np.sqrt(2 / (9 * between) + root**2 * 2 / (9 * within)):
        return np.zeros(len(left))
    # Shrunk, since small places differ by chance as well.
    real = (ratio - 1) * variance * between / len(left)
    return np.asarray((means * np.sqrt(real / (real + variance / sizes)))[place])


def _areas(sales: Columns) -> dict[str, Ints]:
    found = groups(sales.area)
    return {area: rows for area, rows in found.items() if len(rows) >= _FEWEST_IN_AREA}
