"""What only the console asks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from agents.errors import BadInput
from agents.fleet import board_request, registry
from agents.fleet.action import Caller, Role, action, fleet_action
from agents.runtime.agent import Agent
from agents.runtime.kind import Glance, NewAgent
from brain import history
from brain.history import Dream

DREAMS_READ = 30


@action(Role.VIEWER)
async def parent(caller: Caller, agent: Agent) -> str | None:
    """Give the id of the agent that this one depends on: an advisor's market."""
    return agent.parent


@action(Role.VIEWER)
async def settings(caller: Caller, agent: Agent) -> Mapping[str, object]:
    return agent.settings


@action(Role.VIEWER)
async def glance(caller: Caller, agent: Agent) -> Glance:
    """Sum an agent up in one line. It is read from the brain, since the fleet may hold none of it."""
    own = await caller.fleet.kind(agent.kind).glance(
        await board_request.for_agent(caller.fleet, agent)
    )
    lesson = await _last_lesson(caller, agent)
    return replace(own, learned=lesson.learned, learned_at=lesson.at) if lesson else own


async def _last_lesson(caller: Caller, agent: Agent) -> Dream | None:
    from agents.runtime.dream import NOTHING_LEARNED  # which the first frame must not wait for

    async with caller.fleet.brain(agent) as brain:
        dreams = await history.dreams(brain, DREAMS_READ)
    standing = (dream for dream in dreams if dream.learned and not dream.undone)
    return next((dream for dream in standing if dream.learned != [NOTHING_LEARNED]), None)


@action(Role.VIEWER)
async def last_lesson(caller: Caller, agent: Agent) -> Dream | None:
    """Find the latest of its recent dreams that learned something, and still stands."""
    return await _last_lesson(caller, agent)


@action(Role.VIEWER)
async def committed(caller: Caller, agent: Agent, runs: Sequence[str]) -> set[str]:
    """Pick out the runs, by key, that changed something."""
    async with caller.fleet.brain(agent) as brain:
        return await history.committed(brain, runs)


@fleet_action(Role.VIEWER)
async def refused_options(
    caller: Caller, kind_name: str, options: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    """Say why `add` would refuse each of these options, so that a form can show every error."""
    fleet = caller.fleet
    kind = fleet.kind(kind_name)
    # Before its parent is added, a stand-in that has published nothing serves.
    parent = Agent("", kind.parent, "", "") if kind.parent else None
    refused = {}
    if kind.parent and options.get(kind.parent):
        try:
            parent = await registry.find(fleet, options[kind.parent][-1], kind.parent)
        except BadInput as error:
            refused[kind.parent] = str(error)
    new = NewAgent("", {}, parent, await fleet.board(), fleet.config, fleet.clock.now().date())
    for _ in range(2):  # one option may need another that comes after it
        for name in (name for name in options if name not in (kind.parent, *new.options)):
            trial = replace(new, options={**new.options, name: options[name]})
            try:
                await kind.plan_birth(trial)
                refused.pop(name, None)
                new = trial
            except BadInput as error:
                refused[name] = str(error)
    return refused
