"""What an advisor's model may look at to answer its operator."""

from collections.abc import Sequence

from agents.runtime.context import Context
from agents.runtime.toolbox import Tool
from brain.draft import Draft


def tools(ctx: Context, draft: Draft) -> Sequence[Tool]:
    from agents.advisor.tools.looking import LookingTools  # it imports pydantic

    return LookingTools(ctx, draft).all
