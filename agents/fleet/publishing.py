"""From a brain's outbox to the board, and from the board to Convex."""

from agents.board.board import Item
from agents.runtime.context import Context
from agents.runtime.kind import Concern, Kind
from brain import outbox
from brain.serialize import to_stored
from connectors.errors import SourceFailed

MIRRORED_PER_RUN = 500


async def flush(ctx: Context, kind: Kind) -> None:
    """Each key is rendered as it stands now, so it does not matter how late or how often this happens."""
    while pending := await outbox.pending(ctx.brain):
        items = []
        for topic in {item.topic for item in pending}:
            wanted = [item for item in pending if item.topic == topic]
            bodies = await kind.topics[topic].render(ctx, [item.key for item in wanted])
            items += [
                Item(topic, item.key, item.version, to_stored(bodies.get(item.key)))
                for item in wanted
            ]
        await ctx.board.put(ctx.agent.id, ctx.agent.parent, items)
        await outbox.clear(ctx.brain, pending)
        ctx.published |= {item.topic for item in pending}


async def mirror(ctx: Context) -> list[Concern]:
    """A failure costs the run nothing: what was not sent is sent after a later one."""
    settings = ctx.config.convex
    items = (
        await ctx.board.unmirrored(ctx.agent.id, settings.functions, MIRRORED_PER_RUN)
        if settings.url
        else []
    )
    if not items:
        return []
    from connectors import convex
    from connectors.http import Client

    try:
        async with Client(retries=1, per_host_seconds=0, proxy=ctx.config.sources.proxy) as client:
            for item in items:
                args = {
                    "agent": ctx.agent.ref,
                    "agentId": ctx.agent.id,
                    "key": item.key,
                    "version": item.version,
                }
                await convex.publish(
                    client, settings.url, settings.functions[item.topic], args | {"body": item.body}
                )
                await ctx.board.mark_mirrored(ctx.agent.id, item)
    except SourceFailed:
        # Convex's own message may quote the item, which may be a household's.
        return [
            Concern(
                "The board's mirror in Convex is behind: a call failed. Check convex.url and convex.functions."
            )
        ]
    return []
