"""Waiting for runs, and doing them where nobody else will."""

import asyncio
import json
import time
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import replace

from agents.fleet import leases, queue
from agents.fleet.fleet import Fleet
from agents.fleet.queue import Run

POLL_SECONDS = 0.05
LOOK_SECONDS = 1.0
Watcher = Callable[[Run], None]

# ?1 maps each run to its failures so far, ?2 is this place and ?3 the time.
_WANTED = """FROM json_each(?1) AS wanted CROSS JOIN runs ON runs.id = CAST(wanted.key AS INTEGER)
    CROSS JOIN agents ON agents.id = runs.agent WHERE outcome IN ('queued', 'running')"""
_BIRTH = f"FROM runs AS birth WHERE birth.agent = agents.id AND birth.beat = '{queue.BIRTH}'"
# Why a run will not end, however long one waits; NULL if it will.
_OBSTACLE = f"""CASE
    WHEN failures > wanted.value THEN summary || ' It will be tried again.'
    WHEN outcome = 'running' THEN NULL
    WHEN paused AND priority > {queue.ASKED} THEN 'its agent was paused. It stays queued.'
    WHEN NOT born AND NOT EXISTS (SELECT 1 {_BIRTH} AND birth.outcome IN ('queued', 'running'))
        THEN 'its birth is unfinished (' || coalesce((SELECT birth.summary {_BIRTH}), 'stopped')
            || '). `homezero tick` tries that again.'
    WHEN coalesce(runs.place, agents.place, ?2) IS NOT ?2 AND coalesce(runs.place, agents.place) NOT IN (
        SELECT place FROM workers WHERE is_daemon AND lease_until > ?3)
        THEN 'its files are at ' || coalesce(runs.place, agents.place) || ', where no daemon is alive. It stays queued.'
    END"""


async def finish(
    fleet: Fleet, runs: Sequence[Run], watch: Watcher | None = None, *, here: bool = False
) -> list[Run]:
    """Return the runs once each has ended or cannot go on. One that cannot has the reason as its summary.

    This process does the work if `here`, or for as long as no daemon that could do it is alive.
    """
    from agents.fleet.worker import Worker

    wanted = json.dumps({run.run: run.failures for run in runs})
    ids = {run.run for run in runs}
    seq = -1
    looked = -float("inf")
    worker = None
    async with AsyncExitStack() as stack:
        while True:
            if looking := time.monotonic() > looked + LOOK_SECONDS:
                looked = time.monotonic()
            if seq != (seq := await fleet.pulse()) or looking:
                if not (pending := await _pending(fleet, wanted)):
                    break
                for run in await queue.select(fleet, queue.RUNNING) if watch else ():
                    if watch and run.run in ids:
                        watch(run)
            if worker is None and looking and (here or not await _has_daemon(fleet)):
                worker = await stack.enter_async_context(Worker(fleet))
            if worker:
                worker.only = pending
                await worker.step()
            else:
                await asyncio.sleep(POLL_SECONDS)
    rows = await fleet.db.query(
        f"SELECT runs.id, {_OBSTACLE} AS why {_WANTED}", (wanted, fleet.place, time.time())
    )
    why = {row["id"]: row["why"] for row in rows}
    return [
        run if run.ended else replace(run, summary=why.get(run.run) or "it was queued again.")
        for run in await queue.by_id(fleet, ids)
    ]


async def _pending(fleet: Fleet, wanted: str) -> list[int]:
    """Those that are still worth waiting for, with the births that must come first."""
    # One row, because a tick waits for thousands of runs and asks after every change.
    sql = f"""SELECT json_group_array(runs.id) AS runs,
        json_group_array((SELECT birth.id {_BIRTH})) FILTER (WHERE NOT born) AS births
        {_WANTED} AND {_OBSTACLE} IS NULL"""
    row = (await fleet.db.query(sql, (wanted, fleet.place, time.time())))[0]
    return [*json.loads(row["runs"]), *json.loads(row["births"])]


async def _has_daemon(fleet: Fleet) -> bool:
    return any(lease.place == (fleet.place or "") for lease in await leases.daemons(fleet))
