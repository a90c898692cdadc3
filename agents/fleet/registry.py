"""Which agents exist."""

import json
import re
from fnmatch import fnmatchcase

from agents.errors import BadInput, NotFound
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from brain.db.protocol import Args, Row
from brain.db.tables import AMONG

_NAME = re.compile(r"[^\W_][\w-]{0,39}")


def from_row(row: Row) -> Agent:
    return Agent(
        row["id"],
        row["kind"],
        row["name"],
        row["brain"],
        row["parent"],
        json.loads(row["settings"]),
    )


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise BadInput(
            f"{name[:60]!r} cannot name an agent. Use up to 40 letters, digits and dashes, like north-fork."
        )
    return name


async def where(fleet: Fleet, condition: str = "1", args: Args = ()) -> list[Agent]:
    """Agents that others depend on come first."""
    sql = f"SELECT id, kind, name, brain, parent, settings FROM agents WHERE {condition} ORDER BY parent NOT NULL, name"
    return [from_row(row) for row in await fleet.db.query(sql, args)]


async def find(fleet: Fleet, name: str, kind: str | None = None) -> Agent:
    """By `kind/name`, by a bare name where that is unambiguous, or by id."""
    name = name.encode(errors="replace").decode()
    given, slash, bare = name.rpartition("/")
    kinds = json.dumps(
        [given] if slash else list(fleet.kinds)
    )  # named, so that the lookup uses the index
    found = await where(fleet, f"id = ? OR (name = ? AND kind {AMONG})", (name, bare, kinds))
    fitting = [agent for agent in found if kind in (None, agent.kind)]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise BadInput(
            f"{name!r} could be {' or '.join(agent.ref for agent in fitting)}. Say which."
        )
    if found:
        raise BadInput(f"That is for {kind}s only, and {found[0].ref} is not one.")
    known = [agent.ref for agent in await where(fleet)]
    hint = f"Those that exist: {', '.join(known[:8])}{', …' if known[8:] else '.'}" if known else ""
    raise NotFound(
        f"There is no agent {name[:60]!r}. {hint or 'Add one with `homezero add market/NAME`.'}"
    )


async def matching(fleet: Fleet, glob: str) -> list[Agent]:
    if not set(glob) & set("*?["):
        return [await find(fleet, glob)]
    if found := [
        agent
        for agent in await where(fleet)
        if fnmatchcase(agent.ref, glob) or fnmatchcase(agent.name, glob)
    ]:
        return found
    raise NotFound(f"No agent matches {glob[:60]!r}. `homezero status` lists them.")


async def is_paused(fleet: Fleet, agent: Agent) -> bool:
    return bool(await fleet.db.query("SELECT 1 FROM agents WHERE id = ? AND paused", (agent.id,)))
