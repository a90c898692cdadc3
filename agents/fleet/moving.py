"""Moving a brain. It is a run, so only signals arrive meanwhile, and those are carried over at the end."""

from dataclasses import replace

from agents.errors import BadInput, HomeZeroError
from agents.fleet import copying, provision
from agents.fleet.fleet import Fleet
from agents.runtime.context import Context
from brain.brain import Brain, Superseded, fence
from brain.db import connect, is_url
from brain.db.protocol import Database

MOVE = "move"
_STILL_WRITTEN = ("events", "requests")


async def settle(fleet: Fleet, ctx: Context) -> None:
    """A move that was cut short leaves the brain sealed against signals. Whatever runs next opens it again."""
    if (await ctx.brain.db.query("SELECT moved FROM head"))[0]["moved"]:
        if not await fleet.db.query("SELECT 1 FROM agents WHERE id = ? AND brain = ?", (ctx.agent.id, ctx.agent.brain)):
            raise Superseded
        await ctx.brain.db.batch([fence(ctx.token), ("UPDATE head SET moved = 0", ())])


async def _prepare(ctx: Context, target: Database) -> None:
    """Empty the target if it is an earlier copy of this brain. Anything else there is left alone."""
    if found := await provision.tables(target):
        owner = await Brain(target).state("agent") if "state" in found else None
        is_blank = "state" in found and owner is None and not await target.query("SELECT 1 FROM commits LIMIT 1")
        if owner != ctx.agent.id and not is_blank:
            raise BadInput(f"{target.address} already holds data. Move to an empty database or a new file.")
        # Two addresses can be one database. Only the live brain has this run's token.
        if (await target.query("SELECT token FROM head"))[0]["token"] == ctx.token:
            raise BadInput(f"{target.address} is where the brain already is.")
        await provision.empty(target)
    await Brain.open(target, ctx.kind.migrations, create=True)


async def move(fleet: Fleet, ctx: Context) -> str:
    source, moved = ctx.brain.db, replace(ctx.agent, brain=ctx.args["to"])
    if fleet.address(moved.brain) == source.address:
        return f"moved to {source.address}"
    target = connect(moved.brain, create=True)
    try:
        await _prepare(ctx, target)
        await ctx.host.progress("copying")
        settled = [name for name in await copying.contents(source) if name not in (*_STILL_WRITTEN, "head", "state")]
        await copying.copy(source, target, ["state", *settled, "events"])
        await ctx.host.progress("verifying")
        wrong = await copying.differing(source, target, ["state", *settled])
        # Sealed, the old brain turns signals away, and their senders wait for the registry to name the new one.
        await source.batch([fence(ctx.token), ("UPDATE head SET moved = 1", ())])
        try:
            await copying.copy(source, target, _STILL_WRITTEN)
            if wrong := wrong + await copying.differing(source, target, ["events"]):
                raise HomeZeroError(f"The copy differs in {', '.join(wrong)}, so the brain stays where it was.")
            session = (await source.query("SELECT session FROM head"))[0]["session"]
            await target.query("UPDATE head SET token = ?, session = ?", (ctx.token, session))
        except Exception:
            await source.batch([fence(ctx.token), ("UPDATE head SET moved = 0", ())])
            raise
    finally:
        await target.close()
    sql = "UPDATE agents SET brain = ?, place = ?, provider = NULL WHERE id = ? AND token = ? RETURNING id"
    if not await fleet.db.query(sql, (moved.brain, None if is_url(moved.brain) else fleet.place, moved.id, ctx.token)):
        raise Superseded
    fleet.token_file(moved).unlink(missing_ok=True)
    return f"moved to {moved.brain}; the old copy at {source.address} is sealed, and may be deleted"
