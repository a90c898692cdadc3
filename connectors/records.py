"""What files and sources yield.

Money is whole US dollars, areas are square feet, and unknown is None.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import ClassVar, Literal, Self

from connectors.point import Point

Status = Literal["for_sale", "pending", "sold", "off_market"]
HomeType = Literal["house", "condo", "townhouse", "multi_family", "manufactured", "land", "other"]
# What a source keeps from one fetch to the next. Only that source reads it.
Notes = dict[str, str | float | None]

# A home's optional traits. `condition`, `quality` and `view` are on the file's own scale, where
# higher is better.
FEATURES = (
    "condition",
    "quality",
    "view",
    "waterfront",
    "floors",
    "garage",
    "fireplaces",
    "pool",
    "basement_sqft",
    "finished_basement_sqft",
    "year_remodeled",
    "irrigation_rights",
)


@dataclass(frozen=True, slots=True)
class OpenHouse:
    starts: str  # on the home's own wall clock, as 2026-06-27T13:00
    ends: str | None = None


@dataclass(slots=True)
class Listing:
    """One home as it was seen once. `key` is the source's id, or else made from the address.

    It is never changed once made. It is not frozen, since that makes a large file slow to read.
    """

    key: str
    status: Status
    observed_on: date | None = None  # when the row was scraped, if it says
    address: str | None = None  # street line with its unit
    city: str | None = None
    state: str | None = None
    zip: str | None = None
    area: str | None = None  # a neighborhood name fit to use; None falls back to the ZIP
    type: HomeType | None = None
    beds: float | None = None
    baths: float | None = None
    sqft: int | None = None
    lot_sqft: int | None = None
    year_built: int | None = None
    lat: float | None = None
    lon: float | None = None
    url: str | None = None
    parcel: str | None = None
    description: str | None = None
    hoa: int | None = None  # a month; 0 where there is none, and None where it is not stated
    ask: int | None = None
    original_ask: int | None = None
    listed_on: date | None = None
    days_on_market: int | None = None  # as of the observation, and only while it is on the market
    estimate: int | None = None  # someone else's, such as a Zestimate
    asks: tuple[tuple[date, int], ...] = ()  # earlier asks, from a price history
    features: Mapping[str, float] = field(default_factory=dict)  # keys from FEATURES
    photos: tuple[str, ...] = ()  # web addresses, the main one first
    open_houses: tuple[OpenHouse, ...] = ()
    tax: int | None = None  # property tax, a year
    assessed: int | None = None
    assessed_year: int | None = None  # the tax year of that assessment, where the file says
    may_estimate: bool = True  # False where the seller has opted out of automated valuations


@dataclass(frozen=True, slots=True)
class Sale:
    """A dated, priced transfer of the home whose `Listing.key` is `listing`."""

    listing: str
    sold_on: date
    price: int
    ask: int | None = None  # the last ask before this sale
    listed_on: date | None = None
    caveat: str | None = None  # why the price is not an open-market one, and so never a comp


@dataclass(frozen=True, slots=True)
class Parcel:
    key: str
    address: str | None = None
    zip: str | None = None
    acres: float | None = None
    lat: float | None = None
    lon: float | None = None
    use: str | None = None
    zoning: str | None = None
    assessed: int | None = None


@dataclass(frozen=True, slots=True)
class Fact:
    """One thing that a source says of a property (Tier 2) or of the whole place (Tier 1)."""

    topic: str  # one of the source's declared topics, such as "water"
    key: str  # stable within the source and property, so that a later fetch replaces it
    text: str  # a plain sentence that claims no more than the data shows
    as_of: date | None = None  # the data's own date, where it has one
    url: str | None = None


@dataclass(frozen=True, slots=True)
class Story:
    """A news item or a civic meeting."""

    key: str
    title: str
    published_on: date | None
    publisher: str
    kind: Literal["news", "civic"] = "news"
    url: str | None = None
    text: str = ""


@dataclass(frozen=True, slots=True)
class Area:
    """Where a market's ZIPs are."""

    state: str  # a FIPS code, as `county` is
    county: str
    name: str  # such as "Orange County, NC"
    lat: float  # of their center
    lon: float
    miles: float = 0  # from there to the middle of the furthest


@dataclass(frozen=True, slots=True)
class District:
    """A school district."""

    code: str  # the seven digits that begin its schools' NCES numbers
    name: str


@dataclass(frozen=True, slots=True)
class MortgageRate:
    """The national average for a 30-year fixed loan."""

    CURRENT_DAYS: ClassVar[int] = 30  # an older one is not used

    percent: float
    as_of: date
    credit: str


@dataclass(frozen=True, slots=True)
class PriceIndex:
    credit: str  # as readers see it, such as "Zillow Home Value Index, Orange County"
    months: tuple[tuple[date, float], ...]  # each month's last day, and its level in any unit


@dataclass(frozen=True, slots=True)
class FoundFile:
    """A file in a watched folder, which may be an export."""

    path: Path
    size: int
    modified: float  # in seconds since 1970


@dataclass(frozen=True, slots=True)
class Skipped:
    row: int  # as an editor or a spreadsheet counts; in JSON, the record's position from 1
    reason: str
    listing: str | None = None  # its key, where the row gives one


@dataclass(frozen=True, slots=True)
class Harvest:
    """Everything that one file or one fetch gave. Each sale's home is among `listings`."""

    listings: tuple[Listing, ...] = ()
    sales: tuple[Sale, ...] = ()
    parcels: tuple[Parcel, ...] = ()
    facts: tuple[Fact, ...] = ()
    stories: tuple[Story, ...] = ()
    complete: bool = False  # every home for sale in the market is among `listings`
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()

    # The rest come only from sources.
    files: tuple[FoundFile, ...] = ()
    area: Area | None = None
    mortgage_rate: MortgageRate | None = None
    price_index: PriceIndex | None = None
    geocoded: Point | None = None  # of one home, as `districts` are
    districts: tuple[District, ...] = ()
    collected_on: date | None = None  # where that may be before today
    newest: date | None = None  # the latest date in the data, by which its freshness is judged
    notes: Notes = field(default_factory=dict)  # kept only once the harvest is; None drops one

    @classmethod
    def of(cls, *facts: Fact) -> Self:
        return cls(facts=facts)


@dataclass(frozen=True, slots=True)
class Export:
    """One file, as it was read."""

    format: str
    rows: int  # data rows or JSON records, including those skipped
    as_of: date | None  # the day it was downloaded, where the file or its name shows that
    harvest: Harvest
    unread: tuple[str, ...] = ()  # the columns with data that were not read, as --map names them
