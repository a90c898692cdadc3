"""Finding each home's most similar sales without comparing every pair."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from agents.market.comps.columns import Columns, Floats, Ints, Mask, groups

FEWEST_COMPS = 3
MAX_MILES = 15.0
MAX_DAYS = 3 * 365
MILES_PER_DEGREE = 69.09

# Each of these differences makes a sale as much worse a comp as any other of them.
_MILES = 0.2
_DAYS = 700
_LOG_SIZE = 0.2
_LOG_LOT = 0.7
_TRAITS = {
    "year_built": 25,
    "baths": 2.0,
    "condition": 3.0,
    "quality": 1.5,
    "view": 2.0,
    "waterfront": 0.3,
}
_OTHER_AREA = 0.5
_OTHER_TYPE = 4.0
_UNKNOWN_MILES = 2.0

_KIN = {"house": ("townhouse",), "townhouse": ("house", "condo"), "condo": ("townhouse",)}
_CELL = 96
_CELLS_SEARCHED = 8


@dataclass(frozen=True, slots=True)
class Matches:
    """A row for each home, best match first. Places left empty have an infinite cost."""

    sale: Ints
    cost: Floats
    miles: Floats


def miles_between(lat: Floats, lon: Floats, other_lat: Floats, other_lon: Floats) -> Floats:
    # In place, here and in `_costs`: making each large array anew takes longer than the sums.
    north = lat - other_lat
    east = lon - other_lon
    east *= np.cos(np.radians(lat))
    north *= north
    east *= east
    north += east
    miles = np.sqrt(north, out=north)
    miles *= MILES_PER_DEGREE
    return miles


def on_map(homes: Columns, latitude: float) -> Floats:
    """Miles north and east, on a map that is true at this latitude."""
    return MILES_PER_DEGREE * np.column_stack([homes.lat, homes.lon * np.cos(np.radians(latitude))])


def cells(points: Floats, size: int) -> list[Ints]:
    """The points, halved along their longer side until no cell holds more than `size`."""
    done = []
    waiting = [np.arange(len(points))]
    while waiting:
        rows = waiting.pop()
        if len(rows) <= size:
            done.append(rows)
            continue
        inside = points[rows]
        side = max(inside.T, key=np.ptp)
        rows = rows[np.argsort(side, kind="stable")]
        waiting += [rows[: len(rows) // 2], rows[len(rows) // 2 :]]
    return done


def squared_distances(points: Floats, centers: Floats) -> Floats:
    return np.asarray((points[:, :1] - centers[:, 0]) ** 2 + (points[:, 1:] - centers[:, 1]) ** 2)


class _Grid:
    """Some of the sales, laid out on a plane and cut into cells."""

    def __init__(self, sales: Ints, points: Floats) -> None:
        parts = cells(points[sales], _CELL) if len(sales) else []
        self._cells = [sales[part] for part in parts]
        self._centers = np.array([points[cell].mean(axis=0) for cell in self._cells])

    def blocks(self, homes: Ints, points: Floats) -> Iterator[tuple[Ints, Ints]]:
        """Homes that lie together, with the sales around them."""
        if not self._cells or not len(homes):
            return
        batches = np.array_split(homes, len(homes) // 256 + 1)
        home_cell = np.concatenate(
            [squared_distances(points[rows], self._centers).argmin(axis=1) for rows in batches]
        )
        order = np.argsort(home_cell, kind="stable")
        used, starts = np.unique(home_cell[order], return_index=True)
        for cell, rows in zip(used, np.split(homes[order], starts[1:]), strict=True):
            around = np.argsort(
                squared_distances(self._centers[[cell]], self._centers)[0], kind="stable"
            )
            sales = np.concatenate([self._cells[other] for other in around[:_CELLS_SEARCHED]])
            for start in range(0, len(rows), 256):
                yield rows[start : start + 256], sales


class _Division:
    """The sales divided by a name of where they are, such as their neighborhood's."""

    def __init__(self, names: Iterable[str]) -> None:
        names = list(names)
        rows = groups(names)
        self._numbers = {name: number for number, name in enumerate(rows)}
        self.of_sales = np.array([self._numbers.get(name, -1) for name in names], dtype=np.intp)
        self.members = list(rows.values())  # the sales in each part

    def parts(self, names: Iterable[str]) -> Ints:
        """Give the part that has each name. Where none has, it is a number that no sale has."""
        return np.array([self._numbers.get(name, -2) for name in names], dtype=np.intp)


