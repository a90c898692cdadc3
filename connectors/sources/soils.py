"""The USDA soil survey's map unit at a home's map point."""

from collections.abc import Iterator, Mapping

from pydantic import BaseModel, ConfigDict

from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.records import Fact, Harvest
from connectors.source import Target
from connectors.sources.base import Address, Connector, Options
from connectors.sources.cells import listed, words
from connectors.sources.point import PROBE, Point, locate, unlocated

# The service has no bind parameters; only formatted floats go in.
_QUERY = (
    "SELECT u.mukey, u.muname, u.farmlndcl, g.niccdcd, g.iccdcd, g.engstafdcd, g.drclassdcd "
    "FROM mapunit u LEFT JOIN muaggatt g ON g.mukey = u.mukey "
    "WHERE u.mukey IN (SELECT mukey FROM SDA_Get_Mukey_from_intersection_with_WktWgs84('point({lon:.6f} {lat:.6f})')) "
    "ORDER BY u.mukey"
)
Unit = Mapping[str, str | None]


class SoilOptions(Options):
    url: Address = "https://sdmdataaccess.sc.egov.usda.gov/Tabular/post.rest"


class _Result(BaseModel):
    # No rows is `{}`, so any other object without a table must not pass for that.
    model_config = ConfigDict(extra="forbid")
    Table: list[list[str | None]] = []


class Soils(Connector[SoilOptions]):
    name = "soils"
    tier = 2
    topics = ("soils",)
    credit = "USDA NRCS Soil Survey"
    shape = SoilOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        point = locate(target)
        if point is None:
            return unlocated("soils", "unit", "its soil")
        units = await self._units(client, point)
        if not units or not units[0]["muname"] or "no digital data" in units[0]["muname"].lower():
            return Harvest(
                facts=(
                    Fact("soils", "unit", "The soil survey has not mapped this home's map point."),
                )
            )
        return Harvest(facts=tuple(Fact("soils", key, text) for key, text in _sentences(units[0])))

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
        return [
            {str(name): words(cell) for name, cell in zip(header, row, strict=True)} for row in rows
        ]


def _sentences(unit: Unit) -> Iterator[tuple[str, str]]:
    drainage = f", mostly {drained.lower()}" if (drained := unit.get("drclassdcd")) else ""
    yield "unit", f"The soil at this home's map point is mapped as {unit['muname']}{drainage}."
    if farmland := unit.get("farmlndcl"):
        yield "farmland", f'Its farmland class is "{farmland}".'
    ways = (("iccdcd", "with irrigation"), ("niccdcd", "without irrigation"))
    if classes := [f"{unit[column]} {way}" for column, way in ways if unit.get(column)]:
        yield (
            "capability",
            f"Its land capability class is {listed(classes)}, where 1 is best for crops and 8 is worst.",
        )
    if septic := unit.get("engstafdcd"):
        yield (
            "septic",
            f'For a septic field the survey says "{septic}". Only a test on the site can settle that.',
        )
