"""Giving a new agent a brain and a row in the registry."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from agents.errors import BadInput
from agents.fleet import provision, queue, registry, submit
from agents.fleet.action import Caller
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from agents.runtime.kind import BirthArgs
from brain import requests
from brain.brain import Brain
from brain.db import is_url
from brain.db.protocol import DatabaseError
from brain.serialize import to_stored
from connectors.errors import ConnectorError


async def finish(caller: Caller, agent: Agent) -> None:
    fleet = caller.fleet
    if not (await fleet.db.query("SELECT born FROM agents WHERE id = ?", (agent.id,)))[0]["born"]:
        await fleet.db.query(*queue.rebirth(agent.id))
        await submit.wait(
            caller,
            (await queue.select(fleet, "agent = ? AND beat = ?", (agent.id, queue.BIRTH)))[0],
        )


async def register(
    caller: Caller, agent: Agent, birth: BirthArgs, brain: str | None, adopt: str | None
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
        **to_stored(birth),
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
