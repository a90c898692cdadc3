"""What an advisor publishes, to its own household alone."""

from collections.abc import Sequence

from agents.advisor import messages, situation
from agents.advisor.display import morning_brief, views
from agents.advisor.homes import card_rows
from agents.advisor.household import history, questions
from agents.advisor.learning.answering import to_household
from agents.advisor.results import Card, Learning, LearningItems, Message, Text
from agents.advisor.wiki import pages
from agents.runtime.context import Context
from brain import events, yearnings
from brain.brain import Brain
from brain.draft import Draft
from brain.wiki import claims, files
from brain.wiki.text import as_text

READ = "read"
LEARNING = "learning"


async def republish(draft: Draft) -> None:
    """Queue the project read and the learning panel, if this draft changes what they show."""
    if any(
        change.key == pages.PROFILE or change.table is yearnings.YEARNINGS
        for change in await draft.changes()
    ):
        draft.publish(READ)
        draft.publish(LEARNING)


async def read_text(brain: Brain) -> str | None:
    """Give the profile's facts and cited claims. An operator's own notes there are left out."""
    page = (await files.pages(brain, [pages.PROFILE])).get(pages.PROFILE)
    if not page:
        return None
    facts = [text for name, text in page.facts.items() if name != "words"]
    return as_text("\n\n".join([*facts, "\n".join(claims.claims_in(page.prose))])).strip()


async def brief_text(brain: Brain) -> str | None:
    page = (await files.pages(brain, [morning_brief.PAGE])).get(morning_brief.PAGE)
    return as_text(page.facts.get("written") or page.facts.get("brief", "")) if page else None


async def learning_items(brain: Brain) -> tuple[Learning, ...]:
    """List the advisor's questions, without those that an operator added for their own use."""
    return tuple(
        Learning(one.key, questions.of(one).text, one.confidence, to_household(one.answer))
        for one in await yearnings.stored(brain)
        if one.source != "operator"
    )


async def cards(ctx: Context, keys: Sequence[str]) -> dict[str, Card]:
    now = await situation.of_run(ctx)
    rows = [row for row in (await card_rows.get(now.draft, keys)).values() if row.is_live]
    return {card.listing: card for card in await views.cards(now, rows)}


async def card_keys(ctx: Context) -> list[str]:
    return [card.listing for card in await card_rows.live(ctx.draft())]


async def chat(ctx: Context, keys: Sequence[str]) -> dict[str, Message]:
    retracted = await history.retracted(ctx.draft())
    found = await events.by_key(ctx.brain, keys)
    return {key: messages.from_event(event, retracted) for key, event in found.items()}


async def chat_keys(ctx: Context) -> list[str]:
    return await messages.keys(ctx.brain)


async def read(ctx: Context, keys: Sequence[str]) -> dict[str, Text]:
    text = await read_text(ctx.brain)
    return {"": Text(text)} if text else {}


async def brief(ctx: Context, keys: Sequence[str]) -> dict[str, Text]:
    text = await brief_text(ctx.brain)
    return {"": Text(text)} if text else {}


async def learning(ctx: Context, keys: Sequence[str]) -> dict[str, LearningItems]:
    return {"": LearningItems(await learning_items(ctx.brain))}
