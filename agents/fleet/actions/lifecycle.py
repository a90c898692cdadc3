"""Adding, stopping, moving and removing agents."""

import json
import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from agents.errors import BadInput, NotFound
from agents.fleet import provision, queue, registry, status, submit
from agents.fleet.action import Caller, Role, action, fleet_action
from agents.fleet.fleet import Fleet
from agents.fleet.status import Status
from agents.runtime.kind import Agent
from brain import requests, sessions
from brain.brain import Brain, Superseded
from brain.db import is_url
from brain.db.protocol import DatabaseError
from connectors.errors import ConnectorError


async def bear(
    caller: Caller,
    kind: str,
    name: str,
    *,
    parent: Agent | None = None,
    settings: Mapping[str, Any],
    args: Mapping[str, Any],
    brain: str | None = None,
    adopt: str | None = None,
) -> Status:
    """What each kind's `add` action calls. An agent that exists is left as it is, once its birth is finished."""
    fleet = caller.fleet
    if caller.remote and (brain or adopt):
        raise BadInput("A brain's address is given at the server, not from afar.")
    try:
        agent = await registry.find(fleet, f"{kind}/{registry.check_name(name)}")
    except NotFound:
        agent = Agent(secrets.token_hex(8), kind, name, "", parent.id if parent else None, settings)
        await _register(caller, agent, args, brain, adopt)
        agent = await registry.find(fleet, agent.ref)
    if not (await fleet.db.query("SELECT born FROM agents WHERE id = ?", (agent.id,)))[0]["born"]:
        await fleet.db.query(*queue.rebirth(agent.id))
        await submit.result(
            caller,
            (await queue.select(fleet, "agent = ? AND beat = ?", (agent.id, queue.BIRTH)))[0],
        )
    return (await status.read(fleet, agent.id))[0]


async def _register(
    caller: Caller, agent: Agent, args: Mapping[str, Any], brain: str | None, adopt: str | None
) -> None:
    from agents.fleet import schedule
    from agents.runtime import adoption

    fleet = caller.fleet
    key = queue.new_key()
    at = await submit.moment(caller.fleet)
    await provision.clear_stillborn(fleet)
    adopted = await adoption.read(provision.check_address(adopt)) if adopt else None
    agent, provider = (
        (replace(agent, brain=provision.check_address(brain)), None)
        if brain
        else await provision.create(fleet, agent)
    )
    promoted = await fleet.db.query(
        "SELECT skill, text FROM playbooks WHERE kind = ?", (agent.kind,)
    )
    args = {
        **args,
        "playbooks": {row["skill"]: row["text"] for row in promoted},
        "adopted": bool(adopted),
    }
    try:
        async with _new_brain(fleet, agent) as mind:
            await requests.make(mind, key, fleet.now(), args)
            if adopted:
                await adoption.store(mind, adopted, fleet.now())
    except Exception:
        if not brain:  # nothing will ever name what was made for it
            with suppress(DatabaseError, ConnectorError, OSError):
                await provision.destroy(fleet, agent, provider)
        raise
    place = None if is_url(agent.brain) else fleet.place
    row = (
        agent.id,
        agent.kind,
        agent.name,
        agent.brain,
        agent.parent,
        json.dumps(agent.settings),
        fleet.now(),
        place,
        provider,
    )
    try:
        await fleet.db.batch(
            [
                (
                    """INSERT INTO agents(id, kind, name, brain, parent, settings, created_at, place, provider)
                    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                    row,
                ),
                *(
                    schedule.arm(agent, beat, line, fleet.clock.now())
                    for beat, line in schedule.lines(fleet, agent).items()
                ),
                queue.insert(key, agent.id, queue.BIRTH, caller.name, at=at),
            ]
        )
    except DatabaseError as error:
        if "UNIQUE" not in str(error):
            raise
        # Either another process added the same name first, or this very write landed and its reply was lost.
        if not await registry.where(fleet, "brain = ?", (agent.brain,)):
            await provision.destroy(fleet, agent, provider)


@asynccontextmanager
async def _new_brain(fleet: Fleet, agent: Agent) -> AsyncIterator[Brain]:
    db = fleet.connect(agent, create=True)
    try:
        await provision.vacate(fleet, db)
        try:
            mind = await Brain.open(db, fleet.kind(agent.kind).migrations, create=True)
        except DatabaseError as error:
            if "fts5" in str(error).lower():
                raise BadInput(
                    f"{db.address} has no FTS5, which search needs. Use a libSQL database."
                ) from None
            raise
        await db.query("INSERT OR REPLACE INTO state VALUES ('agent', ?)", (json.dumps(agent.id),))
        yield mind
    finally:
        await db.close()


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
    return str((await submit.result(caller, await submit.beat(caller, agent, "wake")))["summary"])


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
    return str(
        (await submit.do(caller, agent, "move", {"to": provision.check_address(to)}, local=True))[
            "summary"
        ]
    )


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
