"""The credentials that let someone in from afar, and the roles that they carry."""

import enum
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from agents.clock import real_now, stamp
from brain.db.protocol import Args, Database
from brain.db.tables import AMONG, bulk

Method = Literal["ssh", "token"]

# Tables whose rows let someone in. A restore leaves them out, since some may have been revoked.
TABLES = ("credentials", "invitations")


class Role(enum.StrEnum):
    OPERATOR = "operator"  # does everything
    VIEWER = "viewer"  # sees everything, and changes nothing
    BUYER = "buyer"  # has one household's board, and nothing else


@dataclass(frozen=True, slots=True)
class Credential:
    id: str
    kind: Method
    label: str
    role: Role
    agent: str | None  # a buyer's advisor, as kind/name
    household: str | None  # the same, by id
    fingerprint: str | None  # a key's. A token's hash is never shown
    created_at: str
    person: str | None = None  # who was invited, if it is a cookie for the household's pages


async def _select(db: Database, condition: str, args: Args = ()) -> list[Credential]:
    sql = f"""SELECT own.id, own.kind, label, role, agents.kind || '/' || name AS agent,
            own.agent AS household, iif(own.kind = 'ssh', proof, NULL) AS fingerprint,
            own.created_at, person
        FROM credentials AS own LEFT JOIN agents ON agents.id = own.agent
        WHERE {condition} ORDER BY own.rowid"""
    return [Credential(role=Role(row.pop("role")), **row) for row in await db.query(sql, args)]


async def every(db: Database, method: Method | None = None) -> list[Credential]:
    """Return them oldest first."""
    return await _select(db, "own.kind = coalesce(?, own.kind)", (method,))


async def by_id(db: Database, id: str) -> Credential | None:
    return next(iter(await _select(db, "own.id = ?", (id,))), None)


async def by_proof(db: Database, method: Method, proof: str) -> Credential | None:
    return next(iter(await _select(db, "own.kind = ? AND proof = ?", (method, proof))), None)


async def put(
    db: Database,
    id: str,
    method: Method,
    proof: str,
    label: str,
    role: Role,
    household: str | None,
    person: str | None,
) -> None:
    """Store one, in place of any with the same proof."""
    sql = """INSERT OR REPLACE INTO credentials(id, kind, proof, label, role, agent, created_at, person)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)"""
    row = (id, method, proof, label, role.value, household, stamp(real_now()), person)
    await db.write(sql, row, repeatable=True)


async def delete(db: Database, id: str) -> None:
    await db.write("DELETE FROM credentials WHERE id = ?", (id,), repeatable=True)


async def copy(source: Database, target: Database, chosen: Sequence[Credential]) -> None:
    ids = json.dumps([credential.id for credential in chosen])
    rows = await source.query(f"SELECT * FROM credentials WHERE id {AMONG}", (ids,))
    inserts = bulk(
        "INSERT OR IGNORE INTO credentials VALUES {}", [tuple(row.values()) for row in rows]
    )
    await target.batch(list(inserts), repeatable=True)
