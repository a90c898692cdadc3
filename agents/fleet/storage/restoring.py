"""Bringing agents back from a backup. No brain is replaced, and no credential revived, unasked."""

import os
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from agents.board import board
from agents.errors import BadInput, NotFound
from agents.fleet import audit, credentials, leases, registry, schema, status, stopping
from agents.fleet.fleet import Fleet
from agents.fleet.registry import Copy, Registration
from agents.fleet.storage import attaching, backups, copying, databases, locating
from agents.fleet.storage.backups import Failure
from agents.runtime.agent import Agent
from brain.brain import Brain
from brain.db import connect, is_url
from brain.db.migrate import Migration, NewerFormat, migrate
from brain.db.protocol import Database, DatabaseError

# The fleet's tables that a restore does not simply copy into an empty home.
_NOT_COPIED = (
    "agents",
    "audit",
    "backups",
    "allowances",
    "alerts",
    "deliveries",
    "listeners",
    *credentials.TABLES,
)
_OTHER_BACKUP = "Try another backup."


@dataclass(frozen=True)
class Wanted:
    agent: str | None = None  # only this one
    replace: bool = False  # brains that are there
    credentials: bool = False


@dataclass
class Restored:
    agents: int = 0
    restored: list[str] = field(default_factory=list)  # each as kind/name
    failed: list[Failure] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # where each replaced brain now is
    credentials: list[str] = field(default_factory=list)  # those that came back
    credentials_left_out: list[str] = field(default_factory=list)
    saved_config: str | None = None  # the backup's settings, if this home does not have them

    @property
    def shortfall(self) -> str | None:
        return " ".join(f"{each.agent} was left out." for each in self.failed) or None


async def check_folder(fleet: Fleet, folder: Path) -> None:
    """Refuse a folder that is not a backup, or whose list of agents cannot be read."""
    if folder.resolve() == fleet.root.resolve():
        raise BadInput(f"{folder} is this home folder. Give a folder that `backup` wrote.")
    if not (folder / "fleet.db").is_file():
        raise BadInput(f"{folder} is not a backup: it lacks fleet.db. {_instead_of(folder)}")
    async with databases.closing(backups.open_saved(folder / "fleet.db")) as saved:
        saved.remedy = _instead_of(folder)
        await migrate(saved, (), create=False)
        await databases.check(saved)


def _instead_of(folder: Path) -> str:
    if any(folder.glob("brains/*.db")):
        return (
            f"Try another backup. If there is none, copy {folder / 'brains'} into an empty "
            "home folder, and run `homezero repair` there."
        )
    if inside := backups.within(folder):
        return f"Give one of the backups in it, such as {inside[-1]}."
    if folder.is_file():
        return "It is a file. Unpack it if it is an archive, and give the folder."
    return "Give a folder that `backup` wrote. `homezero backups` lists them."


async def restore(fleet: Fleet, folder: Path, wanted: Wanted, by: str) -> Restored:
    """Brains come back as files. The fleet and board are wherever this home's config says."""
    await check_folder(fleet, folder)
    await databases.check(
        (await fleet.board()).db
    )  # so that it cannot fail once a brain is replaced
    live = {agent.id: agent for agent in await registry.everyone(fleet)}
    report = Restored(saved_config=_unapplied_config(fleet, folder))
    async with _working_copy(folder / "fleet.db", schema.MIGRATIONS) as saved:
        chosen = await _chosen(fleet, folder, await registry.registrations(saved), live, wanted)
        staged = []
        for registration in chosen:
            try:
                await _stage(fleet, folder, registration.agent)
                staged.append(registration)
            except DatabaseError as error:
                databases.unlink(_staged_path(fleet, registration.agent))
                if isinstance(error, NewerFormat) or wanted.agent:
                    raise
                report.failed.append(Failure(registration.agent.ref, str(error)))
        if not live and not wanted.agent:
            await _copy_history(fleet, folder, saved, [each.agent.id for each in staged])
        for registration in staged:
            report.kept += await _put_in_place(
                fleet, registration.agent, live.get(registration.agent.id), by
            )
        await attaching.attach(fleet, [each for each in staged if each.agent.id not in live], by)
        report.restored = [registration.agent.ref for registration in staged]
        report.agents = len(staged)
        await _credentials(fleet, saved, staged, wanted, report)
    await fleet.pulse()  # which follows a demo's clock
    return report


def _unapplied_config(fleet: Fleet, folder: Path) -> str | None:
    saved = folder / backups.SAVED_CONFIG
    own = fleet.config_path or fleet.root / "config.toml"
    if not saved.exists() or (own.exists() and own.read_bytes() == saved.read_bytes()):
        return None
    return str(saved)


async def _copy_out(saved: Path, path: Path) -> None:
    """Make a checked copy of one of a backup's files. The backup itself is only read."""
    async with databases.closing(backups.open_saved(saved)) as source:
        source.remedy = _OTHER_BACKUP
        await migrate(source, (), create=False)
        await backups.save_checked(source, path, ())


