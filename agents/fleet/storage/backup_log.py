"""The fleet's record of backups: those that were made, that failed, and that were cut short."""

import json
import os
import platform
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agents.fleet import leases, queue, status
from agents.fleet.fleet import Fleet
from brain.serialize import INTERNAL, from_json


@dataclass(frozen=True)
class Backup:
    key: str
    folder: str
    at: str
    outcome: str  # running, ok, partial (some brain was left out) or failed
    error: str | None
    slot: str | None  # of the schedule, unless it was made by hand
    saved: list[str] = field(metadata=INTERNAL)  # the ids of the agents in it
    machine: str = field(metadata=INTERNAL)
    worker: str = field(metadata=INTERNAL)
    pid: int = field(metadata=INTERNAL)


def unfinished_folder(folder: Path, key: str) -> Path:
    """Return the hidden folder in which a backup is written until it is whole."""
    return folder.with_name(f".{folder.name}-{key}")


async def begin(fleet: Fleet, folder: Path, slot: str | None) -> str | None:
    """Record that a backup has begun, and return its key. None if another process has this slot."""
    key = queue.new_key()
    sql = """INSERT OR IGNORE INTO backups(key, folder, slot, worker, machine, pid, at, outcome)
        SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, 'running' WHERE NOT EXISTS (
            SELECT 1 FROM backups WHERE slot = ?3 AND machine = ?5 AND outcome <> 'failed')"""
    args = (key, str(folder), slot, leases.new_id(), platform.node(), os.getpid(), fleet.now())
    await fleet.db.write(sql, args, repeatable=True)
    return key if await fleet.db.query("SELECT 1 FROM backups WHERE key = ?", (key,)) else None


async def end(fleet: Fleet, key: str, saved: Sequence[str], failures: dict[str, str]) -> None:
    """Record a finished backup, and on each agent whether it is in it. `failures` is by id."""
    sql = "UPDATE backups SET outcome = ?, saved = ? WHERE key = ?"
    statements = [(sql, ("partial" if failures else "ok", json.dumps(saved), key))]
    marks = [status.backed_up(id, fleet.now()) for id in saved]
    marks += [status.not_backed_up(id, cause) for id, cause in failures.items()]
    await fleet.db.batch([*statements, *marks], repeatable=True)


async def fail(fleet: Fleet, key: str, error: str) -> None:
    sql = "UPDATE backups SET outcome = 'failed', error = ? WHERE key = ?"
    await fleet.db.write(sql, (error, key), repeatable=True)


async def latest(fleet: Fleet) -> list[Backup]:
    """Return those that were made on this machine, newest first."""
    sql = "SELECT * FROM backups WHERE machine = ? ORDER BY rowid DESC"
    rows = await fleet.db.query(sql, (platform.node(),))
    return [from_json(Backup, row | {"saved": json.loads(row["saved"])}) for row in rows]


async def forget(fleet: Fleet, backup: Backup) -> None:
    await fleet.db.write("DELETE FROM backups WHERE key = ?", (backup.key,), repeatable=True)


async def clear_unfinished(fleet: Fleet) -> None:
    """Delete what killed backups left, which holds households' words."""
    for backup in await latest(fleet):
        if backup.outcome == "running" and leases.has_died(
            backup.worker, backup.machine, backup.pid
        ):
            shutil.rmtree(unfinished_folder(Path(backup.folder), backup.key), ignore_errors=True)
            await forget(fleet, backup)
