"""Waiting for runs, and doing them where nobody else will."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import replace

from agents.fleet import dispatch, leases, queue
from agents.fleet.fleet import Fleet
from agents.fleet.queue import Run

POLL_SECONDS = 0.05
LOOK_SECONDS = 1.0  # how often it looks though nothing has changed, since a lease lapses silently

Watcher = Callable[[Run], None]


async def finish(
    fleet: Fleet, runs: Sequence[Run], watch: Watcher | None = None, *, here: bool = False
) -> list[Run]:
    """Return the runs once each has ended or cannot go on, in which case its summary says why.

    This process does the work if `here`, or for as long as no daemon that could do it is alive.
    """
    from agents.fleet.worker import Worker  # which `status` should not pay to import

    awaited = dispatch.Awaited(fleet, runs)
    ids = {run.run for run in runs}
    last_pulse = -1
    next_look = 0.0
    worker = None
    async with AsyncExitStack() as stack:
        while True:
            is_time_to_look = time.monotonic() >= next_look
            if is_time_to_look:
                next_look = time.monotonic() + LOOK_SECONDS
            pulse = await fleet.pulse()
            if pulse != last_pulse or is_time_to_look:
                last_pulse = pulse
                pending = await awaited.pending()
                if not pending:
                    break
                if watch:
                    await _show(fleet, ids, watch)
            if worker is None and is_time_to_look and (here or not await _has_daemon(fleet)):
                worker = await stack.enter_async_context(Worker(fleet))
            if worker:
                worker.only = pending
                await worker.step()
            else:
                await asyncio.sleep(POLL_SECONDS)
    obstacles = await awaited.obstacles()
    return [
        run if run.ended else replace(run, summary=obstacles.get(run.run) or "it was queued again.")
        for run in await queue.by_id(fleet, ids)
    ]


async def _show(fleet: Fleet, ids: set[int], watch: Watcher) -> None:
    for run in await queue.running(fleet):
        if run.run in ids:
            watch(run)


async def _has_daemon(fleet: Fleet) -> bool:
    return any(lease.place == (fleet.place or "") for lease in await leases.daemons(fleet))
