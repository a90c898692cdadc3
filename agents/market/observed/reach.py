"""Which homes a download of homes for sale would have held, judged by those that it does hold."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from brain.db.protocol import Row
from connectors.records import Listing

# The home that has gone may have been the priciest or the farthest, so each range is stretched.
ASK_MARGIN = 0.15
MAP_MARGIN = 0.1  # of the map's width
FEW_HOMES = 4  # as many as may sell in one small place in a week


@dataclass(frozen=True)
class Reach:
    places: Mapping[str, int]  # how many homes it has in each ZIP, or else town
    statuses: frozenset[str]
    types: frozenset[str]
    ranges: Mapping[str, tuple[float, float]]  # of ask, beds, lat and lon

    @classmethod
    def of(cls, listings: Sequence[Listing]) -> "Reach | None":
        homes = [home for home in listings if home.status in ("for_sale", "pending")]
        if not homes:
            return None
        ranges = {}
        for name in ("ask", "beds", "lat", "lon"):
            if values := [value for home in homes if (value := getattr(home, name)) is not None]:
                ranges[name] = _stretched(name, min(values), max(values))
        return cls(
            Counter(_place(home.zip, home.city) for home in homes),
            frozenset(home.status for home in homes),
            frozenset(home.type for home in homes if home.type),
            ranges,
        )

    def covers(self, home: Row, earlier: "Reach | None") -> bool:
        """Say whether this download should have held a home that the `earlier` one did."""
        place = _place(home["zip"], home["city"])
        if place not in self.places or (earlier and self._is_thinner(earlier, place)):
            return False
        if home["status"] not in self.statuses:
            return False
        if home["type"] and self.types and home["type"] not in self.types:
            return False
        return all(
            low <= home[name] <= high
            for name, (low, high) in self.ranges.items()
            if home[name] is not None
        )

    def _is_thinner(self, earlier: "Reach", place: str) -> bool:
        """Say whether this has so many fewer homes there that it is a sample, or a narrower search."""
        here = self.places[place]
        before = earlier.places.get(place, 0)
        if here * 2 >= before:
            return False
        has_halved = sum(self.places.values()) * 2 < sum(earlier.places.values())
        return has_halved or before - here > FEW_HOMES


def _place(zip: str | None, city: str | None) -> str:
    return zip or (city or "").casefold()


def _stretched(name: str, low: float, high: float) -> tuple[float, float]:
    if name == "ask":
        return low * (1 - ASK_MARGIN), high * (1 + ASK_MARGIN)
    if name == "beds":  # people search for at least so many, and seldom for at most
        return low, 99
    margin = (high - low) * MAP_MARGIN
    return low - margin, high + margin
