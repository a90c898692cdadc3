"""The `drain` beat: Tier 2, and a briefing, only for homes that someone has paid attention to."""

import json
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, fields
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING

from agents.board import attention, briefing
from agents.board.board import Board
from agents.market import facts, fetching, ingest, pages
from agents.market.estimating import Estimator, appraise_all
from agents.market.intake import storing
from agents.market.tables import (
    BRIEFED,
    FETCHES,
    LISTINGS,
    PARCEL_LISTINGS,
    PARCELS,
    SOURCES,
    STORIES,
)
from agents.runtime.context import Context
from brain.brain import Brain
from brain.db.protocol import Row
from brain.draft import Draft
from brain.wiki.text import count, escape
from connectors.records import Listing, Parcel
from connectors.source import Source, Target

if TYPE_CHECKING:
    from connectors.http import Client

REFRESH_DAYS = 30
RETRY_MINUTES = 15
MAX_TRIES = 6


@dataclass(frozen=True)
class Waiting:
    row: Row
    sources: list[str]  # those still to be asked
    is_first: bool


async def waiting(
    brain: Brain, board: Board, market: str, sources: Sequence[str], now: datetime
) -> list[Waiting]:
    """Homes with attention and no briefing come first, then those with a source to try again."""
    looked_at = await attention.of_market(board, market)
    rows = await LISTINGS.load(brain.db, looked_at)
    briefed = await BRIEFED.load(brain.db, looked_at)
    fetches = await FETCHES.load(
        brain.db, (f"{listing}/{source}" for listing in rows for source in sources)
    )

    def is_due(fetch: Row | None, day: str) -> bool:
        if fetch is None:
            return True
        at = datetime.fromisoformat(fetch["at"])
        retry = (
            fetch["error"]
            and fetch["tries"] < MAX_TRIES
            and now >= at + timedelta(minutes=RETRY_MINUTES * 4 ** (fetch["tries"] - 1))
        )
        return bool(retry) or date.fromisoformat(day) >= at.date() + timedelta(REFRESH_DAYS)

    found = []
    for listing, day in looked_at.items():
        if listing in rows and rows[listing]["status"] != "sold":
            due = [source for source in sources if is_due(fetches.get(f"{listing}/{source}"), day)]
            if due or listing not in briefed:
                found.append(Waiting(rows[listing], due, listing not in briefed))
    return sorted(found, key=lambda home: not home.is_first)


async def drain(ctx: Context) -> AsyncIterator[Draft]:
    sources = {
        source.name: source
        for source in fetching.build(ctx.config, ctx.agent, tier=2)
        if not source.needs()
    }
    states = await SOURCES.load(ctx.brain.db, sources)
    awake = [name for name in sources if not fetching.is_resting(ctx, states.get(name))]
    homes = await waiting(ctx.brain, ctx.board, ctx.agent.id, awake, ctx.now)
    taken = homes[: ctx.config.sources.homes_per_drain]
    failed = 0
    async with AsyncExitStack() as stack:
        web = (
            await stack.enter_async_context(fetching.client(ctx.config, ctx))
            if any(home.sources for home in taken)
            else None
        )
        for number, home in enumerate(taken):
            target = await _target(ctx, home.row) if home.sources else None
            for name in home.sources:
                state = (await SOURCES.load(ctx.brain.db, [name])).get(name)
                if web and target and not fetching.is_resting(ctx, state):
                    await ctx.host.progress(
                        "enriching", f"{home.row['title']}: {name}", number / len(taken)
                    )
                    draft, worked = await _enrich(ctx, web, sources[name], target, home.row)
                    failed += not worked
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
    ctx.summary += f"; {count(failed, 'fetch', 'fetches')} failed" if failed else ""


async def _target(ctx: Context, row: Row) -> Target:
    known = {
        field.name: row[field.name] for field in fields(Listing) if row.get(field.name) is not None
    }
    known |= {"features": json.loads(row["features"] or "{}"), "listed_on": None}
    known |= {"asks": (), "photos": (), "open_houses": ()}
    parcel = None
    for link in (await PARCEL_LISTINGS.load(ctx.brain.db, [row["listing"]])).values():
        found = (await PARCELS.load(ctx.brain.db, [link["parcel"]]))[link["parcel"]]
        parcel = Parcel(
            found["parcel"], **{field.name: found[field.name] for field in fields(Parcel)[1:]}
        )
    stories = tuple(fetching.story(story) for story in await STORIES.where(ctx.brain.db))
    return Target(
        ctx.today, fetching.zips(ctx.agent), Listing(row["listing"], **known), parcel, stories
    )


async def _enrich(
    ctx: Context, web: "Client", source: Source, target: Target, row: Row
) -> tuple[Draft, bool]:
    """Each source is a commit of its own, so one that fails is tried again without the rest."""
    attempt = await fetching.fetch(web, source, target)
    draft = ctx.draft()
    listing = row["listing"]
    path = row["page"]
    block = f"source-{source.name}"
    harvest = attempt.harvest
    if harvest and harvest.sales:
        await storing.add_past_sales(
            ingest.workspace(ctx), draft, listing, source.name, harvest.sales
        )
    page = (await draft.pages([path]))[path]
    if harvest:
        rows = await facts.as_rows(
            ctx.brain, source.name, source.credit, listing, harvest.facts, ctx.at
        )
        await facts.replace(draft, source.name, listing, rows, path, row["title"])
        text = pages.sourced(rows)
    else:
        text = (
            page.facts.get(block)
            or f"## {source.topics[0].capitalize()}\n\n- Not known: {escape(source.credit)} did not answer."
        )
    draft.write(path, pages.with_facts(page, **{block: text}))
    error = attempt.error or (harvest and " ".join(harvest.warnings)) or None
    key = f"{listing}/{source.name}"
    tries = ((await draft.row(FETCHES, key) or {}).get("tries", 0) + 1) if error else 0
    draft.put(
        FETCHES,
        {
            "key": key,
            "listing": listing,
            "source": source.name,
            "at": ctx.at,
            "error": error,
            "tries": tries,
        },
    )
    await fetching.record(draft, attempt)
    return draft, harvest is not None
