"""The run queue: adding runs, reading them and ending them. `dispatch` says which may go.

Its rows are the truth about what has run, what is running and what is due.
"""

import json
import time
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from agents.clock import real_now, steady
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from agents.runtime.kind import BIRTH
from brain.db.protocol import Args, Database, Row, Statement
from brain.db.tables import AMONG
from brain.serialize import INTERNAL

# Priorities.
ASKED = 0
SIGNALED = 1
SCHEDULED = 2

MAX_FAILURES = 5
MAX_ATTEMPTS = 25
MAX_OVERTAKEN = 10
DAY_SECONDS = 86_400

# Through subqueries, since the ordering in `_select` would have SQLite read every run ever made.
_RUNNING = "runs.id IN (SELECT id FROM runs WHERE outcome = 'running')"
_QUEUED = "runs.id IN (SELECT id FROM runs WHERE outcome = 'queued')"
_NOTE_FAILURE = "errors = json_insert(errors, '$[#]', json_object('at', started_at, 'error', ?1))"


@dataclass(frozen=True, slots=True)
class FailedAttempt:
    at: str | None  # when it began
    error: str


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
    failed_attempts: tuple[FailedAttempt, ...]  # oldest first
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
    """Return the least token for a new run. It follows real time, so it outlives a lost fleet."""
    return time.time_ns() // 1000


async def _select(fleet: Fleet, condition: str, args: Args = (), limit: int = -1) -> list[Run]:
    """Newest first."""
    sql = f"""SELECT runs.id AS run, key, kind || '/' || name AS agent, agent AS agent_id, beat,
            slot, by, outcome, phase, detail, fraction, summary, started_at, at, priority, failures,
            runs.token, errors AS failed_attempts
        FROM runs CROSS JOIN agents ON agents.id = agent WHERE {condition}
        ORDER BY runs.id DESC LIMIT {int(limit)}"""
    rows = await fleet.db.query(sql, args)
    for row in rows:
        row["failed_attempts"] = tuple(
            FailedAttempt(**each) for each in json.loads(row["failed_attempts"])
        )
    return [Run(**row) for row in rows]


async def latest(fleet: Fleet, agent: Agent | None = None, limit: int = -1) -> list[Run]:
    """Return one agent's runs, or everyone's, newest first."""
    if agent:
        return await _select(fleet, "agent = ?", (agent.id,), limit)
    return await _select(fleet, "1", limit=limit)


async def of_beat(fleet: Fleet, agent: Agent, beat: str) -> list[Run]:
    """Return the last few runs of a beat, newest first."""
    return await _select(fleet, "agent = ? AND beat = ?", (agent.id, beat), 10)


async def by_id(fleet: Fleet, ids: Iterable[int]) -> list[Run]:
    """Return these runs, oldest first."""
    return (await _select(fleet, f"runs.id {AMONG}", (json.dumps(list(ids)),)))[::-1]


async def by_key(fleet: Fleet, key: str) -> Run:
    (run,) = await _select(fleet, "key = ?", (key,))
    return run


async def running(fleet: Fleet) -> list[Run]:
    return await _select(fleet, _RUNNING)


async def queued(fleet: Fleet) -> list[Run]:
    return await _select(fleet, _QUEUED)


async def held_by(fleet: Fleet, worker: str) -> list[Run]:
    mine = "runs.id IN (SELECT id FROM runs WHERE outcome = 'running' AND worker = ?)"
    return await _select(fleet, mine, (worker,))


def insert(
    key: str, agent: str, beat: str, by: str, *, at: str | None = None, place: str | None = None
) -> Statement:
    """Queue a run whose arguments its brain holds under `key`."""
    sql = """INSERT OR IGNORE INTO runs(key, agent, beat, by, priority, at, place, not_before)
        VALUES (?, ?, ?, ?, ?, ?, ?, 0)"""
    return sql, (key, agent, beat, by, ASKED, at, place)


def join(
    agent: str, beat: str, by: str, priority: int, *, at: str | None = None, delay: float = 0
) -> list[Statement]:
    """Queue a beat that takes no arguments, or bring forward the one that is already queued."""
    waiting = "agent = ?1 AND beat = ?2 AND outcome = 'queued'"
    args = (agent, beat, by, priority, at, time.time() + delay if delay else 0)
    # A new signal does not cut short the wait after a failure; an operator does.
    bring_forward = f"""UPDATE runs SET by = iif(?4 = {ASKED}, ?3, by),
        at = iif(?4 = {ASKED}, ?5, at), priority = min(priority, ?4),
        not_before = iif(failures AND ?4 > {ASKED}, not_before, min(not_before, ?6))
        WHERE {waiting}"""
    add = f"""INSERT OR IGNORE INTO runs(agent, beat, by, priority, at, not_before, key)
        SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7 WHERE NOT EXISTS (SELECT 1 FROM runs WHERE {waiting})
        AND EXISTS (SELECT 1 FROM agents WHERE id = ?1)"""
    return [(bring_forward, args), (add, (*args, new_key()))]


