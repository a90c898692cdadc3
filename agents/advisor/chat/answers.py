"""Answering a household's question from structure, with no model."""

import re
from collections.abc import Collection, Sequence

from agents.advisor.chat import lists, particulars, recollection
from agents.advisor.display import views
from agents.advisor.homes import card_rows, card_text
from agents.advisor.household import matching, search, signals
from agents.advisor.situation import Situation
from agents.advisor.wiki import pages
from agents.board import asking, lookup
from agents.board.entry import Entry
from agents.board.phrases import money
from agents.runtime.ask import Answer
from agents.runtime.recall import Memory

HOMES_PER_ANSWER = 3
NO_READ_YET = "The market has not been summed up yet. That comes overnight, once it has homes."
_OFFER = re.compile(r"\b(?:offer|bid|pay)\b", re.I)
_SHORTLIST = re.compile(r"\bshort ?list|\b(?:we|i)(?: have|'ve)? saved\b|\bsaved homes\b", re.I)
_SEARCH = re.compile(
    r"\bwhat(?:'s| is| are| was| were) (?:our|my|their) "
    r"(?:criteria|musts|limits|budget|preferences|search)\b"
    r"|\bhow many homes\b",
    re.I,
)


async def answer(
    now: Situation,
    memory: Memory,
    question: str,
    about: str | None = None,
    asked_in: Collection[int] = (),
) -> Answer | None:
    """Answer from how things stand, or from what they said before. `asked_in` holds the question."""
    standing = await _from_structure(now, question, about)
    if standing and not recollection.is_about_the_past(question):
        return standing
    earlier = await recollection.quoted(now, memory, question, asked_in)
    if not (standing and earlier):
        return standing or earlier
    paths = list(dict.fromkeys([*earlier.pages, *standing.pages]))
    return Answer(f"{earlier.answer}\n\n{standing.answer}", paths, False)


async def _from_structure(now: Situation, question: str, about: str | None) -> Answer | None:
    """Answer from a home's card, the market read, the shortlist or the search, if any bears."""
    homes = list((await now.homes([about])).values()) if about else []
    if not homes and lookup.may_name_a_home(question):
        homes = lookup.mentioned(question, await now.known_homes(question))
    if len(homes) > HOMES_PER_ANSWER:
        titles = "; ".join(home.title for home in homes[:10])
        return Answer(f"That could be any of these homes: {titles}. Which do you mean?", [], False)
    if homes:
        return await _about_homes(now, homes, question)
    if _SHORTLIST.search(question):
        return await _shortlist(now)
    if _SEARCH.search(question.replace("’", "'")):
        return _search(now)
    if listed := await lists.answer(now, question):
        return Answer(listed, [], False)
    if asking.is_about_the_market(question):
        return Answer(await asking.read_of(now.board, now.market_id) or NO_READ_YET, [], False)
    return None


async def _about_homes(now: Situation, homes: Sequence[Entry], question: str) -> Answer:
    rows = await card_rows.get(now.draft, (home.listing for home in homes))
    briefings = await now.briefings(home.listing for home in homes)
    parts = []
    for home, (shown, body) in zip(homes, await views.described(now, homes), strict=True):
        briefing = briefings.get(home.listing)
        parts += particulars.on_record(question, home, briefing)
        if briefing and briefing.advice and _OFFER.search(question):
            parts.append(briefing.advice)
        parts.append(body)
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


async def _shortlist(now: Situation) -> Answer:
    marks = now.household.marks
    homes = await now.homes(listing for listing, mark in marks.items() if mark.saved)
    if not homes:
        return Answer("Your shortlist is empty. Save a home, and it goes there.", [], False)
    lines = ["Your shortlist:"]
    for listing, home in homes.items():
        ask = f", {money(home.ask)}" if home.ask else ""
        stage = signals.STAGES[marks[listing].stage or ""].lower()
        status = card_text.status(home, now.viewpoint.today) or ""
        lines.append(f"- {home.title}{ask}: {stage}. {status}".rstrip())
    return Answer("\n".join(lines), [pages.SHORTLIST], False)


def _search(now: Situation) -> Answer:
    wanted = now.household.search
    said = "; ".join(map(search.describe_criterion, wanted.criteria)) or "no criteria yet"
    outlook = matching.outlook(wanted, now.market, now.viewpoint)
    return Answer(f"Your search: {said}. {outlook}".strip(), [pages.PROFILE], False)
