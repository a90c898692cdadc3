"""A third kind of agent, whose beats a test can hold or break, so that the fleet is tested apart from any real mind."""

import asyncio
from collections import defaultdict
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from agents.fleet import queue, registry
from agents.fleet.actions import lifecycle
from agents.fleet.worker import Worker
from agents.runtime import jobs
from agents.runtime.kind import Kind, Standing
from brain.events import OWN, Event
from tests.harness import World, until


@dataclass
class Toys(World):
    started: list = field(default_factory=list)  # (name, beat)
    errors: dict = field(default_factory=dict)  # by (name, beat): raised after its first commit
    gates: dict = field(default_factory=dict)  # by (name, beat): awaited after its first commit
    waiting: dict = field(default_factory=lambda: defaultdict(int))
    due: list = field(default_factory=list)

    def kind(self):
        async def beat(ctx):
            """Two commits, each of one event."""
            self.started.append(key := (ctx.agent.name, ctx.beat))
            if ctx.beat == "birth":
                yield await jobs.seed(ctx, "I am a toy.")
            for half in range(ctx.resume or 0, 2):
                if half and key in self.gates:
                    self.waiting[key] += 1
                    await self.gates[key].wait()
                if half and key in self.errors:
                    raise self.errors[key]
                draft = ctx.draft()
                draft.log(
                    Event(f"{ctx.run}:{half}:{ctx.token}", ctx.at, ctx.beat, OWN, f"half {half}")
                )
                draft.resume = half + 1
                yield draft

        async def standing(ctx):
            return Standing(due=self.due)

        beats = {"dream": beat, "chore": beat}
        schedule = {"chore": "0 11 * * *", "dream": "0 12 * * *"}
        return Kind(
            "toy",
            (),
            (),
            (),
            (),
            beats,
            {"birth": beat},
            schedule,
            frozenset(),
            frozenset(),
            {},
            standing,
        )

    async def add(self, name, parent=None, brain=None, **settings):
        parent = parent and await self.agent(parent)
        await lifecycle.bear(
            self.caller, "toy", name, parent=parent, settings=settings, args={}, brain=brain
        )
        self.started.clear()
        return await self.agent(name)

    async def agent(self, name):
        return await registry.find(self.fleet, name)

    def hold(self, name, beat):
        self.gates[name, beat] = asyncio.Event()
        return self.gates[name, beat]

    async def held(self, name, beat, times=1):
        await until(lambda: self.waiting[name, beat] >= times)

    async def halves(self, name, beat):
        return [
            row["text"]
            for row in await self.sql(name, "SELECT text FROM events WHERE type = ?", (beat,))
        ]

    async def runs(self, condition="beat <> 'birth'", *args):
        """Oldest first."""
        return (await queue.select(self.fleet, condition, args))[::-1]

    @asynccontextmanager
    async def daemon(self):
        stop = asyncio.Event()
        async with Worker(self.fleet, is_daemon=True) as worker:
            serving = asyncio.create_task(worker.serve(stop))
            try:
                yield worker
            finally:
                for gate in self.gates.values():
                    gate.set()
                stop.set()
                await serving
