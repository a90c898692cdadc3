"""The `scout` and `tend` beats: new cards, and true ones."""

from collections.abc import AsyncIterator

from agents.advisor import cards, mind, pages, projections
from agents.advisor.tables import CARDS
from agents.runtime import model, prompting
from agents.runtime.context import Context
from agents.runtime.toolbox import Toolbox
from brain.draft import Draft
from brain.wiki.text import count


async def scout(ctx: Context) -> AsyncIterator[Draft]:
    if ctx.resume:  # its homes landed before it was cut short
        ctx.summary = ctx.resume
        return
    draft = ctx.draft()
    known = await mind.load(ctx, draft)
    picks = await cards.shortlist(ctx, draft, known, cards.MOST)
    ctx.no_model = ctx.no_model or model.absent(ctx.config)
    if picks and not ctx.no_model:
        draft = await _by_model(ctx) or draft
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


async def _by_model(ctx: Context) -> Draft | None:
    from agents.advisor.tools import AdvisorTools
    from agents.runtime import tools

    draft = ctx.draft("model")
    advisor_tools = AdvisorTools(ctx, draft)
    prompt = "\n\n".join(
        [await prompting.pages(ctx, [pages.PROFILE]), "The shortlist:", await advisor_tools.scout()]
    )
    system = await prompting.system(
        ctx, prompting.prompt("agents.advisor", "scouting"), "scout", "board", "reactions"
    )
    toolbox = Toolbox(
        ctx,
        draft,
        "scouting",
        *tools.WikiTools(draft).reading,
        advisor_tools.scout,
        advisor_tools.author_card,
        advisor_tools.read_reactions,
    )
    return (
        draft
        if await model.attempt(ctx, system, prompt, toolbox) is not None and draft.staged(CARDS)
        else None
    )


async def tend(ctx: Context) -> AsyncIterator[Draft]:
    draft = ctx.draft()
    known = await mind.load(ctx, draft)
    retired, repriced = await cards.tend(ctx, draft, known)
    await pages.profile(draft, known, simulated=bool(ctx.agent.settings.get("simulated")))
    await projections.republish(draft)
    ctx.summary = f"retired {count(retired, 'card')}, noted {count(repriced, 'price change')}"
    yield draft
