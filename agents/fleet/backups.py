"""A backup is a folder of plain SQLite files, wherever the originals live."""

import asyncio
import os
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path

from agents.board import board
from agents.errors import BadInput, HomeZeroError
from agents.fleet import copying, provision, queue, registry, schema
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from brain import schema as brain_schema
from brain.db.local import LocalDatabase
from brain.db.migrate import Migration, applied, migrate
from brain.db.protocol import Database, DatabaseError
from brain.db.tables import scan

PATIENCE_SECONDS = 300
_BY_AGENT = ("runs", "slots", "credentials")


async def _snapshot(source: Database, path: Path, migrations: Sequence[Migration]) -> None:
    provision.unlink(str(path))
    if isinstance(source, LocalDatabase):
        await source.snapshot(path)
        return
    target = LocalDatabase(str(path), create=True)
    try:
        await migrate(target, migrations)
        await copying.copy(source, target, await copying.contents(source))
    finally:
        await target.close()


async def _save_agent(fleet: Fleet, id: str, folder: Path, saved_board: Database) -> bool:
    """Its brain and what it has published, as of one commit. Returns False if it has been removed."""
    path = folder / "brains" / f"{id}.db"
    while found := await registry.where(fleet, "id = ?", (id,)):
        failure = None
        whole = False
        try:
            whole = await _try_to_save(fleet, found[0], path, saved_board)
        except DatabaseError as error:
            failure = error
        if (
            await registry.where(fleet, "id = ?", (id,)) == found
        ):  # it was neither moved nor removed meanwhile
            if failure:
                raise HomeZeroError(
                    f"No backup was made, because {found[0].ref} could not be copied: {failure}"
                )
            if whole:
                return True
        await asyncio.sleep(0.2)
    provision.unlink(str(path))
    await saved_board.query("DELETE FROM items WHERE agent = ?", (id,))
    return False


async def _try_to_save(fleet: Fleet, agent: Agent, path: Path, saved_board: Database) -> bool:
    """Whether no run committed meanwhile."""
    kind = fleet.kind(agent.kind)
    newest = "SELECT max(id) AS id FROM commits"
    async with fleet.brain(agent, kind.migrations) as brain:
        before = await brain.db.query(newest)
        await _snapshot(brain.db, path, (*brain_schema.MIGRATIONS, *kind.migrations))
        await saved_board.query("DELETE FROM items WHERE agent = ?", (agent.id,))
        async for rows in scan(
            (await fleet.board()).db, "items", "*", "agent = ?", (agent.id,), copying.ROWS
        ):
            await copying.insert(saved_board, "items", rows)
        return await brain.db.query(newest) == before


async def backup(fleet: Fleet, folder: Path) -> int:
    """The folder appears only once it is whole. Returns the number of agents in it."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder} is not empty. Back up into a new folder.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    async with AsyncExitStack() as stack:
        partial = Path(tempfile.mkdtemp(prefix=f".{folder.name}-", dir=folder.parent))
        stack.callback(shutil.rmtree, partial, ignore_errors=True)
        (partial / "brains").mkdir()
        await _snapshot(fleet.db, partial / "fleet.db", schema.MIGRATIONS)
        saved = LocalDatabase(str(partial / "fleet.db"))
        saved_board = LocalDatabase(str(partial / "board.db"), create=True)
        try:
            await migrate(saved_board, board.MIGRATIONS)
            agents = [registry.from_row(row) for row in await saved.query("SELECT * FROM agents")]
            for agent in list(agents):
                try:
                    if not await asyncio.wait_for(
                        _save_agent(fleet, agent.id, partial, saved_board), PATIENCE_SECONDS
                    ):
                        agents.remove(agent)
                        await saved.query("DELETE FROM agents WHERE id = ?", (agent.id,))
                except TimeoutError:
                    raise HomeZeroError(
                        f"{agent.ref} never paused between commits. Try again when it is idle."
                    ) from None
            await copying.copy((await fleet.board()).db, saved_board, ["attention", "removed"])
            await saved.batch(
                [
                    (
                        "UPDATE agents SET brain = 'brains/' || id || '.db', place = NULL, provider = NULL",
                        (),
                    ),
                    ("DELETE FROM workers", ()),
                    *(
                        (f"DELETE FROM {table} WHERE agent NOT IN (SELECT id FROM agents)", ())
                        for table in _BY_AGENT
                    ),
                    ("UPDATE runs SET place = NULL WHERE place NOT NULL", ()),
                    *queue.requeue_abandoned(),
                    queue.stop("outcome = 'queued' AND beat = 'move'", (), "left out of a backup"),
                ]
            )
        finally:
            await asyncio.gather(saved.close(), saved_board.close())
        if (config := fleet.config_path or fleet.root / "config.toml").exists():
            shutil.copy(config, partial / "config.saved.toml")
        partial.replace(folder)
    return len(agents)


async def restore(fleet: Fleet, folder: Path) -> list[Agent]:
    """Brains come back as files. The fleet and board go wherever this home's config says."""
    if not (folder / "fleet.db").is_file() or not (folder / "board.db").is_file():
        raise BadInput(
            f"{folder} is not a backup: it lacks fleet.db or board.db. Give a folder that `backup` wrote."
        )
    if folder.resolve() == fleet.root.resolve() or await registry.where(fleet):
        raise BadInput(
            f"{fleet.root} already has agents. Restore into an empty home folder, with --home."
        )
    async with AsyncExitStack() as stack:

        async def opened(name: str) -> Database:
            db = LocalDatabase(str(folder / name), readonly=not os.access(folder, os.W_OK))
            stack.push_async_callback(db.close)
            if not await applied(db):
                raise BadInput(
                    f"{db.address} holds no HomeZero data. Give a folder that `backup` wrote."
                )
            return db

        saved = await opened("fleet.db")
        saved_board = await opened("board.db")
        agents = await saved.query("SELECT * FROM agents")
        if any(
            not row["id"].isalnum() or row["brain"] != f"brains/{row['id']}.db" for row in agents
        ):
            raise BadInput(
                f"{folder} names brains that lie outside it. Give a folder that `backup` wrote."
            )
        (fleet.root / "brains").mkdir(parents=True, exist_ok=True, mode=0o700)
        for row in agents:
            brain = await opened(row["brain"])
            await _snapshot(brain, fleet.root / row["brain"], ())
            await brain.close()
        await copying.copy(
            saved_board, (await fleet.board()).db, await copying.contents(saved_board)
        )
        await copying.copy(
            saved, fleet.db, [name for name in await copying.contents(saved) if name != "agents"]
        )
        # The agents come last and together, so a restore that is cut short leaves a home that still counts as empty.
        await copying.insert(
            fleet.db, "agents", [row | {"place": fleet.place} for row in agents], "INSERT OR IGNORE"
        )
    await fleet.pulse()
    return await registry.where(fleet)
