"""Starting, watching and stopping runs, and the state of the fleet."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from agents.errors import BadInput, NotFound
from agents.fleet import leases, queue, registry, spend, submit, waiting
from agents.fleet import status as statuses
from agents.fleet.action import RULES, Caller, Role, action, fleet_action
from agents.fleet.queue import Run
from agents.fleet.status import Status
from agents.runtime.agent import Agent
from brain import requests
from brain.db.protocol import DatabaseError
from brain.db.tables import AMONG

TICK_ROUNDS = 4  # signals may never stop coming, but a tick ends


@dataclass(frozen=True)
class Overview:
    now: str
    simulated: bool  # this is the demo, on its own clock
    daemons: int
    model: str | None  # a live daemon's, if it has one
    tokens_today: int
    token_budget: int
    dollars_today: float | None


@dataclass(frozen=True, slots=True)
class Audited:
    id: int
    at: str
    who: str
    role: str
    action: str
    agent: str | None
    allowed: bool


@fleet_action(Role.VIEWER)
async def status(caller: Caller, agent: str | None = None) -> list[Status]:
    return await statuses.read(
        caller.fleet, (await registry.find(caller.fleet, agent)).id if agent else None
    )


@fleet_action(Role.VIEWER)
async def overview(caller: Caller) -> Overview:
    fleet = caller.fleet
    alive = await leases.daemons(fleet)
    today = next(
        (day for day in await spend.by_day(fleet, days=1) if day.day == spend.today()),
        spend.Day("", 0, None),
    )
    model = next((lease.model for lease in alive if lease.model), None)
    budget = fleet.config.budget.fleet_daily_tokens
    return Overview(
        fleet.now(),
        bool(fleet.clock.simulated),
        len(alive),
        model,
        today.tokens,
        budget,
        today.dollars,
    )


@fleet_action(Role.VIEWER)
async def runs(caller: Caller, agent: str | None = None, limit: int = 200) -> list[Run]:
    """Newest first."""
    if agent:
        return await queue.select(
            caller.fleet, "agent = ?", ((await registry.find(caller.fleet, agent)).id,), limit
        )
    return await queue.select(caller.fleet, limit=limit)


@fleet_action(Role.VIEWER)
async def spending(caller: Caller, agent: str | None = None) -> list[spend.Day]:
    return await spend.by_day(
        caller.fleet, (await registry.find(caller.fleet, agent)).id if agent else None
    )


@fleet_action(Role.VIEWER)
async def audit(caller: Caller, limit: int = 200, agent: str | None = None) -> list[Audited]:
    """Newest first. `agent` is a kind/name."""
    sql = "SELECT * FROM audit WHERE ?1 IS NULL OR agent = ?1 ORDER BY id DESC LIMIT ?2"
    rows = await caller.fleet.db.query(sql, (agent, limit))
    return [replace(Audited(**row), allowed=bool(row["allowed"])) for row in rows]


@action(Role.VIEWER)
async def upcoming(caller: Caller, agent: Agent) -> dict[str, str]:
    """When each scheduled beat is next due, soonest first."""
    sql = "SELECT beat, next_at FROM slots WHERE agent = ? ORDER BY next_at"
    return {row["beat"]: row["next_at"] for row in await caller.fleet.db.query(sql, (agent.id,))}


@action(Role.VIEWER)
async def beats(caller: Caller, agent: Agent) -> list[str]:
    return list(caller.fleet.kind(agent.kind).beats)


def _check_beat(caller: Caller, agent: Agent, beat: str) -> None:
    if beat not in (known := caller.fleet.kind(agent.kind).beats):
        raise BadInput(f"{agent.ref} has no beat {beat[:40]!r}. Its beats: {', '.join(known)}.")


@action(Role.OPERATOR)
async def start_beat(caller: Caller, agent: Agent, beat: str) -> Run:
    """Queue it, and return at once."""
    _check_beat(caller, agent, beat)
    return await submit.beat(caller, agent, beat)


async def run_beat(caller: Caller, agents: str, beat: str) -> list[Run]:
    """Run a beat on every agent that a name or glob matches, and wait for them."""
    if RULES[start_beat].refusal(caller):  # before any agent is named to them
        return [await start_beat(caller, agents, beat)]
    found = await registry.matching(caller.fleet, agents)
    # `'*'` with a beat that only one kind has means the agents of that kind.
    found = [agent for agent in found if beat in caller.fleet.kind(agent.kind).beats] or found
    here = "id = ?1 AND coalesce(place, ?2) IS ?2"
    if len(found) == 1 and await registry.where(
        caller.fleet, here, (found[0].id, caller.fleet.place)
    ):
        async with caller.fleet.brain(
            found[0]
        ):  # so that a brain which cannot be opened is an error, not a failed run
            pass
    ended = []
    for wave in ([a for a in found if not a.parent], [a for a in found if a.parent]):
        ended += await wait(caller, [await start_beat(caller, agent.id, beat) for agent in wave])
    return ended


@fleet_action(Role.VIEWER)
async def wait(caller: Caller, started: Sequence[Run]) -> list[Run]:
    """Wait for runs. A refused one gets its reason, which only its brain holds, as its summary."""
    ended = await waiting.finish(caller.fleet, started, caller.watch) if started else []
    for number, run in enumerate(ended):
        if run.outcome == "refused":
            with suppress(DatabaseError):  # its brain may be a file on another machine
                async with caller.fleet.brain(
                    await registry.find(caller.fleet, run.agent_id)
                ) as brain:
                    ended[number] = replace(run, summary=(await requests.get(brain, run.key)).error)
        elif not run.ended:
            ended[number] = replace(run, outcome="failed")
    return ended


@fleet_action(Role.OPERATOR)
async def tick(caller: Caller) -> list[Run]:
    """Run whatever is due, and whatever that makes due."""
    from agents.fleet import schedule

    fleet = caller.fleet
    at = await submit.moment(caller.fleet)
    await leases.reap(fleet)
    await schedule.enqueue_due(fleet)
    await schedule.expire(fleet)
    # A run held back only for a stagger, or for a signal that was being logged, is due too.
    held = "UPDATE runs SET not_before = 0 WHERE outcome = 'queued' AND NOT failures AND not_before > ?"
    await fleet.db.batch([queue.rebirth(), (held, (time.time(),))])
    due = f"""{queue.QUEUED} AND not_before <= ?1 AND (NOT paused OR priority = {queue.ASKED})
        AND coalesce(runs.place, agents.place, ?2) IS ?2 AND (born OR agent IN (
            SELECT agent FROM runs WHERE beat = '{queue.BIRTH}' AND outcome = 'queued'))"""
    ended: dict[int, Run] = {}
    for _ in range(TICK_ROUNDS):
        fresh = [
            run
            for run in await queue.select(fleet, due, (time.time(), fleet.place))
            if run.run not in ended
        ]
        if not fresh:
            break
        if at:  # only on what runs now: a run that is left for later would by then be refused
            sql = f"UPDATE runs SET at = ? WHERE (at IS NULL OR priority > {queue.ASKED}) AND id {AMONG}"
            await fleet.db.query(sql, (at, json.dumps([run.run for run in fresh])))
        ended |= {run.run: run for run in await wait(caller, fresh[::-1])}
    parents = {agent.id for agent in await registry.where(fleet, "parent IS NULL")}
    return sorted(ended.values(), key=lambda run: (run.agent_id not in parents, run.run))


async def _find(caller: Caller, agent: Agent, run: int) -> Run:
    for found in await queue.select(caller.fleet, "runs.id = ? AND agent = ?", (run, agent.id)):
        return found
    raise NotFound(f"{agent.ref} has no run {run}. `homezero runs` lists them.")


@action(Role.OPERATOR)
async def cancel(caller: Caller, agent: Agent, run: int) -> None:
    """What it has already committed stays."""
    from agents.fleet.actions.lifecycle import halt

    found = await _find(caller, agent, run)
    why = f"cancelled by {caller.name}"
    if found.ended or found.beat == queue.BIRTH:
        raise BadInput(
            f"Run {run} has already ended."
            if found.ended
            else "A birth is not cancelled. Remove the agent."
        )
    await caller.fleet.db.query(*queue.stop("id = ? AND outcome = 'queued'", (run,), why))
    if (await _find(caller, agent, run)).outcome == "running":
        await halt(caller.fleet, agent, why)
        await submit.beat(caller, agent, "wake")  # which indexes and publishes what had landed


@action(Role.OPERATOR)
async def retry(caller: Caller, agent: Agent, run: int) -> Run:
    """Queue a failed or stopped run again. It takes up from its last commit."""
    if (await _find(caller, agent, run)).outcome not in ("failed", "stopped"):
        raise BadInput(f"Run {run} neither failed nor was stopped, so there is nothing to retry.")
    sql = """UPDATE runs SET outcome = 'queued', by = ?, priority = ?, not_before = 0, attempts = 0, at = NULL,
        ended = NULL WHERE id = ?"""
    await caller.fleet.db.query(sql, (caller.name, queue.ASKED, run))
    return await _find(caller, agent, run)
