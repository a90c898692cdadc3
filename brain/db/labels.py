"""Labels on a database as a whole, such as whose it is. They are no part of any run or commit."""

import json
from typing import TypeVar

from brain.db.migrate import Migration
from brain.db.protocol import Database, NoSuchTable
from brain.serialize import from_json, to_stored

T = TypeVar("T")

MIGRATION = Migration(
    "labels", ("CREATE TABLE labels(name TEXT PRIMARY KEY, value TEXT NOT NULL)",), format=2
)


async def read(db: Database, name: str, wanted: type[T]) -> T | None:
    """Return a label, or None. It can be asked of a database that has not been migrated."""
    try:
        rows = await db.query("SELECT value FROM labels WHERE name = ?", (name,))
    except NoSuchTable:
        return None
    return from_json(wanted, json.loads(rows[0]["value"])) if rows else None


async def write(db: Database, name: str, value: object) -> None:
    sql = "INSERT OR REPLACE INTO labels VALUES (?, ?)"
    await db.write(sql, (name, json.dumps(to_stored(value))), repeatable=True)
