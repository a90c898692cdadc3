"""What the console knows of the fleet, kept current by polling one number and one brain."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import TypeVar

from textual.message import Message

from agents.clock import zone
from agents.fleet.action import Caller, Role
from agents.fleet.actions import runs, wiki
from agents.fleet.problems import Level, Problem
from agents.fleet.status import Status
from console.tui.feed import Feed
from console.tui.messages import BrainChanged, FleetChanged
from console.tui.text import MUTED
from console.tui.widgets.columns import Column

T = TypeVar("T")
POLL_SECONDS = 0.1
# In polls. A brain at rest changes with the pulse; leases and "2h ago" change with time alone.
BRAIN_EVERY = 20
EVERYTHING_EVERY = 200
TYPING_SECONDS = 1.0


def needs_attention(status: Status) -> bool:
    return bool(status.own_problems)


def worst(status: Status) -> Level | None:
    """Give the level of an agent's worst problem, leaving out those of the whole service."""
    levels = {problem.level for problem in status.own_problems}
    return next((level for level in Level if level in levels), None)


class Live:
    def __init__(
        self,
        caller: Caller,
        feed: Callable[[Callable[[], Awaitable[None]]], Feed],
        post: Callable[[Message], object],
    ) -> None:
        self.caller = caller
        self._post = post
        self.agents: dict[str, Status] = {}
        self.service_problems: list[Problem] = []
        self.overview: runs.Overview | None = None
        self.agent: str | None = caller.household  # the one on screen, by id
        self.edition: tuple[int, int, int] | None = None
        self.seq = -1
        self.key_at = 0.0  # when the last key was pressed
        self.fleet_feed = feed(self._read_fleet)
        self.brain_feed = feed(self._read_edition)
        self._zone = zone(caller.fleet.config.schedule.timezone)

    @property
    def status(self) -> Status | None:
        return self.agents.get(self.agent or "")

    @property
    def now(self) -> datetime:
        return self.caller.fleet.clock.now().astimezone(self._zone)

    def names_of(self, kind: str) -> list[str]:
        """List the agents of a kind, with the one on screen first."""
        found = [status for status in self.agents.values() if status.kind == kind]
        found.sort(key=lambda status: status.id != self.agent)
        return [status.name for status in found]

    def when(self, at: str | None, form: str = "%b %d %H:%M") -> str:
        try:
            return datetime.fromisoformat(str(at or "")).astimezone(self._zone).strftime(form)
        except (ValueError, OverflowError):  # there is none, or it came with an adopted brain
            return str(at or "")

    def shortened(self, text: str) -> str:
        """Leave the home folder out of the paths in a text."""
        return text.replace(f"{self.caller.fleet.root}/", "")

    def time_column(self, title: str, at: Callable[[T], str | None], rank: int = 0) -> Column[T]:
        return Column(
            title, at, lambda row: (self.when(at(row)), MUTED), rank=rank, descending=True
        )

    def watch(self, agent: str | None) -> None:
        self.agent = agent
        self.edition = None
        self.brain_feed.restart()

    def refresh(self) -> None:
        self.seq = -1
        self.fleet_feed.ask()

    async def poll(self) -> None:
        for turn in itertools.count():
            # Reading a thousand agents takes longer than a frame, so it keeps out of a key's way.
            if turn % EVERYTHING_EVERY == 0 and time.monotonic() - self.key_at > TYPING_SECONDS:
                self.seq = -1
            self.fleet_feed.ask()
            if turn % BRAIN_EVERY == 0 or (self.status and self.status.beat):
                self.brain_feed.ask()
            await asyncio.sleep(POLL_SECONDS)

    async def read_agents(self) -> None:
        health = await runs.health(self.caller)
        self.agents = {status.id: status for status in health.agents}
        self.service_problems = [problem for problem in health.problems if not problem.agent]

    async def _read_fleet(self) -> None:
        seq = await self.caller.fleet.pulse()
        if seq == self.seq:
            return
        if self.caller.role is not Role.BUYER:
            await self.read_agents()
            self.overview = await runs.overview(self.caller)
        self.seq = seq
        self._post(FleetChanged())
        self.brain_feed.ask()

    async def _read_edition(self) -> None:
        if not self.status:
            return
        edition = await wiki.edition(self.caller, self.status.id)
        if edition != self.edition:
            self.edition = edition
            self._post(BrainChanged())
