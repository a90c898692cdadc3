"""Bringing all that a household sees up to date, after a signal or a change in the market."""

from collections.abc import Iterable

from agents.advisor import knowledge, situation
from agents.advisor.display import morning_brief, projections
from agents.advisor.homes import news
from agents.advisor.learning import leanings, whereabouts
from agents.advisor.upkeep import following
from agents.advisor.upkeep.following import Tended
from agents.advisor.wiki import pages
from agents.runtime.context import Context
from brain.draft import Draft

BRIEFED_AS_OF = "briefed_as_of"


async def refresh(
    ctx: Context, draft: Draft, touched: Iterable[str] = (), *, every_page: bool = True
) -> Tended:
    """Tend the cards and the profile, and rewrite the brief if there is news or a new file."""
    now = await situation.of_run(ctx, draft)
    if await following.join_own_homes(draft, now.household, now.market):
        now = await situation.of_run(ctx, draft)
    known = await knowledge.of(now)
    tended = await following.tend(ctx, draft, known, touched, every_page)
    await pages.profile(draft, known, simulated=bool(ctx.agent.settings.get("simulated")))
    await leanings.keep_up(draft, known)
    await whereabouts.ask(draft, known)
    await projections.republish(draft)

    has_new_file = await draft.state(BRIEFED_AS_OF, now.market.as_of) != now.market.as_of
    draft.set_state(BRIEFED_AS_OF, now.market.as_of)
    has_news = any(event.type == news.EVENT for event in draft.events)
    if now.market.is_published and (has_news or has_new_file):
        await morning_brief.write(draft, await morning_brief.compose(ctx, draft, known))
    return tended
