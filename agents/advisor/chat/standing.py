"""Answering a question about the household itself: its shortlist, search, votes, loan or news."""

import re
from collections.abc import Awaitable, Callable, Sequence

from agents.advisor.homes import card_text, news
from agents.advisor.household import matching, search, signals
from agents.advisor.household.votes import Vote
from agents.advisor.learning import beliefs, leanings
from agents.advisor.situation import Situation
from agents.advisor.wiki import pages
from agents.board import financing
from agents.board.entry import Entry
from agents.board.phrases import money
from agents.runtime.ask import Answer
from brain.wiki.text import listed

MOST_LISTED = 15
_NOT_JUDGED = "No home has been judged by two of you yet. Each needs to vote under their own name."


def _written(heading: str, lines: Sequence[str], none: str) -> str:
    shown = [f"- {line}" for line in lines[:MOST_LISTED]]
    if len(lines) > MOST_LISTED:
        shown.append(f"- and {len(lines) - MOST_LISTED:,} more")
    return "\n".join([f"{heading}:", *shown]) if lines else none


def _line(now: Situation, home: Entry, said: str) -> str:
    ask = f", {money(home.ask)}" if home.ask else ""
    status = card_text.status(home, now.viewpoint.today) or ""
    return f"{home.title}{ask}: {said}. {status}".rstrip()


async def _shortlist(now: Situation) -> Answer:
    lines = [
        _line(now, home, signals.STAGES[now.household.mark(home.listing).stage or ""].lower())
        for home in await now.shortlist()
    ]
    empty = "Your shortlist is empty. Save a home, and it goes there."
    return Answer(
        _written("Your shortlist", lines, empty), [pages.SHORTLIST] if lines else [], False
    )


async def _search(now: Situation) -> Answer:
    wanted = now.household.search
    said = "; ".join(map(search.describe_criterion, wanted.criteria)) or "no criteria yet"
    outlook = matching.outlook(wanted, now.market, now.viewpoint)
    return Answer(f"Your search: {said}. {outlook}".strip(), [pages.PROFILE], False)


async def _loan(now: Situation) -> Answer:
    terms = financing.terms(now.viewpoint.financing, now.viewpoint.market_rate)
    return Answer(f"Your monthly costs use {'; '.join(terms)}.", [pages.PROFILE], False)


async def _learned(now: Situation) -> Answer:
    believed = beliefs.undisputed((await beliefs.stored(now.draft)).items, now.household)
    text = _written("What I have learned", [one.text for one in believed], leanings.NO_PATTERN)
    return Answer(text, [pages.PROFILE], False)


async def _news(now: Situation) -> Answer:
    recent = [item for item in await now.news() if item.listing and item.kind != "briefing"]
    homes = await now.homes(item.listing or "" for item in recent)
    holding = [item for item in recent if news.still_holds(item, homes.get(item.listing or ""))]
    lines = [item.text for item in sorted(holding, key=lambda item: not item.followed)]
    none = "Nothing has changed on your homes in the last week, as far as my listings go."
    return Answer(_written("On your homes, in the last week", lines, none), [], False)


def _sides(votes: Sequence[Vote]) -> str:
    fans = listed([vote.person for vote in votes if vote.liked])
    others = [vote.person for vote in votes if not vote.liked]
    return f"{fans} liked it, and {listed(others)} passed" if others else f"{fans} liked it"


async def _judged(now: Situation, verdicts: set[bool], heading: str, none: str) -> Answer:
    """List the homes that several people judged, and that drew just these verdicts."""
    shared = now.household.judged_together
    chosen = [key for key, votes in shared.items() if {one.liked for one in votes} == verdicts]
    homes = await now.homes(chosen)
    lines = [_line(now, home, _sides(shared[listing])) for listing, home in homes.items()]
    return Answer(_written(heading, lines, none if shared else _NOT_JUDGED), [], False)


async def _agreed(now: Situation) -> Answer:
    return await _judged(now, {True}, "You agree on these", "No home has pleased two of you yet.")


async def _split(now: Situation) -> Answer:
    return await _judged(now, {True, False}, "You differ on these", "You have split on no home.")


_TOPICS: dict[str, Callable[[Situation], Awaitable[Answer]]] = {
    r"\b(?:we|and i) (?:disagreed?|differ|split|(?:not|don'?t) agree)\b": _split,
    r"\b(?:we|and i) (?:(?:both|all) (?:like|love)d?|agreed? on)\b": _agreed,
    r"\bwhat(?:'?s| has)? (?:changed|happened)(?: (?:this week|lately|today))?\W*$"
    r"|^any (?:news|updates?|changes)(?: (?:this week|today))?\W*$": _news,
    r"\bwhat (?:have you learned|do you know) (?:about (?:us|me)|so far)\b": _learned,
    r"\b(?:rate|down payment|taxes|tax rate|terms) (?:are|do|did) you (?:assum|us)(?:e|ing)\b": _loan,
    r"\bshort ?list|\b(?:we|i)(?: have|'ve)? saved\b|\bsaved homes\b": _shortlist,
    r"\bwhat(?:'?s| is| are| was| were) (?:our|my|their) "
    r"(?:criteria|musts|limits|budget|preferences|search)\b|\bhow many homes\b": _search,
}
_OUR_TERM = re.compile(r"\bwhat(?:'?s| is) (?:our|my|their) (?:interest )?(down|rate)\b")


async def answer(now: Situation, question: str) -> Answer | None:
    plain = question.lower().replace("’", "'")
    term = _OUR_TERM.search(plain)
    if term and term[1] in search.stated_terms(now.viewpoint.financing):
        return await _loan(now)
    for asked_as, write in _TOPICS.items():
        if re.search(asked_as, plain):
            return await write(now)
    return None
