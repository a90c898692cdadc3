"""Moving a brain. It is a run, so only signals arrive meanwhile, and those are carried over last."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from types import NoneType

from agents.errors import BadInput, HomeZeroError
from agents.fleet import ownership, registry
from agents.fleet.fleet import Fleet
from agents.fleet.registry import Copy, Registration
from agents.fleet.storage import copying, databases, locating
from agents.runtime.context import Context
from agents.runtime.kind import MOVE, Job
from brain import sessions
from brain.brain import Brain, fence
from brain.db import connect
from brain.db.protocol import Args, Database, Row, Statement, Superseded
from brain.draft import Draft

_STILL_WRITTEN = ("events", "requests")
# Any search adds to the first, and the second is written outside runs. Both are made again.
_UNVERIFIED = ("vectors", "labels")


@dataclass(frozen=True)
class MoveArgs:
    to: str


class _Fenced:
    """A copy, for as long as no later run has it. When a stalled mover wakes, it may be the brain."""

    def __init__(self, db: Database, token: int) -> None:
        self.address = db.address
        self.remedy = db.remedy
        self._db = db
        self._token = token

    async def query(self, sql: str, args: Args = ()) -> list[Row]:
        return await self._db.query(sql, args)

    async def write(self, sql: str, args: Args = (), *, repeatable: bool = False) -> list[Row]:
        await self.batch([(sql, args)], repeatable=repeatable)
        return []

    async def batch(self, statements: Sequence[Statement], *, repeatable: bool = False) -> None:
        await self._db.batch([fence(self._token), *statements], repeatable=repeatable)

    async def close(self) -> None:
        await self._db.close()


def job(fleet: Fleet) -> Job[MoveArgs, None]:
    async def run(ctx: Context, args: MoveArgs) -> AsyncIterator[Draft]:
        ctx.summary = await _move(fleet, ctx, fleet.to_store(args.to))
        yield ctx.draft()

    return Job(MOVE, MoveArgs, NoneType, run)


async def unseal(fleet: Fleet, ctx: Context) -> None:
    """Open a brain to signals again, if a move that was cut short left it sealed."""
    if await ctx.brain.is_sealed():
        if (await registry.registration(fleet, ctx.agent)).agent.brain != ctx.agent.brain:
            raise Superseded
        await ctx.brain.set_sealed(False, ctx.token)


async def _move(fleet: Fleet, ctx: Context, to: str) -> str:
    before = await registry.registration(fleet, ctx.agent)
    old = ctx.brain.db.address
    if fleet.address(to) == old:
        # If the machine or the home folder has a new name, this is how the fleet learns it.
        await _relocate(fleet, ctx, before)
        return f"moved to {old}"
    others = tuple(
        copy for copy in before.copies if fleet.address(copy.address) != fleet.address(to)
    )
    provider = next((copy.provider for copy in before.copies if copy not in others), None)
    large = fleet.kind(ctx.agent.kind).has_large_brain
    async with databases.closing(connect(fleet.address(to), create=True, large=large)) as db:
        target = await _prepare(fleet, ctx, db)
        # Listed first, so that `remove` finds even a copy that is cut short.
        await _relocate(
            fleet, ctx, replace(before, copies=(*others, Copy(to, provider))), drop_token=False
        )
        await _copy(ctx, target)
        await fleet.claim(target)
    left = Copy(fleet.to_store(before.agent.brain), before.provider)
    moved = replace(before.agent, brain=to)
    locating.point_to(fleet, moved)  # first, since the old copy is sealed and the new one is whole
    await _relocate(
        fleet, ctx, replace(before, agent=moved, provider=provider, copies=(*others, left))
    )
    await locating.record(fleet, moved)
    return f"moved to {fleet.address(to)}; the old copy at {old} is sealed, and may be deleted"


async def _relocate(
    fleet: Fleet, ctx: Context, new: Registration, *, drop_token: bool = True
) -> None:
    if not await registry.relocate(fleet, new, ctx.token):
        raise Superseded
    # An agent's own token is for the database that was provisioned for it, and goes to no other.
    if drop_token and not new.provider:
        fleet.token_file(ctx.agent).unlink(missing_ok=True)


async def _prepare(fleet: Fleet, ctx: Context, target: Database) -> Database:
    """Make the target a blank brain. It may be an earlier copy of this one, but nothing else."""
    if await databases.tables(target):
        if await databases.whose_brain(target) not in (ctx.agent.id, ""):
            raise BadInput(
                f"{target.address} already holds data. Move to an empty database or a new file."
            )
        try:
            await fleet.check_owner(target)
        except ownership.NotOurs as error:
            raise BadInput(str(error)) from None
        token = await Brain(target).token()
        # Two addresses can be one database. Only the live brain has this run's token.
        if token == ctx.token:
            raise BadInput(f"{target.address} is where the brain already is.")
        if token > ctx.token:
            raise Superseded
        await databases.empty(_Fenced(target, token))
    blank = await Brain.open(target, ctx.kind.migrations, create=True)
    await blank.take(ctx.token - 1)
    return _Fenced(target, ctx.token - 1)


async def _copy(ctx: Context, target: Database) -> None:
    source = ctx.brain.db
    await ctx.host.progress("copying")
    # `state` names the agent, so it goes first: a copy that is cut short is known for what it is.
    apart = (*_STILL_WRITTEN, "head", "state")
    unchanging = ["state", *(name for name in await copying.contents(source) if name not in apart)]
    await copying.copy(source, target, [*unchanging, "events"])
    await ctx.host.progress("verifying")
    wrong = await copying.differing(
        source, target, [name for name in unchanging if name not in _UNVERIFIED]
    )
    # Sealed, the old brain turns signals away, and their senders wait to be told of the new one.
    await ctx.brain.set_sealed(True, ctx.token)
    try:
        await copying.copy(source, target, _STILL_WRITTEN)
        wrong += await copying.differing(source, target, ["events"])
        if wrong:
            raise HomeZeroError(
                f"The copy differs in {', '.join(wrong)}, so the brain stays where it was."
            )
        await sessions.carry_over(ctx.brain, Brain(target))
    except Exception:
        await ctx.brain.set_sealed(False, ctx.token)
        raise
