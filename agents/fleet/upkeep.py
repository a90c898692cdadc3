"""The fleet's own chores, which a tick and a daemon both do."""

import logging
from contextlib import suppress

from agents.errors import HomeZeroError
from agents.fleet import health, queue, registry
from agents.fleet.fleet import Fleet
from agents.fleet.notify import alerts, delivering
from agents.fleet.storage import removal, scheduled_backups
from brain.db.protocol import DatabaseError
from connectors.errors import ConnectorError

log = logging.getLogger("homezero")

# A chore that fails shows in `status`, is tried again later, and holds up nothing else.
_EXPECTED = (HomeZeroError, DatabaseError, ConnectorError, OSError)


async def tidy(fleet: Fleet) -> None:
    """Finish the removals that were cut short, and delete old runs."""
    for agent in await registry.being_removed(fleet):
        try:
            await removal.finish(fleet, agent)
        except _EXPECTED as error:
            log.error(
                "a removal failed", extra={"about": {"agent": agent.ref, "error": str(error)}}
            )
    await queue.expire(fleet)


async def back_up(fleet: Fleet) -> None:
    """Make the scheduled backup, if one is due."""
    try:
        made = await scheduled_backups.run_if_due(fleet)
    except _EXPECTED as error:
        log.error("the backup failed", extra={"about": {"error": str(error)}})
        return
    if made:
        about = {
            "folder": made.folder,
            "agents": made.agents,
            "left_out": [each.agent for each in made.failed],
        }
        log.log(logging.ERROR if made.failed else logging.INFO, "backed up", extra={"about": about})


async def notify(fleet: Fleet) -> None:
    """Look at health once, and send what is waiting. A daemon does both as it goes."""
    with suppress(*_EXPECTED):
        await alerts.record(fleet, (await health.read(fleet)).problems)
        await delivering.deliver_all(fleet)
