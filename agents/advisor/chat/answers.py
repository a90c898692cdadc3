"""Answering a household's question from structure, with no model."""

import re
from collections.abc import Collection, Sequence

from agents.advisor import mentions
from agents.advisor.chat import costs, lists, particulars, recollection, standing
from agents.advisor.display import views
from agents.advisor.homes import card_rows
from agents.advisor.situation import Situation
from agents.board import asking
from agents.board.entry import Entry
from agents.runtime.ask import Answer
from agents.runtime.recall import Memory

HOMES_PER_ANSWER = 3
NO_READ_YET = "The market has not been summed up yet. That comes overnight, once it has homes."
_OFFER = re.compile(r"\b(?:offer|bid|pay(?! (?:a|per|each) month| monthly| up ?front))\b", re.I)


async def answer(
    now: Situation,
    memory: Memory,
    question: str,
    about: str | None = None,
    asked_in: Collection[int] = (),
) -> Answer | None:
    """Answer from how things stand, or from what they said before. `asked_in` holds the question."""
    current = await _from_structure(now, question, about)
    if current and not recollection.is_about_the_past(question):
        return current
    earlier = await recollection.quoted(now, memory, question, asked_in)
    if not (current and earlier):
        return current or earlier
    paths = list(dict.fromkeys([*earlier.pages, *current.pages]))
    return Answer(f"{earlier.answer}\n\n{current.answer}", paths, False)


async def _from_structure(now: Situation, question: str, about: str | None) -> Answer | None:
    """Answer from a home's card, the market read, the shortlist or the search, if any bears."""
    homes = list((await now.homes([about])).values()) if about else []
    homes = homes or await mentions.homes_in(now, question, is_question=True)
    if len(homes) > HOMES_PER_ANSWER:
        titles = "; ".join(home.title for home in homes[:10])
        return Answer(f"That could be any of these homes: {titles}. Which do you mean?", [], False)
    if supposed := await costs.on_other_terms(now, question, homes):
        return Answer(supposed, [], False)
    if homes:
        return await _about_homes(now, homes, question)
    if listed := await lists.answer(now, question) or await costs.in_cash(now, question):
        return Answer(listed, [], False)
    if found := await standing.answer(now, question):
        return found
    if asking.is_about_the_market(question):
        return Answer(await _market_read(now, question), [], False)
    return None


async def _market_read(now: Situation, question: str) -> str:
    if not (read := await asking.read_of(now.board, now.market_id)):
        return NO_READ_YET
    asked_of = [
        name
        for name in dict.fromkeys(home.area for home in now.market.on_offer)
        if name and re.search(rf"\bin {re.escape(name)}\b", question, re.I)
    ]
    return f"This is the whole market, not {asked_of[0]} alone. {read}" if asked_of else read


async def _about_homes(now: Situation, homes: Sequence[Entry], question: str) -> Answer:
    rows = await card_rows.get(now.draft, (home.listing for home in homes))
    briefings = await now.briefings(home.listing for home in homes)
    parts = []
    for home, (shown, body) in zip(homes, await views.described(now, homes), strict=True):
        briefing = briefings.get(home.listing)
        parts += particulars.on_record(question, home, briefing)
        facts = particulars.of_the_listing(question, home, now.viewpoint)
        asks_for_advice = bool(_OFFER.search(question))
        parts += facts
        if facts and not asks_for_advice:
            continue
        if briefing and briefing.advice and asks_for_advice:
            parts.append(briefing.advice)
        parts.append(body)
        if len(homes) > 1:
            continue  # whole briefings would push the homes too far apart to be compared
        if briefing:
            parts.append(f"Briefing\n\n{asking.from_briefing(briefing)}")
        elif shown.own or home.status == "sold":
            continue
        elif now.household.mark(home.listing).looked:
            parts.append(
                "Its briefing, with what to offer, will be on your board once it is ready."
            )
        else:
            parts.append("Save it, and you will get a briefing with what to offer.")
    return Answer("\n\n".join(parts), [row.page for row in rows.values()], False)
