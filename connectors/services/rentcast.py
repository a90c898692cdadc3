"""RentCast's API. Its replies name owners and agents, in fields that are never read."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from connectors.cells import iso_day, positive, whole, words
from connectors.errors import SourceFailed
from connectors.http import Client, Params
from connectors.options import secret
from connectors.paying import MonthlyCap
from connectors.readers.addresses import with_unit
from connectors.readers.transfers import price_caveat
from connectors.records import HomeType, Listing, Sale, Status
from connectors.reply import Reply

KEY = "RENTCAST_API_KEY"
PAGE_SIZE = 500
_TYPES: dict[str | None, HomeType | None] = {
    "Single Family": "house",
    "Condo": "condo",
    "Townhouse": "townhouse",
    "Manufactured": "manufactured",
    "Multi-Family": "multi_family",
    "Apartment": "multi_family",  # a whole building of them
    "Land": "land",
    None: None,
}
_FEATURES = {"garageSpaces": "garage", "floorCount": "floors", "pool": "pool"}


class _Hoa(BaseModel):
    fee: float | None = None


class _Event(BaseModel):
    event: str | None = None
    date: str | None = None
    price: float | None = None


class Home(BaseModel):
    """A listing, or a property's record."""

    id: str
    addressLine1: str | None = None
    addressLine2: str | None = None
    city: str | None = None
    state: str | None = None
    zipCode: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    propertyType: str | None = None
    bedrooms: float | None = None
    bathrooms: float | None = None
    squareFootage: float | None = None
    lotSize: float | None = None
    yearBuilt: int | None = None
    hoa: _Hoa | None = None
    history: dict[str, _Event] | None = None

    status: str | None = None
    price: float | None = None
    listedDate: str | None = None
    lastSeenDate: str | None = None

    assessorID: str | None = None
    features: dict[str, Any] | None = None
    lastSaleDate: str | None = None
    lastSalePrice: float | None = None

    def listing(self, status: Status) -> Listing:
        street = words(self.addressLine1)
        given = self.features or {}
        numbers = {name: given.get(theirs) for theirs, name in _FEATURES.items()}
        is_for_sale = status == "for_sale"
        return Listing(
            key=self.id,
            status=status,
            address=with_unit(street, words(self.addressLine2)) if street else None,
            city=words(self.city),
            state=words(self.state),
            zip=words(self.zipCode),
            type=_TYPES.get(self.propertyType, "other"),
            beds=self.bedrooms,
            baths=positive(self.bathrooms),
            sqft=whole(self.squareFootage),
            lot_sqft=whole(self.lotSize),
            year_built=whole(self.yearBuilt),
            lat=self.latitude if self.longitude else None,
            lon=self.longitude if self.latitude else None,
            parcel=words(self.assessorID),
            hoa=whole(self.hoa.fee) if self.hoa else None,
            ask=whole(self.price) if is_for_sale else None,
            listed_on=iso_day(self.listedDate) if is_for_sale else None,
            observed_on=iso_day(self.lastSeenDate) if is_for_sale else None,
            features={name: float(n) for name, n in numbers.items() if isinstance(n, int | float)},
        )

    def sales(self) -> list[Sale]:
        """List its priced sales. With no deed to go by, only a very low price marks a gift."""
        events = [each for each in (self.history or {}).values() if each.event == "Sale"]
        prices = {iso_day(each.date): whole(each.price) for each in events}
        if last_price := whole(self.lastSalePrice):
            prices[iso_day(self.lastSaleDate)] = last_price
        home = self.listing("sold")
        return [
            Sale(self.id, day, price, caveat=price_caveat(home, day, price))
            for day, price in prices.items()
            if day and price
        ]


class _NoMatch(BaseModel):
    status: int


@dataclass
class Found:
    """What a search has given so far. Each page is paid for, so a later failure loses none."""

    homes: dict[str, Home] = field(default_factory=dict)
    total: int | None = None  # as RentCast counts them

    @property
    def is_whole(self) -> bool:
        # Its order may shift between pages, so only the count shows that none was missed.
        return len(self.homes) == self.total


@dataclass(frozen=True)
class Api:
    url: str
    cap: MonthlyCap

    async def search(self, client: Client, route: str, query: Params, found: Found) -> None:
        """Add every page of a search to `found`."""
        offset = 0
        while True:
            reply = await self._page(client, route, query, offset)
            page = _homes(reply)
            count_before = len(found.homes)
            found.homes |= {home.id: home for home in page}
            total = reply.response.headers.get("x-total-count", "")
            if total.isdecimal() and page:
                found.total = int(total)
            elif not offset and len(page) < PAGE_SIZE:
                found.total = len(page)
            offset += len(page)
            is_last = len(page) < PAGE_SIZE or offset == found.total
            if is_last or len(found.homes) == count_before:
                return

    async def probe(self, client: Client) -> None:
        """Ask without the key, since any request with it is counted. It should answer 401."""
        await client.get(f"{self.url}/listings/sale", params={"limit": 1}, accept=[401])

    async def _page(self, client: Client, route: str, query: Params, offset: int) -> Reply:
        key = secret(KEY)
        reply = await client.get(
            f"{self.url}/{route}",
            params={**query, "limit": PAGE_SIZE, "offset": offset, "includeTotalCount": "true"},
            headers={"X-Api-Key": key},
            accept=[401, 404],
            secrets=[key],
            paid=True,
            monthly_cap=self.cap,
        )
        if reply.status == 401:
            raise SourceFailed(
                f"{reply.host} answered 401{reply.explanation}. Check {KEY}, and that the "
                "account has an active plan."
            )
        return reply


def _homes(reply: Reply) -> list[Home]:
    if reply.status != 404:
        return reply.read(list[Home])
    # No match is a 404 with RentCast's own error in it. Any other 404 is a wrong address.
    reply.read(_NoMatch)
    return []
