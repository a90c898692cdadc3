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
from brain.db.protocol import Database, Row
from brain.serialize import INTERNAL, from_json


@dataclass(frozen=True)
class Backup:
    key: str
    folder: str
    at: str
    outcome: str  # running, ok, partial (some brain was left out) or failed
    error: str | None
    slot: str | None  # of the schedule, unless it was made by hand
    is_there: bool  # false once its folder is deleted or moved, or its disk is not mounted
    saved: list[str] = field(metadata=INTERNAL)  # the ids of the agents in it
    machine: str = field(metadata=INTERNAL)
    worker: str = field(metadata=INTERNAL)
    pid: int = field(metadata=INTERNAL)

    @property
    def state(self) -> str:
        """Return its outcome, or "gone" for one that was made and is not there now."""
        return "gone" if self.saved and not self.is_there else self.outcome


def scheduled_folder(fleet: Fleet) -> Path | None:
    """Return the folder that the config names for backups."""
    folder = fleet.config.backup.folder
    return fleet.root / Path(folder).expanduser() if folder else None


def _stored(fleet: Fleet, folder: Path) -> str:
    """Return a folder's path from the home, if it is in it, so that the home can move."""
    return str(folder.relative_to(fleet.root) if folder.is_relative_to(fleet.root) else folder)


def unfinished_folder(folder: Path, key: str) -> Path:
    """Return the hidden folder in which a backup is written until it is whole."""
    return folder.with_name(f".{folder.name}-{key}")


async def begin(fleet: Fleet, folder: Path, slot: str | None) -> str | None:
    """Record that a backup has begun, and return its key. None if another process has this slot."""
    key = queue.new_key()
    sql = """INSERT OR IGNORE INTO backups(key, folder, slot, worker, machine, pid, at, outcome)
        SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, 'running' WHERE NOT EXISTS (
            SELECT 1 FROM backups WHERE slot = ?3 AND machine = ?5 AND outcome <> 'failed')"""
    stored = _stored(fleet, folder)
    args = (key, stored, slot, leases.new_id(), platform.node(), os.getpid(), fleet.now())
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
    return [_backup(fleet, row) for row in rows]


def _backup(fleet: Fleet, row: Row) -> Backup:
    folder = fleet.root / row["folder"]
    read = {
        "folder": str(folder),
        "is_there": os.path.exists(folder / "fleet.db"),
        "saved": json.loads(row["saved"]),
    }
    return from_json(Backup, row | read)


async def made_at(saved_fleet: Database) -> str | None:
    """Return when a backup was begun, which is the last entry in its own copy of this log."""
    sql = "SELECT at FROM backups ORDER BY rowid DESC LIMIT 1"
    return next((row["at"] for row in await saved_fleet.query(sql)), None)


async def add_found(fleet: Fleet, folder: Path, at: str, saved: Sequence[str]) -> None:
    """List a backup that an earlier fleet made. It counts as made by hand, so it is never deleted.

    It goes before all the others, so add the newest first.
    """
    sql = """INSERT OR IGNORE INTO backups(rowid, key, folder, worker, machine, pid, at, outcome, saved)
        SELECT coalesce(min(rowid), 1) - 1, ?, ?, '', ?, 0, ?, 'ok', ? FROM backups"""
    args = (queue.new_key(), _stored(fleet, folder), platform.node(), at, json.dumps(saved))
    marks = [status.backed_up_unless_since(id, at) for id in saved]
    await fleet.db.batch([(sql, args), *marks], repeatable=True)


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
