"""Who may come in from afar: SSH keys and HTTP tokens, each with a role."""

import hashlib
import secrets
from dataclasses import dataclass

from agents.errors import BadInput, NotFound
from agents.fleet import credentials as stored
from agents.fleet import registry
from agents.fleet.action import Caller, Role, fleet_action
from agents.fleet.credentials import Credential, Method
from agents.fleet.fleet import Fleet
from brain.wiki.text import one_line

TOKEN_PREFIX = "hz_"  # so that a log, or a scanner for leaked secrets, can tell one
MAX_LABEL_CHARS = 60


@dataclass(frozen=True)
class NewToken:
    token: str  # it is kept nowhere, so this is the only sight of it
    id: str
    label: str
    role: Role
    agent: str | None


def proof(method: Method, presented: str) -> str:
    """Return what is stored. A token is 256 random bits, so a slow or salted hash adds nothing."""
    data = presented.encode(errors="replace")
    return data.decode() if method == "ssh" else hashlib.sha256(data).hexdigest()


async def authenticate(fleet: Fleet, method: Method, presented: str) -> Credential | None:
    """Find a credential by its token, or by the fingerprint of a key that the client holds."""
    return await stored.by_proof(fleet.db, method, proof(method, presented))


async def by_id(fleet: Fleet, id: str) -> Credential | None:
    """Return None once it is revoked, or its advisor removed."""
    return await stored.by_id(fleet.db, id)


async def _household(fleet: Fleet, role: Role, name: str | None) -> str | None:
    """Return the id of the agent that a credential is limited to."""
    if role is not Role.BUYER:
        if name:
            raise BadInput(f"--agent is for a buyer. The {role} role reaches every agent.")
        return None
    if not name:
        raise BadInput("A buyer has one household. Name its advisor with --agent.")
    return (await registry.find(fleet, name, "advisor")).id


async def grant(
    fleet: Fleet,
    method: Method,
    presented: str,
    role: Role,
    agent: str | None,
    label: str | None,
    default_label: str,
    person: str | None = None,
) -> Credential:
    """Store a credential. Only an action, which has checked the caller's role, calls this."""
    household = await _household(fleet, role, agent)
    if label is not None:
        label = one_line(label)
        if not 0 < len(label) <= MAX_LABEL_CHARS:
            raise BadInput(f"A label has 1 to {MAX_LABEL_CHARS} characters.")
    before = await authenticate(fleet, method, presented)
    if before:
        label = label or before.label
        if (before.role, before.household, before.label) == (role, household, label):
            return before
    # The audit log knows a caller by label alone, so no two share one.
    taken = {other.label for other in await stored.every(fleet.db, method) if other != before}
    if label in taken:
        raise BadInput(
            f"The label {label!r} is in use. Give another, or revoke the one that has it."
        )
    # A changed grant has a new id, which ends the connections that were made under the old one.
    id = secrets.token_hex(4)
    label = label or one_line(default_label)[: MAX_LABEL_CHARS - len(id) - 1] or role.value
    if label in taken:
        label = f"{label}-{id}"
    await stored.put(fleet.db, id, method, proof(method, presented), label, role, household, person)
    granted = await by_id(fleet, id)
    assert granted
    return granted


@fleet_action(Role.OPERATOR, local=True)
async def allow_key(
    caller: Caller,
    fingerprint: str,
    role: Role,
    agent: str | None = None,
    label: str | None = None,
    comment: str = "",
) -> Credential:
    """Allow a key, or give a new role to one that is allowed. Its comment is its default label."""
    return await grant(caller.fleet, "ssh", fingerprint, role, agent, label, comment)


@fleet_action(Role.OPERATOR, local=True)
async def new_token(
    caller: Caller, role: Role, agent: str | None = None, label: str | None = None
) -> NewToken:
    token = TOKEN_PREFIX + secrets.token_urlsafe(32)
    name = (agent or "").rpartition("/")[2]
    made = await grant(caller.fleet, "token", token, role, agent, label, name)
    return NewToken(token, made.id, made.label, made.role, made.agent)


@fleet_action(Role.OPERATOR, reads=True)
async def credentials(caller: Caller, method: Method) -> list[Credential]:
    """Return them oldest first."""
    return await stored.every(caller.fleet.db, method)


@fleet_action(Role.OPERATOR)
async def revoke(caller: Caller, method: Method, name: str) -> Credential:
    """Revoke one by its id, its label, or what `authenticate` takes."""
    fleet = caller.fleet
    known = await stored.every(fleet.db, method)
    named = {each.label: each for each in known} | {each.id: each for each in known}
    found = named.get(name) or await authenticate(fleet, method, name)
    if found is None:  # the name is not repeated, since it may be a mistyped token
        noun = "key" if method == "ssh" else "token"
        raise NotFound(f"There is no such {noun}. `homezero {method} list` shows them.")
    await stored.delete(fleet.db, found.id)
    return found
