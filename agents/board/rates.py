"""The mortgage rate, as a market publishes it."""

from datetime import date

from agents.board.board import Board
from brain.serialize import from_json
from connectors.records import MortgageRate

TOPIC = "rate"


async def current(board: Board, market: str, today: date) -> MortgageRate | None:
    """Fetch the market's rate, unless it has none or its own date is too long ago."""
    body = await board.one(market, TOPIC)
    if not body:
        return None
    rate = from_json(MortgageRate, body)
    return rate if (today - rate.as_of).days <= MortgageRate.CURRENT_DAYS else None
