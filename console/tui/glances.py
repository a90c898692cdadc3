"""Each agent's line on the first screen, read from its brain only when a run may have changed it."""

import asyncio
import time
from collections.abc import Iterable, Sequence

from agents.fleet.action import Caller
from agents.fleet.actions import runs, views
from agents.fleet.queue import Run
from agents.fleet.status import Status
from agents.runtime.kind import Glance
from console.tui.feed import EXPECTED

RUNS_WATCHED = 200
FRESH_SECONDS = 300  # a paused agent hears from its household without a run
READ_SECONDS = 5
_NOTHING = Glance()


class Glances:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._known: dict[str, Glance] = {}
        self._read_at: dict[str, float] = {}
        self._runs: set[tuple[int, str]] = set()
        self.latest: Sequence[Run] = ()  # across the fleet, as `stale` last read them
        self._kinds_loaded: set[str] = set()

    def __getitem__(self, status: Status) -> Glance:
        return self._known.get(status.id, _NOTHING)

    def has(self, status: Status) -> bool:
        return status.id in self._known

    async def stale(self, agents: Iterable[Status]) -> list[Status]:
        """Pick out those that were never read, or have had a run since."""
        latest = await runs.runs(self._caller, None, RUNS_WATCHED)
        self.latest = latest
        news = [run for run in latest if (run.run, run.outcome) not in self._runs]
        self._runs = {(run.run, run.outcome) for run in latest}
        if len(news) == RUNS_WATCHED:
            self._read_at.clear()
        for run in news:
            self._read_at.pop(run.agent_id, None)
        oldest = time.monotonic() - FRESH_SECONDS
        return [one for one in agents if self._read_at.get(one.id, oldest) <= oldest]

    async def read(self, status: Status) -> bool:
        """Read one. Returns whether its brain answered."""
        if status.kind not in self._kinds_loaded:  # a long import, which must not hold the keys
            await asyncio.to_thread(self._caller.fleet.kind, status.kind)
            self._kinds_loaded.add(status.kind)
        try:
            async with asyncio.timeout(READ_SECONDS):
                self._known[status.id] = await views.glance(self._caller, status.id)
        except EXPECTED:  # its status says what is wrong
            self._known.pop(status.id, None)
        self._read_at[status.id] = time.monotonic()
        return self.has(status)
