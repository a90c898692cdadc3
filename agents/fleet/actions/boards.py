"""Reading any agent's board."""

from agents.fleet import registry
from agents.fleet.action import Caller, Role, action
from agents.runtime.agent import Agent
from agents.runtime.kind import BoardRequest, BoardView


async def request(caller: Caller, agent: Agent) -> BoardRequest:
    """Gather what a kind reads to show a board. Only an action, which has checked the role, calls it."""
    fleet = caller.fleet
    migrations = fleet.kind(agent.kind).migrations
    return BoardRequest(
        agent=agent,
        board=await fleet.board(),
        open_brain=lambda: fleet.brain(agent, migrations),
        config=fleet.config,
        now=fleet.clock.now(),
        paused=await registry.is_paused(fleet, agent),
    )


@action(Role.VIEWER, buyer=True)
async def board(caller: Caller, agent: Agent) -> BoardView:
    """Return what an agent has published, as the type that its kind declares."""
    return await caller.fleet.kind(agent.kind).board(await request(caller, agent))