class Nearby:
    """An index of sales, each of which has a size."""

    def __init__(self, sales: Columns) -> None:
        self._sales = sales
        self._latitude = float(np.median(sales.lat[sales.located])) if sales.located.any() else 0.0
        # Age is counted back from here, so that comps keep their weights while nothing sells.
        self._last_day = sales.day.max()
        self._map = on_map(sales, self._latitude)
        self._profile = _profile(sales)
        self._areas = _Division(sales.area)
        self._grids: dict[tuple[str, _Division | None, int], _Grid] = {}

    def search(self, homes: Columns, until: Floats, count: int) -> Matches:
        """Find up to `count` other homes' sales for each home, none after its day in `until`."""
        shape = (len(homes), count)
        found = Matches(
            np.zeros(shape, dtype=np.intp), np.full(shape, np.inf), np.full(shape, np.nan)
        )
        profile = _profile(homes)
        areas = self._areas.parts(homes.area)
        sized = np.isfinite(homes.size)

        def compare(rows: Ints, sales: Ints, division: _Division, parts: Ints) -> None:
            same_area = parts[rows, None] == division.of_sales[sales]
            cost, miles = self._costs(homes[rows], profile[rows], same_area, until[rows], sales)
            best = _lowest(cost, count)
            cost = np.take_along_axis(cost, best, 1)
            miles = np.take_along_axis(miles, best, 1)
            better = np.isfinite(cost).sum(axis=1) > np.isfinite(found.cost[rows]).sum(axis=1)
            places = (rows[better], slice(best.shape[1]))
            found.sale[places] = sales[best][better]
            found.cost[places] = cost[better]
            found.miles[places] = miles[better]

        def compare_within(kind: str, wanted: Mask, division: _Division, parts: Ints) -> None:
            for part in np.unique(parts[wanted & (parts >= 0)]).tolist():
                rows = np.flatnonzero(wanted & (parts == part))
                for block in self._grid(kind, division, part).blocks(rows, shapes):
                    compare(*block, division, parts)

        points = on_map(homes, self._latitude)
        shapes = _shapes(homes)
        is_off_map = ~homes.located | ~self._sales.located.all()
        for kind in np.unique(homes.type).tolist():
            wanted = sized & (homes.type == kind)
            for block in self._grid(kind).blocks(np.flatnonzero(wanted & homes.located), points):
                compare(*block, self._areas, areas)
            compare_within(kind, wanted & np.isinf(found.cost[:, -1]), self._areas, areas)
            # A home with no coordinates has only its ZIP, where sales with them have neighborhoods.
            short = wanted & is_off_map & (np.isfinite(found.cost).sum(axis=1) < FEWEST_COMPS)
            if short.any():
                compare_within(kind, short, self._zips, self._zips.parts(homes.zip_or_town))
        return found

    @cached_property
    def _zips(self) -> _Division:
        return _Division(self._sales.zip_or_town)

    @cached_property
    def _shapes(self) -> Floats:
        return _shapes(self._sales)

    def _grid(self, kind: str, division: _Division | None = None, part: int = 0) -> _Grid:
        """The sales that may be comps for this type of home: by the map, or in one part by size."""
        key = (kind, division, part)
        if key not in self._grids:
            rows = division.members[part] if division else np.flatnonzero(self._sales.located)
            types = self._sales.type[rows]
            if kind == "land":
                rows = rows[types == "land"]
            elif kind:
                rows = rows[np.isin(types, [kind, "", *_KIN.get(kind, ())])]
            else:
                rows = rows[types != "land"]
            self._grids[key] = _Grid(rows, self._shapes if division else self._map)
        return self._grids[key]

    def _costs(
        self, homes: Columns, profile: Floats, same_area: Mask, until: Floats, rows: Ints
    ) -> tuple[Floats, Floats]:
        sales = self._sales
        theirs = self._profile[rows]
        miles = miles_between(
            homes.lat[:, None], homes.lon[:, None], sales.lat[rows], sales.lon[rows]
        )
        day = sales.day[rows]
        size = sales.size[rows]
        kind = homes.type[0]
        is_unplaced = np.isnan(miles)

        # Squared differences over the traits that both homes have, as one matrix product.
        has = np.isfinite(profile)
        they_have = np.isfinite(theirs)
        mine = np.where(has, profile, 0)
        others = np.where(they_have, theirs, 0)
        cost = np.hstack([mine**2, -2 * mine, has]) @ np.hstack([they_have, others, others**2]).T
        distance = miles / _MILES
        distance[is_unplaced] = _UNKNOWN_MILES
        cost += distance
        cost += np.minimum(until - self._last_day, 0)[:, None] / _DAYS
        is_other_type = (sales.type[rows] != kind) & bool(kind)
        cost += (self._last_day - day) / _DAYS + _OTHER_TYPE * is_other_type
        np.add(cost, _OTHER_AREA, out=cost, where=~same_area)

        ratio = 4.0 if kind == "land" else 2.0
        allowed = (miles <= MAX_MILES) | (is_unplaced & same_area)
        allowed &= (day <= until[:, None]) & (day >= until[:, None] - MAX_DAYS)
        allowed &= (size <= homes.size[:, None] * ratio) & (size >= homes.size[:, None] / ratio)
        allowed &= homes.key[:, None] != sales.key[rows]
        # Rounded, so that the last bits of a matrix product cannot reorder equal sales.
        return np.where(allowed, cost.round(6, out=cost), np.inf), miles


def _lowest(cost: Floats, count: int) -> Ints:
    if cost.shape[1] <= count:
        return np.argsort(cost, axis=1, kind="stable")
    best = np.sort(np.argpartition(cost, count - 1, axis=1)[:, :count], axis=1)
    return np.take_along_axis(
        best, np.argsort(np.take_along_axis(cost, best, 1), axis=1, kind="stable"), 1
    )


def _profile(homes: Columns) -> Floats:
    floor = np.where(homes.land, np.nan, np.log(homes.size) / _LOG_SIZE)
    traits = [homes.traits[name] / step for name, step in _TRAITS.items()]
    return np.column_stack([floor, np.log(homes.traits["lot_sqft"]) / _LOG_LOT, *traits])


def _shapes(homes: Columns) -> Floats:
    """A stand-in for the map, which keeps homes of a size together."""
    return np.column_stack([np.log(homes.size), np.zeros(len(homes))])
