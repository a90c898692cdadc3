"""One run, from its token to its status row: beat, guard, commit, publish."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from agents.clock import check_time
from agents.errors import BadInput, HomeZeroError
from agents.fleet import paid_calls, publishing, queue, registry, reporting, schedule, spend, status
from agents.fleet.fleet import Fleet
from agents.fleet.queue import Run
from agents.fleet.storage import attaching, locating, moving
from agents.runtime import dream, guard
from agents.runtime.agent import Agent
from agents.runtime.context import Context
from agents.runtime.jobs import JOBS
from agents.runtime.kind import MOVE, REPUBLISH, WAKE, Kind
from brain import history, requests
from brain.commits import Committer
from brain.db.protocol import DatabaseError, Statement, Superseded, Unreachable
from brain.draft import Draft
from brain.serialize import to_stored
from brain.wiki.page import BadPage
from connectors.errors import BadSetting, ConnectorError, UnreadableFile
from connectors.paying import MonthlyCap

log = logging.getLogger("homezero")
# What an operator asks for and waits on. That one failed says nothing of the agent's health.
_ERRANDS = {job.name for job in JOBS} - {WAKE} | {MOVE}


@dataclass
class _Host:
    fleet: Fleet
    run: Run
    background: bool
    day: str = field(default_factory=spend.today)

    async def progress(self, phase: str, detail: str = "", fraction: float | None = None) -> None:
        with suppress(DatabaseError):  # it is only for show
            await queue.progress(self.fleet, self.run, phase, detail, fraction)

    async def reserve(self, tokens: int) -> None:
        self.day = spend.today()
        await spend.reserve(
            self.fleet, self.run.agent_id, self.day, tokens, background=self.background
        )

    async def settle(self, reserved: int, used: int, dollars: float | None) -> None:
        await spend.settle(
            self.fleet,
            self.run.agent_id,
            self.day,
            used - reserved,
            dollars,
            background=self.background,
        )

    async def parent(self) -> Agent | None:
        agent = await registry.find(self.fleet, self.run.agent_id)
        return await registry.get(self.fleet, agent.parent) if agent.parent else None

    async def pay(self, monthly_cap: MonthlyCap | None) -> None:
        await paid_calls.count(self.fleet, self.run.agent_id, monthly_cap)


async def execute(fleet: Fleet, run: Run) -> None:
    """Do one run. Whatever goes wrong ends this run alone, and is recorded on it."""
    began = time.monotonic()
    about = {"agent": run.agent, "beat": run.beat, "run": run.run}
    try:
        outcome, statements = await _attempt(fleet, run)
    except Superseded:
        outcome = "stopped"
        statements = [queue.end(run, outcome, "a later run holds its brain")]
    except Exception as error:
        if isinstance(error, Unreachable) and error.address == fleet.db.address:
            raise  # it is no fault of the agent's, and the worker goes on once the fleet is back
        outcome = "failed"
        cause = _public(error)
        log.error(
            "run failed",
            extra={"about": about | {"error": cause}},
            exc_info=not _is_expected(error),
        )
        statements = queue.fail(run, cause, fleet.config.worker.retry_seconds)
        if run.priority != queue.ASKED or run.beat not in _ERRANDS:
            statements.append(status.failed(run, cause))
    # Logged first, because the worker cancels this task as soon as the queue says that it is over.
    seconds = round(time.monotonic() - began, 2)
    log.info("run ended", extra={"about": about | {"outcome": outcome, "seconds": seconds}})
    await fleet.db.batch(statements, repeatable=True)


def _is_expected(error: Exception) -> bool:
    return isinstance(error, DatabaseError | HomeZeroError | ConnectorError | OSError)


def _public(error: Exception) -> str:
    """Return the cause as the fleet may hold it. An unexpected message could quote a page."""
    if isinstance(error, guard.Refused):
        return "the guard refused its draft; `homezero runs` has the run, and the Activity tab the reason."
    if _is_expected(error):
        return str(error)
    return f"an internal error ({type(error).__name__}); see the daemon's log."


async def _attempt(fleet: Fleet, run: Run) -> tuple[str, list[Statement]]:
    """Return the run's outcome, and the statements that tell the fleet."""
    agent = await registry.find(fleet, run.agent_id)
    kind = await asyncio.to_thread(fleet.kind, agent.kind)
    if run.beat == WAKE:
        fleet.refresh_config(force=True)
        await fleet.release(agent)
        await schedule.enqueue_due(fleet, only=agent)
    board = await fleet.board()
    async with fleet.brain(agent, kind.migrations) as brain:
        assert run.token is not None
        committer = await Committer.begin(brain, run.key, run.beat, run.token)
        now = datetime.fromisoformat(run.at) if run.at else fleet.clock.now()
        host = _Host(fleet, run, background=run.beat not in (*kind.answering, "ask"))
        ctx = Context(
            agent, kind, brain, board, fleet.config, host, now, run.key, run.beat, run.token
        )
        ctx.resume = committer.resume
        await _catch_up_with_board(fleet, run, ctx, committer)
        if committer.part:  # it was cut short, perhaps after publishing
            ctx.published |= kind.topics.keys()
        await moving.unseal(fleet, ctx)
        try:
            _check_time(run, ctx, committer)
        except BadInput as error:
            return "refused", await _refused(run, ctx, error, is_unseen=False)
        try:
            await _perform(fleet, ctx, kind, committer)
        except (BadInput, BadPage, BadSetting, UnreadableFile) as error:
            return "refused", await _refused(run, ctx, error, is_unseen=run.priority != queue.ASKED)
        except guard.Refused as error:
            await ctx.record(("guard", str(error)))
            raise
        if run.beat == MOVE:  # this brain is now the old copy
            return "ok", [queue.end(run, "ok", ctx.summary)]
        if run.beat != history.DREAM:
            await _land(ctx, kind, committer, await dream.reindex(ctx))
        await publishing.flush(ctx, kind)
        if ctx.result is not None:
            await requests.answer(brain, run.key, ctx.at, to_stored(ctx.result))
        await locating.record(fleet, agent, born=True)
        return "ok", await reporting.statements(fleet, run, ctx, kind)


