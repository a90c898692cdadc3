"""Bringing all that a household sees up to date, after a signal or a change in the market."""

from collections.abc import Collection, Iterable

from agents.advisor import knowledge, new_cards, situation
from agents.advisor.display import morning_brief, projections
from agents.advisor.homes import card_rows, news
from agents.advisor.knowledge import Knowledge
from agents.advisor.learning import leanings, whereabouts
from agents.advisor.upkeep import following
from agents.advisor.upkeep.following import Tended
from agents.advisor.wiki import pages
from agents.runtime.context import Context
from brain.draft import Draft

BRIEFED_AS_OF = "briefed_as_of"


async def refresh(
    ctx: Context,
    draft: Draft,
    touched: Iterable[str] = (),
    *,
    every_page: bool = True,
    heard: Collection[int] = (),
) -> Tended:
    """Tend the cards and the profile, and rewrite the brief if it has been left behind.

    `heard` are the events that are being answered.
    """
    now = await situation.of_run(ctx, draft)
    if await following.join_own_homes(draft, now.household, now.market):
        now = await situation.of_run(ctx, draft)
    known = await knowledge.of(now)
    tended = await following.tend(ctx, draft, known, touched, every_page)
    has_new_search = any(event in heard for event in known.search.events.values())
    if has_new_search:
        await _replace_cards(ctx, draft, known, tended)
    await pages.profile(draft, known, simulated=bool(ctx.agent.settings.get("simulated")))
    await leanings.keep_up(draft, known)
    await whereabouts.ask(draft, known)
    await projections.republish(draft)

    has_new_file = await draft.state(BRIEFED_AS_OF, now.market.as_of) != now.market.as_of
    draft.set_state(BRIEFED_AS_OF, now.market.as_of)
    has_news = any(event.type == news.EVENT for event in draft.events)
    if now.market.is_published and (has_news or has_new_file or tended.outside):
        await morning_brief.write(draft, await morning_brief.compose(ctx, draft, known))
    return tended


async def _replace_cards(ctx: Context, draft: Draft, known: Knowledge, tended: Tended) -> None:
    """Bring a home for each that a change of search took down, so that none waits for the morning."""
    wanted = min(tended.outside, new_cards.MOST) if await card_rows.live(draft) else new_cards.MOST
    if wanted:
        for home, chance in await new_cards.candidates(ctx, draft, known, wanted):
            await new_cards.bring(ctx, draft, known, home, chance)
