"""What a market reports as wrong with its sources, after each run."""

from datetime import datetime, timedelta

from agents.clock import stamp
from agents.errors import BadInput
from agents.market import fetching, tables
from agents.runtime.context import Context
from agents.runtime.kind import Concern, Standing

FEEDS = ("zillow",)  # sources of listings, without which a market cannot do its job
EXPECTED_DAILY = (*FEEDS, "news")


async def standing(ctx: Context) -> Standing:
    """List the sources that are failing, and when each of the others will count as quiet."""
    concerns = []
    if fed_at := await ctx.brain.state(tables.FED_AT):
        text = (
            f"Its sources have gone quiet: no new listing or sale since {fed_at[:10]}. "
            "Import a newer file."
        )
        concerns.append(Concern(text, _quiet_from(ctx, fed_at), key="quiet"))
    try:
        switched_on = fetching.options(ctx.config, ctx.agent)
    except BadInput as error:
        return Standing([*concerns, Concern(str(error), key="sources", is_failing=True)])
    states = await tables.SOURCES.load(ctx.brain.db, switched_on)
    for name, state in states.items():
        if state["error"] and state["worked_at"] != state["tried_at"]:
            trouble = "blocked" if state["blocked"] else "failing"
            text = f"The {name} source is {trouble}: {state['error']}"
            concerns.append(Concern(text, key=f"source {name}", is_failing=name in FEEDS))
        elif name in EXPECTED_DAILY and state["new_at"]:
            text = f"The {name} source has gone quiet: nothing new since {state['new_at'][:10]}."
            concerns.append(Concern(text, _quiet_from(ctx, state["new_at"]), key=f"quiet {name}"))
    return Standing(concerns)


def _quiet_from(ctx: Context, last_news: str) -> str:
    return stamp(datetime.fromisoformat(last_news) + timedelta(ctx.config.sources.quiet_days))
