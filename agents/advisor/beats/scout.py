"""The `scout` and `tend` beats: new cards, and true ones."""

from collections.abc import AsyncIterator

from agents.advisor import knowledge, new_cards
from agents.advisor.by_model import scouting
from agents.advisor.homes import card_rows
from agents.advisor.upkeep import refreshing
from agents.board import inventory
from agents.runtime.context import Context
from brain.draft import Draft
from brain.wiki.text import count


async def scout(ctx: Context) -> AsyncIterator[Draft]:
    if ctx.resume:  # its homes landed before it was cut short
        ctx.summary = ctx.resume
        return
    draft = ctx.draft()
    known = await knowledge.load(ctx, draft)
    picks = await new_cards.candidates(ctx, draft, known, new_cards.MOST)
    if picks:
        draft = await scouting.choose(ctx) or draft
    if not card_rows.staged(draft):
        for home, chance in picks:
            await new_cards.bring(ctx, draft, known, home, chance)
    ctx.summary = f"brought {count(len(card_rows.staged(draft)), 'home')}"
    if not known.market.for_sale:
        ctx.summary += ": its market has no home confirmed for sale, and needs a recent download"
    elif not picks:
        ctx.summary += ": no new home is within the limits"
    draft.resume = ctx.summary
    yield draft


async def tend(ctx: Context) -> AsyncIterator[Draft]:
    assert ctx.agent.parent
    market = await inventory.load(ctx.board, ctx.agent.parent, ctx.today)
    # A household that was added before its market had homes need not wait for tomorrow's scout.
    if market.for_sale and not await card_rows.listings(ctx.draft()):
        async for draft in scout(ctx):
            yield draft
    draft = ctx.draft()
    tended = await refreshing.refresh(ctx, draft)
    retired = count(tended.retired, "card")
    ctx.summary = f"retired {retired}, noted {count(tended.repriced, 'price change')}"
    yield draft
