"""Finding the home that a model means, which it may name as the household did: by its street."""

import re

from agents.advisor.homes import card_rows
from agents.advisor.situation import Situation
from agents.board.entry import Entry
from agents.errors import NotFound

OPTIONS_SHOWN = 5


async def find(now: Situation, name: str) -> Entry:
    """Find a home by its id, address or link, or by its street, among those they have met first."""
    try:
        return await now.find(name)
    except NotFound:
        if not name.strip() or name.strip()[0].isdigit():
            raise
        street = re.compile(rf"\b{re.escape(name.strip())}\b", re.I)
        found = [home for home in await now.known_homes(name) if street.search(home.title)]
        if not found:
            raise
    met = await card_rows.listings(now.draft) | now.household.marks.keys()
    found = [home for home in found if home.listing in met] or found
    if len(found) > 1:
        options = "; ".join(home.title for home in found[:OPTIONS_SHOWN])
        raise NotFound(f"{name!r} could be any of these: {options}. Say which, or ask them.")
    return found[0]
