"""Working out a market's findings from its record, and putting them on its pages."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Mapping
from dataclasses import replace
from datetime import date, timedelta
from typing import TYPE_CHECKING

from agents.board import catalogue
from agents.board.read import Tiles
from agents.market import beliefs, queries, read
from agents.market.beliefs import Belief
from agents.market.estimating import Estimator
from agents.market.homes import Home
from agents.market.observed.log import Log
from agents.market.tables import STORIES
from agents.market.themes import THEMES, Theme
from agents.runtime.context import Context
from brain import events, yearnings
from brain.draft import Draft
from brain.events import Details, Event
from brain.wiki import files

if TYPE_CHECKING:
    from agents.market.findings import Evidence, Finding

# Each is the record's state when that work was last done, so that an idle night costs nothing.
_REFLECTED = "reflected"
_MEASURED = "measured"
_FULL_DOWNLOAD = range(340, 351)  # homes; of its 350 rows, a few are unusable or repeated
_LATELY_DAYS = 60
_COUNTED_DAYS = 365  # the longest time over which a finding counts the homes that sold
_NOTHING_HERE = "No recent sale or listing is on record here."


async def measure(ctx: Context, draft: Draft, estimator: Estimator) -> Tiles:
    """Bring the read's figures up to date, leaving the findings as they are."""
    basis = await _basis(ctx)
    if basis == await draft.state(_MEASURED) and (figures := await read.tiles(draft)):
        return figures
    return await _set_figures(ctx, draft, await _evidence(ctx, estimator), basis)


async def reflect(ctx: Context, estimator: Estimator) -> AsyncIterator[Draft]:
    """Rewrite the themes, neighborhoods and read, if the record has changed since last time."""
    basis = await _basis(ctx)
    if basis == await ctx.brain.state(_REFLECTED):
        return
    from agents.market import findings

    await ctx.host.progress("consolidate", "findings")
    evidence = await _evidence(ctx, estimator)
    stories = await STORIES.where(ctx.brain.db)
    found = await asyncio.to_thread(findings.answers, evidence)
    found["whats-changing"] = findings.whats_changing(stories, ctx.today)
    if evidence.simulated:
        found |= {t.key: found[t.key].simulated() for t in THEMES if t.rests_on_listings}
    areas = await asyncio.to_thread(findings.neighborhoods, evidence)

    # Logged first, since moving a confidence takes an event's id.
    draft = ctx.draft()
    measurements = await _measurements(draft, found)
    yield draft

    draft = ctx.draft()
    is_empty = not (evidence.all_sales or evidence.previous_sales or evidence.listings or stories)
    await _write_themes(draft, {} if is_empty else found)
    await _write_areas(draft, areas)
    figures = await _set_figures(ctx, draft, evidence, basis)
    held = await _beliefs(draft, found, measurements)
    beliefs.hold(draft, held | {beliefs.PRICES: beliefs.about_prices(figures.trend)})
    draft.set_state(_REFLECTED, basis)
    await read.write(ctx, draft)
    yield draft


async def _basis(ctx: Context) -> list[object]:
    """Return what differs whenever the data has changed, or a listing has gone unconfirmed."""
    confirmed = await queries.count_seen_since(ctx.brain, catalogue.confirmed_since(ctx.today))
    last_sale = await queries.last_sale_on(ctx.brain, ctx.today)
    return [await queries.edition(ctx.brain), confirmed, str(last_sale)]


async def _evidence(ctx: Context, estimator: Estimator) -> "Evidence":
    """Load the record, with the listings as they stood on the last day that any was seen."""
    from agents.market import findings

    listings: list[Home] = []
    sightings = []
    if last_seen := await queries.last_for_sale_on(ctx.brain):
        day = date.fromisoformat(last_seen)
        listings = await queries.homes(await queries.on_market(ctx.brain), day)
        sightings = await queries.sightings(ctx.brain, day - timedelta(findings.SIGHTING_DAYS))
    simulated = bool(ctx.agent.settings.get("simulated"))
    sales = await estimator.sales()
    cut_off = _sales_were_cut_off(await Log.load(ctx.brain))
    last_sale = await queries.last_sale_on(ctx.brain, ctx.today)
    since = last_sale - timedelta(_COUNTED_DAYS) if last_sale else date.min
    undated = await queries.count_undated_sales(ctx.brain, since)
    return await asyncio.to_thread(
        findings.Evidence, sales, listings, sightings, simulated, cut_off, undated
    )


