"""What a caller may do to a market."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from agents.board import catalogue
from agents.errors import BadInput
from agents.fleet import submit
from agents.fleet.action import Caller, Role, action
from agents.fleet.actions import adding, boards
from agents.fleet.status import Status
from agents.market import board, fetching, ingest, parcels
from agents.market.beats import drain, importing
from agents.market.merging import area_of
from agents.market.tables import LISTINGS, MIGRATIONS, SALES, SOURCES
from agents.runtime.agent import Agent
from brain.brain import Brain
from brain.db.protocol import Row
from brain.db.tables import scan
from brain.draft import Draft
from connectors import sources as every_source
from connectors.errors import ConnectorError, UnreadableFile
from connectors.source import Source

_SHOWN = (
    "listing",
    "title",
    "address",
    "ask",
    "type",
    "beds",
    "baths",
    "sqft",
    "lot_sqft",
    "year_built",
    "lat",
    "lon",
    "url",
    "page",
)


@dataclass(frozen=True)
class SourceState:
    source: str
    tier: int
    state: str  # off, needs a key, not yet tried, working, failing or blocked
    calls: int
    last_error: str | None


@action(Role.OPERATOR, kind="market", local=True)
async def import_files(
    caller: Caller,
    agent: Agent,
    paths: Sequence[Path],
    *,
    as_of: date | None = None,
    complete: bool = False,
    mapping: Mapping[str, str] | None = None,
    dry_run: bool = False,
) -> dict[str, Any]:
    """Every file is read before any goes in, so one bad file changes nothing. Counts are summed over the files."""
    if complete and len(paths) > 1:
        raise BadInput(
            "--complete takes one file that holds every home for sale. Join these, or leave it out."
        )
    today = caller.fleet.clock.now().date()
    reports = []
    try:
        files = [await asyncio.to_thread(importing.parse, path, mapping or {}) for path in paths]
    except UnreadableFile as error:
        raise BadInput(str(error)) from None
    async with caller.fleet.brain(agent, MIGRATIONS) as brain:
        plans = [await importing.plan(brain, parsed, as_of, complete, today) for parsed in files]
        for parsed, (intake, repeated) in zip(files, plans, strict=True):
            if dry_run:
                await _rehearse(brain, parsed, intake, repeated)
                reports.append(importing.report(parsed.export, intake))
    for path, parsed in () if dry_run else zip(paths, files, strict=True):
        args = importing.ImportArgs(path.absolute(), mapping or {}, parsed.digest, as_of, complete)
        importing.checked[parsed.digest] = parsed
        try:
            reports.append(await submit.do(caller, agent, importing.IMPORT, args, local=True))
        finally:
            importing.checked.pop(parsed.digest, None)
    named = list(zip((path.name for path in paths), reports, strict=True))
    return {
        "format": ", ".join(dict.fromkeys(report["format"] for report in reports)),
        "as_of": max(report["as_of"] for report in reports),
        **{
            name: sum(report[name] for report in reports)
            for name in ("rows", "listings", "sales", "parcels", "new", "changed")
        },
        "skipped": [
            skipped | {"file": name} for name, report in named for skipped in report["skipped"]
        ],
        "warnings": [
            f"{name}: {warning}" for name, report in named for warning in report["warnings"]
        ],
    }


async def _rehearse(
    brain: Brain, parsed: importing.Parsed, intake: ingest.Intake, repeated: bool
) -> None:
    """Count what an import would do, in drafts that are never committed."""
    if not repeated:
        intake.new, intake.changed = await parcels.store(
            Draft(brain, "", ""), parsed.export.harvest.parcels
        )
        for part in ingest.parts(parsed.export.harvest):
            await ingest.stage(Draft(brain, "", ""), part, intake)


@action(Role.VIEWER, kind="market")
async def listings(caller: Caller, agent: Agent, *, sold: bool = False) -> list[Row]:
    """Rows of `listings`, whatever their status; or of `sales`."""
    today = caller.fleet.clock.now().date()
    table = SALES if sold else LISTINGS
    on_parcel = f"""(SELECT address FROM parcel_listings JOIN parcels USING (parcel)
        WHERE listing = {table.name}.listing)"""
    own = (
        "price AS sold_price, 'sold' AS status, NULL AS status_on, caveat"
        if sold
        else "sold_price, status, status_on, estimate"
    )
    columns = f"{', '.join(_SHOWN)}, sold_on, area, zip, city, listed_on, {own}, {on_parcel} AS parcel_address"
    async with caller.fleet.brain(agent, MIGRATIONS) as brain:
        rows = [row async for part in scan(brain.db, table.name, columns) for row in part]
    for row in rows:
        row["status"], row["area"] = (
            catalogue.status_on(row["status"], row.pop("status_on"), today),
            area_of(row),
        )
        row["address"] = next(filter(None, (row["address"], row.pop("parcel_address"))), None)
    return rows


async def _lacking(caller: Caller, brain: Brain, built: Iterable[Source]) -> dict[str, str]:
    """A remote console's process is given no keys, so it goes by what the last sweep found."""
    return (
        dict(await brain.state(fetching.LACKING, {})) if caller.remote else fetching.lacking(built)
    )


