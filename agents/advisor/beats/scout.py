"""The `scout` and `tend` beats: new cards, and true ones."""

from collections.abc import AsyncIterator

from agents.advisor import cards, mind, pages, projections
from agents.advisor.by_model import scouting
from agents.advisor.tables import CARDS
from agents.runtime.context import Context
from brain.draft import Draft
from brain.wiki.text import count


async def scout(ctx: Context) -> AsyncIterator[Draft]:
    if ctx.resume:  # its homes landed before it was cut short
        ctx.summary = ctx.resume
        return
    draft = ctx.draft()
    known = await mind.load(ctx, draft)
    picks = await cards.shortlist(ctx, draft, known, cards.MOST)
    if picks:
        draft = await scouting.choose(ctx) or draft
    if not draft.staged(CARDS):
        for home, chance in picks:
            await cards.bring(ctx, draft, known, home, chance)
    ctx.summary = f"brought {count(len(draft.staged(CARDS)), 'home')}"
    if not picks:
        empty = "its market has no home confirmed for sale; import a recent file"
        ctx.summary += (
            f": {'no new home is within the limits' if len(known.taste.space) else empty}"
        )
    draft.resume = ctx.summary
    yield draft


async def tend(ctx: Context) -> AsyncIterator[Draft]:
    draft = ctx.draft()
    known = await mind.load(ctx, draft)
    retired, repriced = await cards.tend(ctx, draft, known)
    await pages.profile(draft, known, simulated=bool(ctx.agent.settings.get("simulated")))
    await projections.republish(draft)
    ctx.summary = f"retired {count(retired, 'card')}, noted {count(repriced, 'price change')}"
    yield draft
