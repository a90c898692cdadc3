"""Each agent's status. Workers write it after every run, so reading all opens no brain."""

import json
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta

from agents.clock import stamp
from agents.fleet import damage, spend
from agents.fleet.fleet import Fleet, brain_remedy
from agents.fleet.problems import Level, Problem
from agents.fleet.queue import Run
from agents.model.reasons import CHOSEN, Reason
from agents.runtime.agent import Agent
from agents.runtime.kind import REPUBLISH, WAKE, Concern
from brain.db import is_url
from brain.db.protocol import Row, Statement
from brain.history import DREAM
from brain.serialize import INTERNAL


@dataclass(frozen=True, slots=True)
class Status:
    agent: str  # kind/name
    id: str
    kind: str
    name: str
    state: str  # ready, dreaming, working, paused, overdue, failing, removing, or a step of birth
    healthy: bool  # false while any of its problems is at the failing level
    brain: str
    pages: int
    unread: int  # events that the next dream will file
    waiting_for_model: int  # events that no model has read
    last_dream: str | None
    tally: str | None
    no_model: str | None  # why its last dream ran without a model
    next_beat: str | None  # when
    next_beat_name: str | None
    tokens_today: int
    dollars_today: float | None
    problems: list[str]
    paused: bool
    beat: str | None  # the run in flight
    phase: str | None
    detail: str | None
    fraction: float | None
    last_backup: str | None  # when its brain was last saved whole
    waiting_since: str | None  # when someone wrote who still waits for the operator
    own_problems: list[Problem] = field(metadata=INTERNAL)  # without the whole service's
    no_model_reason: Reason | None = field(default=None, metadata=INTERNAL)

    @property
    def model_backlog(self) -> int:
        """Count the events left for its model, once a dream has shown that it has one."""
        has_model = self.last_dream and self.no_model_reason not in CHOSEN
        return self.waiting_for_model if has_model else 0


def update(run: Run, values: Row) -> Statement:
    """Set status columns, as long as no later run has the agent."""
    assignments = ", ".join(f"{name} = ?" for name in values)
    sql = f"UPDATE agents SET {assignments} WHERE id = ? AND token = ?"
    return sql, (*values.values(), run.agent_id, run.token)


def failed(run: Run, cause: str) -> Statement:
    return update(run, {"failed_beat": run.beat, "failure": cause})


def succeeded(run: Run) -> Statement:
    """Clear a failure of the same beat, or any failure after a run that reads the whole brain."""
    sql = "UPDATE agents SET failure = NULL, failed_beat = NULL WHERE id = ? AND (failed_beat = ? OR ?)"
    return sql, (run.agent_id, run.beat, run.beat in (WAKE, REPUBLISH, DREAM))


def expect_dream(agent: Agent, at: str | None) -> Statement:
    return "UPDATE agents SET dream_due = ? WHERE id = ?", (at, agent.id)


def backed_up(agent_id: str, at: str) -> Statement:
    return "UPDATE agents SET backed_up_at = ?, backup_failure = NULL WHERE id = ?", (at, agent_id)


def backed_up_unless_since(agent_id: str, at: str) -> Statement:
    sql = "UPDATE agents SET backed_up_at = max(coalesce(backed_up_at, ''), ?) WHERE id = ?"
    return sql, (at, agent_id)


def not_backed_up(agent_id: str, cause: str | None) -> Statement:
    return "UPDATE agents SET backup_failure = ? WHERE id = ?", (cause, agent_id)


async def read(fleet: Fleet, agent: str | None = None) -> list[Status]:
    """Return the status of one agent, by id, or of all. `health` adds the service's own problems."""
    sql = f"""SELECT agents.*, runs.beat, phase, detail, fraction, tokens, dollars,
            (SELECT min(next_at || beat) FROM slots WHERE agent = agents.id) AS next,
            parent NOT NULL AND parent NOT IN (SELECT id FROM agents) AS is_orphan,
            dream_due < ?4 AS is_late,
            dream_due < ?4 AND (
                EXISTS (SELECT 1 FROM slots WHERE agent = agents.id AND beat = 'dream' AND next_at <= ?5)
                OR EXISTS (SELECT 1 FROM runs WHERE agent = agents.id AND beat = 'dream'
                    AND outcome = 'queued')) AS tick_would_dream
        FROM agents LEFT JOIN spend ON spend.day = ?1 AND spend.agent = agents.id
        LEFT JOIN runs INDEXED BY one_run_at_a_time ON runs.agent = agents.id
            AND outcome = 'running' AND worker IN (SELECT id FROM workers WHERE lease_until > ?2)
        WHERE {"agents.id = ?3" if agent else "?3 IS NULL"} ORDER BY parent NOT NULL, kind, name"""
    late = fleet.clock.now() - timedelta(hours=fleet.config.schedule.overdue_hours)
    rows = await fleet.db.query(sql, (spend.today(), time.time(), agent, stamp(late), fleet.now()))
    return [_status(fleet, row) for row in rows]


async def latest_notices(fleet: Fleet) -> dict[str, int]:
    """Return the last notice of each agent, by id."""
    rows = await fleet.db.query("SELECT id, latest_notice FROM agents WHERE NOT removing")
    return {row["id"]: row["latest_notice"] for row in rows}


async def first_birth(fleet: Fleet) -> str | None:
    at: str | None = (await fleet.db.query("SELECT min(created_at) AS at FROM agents"))[0]["at"]
    return at


