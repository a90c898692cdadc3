"""What an advisor's model may look at to answer its operator."""

from collections.abc import Sequence

from agents.advisor import situation
from agents.advisor.chat import recollection
from agents.runtime.context import Context
from agents.runtime.recall import Memory
from agents.runtime.toolbox import Tool
from brain.draft import Draft
from brain.events import Event


def tools(ctx: Context, draft: Draft) -> Sequence[Tool]:
    from agents.advisor.tools.looking import LookingTools  # it imports pydantic

    return LookingTools(ctx, draft).all


async def earlier(ctx: Context, question: str) -> Sequence[Event]:
    return await recollection.for_model(await situation.of_run(ctx), Memory.of(ctx), question)
