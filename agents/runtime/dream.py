"""The dream: the same four phases for every kind. Code runs them, and a model works inside."""

import time
from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from datetime import timedelta

from agents.clock import stamp
from agents.model import reasons
from agents.runtime import reading, tally
from agents.runtime.context import Context
from agents.runtime.kind import Beat
from brain import commits, compacting, events, history
from brain.draft import Draft
from brain.events import Event
from brain.wiki import index, lint

PHASES = ("orient", "gather", "consolidate", "prune & index")
CODE_CURSOR = "cursor:code"
MOST_LEARNED = 3
NOTHING_LEARNED = "Nothing new was learned."
EVENTS_PER_PASS = 2000
LINTED_CHANGES = 2000


async def backlog(ctx: Context) -> AsyncIterator[tuple[Draft, list[Event]]]:
    """Yield the events past code's cursor in passes, each with a draft that moves the cursor."""
    cursor = await ctx.brain.state(CODE_CURSOR, 0)
    done = 0
    total = await events.count_after(ctx.brain, cursor, ctx.kind.filed_events)
    while done < total:
        batch = await events.after(ctx.brain, cursor, EVENTS_PER_PASS, ctx.kind.filed_events)
        if not batch:
            return
        await ctx.host.progress("consolidate", f"{done:,} of {total:,} events", done / total)
        draft = ctx.draft()
        cursor = batch[-1].id
        done += len(batch)
        draft.set_state(CODE_CURSOR, cursor)
        yield draft, batch


async def reindex(ctx: Context, new_tallies: Sequence[str] = ()) -> Draft:
    draft = ctx.draft(paths=())
    tallies = [*new_tallies, *await history.tallies(ctx.brain, index.TALLIES)]
    await index.rebuild(draft, f"Index of {ctx.agent.ref}", tallies)
    return draft


def dream(
    consolidate: Beat,
    hygiene: Beat,
    project: Beat,
    *,
    reader: reading.Reader,
    pruned: Mapping[str, str],
) -> Beat:
    """Make a kind's dream. `pruned` names what hygiene drops, by table."""

    async def run(ctx: Context) -> AsyncIterator[Draft]:
        if ctx.resume:  # it finished, and only the fleet never heard
            ctx.summary = ctx.resume
            return
        began = time.monotonic()
        await ctx.host.progress("orient")
        ctx.no_model = reasons.absent(ctx.config)

        await ctx.host.progress("gather")
        async for draft in consolidate(ctx):
            yield draft

        await ctx.host.progress("consolidate")
        async for draft in reading.passes(ctx, reader):
            yield draft

        await ctx.host.progress("prune & index")
        async for draft in hygiene(ctx):
            yield draft
        draft = ctx.draft()
        changed = await history.changed_pages(ctx.brain, ctx.run, LINTED_CHANGES)
        problems = await lint.repair(draft, await lint.nightly(ctx.brain, changed, ctx.today))
        yield draft
        async for draft in project(ctx):
            yield draft
        kept_from = await ctx.steady_now() - timedelta(ctx.config.storage.keep_days)
        await commits.expire(ctx.brain, ctx.token, stamp(kept_from))
        mirrored = ctx.config.convex.functions if ctx.config.convex.url else {}
        oldest = await history.oldest_undoable(ctx.brain)
        await ctx.board.forget_withdrawn(ctx.agent.id, oldest, mirrored)

        counts = tally.counts(await history.totals(ctx.brain, ctx.run), pruned)
        ctx.summary = tally.line(ctx.today, counts)
        draft = await reindex(ctx, [ctx.summary] if counts else [])
        await compacting.compact(draft)
        draft.tally = ctx.summary
        draft.resume = ctx.summary
        draft.notes = {
            "counts": counts,
            "learned": ctx.learned[:MOST_LEARNED] or [NOTHING_LEARNED],
            "lint": Counter(problem.kind for problem in problems),
            "no_model": ctx.no_model and str(ctx.no_model),
            "tokens": ctx.tokens,
            "dollars": ctx.dollars,
            "seconds": round(time.monotonic() - began, 1),
        }
        if counts:
            draft.log(Event(f"tally:{ctx.run}", ctx.at, "dream", events.OWN, ctx.summary))
        yield draft

    return run
