"""Moving, removing, backing up, restoring and repairing."""

from collections.abc import Sequence
from pathlib import Path

from agents.errors import BadInput, HomeZeroError, NotFound
from agents.fleet import ownership, queue, registry, submit, upkeep, waiting
from agents.fleet.action import Caller, Role, action, fleet_action
from agents.fleet.storage import (
    backup_log,
    backups,
    moving,
    provision,
    removal,
    restoring,
    scheduled_backups,
)
from agents.fleet.storage import repair as repairing
from agents.fleet.storage.backup_log import Backup
from agents.fleet.storage.backups import BackedUp
from agents.fleet.storage.removal import Removed
from agents.fleet.storage.repair import Repaired
from agents.fleet.storage.restoring import Restored, Wanted
from agents.runtime.agent import Agent
from agents.runtime.kind import BIRTH, REPUBLISH
from brain.db.protocol import DatabaseError
from connectors.errors import ConnectorError


@action(Role.OPERATOR, local=True)
async def move(caller: Caller, agent: Agent, to: str) -> str:
    """Move a brain, and return a sentence on where it and its old copy are."""
    args = moving.MoveArgs(provision.check_address(to))
    run = await submit.start(caller, agent, moving.job(caller.fleet), args, local=True)
    return (await submit.wait(caller, run, heavy=True)).summary or ""


@action(Role.OPERATOR)
async def remove(caller: Caller, agent: Agent, *, force: bool = False) -> Removed:
    """Destroy its brain and every copy that we made, and purge it from the board and the fleet."""
    fleet = caller.fleet
    if children := await registry.children(fleet, agent):
        names = ", ".join(child.ref for child in children[:5])
        raise BadInput(f"{names} depend on {agent.ref}. Remove them first.")
    if not fleet.is_inside(fleet.db.address):
        await _refuse_if_foreign(caller, agent)
    await registry.begin_removal(fleet, agent)
    try:
        return await removal.finish(fleet, agent, force=force)
    except (DatabaseError, ConnectorError, OSError) as error:
        raise HomeZeroError(
            f"{agent.ref} is not all removed yet: {error} Each tick tries again. To give up on what "
            "cannot be reached, add --force."
        ) from None


async def _refuse_if_foreign(caller: Caller, agent: Agent) -> None:
    """A shared fleet's row is the original home's too, so a copy may not even unlist the agent."""
    try:
        async with caller.fleet.brain(agent):
            pass
    except ownership.NotOurs as error:
        raise BadInput(str(error)) from None
    except DatabaseError:
        pass


@fleet_action(Role.OPERATOR, local=True)
async def backup(caller: Caller, folder: Path) -> BackedUp:
    return await backups.backup(caller.fleet, folder.absolute())


@fleet_action(Role.OPERATOR)
async def backup_now(caller: Caller) -> BackedUp:
    """Back up into the config's folder. It names no file, so it works from afar."""
    return await scheduled_backups.run_now(caller.fleet)


@fleet_action(Role.VIEWER)
async def list_backups(caller: Caller) -> list[Backup]:
    """Return the backups that were made on this machine, newest first."""
    return await backup_log.latest(caller.fleet)


@fleet_action(Role.OPERATOR, local=True)
async def restore(
    caller: Caller,
    folder: Path,
    *,
    agent: str | None = None,
    replace: bool = False,
    credentials: bool = False,
) -> Restored:
    return await _restore(caller, folder.absolute(), Wanted(agent, replace, credentials))


@action(Role.OPERATOR)
async def restore_latest(caller: Caller, agent: Agent, backup_key: str | None = None) -> Restored:
    """Replace an agent's brain from a listed backup, by default the latest that has it."""
    for found in await backup_log.latest(caller.fleet):
        if agent.id in found.saved and backup_key in (None, found.key) and found.is_there:
            return await _restore(caller, Path(found.folder), Wanted(agent.id, replace=True))
    raise NotFound(f"No backup that is still there holds {agent.ref}.")


async def _restore(caller: Caller, folder: Path, wanted: Wanted) -> Restored:
    restored = await restoring.restore(caller.fleet, folder, wanted, caller.name)
    await _fill_board(caller)
    return restored


async def replace_lost_fleet(caller: Caller) -> list[str]:
    """Make the fleet anew if it is lost, and say so. An action cannot, since the fleet audits it."""
    if caller.remote or caller.role is not Role.OPERATOR:
        return []
    return await repairing.fleet_database(caller.fleet)


@fleet_action(Role.OPERATOR)
async def repair(
    caller: Caller, addresses: Sequence[str] = (), *, take_over: bool = False
) -> Repaired:
    """Rebuild what the fleet and board lack, from the home's brains and those at these addresses."""
    if caller.remote and (addresses or take_over):
        raise BadInput("A brain is named, or taken over, at the server, not from afar.")
    checked = [provision.check_address(address) for address in addresses]
    report = await repairing.rebuild(caller.fleet, caller.name, checked, take_over=take_over)
    await upkeep.tidy(caller.fleet)
    for run in await _fill_board(caller):
        if not any(problem.startswith(run.agent) for problem in report.problems):
            report.problems.append(f"{run.agent}: {run.summary}")
    return report


async def _fill_board(caller: Caller) -> list[queue.Run]:
    """Wait for the agents to publish, parents first. Return the runs that did not go well."""
    fleet = caller.fleet
    parents = {agent.id for agent in await registry.everyone(fleet) if not agent.parent}
    runs = [
        run
        for run in await queue.queued(fleet) + await queue.running(fleet)
        if run.beat in (BIRTH, REPUBLISH)
    ]
    first = [run for run in runs if run.agent_id in parents]
    ended = []
    for wave in (first, [run for run in runs if run.agent_id not in parents]):
        ended += await waiting.finish(fleet, wave, caller.watch)
    return [run for run in ended if run.outcome != "ok"]
