"""A point for a home that has no coordinates, so that the other Tier-2 sources can look it up."""

from connectors.http import Client
from connectors.options import BaseAddress, Options
from connectors.records import Fact, Harvest
from connectors.services import census_geocoder
from connectors.source import Source
from connectors.target import Target

_PROBE_ADDRESS = "4600 Silver Hill Rd, Washington, DC 20233"  # the Bureau's own


class GeocoderOptions(Options):
    url: BaseAddress = census_geocoder.URL
    places: bool = True  # whether a household's addresses may be sent to it too


class Geocoder(Source[GeocoderOptions]):
    name = "geocoder"
    tier = 2
    gives = "a map point for an address"
    topics = ("location",)
    credit = census_geocoder.CREDIT
    options_type = GeocoderOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        if target.location and not target.location.is_estimated:
            return Harvest()
        if not (target.whole_address and target.street and target.street.number):
            return Harvest.of(
                _fact("This home has no coordinates, and no address to find them by.")
            )
        match = await self.find(client, target.whole_address)
        if match is None:
            text = "This home has no coordinates, and its address was not found on the map."
            return Harvest.of(_fact(text))
        text = (
            f"This home was listed without coordinates. Its address was matched to {match.address} "
            f"({match.point.lat:.5f}, {match.point.lon:.5f}). That point is estimated along the "
            "street, and the house may be far from it."
        )
        return Harvest(facts=(_fact(text),), geocoded=match.point)

    async def probe(self, client: Client) -> None:
        await self.find(client, _PROBE_ADDRESS)

    async def find(self, client: Client, address: str) -> census_geocoder.Match | None:
        return await census_geocoder.find(client, self.options.url, address)


def _fact(text: str) -> Fact:
    return Fact("location", "point", text)
