"""The `brief` beat: the morning's few lines."""

from collections.abc import AsyncIterator
from dataclasses import replace

from agents.advisor import knowledge
from agents.advisor.by_model import briefs, dreaming, fallback
from agents.advisor.display import morning_brief
from agents.advisor.homes import news
from agents.advisor.homes.news import NewsDetails
from agents.runtime.context import Context
from brain import events
from brain.draft import Draft
from brain.events import Event
from brain.wiki.text import as_text, count


async def brief(ctx: Context) -> AsyncIterator[Draft]:
    draft = ctx.draft()
    composed = await morning_brief.compose(ctx, draft, await knowledge.load(ctx, draft))
    text = as_text(composed.markdown)
    written = await briefs.write(ctx, text) if composed.shareable else None
    if why := fallback.why(ctx):
        composed = replace(composed, markdown=f"{composed.markdown}\n\n{why}")
    await morning_brief.write(draft, composed, written)
    await dreaming.tell_household(ctx, draft)

    key = f"brief:{ctx.today}"
    if not await events.by_key(ctx.brain, [key]):
        draft.log(Event(key, ctx.at, morning_brief.EVENT, events.OWN, written or text))
        if composed.shareable:
            news.log(draft, key, NewsDetails(kind="brief", what=as_text(composed.shareable)))
    ctx.summary = f"briefed on {count(composed.new_cards, 'new home')}"
    yield draft
