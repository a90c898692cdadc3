"""The one way into a market, for a file or a sweep, and the way to take either back."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from functools import partial

from agents.board import catalogue
from agents.errors import BadInput, NotFound
from agents.market import fetching, hygiene, queries, read, reflecting
from agents.market.estimating import Estimator, appraise_all
from agents.market.intake import news, retiring, storing
from agents.market.intake.delivery import Delivery
from agents.market.intake.storing import Receipt
from agents.market.intake.workspace import Workspace
from agents.market.observed import log as logs
from agents.market.observed.log import Import, Log
from agents.market.tables import EDITION, HOMES_PER_COMMIT
from agents.runtime import dream, jobs, reading
from agents.runtime.context import Context
from brain import events
from brain.draft import Draft
from brain.events import Event


def workspace(ctx: Context) -> Workspace:
    return Workspace(
        brain=ctx.brain,
        run=ctx.run,
        at=ctx.at,
        simulated=bool(ctx.agent.settings.get("simulated")),
        zips=fetching.zips(ctx.agent),
        progress=ctx.host.progress,
        followed=partial(hygiene.followed, ctx.board, ctx.agent.id),
    )


async def take_in(ctx: Context, delivery: Delivery, receipt: Receipt) -> AsyncIterator[Draft]:
    """Store a delivery and bring prices up to date. It raises `LooksMistaken` before any draft."""
    async for draft in storing.store(workspace(ctx), delivery, receipt):
        yield draft
    async for draft in _catch_up(ctx):
        yield draft


async def take_back(ctx: Context, number: int, reason: str | None) -> AsyncIterator[Draft]:
    """Undo one import, leaving the market as it would be if that had never come."""
    before = await Log.load(ctx.brain)
    if not ctx.resume:
        entry = _undoable(before, number, ctx.agent.ref)
        log = before.with_entry(replace(entry, undone=True))
        draft = ctx.draft()
        for unsettled in logs.unsettle(log, {number, *log.differing(before)}).unsettled:
            logs.put(draft, unsettled)
        draft.log(await _correction(ctx, entry, reason))
        draft.resume = True
        yield draft
    async for draft in settle(ctx):
        yield draft


async def settle(ctx: Context) -> AsyncIterator[Draft]:
    """Finish whatever an undo, an upgrade or a run that was cut short has left to do."""
    async for draft in storing.settle(workspace(ctx)):
        yield draft
    async for draft in _catch_up(ctx):
        yield draft


def _undoable(log: Log, number: int, market: str) -> Import:
    entry = log.imports.get(number)
    if entry is None:
        raise NotFound(f"{market} has no import {number}. `homezero imports {market}` lists them.")
    if entry.undone and entry.settled:
        raise BadInput(f"Import {number} has been undone already.")
    if entry.origin == "earlier":
        raise BadInput(
            f"Import {number} cannot be undone: an earlier version of HomeZero made it, and kept "
            "no record of what it said. A newer file still corrects its homes. To be rid of it, "
            "add a new market and import the right files there."
        )
    return entry


async def _correction(ctx: Context, entry: Import, reason: str | None) -> Event:
    """Make the event that tells a model not to believe what the import logged."""
    text = f"An operator undid import {entry.number} ({entry.name}, as of {entry.as_of})."
    if span := await events.span(ctx.brain, news.key_prefix(entry.number)):
        text += f" Events {span[0]} to {span[1]} came from it, and no longer stand."
    if reason:
        text += f" The reason: {reason}"
    return Event(f"undo:{ctx.run}", ctx.at, reading.CORRECTION, jobs.OPERATOR, text)


async def _catch_up(ctx: Context) -> AsyncIterator[Draft]:
    """Bring all that rests on the homes into line with them, and mark the log settled."""
    log = await Log.load(ctx.brain)
    if not log.unsettled:
        return
    has_withdrawn = any(not log.stands(entry.number) for entry in log.unsettled)
    has_news = has_withdrawn or any(entry.new or entry.changed for entry in log.unsettled)
    await ctx.host.progress("indexing")
    draft = ctx.draft()
    await retiring.close_areas(draft)
    if has_news or any(entry.listings or entry.origin == "earlier" for entry in log.unsettled):
        draft.set_state(EDITION, log.fingerprint)
    yield draft
    estimator = Estimator(ctx.brain, ctx.today)
    # With no news, no page is touched. What the passing of time does to prices is the dream's work.
    if has_news:
        async for draft in appraise_all(ctx, estimator):
            yield draft
    if has_withdrawn:
        async for draft in _redo_findings(ctx, estimator):
            yield draft
    async for draft in retiring.delete(workspace(ctx)):
        yield draft
    yield _settled(ctx, log.unsettled)


async def _redo_findings(ctx: Context, estimator: Estimator) -> AsyncIterator[Draft]:
    """Work out again whatever other beats have written from homes that may no longer stand."""
    if await ctx.brain.state(dream.CODE_CURSOR):
        listings = await queries.sold_homes(ctx.brain)
        for start in range(0, len(listings), HOMES_PER_COMMIT):
            draft = ctx.draft()
            await estimator.link_sales(draft, listings[start : start + HOMES_PER_COMMIT])
            yield draft
        async for draft in reflecting.reflect(ctx, estimator):
            yield draft
    elif await read.tiles(draft := ctx.draft()):
        await reflecting.measure(ctx, draft, estimator)
        await read.write(ctx, draft)
        yield draft


def _settled(ctx: Context, entries: Sequence[Import]) -> Draft:
    draft = ctx.draft()
    for entry in entries:
        # Nothing is left of one that was cut short, so it starts its counts again if it goes on.
        counted = entry if entry.finished else replace(entry, new=0, changed=0)
        logs.put(draft, replace(counted, settled=True))
    draft.publish(catalogue.FRESHNESS_TOPIC)
    return draft
