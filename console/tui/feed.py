"""Reading in the background, so that a slow or missing brain never holds the screen."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from agents.errors import HomeZeroError
from brain.db.protocol import DatabaseError
from brain.wiki.page import BadPage
from connectors.errors import ConnectorError

EXPECTED = (HomeZeroError, DatabaseError, ConnectorError, BadPage, OSError)
SLOW_SECONDS = 2.0
MAX_REST_SECONDS = 2.0
RETRY_SECONDS = 2.0
FRAME_SECONDS = 0.02
SLOW = "It is slow to answer."


class Feed:
    """Runs one read at a time. Asking while it is under way makes it run once more."""

    def __init__(
        self,
        read: Callable[[], Awaitable[None]],
        changed: Callable[[], object],
        crash: Callable[[Exception], None],
    ) -> None:
        self.pace = 0.0  # the least seconds between two reads
        self._read = read
        self._changed = changed
        self._crash = crash
        self._task: asyncio.Task[None] | None = None
        self._retry: asyncio.TimerHandle | None = None
        self._again = False
        self.trouble: str | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None and not self._task.done()

    def ask(self) -> None:
        self._again = True
        if not self.busy:
            self._task = asyncio.create_task(self._run())

    def restart(self) -> None:
        """What it is reading is no longer wanted."""
        self.stop()
        self.ask()

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        if self._retry:
            self._retry.cancel()
        self._task = None
        self._retry = None
        self._report(None)

    def _report(self, trouble: str | None) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            self._changed()

    async def _run(self) -> None:
        if self.pace:  # the frame that shows the cursor's move goes first
            await asyncio.sleep(FRAME_SECONDS)
        while self._again:
            self._again = False
            began = time.monotonic()
            slow = asyncio.get_running_loop().call_later(
                SLOW_SECONDS, lambda: self._report(self.trouble or SLOW)
            )
            try:
                await self._read()
                self._report(None)
            except EXPECTED as error:
                self._report(str(error) or SLOW)
                if self._retry:
                    self._retry.cancel()
                self._retry = asyncio.get_running_loop().call_later(RETRY_SECONDS, self.ask)
            except Exception as error:
                self._crash(error)
            finally:
                slow.cancel()
            if self.pace:
                await asyncio.sleep(self.pace)
            elif self._again:
                # An import commits many times a second, and a heavy read must leave time for the keys.
                await asyncio.sleep(min(time.monotonic() - began, MAX_REST_SECONDS))
