"""A county's parcels, from an ArcGIS layer. Owners' columns are never requested."""

import re
from itertools import pairwise

from pydantic import Field

from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.records import Harvest, Parcel
from connectors.source import Target
from connectors.sources import arcgis
from connectors.sources.base import Base, Connector, Name, Options
from connectors.sources.cells import counted, positive, words
from connectors.sources.point import Point

SQFT_PER_ACRE = 43_560


class Columns(Options):
    """The layer's own field names, as Colorado's statewide layer spells them. "" means that there is none."""

    key: Name = "parcel_id"
    address: str | tuple[str, ...] = "situsAdd"  # several fields are joined with spaces
    zip: str = "sitAddZip"
    acres: str = "landAcres"
    sqft: str = "landSqft"
    use: str = "landUseDsc"
    zoning: str = "zoningDesc"
    assessed: str = "apprValTot"

    @property
    def address_parts(self) -> tuple[str, ...]:
        return (self.address,) if isinstance(self.address, str) else self.address

    @property
    def wanted(self) -> str:
        names = (
            self.key,
            *self.address_parts,
            self.zip,
            self.acres,
            self.sqft,
            self.use,
            self.zoning,
            self.assessed,
        )
        return ",".join(dict.fromkeys(filter(None, names)))


class ParcelOptions(Options):
    url: Base
    where: Name = "1=1"
    order_by: Name = "OBJECTID"
    page_size: int = Field(2000, ge=1)
    fields: Columns = Columns()


class Parcels(Connector[ParcelOptions]):
    name = "parcels"
    tier = 1
    kind = "parcels"
    credit = "County parcel map"
    every_days = 30
    shape = ParcelOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        options = self.options
        query: arcgis.Params = {
            "where": options.where,
            "outFields": f"{options.order_by},{options.fields.wanted}",
            "orderByFields": options.order_by,
            "resultRecordCount": options.page_size,
            "returnGeometry": "true",
            # Only the centre is kept, so outlines may be rough: about ten metres.
            "maxAllowableOffset": 0.0001,
            "geometryPrecision": 6,
        }
        parcels: dict[str, Parcel] = {}
        unnumbered = 0
        async for feature in arcgis.features(client, options.url, query, options.fields.key):
            if (parcel := _parcel(feature, options.fields)) is None:
                unnumbered += 1
            elif parcel.key not in parcels or (parcel.address and not parcels[parcel.key].address):
                parcels[parcel.key] = parcel
        if not parcels:
            raise self._uncovered()
        warnings = (
            (f"Left out {counted(unnumbered, 'row')} with no parcel number.",) if unnumbered else ()
        )
        return Harvest(parcels=tuple(parcels.values()), warnings=warnings)

    async def probe(self, client: Client) -> None:
        if not await arcgis.count(client, self.options.url, {"where": self.options.where}):
            raise self._uncovered()

    def _uncovered(self) -> SourceFailed:
        return SourceFailed(
            f"The layer has no parcels where {self.options.where}. It may not cover this county: "
            "set `url` and `fields` to the county's own layer."
        )


def _parcel(feature: arcgis.Feature, columns: Columns) -> Parcel | None:
    cell = feature.attributes.get
    key = _code(cell(columns.key))
    if key is None:
        return None
    centre = _centre(feature.geometry)
    sqft = positive(cell(columns.sqft))
    assessed = positive(cell(columns.assessed))
    zip_code = re.match(r"\d{5}", _code(cell(columns.zip)) or "")
    return Parcel(
        key=key,
        address=" ".join(filter(None, (_code(cell(name)) for name in columns.address_parts)))
        or None,
        zip=zip_code[0] if zip_code else None,
        acres=positive(cell(columns.acres)) or (round(sqft / SQFT_PER_ACRE, 3) if sqft else None),
        lat=round(centre.lat, 6) if centre else None,
        lon=round(centre.lon, 6) if centre else None,
        use=words(cell(columns.use)),
        zoning=words(cell(columns.zoning)),
        assessed=round(assessed) if assessed else None,
    )


def _code(value: object) -> str | None:
    """Some layers keep parcel and house numbers in floating-point columns."""
    return words(int(value) if isinstance(value, float) and value.is_integer() else value)


def _centre(geometry: arcgis.Geometry | None) -> Point | None:
    if geometry is None:
        return None
    if geometry.x is not None and geometry.y is not None:
        return Point(geometry.y, geometry.x)
    pieces = [_centroid(ring) for ring in geometry.rings if ring]
    return max(pieces)[1] if pieces else None


def _centroid(ring: list[tuple[float, float]]) -> tuple[float, Point]:
    """A ring's size and centre. Measured from its first corner, as a small lot is lost in whole degrees."""
    x0, y0 = ring[0]
    area = east = north = 0.0
    for (ax, ay), (bx, by) in pairwise((x - x0, y - y0) for x, y in ring):
        cross = ax * by - bx * ay
        area += cross
        east += (ax + bx) * cross
        north += (ay + by) * cross
    return abs(area), Point(y0 + north / (3 * area), x0 + east / (3 * area)) if area else Point(
        y0, x0
    )
