"""The model's half of an advisor's dream, and what it leaves to tell the household by day."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from agents.advisor import messages
from agents.advisor.household import history, signals
from agents.advisor.messages import ReplyDetails
from agents.advisor.tools import confirming
from agents.advisor.wiki import pages
from agents.runtime import prompting, reading
from agents.runtime.context import Context
from agents.runtime.reading import Reader
from agents.runtime.toolbox import Tool
from brain import events
from brain.draft import Draft
from brain.wiki.text import clip


def _tools(ctx: Context, draft: Draft) -> Sequence[Tool]:
    # These import pydantic, which a process without a model is spared.
    from agents.advisor.tools.board import BoardTools
    from agents.advisor.tools.looking import LookingTools
    from agents.advisor.tools.searching import SearchTools

    looking = LookingTools(ctx, draft)
    return [
        looking.home,
        looking.read_reactions,
        *SearchTools(ctx, draft, can_ask=False).all,
        BoardTools(ctx, draft).take_down,
    ]


async def _retracted(ctx: Context) -> Collection[int]:
    return await history.retracted(ctx.draft())


READER = Reader(
    prompting.prompt("agents.advisor", "dream"), _tools, [pages.PROFILE], withdrawn=_retracted
)


async def tell_household(ctx: Context, draft: Draft) -> None:
    """Say, once, which of their words a dream had to skip, and ask what it could not."""
    by_code = ReplyDetails(model=False)
    skipped = await events.by_id(ctx.brain, (id for id, _ in (await reading.cursor(ctx)).skipped))
    told = await events.by_key(ctx.brain, (f"reply:skipped:{id}" for id in skipped))
    for event in filter(signals.is_free_text, skipped.values()):
        if f"reply:skipped:{event.id}" not in told:
            text = (
                f"I could not work this into my notes: “{clip(event.text, 300)}” It is saved as "
                "you wrote it. If it should change what I bring you, please say it another way."
            )
            messages.reply(draft, f"skipped:{event.id}", text, by_code)
    waiting = await confirming.awaiting(draft)
    if waiting and not waiting.is_asked:
        messages.reply(draft, f"confirm:{waiting.event}", waiting.question, by_code)
        confirming.keep(draft, replace(waiting, is_asked=True, since=ctx.at))
