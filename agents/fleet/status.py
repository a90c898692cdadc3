"""Each agent's status row. Workers write it after every run, so reading all of them is one query and opens no brain."""

import json
import time
from dataclasses import dataclass
from datetime import timedelta

from agents.clock import stamp
from agents.config import NO_KEY, SWITCHED_OFF
from agents.fleet import spend
from agents.fleet.fleet import Fleet
from brain.db.protocol import Row


@dataclass(frozen=True, slots=True)
class Status:
    agent: str  # kind/name
    id: str
    kind: str
    name: str
    state: str  # ready, dreaming, working, paused, overdue, failing, or a step of its birth
    healthy: bool  # false when it is failing or overdue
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


async def read(fleet: Fleet, agent: str | None = None) -> list[Status]:
    sql = f"""SELECT agents.*, runs.beat, phase, detail, fraction, tokens, dollars,
            (SELECT min(next_at || beat) FROM slots WHERE agent = agents.id) AS next,
            dream_due < ?4 AND NOT EXISTS (SELECT 1 FROM slots WHERE agent = agents.id AND beat = 'dream'
                AND next_at <= ?5) AND NOT EXISTS (SELECT 1 FROM runs WHERE agent = agents.id AND beat = 'dream'
                AND outcome = 'queued') AS slot_spent
        FROM agents LEFT JOIN spend ON spend.day = ?1 AND spend.agent = agents.id
        LEFT JOIN runs INDEXED BY one_run_at_a_time ON runs.agent = agents.id AND outcome = 'running'
            AND worker IN (SELECT id FROM workers WHERE lease_until > ?2)
        WHERE {"agents.id = ?3" if agent else "?3 IS NULL"} ORDER BY parent NOT NULL, kind, name"""
    now = fleet.clock.now()
    late = stamp(now - timedelta(hours=fleet.config.schedule.overdue_hours))
    rows = await fleet.db.query(sql, (spend.today(), time.time(), agent, late, stamp(now)))
    return [_status(fleet, row, stamp(now), late) for row in rows]


def _status(fleet: Fleet, row: Row, now: str, late: str) -> Status:
    overdue = bool(row["dream_due"] and row["dream_due"] < late and not row["paused"])
    problems = [f"Its last {row['failed_beat']} failed: {row['failure']}"] if row["failure"] else []
    if overdue:
        due = row["dream_due"][:16].replace("T", " ")
        remedy = "`homezero tick`, or start `homezero daemon`"
        if row["slot_spent"]:  # its run was dropped or given up, so a tick would find nothing to do
            remedy = f"`homezero beat {row['kind']}/{row['name']} dream`"
        problems.append(f"Its dream is overdue: it was due at {due} UTC. Run {remedy}.")
    if not row["born"] and not row["beat"]:
        problems.append(
            "Its birth is unfinished. `homezero tick`, or the same `add` again, finishes it."
        )
    if row["no_model"] not in (None, NO_KEY, SWITCHED_OFF):
        problems.append(f"It last ran without its model: {row['no_model']}.")
    problems += [text for text, since in json.loads(row["concerns"]) if since <= now]
    if row["beat"] and row["born"]:
        state = "dreaming" if row["beat"] == "dream" else "working"
    elif row["failure"]:
        state = "failing"
    elif not row["born"]:
        state = row["phase"] or "waking"
    else:
        state = "paused" if row["paused"] else "overdue" if overdue else "ready"
    upcoming = None if row["paused"] else row["next"]
    split = len(now)
    return Status(
        agent=f"{row['kind']}/{row['name']}",
        state=state,
        healthy=not (overdue or row["failure"]),
        brain=fleet.address(row["brain"]),
        waiting_for_model=row["waiting"],
        next_beat=upcoming and upcoming[:split],
        next_beat_name=upcoming and upcoming[split:],
        tokens_today=row["tokens"] or 0,
        dollars_today=row["dollars"],
        problems=problems,
        paused=bool(row["paused"]),
        **{name: row[name] for name in _AS_STORED},
    )


_AS_STORED = (
    "id",
    "kind",
    "name",
    "pages",
    "unread",
    "last_dream",
    "tally",
    "no_model",
    "beat",
    "phase",
    "detail",
    "fraction",
)
