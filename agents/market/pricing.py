"""The actions on a market's prices: `comps` and `backtest`."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, fields

from agents.board import lookup
from agents.board.entry import Entry
from agents.fleet.action import Caller, Role, action
from agents.market import price_blocks, queries
from agents.market.advice import advise
from agents.market.appraisals import Appraisal
from agents.market.comps.estimate import Backtest
from agents.market.estimating import Estimator, Priced
from agents.market.tables import LISTINGS, MIGRATIONS, SALES
from agents.runtime.agent import Agent
from brain.brain import Brain
from brain.db.protocol import Row
from brain.wiki.text import as_text


@dataclass(frozen=True, slots=True)
class HomePrices(Appraisal):
    """A home's two prices, for an operator: with no estimate, `reason` ends with the remedy."""

    title: str
    page: str
    ask: int | None
    lat: float | None
    lon: float | None
    verdict: str  # as on its page
    advice: str | None  # what to offer, for a home on the market
    reasons: tuple[str, ...]
    offer: int | None


@action(Role.VIEWER, kind="market")
async def comps(caller: Caller, agent: Agent, names: Sequence[str] = ()) -> list[HomePrices]:
    """Price these homes as of today, or all that are for sale."""
    async with caller.fleet.brain(agent, MIGRATIONS) as brain:
        on_market = await queries.on_market(brain)
        named = [await _named(brain, name) for name in names]
        rows = named or [row for row in on_market if row["status"] == "for_sale"]
        estimator = Estimator(brain, caller.fleet.clock.now().date())
        return [_shown(priced) for priced in await estimator.price(rows, on_market)]


@action(Role.VIEWER, kind="market")
async def backtest(caller: Caller, agent: Agent) -> Backtest:
    """Price the market's latest fifth of sales from earlier ones, and measure the errors."""
    from agents.market.comps import accuracy

    today = caller.fleet.clock.now().date()
    async with caller.fleet.brain(agent, MIGRATIONS) as brain:
        sales = await queries.sales(brain, today)
    return await asyncio.to_thread(accuracy.backtest, sales, today)


def _shown(priced: Priced) -> HomePrices:
    home = priced.home
    appraisal = priced.appraisal
    values = {field.name: getattr(appraisal, field.name) for field in fields(appraisal)}
    if priced.remedy:
        values["reason"] += f" {priced.remedy}"
    advice = advise(home, appraisal) if home.is_on_market else None
    return HomePrices(
        **values,
        title=home.title,
        page=home.page,
        ask=home.ask,
        lat=home.lat,
        lon=home.lon,
        verdict=as_text(price_blocks.verdict(home.ask, appraisal)),
        advice=advice.text if advice else None,
        reasons=advice.reasons if advice else (),
        offer=advice.offer if advice else None,
    )


async def _named(brain: Brain, name: str) -> Row:
    """Find a home by its id, address or URL. One whose listing was pruned is known by its sale."""
    if row := (await LISTINGS.load(brain.db, [name])).get(name):
        return row
    rows = {
        row["listing"]: row | {"status": "sold", "status_on": None}
        for row in await SALES.where(brain.db)
    }
    rows |= {row["listing"]: row for row in await LISTINGS.where(brain.db)}
    homes = (
        Entry(key, str(row["title"]), "", address=row["address"], zip=row["zip"], url=row["url"])
        for key, row in rows.items()
    )
    return rows[lookup.find(name, homes).listing]
