"""Giving a new agent a brain and a row in the registry, and seeing its birth through."""

from contextlib import suppress
from dataclasses import replace

from agents.errors import BadInput
from agents.fleet import playbooks, queue, registry, schedule, submit
from agents.fleet.action import Caller
from agents.fleet.fleet import Fleet
from agents.fleet.registry import Copy, Registration
from agents.fleet.storage import databases, locating, provision, removal
from agents.runtime.agent import Agent
from agents.runtime.kind import BIRTH, BirthArgs
from agents.runtime.transfer import adoption
from brain import requests
from brain.brain import Brain
from brain.db import labels
from brain.db.protocol import Database, DatabaseError, Duplicate, NoTextSearch
from brain.serialize import to_stored
from connectors.errors import ConnectorError


async def register(
    caller: Caller, agent: Agent, args: BirthArgs, brain: str | None, adopt: str | None
) -> None:
    """Make the brain, at `brain` or where the config says, and queue the birth."""
    fleet = caller.fleet
    key = queue.new_key()
    at = await submit.moment(fleet)
    await locating.clear_abandoned(fleet)
    adopted = await adoption.read(provision.check_address(adopt)) if adopt else None
    args = replace(
        args, playbooks=await playbooks.promoted(fleet, agent.kind), adopted=bool(adopted)
    )
    if brain:
        agent = replace(agent, brain=fleet.to_store(provision.check_address(brain)))
        provider = None
    else:
        agent, provider = await provision.create(fleet, agent)
    new = Registration(agent, fleet.now(), provider)
    try:
        async with databases.closing(fleet.connect(agent, create=True)) as db:
            made = await _new_brain(fleet, db, new)
            await requests.make(made, key, fleet.now(), to_stored(args))
            if adopted:
                await adoption.store(made, adopted, fleet.now())
    except Exception:
        if not brain:  # nothing will ever name what was made for it
            await _discard(fleet, new)
        raise
    statements = [
        registry.insert(fleet, new),
        *schedule.arm_all(fleet, agent),
        queue.insert(key, agent.id, BIRTH, caller.name, at=at),
    ]
    # Another process may have added the name first, or this write's reply may have been lost.
    with suppress(Duplicate):
        await fleet.db.batch(statements, repeatable=True)
    if await registry.get(fleet, agent.id):
        locating.point_to(fleet, agent)
    elif (await registry.find(fleet, agent.ref)).brain != agent.brain:
        await _discard(fleet, new)


async def finish(caller: Caller, agent: Agent) -> None:
    """Wait for an agent's birth, queuing it again if it failed. One that is born is left alone."""
    fleet = caller.fleet
    if not (await registry.registration(fleet, agent)).born:
        await queue.retry_births(fleet, agent)
        (birth,) = await queue.of_beat(fleet, agent, BIRTH)
        await submit.wait(caller, birth)


async def _new_brain(fleet: Fleet, db: Database, new: Registration) -> Brain:
    await _vacate(fleet, db)
    try:
        brain = await Brain.open(db, fleet.kind(new.agent.kind).migrations, create=True)
    except NoTextSearch:
        raise BadInput(
            f"{db.address} has no FTS5, which search needs. Use a libSQL database."
        ) from None
    await brain.set_agent_id(new.agent.id)
    await labels.write(db, locating.LABEL, new)
    await fleet.claim(db)
    return brain


async def _vacate(fleet: Fleet, db: Database) -> None:
    """Refuse a database that holds anything but the start of an `add` that was cut short."""
    if not await databases.tables(db):
        return
    is_listed = await registry.get(fleet, await databases.whose_brain(db) or "")
    if is_listed or not await locating.has_never_lived(db):
        raise BadInput(
            f"{db.address} already holds data. Give an empty database. To use what is there, attach "
            "one of HomeZero's brains with `homezero repair ADDRESS`, or copy in an older one with --from."
        )
    await databases.empty(db)


async def _discard(fleet: Fleet, new: Registration) -> None:
    with suppress(DatabaseError, ConnectorError, OSError):
        await removal.destroy(fleet, new.agent, Copy(new.agent.brain, new.provider))
    fleet.token_file(new.agent).unlink(missing_ok=True)