async def _catch_up_with_board(fleet: Fleet, run: Run, ctx: Context, committer: Committer) -> None:
    """Let an older copy of a brain, restored or put back by hand, publish over its newer board."""
    published = await ctx.board.latest_version(ctx.agent.id, fleet.kind(ctx.agent.kind).topics)
    if published <= committer.last_id:
        return
    committer.last_id = published  # an item's version is its commit's number
    if run.beat != REPUBLISH:
        await fleet.db.batch(attaching.republish(ctx.agent, run.by), repeatable=True)


def _check_time(run: Run, ctx: Context, committer: Committer) -> None:
    if run.at and run.beat != REPUBLISH:
        check_time(run.at, None if committer.part else committer.last_at, ctx.agent.ref)


async def _refused(run: Run, ctx: Context, error: Exception, *, is_unseen: bool) -> list[Statement]:
    """Keep the reason in the brain, since it may quote a person. If unseen, the status tells of it."""
    await requests.answer(ctx.brain, run.key, ctx.at, error=str(error))
    statements = [queue.end(run, "refused", "refused")]
    if is_unseen:
        cause = f"it was refused. `homezero beat {run.agent} {run.beat}` says why."
        statements.append(status.failed(run, cause))
    return statements


async def _perform(fleet: Fleet, ctx: Context, kind: Kind, committer: Committer) -> None:
    """Run the beat or job, and land each of its drafts."""
    if ctx.beat in kind.beats:
        drafts = kind.beats[ctx.beat](ctx)
    else:
        jobs = (*JOBS, *kind.jobs, moving.job(fleet), publishing.republish_job(kind))
        job = {job.name: job for job in jobs}[ctx.beat]
        drafts = job.start(ctx, (await requests.get(ctx.brain, ctx.run)).args)
    async for draft in drafts:
        await _land(ctx, kind, committer, draft)


async def _land(ctx: Context, kind: Kind, committer: Committer, draft: Draft) -> None:
    await guard.check(draft, ctx.kind.protected_origins)
    if await committer.commit(draft) and draft.outbox and not draft.publishes_later:
        await publishing.flush(ctx, kind)
