"""Leaving enough in the home folder and in each brain to rebuild the fleet, and reading it back.

A brain holds a copy of its registration. One that is not at `brains/ID.db` has its address in
`brains/ID.address`.
"""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from agents.errors import BadInput
from agents.fleet import registry
from agents.fleet.fleet import Fleet
from agents.fleet.registry import Registration
from agents.fleet.storage import databases
from agents.runtime.agent import Agent
from brain import history, requests
from brain.brain import Brain
from brain.db import connect, labels
from brain.db.migrate import applied
from brain.db.protocol import Database, DatabaseError
from brain.wiki import files
from brain.wiki.page import INDEX

LABEL = "registration"
ABANDONED_SECONDS = 3600  # no `add` takes this long between making a brain and registering it


def usual_address(agent_id: str) -> str:
    return f"brains/{agent_id}.db"


def pointer(fleet: Fleet, agent_id: str) -> Path:
    return fleet.brains_folder / f"{agent_id}.address"


def point_to(fleet: Fleet, agent: Agent) -> None:
    file = pointer(fleet, agent.id)
    if agent.brain == usual_address(agent.id):
        file.unlink(missing_ok=True)
    elif not file.exists() or file.read_text("utf-8") != agent.brain:
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        file.write_text(agent.brain, "utf-8")


async def record(fleet: Fleet, agent: Agent, *, born: bool = False) -> None:
    """Copy an agent's registration into its brain, if that has changed, and point to the brain."""
    current = await registry.registration(fleet, agent)
    current = replace(current, born=current.born or born)
    async with fleet.brain(current.agent) as brain:
        if await labels.read(brain.db, LABEL, Registration) != current:
            await labels.write(brain.db, LABEL, current)
    point_to(fleet, current.agent)


async def unlisted(fleet: Fleet) -> dict[str, str]:
    """Return, by id, the address of each brain that the home knows of and the fleet does not."""
    listed = {agent.id for agent in await registry.everyone(fleet)}
    found = {}
    for id in sorted(
        {path.name.partition(".")[0] for path in fleet.brains_folder.glob("*")} - listed
    ):
        has_file = Path(fleet.address(usual_address(id))).exists()
        has_pointer = pointer(fleet, id).exists()
        if has_file and not (has_pointer and await _is_old_copy(fleet, id)):
            found[id] = usual_address(id)
        elif has_pointer:
            found[id] = pointer(fleet, id).read_text("utf-8")
    if not found:
        return {}
    in_use = await _addresses_in_use(fleet)  # a brain may be in this folder under any name
    return {id: address for id, address in found.items() if address not in in_use}


async def _addresses_in_use(fleet: Fleet) -> set[str]:
    found = set()
    for registration in await registry.registrations(fleet.db):
        found.add(registration.agent.brain)
        found.update(copy.address for copy in registration.copies)
    return found


async def _is_old_copy(fleet: Fleet, id: str) -> bool:
    try:
        async with databases.closing(connect(fleet.address(usual_address(id)))) as db:
            label = await labels.read(db, LABEL, Registration)
            return (
                await Brain(db).is_sealed() or not label or label.agent.brain != usual_address(id)
            )
    except DatabaseError:
        return True


async def has_never_lived(db: Database) -> bool:
    """Return whether this is a brain that no run has committed to."""
    is_brain = await databases.whose_brain(db) is not None
    return is_brain and not await history.last_commit_at(Brain(db))


async def is_abandoned(fleet: Fleet, address: str) -> bool:
    """Return whether an unlisted file is from an `add` that was cut short before it did anything."""
    with suppress(DatabaseError):
        if fleet.is_inside(address):
            async with databases.closing(connect(fleet.address(address))) as db:
                return await has_never_lived(db)
    return False


async def lost(fleet: Fleet) -> dict[str, str]:
    """Return the unlisted brains that have lived, and so were once in a fleet."""
    found = await unlisted(fleet)
    if not found:
        return {}
    removed: set[str] = set()
    with suppress(DatabaseError):
        removed = await (await fleet.board()).removed()
    return {
        id: address
        for id, address in found.items()
        if id not in removed and not await is_abandoned(fleet, address)
    }


async def clear_abandoned(fleet: Fleet) -> None:
    """Delete abandoned files. One may hold a buyer's brief, and no `remove` would reach it."""
    for address in (await unlisted(fleet)).values():
        path = Path(fleet.address(address))
        with suppress(OSError):
            is_old = path.stat().st_mtime < time.time() - ABANDONED_SECONDS
            if is_old and await is_abandoned(fleet, address):
                databases.unlink(path)


async def read(fleet: Fleet, db: Database, address: str) -> Registration:
    """Return the registration that a brain holds, for the address at which it was found.

    A format 1 brain holds none, so its kind and name are read from its index. Its parent is then
    named rather than identified, as `kind/name`, and its settings are lost.
    """
    if label := await labels.read(db, LABEL, Registration):
        return replace(label, agent=replace(label.agent, brain=address))
    brain = Brain(db)
    id = await databases.whose_brain(db) if await applied(db) else None
    index = (await files.pages(brain, [INDEX])).get(INDEX) if id else None
    kind_name, _, name = (
        index.title(INDEX).rpartition(" ")[2].partition("/") if index else ("", "", "")
    )
    birth = await requests.first(brain) if id else None
    if not id or not birth or kind_name not in fleet.kinds:
        raise BadInput(
            f"{db.address} is not the brain of an agent that was born. If it once was, run "
            "`homezero restore BACKUP --agent NAME --yes`. Otherwise keep it out of the brains folder."
        )
    parent_kind = fleet.kind(kind_name).parent
    parent = f"{parent_kind}/{birth[1].args.get(parent_kind)}" if parent_kind else None
    return Registration(Agent(id, kind_name, name, address, parent), fleet.now(), born=True)


async def count_lost(fleet: Fleet) -> int:
    """Count the lost brains, leaving out any that an `add` is making at this moment."""
    found = {
        id for id, address in (await lost(fleet)).items() if not await _is_unmade(fleet, address)
    }
    # Looked for again, since one may have been finished and listed meanwhile.
    return len(found & (await lost(fleet)).keys()) if found else 0


async def _is_unmade(fleet: Fleet, address: str) -> bool:
    with suppress(DatabaseError):
        if fleet.is_inside(address):
            async with databases.closing(connect(fleet.address(address))) as db:
                return not await databases.whose_brain(db)
    return False
