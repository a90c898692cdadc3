"""Moving a brain. It is a run, so only signals arrive meanwhile, and those are carried over at the end."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from types import NoneType

from agents.errors import BadInput, HomeZeroError
from agents.fleet import copying, provision
from agents.fleet.fleet import Fleet
from agents.runtime.context import Context
from agents.runtime.kind import Job
from brain.brain import Brain, Superseded, fence
from brain.db import connect, is_url
from brain.db.protocol import Args, Database, DatabaseError, Row, Statement
from brain.draft import Draft

MOVE = "move"
_STILL_WRITTEN = ("events", "requests")
_CACHES = ("vectors",)  # any search adds to these, and they can be made again


class _Fenced:
    """The copy, for as long as no later run has it. By the time a stalled mover wakes, it may be the live brain."""

    def __init__(self, db: Database, token: int) -> None:
        self.address = db.address
        self._db = db
        self._token = token

    async def query(self, sql: str, args: Args = ()) -> list[Row]:
        return await self._db.query(sql, args)

    async def batch(self, statements: Sequence[Statement]) -> None:
        try:
            await self._db.batch([fence(self._token), *statements])
        except DatabaseError as error:
            if "stale_token" in str(error):
                raise Superseded from None
            raise

    async def close(self) -> None:
        await self._db.close()


async def settle(fleet: Fleet, ctx: Context) -> None:
    """A move that was cut short leaves the brain sealed against signals. Whatever runs next opens it again."""
    if (await ctx.brain.db.query("SELECT moved FROM head"))[0]["moved"]:
        if not await fleet.db.query(
            "SELECT 1 FROM agents WHERE id = ? AND brain = ?", (ctx.agent.id, ctx.agent.brain)
        ):
            raise Superseded
        await ctx.brain.db.batch([fence(ctx.token), ("UPDATE head SET moved = 0", ())])


async def _prepare(ctx: Context, target: Database) -> Database:
    """Empty the target if it is an earlier copy of this brain. Anything else there is left alone."""
    if found := await provision.tables(target):
        if await provision.owner(target, found) not in (ctx.agent.id, ""):
            raise BadInput(
                f"{target.address} already holds data. Move to an empty database or a new file."
            )
        token = (await target.query("SELECT token FROM head"))[0]["token"]
        # Two addresses can be one database. Only the live brain has this run's token.
        if token == ctx.token:
            raise BadInput(f"{target.address} is where the brain already is.")
        if token > ctx.token:
            raise Superseded
        await provision.empty(_Fenced(target, token))
    await (await Brain.open(target, ctx.kind.migrations, create=True)).take(ctx.token - 1)
    return _Fenced(target, ctx.token - 1)


async def _copy(ctx: Context, target: Database) -> None:
    source = ctx.brain.db
    await ctx.host.progress("copying")
    # `state` names the owner, so it goes first: a copy that is cut short is then known for what it is.
    settled = [
        "state",
        *(n for n in await copying.contents(source) if n not in (*_STILL_WRITTEN, "head", "state")),
    ]
    await copying.copy(source, target, [*settled, "events"])
    await ctx.host.progress("verifying")
    wrong = await copying.differing(
        source, target, [name for name in settled if name not in _CACHES]
    )
    # Sealed, the old brain turns signals away, and their senders wait for the registry to name the new one.
    held = _Fenced(source, ctx.token)
    await held.batch([("UPDATE head SET moved = 1", ())])
    try:
        await copying.copy(source, target, _STILL_WRITTEN)
        if wrong := wrong + await copying.differing(source, target, ["events"]):
            raise HomeZeroError(
                f"The copy differs in {', '.join(wrong)}, so the brain stays where it was."
            )
        session = (await source.query("SELECT session FROM head"))[0]["session"]
        await target.batch([("UPDATE head SET session = ?", (session,))])
    except Exception:
        await held.batch([("UPDATE head SET moved = 0", ())])
        raise


@dataclass(frozen=True)
class MoveArgs:
    to: str


def job(fleet: Fleet) -> Job[MoveArgs, None]:
    async def run(ctx: Context, args: MoveArgs) -> AsyncIterator[Draft]:
        ctx.summary = await move(fleet, ctx, args.to)
        yield ctx.draft()

    return Job(MOVE, MoveArgs, NoneType, run)


async def move(fleet: Fleet, ctx: Context, to: str) -> str:
    old = ctx.brain.db.address
    moved = replace(ctx.agent, brain=to)
    place = None if is_url(moved.brain) else fleet.place
    if fleet.address(moved.brain) == old:
        # It is there already. If the machine or the home folder has a new name, this is how the fleet learns it.
        await fleet.db.query(
            "UPDATE agents SET place = ? WHERE id = ? AND token = ?", (place, moved.id, ctx.token)
        )
        await _drop_token(fleet, ctx)
        return f"moved to {old}"
    target = connect(moved.brain, create=True)
    try:
        await _copy(ctx, await _prepare(ctx, target))
    finally:
        await target.close()
    sql = "UPDATE agents SET brain = ?, place = ?, provider = NULL WHERE id = ? AND token = ? RETURNING id"
    if not await fleet.db.query(sql, (moved.brain, place, moved.id, ctx.token)):
        raise Superseded
    await _drop_token(fleet, ctx)
    return f"moved to {moved.brain}; the old copy at {old} is sealed, and may be deleted"


async def _drop_token(fleet: Fleet, ctx: Context) -> None:
    """An agent's own token is for the database that was provisioned for it, and goes to no other server."""
    if await fleet.db.query(
        "SELECT 1 FROM agents WHERE id = ? AND provider IS NULL", (ctx.agent.id,)
    ):
        fleet.token_file(ctx.agent).unlink(missing_ok=True)
