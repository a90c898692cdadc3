"""A backup is a folder of plain SQLite files, wherever the originals live."""

import asyncio
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path

from agents.board import board
from agents.errors import BadInput, HomeZeroError
from agents.fleet import copying, queue, registry, schema
from agents.fleet.fleet import Fleet
from agents.runtime.kind import Agent
from brain import schema as brain_schema
from brain.db.local import LocalDatabase
from brain.db.migrate import Migration, applied, migrate
from brain.db.protocol import Database
from brain.db.tables import scan

PATIENCE_SECONDS = 300


async def _snapshot(source: Database, path: Path, migrations: Sequence[Migration]) -> None:
    path.unlink(missing_ok=True)
    if isinstance(source, LocalDatabase):
        await source.snapshot(path)
        return
    target = LocalDatabase(str(path), create=True)
    try:
        await migrate(target, migrations)
        await copying.copy(source, target, await copying.contents(source))
    finally:
        await target.close()


async def _save_agent(fleet: Fleet, agent: Agent, folder: Path, saved_board: Database) -> None:
    """Its brain and what it has published, as of one commit. If a run commits meanwhile, both are taken again."""
    kind, newest = fleet.kind(agent.kind), "SELECT max(id) AS id FROM commits"
    async with fleet.brain(agent, kind.migrations) as brain:
        while True:
            before = await brain.db.query(newest)
            await _snapshot(
                brain.db, folder / "brains" / f"{agent.id}.db", (*brain_schema.MIGRATIONS, *kind.migrations)
            )
            await saved_board.query("DELETE FROM items WHERE agent = ?", (agent.id,))
            async for rows in scan((await fleet.board()).db, "items", "*", "agent = ?", (agent.id,), copying.ROWS):
                await copying.insert(saved_board, "items", rows)
            if await brain.db.query(newest) == before:
                return
            await asyncio.sleep(0.2)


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
        saved, saved_board = (
            LocalDatabase(str(partial / "fleet.db")),
            LocalDatabase(str(partial / "board.db"), create=True),
        )
        try:
            await migrate(saved_board, board.MIGRATIONS)
            agents = [registry.from_row(row) for row in await saved.query("SELECT * FROM agents")]
            for agent in agents:
                try:
                    await asyncio.wait_for(_save_agent(fleet, agent, partial, saved_board), PATIENCE_SECONDS)
                except TimeoutError:
                    raise HomeZeroError(
                        f"{agent.ref} never paused between commits. Try again when it is idle."
                    ) from None
            await copying.copy((await fleet.board()).db, saved_board, ["attention", "removed"])
            await saved.batch(
                [
                    ("UPDATE agents SET brain = 'brains/' || id || '.db', place = NULL, provider = NULL", ()),
                    ("DELETE FROM workers", ()),
                    queue.requeue_abandoned(),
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
        raise BadInput(f"{folder} is not a backup: it lacks fleet.db or board.db. Give a folder that `backup` wrote.")
    if await registry.where(fleet):
        raise BadInput(f"{fleet.root} already has agents. Restore into an empty home folder, with --home.")
    async with AsyncExitStack() as stack:
        saved, saved_board = (LocalDatabase(str(folder / name)) for name in ("fleet.db", "board.db"))
        stack.push_async_callback(saved.close)
        stack.push_async_callback(saved_board.close)
        await applied(saved)
        (fleet.root / "brains").mkdir(parents=True, exist_ok=True, mode=0o700)
        for agent in map(registry.from_row, await saved.query("SELECT * FROM agents")):
            brain = LocalDatabase(str(folder / "brains" / f"{agent.id}.db"))
            try:
                await applied(brain)
                await _snapshot(brain, Path(fleet.address(agent.brain)), ())
            finally:
                await brain.close()
        await copying.copy(saved_board, (await fleet.board()).db, await copying.contents(saved_board))
        # The agents come last, so a restore that is cut short leaves a home that still counts as empty.
        await copying.copy(saved, fleet.db, sorted(await copying.contents(saved), key=lambda name: name == "agents"))
    await fleet.db.query("UPDATE agents SET place = ?", (fleet.place,))
    await fleet.pulse()
    return await registry.where(fleet)
