"""When each Tier-2 source was asked about each home, and what it found for those after it.

It owns the `fetches` table.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from agents.clock import stamp
from agents.market.fetching import Attempt
from agents.market.tables import FETCHES
from brain.brain import Brain
from brain.db.protocol import Row
from brain.db.tables import AMONG, among
from brain.draft import Draft
from connectors.point import Point
from connectors.records import District, Harvest

REFRESH_DAYS = 30
RETRY_MINUTES = 15
MAX_TRIES = 6


@dataclass(frozen=True)
class Whereabouts:
    """What sources have found out about where a home is."""

    point: Point | None = None  # from its address
    districts: tuple[District, ...] = ()


@dataclass(frozen=True, order=True)
class Failure:
    retry_at: str
    source: str
    error: str


def key(listing: str, source: str) -> str:
    return f"{listing}/{source}"


def is_due(fetch: Row | None, attention_on: str, now: datetime) -> bool:
    """Say whether a source is to be asked: for the first time, after a failure, or to refresh."""
    if fetch is None:
        return True
    retry_at = _retry_at(fetch)
    if retry_at and retry_at <= stamp(now):
        return True
    asked_on = date.fromisoformat(fetch["at"][:10])
    return date.fromisoformat(attention_on) >= asked_on + timedelta(REFRESH_DAYS)


def _retry_at(fetch: Row) -> str | None:
    if not fetch["error"] or fetch["tries"] >= MAX_TRIES:
        return None
    minutes = RETRY_MINUTES * 4 ** (fetch["tries"] - 1) if fetch["tries"] else 0
    return stamp(datetime.fromisoformat(fetch["at"]) + timedelta(minutes=minutes))


async def to_retry(brain: Brain, sources: Collection[str]) -> dict[str, list[Failure]]:
    """Give, by home, these sources' failures that will be tried again, soonest first."""
    failures: dict[str, list[Failure]] = {}
    for row in await FETCHES.where(brain.db, "error NOT NULL"):
        if row["source"] in sources and (retry_at := _retry_at(row)):
            failure = Failure(retry_at, row["source"], row["error"])
            failures.setdefault(row["listing"], []).append(failure)
    return {listing: sorted(found) for listing, found in failures.items()}


async def note(draft: Draft, listing: str, source: str, attempt: Attempt) -> bool:
    """Note an attempt, and say whether it changed what is known of where the home is."""
    old = await draft.row(FETCHES, key(listing, source)) or {}
    found = _found(attempt.harvest) if attempt.harvest else old.get("found")
    row = {
        "key": key(listing, source),
        "listing": listing,
        "source": source,
        "at": draft.at,
        "error": attempt.trouble,
        "tries": old.get("tries", 0) + 1 if attempt.trouble else 0,
        "found": found,
    }
    draft.put(FETCHES, row)
    return found != old.get("found")


def forget(draft: Draft, listing: str, sources: Iterable[str]) -> None:
    """Have these sources asked about a home again."""
    for source in sources:
        draft.drop(FETCHES, key(listing, source))


async def make_due(draft: Draft, source: str) -> None:
    """End the wait of each home on which a source failed."""
    for row in await FETCHES.where(draft.brain.db, "source = ? AND error NOT NULL", (source,)):
        draft.put(FETCHES, row | {"tries": 0})


async def whereabouts(brain: Brain, listings: Iterable[str]) -> dict[str, Whereabouts]:
    """Give what has been found of those of these homes of which anything has."""
    sql = f"SELECT listing, found FROM fetches WHERE found NOT NULL AND listing {AMONG}"
    known: dict[str, Whereabouts] = {}
    for row in await among(brain.db, sql, listings):
        point, districts = json.loads(row["found"])
        so_far = known.get(row["listing"], Whereabouts())
        known[row["listing"]] = Whereabouts(
            Point(*point) if point else so_far.point,
            tuple(District(*district) for district in districts) or so_far.districts,
        )
    return known


async def located(brain: Brain, rows: Sequence[Row]) -> list[Row]:
    """Give these listings' rows, with the geocoder's point in each that has none of its own."""
    known = await whereabouts(brain, (row["listing"] for row in rows if row["lat"] is None))
    points = {listing: where.point._asdict() for listing, where in known.items() if where.point}
    return [row | points[row["listing"]] if row["listing"] in points else row for row in rows]


def _found(harvest: Harvest) -> str | None:
    districts = [(district.code, district.name) for district in harvest.districts]
    return json.dumps([harvest.geocoded, districts]) if harvest.geocoded or districts else None
