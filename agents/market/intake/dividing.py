"""The geometry of neighborhoods: borrowing an area from nearby homes, and dividing a town. Pure."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from agents.market.intake import places
from agents.market.intake.places import MILES_PER_DEGREE, Neighborhood, Point

Miles = NDArray[np.float64]  # a row of (east, north) for each point
Indexes = NDArray[np.intp]

VOTERS = 5
NEXT_DOOR_MILES = 0.5  # one named home this near is enough to go by
AROUND_MILES = 1.5  # out to here it takes three
FEWEST_HOMES = 15
MOST_HOMES = 600
COMPACT_MILES = 0.5  # half of a neighborhood's homes are this near its center, if it has enough
INSIDE_MILES = 1.0
FARTHEST_MILES = 3.0


def _miles(points: Sequence[Point | Neighborhood], lat: float) -> Miles:
    degrees: Miles = np.array([(point.lon, point.lat) for point in points]).reshape(-1, 2)
    return degrees * (math.cos(math.radians(lat)) * MILES_PER_DEGREE, MILES_PER_DEGREE)


def _distances(many: Miles, one: Miles) -> Miles:
    found: Miles = np.hypot(many[:, 0] - one[0], many[:, 1] - one[1])
    return found


def borrow(lacking: Mapping[str, Point], named: Sequence[tuple[Point, str]]) -> dict[str, str]:
    """Give each home the area of its nearest named neighbors, the nearer counting for more."""
    if not named:
        return {}
    named = sorted(named, key=lambda pair: (pair[0].lat, pair[0].lon, pair[1]))
    lat = named[len(named) // 2][0].lat
    voters = _miles([point for point, _ in named], lat)
    homes = _miles(list(lacking.values()), lat)
    starts = np.searchsorted(voters[:, 1], homes[:, 1] - AROUND_MILES)
    ends = np.searchsorted(voters[:, 1], homes[:, 1] + AROUND_MILES)
    given = {}
    for listing, home, start, end in zip(lacking, homes, starts, ends, strict=True):
        miles = _distances(voters[start:end], home)
        around = np.flatnonzero(miles <= AROUND_MILES)
        closest = around[np.argsort(miles[around], kind="stable")[:VOTERS]]
        if len(closest) >= 3 or (len(closest) and miles[closest[0]] <= NEXT_DOOR_MILES):
            votes: dict[str, float] = defaultdict(float)
            for index in closest:
                votes[named[start + index][1]] += 1 / (miles[index] + 0.02)
            given[listing] = max(votes, key=votes.__getitem__)
    return given


def _closest(points: Sequence[Point], centers: Sequence[Neighborhood]) -> tuple[Indexes, Miles]:
    """Find each point's nearest center, and the miles to it."""
    index = np.zeros(len(points), dtype=np.intp)
    least = np.full(len(points), np.inf)
    if centers:
        homes = _miles(points, centers[0].lat)
        for number, center in enumerate(_miles(centers, centers[0].lat)):
            miles = _distances(homes, center)
            index[miles < least] = number
            least = np.minimum(least, miles)
    return index, least


def nearest(homes: Mapping[str, Point], drawn: Sequence[Neighborhood]) -> dict[str, str]:
    """Put each home in the neighborhood whose center is nearest, unless that is far."""
    index, miles = _closest(list(homes.values()), drawn)
    return {
        listing: drawn[number].name
        for listing, number, distance in zip(homes, index, miles, strict=True)
        if distance <= FARTHEST_MILES
    }


def draw(
    homes: Mapping[str, Point], drawn: Sequence[Neighborhood], everyone: Sequence[Point]
) -> list[Neighborhood]:
    """Draw new neighborhoods for the homes that are outside those already drawn."""
    points = list(homes.values())
    _, miles = _closest(points, drawn)
    points = [point for point, away in zip(points, miles, strict=True) if away > INSIDE_MILES]
    if len(points) < (FEWEST_HOMES if drawn else 2 * FEWEST_HOMES):
        return []
    spots = _miles(points, places.center_of(points).lat)
    whole = np.arange(len(points))
    # One neighborhood that is the whole town would say nothing, so the first map has two or more.
    parts = [whole] if drawn else _halves(spots, whole)
    groups = [group for part in parts for group in _divide(spots, part)]

    centers = []
    for group in groups:
        center = places.center_of([points[index] for index in group])
        radius = _radius(spots[group])
        is_new_ground = _closest([center], drawn)[1][0] > FARTHEST_MILES
        if radius <= (FARTHEST_MILES if is_new_ground else COMPACT_MILES):
            centers.append(Neighborhood("", center.lat, center.lon))

    index, _ = _closest(points, centers)
    taken = {neighborhood.name for neighborhood in drawn}
    found = []
    for number, unnamed in enumerate(centers):
        if members := [points[member] for member in np.flatnonzero(index == number)]:
            found.append(unnamed._replace(name=places.name(members, everyone, taken)))
            taken.add(found[-1].name)
    return found


def _radius(spots: Miles) -> float:
    return float(np.median(_distances(spots, np.median(spots, axis=0))))


def _divide(spots: Miles, group: Indexes) -> list[Indexes]:
    is_compact = _radius(spots[group]) <= COMPACT_MILES and len(group) <= MOST_HOMES
    if is_compact or len(group) < 2 * FEWEST_HOMES:
        return [group]
    return [part for half in _halves(spots, group) for part in _divide(spots, half)]


def _halves(spots: Miles, group: Indexes) -> list[Indexes]:
    """Split homes in two: across their longer side at first, then along any natural gap."""
    own = spots[group]
    low, high = np.percentile(own, [10, 90], axis=0)
    order = np.argsort(own[:, np.argmax(high - low)], kind="stable")
    is_first = np.zeros(len(group), dtype=bool)
    is_first[order[: len(group) // 2]] = True
    for _ in range(10):
        to_first = _distances(own, np.median(own[is_first], axis=0))
        to_second = _distances(own, np.median(own[~is_first], axis=0))
        moved = to_first < to_second
        if not FEWEST_HOMES <= moved.sum() <= len(group) - FEWEST_HOMES:
            break
        is_first = moved
    return [group[is_first], group[~is_first]]
