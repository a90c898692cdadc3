"""Starting, watching and stopping runs, and the state of the fleet."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from agents.errors import BadInput, NotFound
from agents.fleet import audit as audit_log
from agents.fleet import (
    dispatch,
    leases,
    queue,
    registry,
    schedule,
    spend,
    stopping,
    submit,
    waiting,
)
from agents.fleet import health as fleet_health
from agents.fleet.action import RULES, Caller, Role, action, fleet_action
from agents.fleet.audit import Audited
from agents.fleet.health import Health
from agents.fleet.queue import Run
from agents.fleet.status import Status
from agents.runtime.agent import Agent
from agents.runtime.kind import BIRTH, WAKE
from brain.db.protocol import DatabaseError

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


async def _maybe(caller: Caller, name: str | None) -> Agent | None:
    return await registry.find(caller.fleet, name) if name else None


@fleet_action(Role.VIEWER)
async def status(caller: Caller, agent: str | None = None) -> list[Status]:
    return (await health(caller, agent)).agents


@fleet_action(Role.VIEWER)
async def health(caller: Caller, agent: str | None = None) -> Health:
    """Return every problem once, worst first, with each agent's status."""
    return await fleet_health.read(caller.fleet, await _maybe(caller, agent))


@fleet_action(Role.VIEWER)
async def overview(caller: Caller) -> Overview:
    fleet = caller.fleet
    alive = await leases.daemons(fleet)
    latest = await spend.by_day(fleet, days=1)
    today = next((day for day in latest if day.day == spend.today()), spend.Day("", 0, None))
    return Overview(
        now=fleet.now(),
        simulated=bool(fleet.clock.simulated),
        daemons=len(alive),
        model=next((lease.model for lease in alive if lease.model), None),
        tokens_today=today.tokens,
        token_budget=fleet.config.budget.fleet_daily_tokens,
        dollars_today=today.dollars,
    )


@fleet_action(Role.VIEWER)
async def runs(caller: Caller, agent: str | None = None, limit: int = 200) -> list[Run]:
    """Return runs, newest first."""
    return await queue.latest(caller.fleet, await _maybe(caller, agent), limit)


@fleet_action(Role.VIEWER)
async def spending(caller: Caller, agent: str | None = None) -> list[spend.Day]:
    only = await _maybe(caller, agent)
    return await spend.by_day(caller.fleet, only.id if only else None)


@fleet_action(Role.VIEWER)
async def audit(caller: Caller, limit: int = 200, agent: str | None = None) -> list[Audited]:
    """Return the audit log, newest first. `agent` is a kind/name."""
    return await audit_log.latest(caller.fleet, limit, agent)


@action(Role.VIEWER)
async def upcoming(caller: Caller, agent: Agent) -> dict[str, str]:
    """Return when each scheduled beat is next due, soonest first."""
    return await schedule.upcoming(caller.fleet, agent)


@action(Role.VIEWER)
async def beats(caller: Caller, agent: Agent) -> list[str]:
    return list(caller.fleet.kind(agent.kind).beats)


@action(Role.OPERATOR)
async def start_beat(caller: Caller, agent: Agent, beat: str) -> Run:
    """Queue a beat, and return at once."""
    known = caller.fleet.kind(agent.kind).beats
    if beat not in known:
        raise BadInput(f"{agent.ref} has no beat {beat[:40]!r}. Its beats: {', '.join(known)}.")
    return await submit.beat(caller, agent, beat)


