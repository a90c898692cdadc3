"""Gathering what a kind reads to show an agent's board."""

from agents.fleet import registry
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from agents.runtime.kind import BoardRequest


async def for_agent(fleet: Fleet, agent: Agent) -> BoardRequest:
    migrations = fleet.kind(agent.kind).migrations
    return BoardRequest(
        agent=agent,
        board=await fleet.board(),
        open_brain=lambda: fleet.brain(agent, migrations),
        config=fleet.config,
        now=fleet.clock.now(),
        paused=await registry.is_paused(fleet, agent),
    )
