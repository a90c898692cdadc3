"""The USDA soil survey's map unit at one point of a home."""

from collections.abc import Iterator, Mapping

from pydantic import BaseModel, ConfigDict

from connectors.cells import listed, words
from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.options import Address, Options
from connectors.point import PROBE, Point
from connectors.records import Fact, Harvest
from connectors.source import Source
from connectors.target import Target, unlocated

# The service has no bind parameters; only formatted floats go in.
_QUERY = (
    "SELECT u.mukey, u.muname, u.farmlndcl, g.niccdcd, g.iccdcd, g.engstafdcd, g.drclassdcd "
    "FROM mapunit u LEFT JOIN muaggatt g ON g.mukey = u.mukey "
    "WHERE u.mukey IN (SELECT mukey FROM "
    "SDA_Get_Mukey_from_intersection_with_WktWgs84('point({lon:.6f} {lat:.6f})')) "
    "ORDER BY u.mukey"
)
Unit = Mapping[str, str | None]


class SoilOptions(Options):
    url: Address = "https://sdmdataaccess.sc.egov.usda.gov/Tabular/post.rest"


class _Result(BaseModel):
    # No rows is `{}`, so any other object without a table must not pass for that.
    model_config = ConfigDict(extra="forbid")
    Table: list[list[str | None]] = []


class Soils(Source[SoilOptions]):
    name = "soils"
    tier = 2
    gives = "soil, farmland class and septic rating"
    topics = ("soils",)
    credit = "USDA NRCS Soil Survey"
    options_type = SoilOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        location = target.location
        if location is None:
            return unlocated("soils", "unit", "its soil")
        units = await self._units(client, location.point)
        name = units[0]["muname"] if units else None
        if not name or "no digital data" in name.lower():
            text = f"The soil survey has not mapped {location.name}."
            return Harvest.of(Fact("soils", "unit", text))
        sentences = _sentences(units[0], location.name)
        return Harvest.of(*(Fact("soils", key, text) for key, text in sentences))

    async def probe(self, client: Client) -> None:
        await self._units(client, PROBE)

    async def _units(self, client: Client, point: Point) -> list[Unit]:
        query = _QUERY.format(lat=point.lat, lon=point.lon)
        reply = await client.post(
            self.options.url, json={"query": query, "format": "JSON+COLUMNNAME"}
        )
        if "daily maintenance" in reply.text.lower():
            raise SourceFailed(
                f"{reply.host} is down for its daily maintenance. Try again after 00:45 US Central."
            )
        table = reply.read(_Result).Table if reply.body.strip() else []
        if not table:
            return []
        header, *rows = table
        if "muname" not in header or any(len(row) != len(header) for row in rows):
            raise reply.unparsed("its table is not the one asked for")
        return [dict(zip(map(str, header), map(words, row), strict=True)) for row in rows]


def _sentences(unit: Unit, where: str) -> Iterator[tuple[str, str]]:
    """Yield each fact's key and text."""
    drained = unit.get("drclassdcd")
    drainage = f", mostly {drained.lower()}" if drained else ""
    yield "unit", f"The soil at {where} is mapped as {unit['muname']}{drainage}."
    if farmland := unit.get("farmlndcl"):
        yield "farmland", f'Its farmland class is "{farmland}".'
    ways = {"iccdcd": "with irrigation", "niccdcd": "without irrigation"}
    if classes := [f"{unit[column]} {way}" for column, way in ways.items() if unit.get(column)]:
        scale = "where 1 is best for crops and 8 is worst"
        yield "capability", f"Its land capability class is {listed(classes)}, {scale}."
    if septic := unit.get("engstafdcd"):
        caution = "Only a test on the site can settle that."
        yield "septic", f'For a septic field the survey says "{septic}". {caution}'
