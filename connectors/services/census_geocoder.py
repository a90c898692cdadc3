"""The Census Bureau's geocoder: a point for an address, and the places that a point is in."""

from dataclasses import dataclass

from pydantic import BaseModel

from connectors.cells import words
from connectors.http import Client
from connectors.options import Latitude, Longitude
from connectors.point import Point

URL = "https://geocoding.geo.census.gov/geocoder"
CREDIT = "US Census Bureau geocoder"
_CURRENT = {"benchmark": "Public_AR_Current", "format": "json"}
_SAME_PLACE_MILES = 0.25


@dataclass(frozen=True, slots=True)
class Match:
    address: str  # as the geocoder spells it
    point: Point  # along the street's range of numbers, and not on the roof


class Geography(BaseModel):
    """A county, a school district or the like."""

    GEOID: str = ""
    NAME: str = ""


class _Coordinates(BaseModel):
    x: Longitude
    y: Latitude


class _AddressMatch(BaseModel):
    matchedAddress: str | None = None
    coordinates: _Coordinates


class _Matches(BaseModel):
    addressMatches: list[_AddressMatch]


class _AddressReply(BaseModel):
    result: _Matches


class _Layers(BaseModel):
    geographies: dict[str, list[Geography]]


class _PointReply(BaseModel):
    result: _Layers


async def find(client: Client, url: str, address: str) -> Match | None:
    """Look up an address. One that matches several places is not found."""
    reply = await client.get(
        f"{url}/locations/onelineaddress",
        params={"address": address, **_CURRENT},
        secrets=[address],  # it may be a household's
    )
    matches = [
        Match(words(one.matchedAddress) or address, Point(one.coordinates.y, one.coordinates.x))
        for one in reply.read(_AddressReply).result.addressMatches
    ]
    if not matches:
        return None
    first = matches[0]
    is_one_place = all(first.point.miles_to(each.point) <= _SAME_PLACE_MILES for each in matches)
    return first if is_one_place else None


async def containing(
    client: Client, url: str, point: Point, layer: str
) -> list[tuple[str, Geography]]:
    """Find what holds a point, with its layer's name, among the layers with these words in theirs.

    The layers' whole names carry years, and change.
    """
    where = {"x": f"{point.lon:.6f}", "y": f"{point.lat:.6f}"}
    reply = await client.get(
        f"{url}/geographies/coordinates",
        params={**where, "vintage": "Current_Current", "layers": "all", **_CURRENT},
    )
    layers = reply.read(_PointReply).result.geographies
    found = [(name, each) for name in layers if layer in name.lower() for each in layers[name]]
    if not all(each.GEOID and each.NAME for _, each in found):
        raise reply.unparsed(f"one of its {layer} has no name or code")
    return found
