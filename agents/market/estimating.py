"""Weaving comps into listing pages: an estimate for a home on the market, earlier sales for one that sold."""

import asyncio
import hashlib
import json
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING

from agents.board import catalogue
from agents.market import pages, price_blocks, queries
from agents.market.homes import Home
from agents.market.ingest import BRIEFING, HOMES_PER_COMMIT, SALES_EDITION
from agents.market.tables import APPRAISALS, LISTINGS, SALES, TRAITS
from agents.runtime.context import Context
from brain.brain import Brain
from brain.db.protocol import Row
from brain.db.tables import AMONG, among
from brain.draft import Draft

if TYPE_CHECKING:
    from agents.market.comps import Appraiser, Earlier, Estimate

_PRICED = (*TRAITS, "ask")


@dataclass
class Estimator:
    """What one run loads and fits at most once."""

    brain: Brain
    today: date
    _sales: list[Home] | None = None
    _earlier: "tuple[date, Earlier] | None" = None  # with the first day that it serves
    _appraiser: "Appraiser | None" = None

    async def sales(self) -> list[Home]:
        if self._sales is None:
            self._sales = await queries.sales(self.brain, self.today)
        return self._sales

    async def estimates(self, rows: Sequence[Row]) -> list[Row]:
        """Rows of `appraisals`, without their basis."""
        if not rows:
            return []
        from agents.market.comps import Appraiser

        self._appraiser = self._appraiser or await asyncio.to_thread(Appraiser, await self.sales())
        found = await asyncio.to_thread(
            self._appraiser.estimate, await queries.homes(rows, self.today), self.today
        )
        return [
            _appraisal(row["listing"], estimate) for row, estimate in zip(rows, found, strict=True)
        ]

    async def appraise(self, draft: Draft, rows: Sequence[Row]) -> None:
        """Estimate those of these homes whose traits, or whose market's sales, changed since their last estimate."""
        edition = await draft.state(SALES_EDITION, 0)
        old = await draft.rows(APPRAISALS, (row["listing"] for row in rows))
        bases = {
            row[
                "listing"
            ]: f"{edition}:{hashlib.sha256(repr([row[t] for t in _PRICED]).encode()).hexdigest()[:12]}"
            for row in rows
        }
        due = [
            row for row in rows if old.get(row["listing"], {}).get("basis") != bases[row["listing"]]
        ]
        written = await draft.pages(row["page"] for row in due)
        for row, appraisal in zip(due, await self.estimates(due), strict=True):
            draft.put(APPRAISALS, appraisal | {"basis": bases[row["listing"]]})
            if (
                page := pages.with_facts(
                    written[row["page"]], **price_blocks.blocks(row, appraisal)
                )
            ) != written[row["page"]]:
                draft.write(row["page"], page)
                draft.publish(catalogue.TOPIC, row["listing"])
                draft.publish(BRIEFING, row["listing"])

    async def _pool(self, days: Sequence[date]) -> "Earlier":
        """The recent sales if they reach back before these days, or else all of them."""
        from agents.market.comps import Earlier

        if not self._earlier or min(days) < self._earlier[0]:
            sales = await self.sales()
            since = (
                (sales[-1].sold_on or date.min) + timedelta(1)
                if len(sales) >= queries.RECENT_SALES
                else date.min
            )
            if min(days) < since:
                sales = await queries.sales(self.brain, self.today, None)
                since = date.min
            self._earlier = since, await asyncio.to_thread(Earlier, sales)
        return self._earlier[1]

    async def link_sales(self, draft: Draft, listings: Iterable[str]) -> None:
        """Give each of these homes that is not on the market the comps of its last sale."""
        sql = f"""SELECT {SALES.column_sql} FROM sales WHERE NOT EXISTS (SELECT 1 FROM listings
            WHERE listing = sales.listing AND status IN ('for_sale', 'pending')) AND listing {AMONG} ORDER BY sold_on"""
        latest = {row["listing"]: row for row in await among(self.brain.db, sql, listings)}
        if not latest:
            return
        sold = await queries.homes(list(latest.values()))
        earlier = await self._pool([home.sold_on for home in sold if home.sold_on])
        written = await draft.pages(home.page for home in sold)

        def weave() -> None:
            for home, comps in zip(sold, earlier.comps(sold), strict=True):
                page = pages.with_facts(written[home.page], comps=price_blocks.earlier_comps(comps))
                draft.write(
                    home.page, page.set(stage="maintained") if page.stage == "enriched" else page
                )

        await asyncio.to_thread(weave)


async def appraise_all(
    ctx: Context, estimator: Estimator, listings: Iterable[str] | None = None
) -> AsyncIterator[Draft]:
    """These homes, or all that are on the market."""
    rows = (
        await queries.on_market(ctx.brain)
        if listings is None
        else list((await LISTINGS.load(ctx.brain.db, listings)).values())
    )
    for start in range(0, len(rows), HOMES_PER_COMMIT):
        draft = ctx.draft()
        await estimator.appraise(draft, rows[start : start + HOMES_PER_COMMIT])
        yield draft


def _appraisal(listing: str, estimate: "Estimate") -> Row:
    comps = [
        {
            "listing": comp.home.key,
            "adjusted_price": comp.adjusted_price,
            "page": comp.home.page,
            "title": comp.home.title,
            "price": comp.home.price,
            "sold_on": str(comp.home.sold_on),
            "miles": comp.miles and round(comp.miles, 2),
            "lat": comp.home.lat,
            "lon": comp.home.lon,
        }
        for comp in sorted(estimate.comps, key=lambda comp: -comp.weight)
    ]
    factors = [{"label": factor.label, "dollars": factor.dollars} for factor in estimate.factors]
    return {
        "listing": listing,
        "estimate": estimate.value,
        "low": estimate.low,
        "high": estimate.high,
        "reason": estimate.reason,
        "comps": json.dumps(comps),
        "factors": json.dumps(factors),
    }
