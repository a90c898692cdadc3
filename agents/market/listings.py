"""A market's listings and sales, as an operator lists them."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, fields
from datetime import date

from agents.board import catalogue
from agents.market.merging import area_of
from brain.brain import Brain
from brain.db.protocol import Row
from brain.db.tables import scan


@dataclass(slots=True)
class ListingRow:
    """A listing, or a sale. It is not frozen only because there can be very many."""

    listing: str
    title: str
    page: str
    status: str  # for_sale, unconfirmed, pending, sold or off_market
    address: str | None  # its parcel's, if it has none of its own
    city: str | None
    zip: str | None
    area: str | None
    lat: float | None
    lon: float | None
    type: str | None
    beds: float | None
    baths: float | None
    sqft: int | None
    lot_sqft: int | None
    year_built: int | None
    url: str | None
    ask: int | None
    original_ask: int | None
    listed_on: str | None
    sold_price: int | None
    sold_on: str | None
    estimate: int | None  # the source's own
    assessed: int | None
    assessed_year: int | None
    hoa: int | None = None
    tax: int | None = None
    missing_from: str | None = None  # the date of a later download that should have held it
    caveat: str | None = None  # why a sale is not an open-market one
    previous: bool = False  # a sale that is known only from a listing's past


_OF_LISTINGS = ("status", "sold_price", "hoa", "tax", "missing_from")
_OF_SALES = ("caveat", "previous")
_OF_BOTH = [f.name for f in fields(ListingRow) if f.name not in (*_OF_LISTINGS, *_OF_SALES)]


async def of_every_status(brain: Brain, today: date) -> list[ListingRow]:
    found = []
    async for row in _rows(brain, "listings", *_OF_LISTINGS, "status_on"):
        row["status"] = catalogue.status_on(row["status"], row.pop("status_on"), today)
        found.append(ListingRow(**row))
    return found


async def sales(brain: Brain) -> list[ListingRow]:
    found = []
    async for row in _rows(brain, "sales", *_OF_SALES, "price AS sold_price", "'sold' AS status"):
        row["previous"] = bool(row["previous"])
        found.append(ListingRow(**row))
    return found


async def _rows(brain: Brain, table: str, *own: str) -> AsyncIterator[Row]:
    on_parcel = f"""(SELECT address FROM parcel_listings JOIN parcels USING (parcel)
        WHERE listing = {table}.listing) AS parcel_address"""
    columns = ", ".join([*_OF_BOTH, *own, on_parcel])
    async for part in scan(brain.db, table, columns):
        for row in part:
            parcel_address = row.pop("parcel_address")
            row["address"] = row["address"] or parcel_address
            row["area"] = area_of(row)
            yield row
