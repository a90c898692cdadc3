"""Stopping an agent's run at once, wherever its worker is."""

from contextlib import suppress

from agents.fleet import queue, registry
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from brain.db.protocol import Superseded


async def halt(fleet: Fleet, agent: Agent, why: str, *, queued_too: bool = False) -> None:
    """Stop the run in flight. The brain's token is replaced first, so it can land nothing more."""
    token = await registry.raise_token(fleet, agent, queue.token_floor())
    try:
        with suppress(Superseded):  # a later run has it already
            async with fleet.brain(agent) as brain:
                await brain.take(token)
    finally:
        await queue.stop_before(fleet, agent, token, why, queued_too=queued_too)
