"""What the drivers for a server share: writes take turns, and a call is sent again only here."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from brain.db.protocol import Args, NotSent, Row, Statement, Unreachable, errors_of

T = TypeVar("T")

RETRY_PAUSES = (0.05, 0.25, 1.0)
PATIENCE_SECONDS = 45  # no attempt starts after this, so a hung server holds a run for a minute


class RemoteDatabase(ABC):
    remedy = ""

    def __init__(self, address: str, name: str) -> None:
        """`name` is the address without its token."""
        self.address = address
        self._name = name
        self._writing = asyncio.Lock()

    @abstractmethod
    async def _send_one(self, sql: str, args: Args) -> list[Row]: ...

    @abstractmethod
    async def _send_all(self, statements: Sequence[Statement]) -> None: ...

    async def query(self, sql: str, args: Args = ()) -> list[Row]:
        return await self._call(lambda: self._send_one(sql, args), repeatable=True)

    async def write(self, sql: str, args: Args = (), *, repeatable: bool = False) -> list[Row]:
        return await self._call(
            lambda: self._in_turn(lambda: self._send_one(sql, args)), repeatable
        )

    async def batch(self, statements: Sequence[Statement], *, repeatable: bool = False) -> None:
        if statements:
            await self._call(lambda: self._in_turn(lambda: self._send_all(statements)), repeatable)

    async def _in_turn(self, write: Callable[[], Awaitable[T]]) -> T:
        """Send one write at a time.

        A database has one writer anyway. And sqld 0.24 can lose its write lock for good, when many
        writers are waiting for it during a checkpoint.
        """
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self._writing.acquire()
        except TimeoutError:
            raise NotSent(
                f"{self._name}: no reply came to earlier writes. Check the server and the network."
            ) from None
        try:
            return await write()
        finally:
            self._writing.release()

    async def _call(self, attempt: Callable[[], Awaitable[T]], repeatable: bool) -> T:
        with errors_of(self.address):
            return await _retrying(attempt, repeatable)


async def _retrying(attempt: Callable[[], Awaitable[T]], repeatable: bool) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    for pause in RETRY_PAUSES:
        try:
            return await attempt()
        except Unreachable as error:
            is_safe = repeatable or isinstance(error, NotSent)
            if not is_safe or time.monotonic() > deadline:
                raise
        await asyncio.sleep(pause)
    return await attempt()
