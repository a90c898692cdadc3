"""What the market does inside the four phases."""

from collections.abc import AsyncIterator

from agents.market import beliefs, briefing, by_model, hygiene, read
from agents.market.estimating import Estimator, appraise_all
from agents.market.reflecting import reflect
from agents.runtime import dream as phases
from agents.runtime.context import Context
from brain.draft import Draft


async def consolidate(ctx: Context) -> AsyncIterator[Draft]:
    """Weave in the day's events, bring estimates and findings up to date, and move confidence."""
    estimator = Estimator(ctx.brain, ctx.today)
    async for draft, batch in phases.backlog(ctx):
        homes = (event.subject for event in batch if event.subject and event.type != "story")
        await estimator.link_sales(draft, homes)
        yield draft
    async for draft in appraise_all(ctx, estimator):
        yield draft
    async for draft in reflect(ctx, estimator):
        yield draft
    draft = ctx.draft()
    await beliefs.adjust_confidence(draft)
    yield draft


async def project(ctx: Context) -> AsyncIterator[Draft]:
    """Publish the read with tonight's confidences, and say what was learned."""
    draft = ctx.draft()
    await read.write(ctx, draft)
    await briefing.refresh(ctx, draft)
    ctx.learned += await beliefs.learned(draft)
    yield draft


dream = phases.dream(
    consolidate,
    hygiene.prune,
    project,
    reader=by_model.READER,
    pruned=hygiene.PRUNED,
)
