"""Keeping the prices on listing pages current, and linking each sold home to its comps.

A home's prices are a function of the stored rows and the day. They age a month at a time, so that
a page is not written again each night.
"""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import date, timedelta
from operator import attrgetter
from typing import TYPE_CHECKING

from agents.board import catalogue
from agents.market import appraisals, briefing, lookups, pages, price_blocks, price_index, queries
from agents.market.appraisals import Appraisal
from agents.market.comps.estimate import Estimate, days_step
from agents.market.homes import Home
from agents.market.tables import APPRAISALS, HOMES_PER_COMMIT, SALES_EDITION
from agents.runtime.context import Context
from brain.brain import Brain
from brain.db.protocol import Row
from brain.draft import Draft

if TYPE_CHECKING:
    from agents.market.comps.earlier import Earlier

# Digests of the sales, and of the other homes' asks if those mattered, when homes were last priced.
_APPRAISED = "appraised"
_OPTED_OUT = Estimate(None, None, None, "Its seller has opted out of automated estimates.")
# These change when a home is merely seen again, or is not.
_DATED = ("status", "seen_on", "listed_on", "source_estimate")
_undated = attrgetter(*(field.name for field in fields(Home) if field.name not in _DATED))


@dataclass(frozen=True, slots=True)
class Priced:
    home: Home
    appraisal: Appraisal
    remedy: str | None  # for an operator, where there is no estimate; it is never stored


@dataclass
class Estimator:
    """Prices homes as of a day. One run loads the sales at most once."""

    brain: Brain
    today: date
    needed_asks: bool = False  # whether any price so far rested on the asks of other homes
    _sales: list[Home] | None = None
    _earlier: "Earlier | None" = None
    _earlier_from: date = date.min  # the first day that it serves

    async def sales(self) -> list[Home]:
        if self._sales is None:
            self._sales = await queries.sales(self.brain, self.today)
        return self._sales

    async def day(self) -> date:
        """Give the day that prices are as of: the first of the month, or a later sale's."""
        last_sale = await queries.last_sale_on(self.brain, self.today)
        return max(self.today.replace(day=1), last_sale or date.min)

    async def price(self, rows: Sequence[Row], on_market: Sequence[Row]) -> list[Priced]:
        """Work out both prices of these homes, given all that are on the market."""
        if not rows:
            return []
        from agents.market.comps.appraiser import Appraiser
        from agents.market.comps.likely import AskRecord

        sales = await self.sales()
        day = await self.day()
        index = await price_index.load(self.brain)
        homes = await queries.homes(await lookups.located(self.brain, rows), self.today)
        for_sale = await queries.homes(on_market, self.today)

        def work() -> list[Priced]:
            appraiser = Appraiser(sales, index)
            # In a fixed order, so that no last digit depends on how the homes came to be stored.
            ordered = sorted(homes, key=attrgetter("key"))
            found = appraiser.estimate(ordered, day, for_sale)
            estimates = {home.key: each for home, each in zip(ordered, found, strict=True)}
            self.needed_asks = self.needed_asks or appraiser.needed_asks
            asks = AskRecord(sales, day)
            priced = []
            for row, home in zip(rows, homes, strict=True):
                estimate = estimates[home.key]
                likely = asks.likely(home) if home.is_on_market else None
                if row.get("may_estimate") == 0:
                    estimate = _OPTED_OUT
                    likely = None
                appraisal = appraisals.of(home.key, estimate, likely)
                priced.append(Priced(home, appraisal, estimate.remedy))
            return priced

        return await asyncio.to_thread(work)

    async def link_sales(self, draft: Draft, listings: Iterable[str]) -> None:
        """Give each of these homes that is not on the market the comps of its last sale."""
        sold = await queries.last_sales(self.brain, list(listings))
        if not sold:
            return
        earlier = await self._sales_before(date.fromisoformat(min(row["sold_on"] for row in sold)))
        await asyncio.to_thread(earlier.expect, len(sold))
        missing = (row["key"] for row in sold if row["key"] not in earlier.comps)
        await asyncio.to_thread(earlier.search, await queries.sales_by_key(self.brain, missing))
        written = await draft.pages(row["page"] for row in sold)

        def weave() -> None:
            for row in sold:
                block = price_blocks.earlier_comps(earlier.comps[row["key"]])
                page = pages.with_facts(written[row["page"]], comps=block)
                if page.stage == "enriched":
                    page = page.set(stage="maintained")
                draft.write(row["page"], page)

        await asyncio.to_thread(weave)

    async def _sales_before(self, day: date) -> "Earlier":
        """Prepare the recent sales if they reach back before this day, or else all of them."""
        from agents.market.comps.earlier import Earlier

        if self._earlier is None or day < self._earlier_from:
            sales = await self.sales()
            self._earlier_from = date.min
            if len(sales) >= queries.RECENT_SALES:
                oldest = sales[-1].sold_on or date.min
                if day > oldest:
                    self._earlier_from = oldest + timedelta(1)
                else:
                    sales = await queries.sales(self.brain, self.today, None)
            self._earlier = await asyncio.to_thread(Earlier, sales)
        return self._earlier


async def appraise_all(ctx: Context, estimator: Estimator) -> AsyncIterator[Draft]:
    """Bring the prices and briefings of the homes on the market, and of others with attention, up to date.

    Where nothing that they rest on has changed, it loads no sale and writes nothing.
    """
    on_market = await queries.on_market(ctx.brain)
    rows = [*on_market, *await queries.briefed_off_market(ctx.brain)]
    homes = await queries.homes(await lookups.located(ctx.brain, rows), ctx.today)
    undated = {home.key: _digest(_undated(home)) for home in homes}
    # Each digests all of a home that its own prices rest on.
    bases = {
        home.key: _digest(undated[home.key], days_step(home), row["may_estimate"])
        for home, row in zip(homes, rows, strict=True)
    }
    market = _digest(
        await ctx.brain.state(SALES_EDITION, 0),
        await estimator.day(),
        await price_index.load(ctx.brain),
    )
    asks = _digest(sorted(undated.items()))
    last = await ctx.brain.state(_APPRAISED)
    due = rows
    if last in ([market, None], [market, asks]):
        stored = await appraisals.bases(ctx.brain, bases)
        due = [row for row in rows if stored.get(row["listing"]) != bases[row["listing"]]]

    priced = await estimator.price(due, on_market)
    for start in range(0, len(priced), HOMES_PER_COMMIT):
        draft = ctx.draft()
        draft.is_routine = True
        await _write(draft, priced[start : start + HOMES_PER_COMMIT], bases)
        yield draft
    draft = ctx.draft()
    if priced:
        needs_asks = estimator.needed_asks or last == [market, asks]
        draft.set_state(_APPRAISED, [market, asks if needs_asks else None])
    await briefing.refresh(ctx, draft)
    yield draft


async def _write(draft: Draft, priced: Sequence[Priced], bases: dict[str, str]) -> None:
    written = await draft.pages(each.home.page for each in priced)
    for each in priced:
        home = each.home
        draft.put(APPRAISALS, appraisals.to_row(each.appraisal, bases[home.key]))
        old = written[home.page]
        page = pages.with_facts(old, **price_blocks.blocks(home.ask, each.appraisal))
        if page != old:
            draft.write(home.page, page)
            draft.publish(catalogue.TOPIC, home.key)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
