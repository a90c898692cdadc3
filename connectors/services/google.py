"""Google Maps: Geocoding, Routes and Places. Every lookup is a paid call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, RootModel

from connectors.cells import words
from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.options import secret
from connectors.parts import probe_all
from connectors.point import Point
from connectors.reply import Reply
from connectors.services.map_provider import Drive, Spot

KEY = "GOOGLE_MAPS_API_KEY"
_ROUTE_FIELDS = "originIndex,destinationIndex,status,condition,distanceMeters,duration"
_PLACE_FIELDS = "places.displayName,places.location"
_REMEDY_CHARS = 500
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

    @property
    def drive(self) -> Drive | None:
        if self.condition != "ROUTE_EXISTS":
            return None
        return Drive(float(self.duration.removesuffix("s")), self.distanceMeters)


class _Error(BaseModel):
    message: str


class _Refusal(BaseModel):
    error: _Error


# The route matrix may wrap its refusal in an array.
_Refusals = RootModel[_Refusal | list[_Refusal]]


class _Location(BaseModel):
    latitude: float
    longitude: float


class _Place(BaseModel):
    displayName: dict[str, str] = {}
    location: _Location

    @property
    def spot(self) -> Spot:
        point = Point(self.location.latitude, self.location.longitude)
        return Spot(words(self.displayName.get("text")), point)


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
        for match in await self._geocode(client, address, expected=("OK", "ZERO_RESULTS")):
            # For an unknown address, Google offers the middle of the road or of the town.
            is_exact = match.geometry.location_type in ("ROOFTOP", "RANGE_INTERPOLATED")
            if is_exact and not match.partial_match:
                return Point(match.geometry.location.lat, match.geometry.location.lng)
        return None

    async def drives(
        self, client: Client, origin: Point, ends: Sequence[Point]
    ) -> list[Drive | None]:
        body = {
            "origins": [_waypoint(origin)],
            "destinations": [_waypoint(end) for end in ends],
            "travelMode": "DRIVE",
        }
        reply = await _post(client, self.routes_url, body, _ROUTE_FIELDS)
        legs = sorted(reply.read(list[_Leg]), key=lambda leg: leg.destinationIndex)
        for leg in legs:
            if leg.status.get("code"):
                why = reply.quote(str(leg.status.get("message")))
                raise SourceFailed(f"{reply.host} could not work out a route ({why}).")
        if [leg.destinationIndex for leg in legs if leg.condition] != list(range(len(ends))):
            raise reply.unparsed("it does not answer for each destination")
        return [leg.drive for leg in legs]

    async def spots(
        self, client: Client, origin: Point, meters: int
    ) -> Mapping[str, Sequence[Spot]]:
        spots = {}
        for amenity, types in _TYPES.items():
            search = {
                "locationRestriction": {"circle": {"center": _location(origin), "radius": meters}},
                "includedTypes": types,
                "maxResultCount": 1,
                "rankPreference": "DISTANCE",
            }
            reply = await _post(client, self.places_url, search, _PLACE_FIELDS)
            spots[amenity] = [place.spot for place in reply.read(_Places).places]
        return spots

    async def probe(self, client: Client) -> None:
        """Send each of the three APIs an empty request, which looks nothing up and is not billed."""
        await probe_all(
            [
                ("Geocoding", lambda: self._geocode(client, "", expected=("INVALID_REQUEST",))),
                ("Routes", lambda: _post(client, self.routes_url, {}, _ROUTE_FIELDS)),
                ("Places", lambda: _post(client, self.places_url, {}, _PLACE_FIELDS)),
            ]
        )

    async def _geocode(self, client: Client, address: str, expected: Sequence[str]) -> list[_Match]:
        key = secret(KEY)
        params = {"key": key, "address": address} if address else {"key": key}
        reply = await client.get(
            self.geocode_url, params=params, accept=[400, 403], secrets=[key], paid=bool(address)
        )
        _check_allowed(reply)
        found = reply.read(_Geocoded)
        if found.status not in expected:
            said = reply.quote(f"{found.status} {found.error_message}", _REMEDY_CHARS)
            raise SourceFailed(f"{reply.host} answered {said}. Check {KEY} and its quota.")
        return found.results


async def _post(client: Client, url: str, body: Mapping[str, Any], fields: str) -> Reply:
    """Send a request. An empty one is a probe, to which a working API answers 400."""
    key = secret(KEY)
    reply = await client.post(
        url,
        json=body,
        headers={"X-Goog-Api-Key": key, "X-Goog-FieldMask": fields},
        accept=[403] if body else [400, 403],
        secrets=[key],
        paid=bool(body),
    )
    _check_allowed(reply)
    return reply


def _check_allowed(reply: Reply) -> None:
    """Pass on the remedy in Google's own 403, which is about the key or an API, and is no block."""
    if reply.status != 403:
        return
    try:
        refusal = reply.read(_Refusals).root
    except SourceFailed:
        raise reply.block() from None
    refusals = refusal if isinstance(refusal, list) else [refusal]
    said = reply.quote(" ".join(each.error.message for each in refusals), _REMEDY_CHARS)
    raise SourceFailed(f"{reply.host} answered 403: {said}")


def _waypoint(point: Point) -> dict[str, object]:
    return {"waypoint": {"location": {"latLng": _location(point)}}}


def _location(point: Point) -> dict[str, float]:
    return {"latitude": point.lat, "longitude": point.lon}
