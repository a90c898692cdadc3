"""The market's rows as the homes that comps and findings reason about."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

import orjson

from agents.board import catalogue, phrases
from agents.market.homes import Home, Sighting
from agents.market.merging import area_of
from agents.market.observed import history, inherited, observations
from agents.market.observed.log import Log
from agents.market.observed.observations import Observation
from agents.market.tables import BRIEFED, EDITION, LISTINGS, ON_MARKET, SALES, SALES_EDITION
from brain.brain import Brain
from brain.db.protocol import Row
from brain.db.tables import AMONG, among, scan

# Estimates and findings use the latest, so that a dream's cost does not grow with the archive.
RECENT_SALES = 25_000
_PER_QUERY = 5000
_OF_BOTH = """listing, page, title, area, zip, city, type, beds, baths, sqft, lot_sqft, year_built,
    lat, lon, features, ask, original_ask, listed_on, assessed, assessed_year, estimate"""
_OF_SALES = f"{_OF_BOTH}, key, price, sold_on, previous, seen_on"
_OF_LISTINGS = f"{_OF_BOTH}, status, status_on, missing_from, may_estimate"


def home(row: Row, today: date | None = None) -> Home:
    """Make a home from a row of `sales`, or with `today` from a row of `listings`."""
    area = area_of(row)
    seen = row["status_on"] if today else row["seen_on"]
    seen_on = date.fromisoformat(seen) if seen else None
    return Home(
        row["listing"],
        row["page"],
        row["title"],
        area,
        area and phrases.area_page(area),
        row["type"],
        row["beds"],
        row["baths"],
        row["sqft"],
        row["lot_sqft"],
        row["year_built"],
        row["lat"],
        row["lon"],
        orjson.loads(row["features"] or "{}"),
        row["ask"],
        row["original_ask"],
        row["listed_on"] and date.fromisoformat(row["listed_on"]),
        None if today else row["price"],
        None if today else date.fromisoformat(row["sold_on"]),
        _status(row, today) if today else "sold",
        bool(row.get("previous")),
        row["assessed"],
        row["assessed_year"] or (seen_on.year if seen_on else None),
        row["estimate"],
        seen_on,
        row["zip"] or (row["city"] and row["city"].title()),
    )


def _status(row: Row, today: date) -> str:
    if row["status"] == "for_sale" and row.get("missing_from"):
        return "unconfirmed"
    return catalogue.status_on(row["status"], row["status_on"], today)


async def homes(rows: Sequence[Row], today: date | None = None) -> list[Home]:
    return await asyncio.to_thread(lambda: [home(row, today) for row in rows])


async def sales(brain: Brain, until: date, limit: int | None = RECENT_SALES) -> list[Home]:
    """Load the latest open-market sales up to a day, newest first."""
    sql = f"""SELECT {_OF_SALES} FROM sales WHERE (sold_on, key) < (?, ?) AND caveat IS NULL
        ORDER BY sold_on DESC, key DESC LIMIT {_PER_QUERY}"""
    found: list[Home] = []
    last = (f"{until}~", "")
    while (limit is None or len(found) < limit) and (rows := await brain.db.query(sql, last)):
        found += await homes(rows)
        last = rows[-1]["sold_on"], rows[-1]["key"]
    return found


async def last_sales(brain: Brain, listings: Sequence[str]) -> list[Row]:
    """Give the `key`, `page` and `sold_on` of the latest sale of each home not on the market."""
    # SQLite takes the bare columns from the row that gave the maximum.
    sql = f"""SELECT listing, key, page, max(sold_on) AS sold_on FROM sales WHERE NOT EXISTS (
        SELECT 1 FROM listings WHERE listing = sales.listing AND {ON_MARKET})
        AND listing {AMONG} GROUP BY listing"""
    latest = {row["listing"]: row for row in await among(brain.db, sql, listings)}
    return [latest[listing] for listing in dict.fromkeys(listings) if listing in latest]


async def sales_by_key(brain: Brain, keys: Iterable[str]) -> list[Home]:
    sql = f"SELECT {_OF_SALES} FROM sales WHERE key {AMONG}"
    return await homes(await among(brain.db, sql, keys))


async def last_sale_on(brain: Brain, until: date) -> date | None:
    """Give the day of the latest open-market sale up to this one."""
    sql = "SELECT max(sold_on) AS day FROM sales WHERE sold_on <= ? AND caveat IS NULL"
    day = (await brain.db.query(sql, (until.isoformat(),)))[0]["day"]
    return date.fromisoformat(day) if day else None


async def count_undated_sales(brain: Brain, since: date) -> int:
    """Count the homes shown as sold on this day or later, with no dated and priced sale since."""
    sql = """SELECT count(*) AS homes FROM homes WHERE status = 'sold' AND status_on >= ?
        AND NOT EXISTS (SELECT 1 FROM sales WHERE listing = homes.listing AND sold_on >= ?)"""
    day = since.isoformat()
    return int((await brain.db.query(sql, (day, day)))[0]["homes"])


async def on_market(brain: Brain) -> list[Row]:
    """Load what prices and findings need of the homes on the market, in the order stored."""
    # Through a subquery, so that the few homes for sale are found by their index.
    listed = f"rowid IN (SELECT rowid FROM listings WHERE {ON_MARKET})"
    return [row async for rows in scan(brain.db, "listings", _OF_LISTINGS, listed) for row in rows]


async def briefed_off_market(brain: Brain) -> list[Row]:
    """Load the homes that are off the market, and that someone has looked at all the same."""
    rows = await LISTINGS.load(brain.db, (row["listing"] for row in await BRIEFED.where(brain.db)))
    return [rows[key] for key in sorted(rows) if rows[key]["status"] == "off_market"]


async def last_for_sale_on(brain: Brain) -> str | None:
    """Give the latest day on which any home was seen on the market."""
    sql = f"SELECT max(status_on) AS day FROM listings WHERE {ON_MARKET}"
    day: str | None = (await brain.db.query(sql))[0]["day"]
    return day


async def count_seen_since(brain: Brain, day: str) -> int:
    """Count the homes on the market that were seen on this day or later."""
    sql = f"SELECT count(*) AS homes FROM listings WHERE {ON_MARKET} AND status_on >= ?"
    return int((await brain.db.query(sql, (day,)))[0]["homes"])


async def sightings(brain: Brain, since: date) -> list[Sighting]:
    """List each time, since this day, that a standing import had a home on the market."""
    log = await Log.load(brain)
    seen = {
        (row["listing"], row["day"]): ("for_sale", row["ask"])
        for row in await inherited.asks_on_import_days(brain)
    }
    observed: dict[str | None, list[Observation]] = defaultdict(list)
    async for observation in observations.on_market(brain):
        observed[observation.listing].append(observation)
    for listing, found in observed.items():
        for one in history.in_date_order(sorted(found, key=observations.in_order), log):
            if one.said["status"] in ("for_sale", "pending"):
                seen[listing, one.day] = one.said["status"], one.said.get("ask")
    sql = f"SELECT listing, area FROM homes WHERE listing {AMONG}"
    rows = await among(brain.db, sql, (listing for listing, _ in seen))
    areas = {row["listing"]: row["area"] for row in rows}
    first = since.isoformat()
    return [
        Sighting(listing, date.fromisoformat(day), status, ask, areas[listing])
        for (listing, day), (status, ask) in sorted(seen.items())
        if day >= first and listing in areas
    ]


async def sales_of(brain: Brain, listings: Iterable[str]) -> list[Row]:
    sql = f"SELECT {SALES.column_sql} FROM sales WHERE listing {AMONG}"
    return await among(brain.db, sql, listings)


async def edition(brain: Brain) -> str:
    """Give a value that changes with any import, sweep or undo, and with any change to a sale."""
    return f"{await brain.state(EDITION, '')}/{await brain.state(SALES_EDITION, 0)}"


async def sold_homes(brain: Brain) -> list[str]:
    """List the homes that have a sale."""
    parts = scan(brain.db, "sales", "listing", size=20_000)
    return list(dict.fromkeys([row["listing"] async for rows in parts for row in rows]))


async def places(brain: Brain) -> list[Row]:
    """List where homes and parcels are: rough `lat` and `lon`, `zip`, `state`, `city`."""
    sql = """SELECT round(lat, 1) AS lat, round(lon, 1) AS lon, zip, state, city FROM listings
        UNION SELECT round(lat, 1), round(lon, 1), zip, state, city FROM sales
        UNION SELECT round(lat, 1), round(lon, 1), zip, NULL, NULL FROM parcels"""
    return await brain.db.query(sql)
