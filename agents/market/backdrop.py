"""What sources say of a whole market besides its homes: where it is, and the mortgage rate."""

from collections.abc import Collection, Sequence

from agents.board import rates
from agents.market import fetching, price_index
from agents.runtime.agent import Agent
from agents.runtime.context import Context
from brain.brain import Brain
from brain.draft import Draft
from brain.serialize import from_json, to_stored
from connectors.records import Area, Harvest, MortgageRate

_AREA = "area"
_RATE = "mortgage_rate"


async def area(brain: Brain, agent: Agent) -> Area | None:
    """Give the market's county and center, if they were worked out for the ZIPs that it has now."""
    stored = await brain.state(_AREA)
    if stored and tuple(stored["zips"]) == fetching.zips(agent):
        return from_json(Area, stored["area"])
    return None


async def keep(ctx: Context, draft: Draft, harvest: Harvest) -> str | None:
    """Store a harvest's area, rate or index, if it has one, and say what that was."""
    if place := harvest.area:
        zips = fetching.zips(ctx.agent)
        draft.set_state(_AREA, {"zips": list(zips), "area": to_stored(place)})
        return f"{place.name}, centered on {place.lat}, {place.lon}"
    if rate := harvest.mortgage_rate:
        if to_stored(rate) != await draft.state(_RATE):
            draft.set_state(_RATE, to_stored(rate))
            draft.publish(rates.TOPIC)
        return f"{rate.percent:g}% as of {rate.as_of}"
    if index := harvest.price_index:
        price_index.store(draft, index)
        return f"{index.credit}, through {index.months[-1][0]}"
    return None


async def drop_others(draft: Draft, yields: Collection[str]) -> bool:
    """Drop the rate or the index if no source that yields it is on. Say if the index went."""
    if "mortgage_rate" not in yields and await draft.state(_RATE):
        draft.set_state(_RATE, None)
        draft.publish(rates.TOPIC)
    if "price_index" not in yields and await price_index.load(draft.brain):
        price_index.clear(draft)
        return True
    return False


async def project_rate(ctx: Context, keys: Sequence[str]) -> dict[str, MortgageRate]:
    stored = await ctx.brain.state(_RATE)
    return {"": from_json(MortgageRate, stored)} if stored else {}
