"""What the fleet is told after a run that went well: the agent's status, and what is due next."""

import json
import time
from dataclasses import astuple
from datetime import timedelta

from agents.clock import stamp
from agents.fleet import publishing, queue, registry, schedule, status
from agents.fleet.fleet import Fleet
from agents.fleet.queue import Run
from agents.runtime import dream, reading
from agents.runtime.context import Context
from agents.runtime.kind import BIRTH, Concern, Kind, Standing
from brain import events, history
from brain.db.protocol import Row, Statement
from brain.wiki import files

SKIPS_SHOWN_DAYS = 7


async def statements(fleet: Fleet, run: Run, ctx: Context, kind: Kind) -> list[Statement]:
    standing = await kind.standing(ctx)
    summary = f"{ctx.summary} (without its model: {ctx.no_model})" if ctx.no_model else ctx.summary
    found = [
        status.update(run, await _status_columns(fleet, ctx, standing)),
        status.succeeded(run),
        queue.end(run, "ok", summary or "nothing to do"),
        queue.promote_overtaken(run.agent_id),
    ]
    for beat in standing.due:
        found += queue.join(run.agent_id, beat, "signal", queue.SIGNALED)
    return found + await _followers(fleet, ctx)


async def _followers(fleet: Fleet, ctx: Context) -> list[Statement]:
    """Queue the beats of the children that follow what this run published."""
    if not ctx.published:
        return []
    found = []
    for name in await registry.kinds_of_children(fleet, ctx.agent):
        follows = fleet.kind(name).follows
        beats = dict.fromkeys(beat for topic, beat in follows.items() if topic in ctx.published)
        found += [queue.join_children(ctx.agent, name, beat) for beat in beats]
    return found


async def _concerns(fleet: Fleet, ctx: Context) -> list[Concern]:
    """Return those that any kind can have."""
    found = []
    try:
        await publishing.mirror(fleet, ctx.agent)
    except publishing.MirrorFailed as error:  # what was not sent is sent after a later run
        found.append(Concern(str(error)))
    recent = stamp(ctx.now - timedelta(SKIPS_SHOWN_DAYS))
    skipped = [str(event) for event, at in (await reading.cursor(ctx)).skipped if at > recent]
    if skipped:
        found.append(
            Concern(f"Its model failed twice on event {', '.join(skipped)}, which was skipped.")
        )
    return found


async def _status_columns(fleet: Fleet, ctx: Context, standing: Standing) -> Row:
    concerns = [*standing.concerns, *await _concerns(fleet, ctx)]
    dreams = await history.dreams(ctx.brain, 30)
    last = next((found for found in dreams if found.finished and not found.undone), None)
    filed = await ctx.brain.state(dream.CODE_CURSOR, 0)
    values: Row = {
        "born": 1,
        "pages": await files.page_count(ctx.brain),
        "unread": await events.count_after(ctx.brain, filed, ctx.kind.filed_events),
        "waiting": await reading.unread(ctx),
        "waiting_since": standing.waiting_since,
        "latest_notice": standing.latest_notice,
        "last_dream": last and last.at,
        "tally": last and last.tally,
        "concerns": json.dumps([astuple(concern) for concern in concerns]),
    }
    is_dream = ctx.beat == history.DREAM
    if is_dream or ctx.beat == BIRTH:
        line = schedule.lines(fleet, ctx.agent).get(history.DREAM)
        values["dream_due"] = line and schedule.slot(line, ctx.now, after=True)
    # A model that has just answered someone is back, whatever happened to an earlier run.
    is_back = ctx.tokens and not (last and last.no_model)
    if is_dream or ctx.no_model or is_back:
        values["no_model"] = ctx.no_model and str(ctx.no_model)
        values["no_model_reason"] = ctx.no_model and ctx.no_model.reason.name
    if is_dream and not ctx.no_model:
        values["served_at"] = time.time()
    return values
