"""Adding an agent of any kind."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from agents.clock import zone
from agents.errors import BadInput, NotFound
from agents.fleet import births, health, registry, upkeep
from agents.fleet.action import Caller, Role, fleet_action
from agents.fleet.fleet import Fleet
from agents.fleet.status import Status
from agents.runtime.agent import Agent
from agents.runtime.kind import Kind, NewAgent, Option

# An option's value, from a flag, a form or Python. None, like an empty list, means not given.
Given = str | float | Sequence[str] | None


@dataclass(frozen=True)
class Added:
    status: Status
    existed: bool  # if so, it is unchanged
    notes: Sequence[str]  # warnings, and what to do next


def options_of(kind: Kind) -> list[Option]:
    """Return what `add` takes for a kind, beginning with its parent."""
    if not kind.parent:
        return list(kind.options)
    meaning = f"the {kind.parent} that a new {kind.name} belongs to"
    parent = Option(kind.parent, f"--{kind.parent}", kind.parent.capitalize(), meaning, "NAME")
    return [parent, *kind.options]


@fleet_action(Role.OPERATOR)
async def add(
    caller: Caller,
    ref: str,
    options: Mapping[str, Given],
    *,
    tz: str | None = None,
    brain: str | None = None,
    adopt: str | None = None,
    simulated: bool = False,
) -> Added:
    """Add the agent `kind/name`. One that exists is left as it is, once its birth is finished."""
    fleet = caller.fleet
    if caller.remote and (brain or adopt):
        raise BadInput("A brain's address is given at the server, not from afar.")
    kind_name, slash, name = ref.partition("/")
    if not slash or kind_name not in fleet.kinds:
        forms = " or ".join(f"{known}/NAME" for known in fleet.kinds)
        raise BadInput(f"Say which kind to add: {forms}, not {ref[:60]!r}.")
    kind = fleet.kind(kind_name)
    new = await new_agent(fleet, kind, registry.check_name(name), options)
    parent = new.parent
    plan = await kind.plan_birth(new)
    inherited_zone = parent.settings.get("tz") if parent else None
    settings = {
        "tz": zone(tz).key if tz else inherited_zone,
        "simulated": simulated,
        **plan.settings,
    }
    await upkeep.tidy(fleet)  # the name may be that of an agent that is half removed
    try:
        await registry.find(fleet, ref)
        existed = True
    except NotFound:
        agent = Agent(
            secrets.token_hex(8), kind.name, name, "", parent.id if parent else None, settings
        )
        await births.register(caller, agent, plan.args, brain, adopt)
        existed = False
    agent = await registry.find(fleet, ref)
    await births.finish(caller, agent)
    (row,) = (await health.read(fleet, agent)).agents
    return Added(row, existed, plan.notes)


async def new_agent(fleet: Fleet, kind: Kind, name: str, options: Mapping[str, Given]) -> NewAgent:
    texts = _as_typed(fleet, kind, options)
    parent = await _parent(fleet, kind, texts)
    return NewAgent(
        name, texts, parent, await fleet.board(), fleet.config, fleet.clock.now().date()
    )


def _as_typed(fleet: Fleet, kind: Kind, options: Mapping[str, Given]) -> dict[str, list[str]]:
    """Return each given option as the text that someone would type, so that all are read one way."""
    known = {option.name for option in options_of(kind)}
    texts = {}
    for name, value in options.items():
        if value is None:
            continue
        if name not in known:
            raise foreign_option(fleet, kind, name)
        items = value if isinstance(value, list | tuple | set) else [value]
        texts[name] = [str(item) for item in items]
    return texts


def foreign_option(fleet: Fleet, kind: Kind, name: str) -> BadInput:
    for other in map(fleet.kind, fleet.kinds):
        for option in options_of(other):
            if option.name == name:
                return BadInput(f"{option.flag} is for {other.name}s only.")
    return BadInput(f"A new {kind.name} takes no option {name!r}.")


async def _parent(fleet: Fleet, kind: Kind, texts: Mapping[str, Sequence[str]]) -> Agent | None:
    if not kind.parent:
        return None
    if not texts.get(kind.parent):
        raise BadInput(f"A new {kind.name} needs its {kind.parent}. Add --{kind.parent} NAME.")
    return await registry.find(fleet, texts[kind.parent][-1], kind.parent)
