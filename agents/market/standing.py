"""What a market reports as wrong with its sources, after each run."""

import asyncio
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from agents.clock import stamp
from agents.errors import BadInput
from agents.market import fetching, tables
from agents.market.fetching import Record
from agents.runtime import sources
from agents.runtime.context import Context
from agents.runtime.kind import Concern, Standing

if TYPE_CHECKING:
    from connectors.source import AnySource


async def standing(ctx: Context) -> Standing:
    """List the sources that are failing, and when each of the others will count as quiet."""
    concerns = []
    if fed_at := await ctx.brain.state(tables.FED_AT):
        text = (
            f"Its sources have gone quiet: no new listing or sale since {fed_at[:10]}. "
            "Import a newer file."
        )
        since = _days_after(fed_at, ctx.config.sources.quiet_days)
        concerns.append(Concern(text, since, key="quiet"))
    try:
        switched_on = await asyncio.to_thread(sources.switched_on, ctx.config, ctx.agent)
    except BadInput as error:
        return Standing([*concerns, Concern(str(error), key="sources", is_failing=True)])
    records = await fetching.records(ctx.brain, (source.name for source in switched_on))
    for source in switched_on:
        concerns += _concerns(source, records[source.name], ctx.config.sources.quiet_days)
    return Standing(concerns)


def _concerns(source: "AnySource", record: Record, quiet_days: int) -> Iterator[Concern]:
    name = source.name
    is_feed = source.yields == "listings"  # without which a market cannot do its job
    if record.has_failed:
        trouble = "blocked" if record.blocked else "failing"
        text = f"The {name} source is {trouble}: {record.error}"
        if record.blocked:
            text += " It is resting; `homezero sources MARKET --retry` tries it now."
        yield Concern(text, key=f"source {name}", is_failing=is_feed)
    elif source.yields == "files" and record.error:
        yield Concern(f"In its folder, {record.error}", key=f"source {name}")
    elif source.stale_days and record.newest:
        # A file that froze long ago can go on answering 200.
        text = f"The {name} source is out of date: its data ends on {record.newest}."
        yield Concern(text, _days_after(record.newest, source.stale_days + 1), key=f"stale {name}")
    if source.is_daily_news and record.new_at and not record.has_failed:
        text = f"The {name} source has gone quiet: nothing new since {record.new_at[:10]}."
        yield Concern(text, _days_after(record.new_at, quiet_days), key=f"quiet {name}")


def _days_after(moment: str, days: int) -> str:
    return stamp(datetime.fromisoformat(moment).replace(tzinfo=UTC) + timedelta(days))
