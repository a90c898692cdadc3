"""The ArcGIS query protocol, which parcel maps, flood maps and many county portals speak."""

from collections.abc import AsyncIterator
from itertools import pairwise
from typing import Any, TypeVar

from pydantic import BaseModel

from connectors.errors import Blocked, SourceFailed
from connectors.http import Client, Params
from connectors.point import Point
from connectors.reply import Reply

MAX_PAGES = 1000
# Only an outline's center is kept, so it may be rough: about ten meters.
WITH_OUTLINES: Params = {
    "returnGeometry": "true",
    "maxAllowableOffset": 0.0001,
    "geometryPrecision": 6,
}
T = TypeVar("T")


class Geometry(BaseModel):
    x: float | None = None
    y: float | None = None
    rings: list[list[tuple[float, float]]] = []

    @property
    def center(self) -> Point | None:
        """The point itself, or the center of an outline's largest piece."""
        if self.x is not None and self.y is not None:
            return _on_the_map(Point(self.y, self.x))
        pieces = [_size_and_center(ring) for ring in self.rings if ring]
        return _on_the_map(max(pieces)[1]) if pieces else None


def _on_the_map(point: Point) -> Point | None:
    """Drop an empty point, which is "NaN" or zeros, and one in a layer's own feet or meters."""
    return point if 0 < abs(point.lat) <= 90 and 0 < abs(point.lon) <= 180 else None


def _size_and_center(ring: list[tuple[float, float]]) -> tuple[float, Point]:
    # Measured from its first corner, since a small lot is lost in whole degrees.
    x0, y0 = ring[0]
    area = 0.0
    east = 0.0
    north = 0.0
    for (ax, ay), (bx, by) in pairwise((x - x0, y - y0) for x, y in ring):
        cross = ax * by - bx * ay
        area += cross
        east += (ax + bx) * cross
        north += (ay + by) * cross
    if not area:
        return 0, Point(y0, x0)
    return abs(area), Point(y0 + north / (3 * area), x0 + east / (3 * area))


class Feature(BaseModel):
    attributes: dict[str, Any]
    geometry: Geometry | None = None


class _Page(BaseModel):
    features: list[Feature]
    exceededTransferLimit: bool = False


class _Count(BaseModel):
    count: int


class _Error(BaseModel):
    code: int = 0
    message: str = ""


class _Envelope(BaseModel):
    error: _Error | None = None


def read(reply: Reply, shape: type[T]) -> T:
    """Read a reply, raising the error that ArcGIS may report inside a 200."""
    if error := reply.read(_Envelope).error:
        failure = Blocked if error.code == 403 else SourceFailed
        raise failure(
            f"{reply.host} reported error {error.code} ({reply.quote(error.message)}). "
            "Check the layer and its fields."
        )
    return reply.read(shape)


def at(point: Point) -> Params:
    """Ask for what lies at a point."""
    return {
        "geometry": point.lon_lat,
        "geometryType": "esriGeometryPoint",
        "inSR": 4326,
        "spatialRel": "esriSpatialRelIntersects",
    }


async def count(client: Client, layer: str, params: Params) -> int:
    reply = await client.get(
        f"{layer}/query", params={"f": "json", **params, "returnCountOnly": "true"}
    )
    return read(reply, _Count).count


async def features(
    client: Client, layer: str, params: Params, required: str
) -> AsyncIterator[Feature]:
    """Yield every matching feature. One without the `required` field is from the wrong layer."""
    asked = {"f": "json", "where": "1=1", "returnGeometry": "false", "outSR": 4326, **params}
    offset = 0
    previous: list[Feature] = []
    for _ in range(MAX_PAGES):
        # A layer that cannot page refuses `resultOffset` even when everything fits in one reply.
        paging = {"resultOffset": offset} if offset else {}
        reply = await client.get(f"{layer}/query", params={**asked, **paging})
        page = read(reply, _Page)
        if page.features == previous and (previous or page.exceededTransferLimit):
            raise reply.unparsed("it has more rows, but does not page through them")
        for feature in page.features:
            if required not in feature.attributes:
                raise reply.unparsed(f"its rows have no {required} field")
            yield feature
        if not page.exceededTransferLimit:
            return
        offset += len(page.features)
        previous = page.features
    raise SourceFailed(f"{reply.host} has more than {MAX_PAGES} pages of rows. Narrow the query.")


async def rows(client: Client, layer: str, params: Params, required: str) -> list[dict[str, Any]]:
    return [feature.attributes async for feature in features(client, layer, params, required)]
