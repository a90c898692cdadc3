"""The `sweep` beat: Tier 1, the cheap and broad sources."""

from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import timedelta

from agents.clock import stamp
from agents.market import fetching, ingest
from agents.market.intake.delivery import Delivery
from agents.market.intake.mistakes import Elsewhere, TakesMostHomes
from agents.market.intake.storing import Receipt
from agents.market.tables import SOURCES
from agents.runtime.context import Context
from brain.db.protocol import Row
from brain.db.tables import scan
from brain.draft import Draft
from connectors.records import Harvest
from connectors.source import Source, Target


def _is_due(ctx: Context, source: Source, state: Row | None) -> bool:
    if source.needs() or fetching.is_resting(ctx, state):
        return False
    # A daily source is fetched by every sweep, so that the schedule alone decides how often.
    rested = stamp(ctx.now - timedelta(source.every_days) + timedelta(hours=1))
    return source.every_days <= 1 or not state or (state["worked_at"] or "") <= rested


async def sweep(ctx: Context) -> AsyncIterator[Draft]:
    async for draft in ingest.settle(ctx):
        yield draft
    built = fetching.build(ctx.config, ctx.agent)
    draft = ctx.draft()
    if (lacking := fetching.lacking(built)) != await draft.state(fetching.LACKING, {}):
        draft.set_state(fetching.LACKING, lacking)
        yield draft
    switched_on = [source for source in built if source.tier == 1]
    states = await SOURCES.load(ctx.brain.db, (source.name for source in switched_on))
    due = [source for source in switched_on if _is_due(ctx, source, states.get(source.name))]
    if not due:
        ctx.summary = "no source is due" if switched_on else "no source is switched on"
        return
    known = frozenset(
        [row["key"] async for rows in scan(ctx.brain.db, "stories", "key") for row in rows]
    )
    target = Target(ctx.today, fetching.zips(ctx.agent), known=known)
    results = []
    async with fetching.client(ctx.config, ctx) as web:
        for source in due:
            await ctx.host.progress("fetching", source.name)
            attempt = await fetching.fetch(web, source, target)
            receipt = Receipt()
            if attempt.harvest:
                try:
                    async for draft in _take_in(ctx, source, attempt.harvest, receipt):
                        yield draft
                except Elsewhere as error:
                    attempt = replace(attempt, harvest=None, error=error.reason)
            new = receipt.entry.new if receipt.entry else 0
            changed = receipt.entry.changed if receipt.entry else 0
            draft = ctx.draft()
            await fetching.record(draft, attempt, brought_news=bool(new or changed))
            yield draft
            results.append(
                f"{source.name} ✓ {new:,} new" if attempt.harvest else f"{source.name} ✕"
            )
    ctx.summary = ", ".join(results)


async def _take_in(
    ctx: Context, source: Source, harvest: Harvest, receipt: Receipt
) -> AsyncIterator[Draft]:
    credit = source.credit if source.kind == "facts" else None
    if not (credit or harvest.listings or harvest.parcels or harvest.stories or harvest.complete):
        return
    delivery = Delivery(
        harvest,
        "sweep",
        source.name,
        source.name,
        complete=harvest.complete,
        zips=fetching.zips(ctx.agent),
        partial=not harvest.complete,
        credit=credit,
    )
    try:
        async for draft in ingest.take_in(ctx, delivery, receipt):
            yield draft
    except TakesMostHomes:
        # A source that was cut short is likelier than such a rush, but what it did give is sound.
        async for draft in ingest.take_in(
            ctx, replace(delivery, complete=False, partial=True), receipt
        ):
            yield draft
