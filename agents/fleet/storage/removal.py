"""Removing an agent from every place that has its words.

Each step can be done again, and the agent leaves the registry last, so a removal that is cut short
is finished by the next tick.
"""

import os
from contextlib import suppress
from dataclasses import dataclass, replace

from agents.errors import NotFound
from agents.fleet import ownership, publishing, registry, stopping
from agents.fleet.fleet import Fleet
from agents.fleet.notify import cursors, destinations
from agents.fleet.registry import Copy
from agents.fleet.storage import backup_log, databases, locating, provision
from agents.runtime.agent import Agent
from brain.db import is_url
from brain.db.local import LocalDatabase
from brain.db.protocol import DatabaseError
from connectors.errors import ConnectorError


@dataclass(frozen=True)
class Removed:
    removed: str  # kind/name
    left: list[str]  # what was not destroyed, and why


async def finish(fleet: Fleet, agent: Agent, *, force: bool = False) -> Removed:
    """Remove an agent whose removal has begun. If forced, leave what cannot be reached."""
    left = []
    with suppress(NotFound):  # another process has just finished it
        current = await registry.registration(fleet, agent)
        agent = current.agent
        with suppress(DatabaseError):  # a corrupt or missing brain can still be removed
            await stopping.halt(fleet, agent, "removed", queued_too=True)
        await fleet.release(agent)
        with suppress(ownership.NotOurs):
            await fleet.board()  # which finds out whether this home is a copy
        if not await registry.is_within_reach(fleet, agent):
            left.append(f"Its brain, {agent.brain}, is a file in another home. Delete it there.")
        for copy in (Copy(agent.brain, current.provider), *current.copies):
            try:
                await destroy(fleet, agent, copy)
            except ownership.NotOurs:
                left.append(f"{fleet.address(copy.address)} is another home folder's, so it stays.")
            except (DatabaseError, ConnectorError, OSError) as error:
                if not force:
                    raise
                left.append(str(error))
        _delete_files(fleet, agent)
        for destination in destinations.every(fleet):
            if destination.agent_id == agent.id:
                await cursors.forget(fleet, destination)
        await locating.clear_abandoned(fleet)
        await backup_log.clear_unfinished(fleet)
        with suppress(ownership.NotOurs):
            left += await _clear_board(fleet, agent, force)
        await registry.delete(fleet, agent)
    return Removed(agent.ref, left)


async def destroy(fleet: Fleet, agent: Agent, copy: Copy) -> None:
    """Destroy a brain or an old copy of it, unless that address now holds something else."""
    address = fleet.address(copy.address)
    if not is_url(address) and not os.path.exists(address):
        databases.unlink(address)
        return
    async with databases.closing(fleet.connect(replace(agent, brain=copy.address))) as db:
        try:
            await fleet.check_owner(db)
            if await databases.whose_brain(db) not in (agent.id, "") and await databases.tables(db):
                return
        except ownership.NotOurs:
            raise
        except DatabaseError:
            # It is corrupt, or already deleted from its server, and cannot say whose it is.
            if fleet.is_copy and not fleet.is_inside(address):
                raise ownership.NotOurs from None
        if copy.provider:
            await provision.delete(fleet, agent, copy.provider)
        elif is_url(address):
            await databases.empty(db)
    if not is_url(address):
        databases.unlink(address)


def _delete_files(fleet: Fleet, agent: Agent) -> None:
    for folder in (fleet.brains_folder, fleet.root / databases.REPLACED):
        for file in folder.glob(f"{agent.id}*"):
            file.unlink(missing_ok=True)
    fleet.token_file(agent).unlink(missing_ok=True)


async def _clear_board(fleet: Fleet, agent: Agent, force: bool) -> list[str]:
    left = []
    board = await fleet.board()
    await board.withdraw_all(agent.id)
    try:
        while await publishing.mirror(fleet, agent):
            pass
    except publishing.MirrorFailed as error:
        if not force:
            raise
        left.append(str(error))
    await board.purge(agent.id)
    if isinstance(board.db, LocalDatabase):
        await board.db.scrub()
    return left
