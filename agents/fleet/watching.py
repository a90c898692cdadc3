"""Queuing the runs that something outside calls for, such as a new file in a watched folder."""

import asyncio
from contextlib import suppress

from agents.errors import HomeZeroError
from agents.fleet import board_request, queue, registry
from agents.fleet.fleet import Fleet
from brain.db.protocol import DatabaseError

BY = "watch"


async def look(fleet: Fleet) -> None:
    """Ask each idle agent whose kind keeps watch what should run now, and queue that."""
    for name in fleet.kinds:
        watch = (await asyncio.to_thread(fleet.kind, name)).watch
        if watch is None:
            continue
        for agent in await registry.idle(fleet, name):
            # A wrong setting or a damaged brain is reported by the agent's own runs.
            with suppress(HomeZeroError, DatabaseError):
                for beat in await watch(await board_request.for_agent(fleet, agent)):
                    await fleet.db.write(*queue.join_here(fleet, agent, beat, BY), repeatable=True)