def _sales_were_cut_off(log: Log) -> bool:
    """Say whether one of the latest downloads of sold homes was as long as Redfin allows."""
    sold = [entry for entry in log.imports.values() if entry.sales and log.stands(entry.number)]
    if not sold:
        return False
    since = date.fromisoformat(max(entry.as_of for entry in sold)) - timedelta(_LATELY_DAYS)
    return any(
        entry.source == "redfin" and entry.listings in _FULL_DOWNLOAD and entry.as_of >= str(since)
        for entry in sold
    )


async def _set_figures(
    ctx: Context, draft: Draft, evidence: "Evidence", basis: list[object]
) -> Tiles:
    from agents.market import findings

    figures = await asyncio.to_thread(findings.tiles, evidence, ctx.today)
    all_sales = len(evidence.all_sales) + evidence.previous_sales < queries.RECENT_SALES
    await read.set_figures(draft, figures, findings.summary(evidence, figures, all_sales=all_sales))
    draft.set_state(_MEASURED, basis)
    return figures


async def _measurements(draft: Draft, found: Mapping[str, "Finding"]) -> dict[str, str]:
    """Log each finding that will move a confidence, and return the events' keys by theme."""
    known = await yearnings.current(draft)
    measured = {
        theme.key: _measurement(theme, found[theme.key], draft.at)
        for theme in THEMES
        if found[theme.key].confidence or known[theme.key].confidence != yearnings.START
    }
    logged = await events.by_key(draft.brain, (event.key for event in measured.values()))
    draft.events += [event for event in measured.values() if event.key not in logged]
    return {key: event.key for key, event in measured.items()}


def _measurement(theme: Theme, finding: "Finding", at: str) -> Event:
    digest = hashlib.sha256(finding.summary.encode()).hexdigest()[:16]
    data = events.details(Details(page=theme.path))
    return Event(
        f"measured:{theme.key}:{digest}", at, "measured", "code", finding.summary, data=data
    )


async def _beliefs(
    draft: Draft, found: Mapping[str, "Finding"], measurements: Mapping[str, str]
) -> dict[str, Belief]:
    before = await beliefs.held(draft)
    logged = await events.by_key(draft.brain, measurements.values())
    held = {}
    for key, event_key in measurements.items():
        event = logged[event_key].id
        unchanged = key in before and before[key].event == event
        held[key] = Belief(found[key].belief, event, before[key].since if unchanged else draft.at)
    return held


async def _write_themes(draft: Draft, found: Mapping[str, "Finding"]) -> None:
    """Put each finding on its page and its yearning. A theme with none goes back to waiting."""
    known = await yearnings.current(draft)
    written = await draft.pages(theme.path for theme in THEMES)
    for theme in THEMES:
        page = written.get(theme.path)
        yearning = replace(known[theme.key], answer=None, lacks=None, ceiling=None, page=theme.path)
        if finding := found.get(theme.key):
            draft.write(theme.path, theme.answered(page, finding.markdown))
            ceiling = finding.confidence or yearnings.START
            yearning = replace(
                yearning, answer=finding.summary, lacks=finding.lacks, ceiling=ceiling
            )
        else:
            draft.write(theme.path, theme.waiting(page))
        yearnings.put(draft, yearning)


async def _write_areas(draft: Draft, areas: Mapping[str, str]) -> None:
    existing = await files.matching(draft.brain, "wiki/neighborhood/*")
    for path, page in (await draft.pages(info.path for info in existing)).items():
        if path in areas:
            draft.write(path, page.with_facts(area=areas[path]).at_least("maintained"))
        elif "area" in page.facts:
            draft.write(path, page.with_facts(area=_NOTHING_HERE))
