"""The job that ends sources' rests, and tries them now."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from types import NoneType

from agents.market import fetching, lookups
from agents.market.beats import drain, sweep
from agents.runtime import sources
from agents.runtime.context import Context
from agents.runtime.kind import Job
from brain.draft import Draft


@dataclass(frozen=True)
class RetryArgs:
    sources: tuple[str, ...]


async def retry(ctx: Context, args: RetryArgs) -> AsyncIterator[Draft]:
    wanted = [
        each for each in sources.switched_on(ctx.config, ctx.agent) if each.name in args.sources
    ]
    records = await fetching.records(ctx.brain, args.sources)
    draft = ctx.draft()
    for source in wanted:
        record = records[source.name]
        # Forgetting a folder's files has those that were left alone read again.
        notes = {} if source.yields == "files" else record.notes
        fetching.put(draft, replace(record, blocked=False, notes=notes))
        await lookups.make_due(draft, source.name)
    yield draft

    summaries = []
    tiers = {source.tier for source in wanted}
    if 1 in tiers:
        async for draft in sweep.fetch_now(ctx, args.sources):
            yield draft
        summaries.append(ctx.summary)
    if 2 in tiers:
        async for draft in drain.drain(ctx):
            yield draft
        summaries.append(ctx.summary)
    ctx.summary = "; ".join(summaries)


JOB = Job("retry-sources", RetryArgs, NoneType, retry)