@action(Role.VIEWER, kind="market")
async def sources(caller: Caller, agent: Agent) -> list[SourceState]:
    built = {
        source.name: source
        for source in await asyncio.to_thread(fetching.build, caller.fleet.config, agent)
    }
    async with caller.fleet.brain(agent, MIGRATIONS) as brain:
        states = await SOURCES.load(brain.db, every_source.TIERS)
        lacking = await _lacking(caller, brain, built.values())
    found = []
    for name, tier in every_source.TIERS.items():
        row = states.get(name, {})
        needs = lacking.get(name)
        if name not in built or needs or not row:
            state = "off" if name not in built else "needs a key" if needs else "not yet tried"
        else:
            state = (
                "working"
                if row["worked_at"] == row["tried_at"]
                else "blocked"
                if row["blocked"]
                else "failing"
            )
        found.append(SourceState(name, tier, state, row.get("calls", 0), needs or row.get("error")))
    return found


@action(Role.OPERATOR, kind="market", local=True)
async def probe(caller: Caller, agent: Agent) -> dict[str, str | None]:
    """Try each source that is switched on with one free request. None means that it answered."""
    results: dict[str, str | None] = {}
    if switched_on := fetching.build(caller.fleet.config, agent):
        async with fetching.client(caller.fleet.config) as web:
            for source in switched_on:
                try:
                    if not (needs := source.needs()):
                        await source.probe(web)
                    results[source.name] = needs
                except ConnectorError as error:
                    results[source.name] = str(error)
    return results


@action(Role.VIEWER, kind="market")
async def tier_two_queue(caller: Caller, agent: Agent) -> list[Row]:
    """The homes that the next drains will take: `listing`, `title`, `page` and the `sources` still to be asked."""
    fleet = caller.fleet
    built = await asyncio.to_thread(fetching.build, fleet.config, agent, 2)
    async with fleet.brain(agent, MIGRATIONS) as brain:
        lacking = await _lacking(caller, brain, built)
        names = [source.name for source in built if source.name not in lacking]
        homes = await drain.waiting(brain, await fleet.board(), agent.id, names, fleet.clock.now())
    return [
        {name: home.row[name] for name in ("listing", "title", "page")} | {"sources": home.sources}
        for home in homes
    ]


async def add_market(
    caller: Caller,
    name: str,
    *,
    tz: str | None = None,
    brain: str | None = None,
    adopt: str | None = None,
    simulated: bool = False,
    **options: adding.Given,
) -> Status:
    """Add a market, with the options that `birth.OPTIONS` lists."""
    added = await adding.add(
        caller, f"market/{name}", options, tz=tz, brain=brain, adopt=adopt, simulated=simulated
    )
    return added.status


@action(Role.VIEWER, kind="market")
async def market_board(caller: Caller, agent: Agent) -> board.MarketBoard:
    return await board.show(await boards.request(caller, agent))
