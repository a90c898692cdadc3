"""Reading any agent's board."""

from agents.fleet import board_request
from agents.fleet.action import Caller, Role, action
from agents.runtime.agent import Agent
from agents.runtime.kind import BoardView


@action(Role.VIEWER, buyer=True)
async def board(caller: Caller, agent: Agent) -> BoardView:
    """Return what an agent has published, as the type that its kind declares."""
    request = await board_request.for_agent(caller.fleet, agent)
    return await caller.fleet.kind(agent.kind).board(request)
