"""The catalogue: a market's homes, as its advisors may know them."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import date, timedelta

from agents.board.board import Board, Body
from agents.board.entry import Entry
from agents.errors import NotFound
from connectors.readers.addresses import address_key
from connectors.records import OpenHouse

TOPIC = "catalogue"
FRESHNESS_TOPIC = "freshness"
UNCONFIRMED_DAYS = 14
_FIELDS = frozenset(field.name for field in fields(Entry))


@dataclass(frozen=True, slots=True)
class Freshness:
    for_sale_on: str  # the date of the market's latest download of homes for sale


async def for_sale_on(board: Board, market: str) -> date | None:
    """Give the date of the market's latest download of homes for sale, if it has had one."""
    body = await board.one(market, FRESHNESS_TOPIC)
    return date.fromisoformat(body["for_sale_on"]) if body else None


def confirmed_since(today: date) -> str:
    """A home for sale that was last seen before this day is unconfirmed."""
    return (today - timedelta(UNCONFIRMED_DAYS - 1)).isoformat()


def status_on(status: str, seen_on: str | None, today: date) -> str:
    return (
        "unconfirmed"
        if status == "for_sale" and seen_on and seen_on < confirmed_since(today)
        else status
    )


def entry(body: Body, today: date | None = None) -> Entry:
    """With `today`, a home that has not been seen lately is unconfirmed."""
    known = {name: value for name, value in body.items() if name in _FIELDS}
    if today:
        known["status"] = status_on(body["status"], body.get("seen_on"), today)
    known["photos"] = tuple(body.get("photos", ()))
    known["open_houses"] = tuple(OpenHouse(**times) for times in body.get("open_houses", ()))
    known["asks"] = tuple(map(tuple, body.get("asks", ())))
    return Entry(**known)


async def entries(
    board: Board, market: str, today: date, listings: Iterable[str] | None = None
) -> dict[str, Entry]:
    bodies = await (
        board.all(market, TOPIC) if listings is None else board.get(market, TOPIC, listings)
    )
    return {listing: entry(body, today) for listing, body in bodies.items()}


def find(name: str, among: Iterable[Entry]) -> Entry:
    """The home that has this id, address or URL."""
    homes = list(among)
    url = name.strip().rstrip("/").partition("://")[2]
    street = address_key(name.partition(",")[0])
    found = (
        [home for home in homes if home.listing == name.strip()]
        or [
            home
            for home in homes
            if url and (home.url or "").rstrip("/").partition("://")[2] == url
        ]
        or [
            home
            for home in homes
            if street and home.address and address_key(home.address) == street
        ]
    )
    found = [home for home in found if home.zip and home.zip in name] or found
    if len(found) == 1:
        return found[0]
    if found:
        raise NotFound(
            f"{name!r} could be any of {', '.join(home.listing for home in found[:5])}. Give its id."
        )
    raise NotFound(
        f"There is no listing {name[:120]!r}. Give an id, address or URL that `homezero listings` shows."
    )
