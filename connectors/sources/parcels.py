"""A county's parcels, from an ArcGIS layer. Owners' columns are never requested."""

import re

from pydantic import Field

from connectors.cells import code, counted, positive, whole, words
from connectors.errors import SourceFailed
from connectors.http import Client, Params
from connectors.options import BaseAddress, Name, Options
from connectors.records import Harvest, Parcel
from connectors.services import arcgis
from connectors.source import Source
from connectors.target import Target

SQFT_PER_ACRE = 43_560


class Columns(Options):
    """The layer's field names, by default those of Colorado's layer. "" is for one that it lacks."""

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
    url: BaseAddress
    where: Name = "1=1"
    order_by: Name = "OBJECTID"
    page_size: int = Field(2000, ge=1)
    fields: Columns = Columns()


class Parcels(Source[ParcelOptions]):
    name = "parcels"
    tier = 1
    gives = "a county's parcels"
    yields = "parcels"
    credit = "County parcel map"
    every_days = 30
    options_type = ParcelOptions

    async def fetch(self, client: Client, target: Target) -> Harvest:
        options = self.options
        query: Params = {
            "where": options.where,
            "outFields": f"{options.order_by},{options.fields.wanted}",
            "orderByFields": options.order_by,
            "resultRecordCount": options.page_size,
            **arcgis.WITH_OUTLINES,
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
        warning = f"Left out {counted(unnumbered, 'row')} with no parcel number."
        return Harvest(parcels=tuple(parcels.values()), warnings=(warning,) if unnumbered else ())

    async def probe(self, client: Client) -> None:
        if not await arcgis.count(client, self.options.url, {"where": self.options.where}):
            raise self._uncovered()

    def _uncovered(self) -> SourceFailed:
        return SourceFailed(
            f"The layer has no parcels where {self.options.where}. It may not cover this "
            "county: set `url` and `fields` to the county's own layer."
        )


def _parcel(feature: arcgis.Feature, columns: Columns) -> Parcel | None:
    cell = feature.attributes.get
    key = code(cell(columns.key))
    if key is None:
        return None
    address_parts = [code(cell(name)) for name in columns.address_parts]
    zip_code = re.match(r"\d{5}", code(cell(columns.zip)) or "")
    acres = positive(cell(columns.acres))
    if not acres and (sqft := positive(cell(columns.sqft))):
        acres = round(sqft / SQFT_PER_ACRE, 3)
    center = feature.geometry.center if feature.geometry else None
    return Parcel(
        key=key,
        address=" ".join(filter(None, address_parts)) or None,
        zip=zip_code[0] if zip_code else None,
        acres=acres,
        lat=round(center.lat, 6) if center else None,
        lon=round(center.lon, 6) if center else None,
        use=words(cell(columns.use)),
        zoning=words(cell(columns.zoning)),
        assessed=whole(cell(columns.assessed)),
    )
