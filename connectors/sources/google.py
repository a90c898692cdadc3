"""Google Maps: Geocoding, Routes and Places. Every lookup is a paid call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.reply import Reply
from connectors.sources.atlas import Drive, Spot
from connectors.sources.base import secret
from connectors.sources.cells import words
from connectors.sources.point import Point

KEY = "GOOGLE_MAPS_API_KEY"
_TYPES = {
    "grocery store": ["grocery_store", "supermarket"],
    "school": ["school"],
    "hospital": ["hospital"],
    "park": ["park"],
    "trailhead": ["hiking_area"],
}


class _LatLng(BaseModel):
    lat: float
    lng: float


class _Geometry(BaseModel):
    location: _LatLng
    location_type: str = ""


class _Match(BaseModel):
    geometry: _Geometry
    partial_match: bool = False


class _Geocoded(BaseModel):
    status: str
    results: list[_Match] = []
    error_message: str = ""


class _Leg(BaseModel):
    destinationIndex: int = 0
    status: dict[str, Any] = {}
    condition: str = ""
    distanceMeters: int = 0
    duration: str = Field("0s", pattern=r"^\d+(\.\d+)?s$")


class _Location(BaseModel):
    latitude: float
    longitude: float


class _Place(BaseModel):
    displayName: dict[str, str] = {}
    location: _Location


class _Places(BaseModel):
    # No match is `{}`, so any other object without places must not pass for that.
    model_config = ConfigDict(extra="forbid")
    places: list[_Place] = []


@dataclass
class Google:
    geocode_url: str
    routes_url: str
    places_url: str
    credit = "Google Maps"

    async def find(self, client: Client, address: str) -> Point | None:
        for match in await self._geocode(client, address, fine=("OK", "ZERO_RESULTS")):
            # For an address that it does not know, Google offers the middle of the road or of the town.
            if (
                match.geometry.location_type in ("ROOFTOP", "RANGE_INTERPOLATED")
                and not match.partial_match
            ):
                return Point(match.geometry.location.lat, match.geometry.location.lng)
        return None

    async def drives(
        self, client: Client, origin: Point, ends: Sequence[Point]
    ) -> list[Drive | None]:
        origins, destinations = (
            [{"waypoint": {"location": {"latLng": _location(point)}}} for point in points]
            for points in ([origin], ends)
        )
        reply = await _post(
            client,
            self.routes_url,
            {"origins": origins, "destinations": destinations, "travelMode": "DRIVE"},
            "originIndex,destinationIndex,status,condition,distanceMeters,duration",
        )
        legs = sorted(reply.read(list[_Leg]), key=lambda leg: leg.destinationIndex)
        if failed := next((leg.status for leg in legs if leg.status.get("code")), None):
            raise SourceFailed(
                f"{reply.host} could not work out a route ({reply.quote(str(failed.get('message')))})."
            )
        if [leg.destinationIndex for leg in legs if leg.condition] != list(range(len(ends))):
            raise reply.unparsed("it does not answer for each destination")
        return [
            Drive(float(leg.duration[:-1]), leg.distanceMeters)
            if leg.condition == "ROUTE_EXISTS"
            else None
            for leg in legs
        ]

    async def spots(
        self, client: Client, origin: Point, metres: int
    ) -> Mapping[str, Sequence[Spot]]:
        spots = {}
        for amenity, types in _TYPES.items():
            search = {
                "locationRestriction": {"circle": {"center": _location(origin), "radius": metres}},
                "includedTypes": types,
                "maxResultCount": 1,
                "rankPreference": "DISTANCE",
            }
            reply = await _post(
                client, self.places_url, search, "places.displayName,places.location"
            )
            spots[amenity] = [
                Spot(
                    words(place.displayName.get("text")),
                    Point(place.location.latitude, place.location.longitude),
                )
                for place in reply.read(_Places).places
            ]
        return spots

    async def probe(self, client: Client) -> None:
        """A request with no address looks nothing up, so there is nothing to bill."""
        await self._geocode(client, "", fine=("INVALID_REQUEST",))

    async def _geocode(self, client: Client, address: str, fine: Sequence[str]) -> list[_Match]:
        key = secret(KEY)
        params = {"key": key, "address": address} if address else {"key": key}
        reply = await client.get(
            self.geocode_url, params=params, accept=[400], secrets=[key], paid=bool(address)
        )
        found = reply.read(_Geocoded)
        if found.status not in fine:
            said = reply.quote(f"{found.status} {found.error_message}")
            raise SourceFailed(f"{reply.host} answered {said}. Check {KEY} and its quota.")
        return found.results


async def _post(client: Client, url: str, body: Mapping[str, Any], mask: str) -> Reply:
    key = secret(KEY)
    headers = {"X-Goog-Api-Key": key, "X-Goog-FieldMask": mask}
    return await client.post(url, json=body, headers=headers, secrets=[key], paid=True)


def _location(point: Point) -> dict[str, float]:
    return {"latitude": point.lat, "longitude": point.lon}
