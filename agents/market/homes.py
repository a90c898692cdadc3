"""A home as the market's reasoning sees it: one sale, or one listing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date


@dataclass(slots=True)
class Home:
    """Never changed once made. It is not frozen only because frozen ones take four times as long to build."""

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
    features: Mapping[str, float] = field(
        default_factory=dict
    )  # keys from connectors.records.FEATURES
    ask: int | None = None  # on a sale, the last ask before it
    original_ask: int | None = None
    listed_on: date | None = None
    price: int | None = None  # what it sold for; None on a listing
    sold_on: date | None = None
    status: str = "sold"  # a listing's: for_sale, unconfirmed, pending or off_market
    previous: bool = False  # a sale known only from a listing's past: a comp, but not activity
    assessed: int | None = None
    assessed_year: int | None = None
    source_estimate: int | None = None  # such as a Zestimate; on a sale, it may be from after it
    last_sold_on: date | None = None  # a listing's latest sale
