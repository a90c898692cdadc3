"""The daemon: a worker, and an alarm clock that turns the schedule into runs."""

import asyncio
import logging
from contextlib import AsyncExitStack
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from agents.fleet import schedule
from agents.fleet.action import Caller
from agents.fleet.fleet import Fleet
from agents.fleet.worker import Worker
from brain.db.protocol import DatabaseError

log = logging.getLogger("homezero")
LOOK_SECONDS, DEMO_DAY_SECONDS = 20, 24


async def serve(fleet: Fleet, stop: asyncio.Event, *, replay: int | None = None) -> None:
    """Run until `stop` is set. With `replay`, also play that many days of the demo; -1 is all of them."""
    # APScheduler only wakes us. The queue's unique slot row decides what runs, so a late or repeated alarm is harmless.
    alarms = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})

    async def ring() -> None:
        try:
            upcoming = await schedule.enqueue_due(fleet, stagger=True)
            await schedule.expire(fleet)
        except DatabaseError as error:
            log.error("the schedule could not be read", extra={"about": {"error": str(error)}})
            return
        if upcoming and upcoming > datetime.now(UTC) and not stop.is_set():
            alarms.add_job(ring, "date", run_date=upcoming, id="next slot", replace_existing=True)

    async with AsyncExitStack() as stack:
        worker = await stack.enter_async_context(Worker(fleet, is_daemon=True))
        # This one notices new agents, and a laptop that has slept through the other.
        alarms.add_job(ring, "interval", seconds=LOOK_SECONDS, next_run_time=datetime.now(UTC))
        alarms.start()
        stack.callback(alarms.shutdown, wait=False)
        if replay is not None:
            stack.callback(asyncio.create_task(_replay(fleet, replay)).cancel)
        await worker.serve(stop)


async def _replay(fleet: Fleet, days: int) -> None:
    from agents.demo import replay
    from agents.errors import HomeZeroError

    while True:
        await asyncio.sleep(DEMO_DAY_SECONDS / 3)
        try:
            await replay.advance(Caller(fleet, "demo"), None if days < 0 else days, log.info, DEMO_DAY_SECONDS)
            return
        except HomeZeroError as error:  # the operator stopped one of its runs, say
            log.warning("the demo's day was interrupted", extra={"about": {"error": str(error)}})
