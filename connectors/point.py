"""A point on the map, and how far it is from another."""

import math
from typing import NamedTuple

METERS_PER_MILE = 1609.344
_EARTH_MILES = 3958.8


class Point(NamedTuple):
    lat: float
    lon: float

    def miles_to(self, other: "Point") -> float:
        north = math.sin(math.radians(other.lat - self.lat) / 2)
        east = math.sin(math.radians(other.lon - self.lon) / 2)
        narrowing = math.cos(math.radians(self.lat)) * math.cos(math.radians(other.lat))
        chord = math.sqrt(north**2 + narrowing * east**2)
        return 2 * _EARTH_MILES * math.asin(min(1.0, chord))

    @property
    def lon_lat(self) -> str:
        return f"{self.lon:.6f},{self.lat:.6f}"


# Probes need a point that the national and the Colorado services all cover: downtown Paonia.
PROBE = Point(38.8683, -107.5920)
