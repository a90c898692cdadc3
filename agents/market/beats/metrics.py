"""The `metrics` beat: the market's figures, and its read."""

from collections.abc import AsyncIterator

from agents.board.read import TOPIC
from agents.market import by_model, pages, read
from agents.market.estimating import Estimator
from agents.market.reflecting import measure
from agents.runtime.context import Context
from brain.draft import Draft
from brain.wiki.text import count, escape, plain


async def metrics(ctx: Context) -> AsyncIterator[Draft]:
    """Bring the figures up to date, then have a model sum up the read if there is one to ask."""
    draft = ctx.draft()
    tiles = await measure(ctx, draft, Estimator(ctx.brain, ctx.today))
    page = await read.write(ctx, draft)
    ctx.summary = f"{tiles.for_sale:,} for sale, {count(tiles.sales, 'sale')}"
    yield draft

    if "take" in page.facts or not (tiles.sales or tiles.for_sale):
        return
    if text := await by_model.take(ctx, plain(page.facts["read"])):
        draft = ctx.draft()
        section = f"## In short, as a model reads it\n\n{escape(text)}"
        draft.write(pages.READ, page.with_facts(take=section))
        draft.publish(TOPIC)
        yield draft
