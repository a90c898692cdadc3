"""The `drain` beat: Tier 2, and a briefing, only for homes that someone has paid attention to."""

import asyncio
import json
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, fields
from datetime import date, datetime
from typing import TYPE_CHECKING

from agents.board import attention, briefing, catalogue
from agents.board.board import Board
from agents.market import facts, fetching, ingest, lookups, pages
from agents.market.estimating import Estimator, appraise_all
from agents.market.fetching import Attempt
from agents.market.intake import storing
from agents.market.tables import BRIEFED, FETCHES, LISTINGS, PARCEL_LISTINGS, PARCELS, STORIES
from agents.runtime import sources
from agents.runtime.context import Context
from brain.brain import Brain
from brain.db.protocol import Row
from brain.draft import Draft
from brain.wiki.text import count, escape
from connectors.records import Listing, Parcel, Story
from connectors.target import Target

if TYPE_CHECKING:
    from connectors.source import AnySource


@dataclass(frozen=True)
class Waiting:
    row: Row
    sources: list[str]  # those still to be asked
    is_first: bool


async def waiting(
    brain: Brain, board: Board, market: str, names: Sequence[str], now: datetime
) -> list[Waiting]:
    """List the homes with attention and no briefing, then those with a source to try again."""
    looked_at = await attention.of_market(board, market)
    rows = await LISTINGS.load(brain.db, looked_at)
    briefed = await BRIEFED.load(brain.db, looked_at)
    keys = (lookups.key(listing, name) for listing in rows for name in names)
    fetches = await FETCHES.load(brain.db, keys)
    found = []
    for listing, day in looked_at.items():
        if listing not in rows or rows[listing]["status"] == "sold":
            continue
        due = [
            name
            for name in names
            if lookups.is_due(fetches.get(lookups.key(listing, name)), day, now)
        ]
        if due or listing not in briefed:
            found.append(Waiting(rows[listing], due, listing not in briefed))
    return sorted(found, key=lambda home: not home.is_first)


async def drain(ctx: Context) -> AsyncIterator[Draft]:
    switched_on = await asyncio.to_thread(sources.switched_on, ctx.config, ctx.agent, 2)
    records = await fetching.records(ctx.brain, (source.name for source in switched_on))
    awake = [
        source
        for source in switched_on
        if not (source.needs() or records[source.name].is_resting(ctx.now))
    ]
    names = [source.name for source in awake]
    homes = await waiting(ctx.brain, ctx.board, ctx.agent.id, names, ctx.now)
    taken = homes[: ctx.config.sources.homes_per_drain]
    attempts: list[Attempt] = []
    for number, home in enumerate(taken):
        async for draft in _look_up(ctx, home, awake, number / len(taken), attempts):
            yield draft
        draft = ctx.draft()
        path = home.row["page"]
        draft.write(path, (await draft.pages([path]))[path].at_least("enriched"))
        draft.put(BRIEFED, {"listing": home.row["listing"], "day": ctx.today.isoformat()})
        draft.publish(briefing.TOPIC, home.row["listing"])
        yield draft
    async for draft in appraise_all(ctx, Estimator(ctx.brain, ctx.today)):
        yield draft
    ctx.summary = f"briefed {count(len(taken), 'home')}, {len(homes) - len(taken):,} waiting"
    if failed := sum(attempt.harvest is None for attempt in attempts):
        ctx.summary += f"; {count(failed, 'fetch', 'fetches')} failed"


async def _look_up(
    ctx: Context,
    home: Waiting,
    awake: Sequence["AnySource"],
    fraction: float,
    attempts: list[Attempt],
) -> AsyncIterator[Draft]:
    """Ask the sources about a home. Each is a commit, so one that fails is tried again alone."""
    listing = home.row["listing"]
    due = set(home.sources)
    target = None
    for position, source in enumerate(awake, 1):
        if source.name not in due:
            continue
        record = (await fetching.records(ctx.brain, [source.name]))[source.name]
        if record.is_resting(ctx.now):  # it blocked us over an earlier home
            continue
        await ctx.host.progress("enriching", f"{home.row['title']}: {source.name}", fraction)
        target = target or await _target(ctx, home.row)
        async with sources.client(ctx.config, ctx.host.pay) as client:
            attempt = await fetching.fetch(client, source, target)
        attempts.append(attempt)
        draft = ctx.draft()
        await _file(ctx, draft, source, home.row, attempt)
        fetching.put(draft, fetching.after(record, attempt, client.calls, ctx.at))
        if await lookups.note(draft, listing, source.name, attempt):
            # The later sources go by where the home is, so what they said without that is void.
            later = [other.name for other in awake[position:]]
            lookups.forget(draft, listing, later)
            due.update(later)
            target = None
            draft.publish(catalogue.TOPIC, listing)
        yield draft


async def _target(ctx: Context, row: Row) -> Target:
    listing = row["listing"]
    known = {
        field.name: row[field.name] for field in fields(Listing) if row.get(field.name) is not None
    }
    known |= {"features": json.loads(row["features"] or "{}"), "listed_on": None}
    known |= {"asks": (), "photos": (), "open_houses": ()}
    parcel = None
    for link in (await PARCEL_LISTINGS.load(ctx.brain.db, [listing])).values():
        found = (await PARCELS.load(ctx.brain.db, [link["parcel"]]))[link["parcel"]]
        details = {field.name: found[field.name] for field in fields(Parcel)[1:]}
        parcel = Parcel(found["parcel"], **details)
    where = (await lookups.whereabouts(ctx.brain, [listing])).get(listing, lookups.Whereabouts())
    return Target(
        ctx.today,
        fetching.zips(ctx.agent),
        home=Listing(listing, **known),
        parcel=parcel,
        stories=tuple(map(_story, await STORIES.where(ctx.brain.db))),
        geocoded=where.point,
        districts=where.districts,
    )


def _story(row: Row) -> Story:
    day = date.fromisoformat(row["published_on"]) if row["published_on"] else None
    return Story(
        row["key"], row["title"], day, row["publisher"], row["kind"], row["url"], row["text"]
    )


async def _file(
    ctx: Context, draft: Draft, source: "AnySource", row: Row, attempt: Attempt
) -> None:
    """Put what a source said on the home's page, or say there that it did not answer."""
    listing = row["listing"]
    path = row["page"]
    block = f"source-{source.name}"
    harvest = attempt.harvest
    if harvest and harvest.sales:
        work = ingest.workspace(ctx)
        await storing.add_past_sales(work, draft, listing, source.name, harvest.sales)
    page = (await draft.pages([path]))[path]
    if harvest:
        rows = await facts.as_rows(
            ctx.brain, source.name, source.credit, listing, harvest.facts, ctx.at
        )
        await facts.replace(draft, source.name, listing, rows, path, row["title"])
        text = pages.sourced(rows)
    else:
        heading = source.topics[0].capitalize()
        unknown = f"## {heading}\n\n- Not known: {escape(source.credit)} did not answer."
        text = page.facts.get(block) or unknown
    draft.write(path, pages.with_facts(page, **{block: text}))
