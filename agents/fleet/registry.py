"""Which agents exist, and where their brains are. It owns the `agents` table with `status`."""

import json
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from agents.errors import BadInput, NotFound
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from brain.db.protocol import Args, Database, Row, Statement
from brain.db.tables import AMONG
from brain.serialize import from_json, to_stored

_NAME = re.compile(r"[^\W_][\w-]{0,39}")


@dataclass(frozen=True)
class Copy:
    """A database that a move left behind, or began to fill. It may hold a household's words."""

    address: str
    provider: str | None = None


@dataclass(frozen=True)
class Registration:
    """All that the fleet cannot work out again about an agent. Its brain keeps a copy."""

    agent: Agent
    created_at: str
    provider: str | None = None  # what provisioned its brain, and so can delete it
    born: bool = False
    paused: bool = False
    copies: tuple[Copy, ...] = ()


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise BadInput(
            f"{name[:60]!r} cannot name an agent. "
            "Use up to 40 letters, digits and dashes, like north-fork."
        )
    return name


def _agent(row: Row) -> Agent:
    settings = json.loads(row["settings"])
    return Agent(row["id"], row["kind"], row["name"], row["brain"], row["parent"], settings)


def _registration(row: Row) -> Registration:
    copies = from_json(tuple[Copy, ...], json.loads(row["copies"]))
    born = bool(row["born"])
    return Registration(
        _agent(row), row["created_at"], row["provider"], born, bool(row["paused"]), copies
    )


async def _select(
    fleet: Fleet, condition: str, args: Args = (), order: str = "name"
) -> list[Agent]:
    """Agents that others depend on come first."""
    sql = f"""SELECT id, kind, name, brain, parent, settings FROM agents WHERE {condition}
        ORDER BY parent NOT NULL, {order}"""
    return [_agent(row) for row in await fleet.db.query(sql, args)]


async def everyone(fleet: Fleet) -> list[Agent]:
    return await _select(fleet, "1")


async def get(fleet: Fleet, id: str) -> Agent | None:
    return next(iter(await _select(fleet, "id = ?", (id,))), None)


async def children(fleet: Fleet, parent: Agent) -> list[Agent]:
    return await _select(fleet, "parent = ?", (parent.id,))


async def kinds_of_children(fleet: Fleet, parent: Agent) -> list[str]:
    rows = await fleet.db.query("SELECT DISTINCT kind FROM agents WHERE parent = ?", (parent.id,))
    return [row["kind"] for row in rows]


async def within_reach(fleet: Fleet) -> list[Agent]:
    """Return the agents whose brains are not files on another machine."""
    return await _select(fleet, "coalesce(place, ?1) IS ?1 AND NOT removing", (fleet.place,))


async def is_within_reach(fleet: Fleet, agent: Agent) -> bool:
    return bool(
        await _select(fleet, "id = ?1 AND coalesce(place, ?2) IS ?2", (agent.id, fleet.place))
    )


async def in_turn(fleet: Fleet) -> list[Agent]:
    """Return those that are not paused, with whoever has gone longest without its model first.

    So a budget that is too short for all is shared out over the days.
    """
    return await _select(fleet, "NOT paused", order="served_at, name")


async def idle(fleet: Fleet, kind: str) -> list[Agent]:
    """Return the agents of one kind that could start a run here, and have none running."""
    condition = """kind = ?1 AND born AND NOT paused AND NOT removing AND coalesce(place, ?2) IS ?2
        AND id NOT IN (SELECT agent FROM runs WHERE outcome = 'running')"""
    return await _select(fleet, condition, (kind, fleet.place))


async def being_removed(fleet: Fleet) -> list[Agent]:
    return await _select(fleet, "removing")


async def is_paused(fleet: Fleet, agent: Agent) -> bool:
    return bool(await _select(fleet, "id = ? AND paused", (agent.id,)))


async def find(fleet: Fleet, name: str, kind: str | None = None) -> Agent:
    """Find an agent by `kind/name`, by a bare name where that is unambiguous, or by id."""
    name = name.encode(errors="replace").decode()
    given, slash, bare = name.rpartition("/")
    kinds = json.dumps([given] if slash else list(fleet.kinds))  # named, so the index is used
    found = await _select(fleet, f"id = ? OR (name = ? AND kind {AMONG})", (name, bare, kinds))
    fitting = [agent for agent in found if kind in (None, agent.kind)]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise BadInput(
            f"{name!r} could be {' or '.join(agent.ref for agent in fitting)}. Say which."
        )
    if found:
        raise BadInput(f"That is for {kind}s only, and {found[0].ref} is not one.")
    raise NotFound(f"There is no agent {name[:60]!r}. {await _those_that_exist(fleet)}")


