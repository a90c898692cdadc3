"""The columns of the price regression, grouped by the difference that each group prices."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from agents.market.comps.columns import Columns, Floats, Mask, known
from agents.market.comps.nearby import cells, on_map, squared_distances

# How large each kind of coefficient is expected to be, in log price. Thin data stays near a
# straight line and the market's average; plentiful data overrules these.
_SLOPE = 0.05
_SIZE_SLOPE = 0.3
_BEND = 0.04
_REGIONAL = 0.03
_AREA = 0.08
_PLACE = 0.1
_TYPE = 0.15
_MONTH = 0.012

_MAX_AREAS = 100
_MAX_PLACES = 128
_MAX_REGIONS = 16
_MAX_PERIODS = 24
_REGIONAL_TRAITS = ("size", "lot_sqft", "year_built")


@dataclass(frozen=True, slots=True)
class _Curve:
    """A trait's effect: a line, bent at a few knots."""

    low: float
    high: float
    mean: float
    deviation: float
    knots: Floats
    has_gaps: bool

    def line(self, values: Floats) -> Floats:
        return np.nan_to_num((np.clip(values, self.low, self.high) - self.mean) / self.deviation)

    def columns(self, values: Floats) -> list[Floats]:
        line = self.line(values)
        gaps = [np.isnan(values).astype(float)] if self.has_gaps else []
        return [
            line,
            *(np.maximum((line - knot) * (1 if knot > 0 else -1), 0) for knot in self.knots),
            *gaps,
        ]


@dataclass(frozen=True, slots=True)
class _Patches:
    """Overlapping patches of the map, smaller where sales are dense. A home's shares add to 1."""

    centers: Floats
    widths: Floats

    def shares(self, points: Floats) -> Floats:
        if not len(self.centers):
            return np.zeros((0, len(points)))
        nowhere = np.isnan(points[:, 0])
        nearness = squared_distances(self.centers, np.nan_to_num(points))
        nearness *= 1 / self.widths[:, None] ** 2
        nearness += 1
        nearness *= nearness * nearness
        np.reciprocal(nearness, out=nearness)
        nearness[:, nowhere] = 1
        nearness /= nearness.sum(axis=0)
        return nearness


class Terms:
    def __init__(self, sales: Columns) -> None:
        self._curves = {
            name: curve for name, values in _traits(sales).items() if (curve := _curve(values))
        }
        self._types = sorted(set(sales.type.tolist()))
        common = sorted(Counter(sales.area.tolist()).items(), key=lambda item: (-item[1], item[0]))
        self._areas = {
            area: code for code, area in enumerate([a for a, _ in common if a][:_MAX_AREAS])
        }
        self._latitude = float(np.median(sales.lat[sales.located])) if sales.located.any() else 0.0
        points = on_map(sales[sales.located], self._latitude)
        self._places = _patches(points, _MAX_PLACES, 40)
        self._regions = _patches(points, _MAX_REGIONS, 400)
        span = max(float(np.ptp(sales.day)), 1)
        periods = int(np.clip(span // 30, 1, _MAX_PERIODS))
        self._period = span / periods
        self._starts = sales.day.min() + self._period * np.arange(periods)

        priors = {name: self._trait_priors(name) for name in self._curves}
        priors["type"] = [_TYPE] * len(self._types)
        priors["place"] = [10.0] + [_AREA] * len(self._areas) + [_PLACE] * len(self._places.centers)
        priors["time"] = [0.1 * span / 365] + [_MONTH * (self._period / 30) ** 0.5] * periods
        self.groups = list(priors)
        self.starts = np.cumsum([0, *map(len, priors.values())])[:-1]
        self.priors = np.concatenate(list(priors.values()))

    def matrix(self, homes: Columns, day: Floats) -> Floats:
        """Make a row for each home, as if sold on that day. Prices stop at the last sale."""
        traits = _traits(homes)
        points = on_map(homes, self._latitude)
        regions = self._regions.shares(points)
        rows: list[Floats] = []
        for name, curve in self._curves.items():
            rows += curve.columns(traits[name])
            if name in _REGIONAL_TRAITS:
                rows += list(regions * curve.line(traits[name]))
        rows += [homes.type == kind for kind in self._types]
        area = np.array([self._areas.get(name, -1) for name in homes.area])
        rows += [
            np.ones(len(homes)),
            *(area == np.arange(len(self._areas))[:, None]),
            *self._places.shares(points),
        ]
        elapsed = np.clip((day - self._starts[:, None]) / self._period, 0, 1)
        rows += [elapsed.mean(axis=0), *elapsed]
        return np.array(rows, dtype=float).T

    def lacking(self, homes: Columns) -> Mask:
        """For each home and group, whether the home's record is silent on it."""
        silent = {name: np.isnan(values) for name, values in _traits(homes).items()}
        silent["type"] = ~np.isin(homes.type, self._types)
        is_new_area = np.array([area not in self._areas for area in homes.area], dtype=bool)
        silent["place"] = ~homes.located if len(self._places.centers) else is_new_area
        silent["time"] = np.zeros(len(homes), dtype=bool)
        return np.column_stack([silent[group] for group in self.groups])

    def _trait_priors(self, name: str) -> list[float]:
        curve = self._curves[name]
        slope = _SIZE_SLOPE if name == "size" else _SLOPE
        regions = len(self._regions.centers) if name in _REGIONAL_TRAITS else 0
        return [slope] + [_BEND] * (len(curve.knots) + curve.has_gaps) + [_REGIONAL] * regions


def _traits(homes: Columns) -> dict[str, Floats]:
    traits = {
        name: values
        for name, values in homes.traits.items()
        if name not in ("sqft", "year_remodeled")
    }
    traits["lot_sqft"] = np.where(homes.land, np.nan, np.log(traits["lot_sqft"]))
    return {"size": np.log(homes.size), **traits}


def _curve(values: Floats) -> _Curve | None:
    present = known(values)
    if len(present) < 8:
        return None
    low, high = np.quantile(present, [0.001, 0.999], method="nearest")
    present = np.clip(present, low, high)
    if low == high:
        return None
    mean = float(present.mean())
    deviation = float(present.std())
    knots = np.unique(np.quantile(present, [0.04, 0.2, 0.4, 0.6, 0.8, 0.96], method="nearest"))
    knots = knots[(knots > low) & (knots < high)]
    return _Curve(
        low, high, mean, deviation, (knots - mean) / deviation, len(present) < len(values)
    )


def _patches(points: Floats, most: int, sales_each: int) -> _Patches:
    size = max(sales_each, -(-len(points) // most))
    if len(points) <= size:
        return _Patches(np.zeros((0, 2)), np.zeros(0))
    parts = [points[rows] for rows in cells(points, size)]
    centers = np.array([np.median(part, axis=0) for part in parts])
    radii = [
        np.median(np.hypot(*(part - center).T)) for part, center in zip(parts, centers, strict=True)
    ]
    return _Patches(centers, 2 * np.maximum(radii, 0.05))
