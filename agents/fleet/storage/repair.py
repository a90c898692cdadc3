"""Rebuilding a lost or corrupt fleet or board from the brains. No brain's contents are changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from agents.board import board
from agents.errors import BadInput
from agents.fleet import ownership, registry, schema
from agents.fleet.fleet import Fleet, set_up
from agents.fleet.registry import Registration
from agents.fleet.storage import attaching, backup_log, backups, databases, locating
from agents.runtime.agent import Agent
from brain.brain import Brain
from brain.db import is_url
from brain.db.migrate import migrate
from brain.db.protocol import Damaged, Database, DatabaseError
from brain.wiki.text import count

FLEET_LOSSES = (
    "The fleet was made anew. Keys, tokens, invitations, promoted playbooks and "
    "the history of runs were only in the old one: add again those that you need."
)


@dataclass
class Repaired:
    agents: int = 0  # how many the fleet now has
    attached: list[str] = field(default_factory=list)  # those that it lacked
    notes: list[str] = field(default_factory=list)  # what else was done
    problems: list[str] = field(default_factory=list)  # what is still wrong, with its remedy

    @property
    def shortfall(self) -> str | None:
        return " ".join(self.problems) or None


async def is_sound(db: Database) -> bool:
    """Return whether a database is there and whole. One that cannot be reached is an error."""
    try:
        await migrate(db, (), create=False)
        await databases.check(db)
    except Damaged:
        return False
    return True


async def fleet_database(fleet: Fleet) -> list[str]:
    """Give the home a sound fleet, empty if the old one is lost. Return what was done."""
    if await is_sound(fleet.db):
        return []
    notes = [FLEET_LOSSES] if fleet.has_been_used() else []
    if is_url(fleet.db.address):
        if await databases.tables(fleet.db):
            raise Damaged(
                f"{fleet.db.address} is corrupt. Set storage.fleet to an empty database, and repair again."
            )
    else:
        await fleet.db.close()
        if kept := await databases.set_aside(fleet, Path(fleet.db.address)):
            notes.append(f"The corrupt fleet is kept as {kept}.")
    await set_up(fleet.db, schema.MIGRATIONS, is_new=True)
    return notes


async def _board_database(fleet: Fleet, by: str, take_over: bool) -> list[str]:
    """Give the home a sound board, and have every agent publish on it afresh."""
    # Queued first, so that a repair which is cut short leaves the next tick to fill the board.
    statements = [
        step
        for agent in await registry.within_reach(fleet)
        for step in attaching.republish(agent, by)
    ]
    await fleet.db.batch(statements, repeatable=True)
    fleet.forget_board()
    if await is_sound(fleet.board_db):
        if take_over:
            await migrate(fleet.board_db, board.MIGRATIONS)
            await ownership.claim(fleet.board_db, fleet.root)
        return []
    if is_url(fleet.board_db.address):
        await databases.empty(fleet.board_db)
    else:  # it holds nothing that the brains do not, so no copy of the households' words is kept
        await fleet.board_db.close()
        databases.unlink(fleet.board_db.address)
    await set_up(fleet.board_db, board.MIGRATIONS, is_new=True, large=True)
    return ["The board was made anew."] if fleet.has_been_used() else []


async def rebuild(fleet: Fleet, by: str, addresses: Sequence[str], *, take_over: bool) -> Repaired:
    """Attach the brains that the fleet lacks, and queue the runs that fill the board."""
    given = [
        await _read(fleet, "", fleet.to_store(address), take_over, is_given=True)
        for address in addresses
    ]
    report = Repaired(notes=await _board_database(fleet, by, take_over))
    lost = await _lost(fleet, given, take_over, report)
    listed = await registry.everyone(fleet)
    known = {agent.id: agent for agent in listed}
    unknown = []
    for registration in (*given, *lost):
        found = registration.agent
        if found.id not in known:
            known[found.id] = found
            unknown.append(registration)
        elif note := await _second_brain(fleet, known, found, is_given=registration in given):
            report.notes.append(note)
    fresh = _fitted(unknown, listed)
    for registration in fresh:
        await (await fleet.board()).readmit(registration.agent.id)
    await attaching.attach(fleet, fresh, by)
    report.attached = [registration.agent.ref for registration in fresh]
    everyone = await registry.everyone(fleet)
    report.agents = len(everyone)
    for agent in await registry.within_reach(fleet):
        report.problems += await _faults(fleet, agent, {other.id for other in everyone}, take_over)
    if relisted := await backups.relist(fleet):
        report.notes.append(f"Found {count(relisted, 'backup')}. `homezero backups` lists them.")
    return report


async def _lost(
    fleet: Fleet, given: Sequence[Registration], take_over: bool, report: Repaired
) -> list[Registration]:
    """Return the home's unlisted brains, those under their own names first."""
    given_ids = {registration.agent.id for registration in given}
    own_names: list[Registration] = []
    other_names: list[Registration] = []
    for name, address in (await locating.lost(fleet)).items():
        if name in given_ids:
            continue
        try:
            registration = await _read(fleet, name, address, take_over)
        except (DatabaseError, BadInput) as error:
            report.problems.append(str(error))
            continue
        (own_names if registration.agent.id == name else other_names).append(registration)
    return own_names + other_names


