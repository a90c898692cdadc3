"""The daemon's watch: it keeps the config current, looks at health, and sends notifications."""

import asyncio
import logging
import time

from agents.errors import HomeZeroError
from agents.fleet import health
from agents.fleet.fleet import Fleet
from agents.fleet.notify import alerts, delivering
from brain.db.protocol import DatabaseError

log = logging.getLogger("homezero")
LOOK_SECONDS = 0.5
IDLE_LOOK_SECONDS = 5.0  # a problem can begin with no change in the fleet, as a file goes missing
SLOWEST_LOOK_SECONDS = 60.0
# The most of its time that it spends looking, however many agents there are.
BUSY_SHARE = 0.05
IDLE_SHARE = 0.003


async def watch(fleet: Fleet) -> None:
    """Run until canceled. Each destination is sent to by a task of its own, so none holds up another."""
    sending: dict[str, asyncio.Task[None]] = {}
    last_seen = None
    next_look = 0.0
    config = fleet.config
    try:
        while True:
            began = time.monotonic()
            try:
                fleet.refresh_config()
                fleet.config_watch.keep_as_last_good()
                if fleet.config != config:
                    config = fleet.config
                    log.info("config reloaded")
                seen = (await fleet.pulse(), fleet.config_error, config)
                if seen != last_seen or began > next_look:
                    last_seen = seen
                    next_look = began + await _look(fleet)
                await _start_deliveries(fleet, sending)
            except (DatabaseError, HomeZeroError, OSError):
                pass  # the worker logs a fleet that is down
            except Exception:
                log.error("the watch failed", exc_info=True)
            await asyncio.sleep(max(LOOK_SECONDS, (time.monotonic() - began) / BUSY_SHARE))
    finally:
        # A send that is cut short may have arrived, and would be sent again.
        await asyncio.gather(*sending.values(), return_exceptions=True)


async def _look(fleet: Fleet) -> float:
    """Record what is wrong. Return the seconds until the next look, if nothing changes."""
    began = time.thread_time()
    await alerts.record(fleet, (await health.read(fleet)).problems)
    affordable = (time.thread_time() - began) / IDLE_SHARE
    return min(max(affordable, IDLE_LOOK_SECONDS), SLOWEST_LOOK_SECONDS)


async def _start_deliveries(fleet: Fleet, sending: dict[str, asyncio.Task[None]]) -> None:
    for id in [id for id, task in sending.items() if task.done()]:
        sending.pop(id).result()
    for destination, end in await delivering.behind(fleet):
        if destination.id not in sending:
            sending[destination.id] = asyncio.create_task(
                delivering.deliver(fleet, destination, end)
            )