async def request(
    fleet: Fleet,
    agent: str,
    beat: str,
    by: str,
    priority: int = SIGNALED,
    *,
    at: str | None = None,
    delay: float = 0,
) -> None:
    """Do a `join` by itself."""
    await fleet.db.batch(join(agent, beat, by, priority, at=at, delay=delay), repeatable=True)


def join_here(fleet: Fleet, agent: Agent, beat: str, by: str) -> Statement:
    """Queue a beat that needs this machine's files, unless it is queued already."""
    sql = f"""INSERT OR IGNORE INTO runs(agent, beat, by, place, key, priority, not_before)
        SELECT id, ?2, ?3, ?4, ?5, {SIGNALED}, 0 FROM agents WHERE id = ?1 AND NOT EXISTS (
            SELECT 1 FROM runs WHERE agent = ?1 AND beat = ?2 AND outcome = 'queued'
                AND coalesce(place, ?4) IS ?4)"""
    return sql, (agent.id, beat, by, fleet.place, new_key())


def join_children(parent: Agent, kind: str, beat: str) -> Statement:
    """Queue a beat for each of an agent's children of one kind that does not have it queued."""
    sql = f"""INSERT INTO runs(agent, beat, by, priority, not_before, key)
        SELECT id, ?3, ?4, {SCHEDULED}, 0, lower(hex(randomblob(8))) FROM agents
        WHERE parent = ?1 AND kind = ?2 AND born AND NOT EXISTS (
            SELECT 1 FROM runs WHERE agent = agents.id AND beat = ?3 AND outcome = 'queued')"""
    return sql, (parent.id, kind, beat, parent.ref)


def insert_slot(
    agent: Agent, beat: str, slot: str, *, while_due: str, at: str | None, not_before: float
) -> Statement:
    """Queue a slot's run, unless its beat is queued or another scheduler has moved the slot on."""
    sql = f"""INSERT OR IGNORE INTO runs(agent, beat, slot, key, at, not_before, by, priority)
        SELECT ?1, ?2, ?4, ?5, ?6, ?7, 'schedule', {SCHEDULED} FROM slots
        WHERE agent = ?1 AND beat = ?2 AND next_at = ?3
        AND NOT EXISTS (SELECT 1 FROM runs WHERE agent = ?1 AND beat = ?2 AND outcome = 'queued')"""
    return sql, (agent.id, beat, while_due, slot, new_key(), at, not_before)


async def retry(fleet: Fleet, run: Run, by: str) -> None:
    sql = f"""UPDATE runs SET outcome = 'queued', by = ?, priority = {ASKED}, not_before = 0,
        attempts = 0, at = NULL, ended = NULL WHERE id = ? AND outcome IN ('failed', 'stopped')"""
    await fleet.db.write(sql, (by, run.run), repeatable=True)


async def retry_births(fleet: Fleet, only: Agent | None = None) -> None:
    """Queue unfinished births again. Each keeps its key, under which its brain has its arguments."""
    sql = f"""UPDATE runs SET outcome = 'queued', attempts = 0, ended = NULL, not_before = 0
        WHERE beat = '{BIRTH}' AND outcome NOT IN ('queued', 'running') AND agent IN (
            SELECT id FROM agents WHERE NOT born AND NOT removing AND id = coalesce(?, id))"""
    await fleet.db.write(sql, (only.id if only else None,), repeatable=True)


async def end_delays(fleet: Fleet) -> None:
    """Make due the runs that wait only for a stagger, or for a signal that was being logged."""
    sql = "UPDATE runs SET not_before = 0 WHERE outcome = 'queued' AND NOT failures AND not_before > ?"
    await fleet.db.write(sql, (time.time(),), repeatable=True)


async def set_time(fleet: Fleet, runs: Iterable[Run], at: str) -> None:
    """Give runs a --now, except those that an operator started with one of their own."""
    sql = f"UPDATE runs SET at = ? WHERE (at IS NULL OR priority > {ASKED}) AND id {AMONG}"
    await fleet.db.write(sql, (at, json.dumps([run.run for run in runs])), repeatable=True)


def _while_held(run: Run, values: Row) -> Statement:
    assignments = ", ".join(f"{name} = ?" for name in values)
    sql = f"UPDATE runs SET {assignments} WHERE id = ? AND token = ? AND outcome = 'running'"
    return sql, (*values.values(), run.run, run.token)


