"""The school district that a home is in."""

from connectors.cells import capitalized, listed
from connectors.http import Client
from connectors.options import BaseAddress, Options
from connectors.point import PROBE
from connectors.records import District, Fact, Harvest
from connectors.services import census_geocoder
from connectors.source import Source
from connectors.target import Target, unlocated

_LAYERS = "school districts"
# Some states give a home one district for each.
_GRADES = {"elementary": " for elementary school", "secondary": " for high school"}


class DistrictOptions(Options):
    url: BaseAddress = census_geocoder.URL


class SchoolDistrict(Source[DistrictOptions]):
    name = "district"
    tier = 2
    gives = "the home's school district"
    topics = ("school district",)
    credit = "US Census Bureau, school district boundaries"
    options_type = DistrictOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        location = target.location
        if location is None:
            return unlocated("school district", "district", "its school district")
        layers = await census_geocoder.containing(client, self.options.url, location.point, _LAYERS)
        found = [(layer, each) for layer, each in layers if "not defined" not in each.NAME.lower()]
        text = f"The Census Bureau maps no school district at {location.name}."
        if found:
            names = listed([f"{each.NAME}{_grades(layer)}" for layer, each in found])
            text = (
                f"{capitalized(location.name)} is in {names}. Boundaries change, and a district "
                "decides which of its schools serves an address, so ask it before you rely on this."
            )
        return Harvest(
            facts=(Fact("school district", "district", text),),
            districts=tuple(District(each.GEOID, each.NAME) for _, each in found),
        )

    async def probe(self, client: Client) -> None:
        await census_geocoder.containing(client, self.options.url, PROBE, _LAYERS)


def _grades(layer: str) -> str:
    return next((grades for word, grades in _GRADES.items() if word in layer.lower()), "")
