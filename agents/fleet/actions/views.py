"""What only the console asks."""

from agents.fleet.action import Caller, Role, action
from agents.runtime.agent import Agent


@action(Role.VIEWER)
async def parent(caller: Caller, agent: Agent) -> str | None:
    """The id of the agent that this one depends on: an advisor's market."""
    return agent.parent
