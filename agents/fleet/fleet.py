"""One process's hold on a home folder: its config, its clock and its databases."""

import asyncio
import os
import platform
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Self

from agents import config as settings
from agents.board import board
from agents.board.board import Board
from agents.clock import Clock, stamp
from agents.errors import BadInput
from agents.fleet import schema
from agents.runtime.agent import Agent
from agents.runtime.kind import Kind
from brain.brain import Brain
from brain.db import connect, is_url
from brain.db.migrate import Migration, migrate
from brain.db.protocol import Database
from brain.db.retry import Resending

IDLE_BRAINS = 8
IDLE_SECONDS = 5.0


def default_root() -> Path:
    if given := os.environ.get("HOMEZERO_HOME"):
        return Path(given)
    from platformdirs import user_data_path

    return user_data_path("homezero", appauthor=False)


def _connect(address: str, *, token: str | None = None, create: bool = False) -> Database:
    db = connect(address, token=token, create=create)
    return Resending(db) if is_url(address) else db


def _inode(address: str) -> int | None:
    try:
        return None if is_url(address) else os.stat(address).st_ino
    except OSError:
        return None


@dataclass
class _Open:
    db: Database
    inode: int | None
    users: int = 0
    migrated: set[int] = field(default_factory=set)
    closing: asyncio.TimerHandle | None = None


class Fleet:
    def __init__(
        self, root: Path, kinds: Mapping[str, Callable[[], Kind]], config: Path | None, clock: Clock
    ) -> None:
        self.root = root.expanduser().absolute()
        self.kinds = kinds
        self.clock = clock
        if self.root.is_file():
            raise BadInput(f"The home {self.root} is a file. Give a folder.")
        self.config_path = config.absolute() if config else None
        self.reload()
        self.db = _connect(self.address(self.config.storage.fleet), create=True)
        self.board_db = _connect(self.address(self.config.storage.board), create=True)
        # A fleet on a server is shared between machines, so work on files here must be done here.
        self.place = f"{platform.node()}:{self.root}" if is_url(self.db.address) else None
        self._board: Board | None = None
        self._brains: dict[str, _Open] = {}
        self._closers: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        try:
            await migrate(self.db, schema.MIGRATIONS)
            await self.pulse()
        except BaseException:
            await self.db.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        for address in list(self._brains):
            self._close(address)
        await asyncio.gather(*self._closers, self.db.close(), self.board_db.close())

    def reload(self) -> None:
        config = settings.load(
            self.config_path or self.root / "config.toml", required=bool(self.config_path)
        )
        for name in config.schedule.kinds:
            if name not in self.kinds:
                raise BadInput(
                    f"In the config, schedule.{name} is not a kind of agent: {', '.join(self.kinds)}."
                )
            beats = self.kind(name).beats
            for beat in config.schedule.kinds[name].keys() - beats.keys():
                raise BadInput(
                    f"In the config, schedule.{name}.{beat} is not one of its beats: {', '.join(beats)}."
                )
        self.config = config

    def kind(self, name: str) -> Kind:
        return self.kinds[name]()

    def address(self, stored: str) -> str:
        return (
            stored
            if is_url(stored)
            else str(self.root / Path(stored.removeprefix("file:")).expanduser())
        )

    def token_file(self, agent: Agent) -> Path:
        return self.root / "tokens" / agent.id

    def now(self) -> str:
        return stamp(self.clock.now())

    async def pulse(self) -> int:
        """A number that rises whenever anything in the fleet changes. Reading it also follows the demo's clock."""
        row = (await self.db.query("SELECT seq, simulated_now FROM pulse"))[0]
        self.clock.simulated = (
            datetime.fromisoformat(row["simulated_now"]) if row["simulated_now"] else None
        )
        return int(row["seq"])

    async def simulate(self, now: datetime) -> None:
        await self.db.query("UPDATE pulse SET simulated_now = ?, seq = seq + 1", (stamp(now),))
        self.clock.simulated = now

    async def board(self) -> Board:
        if self._board is None:
            await migrate(self.board_db, board.MIGRATIONS)
            self._board = Board(self.board_db)
        return self._board

    def connect(self, agent: Agent, *, create: bool = False) -> Database:
        file = self.token_file(agent)
        token = file.read_text() if is_url(agent.brain) and file.exists() else None
        return _connect(self.address(agent.brain), token=token, create=create)

    @asynccontextmanager
    async def brain(
        self, agent: Agent, migrations: Sequence[Migration] = ()
    ) -> AsyncIterator[Brain]:
        """Pass the kind's migrations to use its own tables. A few brains stay open for a moment after use."""
        address = self.address(agent.brain)
        inode = _inode(address)
        if address in self._brains and self._brains[address].inode != inode:
            self._close(address)  # the file was replaced, and a write to the old one would be lost
        held = self._brains.pop(address, None) or _Open(self.connect(agent), inode)
        self._brains[address] = held
        held.users += 1
        if held.closing:
            held.closing.cancel()
        try:
            if len(migrations) not in held.migrated:
                await Brain.open(held.db, migrations)
                held.migrated.add(len(migrations))
            yield Brain(held.db)
        finally:
            held.users -= 1
            if not held.users and self._brains.get(address) is not held:
                await held.db.close()
            elif not held.users:
                held.closing = asyncio.get_running_loop().call_later(
                    IDLE_SECONDS, self._close, address
                )
                for idle in [name for name, other in self._brains.items() if not other.users][
                    :-IDLE_BRAINS
                ]:
                    self._close(idle)

    async def release(self, agent: Agent) -> None:
        """Close this process's connection to a brain, so that the next use opens it afresh."""
        self._close(self.address(agent.brain))
        await asyncio.gather(*self._closers)

    def _close(self, address: str) -> None:
        """One that is in use is only forgotten here. Its last user closes it."""
        if (held := self._brains.pop(address, None)) and not held.users:
            if held.closing:
                held.closing.cancel()
            task = asyncio.create_task(held.db.close())
            self._closers.add(task)
            task.add_done_callback(self._closers.discard)
