"""What a dream prunes. It never removes a sale, a home for sale, or a home that someone follows."""

from collections.abc import AsyncIterator
from datetime import date, timedelta

from agents.board import attention, briefing, catalogue, directory
from agents.board.board import Board
from agents.market.merging import is_in_directory
from agents.market.tables import APPRAISALS, BRIEFED, LISTINGS, PENDING
from agents.runtime.context import Context
from brain.db.tables import scan
from brain.draft import Draft

STALE_DAYS = 30
PRUNED = {LISTINGS.name: "stale", PENDING.name: "resolved-pending"}  # as the tally names them
_STALE = """SELECT listing, page, status, live_from, address, url
    FROM listings INDEXED BY listings_by_status
    WHERE status IN ('pending', 'sold', 'off_market') AND last_seen_at < ?
    AND listing > ? ORDER BY listing LIMIT 2000"""
_RESOLVED = "listing IN (SELECT listing FROM parcel_listings)"


def stale_before(today: date) -> str:
    """Give the day before which a home that is not for sale is stale."""
    return (today - timedelta(STALE_DAYS)).isoformat()


async def followed(board: Board, market: str) -> set[str]:
    """Find the homes that have a live card or have had attention, without learning whose."""
    looked_at = await attention.of_market(board, market)
    return await board.carded(market) | looked_at.keys()


async def prune(ctx: Context) -> AsyncIterator[Draft]:
    """Drop stale listings, archiving their pages, and the waits for parcels that are over."""
    before = stale_before((await ctx.steady_now()).date())
    last = ""
    kept = None
    while rows := await ctx.brain.db.query(_STALE, (before, last)):
        if kept is None:
            kept = await followed(ctx.board, ctx.agent.id)
        last = rows[-1]["listing"]
        stale = [row for row in rows if row["listing"] not in kept]
        draft = ctx.draft()
        written = await draft.pages(row["page"] for row in stale)
        for row in stale:
            for table in (LISTINGS, APPRAISALS, BRIEFED):
                draft.drop(table, row["listing"])
            draft.write(row["page"], written[row["page"]].set(stage="archived"))
            if row["live_from"]:
                draft.publish(catalogue.TOPIC, row["listing"])
                draft.publish(briefing.TOPIC, row["listing"])
            elif is_in_directory(row):
                draft.publish(directory.TOPIC, row["listing"])
        yield draft
    async for rows in scan(ctx.brain.db, PENDING.name, "listing", _RESOLVED):
        draft = ctx.draft()
        for row in rows:
            draft.drop(PENDING, row["listing"])
        yield draft
