"""Keys that need publishing. The commit that changes one queues it, and delivery clears it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from brain.brain import Brain
from brain.db.protocol import Statement
from brain.db.tables import AMONG, bulk


@dataclass(frozen=True, slots=True)
class Pending:
    id: int
    topic: str
    key: str
    version: int


def statements(keys: Iterable[tuple[str, str]], version: int) -> Iterator[Statement]:
    return bulk(
        "INSERT INTO outbox VALUES {} ON CONFLICT(topic, key) DO UPDATE SET version = excluded.version",
        [(topic, key, version) for topic, key in sorted(keys)],
    )


async def pending(brain: Brain, limit: int = 1000) -> list[Pending]:
    return [
        Pending(**row)
        for row in await brain.db.query("SELECT rowid AS id, * FROM outbox LIMIT ?", (limit,))
    ]


async def clear(brain: Brain, delivered: Sequence[Pending]) -> None:
    """Drop delivered keys. One that was queued again meanwhile has a higher version, and stays."""
    newest = max(item.version for item in delivered)
    ids = [item.id for item in delivered]
    await brain.db.write(
        f"DELETE FROM outbox WHERE version <= ? AND rowid {AMONG}",
        (newest, json.dumps(ids)),
        repeatable=True,
    )
