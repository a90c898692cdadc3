"""The audit log: who did what, to what, and how it ended. It holds none of a household's words."""

from dataclasses import dataclass

from agents.clock import real_now, stamp
from agents.fleet import queue
from agents.fleet.fleet import Fleet
from brain.db import receipts
from brain.db.protocol import Database
from brain.db.tables import bulk, scan
from brain.serialize import from_json


@dataclass(frozen=True, slots=True)
class Audited:
    id: int
    at: str
    who: str
    role: str
    action: str
    agent: str | None  # kind/name
    allowed: bool
    detail: str | None  # what else it was given, such as "beat dream"
    # ok, failed, refused or forbidden; a run's own, if it started one; `begun` if it has not ended.
    outcome: str | None
    error: str | None


async def begin(
    fleet: Fleet,
    who: str,
    role: str,
    action: str,
    agent: str | None,
    detail: str | None,
    allowed: bool,
) -> str:
    """Record an action before it is done, and return the entry's key."""
    key = queue.new_key()
    sql = """INSERT OR IGNORE INTO audit(key, at, who, role, action, agent, detail, allowed, outcome)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"""
    outcome = "begun" if allowed else "forbidden"
    args = (key, stamp(real_now()), who, role, action, agent, detail, int(allowed), outcome)
    await fleet.db.write(sql, args, repeatable=True)
    return key


async def end(
    fleet: Fleet, key: str, outcome: str, error: str | None = None, run: str | None = None
) -> None:
    sql = "UPDATE audit SET outcome = ?, error = ?, run = ? WHERE key = ?"
    await fleet.db.write(sql, (outcome, error, run, key), repeatable=True)


async def latest(fleet: Fleet, limit: int, agent: str | None = None) -> list[Audited]:
    """Return entries, newest first."""
    sql = """SELECT audit.id, audit.at, who, role, action, audit.agent, allowed, audit.detail,
            coalesce(runs.outcome, audit.outcome) AS outcome,
            iif(runs.outcome IN ('failed', 'stopped'), summary, error) AS error
        FROM audit LEFT JOIN runs ON runs.key = audit.run
        WHERE ?1 IS NULL OR audit.agent = ?1 ORDER BY audit.id DESC LIMIT ?2"""
    rows = await fleet.db.query(sql, (agent, limit))
    return [from_json(Audited, row | {"allowed": bool(row["allowed"])}) for row in rows]


async def put_before(fleet: Fleet, saved: Database) -> None:
    """Put a backup's entries before this fleet's own, leaving out those that it has."""
    rows = [row async for part in scan(saved, "audit", "*") for row in part]
    rows += [row async for part in scan(fleet.db, "audit", "*") for row in part]
    columns = [name for name in rows[0] if name != "id"]
    values = [[row[name] for name in columns] for row in rows]
    inserts = bulk(f"INSERT OR IGNORE INTO audit({', '.join(columns)}) VALUES {{}}", values)
    await receipts.write_once(fleet.db, [("DELETE FROM audit", ()), *inserts])
