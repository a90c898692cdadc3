"""A run's arguments and result. They may hold private text, so they stay out of the fleet."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from brain.brain import Brain


@dataclass(frozen=True)
class Request:
    args: dict[str, Any]
    result: Any = None
    error: str | None = None


async def make(brain: Brain, run: str, at: str, args: Mapping[str, Any]) -> None:
    await brain.db.write(
        "INSERT OR IGNORE INTO requests(run, at, args) VALUES (?, ?, ?)",
        (run, at, json.dumps(args)),
        repeatable=True,
    )


async def answer(
    brain: Brain, run: str, at: str, result: Any = None, error: str | None = None
) -> None:
    await brain.db.write(
        """INSERT INTO requests VALUES (?, ?, '{}', ?, ?)
        ON CONFLICT(run) DO UPDATE SET result = excluded.result, error = excluded.error""",
        (run, at, json.dumps(result), error),
        repeatable=True,
    )


async def get(brain: Brain, run: str) -> Request:
    for row in await brain.db.query(
        "SELECT args, result, error FROM requests WHERE run = ?", (run,)
    ):
        return Request(json.loads(row["args"]), json.loads(row["result"] or "null"), row["error"])
    return Request({})


async def first(brain: Brain) -> tuple[str, Request] | None:
    """Return the key and request of a brain's birth, which is its first and never expires."""
    for row in await brain.db.query("SELECT run FROM requests ORDER BY rowid LIMIT 1"):
        return row["run"], await get(brain, row["run"])
    return None
