"""A home's price history, as its past sales and its latest run of asks."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date

from connectors.readers.transfers import NOMINAL, price_caveat
from connectors.readers.words import plain_words
from connectors.records import Listing, Sale, Status

# The status that each event leaves, in the order that events of one day are taken.
EVENTS: dict[str, Status] = {
    "listed for sale": "for_sale",
    "price change": "for_sale",
    "back on market": "for_sale",
    "relisted": "for_sale",
    "contingent": "pending",
    "pending sale": "pending",
    "listing removed": "off_market",
    "sold": "sold",
}
_STALE_DAYS = 365  # histories often omit the end of a listing
_CLOSING_DAYS = 120  # a listing is often removed when it goes under contract
_SAME_SALE_DAYS = 45  # the MLS and the county date one sale differently


@dataclass(frozen=True, slots=True)
class Event:
    on: date
    what: str  # one of EVENTS
    price: int | None


@dataclass(slots=True)
class History:
    status: Status = "off_market"
    changed_on: date = date.min
    asks: list[tuple[date, int]] = field(default_factory=list)
    sales: list[Sale] = field(default_factory=list)

    def status_on(self, day: date | None) -> Status:
        stale = day is not None and (day - self.changed_on).days > _STALE_DAYS
        return "off_market" if stale and self.status != "sold" else self.status


def event_of(text: str) -> str:
    if (what := plain_words(text[:100])) not in EVENTS:
        raise ValueError("a rental" if "rent" in what else f"{text[:40]!r} is not a known event")
    return what


def replay(home: Listing, events: Iterable[Event]) -> History:
    """Go through a home's events in order, to find its sales, status and latest asks."""
    history = History()
    stages = list(EVENTS)
    for event in sorted(events, key=lambda event: (event.on, stages.index(event.what))):
        status = EVENTS[event.what]
        before = history.status_on(event.on)
        if status == "sold":
            closing = (
                history.status == "off_market"
                and (event.on - history.changed_on).days <= _CLOSING_DAYS
            )
            if event.price and any(
                same_sale(sale, event.on, event.price) for sale in history.sales[-1:]
            ):
                continue
            if before not in ("for_sale", "pending") and not closing:
                history.asks = []
            if event.price:
                ask = history.asks[-1][1] if history.asks else None
                listed_on = history.asks[0][0] if history.asks else None
                caveat = price_caveat(home, event.on, event.price)
                history.sales.append(Sale(home.key, event.on, event.price, ask, listed_on, caveat))
        elif status == "off_market":
            if before not in ("for_sale", "pending"):  # a late notice, after the sale
                continue
        else:
            if before == "sold" or (before == "off_market" and status == "for_sale"):
                history.asks = []
            changed = not history.asks or history.asks[-1][1] != event.price
            if status == "for_sale" and changed and event.price and event.price >= NOMINAL:
                history.asks.append((event.on, event.price))
        history.status = status
        history.changed_on = event.on
    return history


def same_sale(sale: Sale, sold_on: date, price: int) -> bool:
    return sale.price == price and abs((sale.sold_on - sold_on).days) <= _SAME_SALE_DAYS


def with_history(home: Listing, sales: list[Sale], history: History) -> tuple[Listing, list[Sale]]:
    """Add its history to a home and its sales. The home's own status and ask stand."""
    others = [
        sale
        for sale in sales
        if not any(same_sale(past, sale.sold_on, sale.price) for past in history.sales)
    ]
    on_market = ("for_sale", "pending")
    if history.asks and (home.status in on_market) == (history.status in on_market):
        listed_on, first = history.asks[0]
        home = replace(
            home,
            asks=tuple(history.asks),
            listed_on=home.listed_on or listed_on,
            original_ask=home.original_ask or first,
        )
    return home, sorted(history.sales + others, key=lambda sale: sale.sold_on)
