"""The raw layer, append-only: what people said and did, and what sources and code found."""

import builtins
import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from brain.brain import Brain
from brain.db import receipts
from brain.db.protocol import Row, Statement
from brain.db.tables import AMONG, among, bulk
from brain.serialize import INTERNAL, from_json, named, to_stored
from brain.wiki.text import printable

T = TypeVar("T")

OWN = "agent"  # the origin of an agent's own output, which is logged but is never evidence


@dataclass(slots=True)
class Event:
    key: str = field(metadata=INTERNAL)  # an event with a key that the brain has seen is ignored
    at: str  # when it happened, which may be long before it was logged
    type: str
    origin: str
    text: str
    subject: str | None = None
    # From `details`; read it with `read`.
    data: Mapping[str, Any] = field(default_factory=dict, metadata=INTERNAL)
    id: int = field(default=0, metadata=named("event"))
    # The id that its sender gave it, or else its key.
    sent_as: str = field(default="", metadata=named("id"))

    @property
    def day(self) -> str:
        return self.at[:10]

    @property
    def page(self) -> str | None:
        """The page that it bears on."""
        page = self.data.get("page")
        return page if isinstance(page, str) else None

    @property
    def by(self) -> str | None:
        """The name of the person who sent it, if they gave one."""
        name = self.data.get("by")
        return name if isinstance(name, str) else None

    @property
    def words(self) -> str | None:
        """What a person wrote or stated. A tap has none."""
        words = self.data.get("words")
        if words is True:  # format 1, for a statement whose words are the event's own text
            return self.text
        return words if isinstance(words, str) else None

    def read(self, wanted: builtins.type[T]) -> T:
        """Return its data as the dataclass that its kind declares for events of this type."""
        return from_json(wanted, {**self.data, "words": self.words})


@dataclass(frozen=True, kw_only=True)
class Details:
    """The data that any event may have. A kind subclasses it for the rest."""

    page: str | None = None
    words: str | None = None
    id: str | None = None  # the id that its sender gave it


def details(given: Details) -> dict[str, Any]:
    """Return an event's `data`. Fields that are None take no room, so None must be their default."""
    return {name: value for name, value in to_stored(given).items() if value is not None}


def from_row(row: Row) -> Event:
    data: dict[str, Any] = json.loads(row["data"]) if row["data"] else {}
    return Event(
        key=row["key"],
        at=row["at"],
        type=row["type"],
        origin=row["origin"],
        text=row["text"],
        subject=row["subject"],
        data=data,
        id=row["id"],
        sent_as=data.get("id") or row["key"],
    )


def statements(events: Sequence[Event]) -> Iterator[Statement]:
    sql = """INSERT INTO events(key, at, type, origin, subject, text, data) VALUES {}
        ON CONFLICT(key) DO NOTHING"""
    return bulk(sql, [_row(event) for event in events])


def _row(event: Event) -> tuple[str | None, ...]:
    data = json.dumps(event.data) if event.data else None
    text = printable(event.text)
    return event.key, event.at, event.type, event.origin, event.subject, text, data


async def append(brain: Brain, events: Sequence[Event]) -> int:
    """Log events outside any run, and return how many were new."""
    # Counted by the inserts themselves, so that two senders of one key cannot both count it.
    inserts = list(statements(events))
    if len(inserts) == 1:
        return await receipts.change_once(brain.db, inserts[0])
    keys = {event.key for event in events}
    new = keys - (await by_key(brain, keys)).keys()
    if new:
        await brain.db.batch(inserts, repeatable=True)
    return len(new)


def _of_types(types: Iterable[str] | None) -> tuple[str, tuple[str, ...]]:
    return ("", ()) if types is None else (f"AND type {AMONG}", (json.dumps(sorted(types)),))


async def after(
    brain: Brain, cursor: int, limit: int = 2000, types: Iterable[str] | None = None
) -> list[Event]:
    only, args = _of_types(types)
    rows = await brain.db.query(
        f"SELECT * FROM events WHERE id > ? {only} ORDER BY id LIMIT ?", (cursor, *args, limit)
    )
    return [from_row(row) for row in rows]


async def about(
    brain: Brain, subjects: Collection[str], cursor: int, limit: int, types: Iterable[str]
) -> list[Event]:
    """List the first events past the cursor that have one of these subjects."""
    if not subjects:
        return []
    only, args = _of_types(types)
    sql = f"SELECT * FROM events WHERE id > ? {only} AND subject {AMONG} ORDER BY id LIMIT ?"
    rows = await brain.db.query(sql, (cursor, *args, json.dumps(list(subjects)), limit))
    return [from_row(row) for row in rows]


async def every(brain: Brain, types: Iterable[str] | None, cursor: int = 0) -> list[Event]:
    found: list[Event] = []
    while True:
        part = await after(brain, found[-1].id if found else cursor, 2000, types)
        found += part
        if len(part) < 2000:
            return found


async def latest(brain: Brain, limit: int, types: Iterable[str] | None = None) -> list[Event]:
    only, args = _of_types(types)
    rows = await brain.db.query(
        f"SELECT * FROM events WHERE 1 {only} ORDER BY id DESC LIMIT ?", (*args, limit)
    )
    return [from_row(row) for row in reversed(rows)]


async def count_after(brain: Brain, cursor: int, types: Iterable[str]) -> int:
    only, args = _of_types(types)
    sql = f"SELECT count(*) AS n FROM events WHERE id > ? {only}"
    (row,) = await brain.db.query(sql, (cursor, *args))
    return int(row["n"])


async def by_id(brain: Brain, ids: Iterable[int]) -> dict[int, Event]:
    return {
        row["id"]: from_row(row)
        for row in await among(brain.db, f"SELECT * FROM events WHERE id {AMONG}", ids)
    }


async def subjects(brain: Brain, ids: Iterable[int]) -> dict[int, str]:
    """Give the subject of each of these events that has one."""
    sql = f"SELECT id, subject FROM events WHERE subject NOT NULL AND id {AMONG}"
    return {row["id"]: row["subject"] for row in await among(brain.db, sql, ids)}


async def last_id(brain: Brain) -> int:
    (row,) = await brain.db.query("SELECT coalesce(max(id), 0) AS id FROM events")
    return int(row["id"])


async def by_key(brain: Brain, keys: Iterable[str]) -> dict[str, Event]:
    return {
        row["key"]: from_row(row)
        for row in await among(brain.db, f"SELECT * FROM events WHERE key {AMONG}", keys)
    }


async def span(brain: Brain, key_prefix: str) -> tuple[int, int] | None:
    """Give the first and last of the events whose keys begin this way."""
    sql = "SELECT min(id) AS first, max(id) AS last FROM events WHERE key > ?1 AND key < ?1 || char(1114111)"
    row = (await brain.db.query(sql, (key_prefix,)))[0]
    return (row["first"], row["last"]) if row["first"] else None
