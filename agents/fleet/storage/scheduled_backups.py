"""Backups on the config's schedule, and deleting the old ones."""

import shutil
from datetime import datetime, timedelta

from agents.clock import stamp
from agents.errors import BadInput
from agents.fleet import registry, schedule
from agents.fleet.fleet import Fleet
from agents.fleet.storage import backup_log, backups
from agents.fleet.storage.backups import BackedUp

RETRY_AFTER = timedelta(hours=1)


def last_slot(fleet: Fleet, moment: datetime) -> str | None:
    """Return when a scheduled backup last fell due before a moment, if there is a schedule."""
    settings = fleet.config.backup
    if not (settings.folder and settings.cron):
        return None
    line = f"{settings.cron} {fleet.config.schedule.timezone}"
    return schedule.slot(line, moment, after=False)


async def run_if_due(fleet: Fleet) -> BackedUp | None:
    """Make the latest slot's backup, unless it has been made, or failed within the hour."""
    slot = last_slot(fleet, fleet.clock.now())
    if slot is None or not await registry.everyone(fleet):
        return None
    await backup_log.clear_unfinished(fleet)
    recently = stamp(fleet.clock.now() - RETRY_AFTER)
    tries = [backup for backup in await backup_log.latest(fleet) if backup.slot == slot]
    if any(backup.outcome != "failed" or backup.at > recently for backup in tries):
        return None
    return await _run(fleet, slot)


async def run_now(fleet: Fleet) -> BackedUp:
    """Make one in the config's folder. It is rotated along with the scheduled ones."""
    if not fleet.config.backup.folder:
        raise BadInput("Give a folder, or set `folder` under [backup] in the config.")
    made = await _run(fleet, fleet.now())
    if made is None:
        raise BadInput("A backup was begun this very second. `homezero backups` lists it.")
    return made


async def _run(fleet: Fleet, slot: str) -> BackedUp | None:
    parent = backup_log.scheduled_folder(fleet)
    assert parent
    name = f"homezero-{datetime.fromisoformat(slot):%Y%m%d-%H%M%S}"
    # A fleet that was rebuilt does not know that it has made this one, and a copy's is not its own.
    taken = len(list(parent.glob(f"{name}*")))
    folder = parent / (f"{name}-{taken + 1}" if taken else name)
    key = await backup_log.begin(fleet, folder, slot)
    if key is None:
        return None
    made = await backups.write(fleet, folder, key)
    await _rotate(fleet)
    return made


async def _rotate(fleet: Fleet) -> None:
    """Keep the newest few, and any older one that is the last to hold an agent that still exists."""
    if fleet.is_copy:  # its log lists the original's backups
        return
    unsaved = {agent.id for agent in await registry.everyone(fleet)}
    kept = 0
    for backup in await backup_log.latest(fleet):
        if backup.slot is None or backup.outcome == "running":
            continue
        if backup.outcome == "failed":
            await backup_log.forget(fleet, backup)
        elif not backup.is_there:  # it holds no one, though its disk may yet come back
            if kept >= fleet.config.backup.keep:
                await backup_log.forget(fleet, backup)
        elif kept < fleet.config.backup.keep or unsaved.intersection(backup.saved):
            kept += 1
            unsaved.difference_update(backup.saved)
        else:
            shutil.rmtree(backup.folder, ignore_errors=True)
            await backup_log.forget(fleet, backup)
