"""Changing an agent's settings after its birth."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from agents.clock import zone
from agents.fleet import registry, schedule
from agents.fleet.action import Caller, Role, action
from agents.fleet.actions import adding
from agents.fleet.fleet import Fleet
from agents.fleet.storage import locating
from agents.runtime.agent import Agent
from brain.db.protocol import DatabaseError


@dataclass(frozen=True)
class Settings:
    agent: str  # kind/name
    settings: Mapping[str, object]
    summary: str


@action(Role.OPERATOR)
async def change_settings(
    caller: Caller, agent: Agent, options: Mapping[str, adding.Given], *, tz: str | None = None
) -> Settings:
    """Change the options of `add` that are kept as settings, or the time zone.

    Children that had its time zone keep having it.
    """
    fleet = caller.fleet
    kind = fleet.kind(agent.kind)
    settings = dict(agent.settings)
    if tz is not None:
        settings["tz"] = zone(tz).key
    given = {name: value for name, value in options.items() if value is not None}
    if given:
        names = {option.name for option in kind.options if option.is_setting}
        for name in given.keys() - names:
            raise adding.foreign_option(fleet, kind, name)
        kept = {name: settings.get(name) for name in names}
        new = await adding.new_agent(fleet, kind, agent.name, kept | given)
        settings |= (await kind.plan_birth(new)).settings
    if tz is not None:
        for child in await registry.children(fleet, agent):
            if child.settings.get("tz") == agent.settings.get("tz"):
                await _save(
                    fleet, replace(child, settings={**child.settings, "tz": settings["tz"]})
                )
    changed = replace(agent, settings=settings)
    await _save(fleet, changed)
    said = [f"its time zone is {settings['tz']}"] if tz is not None else []
    for option in kind.options:
        if option.name in given:
            value = settings[option.name]
            said.append(f"{option.label}: {', '.join(value) if option.many else value}")
    return Settings(agent.ref, settings, f"Changed {agent.ref}; {'; '.join(said)}.")


async def _save(fleet: Fleet, agent: Agent) -> None:
    await registry.save_settings(fleet, agent)
    await schedule.enqueue_due(fleet, only=agent)
    with suppress(DatabaseError):  # its next run records them instead
        await locating.record(fleet, agent)
