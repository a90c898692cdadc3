"""FEMA's flood zone at a home's map point."""

from collections.abc import Mapping
from datetime import date, timedelta
from functools import partial
from typing import Any

from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.records import Fact, Harvest
from connectors.source import Target
from connectors.sources import arcgis
from connectors.sources.base import Base, Connector, Options
from connectors.sources.cells import number, positive, words
from connectors.sources.point import PROBE, Point, locate, unlocated

_UNMAPPED = "FEMA has no digital flood map at this home's map point. It is unmapped, which does not mean safe."
_DAY_MS = 86_400_000


class FloodOptions(Options):
    url: Base = "https://hazards.fema.gov/arcgis/rest/services/public/NFHL/MapServer"
    zones_layer: int = 28
    panels_layer: int = 3


class Flood(Connector[FloodOptions]):
    name = "flood"
    tier = 2
    topics = ("flood",)
    credit = "FEMA National Flood Hazard Layer"
    shape = FloodOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        point = locate(target)
        if point is None:
            return unlocated("flood", "zone", "its flood zone")
        fact = partial(Fact, "flood", "zone", url=self._zones_url)
        zones = await self._zones(client, point)
        if not zones:
            return Harvest(facts=(fact(_UNMAPPED),))
        # A point on a boundary touches several zones.
        _, text = max(map(_reading, zones))
        try:
            effective = await self._effective(client, point, target.today)
        except SourceFailed as error:
            return Harvest(
                facts=(fact(text),), warnings=(f"The flood map's date is missing: {error}",)
            )
        return Harvest(facts=(fact(text, effective),))

    async def probe(self, client: Client) -> None:
        await self._zones(client, PROBE)

    @property
    def _zones_url(self) -> str:
        return f"{self.options.url}/{self.options.zones_layer}"

    async def _zones(self, client: Client, point: Point) -> list[dict[str, Any]]:
        query = {**arcgis.at(point), "outFields": "FLD_ZONE,ZONE_SUBTY,SFHA_TF,STATIC_BFE,LEN_UNIT"}
        return await arcgis.rows(client, self._zones_url, query, "FLD_ZONE")

    async def _effective(self, client: Client, point: Point, today: date) -> date | None:
        layer = f"{self.options.url}/{self.options.panels_layer}"
        panels = await arcgis.rows(
            client, layer, {**arcgis.at(point), "outFields": "FIRM_PAN,EFF_DATE"}, "EFF_DATE"
        )
        epoch = date(1970, 1, 1)
        days = [ms // _DAY_MS for panel in panels if (ms := positive(panel["EFF_DATE"]))]
        # A panel that is not yet in force is dated in the year 9999.
        return max(
            (epoch + timedelta(day) for day in days if day <= (today - epoch).days), default=None
        )


def _reading(row: Mapping[str, Any]) -> tuple[int, str]:
    """How bad a zone is, and what it means."""
    zone = (words(row["FLD_ZONE"]) or "").upper()
    subtype = (words(row.get("ZONE_SUBTY")) or "").upper()
    lead = f"This home's map point is in flood zone {zone}"
    rest = " Other parts of the lot may differ."
    if zone in ("", "AREA NOT INCLUDED"):
        return 0, _UNMAPPED
    if zone == "OPEN WATER":
        return (
            4,
            "This home's map point falls on open water on FEMA's map, so the point itself may be wrong.",
        )
    if row.get("SFHA_TF") == "T" or zone.startswith(("A", "V")):
        floodway = "FLOODWAY" in subtype
        text = f"{lead}, the floodplain with a 1% chance of flooding each year{', in a floodway' if floodway else ''}."
        elevation = number(row.get("STATIC_BFE"))
        unit = words(row.get("LEN_UNIT"))
        if elevation is not None and elevation != -9999 and unit:
            text += f" The base flood elevation is {elevation:,g} {unit.lower()}."
        return 5 + floodway, text + rest
    if zone == "D":
        return 3, f"{lead}: flooding is possible, but FEMA has not determined the hazard."
    if "0.2 PCT" in subtype:
        return 3, f"{lead}, a moderate hazard with a 0.2% chance of flooding each year.{rest}"
    if "MINIMAL" in subtype:
        return 1, f"{lead}, which FEMA maps as a minimal hazard.{rest}"
    detail = f" ({subtype.lower()})" if subtype else ""
    return 2, f"{lead}{detail}, which FEMA does not class as a special flood hazard area.{rest}"
