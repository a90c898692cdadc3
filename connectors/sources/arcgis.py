"""The ArcGIS query protocol, which parcels, flood maps, the risk index and school locations all speak."""

from collections.abc import AsyncIterator, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel

from connectors.errors import Blocked, SourceFailed
from connectors.http import Client
from connectors.reply import Reply
from connectors.sources.point import Point

MAX_PAGES = 1000
T = TypeVar("T")
Params = Mapping[str, str | int | float]


class Geometry(BaseModel):
    x: float | None = None
    y: float | None = None
    rings: list[list[tuple[float, float]]] = []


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
    """ArcGIS reports an error inside a 200."""
    if error := reply.read(_Envelope).error:
        raise (Blocked if error.code == 403 else SourceFailed)(
            f"{reply.host} reported error {error.code} ({reply.quote(error.message)}). Check the layer and its fields."
        )
    return reply.read(shape)


def at(point: Point) -> Params:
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
    """Every matching feature, page by page. One without the `required` field means that this is the wrong layer."""
    asked = {"f": "json", "where": "1=1", "returnGeometry": "false", "outSR": 4326, **params}
    offset = 0
    previous: list[Feature] = []
    for _ in range(MAX_PAGES):
        # A layer that cannot page refuses `resultOffset` even when everything fits in one reply.
        reply = await client.get(
            f"{layer}/query", params={**asked, "resultOffset": offset} if offset else asked
        )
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
