"""The catalogue: a market's homes, as its advisors may know them."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import date, timedelta

from agents.board.board import Board, Body
from agents.board.entry import Entry
from connectors.records import OpenHouse

TOPIC = "catalogue"
FRESHNESS_TOPIC = "freshness"
UNCONFIRMED_DAYS = 14
_FIELDS = [field.name for field in fields(Entry)]


@dataclass(frozen=True, slots=True)
class Freshness:
    for_sale_on: str  # the date of the market's latest download of homes for sale


async def for_sale_on(board: Board, market: str) -> date | None:
    """Give the date of the market's latest download of homes for sale, if it has had one."""
    body = await board.one(market, FRESHNESS_TOPIC)
    return date.fromisoformat(body["for_sale_on"]) if body else None


def confirmed_since(today: date) -> str:
    """Give the day before which a home that was last seen for sale is unconfirmed."""
    return (today - timedelta(UNCONFIRMED_DAYS - 1)).isoformat()


def status_on(status: str, seen_on: str | None, today: date) -> str:
    """Give a home's status today: for sale becomes unconfirmed if it has not been seen lately."""
    if status == "for_sale" and seen_on and seen_on < confirmed_since(today):
        return "unconfirmed"
    return status


def entry(body: Body, today: date | None = None) -> Entry:
    """Read an entry off the board. With `today`, a home not seen lately is unconfirmed."""
    known = {name: body[name] for name in _FIELDS if name in body}
    if today:
        known["status"] = status_on(body["status"], body.get("seen_on"), today)
    known["photos"] = tuple(body.get("photos", ()))
    known["open_houses"] = tuple(OpenHouse(**times) for times in body.get("open_houses", ()))
    known["asks"] = tuple(map(tuple, body.get("asks", ())))
    known["replaced_asks"] = tuple(body.get("replaced_asks", ()))
    return Entry(**known)


async def entries(
    board: Board, market: str, today: date, listings: Iterable[str] | None = None
) -> dict[str, Entry]:
    bodies = await (
        board.all(market, TOPIC) if listings is None else board.get(market, TOPIC, listings)
    )
    return {listing: entry(body, today) for listing, body in bodies.items()}
