"""What a caller may see of a market's sources, and do to them."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agents.errors import BadInput
from agents.fleet import submit
from agents.fleet.action import Caller, Role, action
from agents.market import fetching, lookups
from agents.market.beats import drain, retrying
from agents.market.fetching import Record
from agents.market.tables import LISTINGS, MIGRATIONS
from agents.runtime.agent import Agent
from agents.runtime.sources import client, switched_on
from brain.brain import Brain
from connectors.errors import ConnectorError

if TYPE_CHECKING:
    from connectors.source import AnySource


@dataclass(frozen=True)
class SourceState:
    source: str
    tier: int
    state: str  # off, needs a key, not yet tried, working, failing or blocked
    calls: int
    last_error: str | None
    gives: str
    found: str | None  # by its last fetch that worked
    newest: str | None  # the latest date in its data
    worked_at: str | None
    tried_at: str | None
    resting_until: str | None  # since it blocked us


@dataclass(frozen=True)
class QueuedHome:
    listing: str
    title: str
    page: str
    sources: list[str]  # those still to be asked
    error: str | None = None  # of a source that failed on it
    retry_at: str | None = None  # None if the next drain can take it


async def _built(caller: Caller, agent: Agent, tier: int | None = None) -> list["AnySource"]:
    return await asyncio.to_thread(switched_on, caller.fleet.config, agent, tier)


async def _lacking(caller: Caller, brain: Brain, built: Iterable["AnySource"]) -> dict[str, str]:
    if caller.remote:  # its process is given no keys, so it goes by what the last sweep found
        return dict(await brain.state(fetching.LACKING, {}))
    return fetching.lacking(built)


def _every_source() -> list[type["AnySource"]]:
    from connectors.sources.registry import SOURCES

    return list(SOURCES.values())


@action(Role.VIEWER, kind="market")
async def sources(caller: Caller, agent: Agent) -> list[SourceState]:
    """List every source, with how it is doing in this market."""
    every_source = await asyncio.to_thread(_every_source)
    built = {source.name: source for source in await _built(caller, agent)}
    async with caller.fleet.brain(agent, MIGRATIONS) as brain:
        records = await fetching.records(brain, (source.name for source in every_source))
        lacking = await _lacking(caller, brain, built.values())
    now = caller.fleet.clock.now()
    found = []
    for source in every_source:
        record = records[source.name]
        needs = lacking.get(source.name)
        state = SourceState(
            source=source.name,
            tier=source.tier,
            state=_state(record, needs) if source.name in built else "off",
            calls=record.calls,
            last_error=needs or record.error,
            gives=source.gives,
            found=record.found,
            newest=record.newest,
            worked_at=record.worked_at,
            tried_at=record.tried_at,
            resting_until=record.rests_until if record.is_resting(now) else None,
        )
        found.append(state)
    return found


def _state(record: Record, needs: str | None) -> str:
    if needs:
        return "needs a key"
    if record.tried_at is None:
        return "not yet tried"
    if not record.has_failed:
        return "working"
    return "blocked" if record.blocked else "failing"


@action(Role.OPERATOR, kind="market")
async def retry_sources(
    caller: Caller, agent: Agent, names: Sequence[str] = ()
) -> list[SourceState]:
    """End these sources' rests and try them now. With no names, take each that has failed."""
    states = {each.source: each for each in await sources(caller, agent.id)}
    for name in names:
        if name not in states:
            raise BadInput(f"There is no source {name[:40]!r}. They are {', '.join(states)}.")
        if states[name].state == "off":
            table = f"[markets.{agent.name}.sources.{name}]"
            raise BadInput(f"The {name} source is off. Switch it on in the config, with {table}.")
        if states[name].state == "needs a key":
            raise BadInput(f"The {name} source cannot run yet. {states[name].last_error}")
    failed = [name for name, each in states.items() if each.state in ("failing", "blocked")]
    wanted = tuple(names or failed)
    if wanted:
        run = await submit.start(caller, agent, retrying.JOB, retrying.RetryArgs(wanted))
        await submit.wait(caller, run)
    return [each for each in await sources(caller, agent.id) if each.source in wanted]


@action(Role.OPERATOR, kind="market", local=True)
async def probe(caller: Caller, agent: Agent) -> dict[str, str | None]:
    """Try each source that is switched on with one free request. None means that it answered."""
    built = await _built(caller, agent)
    answers = await asyncio.gather(*(_probe(caller, source) for source in built))
    return {source.name: answer for source, answer in zip(built, answers, strict=True)}


async def _probe(caller: Caller, source: "AnySource") -> str | None:
    try:
        source.check_needs()
        async with client(caller.fleet.config) as web:
            await source.probe(web)
    except ConnectorError as error:
        return str(error)
    return None


@action(Role.VIEWER, kind="market")
async def tier_two_queue(caller: Caller, agent: Agent) -> list[QueuedHome]:
    """List the homes that the next drains will take, and then those that wait for a retry."""
    fleet = caller.fleet
    built = await _built(caller, agent, 2)
    async with fleet.brain(agent, MIGRATIONS) as brain:
        lacking = await _lacking(caller, brain, built)
        names = [source.name for source in built if source.name not in lacking]
        homes = await drain.waiting(brain, await fleet.board(), agent.id, names, fleet.clock.now())
        failures = await lookups.to_retry(brain, names)
        rows = await LISTINGS.load(brain.db, failures)
    queued = {}
    for home in homes:
        listing = home.row["listing"]
        error = failures[listing][0].error if listing in failures else None
        queued[listing] = QueuedHome(
            listing, home.row["title"], home.row["page"], home.sources, error
        )
    for listing, row in rows.items():
        if listing not in queued and row["status"] != "sold":
            first = failures[listing][0]
            failed = [each.source for each in failures[listing]]
            queued[listing] = QueuedHome(
                listing, row["title"], row["page"], failed, first.error, first.retry_at
            )
    return list(queued.values())
