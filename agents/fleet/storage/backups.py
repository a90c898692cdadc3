"""Making a backup: a folder of plain SQLite files, each checked, wherever the originals live."""

import asyncio
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from agents.board import board
from agents.errors import BadInput, HomeZeroError
from agents.fleet import leases, queue, registry, schema
from agents.fleet.fleet import Fleet
from agents.fleet.storage import backup_log, copying, databases, locating
from agents.runtime.agent import Agent
from agents.runtime.kind import MOVE
from brain import history
from brain import schema as brain_schema
from brain.db import connect, is_url
from brain.db.migrate import Migration
from brain.db.protocol import Damaged, Database, DatabaseError

PATIENCE_SECONDS = 300
SAVED_CONFIG = "config.saved.toml"


@dataclass(frozen=True)
class Failure:
    agent: str  # kind/name
    error: str


@dataclass(frozen=True)
class BackedUp:
    agents: int
    folder: str
    failed: list[Failure]  # the brains that are not in it

    @property
    def shortfall(self) -> str | None:
        return " ".join(f"{each.agent} was left out." for each in self.failed) or None


async def backup(fleet: Fleet, folder: Path) -> BackedUp:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder} is not empty. Back up into a new folder.")
    if folder.is_symlink() or os.path.ismount(folder):  # neither can be replaced by a folder
        raise BadInput(f"Back up into a new folder inside {folder}, such as {folder / 'homezero'}.")
    await backup_log.clear_unfinished(fleet)
    key = await backup_log.begin(fleet, folder, slot=None)
    assert key
    return await write(fleet, folder, key)


async def write(fleet: Fleet, folder: Path, key: str) -> BackedUp:
    """Make the backup that the log has under this key. Its folder appears only once it is whole."""
    unfinished = backup_log.unfinished_folder(folder, key)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        unfinished.mkdir(mode=0o700)
        saved, failures = await _fill(fleet, unfinished)
        unfinished.replace(folder)
    except BaseException as error:
        shutil.rmtree(unfinished, ignore_errors=True)
        with suppress(DatabaseError):
            await backup_log.fail(fleet, key, _cause(error))
        raise
    await backup_log.end(fleet, key, saved, {agent.id: cause for agent, cause in failures})
    return BackedUp(
        len(saved), str(folder), [Failure(agent.ref, cause) for agent, cause in failures]
    )


def _cause(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'its folder'}: {error.strerror}"
    return str(error).rstrip(".") or "it was stopped"


def within(folder: Path) -> list[Path]:
    """Return the backups that a folder holds, in order of name."""
    found = (file.parent for file in folder.glob("*/fleet.db"))
    return sorted(each for each in found if not each.name.startswith("."))


async def relist(fleet: Fleet) -> int:
    """Log this home's backups in the config's folder that the log lacks. Return how many."""
    parent = backup_log.scheduled_folder(fleet)
    listed = {Path(backup.folder) for backup in await backup_log.latest(fleet)}
    ours = {agent.id for agent in await registry.everyone(fleet)}
    found = []
    for folder in set(within(parent) if parent else ()) - listed - {fleet.root}:
        with suppress(DatabaseError):
            async with databases.closing(open_saved(folder / "fleet.db")) as saved:
                at = await backup_log.made_at(saved)
                ids = [each.agent.id for each in await registry.registrations(saved)]
            if at and ours.intersection(ids):
                found.append((at, folder, ids))
    for at, folder, ids in sorted(found, reverse=True):
        await backup_log.add_found(fleet, folder, at, ids)
    return len(found)


def open_saved(path: Path) -> Database:
    """Open one of a backup's files, which may be on read-only media."""
    return connect(str(path), readonly=not os.access(path.parent, os.W_OK))


async def _fill(fleet: Fleet, folder: Path) -> tuple[list[str], list[tuple[Agent, str]]]:
    """Return the ids of the agents that were saved, and those that could not be, with the cause."""
    (folder / "brains").mkdir()
    await save_checked(fleet.db, folder / "fleet.db", schema.MIGRATIONS)
    saved = []
    failures = []
    async with databases.closing(connect(str(folder / "fleet.db"))) as saved_fleet:
        for registration in await registry.registrations(saved_fleet):
            agent = registration.agent
            path = folder / locating.usual_address(agent.id)
            try:
                if await _save_brain(fleet, agent, path):
                    saved.append(agent.id)
                    continue
            except (DatabaseError, HomeZeroError) as error:
                failures.append((agent, str(error)))
            databases.unlink(path)
        await registry.keep_as_files(saved_fleet, saved)
        await leases.forget_all(saved_fleet)
        await queue.detach(saved_fleet, dropped_beat=MOVE)
    try:
        await _save_board(fleet, folder / "board.db")
    except DatabaseError:  # a restore rebuilds it from the brains in any case
        databases.unlink(folder / "board.db")
    config = fleet.config_path or fleet.root / "config.toml"
    if config.exists():
        shutil.copy(config, folder / SAVED_CONFIG)
    return saved, failures


async def _save_board(fleet: Fleet, path: Path) -> None:
    """Save the board without the agents that are being removed."""
    await save_checked((await fleet.board()).db, path, board.MIGRATIONS)
    async with databases.closing(connect(str(path))) as db:
        for agent in await registry.being_removed(fleet):
            await board.Board(db).purge(agent.id)
        await db.write("VACUUM")  # which leaves nothing of them in free pages


async def save_checked(source: Database, path: Path, migrations: Sequence[Migration]) -> None:
    """Copy a database to a file, and read all of the copy. A fault in it is the original's."""
    try:
        await copying.to_file(source, path, migrations)
    except DatabaseError as error:
        if isinstance(error, Damaged) or is_url(source.address):
            raise
        # The engine does not say which of the two files it failed on.
        raise DatabaseError(
            f"The copy to {path} failed, so that disk may be full. {error}"
        ) from None
    try:
        async with databases.closing(connect(str(path))) as copy:
            await databases.check(copy)
    except Damaged:
        raise Damaged(f"{source.address} is corrupt. {source.remedy}".strip()) from None


async def _save_brain(fleet: Fleet, listed: Agent, path: Path) -> bool:
    """Save a brain as of one commit, following it if it moves. Return False if it was removed."""
    deadline = asyncio.get_running_loop().time() + PATIENCE_SECONDS
    while agent := await _current(fleet, listed):
        if not await registry.is_within_reach(fleet, agent):
            raise HomeZeroError("its brain is a file in another home. Back it up from there.")
        try:
            is_whole = await _try_to_save(fleet, agent, path)
        except DatabaseError:
            if await _current(fleet, listed) == agent:
                raise
            continue
        if is_whole and await _current(fleet, listed) == agent:
            return True
        if asyncio.get_running_loop().time() > deadline:
            raise HomeZeroError("it never paused between commits. Try again when it is idle.")
        await asyncio.sleep(0.2)
    return False


async def _current(fleet: Fleet, agent: Agent) -> Agent | None:
    is_going = any(other.id == agent.id for other in await registry.being_removed(fleet))
    return None if is_going else await registry.get(fleet, agent.id)


async def _try_to_save(fleet: Fleet, agent: Agent, path: Path) -> bool:
    """Return whether the copy is as of one commit, which a file's always is."""
    migrations = fleet.kind(agent.kind).migrations
    async with fleet.brain(agent, migrations) as brain:
        commit_before, _, _ = await history.edition(brain)
        await save_checked(brain.db, path, (*brain_schema.MIGRATIONS, *migrations))
        commit_after, _, _ = await history.edition(brain)
    return not is_url(agent.brain) or commit_after == commit_before
