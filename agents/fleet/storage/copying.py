"""Copying a database row by row, between any two drivers, and checking the copy."""

import hashlib
from collections.abc import AsyncIterator, Iterable, Sequence
from pathlib import Path

from agents.fleet.storage import databases
from brain.db import connect, receipts
from brain.db.local import LocalDatabase
from brain.db.migrate import Migration, migrate
from brain.db.protocol import Database, Row
from brain.db.tables import bulk, scan

ROWS = 500  # pages can be large, and a server caps the size of a result
# Triggers fill these as pages and runs are copied in, so they are copied last, over what is there.
_LAST = ("shelves", "pulse")
_SKIPPED = ("migrations", "fence", "workers", "listeners", "receipts")


async def contents(db: Database) -> list[str]:
    """Return the tables that a copy needs, in the order for copying."""
    found = await databases.tables(db)
    names = [name for name in found if name not in _SKIPPED and not name.endswith("_fts")]
    return sorted(names, key=lambda name: (name in _LAST, name))


async def _rows(db: Database, table: str) -> AsyncIterator[list[Row]]:
    """Yield a table's rows, a bounded number at a time."""
    (made,) = await db.query("SELECT sql FROM sqlite_master WHERE name = ?", (table,))
    if "WITHOUT ROWID" not in made["sql"].upper():
        async for rows in scan(db, table, "*", size=ROWS):
            yield rows
        return
    columns = await db.query("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", (table,))
    names = [column["name"] for column in columns]
    key = ", ".join(f'"{name}"' for name in names)
    ordered = f"ORDER BY {key} LIMIT {ROWS * 10}"
    after = f"SELECT * FROM {table} WHERE ({key}) > ({', '.join('?' * len(names))}) {ordered}"
    rows = await db.query(f"SELECT * FROM {table} {ordered}")
    while rows:
        yield rows
        rows = await db.query(after, [rows[-1][name] for name in names])


async def insert(db: Database, table: str, rows: Sequence[Row]) -> None:
    """Add rows, but for those whose key is there."""
    if not rows:
        return
    columns = ", ".join(f'"{name}"' for name in rows[0])
    sql = f"INSERT OR IGNORE INTO {table}({columns}) VALUES {{}}"
    statements = list(bulk(sql, [tuple(row.values()) for row in rows]))
    await receipts.write_once(db, statements)


async def copy(source: Database, target: Database, names: Iterable[str]) -> None:
    """Copy tables that the target also has. Each is emptied first, but `events` is only added to."""
    for table in names:
        if table != "events":
            await target.batch([(f"DELETE FROM {table}", ())], repeatable=True)
        async for rows in _rows(source, table):
            await insert(target, table, rows)


async def to_file(source: Database, path: Path, migrations: Sequence[Migration]) -> None:
    """Copy a whole database to a new file. Only a file's copy is as of one moment."""
    databases.unlink(path)
    if isinstance(source, LocalDatabase):
        await source.snapshot(path)
        return
    async with databases.closing(connect(str(path), create=True)) as target:
        await migrate(target, migrations)
        await copy(source, target, await contents(source))


async def differing(source: Database, target: Database, names: Iterable[str]) -> list[str]:
    return [name for name in names if await _digest(source, name) != await _digest(target, name)]


async def _digest(db: Database, table: str) -> str:
    total = hashlib.sha256()
    async for rows in _rows(db, table):
        values = [value for row in rows for value in row.values()]
        # sqld can return a float with its last digit changed.
        rounded = [f"{value:.12g}" if isinstance(value, float) else value for value in values]
        total.update(repr(rounded).encode())
    return total.hexdigest()