def _faults(fleet: Fleet, row: Row) -> Iterator[Problem]:
    """Yield what keeps an agent from working."""
    address = fleet.address(row["brain"])
    is_a_file_here = not is_url(address) and row["place"] in (None, fleet.place)
    if row["removing"]:
        text = f"Its removal is unfinished. `homezero remove {_ref(row)} --yes` finishes it, as does a tick."
        yield Problem("removal", Level.FAILING, text, is_passing=True)
    elif is_a_file_here and not os.path.exists(address):
        text = f"Its brain, {address}, is missing. {_remedy(row)}"
        yield Problem("fault", Level.FAILING, text, is_local=True)
    elif error := damage.known(row, address):
        yield Problem("fault", Level.FAILING, f"Its brain cannot be read: {error}", is_local=True)
    elif is_a_file_here and damage.is_cut_short(address):
        text = f"Its brain, {address}, is corrupt: the file is cut short. {_remedy(row)}"
        yield Problem("fault", Level.FAILING, text, is_local=True)
    elif row["is_orphan"]:
        text = (
            f"It has lost its {fleet.kind(row['kind']).parent}. Run `homezero repair`, or else "
            "bring that back with `homezero restore BACKUP --agent NAME --yes`."
        )
        yield Problem("parent", Level.FAILING, text)
    elif row["failure"]:
        yield Problem(
            "fault", Level.FAILING, f"Its last {row['failed_beat']} failed: {row['failure']}"
        )
    elif row["backup_failure"]:
        text = f"The last backup could not save it: {row['backup_failure']} Then back up again."
        yield Problem("fault", Level.FAILING, text)


def _remedy(row: Row) -> str:
    return brain_remedy(Agent(row["id"], row["kind"], row["name"], row["brain"]))


def _other_problems(fleet: Fleet, row: Row) -> Iterator[Problem]:
    if row["is_late"] and not row["paused"]:
        yield Problem(
            "overdue", Level.FAILING, _overdue(row), is_passing=bool(row["tick_would_dream"])
        )
    if since := row["waiting_since"]:
        text = (
            f"They wrote at {since[:16].replace('T', ' ')} UTC, and are waiting for a person to "
            f"answer. Read it in the console, and answer there or with `homezero reply {row['name']}`."
        )
        yield Problem(f"waiting {since}", Level.WAITING, text)
    if not row["born"] and not row["beat"]:
        text = "Its birth is unfinished. `homezero tick`, or the same `add` again, finishes it."
        yield Problem("birth", Level.WARNING, text, is_passing=True)
    if row["no_model"] and _reason(row) not in CHOSEN:
        yield Problem("model", Level.WARNING, f"It last ran without its model: {row['no_model']}.")
    for stored in json.loads(row["concerns"]):
        concern = Concern(*stored)
        if concern.since <= fleet.now():
            level = Level.FAILING if concern.is_failing else Level.WARNING
            yield Problem(concern.key or concern.text, level, concern.text)


def _reason(row: Row) -> Reason | None:
    """Read why it had no model. Format 1 kept only the sentence for a failure."""
    return Reason.__members__.get(row["no_model_reason"])


def _ref(row: Row) -> str:
    return f"{row['kind']}/{row['name']}"


def _overdue(row: Row) -> str:
    due = row["dream_due"][:16].replace("T", " ")
    if row["tick_would_dream"]:
        remedy = "`homezero tick`, or start `homezero daemon`"
    else:  # its run was dropped or given up
        remedy = f"`homezero beat {_ref(row)} dream`"
    return f"Its dream is overdue: it was due at {due} UTC. Run {remedy}."


def _state(row: Row, *, is_failing: bool, is_overdue: bool) -> str:
    if row["removing"]:
        return "removing"
    if row["beat"] and row["born"]:
        return "dreaming" if row["beat"] == DREAM else "working"
    if is_failing:
        return "failing"
    if not row["born"]:
        return str(row["phase"] or "waking")
    if row["paused"]:
        return "paused"
    return "overdue" if is_overdue else "ready"


def _status(fleet: Fleet, row: Row) -> Status:
    now = fleet.now()
    found = [*_faults(fleet, row), *_other_problems(fleet, row)]
    problems = [replace(problem, agent=_ref(row), agent_id=row["id"]) for problem in found]
    failing = {problem.key for problem in problems if problem.level is Level.FAILING}
    upcoming = None if row["paused"] else row["next"]  # a stamp, and then a beat's name
    return Status(
        agent=_ref(row),
        id=row["id"],
        kind=row["kind"],
        name=row["name"],
        state=_state(row, is_failing=bool(failing - {"overdue"}), is_overdue="overdue" in failing),
        healthy=not failing,
        brain=fleet.address(row["brain"]),
        pages=row["pages"],
        unread=row["unread"],
        no_model_reason=_reason(row),
        waiting_for_model=row["waiting"],
        last_dream=row["last_dream"],
        tally=row["tally"],
        no_model=row["no_model"],
        next_beat=upcoming and upcoming[: len(now)],
        next_beat_name=upcoming and upcoming[len(now) :],
        tokens_today=row["tokens"] or 0,
        dollars_today=row["dollars"],
        problems=[problem.text for problem in problems],
        own_problems=problems,
        paused=bool(row["paused"]),
        beat=row["beat"],
        phase=row["phase"],
        detail=row["detail"],
        fraction=row["fraction"],
        last_backup=row["backed_up_at"],
        waiting_since=row["waiting_since"],
    )
