"""Finding a household's places by their addresses, where its market has the geocoder on.

The address goes from the advisor straight to the geocoder, and the market never sees it.
"""

import asyncio
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from agents.board import lookup
from agents.board.inventory import Inventory
from agents.board.places import Place
from agents.config import Config
from agents.runtime import sources
from agents.runtime.agent import Agent
from brain.wiki.text import clip, printable
from connectors.errors import SourceFailed
from connectors.readers.addresses import split_place

if TYPE_CHECKING:
    from connectors.sources.geocoder import Geocoder

MOST_AT_ONCE = 10
MAX_CHARS = 200
_STREET_ADDRESS = re.compile(r"[0-9][\w/-]* \S+ \S.*")


def of_a_home(where: str, market: Inventory) -> Place | None:
    """Find an address among the market's homes. The place has no name yet."""
    for home in lookup.candidates(where, list(market.homes.values())):
        if home.lat is not None and home.lon is not None:
            return Place("", home.lat, home.lon, clip(where, MAX_CHARS))
    return None


def _unknown(wheres: Iterable[str], market: Inventory) -> list[str]:
    """List those that are street addresses, and of no home that the market knows."""
    streets = filter(_STREET_ADDRESS.fullmatch, dict.fromkeys(wheres))
    return [where for where in streets if len(where) <= MAX_CHARS and not of_a_home(where, market)]


async def looked_up(
    market: Inventory, wheres: Iterable[str], config: Config, parent: Agent | None
) -> Inventory:
    """Give the market as this household sees it once the geocoder has been asked about these."""
    wanted = _unknown(wheres, market)[:MOST_AT_ONCE]
    if not (wanted and parent):
        return market
    switched_on = await asyncio.to_thread(sources.switched_on, config, parent, 2)
    found = [cast("Geocoder", source) for source in switched_on if source.name == "geocoder"]
    if not (found and found[0].options.places):
        return market
    answers = {where: await _ask(found[0], config, where, market) for where in wanted}
    return replace(market, geocoded=answers)


async def _ask(geocoder: "Geocoder", config: Config, where: str, market: Inventory) -> Place | str:
    try:
        async with sources.client(config) as client:
            match = await geocoder.find(client, _with_town(where, market))
    except SourceFailed:  # its words may quote the address in another spelling
        return f"The {geocoder.credit} did not answer, so that address could not be looked up."
    if match is None:
        return (
            f"The {geocoder.credit} did not find that address. It needs the right town or ZIP code."
        )
    address = clip(printable(match.address), MAX_CHARS)
    return Place("", round(match.point.lat, 5), round(match.point.lon, 5), address, geocoder.credit)


def _with_town(where: str, market: Inventory) -> str:
    """Complete a bare street address with the town that most of the market's homes are in."""
    given = split_place(where)
    if "," in where or given.city or given.zip:
        return where
    towns = Counter((home.city, home.state) for home in market.homes.values() if home.city)
    town = towns.most_common(1)[0][0] if towns else ()
    return ", ".join(filter(None, (where, *town)))
