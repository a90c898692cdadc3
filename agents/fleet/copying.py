"""Copying a database row by row, between any two drivers, and checking the copy."""

import hashlib
from collections.abc import AsyncIterator, Iterable

from agents.fleet.provision import tables
from brain.db.protocol import Database, Row
from brain.db.tables import bulk, scan

ROWS = 500  # pages can be large, and a server caps the size of a result
# Triggers fill these as pages and runs are copied in, so they are copied last, over whatever is there.
_LAST = ("shelves", "pulse")
_SKIPPED = ("migrations", "fence", "workers")


async def contents(db: Database) -> list[str]:
    names = [
        name for name in await tables(db) if name not in _SKIPPED and not name.endswith("_fts")
    ]
    return sorted(names, key=lambda name: (name in _LAST, name))


async def _rows(db: Database, table: str) -> AsyncIterator[list[Row]]:
    if table != "links":
        async for rows in scan(db, table, "*", size=ROWS):
            yield rows
        return
    last: Row = {"source": 0, "target": ""}
    sql = "SELECT source, target FROM links WHERE (source, target) > (?, ?) ORDER BY source, target LIMIT 20000"
    while rows := await db.query(sql, tuple(last.values())):
        yield rows
        last = rows[-1]


async def insert(db: Database, table: str, rows: list[Row], verb: str = "INSERT") -> None:
    if rows:
        columns = ", ".join(f'"{name}"' for name in rows[0])
        await db.batch(
            list(
                bulk(
                    f"{verb} INTO {table}({columns}) VALUES {{}}",
                    [tuple(row.values()) for row in rows],
                )
            )
        )


async def copy(source: Database, target: Database, names: Iterable[str]) -> None:
    """The target has the same tables. Each is emptied first, but `events` is only added to."""
    for table in names:
        if table != "events":
            await target.batch([(f"DELETE FROM {table}", ())])
        async for rows in _rows(source, table):
            await insert(target, table, rows, "INSERT OR IGNORE" if table == "events" else "INSERT")


async def differing(source: Database, target: Database, names: Iterable[str]) -> list[str]:
    async def digest(db: Database, table: str) -> str:
        total = hashlib.sha256()
        async for rows in _rows(db, table):
            # sqld can return a float with its last digit changed.
            values = [
                f"{v:.12g}" if isinstance(v, float) else v for row in rows for v in row.values()
            ]
            total.update(repr(values).encode())
        return total.hexdigest()

    return [table for table in names if await digest(source, table) != await digest(target, table)]
