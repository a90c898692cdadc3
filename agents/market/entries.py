"""The catalogue, as the market publishes it: an entry for each home but bare records of sales."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import orjson

from agents.board.catalogue import Freshness
from agents.board.directory import Record
from agents.board.entry import ListedHome
from agents.market import lookups, queries
from agents.market.merging import area_of, directory_record, is_in_directory
from agents.market.tables import APPRAISALS, LISTINGS
from agents.runtime.context import Context
from brain.db.protocol import Row
from brain.db.tables import scan
from brain.wiki import files
from brain.wiki.text import as_text
from connectors.records import OpenHouse

_AS_STORED = (
    *("listing", "title", "status", "ask", "original_ask", "listed_on", "missing_from"),
    *("type", "beds", "baths", "sqft", "lot_sqft", "year_built", "description", "hoa", "tax"),
    *("address", "city", "state", "zip", "lat", "lon", "url", "sold_price", "sold_on"),
)
_IN_CATALOGUE = "live_from NOT NULL OR listing IN (SELECT listing FROM appraisals)"
_APPRAISED = ("estimate", "low", "high", "reason", "caution", "likely", "likely_low", "likely_high")


async def project(ctx: Context, keys: Sequence[str]) -> dict[str, ListedHome]:
    """Render these homes' entries. One that is left out is withdrawn."""
    stored = await LISTINGS.load(ctx.brain.db, keys)
    appraisals = await APPRAISALS.load(ctx.brain.db, stored)
    # A home that was never for sale is appraised only once it has attention.
    shown = [row for key, row in stored.items() if row["live_from"] or key in appraisals]
    rows = {row["listing"]: row for row in await lookups.located(ctx.brain, shown)}
    written = await files.pages(ctx.brain, (row["page"] for row in rows.values()))
    simulated = bool(ctx.agent.settings.get("simulated"))
    return {
        key: _entry(row, appraisals.get(key, {}), written[row["page"]].facts, simulated)
        for key, row in rows.items()
    }


def _entry(row: Row, appraisal: Row, facts: dict[str, str], simulated: bool) -> ListedHome:
    asks = groupby(orjson.loads(row["asks"] or "[]"), key=itemgetter(1))
    return ListedHome(
        **{name: row[name] for name in _AS_STORED},
        **{name: appraisal[name] for name in _APPRAISED if name in appraisal},
        likely_sales=appraisal.get("likely_sales") or 0,
        comps=len(orjson.loads(appraisal.get("comps", "[]"))),
        area=area_of(row),
        features=orjson.loads(row["features"] or "{}"),
        photos=tuple(orjson.loads(row["photos"] or "[]")),
        open_houses=tuple(OpenHouse(*times) for times in orjson.loads(row["open_houses"] or "[]")),
        asks=tuple((next(days)[0], ask) for ask, days in asks),
        replaced_asks=tuple(orjson.loads(row["replaced_asks"] or "[]")),
        seen_on=row["status_on"],
        simulated=simulated,
        body=as_text(facts.get("home", "")),
    )


async def freshness(ctx: Context, keys: Sequence[str]) -> dict[str, Freshness]:
    """Render the date of the market's latest news of homes for sale."""
    day = await queries.last_for_sale_on(ctx.brain)
    return {"": Freshness(day)} if day else {}


async def keys(ctx: Context) -> list[str]:
    """List every home that has an entry."""
    parts = scan(ctx.brain.db, LISTINGS.name, "listing", _IN_CATALOGUE)
    return [row["listing"] async for rows in parts for row in rows]


async def records(ctx: Context, keys: Sequence[str]) -> dict[str, Record]:
    """Render these homes' records in the directory."""
    rows = await LISTINGS.load(ctx.brain.db, keys)
    return {key: Record(**said) for key, row in rows.items() if (said := directory_record(row))}


async def record_keys(ctx: Context) -> list[str]:
    parts = scan(ctx.brain.db, LISTINGS.name, "listing, status, live_from, address, url")
    return [row["listing"] async for rows in parts for row in rows if is_in_directory(row)]
