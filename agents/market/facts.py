"""What sources say of a home, or with no `listing` of the whole place. It owns `parcel_facts`."""

import hashlib
from collections.abc import Collection, Iterable, Sequence

from agents.board.briefing import SourcedFact
from agents.market.tables import FACTS, FETCHES
from brain import events
from brain.brain import Brain
from brain.db.protocol import Row
from brain.db.tables import AMONG, among
from brain.draft import Draft
from brain.events import Details, Event
from brain.wiki.text import one_line
from connectors.records import Fact


async def _stored(brain: Brain, source: str, listing: str) -> dict[str, Row]:
    rows = await FACTS.where(brain.db, "listing = ? AND source = ?", (listing, source))
    return {row["key"]: row for row in rows}


async def of_homes(brain: Brain, listings: Iterable[str]) -> dict[str, list[SourcedFact]]:
    """Give what the sources have said of each of these homes."""
    sql = f"SELECT * FROM parcel_facts WHERE listing {AMONG} ORDER BY source, rowid"
    found: dict[str, list[SourcedFact]] = {}
    for row in await among(brain.db, sql, listings):
        fact = SourcedFact(row["topic"], row["text"], row["credit"], row["as_of"], row["url"])
        found.setdefault(row["listing"], []).append(fact)
    return found


async def as_rows(
    brain: Brain, source: str, credit: str, listing: str, found: Sequence[Fact], at: str
) -> list[Row]:
    """Turn facts into rows. One with no date of its own is dated by when it was first said."""
    old = await _stored(brain, source, listing)
    rows = []
    for fact in found:
        key = f"{listing}/{source}/{fact.key}"
        first_said = old[key]["as_of"] if key in old and old[key]["text"] == fact.text else at[:10]
        as_of = fact.as_of.isoformat() if fact.as_of else first_said
        values = (key, listing, source, credit, fact.topic, fact.text, as_of, fact.url)
        rows.append(dict(zip(FACTS.columns, values, strict=True)))
    return rows


async def replace(
    draft: Draft, source: str, listing: str, rows: Sequence[Row], page: str, title: str = ""
) -> None:
    """Replace all that a source says of a home or the place, and log what is new."""
    old = await _stored(draft.brain, source, listing)
    for key in old:
        draft.drop(FACTS, key)
    about = events.details(Details(page=page))
    for row in rows:
        draft.put(FACTS, row)
        if old.get(row["key"], {}).get("text") != row["text"]:
            key = f"fact:{row['key']}:{hashlib.sha256(row['text'].encode()).hexdigest()[:12]}"
            text = f"{row['credit']}: {row['text']}"
            text = one_line(f"{title}. {text}" if title else text)
            draft.log(Event(key, draft.at, "fact", "source", text, listing or None, about))


async def forget(draft: Draft, listings: Collection[str]) -> None:
    """Drop what sources said of these homes, and the record of having asked them."""
    for table in (FACTS, FETCHES):
        sql = f"SELECT key FROM {table.name} WHERE listing {AMONG}"
        for row in await among(draft.brain.db, sql, listings):
            draft.drop(table, row["key"])
