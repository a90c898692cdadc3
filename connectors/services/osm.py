"""OpenStreetMap: drive times from OSRM, and what is nearby from Overpass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from connectors.cells import words
from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.parts import probe_all
from connectors.point import PROBE, Point
from connectors.services.map_provider import Drive, Spot

# Overpass bans an address that overlaps its requests, or comes back sooner after a 429.
OVERPASS_PAUSE_SECONDS = 30
_TAGS = {
    "grocery store": ("shop", "supermarket"),
    "school": ("amenity", "school"),
    "hospital": ("amenity", "hospital"),
    "park": ("leisure", "park"),
    "trailhead": ("highway", "trailhead"),
}


class _Table(BaseModel):
    code: str
    durations: list[list[float | None]] = []
    distances: list[list[float | None]] = []


class _Position(BaseModel):
    lat: float | None = None
    lon: float | None = None


class _Element(_Position):
    center: _Position | None = None
    tags: dict[str, str] = {}


class _Elements(BaseModel):
    elements: list[_Element]
    remark: str = ""


@dataclass
class OpenStreetMap:
    osrm_url: str
    overpass_url: str
    credit = "© OpenStreetMap contributors"

    async def find(self, client: Client, address: str) -> Point | None:
        """Find nothing, since neither service looks up addresses."""
        return None

    async def drives(
        self, client: Client, origin: Point, ends: Sequence[Point]
    ) -> list[Drive | None]:
        path = ";".join(point.lon_lat for point in (origin, *ends))
        reply = await client.get(
            f"{self.osrm_url}/table/v1/driving/{path}?sources=0&annotations=duration,distance",
            accept=[400],
        )
        table = reply.read(_Table)
        if table.code in ("NoTable", "NoSegment"):
            return [None] * len(ends)
        if table.code != "Ok":
            raise reply.failure()
        widths = [len(row) for row in (*table.durations, *table.distances)]
        if widths != [len(ends) + 1, len(ends) + 1]:
            raise reply.unparsed("its table is not the one asked for")
        legs = zip(table.durations[0][1:], table.distances[0][1:], strict=True)
        return [None if seconds is None else Drive(seconds, meters) for seconds, meters in legs]

    async def spots(
        self, client: Client, origin: Point, meters: int
    ) -> Mapping[str, Sequence[Spot]]:
        around = f"(around:{meters},{origin.lat:.6f},{origin.lon:.6f})"
        wanted = "".join(f'nwr["{tag}"="{value}"]{around};' for tag, value in _TAGS.values())
        reply = await client.post(
            self.overpass_url,
            form={"data": f"[out:json][timeout:25];({wanted});out center;"},
            one_at_a_time=True,
            pause_when_throttled=OVERPASS_PAUSE_SECONDS,
        )
        found = reply.read(_Elements)
        # Overpass reports a query that it gave up on inside a 200, beside what it had found.
        if "error" in found.remark:
            why = reply.quote(found.remark)
            raise SourceFailed(f"{reply.host} gave up on the query ({why}). Try again later.")
        spots: dict[str, list[Spot]] = {amenity: [] for amenity in _TAGS}
        for element in found.elements:
            at = element.center or element
            if at.lat is None or at.lon is None:
                continue
            spot = Spot(words(element.tags.get("name")), Point(at.lat, at.lon))
            for amenity, (tag, value) in _TAGS.items():
                if element.tags.get(tag) == value:
                    spots[amenity].append(spot)
        return spots

    async def probe(self, client: Client) -> None:
        await probe_all(
            [
                ("OSRM", lambda: self.drives(client, PROBE, [PROBE])),
                ("Overpass", lambda: self.spots(client, PROBE, 1)),
            ]
        )
