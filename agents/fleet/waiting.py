"""Waiting for runs, and doing them where nobody else will."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack

from agents.errors import HomeZeroError
from agents.fleet import leases, queue
from agents.fleet.fleet import Fleet
from agents.fleet.queue import Run

POLL_SECONDS = 0.05
Watcher = Callable[[Run], None]


async def finish(fleet: Fleet, runs: Sequence[Run], watch: Watcher | None = None, *, here: bool = False) -> list[Run]:
    """Return the runs once each has ended, or has failed and waits to be tried again.

    This process does the work if `here`, or for as long as no daemon that could do it is alive.
    """
    from agents.fleet.worker import Worker

    failures, seq, looked = {run.run: run.failures for run in runs}, -1, -float("inf")
    newborn = {run.agent_id for run in runs}
    births = [b for b in await queue.select(fleet, "NOT born AND beat = ?", (queue.BIRTH,)) if b.agent_id in newborn]
    births = [birth for birth in births if not birth.ended and birth.run not in failures]
    async with AsyncExitStack() as stack:
        worker = None
        while True:
            if seq != (seq := await fleet.pulse()):
                now = await queue.by_id(fleet, failures)
                for run in now:
                    if watch and run.outcome == "running":
                        watch(run)
                open_ = [run for run in now if not run.ended and run.failures == failures[run.run]]
                if not open_:
                    return now
                for birth in await queue.by_id(fleet, (birth.run for birth in births)) if births else ():
                    if birth.ended and birth.outcome != "ok":
                        raise HomeZeroError(f"{birth.agent} could not finish its birth: {birth.summary}")
            if worker is None and time.monotonic() > looked + 1:
                looked = time.monotonic()
                if here or not any(lease.place == (fleet.place or "") for lease in await leases.daemons(fleet)):
                    worker = await stack.enter_async_context(Worker(fleet))
            if worker:
                worker.only = [run.run for run in (*open_, *births)]
                await worker.step()
            else:
                await asyncio.sleep(POLL_SECONDS)
