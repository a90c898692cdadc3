"""What the console knows of the fleet, kept current by polling one number and the one brain on screen."""

import asyncio
import itertools
from collections.abc import Callable
from datetime import datetime

from agents.clock import zone
from agents.fleet.action import Caller, Role
from agents.fleet.actions import runs, wiki
from agents.fleet.status import Status
from console.tui.feed import Feed

POLL_SECONDS = 0.12
# In polls. A brain at rest changes with the pulse; leases and "2h ago" change with nothing but time.
BRAIN_EVERY = 16
EVERYTHING_EVERY = 128


def in_trouble(status: Status) -> bool:
    return bool(status.problems) or not status.healthy


class Live:
    def __init__(
        self,
        caller: Caller,
        feed: Callable[..., Feed],
        fleet_changed: Callable[[], None],
        brain_changed: Callable[[], None],
    ) -> None:
        self.caller = caller
        self._fleet_changed = fleet_changed
        self._brain_changed = brain_changed
        self.agents: dict[str, Status] = {}
        self.overview: runs.Overview | None = None
        self.agent: str | None = caller.household  # the one on screen, by id
        self.edition: tuple[int, int, int] | None = None
        self.seq = -1
        self.fleet_feed = feed(self._read_fleet)
        self.brain_feed = feed(self._read_edition)
        self._zone = zone(caller.fleet.config.schedule.timezone)

    @property
    def status(self) -> Status | None:
        return self.agents.get(self.agent or "")

    @property
    def now(self) -> datetime:
        return self.caller.fleet.clock.now().astimezone(self._zone)

    def when(self, at: str | None, form: str = "%b %d %H:%M") -> str:
        try:
            return datetime.fromisoformat(str(at or "")).astimezone(self._zone).strftime(form)
        except (ValueError, OverflowError):  # there is none, or it came with an adopted brain
            return str(at or "")

    def watch(self, agent: str | None) -> None:
        self.agent = agent
        self.edition = None
        self.brain_feed.restart()

    def refresh(self) -> None:
        self.seq = -1
        self.fleet_feed.ask()

    async def poll(self) -> None:
        for turn in itertools.count():
            if turn % EVERYTHING_EVERY == 0:
                self.seq = -1
            self.fleet_feed.ask()
            if turn % BRAIN_EVERY == 0 or (self.status and self.status.beat):
                self.brain_feed.ask()
            await asyncio.sleep(POLL_SECONDS)

    async def _read_fleet(self) -> None:
        if (seq := await self.caller.fleet.pulse()) == self.seq:
            return
        if self.caller.role is not Role.BUYER:
            self.agents = {status.id: status for status in await runs.status(self.caller)}
            self.overview = await runs.overview(self.caller)
        self.seq = seq
        self._fleet_changed()
        self.brain_feed.ask()

    async def _read_edition(self) -> None:
        if (
            self.status
            and (edition := await wiki.edition(self.caller, self.status.id)) != self.edition
        ):
            self.edition = edition
            self._brain_changed()
