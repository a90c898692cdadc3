"""What a market publishes. It is rendered from the facts on its pages, never from anyone's prose."""

import json
from collections.abc import Sequence
from dataclasses import fields

from agents.board.board import Body
from agents.board.entry import Entry
from agents.market import pages
from agents.market.beats.metrics import TILES
from agents.market.merging import area_of
from agents.market.tables import APPRAISALS, LISTINGS
from agents.runtime.context import Context
from brain.db.tables import scan
from brain.wiki import files
from brain.wiki.text import as_text


async def catalogue(ctx: Context, keys: Sequence[str]) -> dict[str, Body]:
    rows = await LISTINGS.load(ctx.brain.db, keys)
    appraisals = await APPRAISALS.load(ctx.brain.db, keys)
    written = await files.pages(ctx.brain, (row["page"] for row in rows.values()))
    bodies: dict[str, Body] = {}
    for key, row in rows.items():
        appraisal = appraisals.get(key, {})
        bodies[key] = {field.name: row.get(field.name) for field in fields(Entry)} | {
            "photos": [],
            "open_houses": [],
            "asks": [],
            **{name: appraisal.get(name) for name in ("estimate", "low", "high", "reason")},
            "likely_sales": appraisal.get("likely_sales") or 0,
            **{
                name: appraisal.get(name)
                for name in ("caution", "likely", "likely_low", "likely_high")
            },
            "comps": len(json.loads(appraisal.get("comps", "[]"))),
            "area": area_of(row),
            "features": json.loads(row["features"] or "{}"),
            "seen_on": row["status_on"],
            "simulated": bool(ctx.agent.settings.get("simulated")),
            "body": as_text(written[row["page"]].facts.get("home", "")),
        }
    return bodies


async def read(ctx: Context, keys: Sequence[str]) -> dict[str, Body]:
    page = (await files.pages(ctx.brain, [pages.READ])).get(pages.READ)
    return (
        {
            "": {
                "text": as_text("\n\n".join(page.facts.values())),
                "tiles": await ctx.brain.state(TILES),
            }
        }
        if page
        else {}
    )


async def catalogue_keys(ctx: Context) -> list[str]:
    """Return every home that has been on the market and is not yet pruned."""
    parts = scan(ctx.brain.db, LISTINGS.name, "listing", "live_from NOT NULL")
    return [row["listing"] async for rows in parts for row in rows]
