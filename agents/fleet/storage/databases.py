"""Whole databases: what one holds, whether it is sound, and setting one aside or deleting it."""

import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from agents.clock import real_now
from agents.fleet import damage
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from brain import history
from brain.brain import Brain
from brain.db import connect
from brain.db.protocol import Damaged, Database, DatabaseError, errors_of
from brain.wiki.text import clip, one_line

REPLACED = "replaced"  # the folder, in the home, of files that a restore or a repair set aside
_FILE_SUFFIXES = ("", "-wal", "-shm")


@asynccontextmanager
async def closing(db: Database) -> AsyncIterator[Database]:
    try:
        yield db
    finally:
        await db.close()


async def tables(db: Database) -> list[str]:
    """Return its tables in the order of their making, without a search index's inner ones."""
    sql = """SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'
        AND name NOT GLOB '*_fts_*' AND name NOT GLOB 'libsql_*' ORDER BY rowid"""
    return [row["name"] for row in await db.query(sql)]


async def whose_brain(db: Database) -> str | None:
    """Return the id of the agent whose brain this is, "" for a blank brain, and otherwise None."""
    if not {"head", "state", "commits"} <= set(await tables(db)):
        return None
    brain = Brain(db)
    if id := await brain.agent_id():
        return id
    return None if await history.last_commit_at(brain) else ""


async def check(db: Database) -> None:
    """Read every page of a database, and raise Damaged unless all are sound."""
    rows = await db.query("PRAGMA integrity_check")
    faults = [str(value) for row in rows for value in row.values()]
    if faults != ["ok"]:
        first = clip(one_line(faults[0]), 120)
        with errors_of(db.address):
            raise Damaged(f"{db.address} is corrupt ({first}). {db.remedy}".strip())


async def check_brain(fleet: Fleet, agent: Agent) -> None:
    """Read all of an agent's brain, and raise unless it is sound. `status` is told of damage."""
    async with closing(fleet.connect(agent)) as db:
        try:
            await fleet.check_brain(db, agent)
            await check(db)
        except Damaged as error:
            await damage.record(fleet.db, agent, error)
            raise


async def empty(db: Database) -> None:
    """Drop all that is in a database. It is the operator's, so it stays."""
    views = [
        row["name"] for row in await db.query("SELECT name FROM sqlite_master WHERE type = 'view'")
    ]
    drops = [f'DROP VIEW IF EXISTS "{view}"' for view in views]
    drops += [f'DROP TABLE IF EXISTS "{table}"' for table in await tables(db)]
    await db.batch([(sql, ()) for sql in drops], repeatable=True)


def unlink(path: str | Path) -> None:
    """Delete a file with its log, which would otherwise be replayed into the next of that name."""
    for suffix in _FILE_SUFFIXES:
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def has_stranded_log(address: str) -> bool:
    """Return whether a file is gone while its log, which may hold its last commits, is there."""
    log = Path(f"{address}-wal")
    return not Path(address).exists() and log.exists() and log.stat().st_size > 0


async def set_aside(fleet: Fleet, path: Path, label: str | None = None) -> Path | None:
    """Move a file, with its log, to the folder of replaced ones. Return where, if there was one."""
    is_there = path.exists()
    if not is_there and not has_stranded_log(str(path)):
        unlink(path)
        return None
    folder = fleet.root / REPLACED
    folder.mkdir(exist_ok=True, mode=0o700)
    name = f"{label or path.stem}-{real_now():%Y%m%d-%H%M%S}"
    kept = folder / f"{name}-{len(list(folder.glob(f'{name}-*'))) + 1}.db"
    with suppress(DatabaseError):  # so that the file is whole by itself, if it can be
        async with closing(connect(str(path))) as db:
            await db.write("PRAGMA wal_checkpoint(TRUNCATE)")
    for suffix in _FILE_SUFFIXES:
        with suppress(FileNotFoundError):
            shutil.move(f"{path}{suffix}", f"{kept}{suffix}")
    return kept if is_there else None
