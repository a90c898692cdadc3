"""Which queued runs can go: for a worker that claims them, a tick, and whoever waits on them.

In every statement here, ?1 is the time and ?2 is this process's place.
"""

import json
import time
from collections.abc import Iterable, Sequence

from agents.fleet import queue
from agents.fleet.fleet import Fleet
from agents.fleet.queue import ASKED, SCHEDULED, Run
from agents.runtime.kind import BIRTH

# The three things that hold a run back, whatever else is running.
_PAUSED = f"(owner.paused AND run.priority > {ASKED})"
_UNBORN = f"(NOT owner.born AND run.beat <> '{BIRTH}')"
_ELSEWHERE = "(coalesce(run.place, owner.place, ?2) IS NOT ?2)"

_ITS_BIRTH = f"FROM runs AS birth WHERE birth.agent = owner.id AND birth.beat = '{BIRTH}'"
_BIRTH_IS_COMING = f"EXISTS (SELECT 1 {_ITS_BIRTH} AND birth.outcome IN ('queued', 'running'))"

_DUE = f"""FROM runs AS run INDEXED BY runs_in_turn CROSS JOIN agents AS owner ON owner.id = run.agent
    WHERE run.outcome = 'queued' AND run.not_before <= ?1 AND NOT {_PAUSED} AND NOT {_ELSEWHERE}"""

# ?3 is the lowest priority wanted, and ?4 the runs that may be taken, if not all.
_CLAIMABLE = f"""{_DUE} AND NOT {_UNBORN} AND run.priority <= ?3
    AND (?4 IS NULL OR run.id IN (SELECT value FROM json_each(?4)))
    AND NOT EXISTS (SELECT 1 FROM runs WHERE agent = run.agent AND outcome = 'running')
    -- A scheduled run lets its parent's go first, but never waits behind a failure, pause or import.
    AND (run.priority < {SCHEDULED} OR owner.parent IS NULL OR owner.parent NOT IN (
        SELECT agent FROM runs WHERE outcome = 'running' AND priority = {SCHEDULED}
        UNION ALL SELECT id FROM agents AS first WHERE parent IS NULL AND born AND NOT paused
            AND coalesce(place, ?2) IS ?2
            AND EXISTS (SELECT 1 FROM runs INDEXED BY queued_runs
                WHERE agent = first.id AND outcome = 'queued'
                AND priority = {SCHEDULED} AND not_before <= ?1
                AND (?4 IS NULL OR id IN (SELECT value FROM json_each(?4))))
            AND NOT EXISTS (SELECT 1 FROM runs WHERE agent = first.id AND outcome = 'running')))"""

# Of an agent's claimable runs, the most urgent goes first, and then the oldest.
_IS_ITS_AGENTS_NEXT = f"""NOT EXISTS (SELECT 1 FROM runs AS other INDEXED BY queued_runs
    WHERE other.agent = run.agent AND other.outcome = 'queued' AND other.not_before <= ?1
    AND (other.priority, other.id) < (run.priority, run.id)
    AND (owner.born OR other.beat = '{BIRTH}') AND coalesce(other.place, owner.place, ?2) IS ?2
    AND (?4 IS NULL OR other.id IN (SELECT value FROM json_each(?4))))"""

# ?3 maps each run that someone waits on to its failures when they began to.
_AWAITED = """FROM json_each(?3) AS wanted
    CROSS JOIN runs AS run ON run.id = CAST(wanted.key AS INTEGER)
    CROSS JOIN agents AS owner ON owner.id = run.agent WHERE run.outcome IN ('queued', 'running')"""

# Why such a run will not end, however long they wait. NULL if it will.
_OBSTACLE = f"""CASE
    WHEN run.failures > wanted.value THEN run.summary || ' It will be tried again.'
    WHEN run.outcome = 'running' THEN NULL
    WHEN {_PAUSED} THEN 'its agent was paused. It stays queued.'
    WHEN {_UNBORN} AND NOT {_BIRTH_IS_COMING}
        THEN 'its birth is unfinished (' || coalesce((SELECT birth.summary {_ITS_BIRTH}), 'stopped')
            || '). `homezero tick` tries that again.'
    WHEN {_ELSEWHERE} AND coalesce(run.place, owner.place) NOT IN (
        SELECT place FROM workers WHERE is_daemon AND lease_until > ?1)
        THEN 'its files are at ' || coalesce(run.place, owner.place)
            || ', where no daemon is alive. It stays queued.'
    END"""


async def claim(
    fleet: Fleet, worker: str, limit: int, priority: int, only: Iterable[int] | None = None
) -> None:
    """Mark up to `limit` runs as this worker's, each of another agent and with a fresh token.

    A worker that has lost its lease gets none, since nothing would notice if it then died.
    """
    args = (time.time(), fleet.place, priority, None if only is None else json.dumps(list(only)))
    if not await fleet.db.query(f"SELECT 1 {_CLAIMABLE} LIMIT 1", args):
        return
    # The index is in this order, so a claim reads only as far as it takes, however long the queue.
    sql = f"""UPDATE runs SET outcome = 'running', worker = ?5, attempts = attempts + 1,
            started_at = coalesce(at, ?6), phase = NULL, detail = NULL, fraction = NULL,
            token = max(?7, (SELECT token + 1 FROM agents WHERE id = agent))
        WHERE ?5 IN (SELECT id FROM workers) AND id IN (
            SELECT run.id {_CLAIMABLE} AND {_IS_ITS_AGENTS_NEXT}
            ORDER BY run.priority, run.not_before, run.id LIMIT ?8)"""
    # Sent twice, it only takes a few more runs than were asked for.
    await fleet.db.write(
        sql, (*args, worker, fleet.now(), queue.token_floor(), limit), repeatable=True
    )


async def due(fleet: Fleet) -> list[Run]:
    """Return the runs that this process could do now, or once their birth is done. Oldest first."""
    sql = f"SELECT run.id {_DUE} AND (NOT {_UNBORN} OR {_BIRTH_IS_COMING})"
    rows = await fleet.db.query(sql, (time.time(), fleet.place))
    return await queue.by_id(fleet, (row["id"] for row in rows))


class Awaited:
    """Runs that someone is waiting on."""

    def __init__(self, fleet: Fleet, runs: Sequence[Run]) -> None:
        self._fleet = fleet
        self._failures = json.dumps({run.run: run.failures for run in runs})

    def _args(self) -> tuple[float, str | None, str]:
        return time.time(), self._fleet.place, self._failures

    async def pending(self) -> list[int]:
        """Return those that are still worth waiting for, with the births that must come first."""
        # As one row, because a tick waits for thousands of runs and asks after every change.
        sql = f"""SELECT json_group_array(run.id) AS runs,
                json_group_array((SELECT birth.id {_ITS_BIRTH})) FILTER (WHERE {_UNBORN}) AS births
            {_AWAITED} AND {_OBSTACLE} IS NULL"""
        (row,) = await self._fleet.db.query(sql, self._args())
        return [*json.loads(row["runs"]), *json.loads(row["births"])]

    async def obstacles(self) -> dict[int, str | None]:
        """Return, for each that has not ended, why it will not."""
        rows = await self._fleet.db.query(
            f"SELECT run.id, {_OBSTACLE} AS why {_AWAITED}", self._args()
        )
        return {row["id"]: row["why"] for row in rows}
