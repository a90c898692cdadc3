"""OpenStreetMap: drive times from OSRM, and what is nearby from Overpass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.sources.atlas import Drive, Spot
from connectors.sources.cells import words
from connectors.sources.parts import probe_all
from connectors.sources.point import PROBE, Point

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
        """Neither service looks up addresses."""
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
        if [len(row) for row in (*table.durations, *table.distances)] != [len(ends) + 1] * 2:
            raise reply.unparsed("its table is not the one asked for")
        legs = zip(table.durations[0][1:], table.distances[0][1:], strict=True)
        return [None if seconds is None else Drive(seconds, metres) for seconds, metres in legs]

    async def spots(
        self, client: Client, origin: Point, metres: int
    ) -> Mapping[str, Sequence[Spot]]:
        around = f"(around:{metres},{origin.lat:.6f},{origin.lon:.6f})"
        wanted = "".join(f'nwr["{tag}"="{value}"]{around};' for tag, value in _TAGS.values())
        reply = await client.post(
            self.overpass_url, form={"data": f"[out:json][timeout:25];({wanted});out center;"}
        )
        found = reply.read(_Elements)
        # Overpass reports a query that it gave up on inside a 200, beside whatever it had found by then.
        if "error" in found.remark:
            raise SourceFailed(
                f"{reply.host} gave up on the query ({reply.quote(found.remark)}). Try again later."
            )
        spots: dict[str, list[Spot]] = {amenity: [] for amenity in _TAGS}
        for element in found.elements:
            at = element.center or element
            for amenity, (tag, value) in _TAGS.items():
                if element.tags.get(tag) == value and at.lat is not None and at.lon is not None:
                    spots[amenity].append(
                        Spot(words(element.tags.get("name")), Point(at.lat, at.lon))
                    )
        return spots

    async def probe(self, client: Client) -> None:
        await probe_all(
            [
                ("OSRM", lambda: self.drives(client, PROBE, [PROBE])),
                ("Overpass", lambda: self.spots(client, PROBE, 1)),
            ]
        )
