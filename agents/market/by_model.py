"""The model's half of a market: what its dream reads first, and its short version of the read."""

from collections.abc import Collection

from agents.board import attention
from agents.runtime import gated, prompting
from agents.runtime.context import Context
from agents.runtime.reading import Reader

MAX_TAKE_CHARS = 1500


async def take(ctx: Context, read: str) -> str | None:
    """Sum up the read in a paragraph, or give None if no model wrote one that may be shown."""
    task = gated.Task(
        prompting.prompt("agents.market", "read"),
        prompting.data("page", read),
        message=gated.Message("A summary of a housing market, for home buyers", MAX_TAKE_CHARS),
    )
    return await gated.attempt(ctx, task)


async def _homes_with_attention(ctx: Context) -> Collection[str]:
    return await attention.of_market(ctx.board, ctx.agent.id)


READER = Reader(
    prompting.prompt("agents.market", "dream"),
    hidden_facts=("factors", "comps"),
    urgent=_homes_with_attention,
)
