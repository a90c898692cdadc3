"""Counting each reply against the day's budgets."""

from agents.model.protocol import Chat, Reply
from agents.model.reasons import ModelFailed, Reason
from agents.runtime.context import Context


async def reply(ctx: Context, chat: Chat) -> Reply:
    """Get the next reply, having first reserved the most that it could cost."""
    reserved = chat.most_tokens()
    await ctx.host.reserve(reserved)
    try:
        answer = await chat.reply()
    except ModelFailed as error:
        # A reply that broke off has an unknown size. One that the service failed is not billed.
        if error.why.reason is Reason.BROKE_OFF:
            ctx.tokens += reserved
        else:
            await ctx.host.settle(reserved, 0, None)
        raise
    await ctx.host.settle(reserved, answer.tokens, answer.dollars)
    ctx.tokens += answer.tokens
    if answer.dollars is not None:
        ctx.dollars = (ctx.dollars or 0) + answer.dollars
    return answer
