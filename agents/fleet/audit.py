"""The audit log: who did what, or was refused."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from agents.clock import real_now, stamp
from agents.fleet.fleet import Fleet
from brain.db import receipts
from brain.db.tables import bulk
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


async def record(
    fleet: Fleet, who: str, role: str, action: str, agent: str | None, allowed: bool
) -> None:
    await append(fleet, [Audited(0, stamp(real_now()), who, role, action, agent, allowed)])


async def append(fleet: Fleet, entries: Sequence[Audited]) -> None:
    """Add entries at the end of the log, with new ids."""
    columns = [column.name for column in fields(Audited) if column.name != "id"]
    rows = [[getattr(entry, name) for name in columns] for entry in entries]
    inserts = bulk(f"INSERT INTO audit({', '.join(columns)}) VALUES {{}}", rows)
    await receipts.write_once(fleet.db, list(inserts))


async def latest(fleet: Fleet, limit: int, agent: str | None = None) -> list[Audited]:
    """Return entries, newest first."""
    sql = "SELECT * FROM audit WHERE ?1 IS NULL OR agent = ?1 ORDER BY id DESC LIMIT ?2"
    rows = await fleet.db.query(sql, (agent, limit))
    return [from_json(Audited, row | {"allowed": bool(row["allowed"])}) for row in rows]
