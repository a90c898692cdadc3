"""Adding, stopping, moving and removing agents."""

from contextlib import suppress
from pathlib import Path

from agents.errors import BadInput, NotFound
from agents.fleet import moving, provision, queue, registry, submit
from agents.fleet.action import Caller, Role, action, fleet_action
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from brain import sessions
from brain.brain import Superseded
from brain.db.protocol import DatabaseError


async def halt(
    fleet: Fleet, agent: Agent, why: str, condition: str = "outcome = 'running'"
) -> None:
    """Replace the brain's token at once, so that the run in flight can land nothing more, then mark it stopped."""
    sql = "UPDATE agents SET token = max(token + 1, ?) WHERE id = ? RETURNING token"
    if not (rows := await fleet.db.query(sql, (queue.token_floor(), agent.id))):
        raise NotFound(f"{agent.ref} has just been removed.")
    token = rows[0]["token"]
    try:
        with suppress(Superseded):  # a later run has it already
            async with fleet.brain(agent) as brain:
                await brain.take(token)
    finally:
        await fleet.db.query(
            *queue.stop(
                f"agent = ? AND coalesce(token, 0) < ? AND ({condition})", (agent.id, token), why
            )
        )


async def _wake(caller: Caller, agent: Agent) -> str:
    await caller.fleet.db.query(*queue.rebirth(agent.id))
    run = await submit.wait(caller, await submit.beat(caller, agent, "wake"))
    return run.summary or ""


@action(Role.OPERATOR)
async def reboot(caller: Caller, agent: Agent) -> str:
    """Stop the run in flight, reload, and return what the agent says on waking."""
    await submit.moment(caller.fleet, agent)
    await halt(caller.fleet, agent, "stopped by a reboot")
    return await _wake(caller, agent)


@action(Role.OPERATOR)
async def wipe(caller: Caller, agent: Agent) -> str:
    """As reboot, and also end the session and drop queued runs. Pages, yearnings, skills and events stay."""
    await submit.moment(caller.fleet, agent)
    await halt(caller.fleet, agent, "stopped by a wipe", "outcome IN ('running', 'queued')")
    async with caller.fleet.brain(agent) as brain:
        await sessions.end(brain)
    return await _wake(caller, agent)


@action(Role.OPERATOR)
async def pause(caller: Caller, agent: Agent) -> None:
    """Nothing runs by itself until it is resumed. Signals are still accepted, and an operator's runs still run."""
    await caller.fleet.db.query("UPDATE agents SET paused = 1 WHERE id = ?", (agent.id,))


@action(Role.OPERATOR)
async def resume(caller: Caller, agent: Agent) -> None:
    await caller.fleet.db.query("UPDATE agents SET paused = 0 WHERE id = ?", (agent.id,))


@action(Role.OPERATOR)
async def remove(caller: Caller, agent: Agent) -> None:
    """Destroy its brain, and purge it from the board and the fleet."""
    fleet = caller.fleet
    if children := await registry.where(fleet, "parent = ?", (agent.id,)):
        raise BadInput(
            f"{', '.join(child.ref for child in children[:5])} depend on {agent.ref}. Remove them first."
        )
    await fleet.db.query("UPDATE agents SET paused = 1 WHERE id = ?", (agent.id,))
    with suppress(DatabaseError):  # a corrupt or missing brain can still be removed
        await halt(fleet, agent, "removed", "outcome IN ('running', 'queued')")
    provider = (await fleet.db.query("SELECT provider FROM agents WHERE id = ?", (agent.id,)))[0][
        "provider"
    ]
    await provision.destroy(fleet, agent, provider)
    await provision.clear_stillborn(fleet)
    await (await fleet.board()).purge(agent.id)
    purges = [f"DELETE FROM {table} WHERE agent = ?" for table in ("runs", "slots", "credentials")]
    await fleet.db.batch(
        [(sql, (agent.id,)) for sql in (*purges, "DELETE FROM agents WHERE id = ?")]
    )


@action(Role.OPERATOR, local=True)
async def move(caller: Caller, agent: Agent, to: str) -> str:
    args = moving.MoveArgs(provision.check_address(to))
    run = await submit.start(caller, agent, moving.job(caller.fleet), args, local=True)
    return (await submit.wait(caller, run, heavy=True)).summary or ""


@fleet_action(Role.OPERATOR, local=True)
async def backup(caller: Caller, folder: Path) -> int:
    from agents.fleet import backups

    return await backups.backup(caller.fleet, folder.absolute())


@fleet_action(Role.OPERATOR, local=True)
async def restore(caller: Caller, folder: Path) -> int:
    from agents.fleet import backups

    agents = await backups.restore(caller.fleet, folder.absolute())
    # Waking publishes what was still in an outbox, and finds the signals that came after the fleet was copied.
    await caller.fleet.db.batch(
        [s for agent in agents for s in queue.join(agent.id, "wake", caller.name, queue.SIGNALLED)]
    )
    return len(agents)
