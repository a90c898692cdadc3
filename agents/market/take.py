"""A model's short version of the market read."""

from agents.runtime import model, prompting
from agents.runtime.context import Context
from brain.wiki.text import clip

MAX_CHARS = 1500


async def write(ctx: Context, read: str) -> str | None:
    """Sum up the read in a paragraph, or give None if no model wrote one that may be shown."""
    system = prompting.prompt("agents.market", "read")
    take = await model.attempt(ctx, system, prompting.data("page", read))
    if take and not prompting.is_grounded(take, read):
        ctx.no_model = "its read had a number that is not in the figures, and was dropped"
        return None
    return take and clip(take, MAX_CHARS)
