"""From a brain's outbox to the board, and from the board to Convex."""

from collections.abc import AsyncIterator
from types import NoneType

from agents.board.board import Item
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from agents.runtime.context import Context
from agents.runtime.kind import REPUBLISH, Job, Kind, NoArgs
from brain import history, outbox
from brain.draft import Draft
from brain.serialize import to_stored
from connectors.errors import SourceFailed

MIRRORED_AT_A_TIME = 500


class MirrorFailed(SourceFailed):
    """It has words of its own, since Convex's may quote an item, which may be a household's."""

    def __init__(self) -> None:
        super().__init__(
            "The board's mirror in Convex is behind: a call failed. "
            "Check convex.url and convex.functions."
        )


async def flush(ctx: Context, kind: Kind) -> None:
    """Publish the outbox. Each key is rendered as it stands now, so a late or second flush is safe."""
    while pending := await outbox.pending(ctx.brain):
        topics = {item.topic for item in pending}
        items = []
        for topic in topics:
            wanted = [item for item in pending if item.topic == topic]
            bodies = await kind.topics[topic].render(ctx, [item.key for item in wanted])
            items += [
                Item(topic, item.key, item.version, to_stored(bodies.get(item.key)))
                for item in wanted
            ]
        await ctx.board.put(ctx.agent.id, ctx.agent.parent, items)
        await outbox.clear(ctx.brain, pending)
        ctx.published |= topics


def republish_job(kind: Kind) -> Job[NoArgs, None]:
    """Return the job that makes the board agree with the brain, whatever the board has now."""

    async def republish(ctx: Context, args: NoArgs) -> AsyncIterator[Draft]:
        draft = ctx.draft()
        draft.at = await history.last_commit_at(ctx.brain) or ctx.at  # nothing happened to the mind
        for name, topic in kind.topics.items():
            for key in await topic.keys(ctx):
                draft.publish(name, key)
        for name, key in await ctx.board.keys(ctx.agent.id):
            draft.publish(name, key)
        ctx.summary = "published its board afresh"
        yield draft
        await kind.republish(ctx)

    return Job(REPUBLISH, NoArgs, NoneType, republish)


async def mirror(fleet: Fleet, agent: Agent) -> int:
    """Send Convex some of an agent's items that it lacks, and return how many."""
    settings = fleet.config.convex
    board = await fleet.board()
    if not settings.url or fleet.is_copy:  # a copy's config names the original's mirror
        return 0
    items = await board.unmirrored(agent.id, settings.functions, MIRRORED_AT_A_TIME)
    if not items:
        return 0
    from connectors import convex
    from connectors.http import Client

    try:
        async with Client(
            retries=1, per_host_seconds=0, proxy=fleet.config.sources.proxy
        ) as client:
            for item in items:
                args = {
                    "agent": agent.ref,
                    "agentId": agent.id,
                    "key": item.key,
                    "version": item.version,
                    "body": item.body,
                }
                await convex.publish(client, settings.url, settings.functions[item.topic], args)
                await board.mark_mirrored(agent.id, item)
    except SourceFailed:
        raise MirrorFailed from None
    return len(items)
