"""How one sighting of a home joins what is known of it. The newest wins. Pure."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from operator import itemgetter
from typing import Any, NamedTuple

from agents.board import phrases
from agents.board.directory import Record
from agents.market.days import apart, shift
from agents.market.homes import sale_key
from agents.market.tables import LISTINGS, TRAITS, VALUES
from brain.db.protocol import Row

LAG_DAYS = 60  # a feed can go on showing a home for sale this long after it sold
SAME_SALE_DAYS = 21  # two sources date one sale by its closing and by its recording
ASK_DAYS = 365
ON_MARKET = ("for_sale", "pending")
_NEVER = "9999"
_CARRIED = frozenset((*TRAITS, *VALUES, "description", "hoa", "tax", "may_estimate")) - {"features"}
_COPIED_TO_SALES = (*TRAITS, *VALUES)
_copied_to_sales = itemgetter(*_COPIED_TO_SALES)
_AS_SOLD = ("beds", "baths", "sqft", "lot_sqft", "year_built")
_COMPARED = {
    "sqft": "living area",
    "lot_sqft": "lot size",
    "year_built": "year built",
    "beds": "bedrooms",
}
_IN_DIRECTORY = [field.name for field in fields(Record)]
_BLANK = dict.fromkeys(LISTINGS.columns)
_encode = json.JSONEncoder(sort_keys=True, check_circular=False).encode


class Observed(NamedTuple):
    """What one import said of a home, on one day."""

    day: str
    number: int  # of the import
    source: str
    said: Mapping[str, Any]
    days_listed: int | None = None
    listed_on: str | None = None


class Ask(NamedTuple):
    dollars: int
    listed_on: str | None


@dataclass(slots=True)
class Known:
    """All that is known of one home."""

    row: Row  # in `listings`
    asks: dict[str, Ask] = field(default_factory=dict)  # by day
    replaced_asks: set[int] = field(default_factory=set)  # by another of the same day
    sales: dict[str, Row] = field(default_factory=dict)  # by key
    status_since: str | None = None  # the first day of its present status
    status_from: int = 0  # the import that last gave its status

    @classmethod
    def new(cls, listing: str, page: str) -> "Known":
        return cls(_BLANK | {"listing": listing, "page": page})

    def observe(self, seen: Observed) -> None:
        said = seen.said
        status = said["status"]
        sales = said.get("sales", ())
        last_sale = max(sales, key=lambda sale: sale[0])[0] if sales else None
        self.row["last_seen_at"] = max(self.row["last_seen_at"] or "", seen.day)
        # A sold row describes the home as it was when it sold, however lately the file was made.
        if status == "sold" and last_sale:
            self._describe(seen, min(seen.day, last_sale))
        else:
            self._describe(seen, seen.day)
            self._note_status(seen, last_sale)
        self._note_asks(seen)
        is_listing = status in ON_MARKET or (status != "sold" and "ask" in said)
        for sale in sales:
            self._note_sale(sale, said, seen.day, previous=is_listing or sale[0] != last_sale)

    def add_past_sales(self, sales: Sequence[Sequence[Any]]) -> None:
        """Add sales that were looked up for this home. They are no new sighting of it."""
        for sale in sales:
            self._note_sale(sale, {}, self.row["last_seen_at"], previous=True)

    def withdraw(self, day: str) -> None:
        """Take the home off the market, since a complete file of this day lacks it."""
        self.row |= {"status": "off_market", "seen_as": "off_market", "status_on": day}
        self.row |= {"missing_from": None, "open_houses": None}
        self.status_since = day

    def _describe(self, seen: Observed, day: str) -> None:
        row = self.row
        said = seen.said
        is_newest = day >= (row["traits_on"] or "")
        if row["source"] and row["source"] != seen.source:
            self._compare(seen)
        if is_newest and "assessed" in said:
            row["assessed_year"] = None  # an older figure's year is not this one's
        for name in _CARRIED.intersection(said):
            if is_newest or row[name] is None:
                row[name] = said[name]
        if features := said.get("features"):
            old = json.loads(row["features"]) if row["features"] else {}
            row["features"] = _encode(old | features if is_newest else features | old)
        if "photos" in said and (is_newest or not row["photos"]):
            row["photos"] = _encode(said["photos"])
        if is_newest:
            row["open_houses"] = _encode(said["open_houses"]) if "open_houses" in said else None
            row["traits_on"] = day
            row["source"] = seen.source

    def _compare(self, seen: Observed) -> None:
        """Keep a note of where this source and the last one disagree."""
        conflicts = json.loads(self.row["conflicts"] or "{}")
        for name, label in _COMPARED.items():
            ours = self.row[name]
            theirs = seen.said.get(name)
            if not (ours and theirs):
                continue
            allowed = 2 if name == "year_built" else 0.1 * max(ours, theirs)
            if abs(ours - theirs) > allowed:
                conflicts[label] = {self.row["source"]: ours, seen.source: theirs}
            elif seen.source in conflicts.get(label, {}):
                del conflicts[label]
        self.row["conflicts"] = _encode(conflicts) if conflicts else None

    def _note_status(self, seen: Observed, last_sale: str | None) -> None:
        row = self.row
        status = seen.said["status"]
        # Redfin's undated past sales can be years old, so one gives way to a listing of that day.
        is_vague = seen.source == "redfin" and status == "sold" and row["seen_as"] in ON_MARKET
        if seen.day < (row["status_on"] or "") or (is_vague and seen.day == row["status_on"]):
            return
        if status != row["seen_as"]:
            self.status_since = seen.day
        row["seen_as"] = status
        row["status_on"] = seen.day
        self.status_from = seen.number
        if status in ON_MARKET:
            after_sale = shift(last_sale, 1) if last_sale else ""
            row["live_from"] = max(shift(seen.day, -LAG_DAYS), seen.listed_on or "", after_sale)
            row["listed_on"] = seen.listed_on or row["listed_on"]

    def _note_asks(self, seen: Observed) -> None:
        said = seen.said
        listed_on = seen.listed_on
        for day, dollars in said.get("asks", ()):
            since = listed_on if listed_on and listed_on <= day else None
            self.asks.setdefault(day, Ask(dollars, since))
        if said["status"] in ON_MARKET and said.get("ask"):
            if said.get("original_ask") and listed_on and listed_on < seen.day:
                self.asks.setdefault(listed_on, Ask(said["original_ask"], listed_on))
            earlier = self.asks.get(seen.day)
            if earlier and earlier.dollars != said["ask"]:
                self.replaced_asks.add(earlier.dollars)
            self.asks[seen.day] = Ask(said["ask"], listed_on)

    def sale_key(self, sold_on: str, price: int) -> str:
        """Give the key of a sale, which is that of a known one if they are the same."""
        for key, sale in self.sales.items():
            if sale["price"] == price and apart(sale["sold_on"], sold_on) <= SAME_SALE_DAYS:
                return key
        return sale_key(self.row["listing"], sold_on)

    def _note_sale(
        self, sale: Sequence[Any], said: Mapping[str, Any], seen_on: str, *, previous: bool
    ) -> None:
        sold_on, price, ask, listed_on, caveat = sale
        home = self.row
        key = self.sale_key(sold_on, price)
        old = self.sales.get(key, {})
        if old.get("seen_on", "") > seen_on:
            old["previous"] = int(previous and old["previous"])
            return
        row = dict(zip(_COPIED_TO_SALES, _copied_to_sales(home), strict=True))
        row["sold_on"] = old.get("sold_on", sold_on)
        if home["traits_on"] > row["sold_on"]:  # the home may have been altered since
            as_sold = old if previous and old else said
            row |= {name: as_sold[name] for name in _AS_SOLD if as_sold.get(name) is not None}
        original_ask = said.get("original_ask") if ask and not previous else None
        row["key"] = key
        row["listing"] = home["listing"]
        row["price"] = price
        row["ask"] = ask or old.get("ask")
        row["original_ask"] = original_ask or old.get("original_ask")
        row["listed_on"] = listed_on or old.get("listed_on")
        row["caveat"] = caveat or old.get("caveat")
        row["previous"] = int(previous and old.get("previous", True))
        row["seen_on"] = seen_on
        self.sales[key] = row

    def settle(self, *, simulated: bool = False) -> None:
        """Work out what follows: the status, the ask, and which asks led to which sale."""
        row = self.row
        row["title"] = title(row)
        sales = sorted(self.sales.values(), key=lambda sale: sale["sold_on"])
        last = sales[-1] if sales else None
        has_ended = last is not None and (
            row["seen_as"] is None or last["sold_on"] >= (row["live_from"] or _NEVER)
        )
        row["status"] = "sold" if has_ended else row["seen_as"] or "off_market"
        row["sold_price"] = last["price"] if last else None
        row["sold_on"] = last["sold_on"] if last else None
        if row["status"] not in ON_MARKET:
            row["open_houses"] = None
        earlier_end = end = ""
        for sale in sales:
            earlier_end = end
            # A feed that lags goes on asking after the sale that ended the listing.
            end = _NEVER if has_ended and sale is last and row["seen_as"] else sale["sold_on"]
            if self.asks and not simulated:
                self._join_asks(sale, earlier_end, end)
            sale["page"] = row["page"]
            sale["title"] = row["title"]
            sale["area"] = row["area"]
        if last and row["status"] == "sold" and (has_ended or row["live_from"] is None):
            row["ask"] = last["ask"]
            row["original_ask"] = last["original_ask"]
            row["listed_on"] = last["listed_on"]
            changes = self.ask_changes(max(earlier_end, row["listed_on"] or ""))
        else:
            if (row["listed_on"] or _NEVER) < end:
                row["listed_on"] = None
            changes = self.ask_changes(max(end, row["listed_on"] or "")) if row["live_from"] else []
            row["ask"] = changes[-1][1] if changes else None
            row["original_ask"] = changes[0][1] if changes else None
        row["asks"] = _encode(changes) if changes else None
        row["replaced_asks"] = _encode(sorted(self.replaced_asks)) if self.replaced_asks else None

    def _join_asks(self, sale: Row, after: str, until: str) -> None:
        """Give a sale the asks that led to it."""
        after = max(after, shift(sale["sold_on"], -ASK_DAYS))
        led = [ask for day, ask in sorted(self.asks.items()) if after < day <= until]
        if led and sale["ask"] in (None, *(ask.dollars for ask in led)):
            listed = (ask.listed_on for ask in led if (ask.listed_on or _NEVER) <= sale["sold_on"])
            sale["ask"] = led[-1].dollars
            sale["original_ask"] = led[0].dollars
            sale["listed_on"] = next(listed, sale["listed_on"])

    def ask_changes(self, since: str = "") -> list[tuple[str, int]]:
        """List each day on which the ask changed, with the new ask."""
        changes: list[tuple[str, int]] = []
        for day, ask in sorted(self.asks.items()):
            if day >= since and (not changes or changes[-1][1] != ask.dollars):
                changes.append((day, ask.dollars))
        return changes


def is_in_directory(row: Row) -> bool:
    """Say whether a household might name this home, though it was never seen for sale."""
    return not row["live_from"] and bool(row["address"] or row["url"] or row["status"] != "sold")


def directory_record(row: Row) -> Row | None:
    """Give what the directory says of a home, or None if it is not there."""
    if not row or not is_in_directory(row):
        return None
    return {name: row[name] for name in _IN_DIRECTORY} | {"area": area_of(row)}


def area_of(row: Row) -> str | None:
    """Name a home's neighborhood, or else its ZIP, or else its town."""
    if row["area"]:
        return str(row["area"])
    if row["zip"]:
        return f"ZIP {row['zip']}"
    return str(row["city"]).title() if row["city"] else None


def title(row: Row) -> str:
    if row["address"]:
        return str(row["address"])
    what = phrases.noun(row["type"])
    what = f"{row['beds']:g}-bed {what}" if row["beds"] else what.capitalize()
    area = area_of(row)
    return f"{what} in {area} ({row['listing']})" if area else f"{what} {row['listing']}"
