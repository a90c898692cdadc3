"""How actions put work on the queue and events in a brain."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from agents.clock import check_time, stamp
from agents.errors import BadInput, HomeZeroError
from agents.fleet import allowance, dispatch, leases, queue, registry, waiting
from agents.fleet.action import Caller, Role
from agents.fleet.fleet import Fleet
from agents.fleet.queue import Run
from agents.runtime.agent import Agent
from agents.runtime.kind import MOVE, WAKE, Args, Job, Result
from brain import events, history, requests
from brain.brain import Brain
from brain.db.protocol import DatabaseError, Sealed
from brain.events import Event
from brain.serialize import from_json, to_stored

MOVE_SECONDS = 30
SIGNAL_GRACE_SECONDS = 10


async def moment(fleet: Fleet, agent: Agent | None = None) -> str | None:
    """Return the --now that a run would have, or refuse it at once if it cannot be used."""
    if not fleet.clock.fixed:
        return None
    at = stamp(fleet.clock.fixed)
    last_commit = None
    if agent:
        with suppress(DatabaseError):  # the run checks again, and such a brain fails that run alone
            async with fleet.brain(agent) as brain:
                last_commit = await history.last_commit_at(brain)
    check_time(at, last_commit, agent.ref if agent else "")
    return at


async def beat(caller: Caller, agent: Agent, name: str) -> Run:
    """Queue a run that takes no arguments. One that is queued, or was cut short, serves instead."""
    fleet = caller.fleet
    await leases.reap(fleet)
    await queue.request(
        fleet, agent.id, name, caller.name, queue.ASKED, at=await moment(fleet, agent)
    )
    found = await queue.of_beat(fleet, agent, name)
    return next((run for run in reversed(found) if run.outcome == "queued"), found[0])


async def start(
    caller: Caller, agent: Agent, job: Job[Args, Result], args: Args, *, local: bool = False
) -> Run:
    """Queue a run with arguments. If `local`, it uses this machine's files."""
    fleet = caller.fleet
    key = queue.new_key()
    at = await moment(fleet, agent)

    async def store_args(brain: Brain) -> None:
        await requests.make(brain, key, fleet.now(), to_stored(args))
        if await brain.is_sealed() and await _is_busy(fleet, agent):
            raise Sealed

    await _write_to_brain(fleet, agent, store_args)
    place = fleet.place if local else None
    statement = queue.insert(key, agent.id, job.name, caller.name, at=at, place=place)
    await fleet.db.batch([statement], repeatable=True)
    return await queue.by_key(fleet, key)


async def wait(caller: Caller, run: Run, *, heavy: bool = False) -> Run:
    """Wait for a run, and return it as it ended. Raise its error unless it went well."""
    ended = await waiting.finish(caller.fleet, [run], caller.watch, here=heavy and caller.eager)
    if not ended:
        raise HomeZeroError(f"{run.agent} was removed before its {run.beat} finished.")
    run = ended[0]
    if run.outcome == "refused":
        raise BadInput((await request_of(caller.fleet, run)).error)
    if run.outcome != "ok":
        how = "was stopped" if run.outcome == "stopped" else "failed"
        raise HomeZeroError(f"The {run.beat} of {run.agent} {how}: {run.summary}")
    return run


async def request_of(fleet: Fleet, run: Run) -> requests.Request:
    async with fleet.brain(await registry.find(fleet, run.agent_id)) as brain:
        return await requests.get(brain, run.key)


async def do(
    caller: Caller, agent: Agent, job: Job[Args, Result], args: Args, *, local: bool = False
) -> Result:
    """Run a job, and return its result."""
    run = await start(caller, agent, job, args, local=local)
    await wait(caller, run, heavy=local)
    return from_json(job.result, (await request_of(caller.fleet, run)).result)


async def signal(caller: Caller, agent: Agent, found: Sequence[Event], wakes: str) -> int:
    """Log events, and queue the beat that answers them. Return how many were new."""
    fleet = caller.fleet
    if caller.remote or caller.role is not Role.OPERATOR:
        await allowance.use(fleet, agent, found)
    # Queued first as well, so that a process killed just after the insert leaves a run behind.
    await queue.request(fleet, agent.id, wakes, "signal", delay=SIGNAL_GRACE_SECONDS)
    new = 0

    async def append(brain: Brain) -> None:
        nonlocal new
        new = max(new, await events.append(brain, found))

    await _write_to_brain(fleet, agent, append)
    with suppress(DatabaseError):  # they are accepted, and the run queued above will answer them
        await queue.request(fleet, agent.id, wakes, "signal")
    return new


async def _is_busy(fleet: Fleet, agent: Agent) -> bool:
    """Return whether a live worker has the agent, or has just moved it."""
    await leases.reap(fleet)
    has_moved = (await registry.find(fleet, agent.id)).brain != agent.brain
    return has_moved or any(run.agent_id == agent.id for run in await queue.running(fleet))


async def _write_to_brain(
    fleet: Fleet, agent: Agent, write: Callable[[Brain], Awaitable[None]]
) -> None:
    """Write to a brain, following it if it is being moved. The write may be made more than once."""
    deadline = time.monotonic() + MOVE_SECONDS
    while True:
        failure = None
        try:
            async with fleet.brain(agent) as brain:
                await write(brain)
        except DatabaseError as error:
            failure = error
        # A copy that the brain has left may be sealed, deleted or refilled: nothing it says counts.
        written_to = agent.brain
        agent = await registry.find(fleet, agent.id)
        if agent.brain != written_to:
            continue
        if failure is None:
            return
        if not isinstance(failure, Sealed):
            raise failure
        if time.monotonic() > deadline:
            raise HomeZeroError(
                f"{agent.ref} is being moved, so nothing was accepted. Try again shortly."
            )
        if not await _is_busy(fleet, agent):
            await _unseal(fleet, agent)
        await asyncio.sleep(0.05)


async def _unseal(fleet: Fleet, agent: Agent) -> None:
    """Open a brain that a stopped move left sealed, by finishing the move here or by waking it."""
    runs = [
        run for run in await dispatch.due(fleet) if (run.agent_id, run.beat) == (agent.id, MOVE)
    ]
    if not runs:
        await queue.request(fleet, agent.id, WAKE, "signal", queue.ASKED)
        runs = (await queue.of_beat(fleet, agent, WAKE))[:1]
    await waiting.finish(fleet, runs)
