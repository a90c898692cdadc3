"""Where a home is, and how far it is from other things."""

import math
from typing import NamedTuple

from connectors.records import Fact, Harvest
from connectors.source import Target

METRES_PER_MILE = 1609.344
_EARTH_MILES = 3958.8


class Point(NamedTuple):
    lat: float
    lon: float

    def miles_to(self, other: "Point") -> float:
        lat = math.radians(self.lat)
        other_lat = math.radians(other.lat)
        east = math.sin(math.radians(other.lon - self.lon) / 2)
        chord = math.sin((other_lat - lat) / 2) ** 2 + math.cos(lat) * math.cos(other_lat) * east**2
        return 2 * _EARTH_MILES * math.asin(min(1.0, math.sqrt(chord)))

    @property
    def lon_lat(self) -> str:
        return f"{self.lon:.6f},{self.lat:.6f}"


# Probes need a point that the national and the Colorado services all cover: downtown Paonia.
PROBE = Point(38.8683, -107.5920)


def locate(target: Target) -> Point | None:
    for place in (target.home, target.parcel):
        if place and place.lat is not None and place.lon is not None:
            return Point(place.lat, place.lon)
    return None


def unlocated(topic: str, key: str, subject: str) -> Harvest:
    """`key` is that of the source's main fact, so that a later fetch with coordinates replaces this one."""
    return Harvest(
        facts=(
            Fact(topic, key, f"This home has no coordinates, so {subject} could not be looked up."),
        )
    )
