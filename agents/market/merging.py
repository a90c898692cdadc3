"""How one observation of a home joins what is known of it. The newest wins, whatever the order of import. Pure."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from operator import attrgetter, itemgetter

from agents.board import phrases
from agents.market.tables import LISTINGS, SALE_FACTS, TRAITS, VALUES
from brain.db.protocol import Row
from connectors.records import Listing, Sale

LAG_DAYS = 60  # a feed can go on showing a home for sale this long after it sold
SAME_SALE_DAYS = 21  # two sources date one sale by its closing and by its recording
ASK_DAYS = 365
_CARRIED = (*(name for name in TRAITS if name != "features"), "description", "hoa", "tax", *VALUES)
_carried = attrgetter(*_CARRIED)
_sale_facts = itemgetter(*SALE_FACTS)
_encode = json.JSONEncoder(sort_keys=True).encode
_COMPARED = {
    "sqft": "living area",
    "lot_sqft": "lot size",
    "year_built": "year built",
    "beds": "bedrooms",
}
_AS_SOLD = ("beds", "baths", "sqft", "lot_sqft", "year_built")
_ON_MARKET = ("for_sale", "pending")


def _shift(day: str, days: int) -> str:
    return (date.fromisoformat(day) + timedelta(days)).isoformat()


@dataclass(slots=True)
class Known:
    """All that is known of one home."""

    row: Row  # in `listings`
    asks: dict[str, tuple[int, str | None]] = field(
        default_factory=dict
    )  # by day: the ask, and when it was listed
    sales: dict[str, Row] = field(default_factory=dict)  # by key

    @classmethod
    def new(cls, listing: str, page: str) -> "Known":
        return cls(dict.fromkeys(LISTINGS.columns) | {"listing": listing, "page": page})

    def observe(self, seen: Listing, sales: Sequence[Sale], as_of: date, source: str) -> None:
        """`sales` are those that came with this observation."""
        row = self.row
        day = (seen.observed_on or as_of).isoformat()
        last_sale = max((sale.sold_on for sale in sales), default=None)
        row["last_seen_at"] = max(row["last_seen_at"] or day, day)
        # A sold row describes the home as it was when it sold, however lately the file was made.
        is_history = seen.status == "sold" and last_sale is not None
        self._describe(
            seen, min(day, last_sale.isoformat()) if is_history and last_sale else day, source
        )
        listed = seen.listed_on
        if listed is None and seen.days_on_market is not None and seen.status in _ON_MARKET:
            listed = (seen.observed_on or as_of) - timedelta(seen.days_on_market)
        listed = (
            listed if listed and listed.isoformat() <= day else None
        )  # it is coming soon, or mistyped
        listed_on = listed.isoformat() if listed else None
        for on, ask in seen.asks:
            self.asks.setdefault(
                on.isoformat(), (ask, listed_on if listed and listed <= on else None)
            )
        if seen.status in _ON_MARKET and seen.ask:
            if seen.original_ask and listed_on and listed_on < day:
                self.asks.setdefault(listed_on, (seen.original_ask, listed_on))
            self.asks[day] = seen.ask, listed_on
        # Redfin's undated past sales can be years old, so one gives way to a listing that was seen the same day.
        is_vague = source == "redfin" and seen.status == "sold" and row["seen_as"] in _ON_MARKET
        if (
            not is_history
            and day >= (row["status_on"] or "")
            and not (is_vague and day == row["status_on"])
        ):
            row["seen_as"] = seen.status
            row["status_on"] = day
            if seen.status in _ON_MARKET:
                floors = [
                    _shift(day, -LAG_DAYS),
                    listed_on or "",
                    _shift(last_sale.isoformat(), 1) if last_sale else "",
                ]
                row["live_from"], row["listed_on"] = max(floors), listed_on or row["listed_on"]
        for sale in sales:
            is_listing = seen.status in _ON_MARKET or (seen.status != "sold" and seen.ask)
            self._sold(sale, seen, day, bool(is_listing) or sale.sold_on != last_sale)

    def _describe(self, seen: Listing, day: str, source: str) -> None:
        row = self.row
        is_newest = day >= (row["traits_on"] or "")
        if row["source"] and row["source"] != source:
            self._compare(seen, source)
        for name, value in zip(_CARRIED, _carried(seen), strict=True):
            if value is not None and (is_newest or row[name] is None):
                row[name] = value
        if seen.features:
            old = json.loads(row["features"]) if row["features"] else {}
            row["features"] = _encode(
                {**old, **seen.features} if is_newest else {**seen.features, **old}
            )
        if seen.photos and (is_newest or not row["photos"]):
            row["photos"] = json.dumps(seen.photos)
        if is_newest:
            times = [(open.starts, open.ends) for open in seen.open_houses]
            row["open_houses"] = json.dumps(times) if times else None
            row["traits_on"] = day
            row["source"] = source

    def _compare(self, seen: Listing, source: str) -> None:
        conflicts = json.loads(self.row["conflicts"] or "{}")
        for name, label in _COMPARED.items():
            ours = self.row[name]
            theirs = getattr(seen, name)
            if (
                ours
                and theirs
                and abs(ours - theirs) > (2 if name == "year_built" else 0.1 * max(ours, theirs))
            ):
                conflicts[label] = dict(sorted({self.row["source"]: ours, source: theirs}.items()))
            elif ours and theirs and source in conflicts.get(label, {}):
                del conflicts[label]
        self.row["conflicts"] = json.dumps(conflicts, sort_keys=True) if conflicts else None

    def _sold(self, sale: Sale, seen: Listing, seen_on: str, previous: bool) -> None:
        day = sale.sold_on.isoformat()
        key = f"{self.row['listing']}@{day}"
        for other in self.sales.values():
            if (
                other["price"] == sale.price
                and abs((date.fromisoformat(other["sold_on"]) - sale.sold_on).days)
                <= SAME_SALE_DAYS
            ):
                key = other["key"]
                day = other["sold_on"]
        old = self.sales.get(key, {})
        if old.get("seen_on", "") > seen_on:
            return
        given = {
            "ask": sale.ask,
            "listed_on": sale.listed_on and sale.listed_on.isoformat(),
            "caveat": sale.caveat,
        }
        given["original_ask"] = seen.original_ask if seen.status == "sold" and sale.ask else None
        row = {name: self.row[name] for name in (*TRAITS, *VALUES)}
        row["previous"] = int(previous and old.get("previous", True))
        if self.row["traits_on"] > day:  # the home may have been altered since
            row |= {name: value for name in _AS_SOLD if (value := getattr(seen, name)) is not None}
        row |= {name: old.get(name) if value is None else value for name, value in given.items()}
        row["seen_on"] = seen_on
        self.sales[key] = row | {
            "key": key,
            "listing": self.row["listing"],
            "sold_on": day,
            "price": sale.price,
        }

    def settle(self, *, simulated: bool = False) -> None:
        """Work out what follows from the observations: the status, the ask, and which asks led to which sale."""
        row = self.row
        sales = sorted(self.sales.values(), key=lambda sale: sale["sold_on"])
        row["title"] = title(row)
        last = sales[-1] if sales else None
        ended = last is not None and (
            row["seen_as"] is None or last["sold_on"] >= (row["live_from"] or "9999")
        )
        row["status"] = "sold" if ended else row["seen_as"] or "off_market"
        row["sold_price"], row["sold_on"] = (
            (last["price"], last["sold_on"]) if last else (None, None)
        )
        asks = sorted(self.asks.items())
        since = ""
        for sale in sales:
            until = "9999" if ended and sale is last and row["seen_as"] else sale["sold_on"]
            if asks and not simulated:
                led = [
                    ask
                    for ask in asks
                    if max(since, _shift(sale["sold_on"], -ASK_DAYS)) < ask[0] <= until
                ]
                if led and (sale["ask"] is None or sale["ask"] in [ask for _, (ask, _) in led]):
                    listed = next(
                        (on for _, (_, on) in led if on and on <= sale["sold_on"]),
                        sale["listed_on"],
                    )
                    sale |= {
                        "ask": led[-1][1][0],
                        "original_ask": led[0][1][0],
                        "listed_on": listed,
                    }
            sale["page"] = row["page"]
            sale["title"] = row["title"]
            since = until
        if last and row["status"] == "sold" and (ended or row["live_from"] is None):
            row["ask"] = last["ask"]
            row["original_ask"] = last["original_ask"]
            row["listed_on"] = last["listed_on"]
            return
        if row["listed_on"] and row["listed_on"] < since:
            row["listed_on"] = None
        spell = [ask for day, (ask, _) in asks if day >= max(since, row["listed_on"] or "")]
        changes = [
            change
            for change in self.ask_changes()
            if change[0] >= max(since, row["listed_on"] or "")
        ]
        row["asks"] = json.dumps(changes) if changes else None
        row["ask"], row["original_ask"] = (
            (spell[-1], spell[0]) if spell and row["live_from"] else (None, None)
        )

    def sale_facts(self) -> list[tuple[object, ...]]:
        """Its sales, apart from when each was last seen."""
        return [_sale_facts(sale) for _, sale in sorted(self.sales.items())]

    def ask_changes(self) -> list[tuple[str, int]]:
        asks = [(day, ask) for day, (ask, _) in sorted(self.asks.items())]
        return [
            change
            for number, change in enumerate(asks)
            if number == 0 or change[1] != asks[number - 1][1]
        ]


def area_of(row: Row) -> str | None:
    name: str | None = row["area"] or (
        f"ZIP {row['zip']}" if row["zip"] else row["city"] and row["city"].title()
    )
    return name


def title(row: Row) -> str:
    if row["address"]:
        return str(row["address"])
    what = phrases.noun(row["type"])
    what = f"{row['beds']:g}-bed {what}" if row["beds"] else what.capitalize()
    return (
        f"{what} in {area} ({row['listing']})"
        if (area := area_of(row))
        else f"{what} {row['listing']}"
    )
