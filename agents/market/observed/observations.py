"""Observations: what each file or sweep said of a home. This module owns their table.

Records that name a home in the same way share one row. A row is never deleted: when none of its
imports stands, it belongs to no home.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

import orjson

from agents.market.observed.log import NO_IMPORT, Log
from agents.market.observed.trails import Said, Trail, encode
from agents.market.tables import OBSERVATIONS
from brain.brain import Brain
from brain.db.protocol import Row
from brain.db.tables import AMONG, among, scan
from connectors.readers.addresses import address_key
from connectors.records import Harvest, Listing, Sale

# What tells one home from another, and where it is.
CLUES = ("address", "city", "zip", "area", "lat", "lon", "parcel", "type", "sqft")
_DETAILS = (
    *("status", "state", "beds", "baths", "lot_sqft", "year_built", "url", "description", "hoa"),
    *("ask", "original_ask", "estimate", "tax", "assessed", "assessed_year"),
)
_clues = attrgetter(*CLUES)
_details = attrgetter(*_DETAILS)
_SELECT = f"SELECT {OBSERVATIONS.column_sql} FROM observations"


@dataclass(slots=True)
class Observation:
    id: str
    source: str
    key: str  # the source's own id for the home
    street: str | None  # its address, in the one spelling
    clues: Said
    trail: Trail
    listing: str | None = None  # the home that it is about
    since: int | None = None  # its first standing import; NO_IMPORT for a home from format 1

    def row(self) -> Row:
        return {
            "id": self.id,
            "listing": self.listing,
            "since": self.since,
            "source": self.source,
            "key": self.key,
            "street": self.street,
            "clues": encode(self.clues),
            **self.trail.columns(),
        }

    @property
    def is_imported(self) -> bool:
        """Whether imports brought it. Any other is tied to its home for good."""
        return bool(self.trail.seen) and self.trail.seen[0].number != NO_IMPORT

    def first_standing(self, log: Log) -> int | None:
        return min(
            (seen.number for seen in self.trail.seen if log.stands(seen.number)), default=None
        )

    def said_by(self, number: int | None) -> list[Said]:
        trail = self.trail
        return [trail.versions[seen.version] for seen in trail.seen if seen.number == number]


in_order = attrgetter("since", "id")


def from_harvest(harvest: Harvest, source: str, number: int) -> dict[str, Observation]:
    """Turn a harvest's homes into observations by id, in the harvest's order."""
    found: dict[str, Observation] = {}
    for home, sales in _with_sales(harvest):
        clues = {name: v for name, v in zip(CLUES, _clues(home), strict=True) if v is not None}
        id = _id(source, home.key, clues)
        if id not in found:
            found[id] = Observation(id, source, home.key, None, clues, Trail([], []))
        day = home.observed_on.isoformat() if home.observed_on else None
        found[id].trail.add(_said(home, sales), number, day, home.days_on_market)
    return found


def from_lookup(listing: str, source: str, sales: Sequence[Sale]) -> Observation:
    """Make the observation of a home's past sales, which a source was asked about."""
    trail = Trail([], [])
    trail.add({"sales": [_sale(sale) for sale in sales]}, NO_IMPORT)
    return Observation(_id(source, listing, {}), source, listing, None, {}, trail, listing)


def merged(
    stored: dict[str, Observation], incoming: Mapping[str, Observation]
) -> dict[str, Observation]:
    """Add a harvest's observations to those that are stored, and return them all."""
    for id, fresh in incoming.items():
        if id in stored:
            for seen in fresh.trail.seen:
                said = fresh.trail.versions[seen.version]
                stored[id].trail.add(said, seen.number, seen.day, seen.days_listed)
            continue
        # Spelling an address is slow, and most of a weekly download has been seen before.
        if address := fresh.clues.get("address"):
            fresh.street = address_key(address, fresh.clues.get("zip"))
        stored[id] = fresh
    return stored


def _id(source: str, key: str, clues: Said) -> str:
    # The key comes first, so that a range of ids finds every observation with that key.
    return f"{key}:{hashlib.blake2b(ascii((source, clues)).encode(), digest_size=6).hexdigest()}"


