"""Wildfire hazard: the Forest Service's class for the spot, and FEMA's rating for the census tract."""

import json
from functools import partial

from pydantic import BaseModel

from connectors.http import Client
from connectors.records import Fact, Harvest
from connectors.source import Target
from connectors.sources import arcgis
from connectors.sources.base import Base, Connector, Options
from connectors.sources.cells import words
from connectors.sources.parts import Part, gather, probe_all
from connectors.sources.point import PROBE, Point, locate, unlocated

_CELL = "the 270-metre map cell that holds this home"
_LEVELS = {"1": "very low", "2": "low", "3": "moderate", "4": "high", "5": "very high"}
_HAZARD = {
    **{
        value: f"The Forest Service rates the wildfire hazard potential of {_CELL} as {level} ({value} of 5)."
        for value, level in _LEVELS.items()
    },
    "6": f"The Forest Service maps {_CELL} as non-burnable, such as a town or cropland. Land nearby may still burn.",
    "7": f"The Forest Service maps {_CELL} as water, so it has no wildfire rating.",
    **dict.fromkeys(
        ("0", "NoData"),
        f"The Forest Service has no wildfire rating for {_CELL}; the hazard is unknown.",
    ),
}
_RATINGS = ("Very Low", "Relatively Low", "Relatively Moderate", "Relatively High", "Very High")


class WildfireOptions(Options):
    hazard_url: Base = (
        "https://imagery.geoplatform.gov/iipp/rest/services/Fire_Aviation"
        "/USFS_EDW_RMRS_WildfireHazardPotentialClassified/ImageServer"
    )
    risk_url: Base = (
        "https://services.arcgis.com/XG15cJAlne2vxtgt/arcgis/rest/services"
        "/National_Risk_Index_Census_Tracts/FeatureServer/0"
    )


class _Pixel(BaseModel):
    value: str


class Wildfire(Connector[WildfireOptions]):
    name = "wildfire"
    tier = 2
    topics = ("wildfire",)
    credit = "USFS Wildfire Hazard Potential and FEMA National Risk Index (not endorsed by FEMA)"
    shape = WildfireOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        point = locate(target)
        if point is None:
            return unlocated("wildfire", "hazard", "its wildfire hazard")
        return await gather(self._parts(client, point))

    async def probe(self, client: Client) -> None:
        await probe_all(self._parts(client, PROBE))

    def _parts(self, client: Client, point: Point) -> list[Part]:
        return [
            ("Wildfire Hazard Potential", partial(self._hazard, client, point)),
            ("National Risk Index", partial(self._tract, client, point)),
        ]

    async def _hazard(self, client: Client, point: Point) -> Harvest:
        # Given outside the geometry, the spatial reference is ignored and every answer is NoData.
        geometry = json.dumps({"x": point.lon, "y": point.lat, "spatialReference": {"wkid": 4326}})
        reply = await client.get(
            f"{self.options.hazard_url}/identify",
            params={
                "geometry": geometry,
                "geometryType": "esriGeometryPoint",
                "returnGeometry": "false",
                "returnCatalogItems": "false",
                "f": "json",
            },
        )
        value = arcgis.read(reply, _Pixel).value
        if value not in _HAZARD:
            raise reply.unparsed(f"{reply.quote(value)} is not a hazard class")
        return Harvest(
            facts=(Fact("wildfire", "hazard", _HAZARD[value], url=self.options.hazard_url),)
        )

    async def _tract(self, client: Client, point: Point) -> Harvest:
        query = {**arcgis.at(point), "outFields": "WFIR_RISKR,NRI_VER"}
        tracts = await arcgis.rows(client, self.options.risk_url, query, "WFIR_RISKR")
        rated = [tract for tract in tracts if tract["WFIR_RISKR"] in _RATINGS]
        text = "FEMA's National Risk Index has no wildfire rating for this home's census tract."
        if rated:
            worst = max(rated, key=lambda tract: _RATINGS.index(tract["WFIR_RISKR"]))
            version = words(worst.get("NRI_VER"))
            text = (
                f"FEMA's National Risk Index{f' ({version})' if version else ''} rates wildfire risk as "
                f"{worst['WFIR_RISKR'].lower()} for the whole census tract, not for this home alone."
            )
        return Harvest(facts=(Fact("wildfire", "tract", text, url=self.options.risk_url),))
