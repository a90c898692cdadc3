"""Who may come in from afar: SSH keys and HTTP tokens, each with a role."""

import hashlib
import secrets
from dataclasses import dataclass
from typing import Literal

from agents.clock import real_now, stamp
from agents.errors import BadInput, NotFound
from agents.fleet import registry
from agents.fleet.action import Caller, Role, fleet_action
from agents.fleet.fleet import Fleet
from brain.db.protocol import Args
from brain.wiki.text import one_line

Kind = Literal["ssh", "token"]
TOKEN_PREFIX = "hz_"  # so that a log, or a scanner for leaked secrets, can tell one
MAX_LABEL_CHARS = 60


@dataclass(frozen=True, slots=True)
class Credential:
    id: str
    kind: Kind
    label: str
    role: Role
    agent: str | None  # a buyer's advisor, as kind/name
    household: str | None  # the same, by id
    fingerprint: str | None  # a key's. A token's hash is never shown
    created_at: str

    def caller(self, fleet: Fleet) -> Caller:
        way_in = "ssh" if self.kind == "ssh" else "http"
        return Caller(fleet, f"{way_in}:{self.label}", self.role, self.household, remote=True)


def _proof(kind: Kind, presented: str) -> str:
    """What is stored. A token is 256 random bits, so a slow or salted hash would add nothing."""
    data = presented.encode(errors="replace")
    return data.decode() if kind == "ssh" else hashlib.sha256(data).hexdigest()


async def _where(fleet: Fleet, condition: str, args: Args = ()) -> list[Credential]:
    sql = f"""SELECT c.id, c.kind, label, role, a.kind || '/' || a.name AS agent, c.agent AS household,
        iif(c.kind = 'ssh', proof, NULL) AS fingerprint, c.created_at
        FROM credentials c LEFT JOIN agents a ON a.id = c.agent WHERE {condition} ORDER BY c.rowid"""
    return [
        Credential(role=Role(row.pop("role")), **row) for row in await fleet.db.query(sql, args)
    ]


async def authenticate(fleet: Fleet, kind: Kind, presented: str) -> Credential | None:
    """By a token, or by the fingerprint of a key that the client has shown it holds."""
    return next(
        iter(await _where(fleet, "c.kind = ? AND proof = ?", (kind, _proof(kind, presented)))), None
    )


async def by_id(fleet: Fleet, id: str) -> Credential | None:
    """None once it is revoked, or its advisor removed."""
    return next(iter(await _where(fleet, "c.id = ?", (id,))), None)


async def _grant(
    fleet: Fleet,
    kind: Kind,
    presented: str,
    role: Role,
    agent: str | None,
    label: str | None,
    default_label: str,
) -> Credential:
    if role is Role.BUYER and not agent:
        raise BadInput("A buyer has one household. Name its advisor with --agent.")
    if role is not Role.BUYER and agent:
        raise BadInput(f"--agent is for a buyer. The {role} role reaches every agent.")
    if label is not None and not 0 < len(label := one_line(label)) <= MAX_LABEL_CHARS:
        raise BadInput(f"A label has 1 to {MAX_LABEL_CHARS} characters.")
    household = (await registry.find(fleet, agent, "advisor")).id if agent else None
    before = await authenticate(fleet, kind, presented)
    if before and (before.role, before.household, before.label) == (
        role,
        household,
        label or before.label,
    ):
        return before
    # The audit log knows a caller by label alone, so no two share one.
    taken = {other.label for other in await _where(fleet, "c.kind = ?", (kind,)) if other != before}
    if label in taken:
        raise BadInput(
            f"The label {label!r} is in use. Give another, or revoke the one that has it."
        )
    id = secrets.token_hex(4)
    label = label or (
        before.label if before else one_line(default_label)[: MAX_LABEL_CHARS - len(id) - 1] or role
    )
    label = f"{label}-{id}" if label in taken else label
    # A changed grant has a new id, which ends the connections that were made under the old one.
    await fleet.db.query(
        "INSERT OR REPLACE INTO credentials VALUES (?, ?, ?, ?, ?, ?, ?)",
        (id, kind, _proof(kind, presented), str(label), role.value, household, stamp(real_now())),
    )
    return (await _where(fleet, "c.id = ?", (id,)))[0]


@fleet_action(Role.OPERATOR, local=True)
async def allow_key(
    caller: Caller,
    fingerprint: str,
    role: Role,
    agent: str | None = None,
    label: str | None = None,
    comment: str = "",
) -> Credential:
    """A key that is allowed already takes the new role. Without a label, the key's comment serves."""
    return await _grant(caller.fleet, "ssh", fingerprint, role, agent, label, comment)


@fleet_action(Role.OPERATOR, local=True)
async def new_token(
    caller: Caller, role: Role, agent: str | None = None, label: str | None = None
) -> tuple[str, Credential]:
    """The token itself is kept nowhere, so this is the only sight of it."""
    token = TOKEN_PREFIX + secrets.token_urlsafe(32)
    return token, await _grant(
        caller.fleet, "token", token, role, agent, label, (agent or "").rpartition("/")[2]
    )


@fleet_action(Role.OPERATOR, local=True)
async def credentials(caller: Caller, kind: Kind) -> list[Credential]:
    """Oldest first."""
    return await _where(caller.fleet, "c.kind = ?", (kind,))


@fleet_action(Role.OPERATOR, local=True)
async def revoke(caller: Caller, kind: Kind, name: str) -> Credential:
    """By id, by label, or by what `authenticate` takes."""
    for column, value in (("c.id", name), ("label", name), ("proof", _proof(kind, name))):
        for found in await _where(caller.fleet, f"c.kind = ? AND {column} = ?", (kind, value)):
            await caller.fleet.db.query("DELETE FROM credentials WHERE id = ?", (found.id,))
            return found
    # The name is not repeated: it may be a mistyped token.
    raise NotFound(
        f"There is no such {'key' if kind == 'ssh' else 'token'}. `homezero {kind} list` shows them."
    )
