"""One process's hold on a home folder: its config, its clock and its databases."""

import asyncio
import os
import platform
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Self

from agents.board import board
from agents.board.board import Board
from agents.clock import Clock, stamp
from agents.config import Config
from agents.errors import BadInput
from agents.fleet import damage, ownership, schema
from agents.fleet.config_watch import Check, ConfigWatch
from agents.fleet.pool import Pool
from agents.runtime.agent import Agent
from agents.runtime.kind import Kind
from brain.brain import Brain
from brain.db import connect, is_url
from brain.db.migrate import Migration, migrate
from brain.db.protocol import Damaged, Database, errors_of

REPAIR = "Run `homezero repair`, which rebuilds it from the brains and changes none of them."


def default_root() -> Path:
    if given := os.environ.get("HOMEZERO_HOME"):
        return Path(given)
    from platformdirs import user_data_path

    return user_data_path("homezero", appauthor=False)


def brain_remedy(agent: Agent) -> str:
    return (
        f"If it was moved, put it back. Otherwise run `homezero restore BACKUP --agent {agent.ref} "
        "--yes`, which keeps whatever is there."
    )


@lru_cache(maxsize=32_768)  # a console asks for every brain's, at each change
def _absolute(root: Path, stored: str) -> str:
    return str(root / Path(stored.removeprefix("file:")).expanduser())