def _with_sales(harvest: Harvest) -> Iterator[tuple[Listing, Sequence[Sale]]]:
    """Give each record with the sales that came with it."""
    sales: dict[str, list[Sale]] = defaultdict(list)
    for sale in harvest.sales:
        sales[sale.listing].append(sale)
    homes: dict[str, list[Listing]] = defaultdict(list)
    for home in harvest.listings:
        homes[home.key].append(home)
    for key, records in homes.items():
        own = sales.get(key, [])
        if len(records) == 1:
            yield records[0], own
            continue
        sold = sum(record.status == "sold" for record in records)
        one_each = iter(own)
        for record in records:
            if record.status != "sold":
                yield record, [] if sold else own
            else:
                yield record, [next(one_each)] if sold == len(own) else own


def _said(home: Listing, sales: Sequence[Sale]) -> Said:
    said = {name: v for name, v in zip(_DETAILS, _details(home), strict=True) if v is not None}
    if home.listed_on:
        said["listed_on"] = home.listed_on.isoformat()
    if home.asks:
        said["asks"] = [[day.isoformat(), ask] for day, ask in home.asks]
    if home.features:
        said["features"] = dict(home.features)
    if home.photos:
        said["photos"] = list(home.photos)
    if home.open_houses:
        said["open_houses"] = [[times.starts, times.ends] for times in home.open_houses]
    if not home.may_estimate:
        said["may_estimate"] = 0
    if sales:
        said["sales"] = [_sale(sale) for sale in sales]
    return said


def _sale(sale: Sale) -> list[object]:
    listed_on = sale.listed_on.isoformat() if sale.listed_on else None
    return [sale.sold_on.isoformat(), sale.price, sale.ask, listed_on, sale.caveat]


def _by_id(rows: list[Row]) -> dict[str, Observation]:
    return {
        row["id"]: Observation(
            row["id"],
            row["source"],
            row["key"],
            row["street"],
            orjson.loads(row["clues"]),
            Trail.read(row["said"], row["seen"]),
            row["listing"],
            row["since"],
        )
        for row in OBSERVATIONS.unpacked(rows)
    }


async def load(brain: Brain, ids: Iterable[str]) -> dict[str, Observation]:
    return _by_id(await among(brain.db, f"{_SELECT} WHERE id {AMONG}", ids))


async def load_all(brain: Brain) -> dict[str, Observation]:
    return _by_id(await OBSERVATIONS.where(brain.db))


async def of_homes(
    brain: Brain, listings: Iterable[str], but: Iterable[str] = ()
) -> list[Observation]:
    """Load these homes' observations, but for those with the ids in `but`."""
    sql = f"{_SELECT} WHERE id NOT {AMONG} AND listing {AMONG}"
    return list(_by_id(await among(brain.db, sql, listings, (json.dumps(list(but)),))).values())


async def resembling(brain: Brain, fresh: Sequence[Observation]) -> list[Observation]:
    """Load the standing observations that share a key or an address with any of these."""
    keys = [observation.key for observation in fresh]
    streets = [observation.street for observation in fresh if observation.street]
    by_key = """SELECT observations.* FROM json_each(?) AS wanted CROSS JOIN observations
        ON observations.id > wanted.value || ':' AND observations.id < wanted.value || ';'"""
    rows = await among(brain.db, by_key, keys)
    rows += await among(brain.db, f"{_SELECT} WHERE listing {AMONG}", keys)
    rows += await among(brain.db, f"{_SELECT} WHERE street {AMONG}", streets)
    return [found for found in _by_id(rows).values() if found.since is not None]


async def standing_clues(brain: Brain) -> list[tuple[str, Said]]:
    """Load the home and the clues of every standing observation, in order."""
    parts = scan(
        brain.db, "observations", "since, id, listing, clues", "since NOT NULL", size=10_000
    )
    rows = [row async for part in parts for row in part]
    rows.sort(key=lambda row: (row["since"], row["id"]))
    return [(row["listing"], orjson.loads(row["clues"])) for row in rows]


async def on_market(brain: Brain) -> AsyncIterator[Observation]:
    """Give every standing observation that may ever have had a home on the market."""
    listed = """since NOT NULL AND (typeof(said) = 'blob'
        OR instr(said, '"for_sale"') OR instr(said, '"pending"'))"""
    async for rows in scan(brain.db, "observations", OBSERVATIONS.column_sql, listed):
        for observation in _by_id(rows).values():
            yield observation
