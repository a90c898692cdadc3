"""What the market does inside the four phases."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from agents.board import catalogue
from agents.market import briefing, hygiene, pages, queries
from agents.market.beats import metrics
from agents.market.estimating import Estimator, appraise_all
from agents.market.tables import STORIES
from agents.runtime import dream as phases
from agents.runtime import prompting
from agents.runtime.context import Context
from brain import events, yearnings
from brain.draft import Draft
from brain.events import Event
from brain.wiki.links import link
from brain.wiki.page import Page

if TYPE_CHECKING:
    from agents.market.findings import Finding

TITLES = {
    "price-drivers": "What drives price here",
    "moving-areas": "Which areas are moving",
    "seasonality": "How the market moves through the year",
    "honest-vs-over": "Honest asks and high ones",
    "supply-trajectory": "Where supply is heading",
    "whats-changing": "What is changing here",
}
_REFLECTED = "reflected"
_NEED_LISTINGS = ("moving-areas", "honest-vs-over", "supply-trajectory")


async def consolidate(ctx: Context) -> AsyncIterator[Draft]:
    estimator = Estimator(ctx.brain, ctx.today)
    async for draft, batch in phases.backlog(ctx):
        await estimator.link_sales(
            draft, (event.subject for event in batch if event.subject and event.type != "story")
        )
        yield draft
    async for draft in appraise_all(ctx, estimator):
        yield draft
    # Findings change with the data, and when homes go unconfirmed. Otherwise there is nothing to work out again.
    sql = "SELECT count(*) AS n FROM listings WHERE status = 'for_sale' AND status_on < ?"
    unconfirmed = (await ctx.brain.db.query(sql, (catalogue.confirmed_since(ctx.today),)))[0]["n"]
    basis = [await ctx.brain.state(phases.CODE_CURSOR, 0), unconfirmed]
    if basis == await ctx.brain.state(_REFLECTED, [0, 0]):
        return
    await ctx.host.progress("consolidate", "comps and findings")
    async for draft in _reflect(ctx, estimator, basis):
        yield draft


async def _reflect(ctx: Context, estimator: Estimator, basis: list[int]) -> AsyncIterator[Draft]:
    from agents.market import findings
    from agents.market.findings.changes import whats_changing

    sales = await estimator.sales()
    listings = await queries.homes(await queries.on_market(ctx.brain), ctx.today)
    evidence = [] if ctx.agent.settings.get("simulated") else listings
    found = await asyncio.to_thread(findings.answers, sales, evidence, ctx.today)
    if ctx.agent.settings.get("simulated"):
        found |= {
            key: _not_from_simulation(found[key]) for key in _NEED_LISTINGS if found[key].lacks
        }
    found["whats-changing"] = whats_changing(await STORIES.where(ctx.brain.db), ctx.today)
    areas = await asyncio.to_thread(findings.neighborhoods, sales, evidence)

    draft = ctx.draft()
    measured = {
        key: _measurement(ctx, key, finding)
        for key, finding in found.items()
        if finding.confidence is not None
    }
    logged = await events.by_key(ctx.brain, (event.key for event in measured.values()))
    draft.events += [event for event in measured.values() if event.key not in logged]
    yield draft

    draft = ctx.draft()
    logged = await events.by_key(ctx.brain, (event.key for event in measured.values()))
    for path, page in (await draft.pages(areas)).items():
        draft.write(path, page.with_facts(area=areas[path]).at_least("maintained"))
    await _answer(draft, found, {key: logged[event.key].id for key, event in measured.items()})
    draft.set_state(metrics.TILES, await asyncio.to_thread(findings.tiles, sales, listings))
    draft.set_state(_REFLECTED, basis)
    await metrics.write_read(ctx, draft)
    yield draft


def _not_from_simulation(finding: "Finding") -> "Finding":
    why = "This market's listings, asks and list dates are simulated, so they are not counted as evidence."
    return replace(
        finding, summary=why, markdown=f"*{why}*\n\n{finding.markdown}", lacks="no real listings"
    )


def _measurement(ctx: Context, key: str, finding: "Finding") -> Event:
    digest = hashlib.sha256(finding.summary.encode()).hexdigest()[:16]
    return Event(
        f"measured:{key}:{digest}",
        ctx.at,
        "measured",
        "code",
        finding.summary,
        data={"page": pages.theme(key)},
    )


async def _answer(
    draft: Draft, found: Mapping[str, "Finding"], evidence: Mapping[str, int]
) -> None:
    """Each finding goes on its theme page, and its yearning moves toward the confidence that the data supports."""
    known = await yearnings.current(draft)
    starts = await yearnings.day_starts(draft.brain, draft.at)
    written = await draft.pages(map(pages.theme, found))
    for key, finding in found.items():
        path = pages.theme(key)
        yearning = known[key]
        page = written.get(path) or Page.new(TITLES[key], "theme")
        others = f"Part of {link(pages.READ, 'the market read')}."
        draft.write(
            path, page.with_facts(answer=f"{finding.markdown}\n\n{others}").at_least("maintained")
        )
        yearning = replace(yearning, answer=finding.summary, lacks=finding.lacks, page=path)
        yearning = replace(yearning, ceiling=round(finding.confidence or yearnings.START, 2))
        if finding.confidence is None or yearning.status == "resolved":
            yearnings.put(draft, yearning)
        else:
            to = yearnings.within_reach(round(finding.confidence, 2), key, starts)
            await yearnings.move(
                draft, yearning, to, f"the data supports {finding.confidence:.2f}", [evidence[key]]
            )


async def project(ctx: Context) -> AsyncIterator[Draft]:
    """The model may have lowered a confidence since the read was written."""
    draft = ctx.draft()
    if await draft.state(metrics.TILES):
        await metrics.write_read(ctx, draft)
    await briefing.refresh(ctx, draft)
    yield draft


dream = phases.dream(
    consolidate,
    hygiene.prune,
    project,
    guidance=prompting.prompt("agents.market", "dream"),
    pruned=hygiene.PRUNED,
)
