"""Setting up one night for a scripted model, and reading back what it was told."""

import re

from agents.fleet import registry
from agents.fleet.actions import mind
from brain import events
from brain.events import Event
from brain.wiki.page import Page
from tests.fakes.claude import calls, results, say

THEME = "wiki/theme/whats-changing.md"


async def log(world, *texts, agent="m", type="story", origin="source", at=None, **data):
    """Events for the model to read. Returns their ids."""
    count = (await world.sql(agent, "SELECT count(*) AS n FROM events"))[0]["n"]
    found = [
        Event(f"test:{count + n}", at or world.fleet.now(), type, origin, text, None, data)
        for n, text in enumerate(texts)
    ]
    async with world.fleet.brain(await registry.find(world.fleet, agent)) as brain:
        await events.append(brain, found)
    return list(range(count + 1, count + len(texts) + 1))


async def hear(world, text):
    """The household writes. Returns the event's id."""
    await world.send("a", "say", text=text)
    return (await mind.events(world.caller, "a", None))[-1].id


def add(line, path=THEME):
    return "edit", {"path": path, "old": "", "new": line}


async def play(world, claude, *uses, agent="m", beat="dream"):
    """One turn of tool calls, then the end of the turn. Returns each call's result, with errors marked "!"."""
    before = len(claude.requests)
    claude.script(calls(*uses), say("Done."))
    await world.beat(agent, beat)
    assert not claude.refused
    return [
        "!" * result["is_error"] + result["content"]
        for result in results(claude.requests[before + 1])
    ]


async def night(world, claude, *uses, agent="m"):
    """As `play`, on the next day, and with something new to read."""
    world.later(days=1)
    await log(world, "Nothing much happened.", agent=agent, type="correction", origin="operator")
    return await play(world, claude, *uses, agent=agent)


async def prose(world, path=THEME, agent="m"):
    return Page.parse(await world.page(agent, path)).prose


async def last_dream(world, agent="m"):
    return (await mind.dreams(world.caller, agent))[0]


def prompt_of(body):
    return body["messages"][0]["content"][0]["text"]


def shown(body):
    """The ids of the events in a request's prompt."""
    return [int(id) for id in re.findall(r'^<event id="(\d+)"', prompt_of(body), re.M)]
