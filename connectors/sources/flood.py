"""FEMA's flood zone at one point of a home."""

from collections.abc import Mapping
from datetime import date
from enum import IntEnum, auto
from functools import partial
from typing import Any

from connectors.cells import any_day, capitalized, number, words
from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.options import BaseAddress, Options
from connectors.point import PROBE, Point
from connectors.records import Fact, Harvest
from connectors.services import arcgis
from connectors.source import Source
from connectors.target import Target, unlocated

_REST_OF_LOT = "Other parts of the lot may differ."
_LOWEST_ELEVATION = -1000  # -9999 and -8888 stand for none


class _Hazard(IntEnum):
    """How bad a zone is."""

    UNMAPPED = auto()
    MINIMAL = auto()
    NOT_SPECIAL = auto()
    MODERATE = auto()
    OPEN_WATER = auto()
    FLOODPLAIN = auto()
    FLOODWAY = auto()


class FloodOptions(Options):
    url: BaseAddress = "https://hazards.fema.gov/arcgis/rest/services/public/NFHL/MapServer"
    zones_layer: int = 28
    panels_layer: int = 3


class Flood(Source[FloodOptions]):
    name = "flood"
    tier = 2
    gives = "the FEMA flood zone"
    topics = ("flood",)
    credit = "FEMA National Flood Hazard Layer"
    options_type = FloodOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        location = target.location
        if location is None:
            return unlocated("flood", "zone", "its flood zone")
        point = location.point
        where = f"{location.name} ({point.lat:.5f}, {point.lon:.5f})"
        fact = partial(Fact, "flood", "zone", url=self._zones_url)
        zones = await self._zones(client, point)
        if not zones:
            return Harvest.of(fact(_unmapped(where)))
        # A point on a boundary touches several zones.
        _, text = max(_reading(zone, where) for zone in zones)
        if location.is_estimated:
            text += " The point was estimated from the address, and the house may be far from it."
        try:
            effective = await self._effective(client, point, target.today)
        except SourceFailed as error:
            warning = f"The flood map's date is missing: {error}"
            return Harvest(facts=(fact(text),), warnings=(warning,))
        return Harvest.of(fact(text, effective))

    async def probe(self, client: Client) -> None:
        await self._zones(client, PROBE)

    @property
    def _zones_url(self) -> str:
        return f"{self.options.url}/{self.options.zones_layer}"

    async def _zones(self, client: Client, point: Point) -> list[dict[str, Any]]:
        query = {**arcgis.at(point), "outFields": "FLD_ZONE,ZONE_SUBTY,SFHA_TF,STATIC_BFE,LEN_UNIT"}
        return await arcgis.rows(client, self._zones_url, query, "FLD_ZONE")

    async def _effective(self, client: Client, point: Point, today: date) -> date | None:
        """Find the day on which the map took effect."""
        layer = f"{self.options.url}/{self.options.panels_layer}"
        query = {**arcgis.at(point), "outFields": "FIRM_PAN,EFF_DATE"}
        panels = await arcgis.rows(client, layer, query, "EFF_DATE")
        days = [any_day(panel["EFF_DATE"]) for panel in panels]
        # A panel that is not yet in force is dated in the year 9999.
        return max((day for day in days if day and day <= today), default=None)


def _unmapped(where: str) -> str:
    return f"FEMA has no digital flood map at {where}. It is unmapped, which does not mean safe."


def _reading(row: Mapping[str, Any], where: str) -> tuple[_Hazard, str]:
    """Say how bad a zone is, and what it means."""
    zone = (words(row["FLD_ZONE"]) or "").upper()
    subtype = (words(row.get("ZONE_SUBTY")) or "").upper()
    lead = f"{capitalized(where)} is in flood zone {zone}"
    if zone in ("", "AREA NOT INCLUDED"):
        return _Hazard.UNMAPPED, _unmapped(where)
    if zone == "OPEN WATER":
        text = f"{capitalized(where)} falls on open water on FEMA's map, so it may be wrong."
        return _Hazard.OPEN_WATER, text
    if row.get("SFHA_TF") == "T" or zone.startswith(("A", "V")):
        text = f"{lead}, the floodplain with a 1% chance of flooding each year"
        rest = f"{_elevation(row)}{_REST_OF_LOT}"
        if "FLOODWAY" in subtype:
            return _Hazard.FLOODWAY, f"{text}, in a floodway. {rest}"
        return _Hazard.FLOODPLAIN, f"{text}. {rest}"
    if zone == "D":
        text = f"{lead}: flooding is possible, but FEMA has not determined the hazard."
        return _Hazard.MODERATE, text
    if "0.2 PCT" in subtype:
        text = f"{lead}, a moderate hazard with a 0.2% chance of flooding each year."
        return _Hazard.MODERATE, f"{text} {_REST_OF_LOT}"
    if "MINIMAL" in subtype:
        return _Hazard.MINIMAL, f"{lead}, which FEMA maps as a minimal hazard. {_REST_OF_LOT}"
    detail = f" ({subtype.lower()})" if subtype else ""
    text = f"{lead}{detail}, which FEMA does not class as a special flood hazard area."
    return _Hazard.NOT_SPECIAL, f"{text} {_REST_OF_LOT}"


def _elevation(row: Mapping[str, Any]) -> str:
    elevation = number(row.get("STATIC_BFE"))
    unit = words(row.get("LEN_UNIT"))
    if elevation is None or elevation < _LOWEST_ELEVATION or not unit:
        return ""
    return f"The base flood elevation is {elevation:,g} {unit.lower()}. "
