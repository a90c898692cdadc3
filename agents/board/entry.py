"""A home as the market publishes it, which is all that an advisor knows of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from connectors.records import OpenHouse


@dataclass(frozen=True, slots=True)
class Entry:
    listing: str
    title: str
    status: str  # for_sale, unconfirmed, pending, sold or off_market
    ask: int | None = None
    area: str | None = None
    type: str | None = None  # a connectors.records.HomeType
    beds: float | None = None
    baths: float | None = None
    sqft: int | None = None
    lot_sqft: int | None = None
    year_built: int | None = None
    lat: float | None = None
    lon: float | None = None
    # Keys from connectors.records.FEATURES.
    features: Mapping[str, float] = field(default_factory=dict)
    address: str | None = None
    zip: str | None = None
    city: str | None = None
    url: str | None = None
    description: str | None = None
    estimate: int | None = None  # from comps, with its 80% range
    low: int | None = None
    high: int | None = None
    comps: int = 0
    reason: str | None = None  # the basis of the estimate, or why there is none
    seen_on: str | None = None
    simulated: bool = False
    state: str | None = None
    hoa: int | None = None  # a month; 0 means that there is none, and None that it is not stated
    tax: int | None = None  # a year
    photos: tuple[str, ...] = ()
    open_houses: tuple[OpenHouse, ...] = ()
    listed_on: str | None = None
    original_ask: int | None = None  # the first ask of this time on the market
    asks: tuple[tuple[str, int], ...] = ()  # each day on which the ask changed, oldest first
    replaced_asks: tuple[int, ...] = ()  # those that another file of the same day changed
    sold_price: int | None = None  # of its latest sale, which for a home on the market is old
    sold_on: str | None = None
    likely: int | None = None  # what it will probably sell for, with its 80% range
    likely_low: int | None = None
    likely_high: int | None = None
    likely_sales: int = 0  # how many that goes by; with none, it is the ask and its range assumed
    caution: str | None = None  # to be said before the estimate, such as that the sales are old
    missing_from: str | None = None  # the date of a later download that should have held it

    def has_asked(self, dollars: int) -> bool:
        """Say whether it ever asked this. An ask from an import that was taken back never was."""
        history = (*(ask for _, ask in self.asks), *self.replaced_asks)
        return not history or dollars in history


@dataclass(frozen=True, slots=True)
class ListedHome(Entry):
    """An entry as it stands on the board, with the facts at the top of its page."""

    body: str = ""
