"""The `sweep` beat: Tier 1, the cheap and broad sources."""

from collections.abc import AsyncIterator
from datetime import timedelta

from agents.clock import stamp
from agents.market import fetching, ingest, pages
from agents.market.estimating import Estimator, appraise_all
from agents.market.ingest import Intake
from agents.market.tables import SOURCES
from agents.runtime.context import Context
from brain.db.protocol import Row
from brain.db.tables import scan
from brain.draft import Draft
from brain.wiki.links import link
from brain.wiki.page import Page
from connectors.records import Harvest
from connectors.source import Source, Target


def _is_due(ctx: Context, source: Source, state: Row | None) -> bool:
    if source.needs() or fetching.is_resting(ctx, state):
        return False
    # A daily source is fetched by every sweep, so that the schedule alone decides how often.
    rested = stamp(ctx.now - timedelta(source.every_days) + timedelta(hours=1))
    return source.every_days <= 1 or not state or (state["worked_at"] or "") <= rested


async def sweep(ctx: Context) -> AsyncIterator[Draft]:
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
            intake = Intake(ctx.today, source.name)
            if attempt.harvest:
                async for draft in _file(ctx, source, attempt.harvest, intake):
                    yield draft
            draft = ctx.draft()
            await fetching.record(draft, attempt, brought_news=bool(intake.new or intake.changed))
            yield draft
            results.append(
                f"{source.name} ✓ {intake.new:,} new" if attempt.harvest else f"{source.name} ✕"
            )
    ctx.summary = ", ".join(results)


async def _file(
    ctx: Context, source: Source, harvest: Harvest, intake: Intake
) -> AsyncIterator[Draft]:
    async for draft in ingest.ingest(ctx, harvest, intake):
        yield draft
    if harvest.complete:
        async for draft in ingest.retire_absent(ctx, intake, fetching.zips(ctx.agent)):
            yield draft
    async for draft in appraise_all(ctx, Estimator(ctx.brain, ctx.today)):
        yield draft
    draft = ctx.draft()
    intake.new += await fetching.store_stories(draft, harvest.stories)
    if source.kind == "facts":
        path = pages.theme(source.name)
        facts = pages.sourced(
            await fetching.store_facts(draft, source, "", path, "", harvest.facts)
        )
        page = await draft.page(path) or Page.new(source.name.capitalize(), "theme", "enriched")
        text = facts or "The source lists nothing for this place."
        text += f"\n\nSee also {link(pages.theme('whats-changing'), 'what is changing')}."
        draft.write(path, page.with_facts(source=text))
        intake.new += len(draft.events)
    yield draft
