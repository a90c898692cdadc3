"""The `cards` table: a row for each home that the scout brought or the household touched."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, replace

from agents.advisor.household import signals
from agents.advisor.household.history import Household
from agents.advisor.household.signals import SignalDetails
from agents.advisor.household.tables import CARDS
from agents.board import catalogue
from agents.board.entry import Entry
from agents.board.inventory import Inventory
from brain import events
from brain.brain import Brain
from brain.db.protocol import Row
from brain.draft import Draft

LIVE = "live"


@dataclass(frozen=True, kw_only=True)
class CardRow:
    home: Entry  # as it was when its page was last written
    page: str
    state: str = LIVE  # or retired, or archived
    brought_at: str | None = None  # None for a home that the household found
    chance: float | None = None  # of a thumbs-up, when it was brought
    yearning: str | None = None  # the question that it asks
    note: str | None = None  # a model's
    misfit: str | None = None  # what a model read in its description that runs against their wishes
    note_withheld: bool | None = None  # a model's note failed its checks
    was_ask: int | None = None
    repriced_at: str | None = None
    why: str | None = None  # it is not on the board
    ended_at: str | None = None

    @property
    def listing(self) -> str:
        return self.home.listing

    @property
    def is_live(self) -> bool:
        return self.state == LIVE


@dataclass(frozen=True, slots=True)
class Brought:
    """What measuring the scout needs of a card, which is far less to read than its home."""

    listing: str
    at: str
    chance: float
    has_question: bool


def as_stored(home: Entry) -> Entry:
    """Return a home as a row gives it back, so that the two can be compared."""
    return catalogue.entry(signals.snapshot(home))


def _from_row(row: Row) -> CardRow:
    columns = {name: row[name] for name in CARDS.names - {"listing", "area", "entry"}}
    return CardRow(home=catalogue.entry(json.loads(row["entry"])), **columns)


def put(draft: Draft, card: CardRow) -> None:
    entry = json.dumps(signals.snapshot(card.home), sort_keys=True)
    draft.put(
        CARDS, asdict(card) | {"listing": card.listing, "area": card.home.area, "entry": entry}
    )


async def get(draft: Draft, listings: Iterable[str]) -> dict[str, CardRow]:
    return {key: _from_row(row) for key, row in (await draft.rows(CARDS, listings)).items()}


def staged(draft: Draft) -> list[CardRow]:
    return [_from_row(row) for row in draft.staged(CARDS).values() if row]


async def _listings(draft: Draft, sql: str, *args: str) -> list[str]:
    rows = await draft.brain.db.query(sql, args)
    return [*(row["listing"] for row in rows), *draft.staged(CARDS)]


async def listings(draft: Draft) -> set[str]:
    """List every home that has a row."""
    return set(await _listings(draft, "SELECT listing FROM cards"))


async def live(draft: Draft) -> list[CardRow]:
    keys = await _listings(draft, "SELECT listing FROM cards WHERE state = 'live' ORDER BY rowid")
    return [card for card in (await get(draft, keys)).values() if card.is_live]


async def live_or_brought_since(draft: Draft, at: str) -> list[str]:
    sql = "SELECT listing FROM cards WHERE state = 'live' OR brought_at >= ? ORDER BY rowid"
    return await _listings(draft, sql, at)


async def retired_before(draft: Draft, at: str) -> list[CardRow]:
    sql = "SELECT listing FROM cards WHERE state = 'retired' AND ended_at < ?"
    rows = await draft.brain.db.query(sql, (at,))
    return list((await get(draft, (row["listing"] for row in rows))).values())


async def in_areas(draft: Draft, areas: Collection[str]) -> dict[str, str]:
    """Give the area of each home that is in one of these, oldest first, without reading the homes."""
    sql = """SELECT listing, area FROM cards WHERE area IN (SELECT value FROM json_each(?))
        ORDER BY rowid"""
    stored = await draft.brain.db.query(sql, (json.dumps(sorted(areas)),))
    rows = [*stored, *filter(None, draft.staged(CARDS).values())]
    found = {row["listing"]: row["area"] for row in rows}
    return {listing: area for listing, area in found.items() if area in areas}


async def brought(brain: Brain) -> list[Brought]:
    """List every card that the scout has brought, oldest first."""
    sql = "SELECT listing, brought_at, chance, yearning FROM cards WHERE brought_at NOT NULL"
    return [
        Brought(row["listing"], row["brought_at"], row["chance"], bool(row["yearning"]))
        for row in await brain.db.query(f"{sql} ORDER BY rowid")
    ]


async def homes(
    draft: Draft, household: Household, market: Inventory, wanted: Iterable[str]
) -> Mapping[str, Entry]:
    """Give these homes as they stand now or, where the market lacks them, as last seen."""
    keys = list(wanted)
    found = {key: market.homes[key] for key in keys if key in market.homes}
    lacking = [key for key in keys if key not in found]
    rows = await get(draft, lacking)
    logged = await events.by_id(draft.brain, (household.mark(key).latest for key in lacking))
    for key in lacking:
        event = logged.get(household.mark(key).latest)
        seen = event.read(SignalDetails).entry if event else None
        if seen and (signals.is_own(key) or key not in rows):
            found[key] = replace(catalogue.entry(seen), listing=key)
        elif key in rows:
            found[key] = rows[key].home
    return found


def drop(draft: Draft, listing: str) -> None:
    draft.drop(CARDS, listing)
