"""A worker takes runs from the queue and executes them, several agents at a time."""

import asyncio
import logging
import time
from collections.abc import Collection
from contextlib import suppress
from typing import Self

from agents.fleet import dispatch, leases, queue, runner
from agents.fleet.fleet import Fleet
from agents.fleet.queue import Run
from agents.model import reasons
from brain.db.protocol import DatabaseError

log = logging.getLogger("homezero")
POLL_SECONDS = 0.1
REMOTE_POLL_SECONDS = 0.4
LOOK_SECONDS = 1.0
PARTING_SECONDS = 5.0


class Worker:
    def __init__(self, fleet: Fleet, *, is_daemon: bool = False) -> None:
        self.fleet = fleet
        self.is_daemon = is_daemon
        self.id = leases.new_id()
        self.only: Collection[int] | None = None  # the runs that it may take, if not all
        self._tasks: dict[tuple[int, int | None], tuple[Run, asyncio.Task[None]]] = {}
        self._nudge = asyncio.Event()
        self._last_pulse = -1
        self._last_look = 0.0
        self._last_renewal = -float("inf")

    async def __aenter__(self) -> Self:
        await self._renew()
        return self

    async def __aexit__(self, *_: object) -> None:
        """Put unfinished runs back on the queue, to be taken up from their last commit."""
        tasks = [task for _, task in self._tasks.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        with suppress(DatabaseError, TimeoutError):  # its lease will lapse instead
            await asyncio.wait_for(leases.give_up(self.fleet, self.id), PARTING_SECONDS)

    async def serve(self, stop: asyncio.Event) -> None:
        """Work until told to stop, then give the runs in flight a while to finish."""
        # The work is a task of its own, so that a fleet's server that hangs cannot put off the stop.
        working = asyncio.create_task(self._work(stop))
        stopping = asyncio.create_task(stop.wait())
        try:
            await asyncio.wait([working, stopping], return_when=asyncio.FIRST_COMPLETED)
            self.only = ()
            await asyncio.wait([working], timeout=self.fleet.config.worker.drain_seconds)
        finally:
            stopping.cancel()
            working.cancel()
            await asyncio.wait([working])
        if not working.cancelled():
            working.result()

    async def _work(self, stop: asyncio.Event) -> None:
        while self._tasks or not stop.is_set():
            try:
                await self.step()
            except DatabaseError as error:
                log.error("the fleet's database failed", extra={"about": {"error": str(error)}})
                await asyncio.sleep(LOOK_SECONDS)

    async def step(self) -> None:
        """Bring this worker's tasks into line with the queue, then wait a moment."""
        self._nudge.clear()
        await self._renew()
        self._collect_ended()
        pulse = await self.fleet.pulse()
        # A run can fall due, and a worker die, with no change in the fleet.
        is_time_to_look = time.monotonic() > self._last_look + LOOK_SECONDS
        if is_time_to_look:
            self._last_look = time.monotonic()
            await leases.reap(self.fleet)
        if is_time_to_look or pulse != self._last_pulse:
            self._last_pulse = pulse
            await self._claim()
            await self._match_tasks_to_runs()
        with suppress(TimeoutError):
            async with asyncio.timeout(REMOTE_POLL_SECONDS if self.fleet.place else POLL_SECONDS):
                await self._nudge.wait()

    def _collect_ended(self) -> None:
        ended = [key for key, (_, task) in self._tasks.items() if task.done()]
        for key in ended:
            _, task = self._tasks.pop(key)
            self._last_pulse = -1  # a place is free
            if not task.cancelled():
                task.result()

    async def _renew(self) -> None:
        config = self.fleet.config
        if time.time() > self._last_renewal + config.worker.lease_seconds / 4:
            model = None if reasons.absent(config) else config.model.name
            await leases.renew(self.fleet, self.id, self.is_daemon, model)
            self._last_renewal = time.time()

    async def _claim(self) -> None:
        """Fill the free places. People have their own, so scheduled work never keeps one waiting."""
        places = self.fleet.config.worker.concurrency
        free = 2 * places - len(self._tasks)
        if free <= 0:
            return
        scheduled = sum(run.priority == queue.SCHEDULED for run, _ in self._tasks.values())
        if scheduled < places:
            limit = places - scheduled
            await dispatch.claim(self.fleet, self.id, limit, queue.SCHEDULED, self.only)
        else:
            await dispatch.claim(self.fleet, self.id, free, queue.SIGNALED, self.only)

    async def _match_tasks_to_runs(self) -> None:
        mine = await queue.held_by(self.fleet, self.id)
        held = {(run.run, run.token): run for run in mine}
        for key, (_, task) in self._tasks.items():
            if key not in held:  # it has just ended, or was stopped or taken over
                task.cancel()
        for key in held.keys() - self._tasks.keys():
            task = asyncio.create_task(runner.execute(self.fleet, held[key]))
            task.add_done_callback(lambda _: self._nudge.set())
            self._tasks[key] = held[key], task