class Fleet:
    def __init__(
        self,
        root: Path,
        kinds: Mapping[str, Callable[[], Kind]],
        config: Path | None,
        clock: Clock,
        check_config: Check | None = None,
    ) -> None:
        self.root = root.expanduser().absolute()
        if self.root.is_file():
            raise BadInput(f"The home {self.root} is a file. Give a folder.")
        self.brains_folder = self.root / "brains"
        self.kinds = kinds
        self.clock = clock
        self.config_path = config.absolute() if config else None
        self._check_more = check_config
        self.config_watch = ConfigWatch(self.root, self.config_path, self._check_config)
        self.db = self._rebuildable(self.config.storage.fleet)
        self.board_db = self._rebuildable(self.config.storage.board)
        # A fleet on a server is shared between machines, so work on files here must be done here.
        self.place = f"{platform.node()}:{self.root}" if is_url(self.db.address) else None
        self.is_copy = False  # of a home folder that is still there; known once the board is open
        self._board: Board | None = None
        self._brains = Pool()

    def _rebuildable(self, stored: str) -> Database:
        db = connect(self.address(stored))
        db.remedy = REPAIR
        return db

    async def __aenter__(self) -> Self:
        try:
            # Asked first, since a fleet is always made before anything that it lists.
            is_new = not self.has_been_used()
            await set_up(self.db, schema.MIGRATIONS, is_new=is_new)
            await self.pulse()
        except BaseException:
            await self.db.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(self._brains.close(), self.db.close(), self.board_db.close())

    def has_been_used(self) -> bool:
        """Return whether the folder shows signs of agents, so that a missing fleet was lost."""
        has_own_board = self.is_inside(self.board_db.address) and os.path.exists(
            self.board_db.address
        )
        return has_own_board or any(self.brains_folder.glob("*"))

    @property
    def config(self) -> Config:
        return self.config_watch.config

    @property
    def config_error(self) -> str | None:
        """Why the config's file is not what is in use, if it is not."""
        return self.config_watch.error

    def refresh_config(self, *, force: bool = False) -> None:
        self.config_watch.refresh(force=force)

    def _check_config(self, config: Config) -> None:
        if self._check_more:
            self._check_more(config)
        for name, lines in config.schedule.kinds.items():
            if name not in self.kinds:
                known = ", ".join(self.kinds)
                raise BadInput(f"In the config, schedule.{name} is not a kind of agent: {known}.")
            beats = self.kind(name).beats
            for beat in lines.keys() - beats.keys():
                known = ", ".join(beats)
                raise BadInput(
                    f"In the config, schedule.{name}.{beat} is not one of its beats: {known}."
                )

    def kind(self, name: str) -> Kind:
        return self.kinds[name]()

    def address(self, stored: str) -> str:
        """Return a stored address as a URL or an absolute path."""
        return stored if is_url(stored) else _absolute(self.root, stored)

    def is_inside(self, address: str) -> bool:
        """Return whether a database is a file in the home folder, and so is copied with it."""
        if is_url(address):
            return False
        return Path(self.address(address)).resolve().is_relative_to(self.root.resolve())

    def to_store(self, address: str) -> str:
        """Return an address as it is stored: relative if it is inside, so that the folder can move."""
        if is_url(address):
            return address
        given = Path(self.address(address))
        path = given.parent.resolve() / given.name
        root = self.root.resolve()
        return path.relative_to(root).as_posix() if path.is_relative_to(root) else str(given)

    def place_of(self, address: str) -> str | None:
        """Return the place where a brain's runs must be done, if it matters."""
        return None if is_url(address) else self.place

    def token_file(self, agent: Agent) -> Path:
        return self.root / "tokens" / agent.id

    def now(self) -> str:
        return stamp(self.clock.now())

    async def pulse(self) -> int:
        """Return a number that rises whenever the fleet changes. Also follow the demo's clock."""
        (row,) = await self.db.query("SELECT seq, simulated_now FROM pulse")
        simulated = row["simulated_now"]
        self.clock.simulated = datetime.fromisoformat(simulated) if simulated else None
        return int(row["seq"])

    async def simulate(self, now: datetime) -> None:
        sql = "UPDATE pulse SET simulated_now = ?, seq = seq + 1"
        await self.db.write(sql, (stamp(now),), repeatable=True)
        self.clock.simulated = now

    async def has_had_board(self) -> bool:
        return bool(await self.db.query("SELECT 1 FROM pulse WHERE has_board"))

    async def board(self) -> Board:
        if self._board is None:
            is_new = not await self.has_had_board()
            self.is_copy = not is_new and await self._is_copy()
            if self.is_copy and not self.is_inside(self.board_db.address):
                await ownership.refuse_if_foreign(self.board_db, self.root)
            await set_up(self.board_db, board.MIGRATIONS, is_new=is_new, large=True)
            if is_new:
                await self.db.write("UPDATE pulse SET has_board = 1", repeatable=True)
            if self.is_inside(self.db.address) and not self.is_copy:
                await ownership.claim(self.board_db, self.root)
            self._board = Board(self.board_db)
        return self._board

    async def _is_copy(self) -> bool:
        """Homes that share a fleet are equals, so only one with a fleet of its own can be a copy."""
        if not self.is_inside(self.db.address):
            return False
        return bool(await ownership.other_owner(self.board_db, self.root))

    def forget_board(self) -> None:
        """Have the next use check the board afresh."""
        self._board = None

    def connect(self, agent: Agent, *, create: bool = False) -> Database:
        file = self.token_file(agent)
        token = file.read_text("utf-8") if is_url(agent.brain) and file.exists() else None
        large = create and self.kind(agent.kind).has_large_brain
        db = connect(self.address(agent.brain), token=token, create=create, large=large)
        db.remedy = brain_remedy(agent)
        return db

    async def check_owner(self, db: Database) -> None:
        """Raise NotOurs if a brain is another home folder's.

        One that was copied along with its fleet is the copy's own, and one at a URL is shared by
        all the homes that share a fleet.
        """
        has_own_fleet = self.is_inside(self.db.address)
        is_ours = self.is_inside(db.address) if has_own_fleet else is_url(db.address)
        if not is_ours:
            await ownership.refuse_if_foreign(db, self.root)

    async def check_brain(self, db: Database, agent: Agent) -> None:
        """Raise unless a database is this agent's brain, and this home folder's to use."""
        await self.check_owner(db)
        with errors_of(db.address):
            await migrate(db, (), create=False)
            if await Brain(db).agent_id() not in (agent.id, None):
                raise Damaged(f"{db.address} holds another agent's brain. {db.remedy}")

    async def claim(self, db: Database) -> None:
        """Label a brain as this home folder's, unless it is shared."""
        if self.is_inside(self.db.address) or not is_url(db.address):
            await ownership.claim(db, self.root)

    @asynccontextmanager
    async def brain(
        self, agent: Agent, migrations: Sequence[Migration] = ()
    ) -> AsyncIterator[Brain]:
        """Open an agent's brain. Pass the kind's migrations to use its own tables."""
        address = self.address(agent.brain)
        try:
            async with self._brains.use(address, lambda: self.connect(agent)) as held:
                if len(migrations) not in held.checked:
                    await self.check_brain(held.db, agent)
                    await Brain.open(held.db, migrations)
                    await self.claim(held.db)
                    held.checked.add(len(migrations))
                yield Brain(held.db)
        except Damaged as error:
            if error.address == address:  # another database may be used while this one is open
                await damage.record(self.db, agent, error)
            raise

    async def release(self, agent: Agent) -> None:
        """Close this process's connection to a brain, so that the next use opens it afresh."""
        await self._brains.release(self.address(agent.brain))


async def set_up(
    db: Database, migrations: Sequence[Migration], *, is_new: bool, large: bool = False
) -> None:
    """Bring the fleet or the board up to date. Only a new one is made, never a lost one."""
    if not is_new:
        await migrate(db, migrations, create=False)
        return
    maker = db if is_url(db.address) else connect(db.address, create=True, large=large)
    maker.remedy = db.remedy
    try:
        await migrate(maker, migrations)
    finally:
        if maker is not db:
            await maker.close()
