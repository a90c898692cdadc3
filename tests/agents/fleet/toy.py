"""A third kind of agent, whose beats a test can hold or break, so that the fleet is tested apart from any real mind."""

import asyncio
import secrets
from collections import defaultdict
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from types import NoneType

from agents.fleet import births, queue, registry
from agents.fleet.actions import adding
from agents.fleet.worker import Worker
from agents.runtime import jobs
from agents.runtime.agent import Agent
from agents.runtime.kind import BirthArgs, BirthPlan, Job, Kind, Option, Section, Standing
from brain.events import OWN, Event
from tests.harness import World, until


@dataclass(frozen=True)
class ToyBoard:
    color: str | None

    def sections(self):
        return [Section("Paint", f"I am {self.color}.")]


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

        async def birth(ctx, args):
            yield await jobs.seed(ctx, args, "I am a toy.")
            async for draft in beat(ctx):
                yield draft

        async def plan_birth(new):
            return BirthPlan(settings={"color": new.one("color")})

        async def board(request):
            return ToyBoard(request.agent.settings["color"])

        return Kind(
            name="toy",
            beats={"dream": beat, "chore": beat},
            jobs=[Job("birth", BirthArgs, NoneType, birth)],
            schedule={"chore": "0 11 * * *", "dream": "0 12 * * *"},
            standing=standing,
            options=[Option("color", "--color", "Color", "a toy's color", example="red")],
            plan_birth=plan_birth,
            board=board,
        )

    async def add(self, name, parent=None, brain=None, **settings):
        parent = parent and await self.agent(parent)
        agent = Agent(
            secrets.token_hex(8), "toy", name, "", parent and parent.id, {"color": None} | settings
        )
        if parent:  # a toy needs none, so `add` would not take one
            await births.register(self.caller, agent, BirthArgs(), brain, None)
        await adding.add(self.caller, f"toy/{name}", {}, brain=brain, **settings)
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
        return (await queue._select(self.fleet, condition, args))[::-1]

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
