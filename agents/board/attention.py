"""Attention: that someone viewed, saved or zeroed in on a home. It records the day, never who."""

from collections.abc import Mapping

from agents.board.board import Board
from brain.db.tables import bulk


async def give(board: Board, market: str, days: Mapping[str, str]) -> None:
    """Record attention. `days` has, for each listing, the day on which it was looked at."""
    sql = "INSERT INTO attention VALUES {} ON CONFLICT(market, listing) DO UPDATE SET day = max(day, excluded.day)"
    if days:
        await board.db.batch(
            list(bulk(sql, [(market, listing, day) for listing, day in days.items()])),
            repeatable=True,
        )


async def of_market(board: Board, market: str) -> dict[str, str]:
    """Give each listing's latest day of attention, in the order in which they first had any."""
    rows = await board.db.query(
        "SELECT listing, day FROM attention WHERE market = ? ORDER BY rowid", (market,)
    )
    return {row["listing"]: row["day"] for row in rows}