async def run_beat(caller: Caller, agents: str, beat: str) -> list[Run]:
    """Run a beat on every agent that a name or glob matches, parents first, and wait for them."""
    fleet = caller.fleet
    if RULES[start_beat].refusal(caller):  # before any agent is named to them
        return [await start_beat(caller, agents, beat)]
    found = await registry.matching(fleet, agents)
    # `'*'` with a beat that only one kind has means the agents of that kind.
    found = [agent for agent in found if beat in fleet.kind(agent.kind).beats] or found
    if len(found) == 1 and await registry.is_within_reach(fleet, found[0]):
        async with fleet.brain(found[0]):  # so that one which will not open is a plain error
            pass
    parents = [agent for agent in found if not agent.parent]
    children = [agent for agent in found if agent.parent]
    ended = []
    for wave in (parents, children):
        ended += await wait(caller, [await start_beat(caller, agent.id, beat) for agent in wave])
    return ended


@fleet_action(Role.VIEWER)
async def wait(caller: Caller, started: Sequence[Run]) -> list[Run]:
    """Wait for runs. One that cannot go on counts as failed."""
    ended = await waiting.finish(caller.fleet, started, caller.watch) if started else []
    return [await _explained(caller, run) for run in ended]


async def _explained(caller: Caller, run: Run) -> Run:
    """Give a refused run its reason, which only its brain holds, as its summary."""
    if not run.ended:
        return replace(run, outcome="failed")
    if run.outcome == "refused":
        with suppress(DatabaseError):  # its brain may be a file on another machine
            return replace(run, summary=(await submit.request_of(caller.fleet, run)).error)
    return run


@fleet_action(Role.OPERATOR)
async def tick(caller: Caller) -> list[Run]:
    """Run whatever is due, and whatever that makes due."""
    from agents.fleet import upkeep, watching  # which `status` should not pay to import

    fleet = caller.fleet
    at = await submit.moment(fleet)
    await leases.reap(fleet)
    if not await leases.daemons(fleet):
        await leases.expect_daemon(fleet, False)  # it is run by ticks now
    await upkeep.tidy(fleet)
    await schedule.enqueue_due(fleet)
    await watching.look(fleet)
    await queue.retry_births(fleet)
    await queue.end_delays(fleet)
    ended: dict[int, Run] = {}
    for _ in range(TICK_ROUNDS):
        fresh = [run for run in await dispatch.due(fleet) if run.run not in ended]
        if not fresh:
            break
        if at:  # only on what runs now: a run that is left for later would by then be refused
            await queue.set_time(fleet, fresh, at)
        ended |= {run.run: run for run in await wait(caller, fresh)}
    await upkeep.back_up(fleet)
    await upkeep.notify(fleet)
    children = {agent.id for agent in await registry.everyone(fleet) if agent.parent}
    return sorted(ended.values(), key=lambda run: (run.agent_id in children, run.run))


async def _find(caller: Caller, agent: Agent, run: int) -> Run:
    for found in await queue.by_id(caller.fleet, [run]):
        if found.agent_id == agent.id:
            return found
    raise NotFound(f"{agent.ref} has no run {run}. `homezero runs` lists them.")


@action(Role.OPERATOR)
async def cancel(caller: Caller, agent: Agent, run: int) -> None:
    """Stop a run. What it has already committed stays."""
    found = await _find(caller, agent, run)
    if found.ended:
        raise BadInput(f"Run {run} has already ended.")
    if found.beat == BIRTH:
        raise BadInput("A birth cannot be canceled. Remove the agent.")
    why = f"canceled by {caller.name}"
    await queue.stop_if_queued(caller.fleet, found, why)
    if (await _find(caller, agent, run)).outcome == "running":
        await stopping.halt(caller.fleet, agent, why)
        await submit.beat(caller, agent, WAKE)  # which indexes and publishes what had landed


@action(Role.OPERATOR)
async def retry(caller: Caller, agent: Agent, run: int) -> Run:
    """Queue a failed or stopped run again. It takes up from its last commit."""
    found = await _find(caller, agent, run)
    if found.outcome not in ("failed", "stopped"):
        raise BadInput(f"Run {run} neither failed nor was stopped, so there is nothing to retry.")
    await queue.retry(caller.fleet, found, caller.name)
    return await _find(caller, agent, run)
