"""What a map provider is asked, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from connectors.http import Client
from connectors.point import Point

AMENITIES = ("grocery store", "school", "hospital", "park", "trailhead")


@dataclass(frozen=True, slots=True)
class Drive:
    seconds: float
    meters: float | None


@dataclass(frozen=True, slots=True)
class Spot:
    name: str | None
    point: Point


class MapProvider(Protocol):
    credit: str

    async def find(self, client: Client, address: str) -> Point | None: ...

    async def drives(
        self, client: Client, origin: Point, ends: Sequence[Point]
    ) -> list[Drive | None]:
        """Give a drive for each end, in order: None where there is no route."""

    async def spots(
        self, client: Client, origin: Point, meters: int
    ) -> Mapping[str, Sequence[Spot]]:
        """Give candidates for the nearest of each of AMENITIES."""

    async def probe(self, client: Client) -> None: ...
