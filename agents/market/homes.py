"""A home as the market's reasoning sees it: one sale, or one listing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date


@dataclass(slots=True)
class Home:
    """Never changed once made. Not frozen, since frozen ones take four times as long to build."""

    key: str
    page: str  # its wiki path
    title: str
    area: str | None = None  # the neighborhood's name, such as "Old Town" or "ZIP 98178"
    area_page: str | None = None
    type: str | None = None  # a connectors.records.HomeType
    beds: float | None = None
    baths: float | None = None
    sqft: int | None = None
    lot_sqft: int | None = None
    year_built: int | None = None
    lat: float | None = None
    lon: float | None = None
    features: Mapping[str, float] = field(default_factory=dict)  # see connectors.records.FEATURES
    ask: int | None = None  # on a sale, the last ask before it
    original_ask: int | None = None
    listed_on: date | None = None
    price: int | None = None  # what it sold for; None on a listing
    sold_on: date | None = None
    status: str = "sold"  # a listing's: for_sale, unconfirmed, pending or off_market
    previous: bool = False  # a sale known only from a listing's past: a comp, but not activity
    assessed: int | None = None
    assessed_year: int | None = None  # its tax year, or else the year in which it was seen
    source_estimate: int | None = None  # such as a Zestimate; on a sale, it may be from after it
    seen_on: date | None = None  # when a source last showed it
    zip_or_town: str | None = None

    @property
    def is_on_market(self) -> bool:
        return self.status in ("for_sale", "unconfirmed", "pending")

    @property
    def days_listed(self) -> int | None:
        """How long it had been listed when it sold, or else when it was last seen."""
        until = self.sold_on or self.seen_on
        if self.listed_on is None or until is None or until < self.listed_on:
            return None
        return (until - self.listed_on).days

    @property
    def cut(self) -> int:
        """Dollars off its first ask."""
        if not self.ask or not self.original_ask:
            return 0
        return max(self.original_ask - self.ask, 0)


@dataclass(frozen=True, slots=True)
class Sighting:
    """A home that a download or a sweep showed on the market."""

    listing: str
    day: date
    status: str  # for_sale or pending
    ask: int | None = None
    area: str | None = None


def sale_key(listing: str, sold_on: str) -> str:
    return f"{listing}@{sold_on}"
