"""What a household wants, as a model that chooses homes for it is shown."""

from dataclasses import replace

from agents.advisor.chat import steering
from agents.advisor.household import history
from agents.advisor.wiki import pages
from agents.runtime import prompting, reading
from agents.runtime.context import Context
from brain import events

MESSAGES_SHOWN = 5


async def shown(ctx: Context) -> list[str]:
    """Give the profile, and their latest messages that no dream has worked into it yet."""
    dreamt_up_to = (await reading.cursor(ctx)).at
    retracted = await history.retracted(ctx.draft())
    messages = [
        prompting.event(replace(event, text=steering.rest(event.text)))
        for event in await events.latest(ctx.brain, MESSAGES_SHOWN, ["say"])
        if event.id > dreamt_up_to and event.id not in retracted
    ]
    return [await prompting.pages(ctx, [pages.PROFILE], without_facts=["words"]), *messages]
