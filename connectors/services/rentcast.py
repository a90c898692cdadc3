"""RentCast's API. Its replies name owners and agents, in fields that are never read."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from connectors.cells import any_day, code, plausible, words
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
    fee: object = None


class _Event(BaseModel):
    event: object = None
    date: object = None
    price: object = None


class Home(BaseModel):
    """A listing, or a property's record.

    Its values are checked one by one as they are read, so that an odd one does not lose a paid page.
    """

    id: str
    addressLine1: str | None = None
    addressLine2: object = None
    city: str | None = None
    state: str | None = None
    zipCode: object = None
    latitude: object = None
    longitude: object = None
    propertyType: str | None = None
    bedrooms: object = None
    bathrooms: object = None
    squareFootage: object = None
    lotSize: object = None
    yearBuilt: object = None
    hoa: _Hoa | None = None
    history: dict[str, _Event | None] | None = None

    status: str | None = None
    price: object = None
    listedDate: object = None
    lastSeenDate: object = None

    assessorID: object = None
    features: dict[str, Any] | None = None
    lastSaleDate: object = None
    lastSalePrice: object = None

    def listing(self, status: Status) -> Listing:
        street = words(self.addressLine1)
        given = self.features or {}
        numbers = {name: plausible(name, given.get(theirs)) for theirs, name in _FEATURES.items()}
        lat = plausible("lat", self.latitude)
        lon = plausible("lon", self.longitude)
        fee = plausible("hoa", self.hoa.fee) if self.hoa else None
        is_for_sale = status == "for_sale"
        return Listing(
            key=self.id,
            status=status,
            address=with_unit(street, code(self.addressLine2)) if street else None,
            city=words(self.city),
            state=words(self.state),
            zip=plausible("zip", self.zipCode),
            type=_TYPES.get(words(self.propertyType), "other"),
            beds=plausible("beds", self.bedrooms),
            baths=plausible("baths", self.bathrooms) or None,
            sqft=plausible("sqft", self.squareFootage),
            lot_sqft=plausible("lot_sqft", self.lotSize),
            year_built=plausible("year_built", self.yearBuilt),
            lat=lat if lon else None,
            lon=lon if lat else None,
            parcel=code(self.assessorID),
            hoa=fee or None,
            ask=plausible("ask", self.price) if is_for_sale else None,
            listed_on=any_day(self.listedDate) if is_for_sale else None,
            observed_on=any_day(self.lastSeenDate) if is_for_sale else None,
            features={name: number for name, number in numbers.items() if number is not None},
        )

    def sales(self) -> list[Sale]:
        """List its priced sales. With no deed to go by, only a very low price marks a gift."""
        prices = {
            any_day(each.date or key): plausible("sale_price", each.price)
            for key, each in (self.history or {}).items()
            if each and each.event == "Sale"
        }
        if last_price := plausible("sale_price", self.lastSalePrice):
            prices[any_day(self.lastSaleDate)] = last_price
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
