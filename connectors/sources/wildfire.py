"""Wildfire hazard: the Forest Service's class for the spot, and FEMA's rating for the tract."""

import json
from functools import partial

from pydantic import BaseModel

from connectors.cells import words
from connectors.http import Client
from connectors.options import BaseAddress, Options
from connectors.parts import Part, gather, probe_all
from connectors.point import PROBE, Point
from connectors.records import Fact, Harvest
from connectors.services import arcgis
from connectors.source import Source
from connectors.target import Location, Target, unlocated

_LEVELS = {"1": "very low", "2": "low", "3": "moderate", "4": "high", "5": "very high"}
_RATINGS = ("Very Low", "Relatively Low", "Relatively Moderate", "Relatively High", "Very High")


class WildfireOptions(Options):
    hazard_url: BaseAddress = (
        "https://imagery.geoplatform.gov/iipp/rest/services/Fire_Aviation"
        "/USFS_EDW_RMRS_WildfireHazardPotentialClassified/ImageServer"
    )
    risk_url: BaseAddress = (
        "https://services.arcgis.com/XG15cJAlne2vxtgt/arcgis/rest/services"
        "/National_Risk_Index_Census_Tracts/FeatureServer/0"
    )


class _Pixel(BaseModel):
    value: str


class Wildfire(Source[WildfireOptions]):
    name = "wildfire"
    tier = 2
    gives = "wildfire hazard"
    topics = ("wildfire",)
    credit = "USFS Wildfire Hazard Potential and FEMA National Risk Index (not endorsed by FEMA)"
    options_type = WildfireOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        if target.location is None:
            return unlocated("wildfire", "hazard", "its wildfire hazard")
        return await gather(self._parts(client, target.location))

    async def probe(self, client: Client) -> None:
        await probe_all(self._parts(client, Location(PROBE, "the probe")))

    def _parts(self, client: Client, location: Location) -> list[Part]:
        return [
            ("Wildfire Hazard Potential", partial(self._hazard, client, location)),
            ("National Risk Index", partial(self._tract, client, location.point)),
        ]

    async def _hazard(self, client: Client, location: Location) -> Harvest:
        point = location.point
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
        text = _hazard_text(value, f"the 270-meter map cell that holds {location.name}")
        if text is None:
            raise reply.unparsed(f"{reply.quote(value)} is not a hazard class")
        return Harvest.of(Fact("wildfire", "hazard", text, url=self.options.hazard_url))

    async def _tract(self, client: Client, point: Point) -> Harvest:
        query = {**arcgis.at(point), "outFields": "WFIR_RISKR,NRI_VER"}
        tracts = await arcgis.rows(client, self.options.risk_url, query, "WFIR_RISKR")
        rated = [tract for tract in tracts if tract["WFIR_RISKR"] in _RATINGS]
        text = "FEMA's National Risk Index has no wildfire rating for this home's census tract."
        if rated:
            worst = max(rated, key=lambda tract: _RATINGS.index(tract["WFIR_RISKR"]))
            version = words(worst.get("NRI_VER"))
            index = f"National Risk Index ({version})" if version else "National Risk Index"
            text = (
                f"FEMA's {index} rates wildfire risk as {worst['WFIR_RISKR'].lower()} "
                "for the whole census tract, not for this home alone."
            )
        return Harvest.of(Fact("wildfire", "tract", text, url=self.options.risk_url))


def _hazard_text(value: str, cell: str) -> str | None:
    """Put a hazard class into words, or give None for a value that is not one."""
    if value in _LEVELS:
        level = f"{_LEVELS[value]} ({value} of 5)"
        return f"The Forest Service rates the wildfire hazard potential of {cell} as {level}."
    if value == "6":
        return (
            f"The Forest Service maps {cell} as non-burnable, such as a town or cropland. "
            "Land nearby may still burn."
        )
    if value == "7":
        return f"The Forest Service maps {cell} as water, so it has no wildfire rating."
    if value in ("0", "NoData"):
        return f"The Forest Service has no wildfire rating for {cell}; the hazard is unknown."
    return None
