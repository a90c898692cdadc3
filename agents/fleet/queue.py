"""The run queue. Its rows are the truth about what has run, what is running and what is due."""

import json
import time
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field

from agents.fleet.fleet import Fleet
from brain.db.protocol import Args, Row, Statement
from brain.db.tables import AMONG
from brain.serialize import INTERNAL

ASKED = 0  # priorities
SIGNALLED = 1
SCHEDULED = 2
BIRTH = "birth"
MAX_FAILURES = 5
MAX_ATTEMPTS = 25
MAX_OVERTAKEN = 10
# As conditions for `select`. Its ordering would otherwise have SQLite read every run ever made.
RUNNING = "runs.id IN (SELECT id FROM runs WHERE outcome = 'running')"
QUEUED = "runs.id IN (SELECT id FROM runs WHERE outcome = 'queued')"


@dataclass(frozen=True, slots=True)
class Run:
    run: int
    agent: str  # kind/name
    beat: str
    slot: str | None
    outcome: str  # queued, running, ok, failed, refused or stopped
    by: str
    started_at: str | None
    phase: str | None
    summary: str | None
    key: str = field(metadata=INTERNAL)  # what its brain knows it by
    agent_id: str = field(metadata=INTERNAL)
    detail: str | None = field(metadata=INTERNAL)
    fraction: float | None = field(metadata=INTERNAL)
    at: str | None = field(metadata=INTERNAL)  # its --now
    priority: int = field(metadata=INTERNAL)
    failures: int = field(metadata=INTERNAL)
    token: int | None = field(metadata=INTERNAL)

    @property
    def ended(self) -> bool:
        return self.outcome not in ("queued", "running")


def new_key() -> str:
    return uuid.uuid4().hex[:16]


def token_floor() -> int:
    """Tokens follow real time, so they keep rising even when a brain is restored into an older fleet."""
    return time.time_ns() // 1000


async def select(fleet: Fleet, condition: str = "1", args: Args = (), limit: int = -1) -> list[Run]:
    """Newest first."""
    sql = f"""SELECT runs.id AS run, key, kind || '/' || name AS agent, agent AS agent_id, beat, slot, by, outcome,
        phase, detail, fraction, summary, started_at, at, priority, failures, runs.token
        FROM runs CROSS JOIN agents ON agents.id = agent WHERE {condition} ORDER BY runs.id DESC LIMIT {int(limit)}"""
    return [Run(**row) for row in await fleet.db.query(sql, args)]


async def by_id(fleet: Fleet, ids: Iterable[int]) -> list[Run]:
    return (await select(fleet, f"runs.id {AMONG}", (json.dumps(list(ids)),)))[::-1]


def insert(
    key: str, agent: str, beat: str, by: str, *, at: str | None = None, place: str | None = None
) -> Statement:
    sql = """INSERT OR IGNORE INTO runs(key, agent, beat, by, priority, at, place, not_before)
        VALUES (?, ?, ?, ?, ?, ?, ?, 0)"""
    return sql, (key, agent, beat, by, ASKED, at, place)


def join(
    agent: str, beat: str, by: str, priority: int, *, at: str | None = None, delay: float = 0
) -> list[Statement]:
    """Queue a beat that takes no arguments, or bring forward the one that is already queued."""
    waiting = "agent = ?1 AND beat = ?2 AND outcome = 'queued'"
    args = (agent, beat, by, priority, at, time.time() + delay if delay else 0)
    return [
        (
            # A new signal does not cut short the wait after a failure; an operator does.
            f"""UPDATE runs SET by = iif(?4 = {ASKED}, ?3, by), at = iif(?4 = {ASKED}, ?5, at),
            not_before = iif(failures AND ?4 > {ASKED}, not_before, min(not_before, ?6)),
            priority = min(priority, ?4) WHERE {waiting}""",
            args,
        ),
        (
            f"""INSERT OR IGNORE INTO runs(agent, beat, by, priority, at, not_before, key)
            SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7
            WHERE NOT EXISTS (SELECT 1 FROM runs WHERE {waiting}) AND EXISTS (SELECT 1 FROM agents WHERE id = ?1)""",
            (*args, new_key()),
        ),
    ]


_CLAIMABLE = f"""
    FROM runs AS run INDEXED BY queued_runs CROSS JOIN agents AS owner ON owner.id = run.agent
    WHERE run.outcome = 'queued' AND run.not_before <= ?1 AND run.priority <= ?2
    AND (owner.born OR run.beat = '{BIRTH}') AND (NOT owner.paused OR run.priority = {ASKED})
    AND coalesce(run.place, owner.place, ?3) IS ?3
    AND (?4 IS NULL OR run.id IN (SELECT value FROM json_each(?4)))
    AND NOT EXISTS (SELECT 1 FROM runs WHERE agent = run.agent AND outcome = 'running')
    -- A scheduled run lets its parent's go first, but never waits behind a failure, a pause or an import.
    AND (run.priority < {SCHEDULED} OR owner.parent IS NULL OR owner.parent NOT IN (
        SELECT agent FROM runs WHERE outcome = 'running' AND priority = {SCHEDULED}
        UNION ALL SELECT id FROM agents AS first WHERE parent IS NULL AND born AND NOT paused
            AND coalesce(place, ?3) IS ?3
            AND EXISTS (SELECT 1 FROM runs WHERE agent = first.id AND outcome = 'queued' AND priority = {SCHEDULED}
                AND not_before <= ?1 AND (?4 IS NULL OR id IN (SELECT value FROM json_each(?4))))
            AND NOT EXISTS (SELECT 1 FROM runs WHERE agent = first.id AND outcome = 'running')))"""


