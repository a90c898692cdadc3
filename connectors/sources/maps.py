"""Drive times to town, and the nearest store, school, hospital, park and trail."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Literal

from pydantic import Field, StrictBool

from connectors.cells import counted
from connectors.http import Client
from connectors.options import (
    Address,
    BaseAddress,
    Latitude,
    Longitude,
    Name,
    Options,
    secret,
)
from connectors.parts import Part, gather
from connectors.point import METERS_PER_MILE, Point
from connectors.records import Fact, Harvest
from connectors.services import google
from connectors.services.map_provider import AMENITIES, Drive, MapProvider
from connectors.services.osm import OpenStreetMap
from connectors.source import Source
from connectors.target import Target, unlocated


class Destination(Options):
    name: Name
    lat: Latitude
    lon: Longitude


class MapOptions(Options):
    provider: Literal["osm", "google"] = "osm"
    towns: tuple[Destination, ...] = Field((), max_length=25)
    miles: float = Field(15, gt=0, le=31)  # Google searches no further than 50 km
    osrm_url: BaseAddress = "https://router.project-osrm.org"
    overpass_url: Address = "https://overpass-api.de/api/interpreter"
    google_licence_allows_storing: StrictBool = False
    geocode_url: Address = "https://maps.googleapis.com/maps/api/geocode/json"
    routes_url: Address = "https://routes.googleapis.com/distanceMatrix/v2:computeRouteMatrix"
    places_url: Address = "https://places.googleapis.com/v1/places:searchNearby"


class Maps(Source[MapOptions]):
    name = "maps"
    tier = 2
    gives = "drive times, and what is nearby"
    topics = ("drives", "nearby")
    options_type = MapOptions

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        self._provider = _provider(self.options)
        self.credit = self._provider.credit

    def needs(self) -> str | None:
        if self.options.provider != "google":
            return None
        if not self.options.google_licence_allows_storing:
            return (
                "Google's standard terms forbid storing its answers, and pages keep them. If your "
                "license allows it, set google_licence_allows_storing = true; otherwise set "
                'provider = "osm".'
            )
        if not secret(google.KEY):
            return f"Set {google.KEY} to a key for Geocoding, Routes and Places."
        return None

    async def fetch(self, client: Client, target: Target) -> Harvest:
        self.check_needs()
        point = target.location.point if target.location else None
        if point is None and target.whole_address:
            point = await self._provider.find(client, target.whole_address)
        if point is None:
            return unlocated("nearby", _key(AMENITIES[0]), "drive times and what is nearby")
        parts: list[Part] = []
        if self.options.towns:
            parts.append(("Drive times", partial(self._drives, client, point)))
        parts.append(("Nearby places", partial(self._nearby, client, point)))
        return await gather(parts)

    async def probe(self, client: Client) -> None:
        self.check_needs()
        await self._provider.probe(client)

    async def _drives(self, client: Client, point: Point) -> Harvest:
        towns = self.options.towns
        ends = [Point(town.lat, town.lon) for town in towns]
        drives = await self._provider.drives(client, point, ends)
        facts = [
            Fact("drives", f"drive-{_key(town.name)}", _drive_text(town.name, drive))
            for town, drive in zip(towns, drives, strict=True)
        ]
        return Harvest.of(*facts)

    async def _nearby(self, client: Client, point: Point) -> Harvest:
        meters = round(self.options.miles * METERS_PER_MILE)
        spots = await self._provider.spots(client, point, meters)
        facts = []
        for amenity in AMENITIES:
            text = f"The map shows no {amenity} within {self.options.miles:g} miles."
            if spots[amenity]:
                nearest = min(spots[amenity], key=lambda spot: point.miles_to(spot.point))
                name = f"{nearest.name[:100]}, " if nearest.name else ""
                away = f"{point.miles_to(nearest.point):.1f} miles away in a straight line"
                text = f"The nearest {amenity} on the map is {name}{away}."
            facts.append(Fact("nearby", _key(amenity), text))
        return Harvest.of(*facts)


def _provider(options: MapOptions) -> MapProvider:
    if options.provider == "google":
        return google.Google(options.geocode_url, options.routes_url, options.places_url)
    return OpenStreetMap(options.osrm_url, options.overpass_url)


def _drive_text(town: str, drive: Drive | None) -> str:
    if drive is None:
        return f"The map has no driving route to {town}."
    minutes = counted(max(1, round(drive.seconds / 60)), "minute")
    length = "" if drive.meters is None else f" ({drive.meters / METERS_PER_MILE:.1f} miles)"
    return f"{town} is about {minutes} away by car{length}, without traffic."


def _key(name: str) -> str:
    return "-".join(name.lower().split())
