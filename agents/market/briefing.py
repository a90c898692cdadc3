"""A briefing, rendered from a listing's page."""

import json
from collections.abc import Sequence

from agents.board.board import Body
from agents.market.tables import APPRAISALS, BRIEFED, LISTINGS
from agents.runtime.context import Context
from brain.wiki import files
from brain.wiki.text import as_text


async def project(ctx: Context, keys: Sequence[str]) -> dict[str, Body]:
    appraisals = await APPRAISALS.load(ctx.brain.db, await BRIEFED.load(ctx.brain.db, keys))
    rows = await LISTINGS.load(ctx.brain.db, appraisals)
    written = await files.pages(ctx.brain, (row["page"] for row in rows.values()))
    bodies = {}
    for key, row in rows.items():
        facts = written[row["page"]].facts
        # The seller's description is left out: it can name an owner or an agent.
        deep = [
            text
            for name, text in facts.items()
            if name not in ("verdict", "factors", "description")
        ]
        bodies[key] = {
            "listing": key,
            "title": row["title"],
            "page": row["page"],
            "verdict": as_text(facts.get("verdict", "").partition("\n\n")[2]),
            "valueFactors": json.loads(appraisals[key]["factors"]),
            "deepDive": as_text("\n\n".join(deep)),
        }
    return bodies