@asynccontextmanager
async def _working_copy(saved: Path, migrations: Sequence[Migration]) -> AsyncIterator[Database]:
    """Yield a copy of a backup's fleet or board, in the present format."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, saved.name)
        await _copy_out(saved, path)
        async with databases.closing(connect(str(path))) as db:
            await migrate(db, migrations)
            yield db


async def _chosen(
    fleet: Fleet,
    folder: Path,
    saved: Sequence[Registration],
    live: dict[str, Agent],
    wanted: Wanted,
) -> list[Registration]:
    """Return the agents to restore, or refuse before anything is changed."""
    agents = [registration.agent for registration in saved]
    if any(
        not agent.id.isalnum() or agent.brain != locating.usual_address(agent.id)
        for agent in agents
    ):
        raise BadInput(
            f"{folder} names brains that lie outside it. Give a folder that `backup` wrote."
        )
    if wanted.agent:
        chosen = [
            each
            for each in saved
            if wanted.agent in (each.agent.ref, each.agent.name, each.agent.id)
        ]
        if len(chosen) != 1:
            held = ", ".join(agent.ref for agent in agents)
            raise NotFound(
                f"{wanted.agent[:60]!r} does not name one agent of that backup. It has: {held}."
            )
    elif live and not wanted.replace:
        raise BadInput(
            f"{fleet.root} already has agents. Restore one with --agent NAME, or all into an empty "
            "home folder with --home. --yes would put the backup's brains in place of newer ones."
        )
    else:
        removed = await (await fleet.board()).removed() if live else set()
        chosen = [each for each in saved if each.agent.id not in removed]
    for registration in chosen:
        _check_room(fleet, registration.agent, live, wanted)
    return chosen


def _check_room(fleet: Fleet, agent: Agent, live: dict[str, Agent], wanted: Wanted) -> None:
    if any(other.ref == agent.ref and other.id != agent.id for other in live.values()):
        raise BadInput(
            f"Another {agent.ref} has been added since that backup. Restore into another home folder, with --home."
        )
    if wanted.agent and agent.parent and agent.parent not in live:
        raise BadInput(
            f"This home lacks the {fleet.kind(agent.kind).parent} of {agent.ref}. Restore that first."
        )
    address = fleet.address(live.get(agent.id, agent).brain)
    if not wanted.replace and (is_url(address) or os.path.exists(address)):
        remedy = "" if agent.id in live else " `homezero repair` attaches it as it is."
        raise BadInput(
            f"{agent.ref} has a brain at {address}, which may be newer than the backup's.{remedy} "
            "Add --yes to replace it; the old one is kept."
        )


def _staged_path(fleet: Fleet, agent: Agent) -> Path:
    return fleet.brains_folder / f"{agent.id}.restoring"


async def _stage(fleet: Fleet, folder: Path, agent: Agent) -> None:
    """Copy a saved brain beside its place, checked, up to date, and labeled as this home's."""
    fleet.brains_folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    path = _staged_path(fleet, agent)
    await _copy_out(folder / agent.brain, path)
    async with databases.closing(connect(str(path))) as db:
        await Brain.open(db, fleet.kind(agent.kind).migrations)
        await fleet.claim(db)


async def _copy_history(fleet: Fleet, folder: Path, saved: Database, agents: list[str]) -> None:
    """Give a home that has no agents the backup's runs, spending and board."""
    own_board = await fleet.board()
    with suppress(DatabaseError):  # the agents fill the board in any case
        async with _working_copy(folder / "board.db", board.MIGRATIONS) as saved_board:
            await board.Board(saved_board).keep_only(agents)
            await copying.copy(saved_board, own_board.db, ["attention", "items", "removed"])
    await copying.copy(
        saved, fleet.db, [name for name in await copying.contents(saved) if name not in _NOT_COPIED]
    )
    await leases.expect_daemon(fleet, False)
    await audit.put_before(fleet, saved)


async def _put_in_place(fleet: Fleet, agent: Agent, live: Agent | None, by: str) -> list[str]:
    """Make the staged copy the agent's brain. Return where what it replaced is kept."""
    kept = []
    if live:
        with suppress(DatabaseError):
            await stopping.halt(fleet, live, "stopped by a restore", queued_too=True)
        await fleet.release(live)
    path = Path(fleet.address(agent.brain))
    if aside := await databases.set_aside(fleet, path):
        kept.append(str(aside))
    _staged_path(fleet, agent).replace(path)
    await (await fleet.board()).readmit(agent.id)
    if live is None:
        return kept
    current = await registry.registration(fleet, live)
    if fleet.address(live.brain) != str(path):
        kept.append(fleet.address(live.brain))
        current = replace(
            current, provider=None, copies=(*current.copies, Copy(live.brain, current.provider))
        )
        fleet.token_file(live).unlink(missing_ok=True)
    await registry.relocate(fleet, replace(current, agent=replace(live, brain=agent.brain)))
    locating.point_to(fleet, agent)
    await fleet.db.batch(
        [status.not_backed_up(agent.id, None), *attaching.republish(agent, by)], repeatable=True
    )
    return kept


async def _credentials(
    fleet: Fleet,
    saved: Database,
    restored: Sequence[Registration],
    wanted: Wanted,
    report: Restored,
) -> None:
    """Bring back the restored agents' credentials if asked, and say which. Some may be revoked."""
    owners: set[str | None] = {registration.agent.id for registration in restored}
    if not wanted.agent:
        owners.add(None)  # operators' and viewers'
    present = {credential.id for credential in await credentials.every(fleet.db)}
    absent = [
        each
        for each in await credentials.every(saved)
        if each.household in owners and each.id not in present
    ]
    names = [f"{credential.kind} {credential.label} ({credential.role})" for credential in absent]
    if wanted.credentials:
        await credentials.copy(saved, fleet.db, absent)
        report.credentials = names
    else:
        report.credentials_left_out = names
