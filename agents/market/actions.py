"""What a caller may do to a market."""

import asyncio
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

from agents.errors import BadInput
from agents.fleet import board_request, submit
from agents.fleet.action import Caller, Role, action
from agents.fleet.actions import adding
from agents.fleet.status import Status
from agents.market import board, rehearsal, reports
from agents.market.beats import importing
from agents.market.beats.importing import ImportArgs
from agents.market.intake import storing
from agents.market.listings import ListingRow, of_every_status, sales
from agents.market.observed.log import Log
from agents.market.reports import ImportReport, LoggedImport, Undone
from agents.market.tables import MIGRATIONS
from agents.runtime.agent import Agent
from connectors.errors import UnreadableFile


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
    force: bool = False,
) -> ImportReport:
    """Import files. All are checked before any goes in, so one bad file changes nothing."""
    if complete and len(paths) > 1:
        raise BadInput(
            "--complete takes one file that holds every home for sale. Join these, or leave it out."
        )
    today = caller.fleet.clock.now().date()
    files = []
    for path in paths:
        try:
            parsed = await asyncio.to_thread(importing.parse, path, mapping or {}, today)
        except UnreadableFile as error:
            raise BadInput(str(error)) from None
        args = ImportArgs(path.absolute(), mapping or {}, parsed.reading, as_of, complete, force)
        files.append((parsed, args))
    deliveries = [importing.delivery_of(parsed, args) for parsed, args in files]

    async with caller.fleet.brain(agent, MIGRATIONS) as brain:
        work = rehearsal.workspace(caller.fleet, agent, brain)
        await storing.check(work, deliveries)
        if dry_run:
            receipts = await rehearsal.rehearse(work, deliveries)
            return reports.combined(
                [
                    reports.of_file(args.path.name, parsed.export, receipt)
                    for (parsed, args), receipt in zip(files, receipts, strict=True)
                ]
            )
    done = []
    for parsed, args in files:
        importing.checked[parsed.reading] = parsed
        try:
            done.append(await submit.do(caller, agent, importing.IMPORT, args, local=True))
        finally:
            importing.checked.pop(parsed.reading, None)
    return reports.combined(done)


@action(Role.VIEWER, kind="market")
async def imports(caller: Caller, agent: Agent) -> list[LoggedImport]:
    """List a market's imports and sweeps, newest first."""
    async with caller.fleet.brain(agent, MIGRATIONS) as brain:
        log = await Log.load(brain)
    return [reports.logged(entry, log) for entry in reversed(log.imports.values())]


@action(Role.OPERATOR, kind="market")
async def undo_import(
    caller: Caller, agent: Agent, number: int, reason: str | None = None
) -> Undone:
    """Take back one import or sweep, whichever came after it."""
    return await submit.do(caller, agent, importing.UNDO_IMPORT, importing.UndoArgs(number, reason))


@action(Role.VIEWER, kind="market")
async def listings(caller: Caller, agent: Agent, *, sold: bool = False) -> list[ListingRow]:
    """List a market's listings, whatever their status; or its sales."""
    async with caller.fleet.brain(agent, MIGRATIONS) as brain:
        if sold:
            return await sales(brain)
        return await of_every_status(brain, caller.fleet.clock.now().date())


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
    return await board.show(await board_request.for_agent(caller.fleet, agent))
