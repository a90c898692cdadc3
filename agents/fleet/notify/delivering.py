"""Sending each destination the notices that it has not had, once each and in order."""

import asyncio
import logging
from contextlib import suppress
from datetime import timedelta

from agents.clock import stamp
from agents.errors import HomeZeroError
from agents.fleet import addresses, queue, registry, status
from agents.fleet.fleet import Fleet
from agents.fleet.notify import alerts, cursors, destinations, sending
from agents.fleet.notify.cursors import Delivery
from agents.fleet.notify.destinations import Destination
from agents.runtime.kind import Notice
from brain.db.protocol import DatabaseError

log = logging.getLogger("homezero")
STALE_AFTER = timedelta(days=3)  # a notice that could not be sent by then is no longer news


async def latest(fleet: Fleet, destination: Destination) -> int:
    """Return the last notice in a destination's feed."""
    if destination.agent_id is None:
        return await alerts.latest(fleet)
    return (await status.latest_notices(fleet)).get(destination.agent_id, 0)


async def behind(fleet: Fleet) -> list[tuple[Destination, int]]:
    """Return the destinations that have notices waiting, each with the last of those."""
    known = destinations.every(fleet)
    if not known:
        return []
    with suppress(DatabaseError):  # a lost board is just what an alert is for
        await fleet.board()
    if fleet.is_copy:  # its destinations are the original's people
        return []
    states = await cursors.every(fleet)
    ends: dict[str | None, int] = {None: await alerts.latest(fleet)}
    ends.update((await status.latest_notices(fleet)).items())
    found = []
    for destination in known:
        end = ends.get(destination.agent_id)
        state = states.get(destination.id)
        if end is None:
            continue
        if state is None or state.cursor > end:  # the fleet was rebuilt, or the brain restored
            await cursors.begin(fleet, destination, end)
        elif state.cursor < end:
            found.append((destination, end))
    return found


async def deliver(fleet: Fleet, destination: Destination, end: int) -> None:
    """Send one destination its notices up to `end`, unless another process is doing so."""
    holder = queue.new_key()
    held = await cursors.hold(fleet, destination, holder)
    if held is None:
        return
    try:
        await _send_each(fleet, destination, held, end)
    except (HomeZeroError, DatabaseError) as error:
        log.warning(
            "a notification failed",
            extra={"about": {"destination": destination.id, "error": str(error)}},
        )
        await cursors.failed(fleet, held, str(error).rstrip("."))
    else:
        await cursors.release(fleet, held)


async def deliver_all(fleet: Fleet) -> None:
    await asyncio.gather(*(deliver(fleet, *each) for each in await behind(fleet)))


async def _send_each(fleet: Fleet, destination: Destination, held: Delivery, end: int) -> None:
    fresh_since = stamp(fleet.clock.now() - STALE_AFTER)
    base = await addresses.public_url(fleet)
    for notice in await _notices(fleet, destination, held.cursor):
        if notice.id > end or notice.at < fresh_since:
            continue
        assert held.holder
        if not await cursors.hold(fleet, destination, held.holder):  # which renews the hold
            return
        link = f"{base}{notice.path}" if base and notice.path else ""
        await sending.send(destination.url, notice.title, notice.body, link)
        await cursors.sent(fleet, held, notice.id)
    await cursors.sent(fleet, held, end)


async def _notices(fleet: Fleet, destination: Destination, cursor: int) -> list[Notice]:
    if destination.agent_id is None:
        return await alerts.after(fleet, cursor)
    agent = await registry.find(fleet, destination.agent_id)
    async with fleet.brain(agent) as brain:
        return list(await fleet.kind(agent.kind).notices(brain, cursor))
