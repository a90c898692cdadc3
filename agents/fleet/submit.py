"""How actions put work on the queue and events in a brain."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from agents.clock import stamp
from agents.errors import BadInput, HomeZeroError
from agents.fleet import leases, queue, registry, waiting
from agents.fleet.action import Caller
from agents.fleet.fleet import Fleet
from agents.fleet.queue import Run
from agents.runtime.agent import Agent
from agents.runtime.kind import Args, Job, Result
from brain import events, requests
from brain.brain import Brain
from brain.db.protocol import DatabaseError
from brain.events import Event
from brain.serialize import from_json, to_stored

MOVE_SECONDS = 30
SIGNAL_GRACE_SECONDS = 10


async def moment(fleet: Fleet, agent: Agent | None = None) -> str | None:
    """The --now that a run would have, refused at once if it cannot be used."""
    if not fleet.clock.fixed:
        return None
    from agents.fleet.runner import check_time

    at = stamp(fleet.clock.fixed)
    last = []
    if agent:
        with suppress(
            DatabaseError
        ):  # the run checks again, and a brain that will not open fails that run alone
            async with fleet.brain(agent) as brain:
                last = await brain.db.query("SELECT at FROM commits ORDER BY id DESC LIMIT 1")
    check_time(at, last[0]["at"] if last else None, agent.ref if agent else "")
    return at


async def beat(caller: Caller, agent: Agent, name: str) -> Run:
    """Queue a run that takes no arguments. One that is queued already, or was cut short, serves instead."""
    fleet = caller.fleet
    await leases.reap(fleet)
    await fleet.db.batch(
        queue.join(agent.id, name, caller.name, queue.ASKED, at=await moment(fleet, agent))
    )
    found = await queue.select(fleet, "agent = ? AND beat = ?", (agent.id, name), 10)
    return next((run for run in reversed(found) if run.outcome == "queued"), found[0])


async def start(
    caller: Caller, agent: Agent, job: Job[Args, Result], args: Args, *, local: bool = False
) -> Run:
    """Queue a run with arguments. If `local`, it uses this machine's files."""
    fleet = caller.fleet
    key = queue.new_key()
    at = await moment(fleet, agent)

    async def request(brain: Brain) -> None:
        await requests.make(brain, key, fleet.now(), to_stored(args))
        if (await brain.db.query("SELECT moved FROM head"))[0]["moved"] and await _is_busy(
            fleet, agent
        ):
            raise DatabaseError("brain_moved")

    await _wherever(fleet, agent, request)
    await fleet.db.query(
        *queue.insert(
            key, agent.id, job.name, caller.name, at=at, place=fleet.place if local else None
        )
    )
    return (await queue.select(fleet, "key = ?", (key,)))[0]


async def wait(caller: Caller, run: Run, *, heavy: bool = False) -> Run:
    """Wait for a run, and return it as it ended. Raise its error unless it went well."""
    ended = await waiting.finish(caller.fleet, [run], caller.watch, here=heavy and caller.eager)
    if not ended:
        raise HomeZeroError(f"{run.agent} was removed before its {run.beat} finished.")
    run = ended[0]
    if run.outcome == "refused":
        raise BadInput((await _request(caller.fleet, run)).error)
    if run.outcome != "ok":
        how = "was stopped" if run.outcome == "stopped" else "failed"
        raise HomeZeroError(f"The {run.beat} of {run.agent} {how}: {run.summary}")
    return run


async def _request(fleet: Fleet, run: Run) -> requests.Request:
    async with fleet.brain(await registry.find(fleet, run.agent_id)) as brain:
        return await requests.get(brain, run.key)


async def do(
    caller: Caller, agent: Agent, job: Job[Args, Result], args: Args, *, local: bool = False
) -> Result:
    """Run a job, and return its result."""
    run = await wait(caller, await start(caller, agent, job, args, local=local), heavy=local)
    return from_json(job.result, (await _request(caller.fleet, run)).result)


async def signal(fleet: Fleet, agent: Agent, found: Sequence[Event], wakes: str) -> int:
    """Log events, and queue the beat that answers them. Returns how many were new."""
    # Queued first as well, so that a process killed just after the insert still leaves a run behind.
    await fleet.db.batch(
        queue.join(agent.id, wakes, "signal", queue.SIGNALLED, delay=SIGNAL_GRACE_SECONDS)
    )

    new = 0

    async def append(brain: Brain) -> None:
        nonlocal new
        new = max(new, await events.append(brain, found))

    await _wherever(fleet, agent, append)
    with suppress(DatabaseError):  # they are accepted, and the run queued above will answer them
        await fleet.db.batch(queue.join(agent.id, wakes, "signal", queue.SIGNALLED))
    return new


async def _is_busy(fleet: Fleet, agent: Agent) -> bool:
    """Whether a live worker has the agent, or has just moved it."""
    await leases.reap(fleet)
    moved = (await registry.find(fleet, agent.id)).brain != agent.brain
    return moved or bool(
        await queue.select(fleet, "agent = ? AND outcome = 'running'", (agent.id,))
    )


async def _wherever(fleet: Fleet, agent: Agent, write: Callable[[Brain], Awaitable[None]]) -> None:
    """Write to a brain, following it if it is being moved. The write may be made more than once."""
    deadline = time.monotonic() + MOVE_SECONDS
    while True:
        failure = None
        try:
            async with fleet.brain(agent) as brain:
                await write(brain)
        except DatabaseError as error:
            failure = error
        # A copy that the brain has left may be sealed, deleted or being filled again, so nothing it says counts.
        before = agent
        agent = await registry.find(fleet, agent.id)
        if agent.brain != before.brain:
            continue
        if failure is None:
            return
        if "brain_moved" not in str(failure):
            raise failure
        if time.monotonic() > deadline:
            raise HomeZeroError(
                f"{agent.ref} is being moved, so nothing was accepted. Try again shortly."
            )
        if not await _is_busy(fleet, agent):
            await _unseal(fleet, agent)
        await asyncio.sleep(0.05)


async def _unseal(fleet: Fleet, agent: Agent) -> None:
    """The mover stopped with the brain sealed. Finish its run if that can be done here; any other opens the brain."""
    here = "agent = ?1 AND beat = ?2 AND outcome = 'queued' AND coalesce(runs.place, ?3) IS ?3"
    if not (runs := await queue.select(fleet, here, (agent.id, "move", fleet.place))):
        await fleet.db.batch(queue.join(agent.id, "wake", "signal", queue.ASKED))
        runs = await queue.select(fleet, here, (agent.id, "wake", fleet.place))
    await waiting.finish(fleet, runs)
