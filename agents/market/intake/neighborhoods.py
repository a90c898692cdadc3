"""Neighborhoods for homes whose source names none. Pure.

Such a home takes the area of the homes around it. Where none of those has one either, the town is
divided. Each import adds to the map and changes nothing on it, so a home keeps its neighborhood.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from agents.market.intake.places import Neighborhood, Point
from agents.market.observed.trails import Said

ONE_ZIP_SHARE = 0.8


@dataclass
class Map:
    neighborhoods: list[Neighborhood] = field(default_factory=list)
    areas: dict[str, str] = field(default_factory=dict)  # what the map has given, by listing
    _points: dict[str, Point] = field(default_factory=dict)
    _stated: dict[str, str] = field(default_factory=dict)

    def add(self, observed: Iterable[tuple[str, Said]]) -> None:
        """Put homes on the map, each where it was first seen."""
        for listing, clues in observed:
            if "area" in clues:
                self._stated.setdefault(listing, clues["area"])
            if "lat" in clues and "lon" in clues and listing not in self._points:
                address = clues.get("address")
                place = Point(
                    clues["lat"], clues["lon"], address, clues.get("city"), clues.get("zip")
                )
                self._points[listing] = place

    def fill(self) -> dict[str, str]:
        """Give an area to each home that lacks one and can have one. Return those given."""
        points = self._points
        lacking = {
            listing: point
            for listing, point in points.items()
            if listing not in self._stated and listing not in self.areas
        }
        named = [(points[key], area) for key, area in self._stated.items() if key in points]
        dividable = _dividable(lacking)
        if not lacking or not (named or dividable):
            return {}
        from agents.market.intake import dividing  # it loads numpy

        given = dividing.borrow(lacking, named)
        left = {listing: point for listing, point in dividable.items() if listing not in given}
        self.neighborhoods += dividing.draw(left, self.neighborhoods, list(points.values()))
        given |= dividing.nearest(left, self.neighborhoods)
        self.areas |= given
        return given


def _dividable(points: dict[str, Point]) -> dict[str, Point]:
    """Leave out homes with a ZIP and no street to be named for, unless ZIPs divide nothing."""
    zips = Counter(point.zip for point in points.values())
    if zips and max(zips.values()) >= ONE_ZIP_SHARE * len(points):
        return points
    return {listing: point for listing, point in points.items() if point.address or not point.zip}


def bears_on_map(clues: Said) -> bool:
    return "lat" in clues or "area" in clues
