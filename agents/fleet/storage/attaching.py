"""Putting existing brains on the fleet's list, for `repair` and `restore`."""

from collections.abc import Sequence

from agents.fleet import queue, registry, schedule
from agents.fleet.fleet import Fleet
from agents.fleet.registry import Registration
from agents.fleet.storage import locating
from agents.runtime.agent import Agent
from agents.runtime.kind import BIRTH, REPUBLISH
from brain import requests
from brain.db.protocol import Statement


def republish(agent: Agent, by: str) -> list[Statement]:
    return queue.join(agent.id, REPUBLISH, by, queue.ASKED)


async def attach(fleet: Fleet, found: Sequence[Registration], by: str) -> None:
    """Register these agents together, each with the run that publishes it or finishes its birth."""
    statements = []
    for registration in found:
        agent = registration.agent
        statements += [registry.insert(fleet, registration), *schedule.arm_all(fleet, agent)]
        statements += republish(agent, by)
        if not registration.born:
            async with fleet.brain(agent) as brain:
                birth = await requests.first(brain)
            statements.append(
                queue.insert(birth[0] if birth else queue.new_key(), agent.id, BIRTH, by)
            )
        locating.point_to(fleet, agent)
    await fleet.db.batch(statements)
