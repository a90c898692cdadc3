"""Drive times to town, and the nearest shop, school, hospital, park and trail."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Literal

from pydantic import Field, StrictBool

from connectors.http import Client
from connectors.records import Fact, Harvest
from connectors.source import Target
from connectors.sources import google
from connectors.sources.atlas import AMENITIES, Atlas
from connectors.sources.base import (
    Address,
    Base,
    Connector,
    Latitude,
    Longitude,
    Name,
    Options,
    secret,
)
from connectors.sources.cells import counted
from connectors.sources.osm import OpenStreetMap
from connectors.sources.parts import Part, gather
from connectors.sources.point import METRES_PER_MILE, Point, locate, unlocated


class Destination(Options):
    name: Name
    lat: Latitude
    lon: Longitude


class MapOptions(Options):
    provider: Literal["osm", "google"] = "osm"
    towns: tuple[Destination, ...] = Field((), max_length=25)
    miles: float = Field(15, gt=0, le=31)  # Google searches no further than 50 km
    osrm_url: Base = "https://router.project-osrm.org"
    overpass_url: Address = "https://overpass-api.de/api/interpreter"
    google_licence_allows_storing: StrictBool = False
    geocode_url: Address = "https://maps.googleapis.com/maps/api/geocode/json"
    routes_url: Address = "https://routes.googleapis.com/distanceMatrix/v2:computeRouteMatrix"
    places_url: Address = "https://places.googleapis.com/v1/places:searchNearby"


class Maps(Connector[MapOptions]):
    name = "maps"
    tier = 2
    topics = ("drives", "nearby")
    shape = MapOptions

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        chosen = self.options
        self._atlas: Atlas = (
            google.Google(chosen.geocode_url, chosen.routes_url, chosen.places_url)
            if chosen.provider == "google"
            else OpenStreetMap(chosen.osrm_url, chosen.overpass_url)
        )
        self.credit = self._atlas.credit

    def needs(self) -> str | None:
        if self.options.provider != "google":
            return None
        if not self.options.google_licence_allows_storing:
            return (
                "Google's standard terms forbid storing its answers, and pages keep them. If your licence allows it, "
                'set google_licence_allows_storing = true; otherwise set provider = "osm".'
            )
        return (
            None
            if secret(google.KEY)
            else f"Set {google.KEY} to a key for Geocoding, Routes and Places."
        )

    async def fetch(self, client: Client, target: Target) -> Harvest:
        self.require()
        point = locate(target)
        home = target.home
        if point is None and home and home.address and (home.city or home.zip):
            address = ", ".join(filter(None, (home.address, home.city, home.state, home.zip)))
            point = await self._atlas.find(client, address)
        if point is None:
            return unlocated("nearby", _key(AMENITIES[0]), "drive times and what is nearby")
        drives: list[Part] = (
            [("Drive times", partial(self._drives, client, point))] if self.options.towns else []
        )
        return await gather([*drives, ("Nearby places", partial(self._nearby, client, point))])

    async def probe(self, client: Client) -> None:
        self.require()
        await self._atlas.probe(client)

    async def _drives(self, client: Client, point: Point) -> Harvest:
        towns = self.options.towns
        drives = await self._atlas.drives(
            client, point, [Point(town.lat, town.lon) for town in towns]
        )
        facts = []
        for town, drive in zip(towns, drives, strict=True):
            text = f"The map has no driving route to {town.name}."
            if drive:
                minutes = counted(max(1, round(drive.seconds / 60)), "minute")
                length = (
                    "" if drive.metres is None else f" ({drive.metres / METRES_PER_MILE:.1f} miles)"
                )
                text = f"{town.name} is about {minutes} away by car{length}, without traffic."
            facts.append(Fact("drives", f"drive-{_key(town.name)}", text))
        return Harvest(facts=tuple(facts))

    async def _nearby(self, client: Client, point: Point) -> Harvest:
        spots = await self._atlas.spots(client, point, round(self.options.miles * METRES_PER_MILE))
        facts = []
        for amenity in AMENITIES:
            text = f"The map shows no {amenity} within {self.options.miles:g} miles."
            if spot := min(
                spots[amenity], key=lambda spot: point.miles_to(spot.point), default=None
            ):
                called = f"{spot.name[:100]}, " if spot.name else ""
                miles = point.miles_to(spot.point)
                text = f"The nearest {amenity} on the map is {called}{miles:.1f} miles away in a straight line."
            facts.append(Fact("nearby", _key(amenity), text))
        return Harvest(facts=tuple(facts))


def _key(name: str) -> str:
    return "-".join(name.lower().split())