async def claim(
    fleet: Fleet, worker: str, limit: int, priority: int, only: Iterable[int] | None = None
) -> None:
    """Mark up to `limit` runs as this worker's, each of a different agent and each with a fresh token.

    A worker that has lost its lease gets none, since nothing would notice if it then died.
    """
    args = (time.time(), priority, fleet.place, None if only is None else json.dumps(list(only)))
    if await fleet.db.query(f"SELECT 1 {_CLAIMABLE} LIMIT 1", args):
        await fleet.db.query(
            f"""UPDATE runs SET outcome = 'running', worker = ?5, attempts = attempts + 1,
                started_at = coalesce(at, ?6), phase = NULL, detail = NULL, fraction = NULL,
                token = max(?7, (SELECT token + 1 FROM agents WHERE id = agent))
            WHERE ?5 IN (SELECT id FROM workers) AND id IN (SELECT id FROM (
                SELECT run.id, run.priority, run.not_before,
                    row_number() OVER (PARTITION BY run.agent ORDER BY run.priority, run.id) AS turn {_CLAIMABLE})
                WHERE turn = 1 ORDER BY priority, not_before, id LIMIT ?8)""",
            (*args, worker, fleet.now(), token_floor(), limit),
        )


def _while_held(run: Run, values: Row) -> Statement:
    assignments = ", ".join(f"{name} = ?" for name in values)
    sql = f"UPDATE runs SET {assignments} WHERE id = ? AND token = ? AND outcome = 'running'"
    return sql, (*values.values(), run.run, run.token)


async def progress(fleet: Fleet, run: Run, phase: str, detail: str, fraction: float | None) -> None:
    await fleet.db.query(
        *_while_held(run, {"phase": phase, "detail": detail, "fraction": fraction})
    )


def end(run: Run, outcome: str, summary: str) -> Statement:
    return _while_held(
        run,
        {
            "outcome": outcome,
            "summary": summary,
            "detail": None,
            "fraction": None,
            "ended": time.time(),
        },
    )


def fail(run: Run, summary: str, retry_seconds: float) -> Statement:
    """A run that nobody is waiting on is tried again, after a wait that doubles."""
    if run.priority == ASKED or run.failures + 1 >= MAX_FAILURES:
        return end(run, "failed", summary)
    again = time.time() + retry_seconds * 2**run.failures
    return _while_held(
        run,
        {
            "outcome": "queued",
            "summary": summary,
            "failures": run.failures + 1,
            "not_before": again,
        },
    )


def stop(condition: str, args: Args, why: str) -> Statement:
    return f"UPDATE runs SET outcome = 'stopped', summary = ?, ended = ? WHERE {condition}", (
        why,
        time.time(),
        *args,
    )


def promote_overtaken(agent: str) -> Statement:
    """A buyer's runs go first, but one who never pauses must not keep their advisor from its dream."""
    return (
        f"""UPDATE runs SET priority = {SIGNALLED} WHERE agent = ?1 AND outcome = 'queued' AND priority = {SCHEDULED}
        AND (SELECT count(*) FROM runs AS later WHERE later.agent = ?1 AND later.id > runs.id
            AND later.outcome = 'ok') >= {MAX_OVERTAKEN}""",
        (agent,),
    )


def rebirth(agent: str | None = None) -> Statement:
    """Queue again the births that did not finish. Each keeps its key, under which its brain has its arguments."""
    return (
        f"""UPDATE runs SET outcome = 'queued', attempts = 0, ended = NULL, not_before = 0
        WHERE beat = '{BIRTH}' AND outcome NOT IN ('queued', 'running')
        AND agent IN (SELECT id FROM agents WHERE NOT born AND id = coalesce(?, id))""",
        (agent,),
    )


def requeue_abandoned() -> list[Statement]:
    """A run that keeps killing its workers is at last given up, and its agent's status says so."""
    abandoned = "outcome = 'running' AND worker NOT IN (SELECT id FROM workers)"
    return [
        (
            f"""UPDATE agents SET failed_beat = lost.beat, failure = ? FROM (
            SELECT agent, beat FROM runs WHERE {abandoned} AND attempts >= {MAX_ATTEMPTS}) AS lost WHERE id = agent""",
            (
                f"its worker stopped {MAX_ATTEMPTS} times. Check whether the machine is running out of memory.",
            ),
        ),
        (
            f"""UPDATE runs SET outcome = iif(attempts < {MAX_ATTEMPTS}, 'queued', 'failed'),
            summary = 'its worker stopped', ended = iif(attempts < {MAX_ATTEMPTS}, NULL, ?) WHERE {abandoned}""",
            (time.time(),),
        ),
    ]
