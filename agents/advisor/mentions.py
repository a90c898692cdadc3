"""Finding the homes that a household's words name."""

from agents.advisor.homes import card_rows
from agents.advisor.situation import Situation
from agents.advisor.statements import shelving
from agents.board import asking, lookup, streets
from agents.board.entry import Entry


async def homes_in(now: Situation, words: str, *, is_question: bool = False) -> list[Entry]:
    """List any home named by its address or link, and those they have met named by their street."""
    found = []
    if lookup.may_name_a_home(words):
        found = lookup.mentioned(words, await now.known_homes(words))
    met = await card_rows.listings(now.draft) | now.household.marks.keys()
    places = [place.name for place in now.viewpoint.places]
    found += streets.mentioned(
        words,
        (await now.homes(sorted(met))).values(),
        loosely=is_question or asking.is_question(words) or bool(shelving.read(words)),
        other_names=[*now.household.people, *places, *now.market.areas],
    )
    return list({home.listing: home for home in found}.values())
