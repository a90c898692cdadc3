"""Points and neighborhoods on the map, and a name for a neighborhood that a person can place."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from statistics import median
from typing import NamedTuple

MILES_PER_DEGREE = 69.1
CENTRAL_SHARE = 0.4  # of the typical home's distance from the center of its town
NAMED_SHARE = 0.15  # of a neighborhood's homes, for their town to be in its name
_COMPASS = ("east", "northeast", "north", "northwest", "west", "southwest", "south", "southeast")
_STREET = re.compile(r"\d\S*\s+(?:1/2\s+)?(.+?)\s*(?:[,#]|\b(?:unit|apt|ste|spc|lot)\b|$)", re.I)


class Point(NamedTuple):
    lat: float
    lon: float
    address: str | None = None
    city: str | None = None
    zip: str | None = None


class Neighborhood(NamedTuple):
    name: str
    lat: float  # of its center
    lon: float


def offset(start: Point, end: Point) -> tuple[float, float]:
    """Give the miles east and north from one point to another."""
    east = (end.lon - start.lon) * math.cos(math.radians(start.lat))
    return east * MILES_PER_DEGREE, (end.lat - start.lat) * MILES_PER_DEGREE


def center_of(points: Sequence[Point]) -> Point:
    """Find the middle of some points. A few that are wrongly placed do not move it."""
    lat = median(point.lat for point in points)
    lon = median(point.lon for point in points)
    return Point(round(lat, 6), round(lon, 6))


def name(members: Sequence[Point], everyone: Sequence[Point], taken: Set[str]) -> str:
    """Name a neighborhood, as in "South Chapel Hill near Highgrove Dr".

    A name has no comma, since people list several with commas between them.
    """
    cities = [_tidy(point.city) for point in members if point.city]
    main_cities = [
        city for city in _by_frequency(cities) if cities.count(city) >= NAMED_SHARE * len(cities)
    ]
    city = next(iter(_by_frequency(point.city for point in members)), None)
    town = [point for point in everyone if point.city == city] or everyone
    town_center = center_of(town)
    east, north = offset(town_center, center_of(members))
    miles = math.hypot(east, north)
    direction = _COMPASS[round(math.atan2(north, east) / (math.pi / 4)) % 8]
    typical = median(math.hypot(*offset(town_center, point)) for point in town)
    side = "central" if miles <= CENTRAL_SHARE * typical else direction

    town_name = _tidy(city) if city else None
    streets = _by_frequency(_street(point.address) for point in members)
    if len(main_cities) > 1:  # one town's name would be wrong for many of its homes
        place = "/".join(main_cities[:3])
    elif not streets and side != "central":
        hub = f"central {town_name}" if town_name else "the town center"
        place = f"{miles:.1f} mi {direction} of {hub}"
    elif town_name and len(town) <= 1.5 * len(members):  # it is most of a small town
        place = town_name
    elif town_name:
        place = f"{side.capitalize()} {town_name}"
    else:
        place = "Town center" if side == "central" else f"{side.capitalize()} side"

    choices = [f"{place} near {street}" for street in streets] or [place]
    choices += [f"{choices[0]} {number}" for number in range(2, len(taken) + 2)]
    used = {other.casefold() for other in taken}
    return next(choice for choice in choices if choice.casefold() not in used)


def _street(address: str | None) -> str | None:
    found = _STREET.match(address or "")
    return _tidy(found[1]) if found else None


def _tidy(text: str) -> str:
    words = text.replace(",", " ").split()
    return " ".join(
        word.capitalize() if word.isupper() and word not in ("NE", "NW", "SE", "SW") else word
        for word in words
    )


def _by_frequency(values: Iterable[str | None]) -> list[str]:
    counts = Counter(value for value in values if value)
    return sorted(counts, key=lambda value: (-counts[value], value))