async def _read(
    fleet: Fleet, id: str, address: str, take_over: bool, *, is_given: bool = False
) -> Registration:
    if is_given:
        await _refuse_a_backup(fleet, fleet.address(address))
    async with databases.closing(fleet.connect(Agent(id, "", "", address))) as db:
        db.remedy = "Bring its agent back with `homezero restore BACKUP --agent NAME --yes`."
        registration = await locating.read(fleet, db, address)
        if not take_over:
            await fleet.check_owner(db)
        if not is_given and await Brain(db).is_sealed():
            raise BadInput(
                f"{db.address} is the old copy of {registration.agent.ref}, which was moved. "
                "Give the address that it was moved to: `homezero repair ADDRESS`."
            )
    await _refuse_without_its_log(fleet, registration.agent)
    return registration


async def _refuse_a_backup(fleet: Fleet, address: str) -> None:
    """A brain that was used where it lies would change the backup, and be deleted along with it."""
    for backup in await backup_log.latest(fleet):
        if Path(address).is_relative_to(Path(backup.folder).resolve()):
            raise BadInput(
                f"{address} is part of a backup. Copy it from there with "
                f"`homezero restore {backup.folder} --agent NAME --yes`."
            )


async def _refuse_without_its_log(fleet: Fleet, found: Agent) -> None:
    listed = await registry.get(fleet, found.id)
    former = fleet.address(listed.brain if listed else locating.usual_address(found.id))
    if not is_url(former) and databases.has_stranded_log(former):
        raise BadInput(
            f"{fleet.address(found.brain)} was moved without {former}-wal, which may hold its latest "
            f"changes. Put it back as {former}, and then move it with `homezero move`. "
            "If it is some other copy, delete that log and repair again."
        )


async def _second_brain(
    fleet: Fleet, known: dict[str, Agent], found: Agent, *, is_given: bool
) -> str | None:
    """Deal with another brain of a known agent: use it if its own is gone. Return what was done."""
    agent = known[found.id]
    address = fleet.address(found.brain)
    if address == fleet.address(agent.brain):
        return f"{agent.ref} was attached already." if is_given else None
    try:
        await databases.check_brain(fleet, agent)
    except DatabaseError as error:
        # A server that is only down may come back with more than this copy has.
        if not (is_given or isinstance(error, Damaged)) or not await registry.get(fleet, agent.id):
            return None
        known[agent.id] = await _follow(fleet, agent, found.brain)
        return f"{agent.ref} now uses {address}."
    sound = f"{agent.ref} has a sound brain at {fleet.address(agent.brain)}"
    if is_given or is_url(address):
        return f"{sound}, so {address} was left alone."
    kept = await databases.set_aside(fleet, Path(address), agent.id)
    return f"{sound}, so its other copy, {address}, is now kept as {kept}."


async def _follow(fleet: Fleet, agent: Agent, address: str) -> Agent:
    """Point a listed agent at another brain, and return it."""
    current = await registry.registration(fleet, agent)
    copies = (*current.copies, registry.Copy(agent.brain, current.provider))
    moved = replace(agent, brain=address)
    await registry.relocate(fleet, replace(current, agent=moved, provider=None, copies=copies))
    return moved


def _fitted(found: Sequence[Registration], listed: Sequence[Agent]) -> list[Registration]:
    """Return registrations with free names, and with each parent known by its id."""
    ids = {agent.ref: agent.id for agent in (*listed, *(each.agent for each in found))}
    taken = {agent.ref for agent in listed}
    fitted = []
    for registration in found:
        agent = registration.agent
        agent = replace(agent, parent=ids.get(agent.parent or "", agent.parent))
        if agent.ref in taken:  # the name was given to another since
            agent = replace(agent, name=f"{agent.name[:31]}-{agent.id[:8]}")
        taken.add(agent.ref)
        fitted.append(replace(registration, agent=agent))
    return fitted


async def _faults(fleet: Fleet, agent: Agent, ids: set[str], take_over: bool) -> list[str]:
    """Return what is wrong with an agent that `repair` cannot put right."""
    await fleet.release(agent)
    try:
        if take_over:
            async with databases.closing(fleet.connect(agent)) as db:
                await Brain.open(db)
                await fleet.claim(db)
        await databases.check_brain(fleet, agent)
    except DatabaseError as error:
        return [f"{agent.ref}: {error}"]
    if agent.parent and agent.parent not in ids:
        parent_kind = fleet.kind(agent.kind).parent
        remedy = "Bring that back with `homezero restore BACKUP --agent NAME --yes`."
        return [f"{agent.ref} has lost its {parent_kind}. {remedy}"]
    return []
