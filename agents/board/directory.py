"""The directory: homes that a market has on record but never saw for sale.

There can be a whole town of them, so they are kept out of the catalogue and looked up one by one.
"""

import re
from dataclasses import dataclass

from agents.board import catalogue
from agents.board.board import Board
from agents.board.entry import Entry

TOPIC = "directory"
NUMBERS_TRIED = 20


@dataclass(frozen=True, slots=True)
class Record:
    """The part of an `Entry` that is known of such a home."""

    listing: str
    title: str
    status: str
    address: str | None
    area: str | None
    city: str | None
    zip: str | None
    type: str | None
    beds: float | None
    baths: float | None
    sqft: int | None
    lot_sqft: int | None
    year_built: int | None
    lat: float | None
    lon: float | None
    url: str | None
    hoa: int | None
    sold_price: int | None
    sold_on: str | None


async def suggested_by(board: Board, market: str, text: str) -> list[Entry]:
    """List the homes whose id is this text, or whose id or house number is a number in it."""
    numbers = list(dict.fromkeys(re.findall(r"[0-9]+", text)))[:NUMBERS_TRIED]
    bodies = await board.get(market, TOPIC, [text, *numbers])
    bodies |= await board.numbered(market, TOPIC, "address", [int(one[:9]) for one in numbers])
    return [catalogue.entry(body) for body in bodies.values()]
