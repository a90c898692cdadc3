"""Keeping a few databases open for a moment after use, since one is often wanted again at once."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from brain.db.protocol import Database

MOST_IDLE = 8
IDLE_SECONDS = 5.0


@dataclass
class Held:
    db: Database
    checked: set[int] = field(default_factory=set)  # by how many migrations it was checked for
    users: int = 0
    closing: asyncio.TimerHandle | None = None


class Pool:
    def __init__(self) -> None:
        self._held: dict[str, Held] = {}  # the least recently used first
        self._closers: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def use(self, address: str, connect: Callable[[], Database]) -> AsyncIterator[Held]:
        held = self._held.pop(address, None) or Held(connect())
        self._held[address] = held
        held.users += 1
        if held.closing:
            held.closing.cancel()
        try:
            yield held
        finally:
            held.users -= 1
            if not held.users and self._held.get(address) is not held:
                await held.db.close()
            elif not held.users:
                self._let_idle(address, held)

    async def release(self, address: str) -> None:
        """Close one now, so that its next use opens it afresh."""
        self._close(address)
        await asyncio.gather(*self._closers)

    async def close(self) -> None:
        for address in list(self._held):
            self._close(address)
        await asyncio.gather(*self._closers)

    def _let_idle(self, address: str, held: Held) -> None:
        held.closing = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._close, address)
        idle = [name for name, other in self._held.items() if not other.users]
        for name in idle[:-MOST_IDLE]:
            self._close(name)

    def _close(self, address: str) -> None:
        """Close one that is idle. One in use is only forgotten, and its last user closes it."""
        held = self._held.pop(address, None)
        if held is None or held.users:
            return
        if held.closing:
            held.closing.cancel()
        task = asyncio.create_task(held.db.close())
        self._closers.add(task)
        task.add_done_callback(self._closers.discard)
