"""Rebooting, wiping, pausing and resuming an agent."""

from contextlib import suppress

from agents.fleet import queue, registry, stopping, submit
from agents.fleet.action import Caller, Role, action
from agents.fleet.storage import locating
from agents.runtime.agent import Agent
from agents.runtime.kind import WAKE
from brain import sessions
from brain.db.protocol import DatabaseError


async def _wake(caller: Caller, agent: Agent) -> str:
    await queue.retry_births(caller.fleet, agent)
    run = await submit.wait(caller, await submit.beat(caller, agent, WAKE))
    return run.summary or ""


@action(Role.OPERATOR)
async def reboot(caller: Caller, agent: Agent) -> str:
    """Stop the run in flight, reload, and return what the agent says on waking."""
    await submit.moment(caller.fleet, agent)
    await stopping.halt(caller.fleet, agent, "stopped by a reboot")
    return await _wake(caller, agent)


@action(Role.OPERATOR)
async def wipe(caller: Caller, agent: Agent) -> str:
    """Reboot, end the session and drop queued runs. Pages, yearnings, skills and events stay."""
    await submit.moment(caller.fleet, agent)
    await stopping.halt(caller.fleet, agent, "stopped by a wipe", queued_too=True)
    async with caller.fleet.brain(agent) as brain:
        await sessions.end(brain)
    return await _wake(caller, agent)


@action(Role.OPERATOR)
async def pause(caller: Caller, agent: Agent) -> None:
    """Run nothing by itself until resumed. Signals are accepted, and an operator's runs still run."""
    await _set_paused(caller, agent, True)


@action(Role.OPERATOR)
async def resume(caller: Caller, agent: Agent) -> None:
    await _set_paused(caller, agent, False)


async def _set_paused(caller: Caller, agent: Agent, paused: bool) -> None:
    await registry.set_paused(caller.fleet, agent, paused)
    with suppress(DatabaseError):  # an agent is often paused because its brain will not open
        await locating.record(caller.fleet, agent)