async def progress(fleet: Fleet, run: Run, phase: str, detail: str, fraction: float | None) -> None:
    values = {"phase": phase, "detail": detail, "fraction": fraction}
    await fleet.db.write(*_while_held(run, values), repeatable=True)


def end(run: Run, outcome: str, summary: str) -> Statement:
    values = {"outcome": outcome, "summary": summary, "ended": time.time()}
    return _while_held(run, values | {"detail": None, "fraction": None})


def fail(run: Run, summary: str, retry_seconds: float) -> list[Statement]:
    """End a run as failed. One that nobody waits on is tried again, after a wait that doubles."""
    note = f"UPDATE runs SET {_NOTE_FAILURE} WHERE id = ?2 AND token = ?3 AND outcome = 'running'"
    failures = run.failures + 1
    if run.priority == ASKED or failures >= MAX_FAILURES:
        ending = end(run, "failed", summary)
    else:
        again = time.time() + retry_seconds * 2**run.failures
        ending = _while_held(
            run,
            {"outcome": "queued", "summary": summary, "failures": failures, "not_before": again},
        )
    return [(note, (summary, run.run, run.token)), ending]


async def _stop(db: Database, why: str, condition: str, args: Args) -> None:
    sql = f"UPDATE runs SET outcome = 'stopped', summary = ?, ended = ? WHERE {condition}"
    await db.write(sql, (why, time.time(), *args), repeatable=True)


async def stop_if_queued(fleet: Fleet, run: Run, why: str) -> None:
    await _stop(fleet.db, why, "id = ? AND outcome = 'queued'", (run.run,))


async def stop_before(
    fleet: Fleet, agent: Agent, token: int, why: str, *, queued_too: bool
) -> None:
    """Mark as stopped an agent's run in flight, unless it began after this token was raised."""
    outcomes = json.dumps(["running", "queued"] if queued_too else ["running"])
    condition = f"agent = ? AND coalesce(token, 0) < ? AND outcome {AMONG}"
    await _stop(fleet.db, why, condition, (agent.id, token, outcomes))


async def detach(saved: Database, dropped_beat: str) -> None:
    """Free a backup's runs from this machine and its workers, and drop one beat's queued runs."""
    await saved.batch(
        [("UPDATE runs SET place = NULL WHERE place NOT NULL", ()), *requeue_abandoned()]
    )
    await _stop(saved, "left out of a backup", "outcome = 'queued' AND beat = ?", (dropped_beat,))


def promote_overtaken(agent: str) -> Statement:
    """Raise a scheduled run that signals keep overtaking, so that no one is kept from dreaming."""
    sql = f"""UPDATE runs SET priority = {SIGNALED}
        WHERE agent = ?1 AND outcome = 'queued' AND priority = {SCHEDULED} AND (
            SELECT count(*) FROM runs AS later
            WHERE later.agent = ?1 AND later.id > runs.id AND later.outcome = 'ok'
        ) >= {MAX_OVERTAKEN}"""
    return sql, (agent,)


def requeue_abandoned() -> list[Statement]:
    """Queue again the runs of workers that are gone. One that keeps killing them is given up."""
    abandoned = "outcome = 'running' AND worker NOT IN (SELECT id FROM workers)"
    cause = f"its worker stopped {MAX_ATTEMPTS} times. Check whether the machine is running out of memory."
    report = f"""UPDATE agents SET failed_beat = lost.beat, failure = ? FROM (
            SELECT agent, beat FROM runs WHERE {abandoned} AND attempts >= {MAX_ATTEMPTS}) AS lost
        WHERE id = agent"""
    requeue = f"""UPDATE runs SET outcome = iif(attempts < {MAX_ATTEMPTS}, 'queued', 'failed'),
        summary = ?1, {_NOTE_FAILURE}, ended = iif(attempts < {MAX_ATTEMPTS}, NULL, ?2)
        WHERE {abandoned}"""
    return [(report, (cause,)), (requeue, ("its worker stopped", time.time()))]


async def expire(fleet: Fleet) -> None:
    """Delete old runs. An unfinished birth is kept, so that it can still be finished."""

    async def last_before(moment: datetime) -> datetime | None:
        sql = "SELECT max(ended) AS at FROM runs WHERE ended < ?"
        (row,) = await fleet.db.query(sql, (moment.timestamp(),))
        return datetime.fromtimestamp(row["at"], UTC) if row["at"] else None

    now = await steady(real_now(), last_before)
    sql = f"""DELETE FROM runs WHERE ended < ?
        AND NOT (beat = '{BIRTH}' AND agent IN (SELECT id FROM agents WHERE NOT born))"""
    before = now.timestamp() - fleet.config.storage.keep_days * DAY_SECONDS
    await fleet.db.write(sql, (before,), repeatable=True)
