"""A place that a household goes to, and how far a home is from it."""

import math
import re
from dataclasses import dataclass

from agents.board.entry import Entry
from agents.errors import BadInput
from brain.wiki.text import clip, one_line

EARTH_MILES = 3958.8
EXAMPLE = "work=41.8789,-87.6359"
_NAME = re.compile(r"\w[\w '’.&-]{0,39}")
_POINT = re.compile(r"\(?([-+]?[0-9]+(?:\.[0-9]+)?) ?[, ] ?([-+]?[0-9]+(?:\.[0-9]+)?)\)?")


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    lat: float
    lon: float
    address: str | None = None  # where it was given as one
    found_by: str | None = None  # the geocoder that its address was sent to, if it was


def is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text))


def split(text: str) -> tuple[str, str]:
    """Split `NAME=WHERE` into a checked name, and a point or address still to be read."""
    before, _, after = one_line(text).partition("=")
    name = before.strip()
    where = after.strip()
    if not is_name(name) or not where:
        raise BadInput(
            f"{clip(text, 80)!r} is not a place. Give a short name, then a latitude and "
            f"longitude or an address: {EXAMPLE}."
        )
    return name, where


def at_point(name: str, where: str) -> Place | None:
    """Read `LAT,LON`. Anything else, such as an address, gives None."""
    point = _POINT.fullmatch(where.replace("−", "-"))
    if not point:
        return None
    lat = float(point[1])
    lon = float(point[2])
    if abs(lat) > 90 or abs(lon) > 180:
        raise BadInput(
            f"{clip(where, 80)} is not on the map. Give the latitude (-90 to 90) first, "
            f"then the longitude: {EXAMPLE}."
        )
    return Place(name, lat, lon)


def miles(home: Entry, place: Place) -> float | None:
    """Measure the straight line from a home to a place, to a tenth of a mile."""
    if home.lat is None or home.lon is None:
        return None
    north = math.sin(math.radians(home.lat - place.lat) / 2)
    east = math.sin(math.radians(home.lon - place.lon) / 2)
    narrowing = math.cos(math.radians(home.lat)) * math.cos(math.radians(place.lat))
    chord = math.sqrt(north * north + narrowing * east * east)
    return round(2 * EARTH_MILES * math.asin(min(chord, 1.0)), 1)
