"""Tier 1, the cheap and broad sources: the nightly `sweep`, and the `pickup` between sweeps."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from agents.clock import stamp
from agents.market import backdrop, beliefs, fetching, ingest, queries, read, reflecting
from agents.market.beats import harvesting, watched_folder
from agents.market.estimating import Estimator, appraise_all
from agents.market.fetching import Record
from agents.runtime import sources
from agents.runtime.agent import Agent
from agents.runtime.context import Context
from agents.runtime.kind import BoardRequest
from brain.brain import Brain
from brain.draft import Draft
from connectors.target import Target

if TYPE_CHECKING:
    from connectors.source import AnySource

PICKUP = "pickup"


@dataclass(frozen=True)
class _Candidate:
    """A source that could be fetched now."""

    source: "AnySource"
    record: Record
    target: Target
    now: datetime

    @property
    def setup(self) -> str:
        area = self.target.area if self.source.uses_area else None
        return fetching.setup(self.source, self.target.zips, area)

    @property
    def is_changed(self) -> bool:
        return self.record.setup not in (None, self.setup)

    def is_due(self) -> bool:
        """Say whether a sweep should fetch it."""
        if self.source.is_saving_calls(self.target):
            return False
        # A daily source is fetched by every sweep, so that the schedule alone decides how often.
        if self.source.every_days <= 1 or self.is_changed or self.record.has_failed:
            return True
        rested = self.now - timedelta(self.source.every_days) + timedelta(hours=1)
        return (self.record.worked_at or "") <= stamp(rested)

    def is_waiting(self) -> bool:
        """Say whether it should not wait for a sweep: it is new, was set up anew, or has a file."""
        if self.record.tried_at is None:
            return True
        # A working feed of listings waits, so that editing the config never costs money.
        if self.is_changed and (self.record.has_failed or self.source.yields != "listings"):
            return True
        return watched_folder.has_new_files(self.source, self.record.notes)


async def sweep(ctx: Context) -> AsyncIterator[Draft]:
    """Fetch each source that is due."""
    async for draft in _fetch(ctx, _Candidate.is_due):
        yield draft


async def pickup(ctx: Context) -> AsyncIterator[Draft]:
    """Fetch only what should not wait for the next sweep, and bring the read up to date with it."""
    before = await queries.edition(ctx.brain)
    async for draft in _fetch(ctx, _Candidate.is_waiting):
        yield draft
    # No dream follows a pickup, and whoever saved the file is waiting to see what it shows.
    if await queries.edition(ctx.brain) != before:
        async for draft in reflecting.reflect(ctx, Estimator(ctx.brain, ctx.today)):
            yield draft
        draft = ctx.draft()
        await beliefs.adjust_confidence(draft)
        await read.write(ctx, draft)
        yield draft


async def fetch_now(ctx: Context, names: Collection[str]) -> AsyncIterator[Draft]:
    """Fetch these sources, due or not."""
    async for draft in _fetch(ctx, lambda candidate: candidate.source.name in names):
        yield draft


async def watch(request: BoardRequest) -> Sequence[str]:
    """Ask for a pickup if one has anything to do."""
    agent = request.agent
    switched_on = await asyncio.to_thread(sources.switched_on, request.config, agent)
    if not switched_on:
        return ()
    async with request.open_brain() as brain:
        # A source that was switched off leaves its problems and its figures until a run drops them.
        were_on = await brain.state(fetching.SWITCHED_ON, [])
        if set(were_on) - {source.name for source in switched_on}:
            return [PICKUP]
        for source in switched_on:
            candidate = await _candidate(brain, agent, source, switched_on, request.now)
            if candidate is None:
                continue
            if await asyncio.to_thread(candidate.is_waiting):
                return [PICKUP]
    return ()


async def _candidate(
    brain: Brain,
    agent: Agent,
    source: "AnySource",
    switched_on: Sequence["AnySource"],
    now: datetime,
) -> _Candidate | None:
    """Gather what a Tier-1 source would be asked, unless it cannot be fetched now."""
    if source.tier != 1 or source.needs():
        return None
    record = (await fetching.records(brain, [source.name]))[source.name]
    area = await backdrop.area(brain, agent)
    area_is_coming = area is None and any(other.yields == "area" for other in switched_on)
    if record.is_resting(now) or (source.uses_area and area_is_coming):
        return None
    target = Target(now.date(), fetching.zips(agent), area=area, notes=dict(record.notes))
    return _Candidate(source, record, target, now)


async def _fetch(ctx: Context, is_wanted: Callable[[_Candidate], bool]) -> AsyncIterator[Draft]:
    async for draft in ingest.settle(ctx):
        yield draft
    switched_on = await asyncio.to_thread(sources.switched_on, ctx.config, ctx.agent)
    draft = ctx.draft()
    if (lacking := fetching.lacking(switched_on)) != await draft.state(fetching.LACKING, {}):
        draft.set_state(fetching.LACKING, lacking)
    names = [source.name for source in switched_on]
    if names != await draft.state(fetching.SWITCHED_ON, []):
        draft.set_state(fetching.SWITCHED_ON, names)
    has_lost_index = await backdrop.drop_others(draft, {source.yields for source in switched_on})
    yield draft
    if has_lost_index:
        async for draft in appraise_all(ctx, Estimator(ctx.brain, ctx.today)):
            yield draft

    results: list[str] = []
    for source in switched_on:
        candidate = await _candidate(ctx.brain, ctx.agent, source, switched_on, ctx.now)
        # A run that was cut short starts again, and must not pay again for what it has.
        if not candidate or candidate.record.run == ctx.run:
            continue
        if await asyncio.to_thread(is_wanted, candidate):
            async for draft in _fetch_one(ctx, candidate, results):
                yield draft
    has_tier_one = any(source.tier == 1 for source in switched_on)
    idle = "no source is due" if has_tier_one else "no source is switched on"
    ctx.summary = ", ".join(results) or idle


async def _fetch_one(
    ctx: Context, candidate: _Candidate, results: list[str]
) -> AsyncIterator[Draft]:
    source = candidate.source
    target = candidate.target
    await ctx.host.progress("fetching", source.name)
    if candidate.is_changed and source.yields == "files":
        target.notes.clear()  # a file that was left alone may be readable now
    outcome = harvesting.Outcome()
    async with sources.client(ctx.config, ctx.host.pay) as client:
        keep_notes = partial(_with_notes, ctx, candidate.record, target)
        async for draft in harvesting.harvest(ctx, client, source, target, keep_notes, outcome):
            yield draft
    attempt = outcome.attempt
    draft = ctx.draft()
    record = fetching.after(candidate.record, attempt, client.calls, ctx.at)
    record = replace(record, run=ctx.run, setup=candidate.setup, notes=target.notes)
    if attempt.harvest:
        found = await backdrop.keep(ctx, draft, attempt.harvest)
        record = replace(
            record,
            found=found or outcome.found,
            notes=target.notes | attempt.harvest.notes,
            new_at=ctx.at if outcome.new or outcome.changed else record.new_at,
        )
        results.append(f"{source.name} ✓" if found else f"{source.name} ✓ {outcome.new:,} new")
    else:
        results.append(f"{source.name} ✕")
    fetching.put(draft, record)
    yield draft
    if attempt.harvest and attempt.harvest.price_index:
        async for draft in appraise_all(ctx, Estimator(ctx.brain, ctx.today)):
            yield draft


def _with_notes(ctx: Context, record: Record, target: Target) -> Draft:
    draft = ctx.draft()
    fetching.put(draft, replace(record, notes=target.notes))
    return draft
