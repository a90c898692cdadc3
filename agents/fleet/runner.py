"""One run, from its token to its status row: beat, guard, commit, publish."""

import asyncio
import json
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from agents.clock import real_now, stamp
from agents.errors import BadInput, HomeZeroError
from agents.fleet import moving, publishing, queue, registry, schedule, spend
from agents.fleet.fleet import Fleet
from agents.fleet.queue import Run
from agents.runtime import dream, guard, reading
from agents.runtime.context import Context
from agents.runtime.jobs import JOBS
from agents.runtime.kind import Concern, Kind
from brain import events, history, requests
from brain.brain import Superseded
from brain.commits import Committer
from brain.db.protocol import DatabaseError, Row, Statement
from brain.draft import Draft
from brain.serialize import to_stored
from brain.wiki import files
from brain.wiki.page import BadPage
from connectors.errors import BadSetting, ConnectorError, UnreadableFile

log = logging.getLogger("homezero")
SKIPS_SHOWN_DAYS = 7


@dataclass
class _Host:
    fleet: Fleet
    run: Run
    background: bool
    day: str = field(default_factory=spend.today)

    async def progress(self, phase: str, detail: str = "", fraction: float | None = None) -> None:
        with suppress(DatabaseError):  # it is only for show
            await queue.progress(self.fleet, self.run, phase, detail, fraction)

    async def reserve(self, tokens: int) -> str | None:
        self.day = spend.today()
        return await spend.reserve(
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

    async def may_pay(self) -> bool:
        return await spend.may_pay(self.fleet, self.run.agent_id)


async def execute(fleet: Fleet, run: Run) -> None:
    """Whatever goes wrong ends this run alone, and is recorded on it."""
    began = time.monotonic()
    about = {"agent": run.agent, "beat": run.beat, "run": run.run}
    try:
        outcome, statements = await _attempt(fleet, run)
    except Superseded:
        outcome = "stopped"
        statements = [queue.end(run, "stopped", "a later run holds its brain")]
    except Exception as error:
        outcome = "failed"
        cause = _public(error)
        log.error(
            "run failed",
            extra={"about": about | {"error": cause}},
            exc_info=not _is_expected(error),
        )
        statements = [queue.fail(run, cause, fleet.config.worker.retry_seconds)]
        if (
            run.priority != queue.ASKED
            or run.beat not in (*(job.name for job in JOBS), moving.MOVE)
            or run.beat == "wake"
        ):
            statements.append(_update(run, {"failed_beat": run.beat, "failure": cause}))
    # Logged first, because the worker cancels this task as soon as the queue says that the run is over.
    log.info(
        "run ended",
        extra={
            "about": about | {"outcome": outcome, "seconds": round(time.monotonic() - began, 2)}
        },
    )
    await fleet.db.batch(statements)


def _is_expected(error: Exception) -> bool:
    return isinstance(error, DatabaseError | HomeZeroError | ConnectorError | OSError)


def _public(error: Exception) -> str:
    """The cause as the fleet may hold it. Any other message could quote a page."""
    if isinstance(error, guard.Refused):
        return "the guard refused its draft; `homezero runs` has the run, and the Activity tab the reason."
    return (
        str(error)
        if _is_expected(error)
        else f"an internal error ({type(error).__name__}); see the daemon's log."
    )


async def _attempt(fleet: Fleet, run: Run) -> tuple[str, list[Statement]]:
    agent = await registry.find(fleet, run.agent_id)
    kind = await asyncio.to_thread(fleet.kind, agent.kind)
    if run.beat == "wake":
        fleet.reload()
        await fleet.release(agent)
        await schedule.enqueue_due(fleet, only=agent)
    async with fleet.brain(agent, kind.migrations) as brain:
        assert run.token is not None
        committer = await Committer.begin(brain, run.key, run.beat, run.token)
        request = await requests.get(brain, run.key)
        now = datetime.fromisoformat(run.at) if run.at else fleet.clock.now()
        host = _Host(fleet, run, background=run.beat not in (*kind.answering, "ask"))
        ctx = Context(
            agent,
            kind,
            brain,
            await fleet.board(),
            fleet.config,
            host,
            now,
            run.key,
            run.beat,
            run.token,
        )
        ctx.resume = committer.resume
        unattended = False
        try:
            await moving.settle(fleet, ctx)
            if run.at:
                check_time(run.at, None if committer.part else committer.last_at, agent.ref)
            unattended = run.priority != queue.ASKED
            jobs = {job.name: job for job in (*JOBS, *kind.jobs, moving.job(fleet))}
            if run.beat in kind.beats:
                drafts = kind.beats[run.beat](ctx)
            else:
                drafts = jobs[run.beat].start(ctx, request.args)
            async for draft in drafts:
                await _land(ctx, kind, committer, draft)
            if run.beat == moving.MOVE:
                return "ok", [queue.end(run, "ok", ctx.summary)]
        except (BadInput, BadPage, BadSetting, UnreadableFile) as error:
            await requests.answer(brain, run.key, ctx.at, error=str(error))
            refused = [queue.end(run, "refused", "refused")]
            if unattended:  # so only its status can tell anyone
                cause = f"it was refused. `homezero beat {agent.ref} {run.beat}` says why."
                refused.append(_update(run, {"failed_beat": run.beat, "failure": cause}))
            return "refused", refused
        except guard.Refused as error:
            await ctx.record(("guard", str(error)))
            raise
        if run.beat != history.DREAM:
            await _land(ctx, kind, committer, await dream.reindex(ctx))
        await publishing.flush(ctx, kind)
        if ctx.result is not None:
            await requests.answer(brain, run.key, ctx.at, to_stored(ctx.result))
        return "ok", await _report(fleet, run, ctx, kind)


def check_time(at: str, last_commit: str | None = None, whose: str = "") -> None:
    if at > stamp(real_now()):
        raise BadInput(f"--now {at} is in the future. Give a past time, or leave it out.")
    if last_commit and at < last_commit:
        raise BadInput(
            f"--now {at} is before the last commit of {whose}, at {last_commit}. Give a later time."
        )


async def _land(ctx: Context, kind: Kind, committer: Committer, draft: Draft) -> None:
    await guard.check(draft)
    if await committer.commit(draft) and draft.outbox:
        await publishing.flush(ctx, kind)


def _update(run: Run, values: Row) -> Statement:
    assignments = ", ".join(f"{name} = ?" for name in values)
    return f"UPDATE agents SET {assignments} WHERE id = ? AND token = ?", (
        *values.values(),
        run.agent_id,
        run.token,
    )


async def _report(fleet: Fleet, run: Run, ctx: Context, kind: Kind) -> list[Statement]:
    standing = await kind.standing(ctx)
    concerns = [*standing.concerns, *await publishing.mirror(ctx)]
    recent = stamp(ctx.now - timedelta(SKIPS_SHOWN_DAYS))
    if skipped := [str(event) for event, at in (await reading.cursor(ctx)).skipped if at > recent]:
        concerns.append(
            Concern(f"Its model failed twice on event {', '.join(skipped)}, which was skipped.")
        )
    last = next(
        (
            found
            for found in await history.dreams(ctx.brain, 30)
            if found.finished and not found.undone
        ),
        None,
    )
    values: Row = {
        "born": 1,
        "pages": await files.page_count(ctx.brain),
        "unread": await events.count_after(
            ctx.brain, await ctx.brain.state(dream.CODE_CURSOR, 0), ctx.kind.filed_events
        ),
        "waiting": await reading.unread(ctx),
        "last_dream": last and last.at,
        "tally": last and last.tally,
        "concerns": json.dumps([(concern.text, concern.since) for concern in concerns]),
    }
    if run.beat in (history.DREAM, queue.BIRTH):
        line = schedule.lines(fleet, ctx.agent).get(history.DREAM)
        values["dream_due"] = line and schedule.slot(line, ctx.now, after=True)
    # A model that has just answered someone is back, whatever happened to an earlier run.
    if run.beat == history.DREAM or ctx.no_model or (ctx.tokens and not (last and last.no_model)):
        values["no_model"] = ctx.no_model
    if run.beat == history.DREAM and not ctx.no_model:
        values["served_at"] = time.time()
    summary = f"{ctx.summary} (without its model: {ctx.no_model})" if ctx.no_model else ctx.summary
    mended = """UPDATE agents SET failure = NULL, failed_beat = NULL
        WHERE id = ?1 AND (failed_beat = ?2 OR ?2 IN ('wake', 'dream'))"""
    return [
        _update(run, values),
        (mended, (run.agent_id, run.beat)),
        queue.end(run, "ok", summary or "nothing to do"),
        queue.promote_overtaken(run.agent_id),
        *(
            statement
            for beat in standing.due
            for statement in queue.join(run.agent_id, beat, "signal", queue.SIGNALLED)
        ),
    ]