async def _those_that_exist(fleet: Fleet) -> str:
    known = [agent.ref for agent in await everyone(fleet)]
    if not known:
        return f"Add one with `homezero add {next(iter(fleet.kinds))}/NAME`."
    ending = ", …" if known[8:] else "."
    return f"Those that exist: {', '.join(known[:8])}{ending}"


async def matching(fleet: Fleet, glob: str) -> list[Agent]:
    if not set(glob) & set("*?["):
        return [await find(fleet, glob)]
    agents = await everyone(fleet)
    found = [
        agent for agent in agents if fnmatchcase(agent.ref, glob) or fnmatchcase(agent.name, glob)
    ]
    if not found:
        raise NotFound(f"No agent matches {glob[:60]!r}. `homezero status` lists them.")
    return found


async def registration(fleet: Fleet, agent: Agent) -> Registration:
    for row in await fleet.db.query("SELECT * FROM agents WHERE id = ?", (agent.id,)):
        return _registration(row)
    raise NotFound(f"{agent.ref} has just been removed.")


async def registrations(db: Database) -> list[Registration]:
    """Return those in a fleet's database, which may be a backup's. Parents come first."""
    sql = "SELECT * FROM agents WHERE NOT removing ORDER BY parent NOT NULL, name"
    return [_registration(row) for row in await db.query(sql)]


def insert(fleet: Fleet, new: Registration) -> Statement:
    agent = new.agent
    values = {
        "id": agent.id,
        "kind": agent.kind,
        "name": agent.name,
        "brain": agent.brain,
        "parent": agent.parent,
        "settings": json.dumps(agent.settings),
        "created_at": new.created_at,
        "place": fleet.place_of(agent.brain),
        "provider": new.provider,
        "born": int(new.born),
        "paused": int(new.paused),
        "copies": json.dumps(to_stored(new.copies)),
    }
    marks = ", ".join("?" * len(values))
    return f"INSERT INTO agents({', '.join(values)}) VALUES ({marks})", tuple(values.values())


async def _set(fleet: Fleet, agent: Agent, values: Row, token: int | None = None) -> bool:
    """Change an agent's row, and return whether it was there. With a token, only its holder may."""
    assignments = ", ".join(f"{name} = ?" for name in values)
    sql = (
        f"UPDATE agents SET {assignments} WHERE id = ? AND token = coalesce(?, token) RETURNING id"
    )
    return bool(await fleet.db.write(sql, (*values.values(), agent.id, token), repeatable=True))


async def set_paused(fleet: Fleet, agent: Agent, paused: bool) -> None:
    sql = "UPDATE agents SET paused = ? WHERE id = ? AND NOT removing"
    await fleet.db.write(sql, (int(paused), agent.id), repeatable=True)


async def save_settings(fleet: Fleet, agent: Agent) -> None:
    await _set(fleet, agent, {"settings": json.dumps(agent.settings)})


async def relocate(fleet: Fleet, new: Registration, token: int | None = None) -> bool:
    """Record where a brain and its old copies now are. Return False if the token is stale."""
    values = {
        "brain": new.agent.brain,
        "place": fleet.place_of(new.agent.brain),
        "provider": new.provider,
        "copies": json.dumps(to_stored(new.copies)),
    }
    return await _set(fleet, new.agent, values, token)


async def raise_token(fleet: Fleet, agent: Agent, floor: int) -> int:
    """Return a fencing token that is above all of this agent's earlier ones."""
    sql = "UPDATE agents SET token = max(token + 1, ?) WHERE id = ? RETURNING token"
    for row in await fleet.db.write(sql, (floor, agent.id), repeatable=True):
        return int(row["token"])
    raise NotFound(f"{agent.ref} has just been removed.")


async def begin_removal(fleet: Fleet, agent: Agent) -> None:
    await _set(fleet, agent, {"removing": 1, "paused": 1})


async def delete(fleet: Fleet, agent: Agent) -> None:
    """Delete an agent's row. A trigger deletes its runs, slots and credentials with it."""
    await fleet.db.write("DELETE FROM agents WHERE id = ?", (agent.id,), repeatable=True)


async def keep_as_files(saved: Database, ids: list[str]) -> None:
    """Make a backup's registry list only these agents, and name only the brains beside it."""
    drop_others = f"DELETE FROM agents WHERE id NOT {AMONG}"
    point = """UPDATE agents SET brain = 'brains/' || id || '.db', place = NULL, provider = NULL,
        copies = '[]'"""
    await saved.batch([(drop_others, (json.dumps(ids),)), (point, ())])
