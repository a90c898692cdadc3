"""Commands that move, remove, back up, restore and repair."""

from argparse import Namespace

from agents.errors import BadInput
from agents.fleet.action import Caller
from agents.fleet.actions import runs
from agents.fleet.actions import storage as actions
from agents.fleet.storage import repair as repairing
from agents.fleet.storage import restoring
from agents.fleet.storage.restoring import Restored
from agents.kinds import open_fleet
from brain.wiki.text import count
from console.cli.command import AGENT, FOLDER, YES, Commands, arg, as_path, flag, who
from console.cli.output import Progress, Result, table, warn, when

COMMANDS = Commands()


@COMMANDS.add(
    "move",
    "move a brain, verified; safe beside a daemon",
    AGENT,
    arg("to", "an empty database or a new file", metavar="URL-OR-FILE"),
)
async def move(caller: Caller, args: Namespace) -> Result:
    summary = await actions.move(caller, args.agent, args.to)
    (status,) = await runs.status(caller, args.agent)
    return Result(status, f"{summary[0].upper()}{summary[1:]}.")


@COMMANDS.add(
    "remove",
    "destroy an agent's brain and its old copies, and purge it from the board and the fleet",
    AGENT,
    YES,
    flag("--force", "finish even if a server that holds its data cannot be reached"),
)
async def remove(caller: Caller, args: Namespace) -> Result:
    (status,) = await runs.status(caller, args.agent)
    if not args.yes:
        raise BadInput(
            f"This destroys the brain of {status.agent} for good. "
            "`homezero backup DIR` keeps a copy. Add --yes."
        )
    done = await actions.remove(caller, status.id, force=args.force)
    return Result(done, "\n".join([f"Removed {done.removed}.", *done.left]))


@COMMANDS.add(
    "backup",
    "save every sound brain into a new folder; exit 1, naming them, if any is not sound",
    arg(
        "folder",
        "a new folder (default: a new one in backup.folder)",
        metavar="DIR",
        type=as_path,
        nargs="?",
    ),
)
async def backup(caller: Caller, args: Namespace) -> Result:
    if args.folder:
        made = await actions.backup(caller, args.folder)
    else:
        made = await actions.backup_now(caller)
    for failure in made.failed:
        warn(f"{failure.agent} is not in the backup: {failure.error}")
    return Result(
        made, f"Backed up {count(made.agents, 'agent')} to {made.folder}.", int(bool(made.failed))
    )


@COMMANDS.add("backups", "the backups that were made on this machine, newest first")
async def backups(caller: Caller, args: Namespace) -> Result:
    found = await actions.list_backups(caller)
    rows = [
        (when(each.at), each.state, len(each.saved), each.error or each.folder) for each in found
    ]
    empty = "None yet. Try `homezero backup DIR`, or set `folder` under [backup] in the config."
    return Result(found, table(("at (utc)", "outcome", "agents", "folder"), rows, empty))


@COMMANDS.add_bare(
    "restore",
    "restore a backup into an empty home folder, or one agent into a live one",
    FOLDER,
    arg("--agent", "only this agent", metavar="NAME"),
    flag("--yes", "replace brains that are there; the old files are kept"),
    flag("--credentials", "also bring back its SSH keys and tokens, even those revoked since"),
)
async def restore(args: Namespace) -> Result:
    fleet = open_fleet(args.home, args.config, args.clock)
    await restoring.check_folder(fleet, args.folder.absolute())
    is_fleet_lost = not await repairing.is_sound(fleet.db) and fleet.has_been_used()
    if is_fleet_lost:
        if not args.yes:
            await fleet.db.close()
            raise BadInput(
                f"{fleet.root} has lost its fleet, but its brains may be newer than that backup. "
                "Run `homezero repair`, which brings every agent back from its own brain."
            )
        for note in await repairing.fleet_database(fleet):
            warn(note)
    async with fleet:
        with Progress() as progress:
            caller = Caller(fleet, who(), watch=progress, eager=True)
            if is_fleet_lost and args.agent:  # the others come back from their own brains
                await actions.repair(caller)
            done = await actions.restore(
                caller,
                args.folder,
                agent=args.agent,
                replace=args.yes,
                credentials=args.credentials,
            )
    for failure in done.failed:
        warn(f"{failure.agent} was not restored: {failure.error}")
    return Result(done, _restored_text(done, str(fleet.root)), int(bool(done.failed)))


def _restored_text(done: Restored, root: str) -> str:
    lines = [
        f"Restored {count(done.agents, 'agent')} into {root}: {', '.join(done.restored) or 'none'}."
    ]
    lines += [f"The brain that was replaced is kept at {kept}." for kept in done.kept]
    if done.credentials:
        lines.append(f"These credentials work again: {', '.join(done.credentials)}.")
    if done.credentials_left_out:
        lines.append(
            "These credentials were left out, since they may have been revoked: "
            f"{', '.join(done.credentials_left_out)}. Make new ones, or restore with --credentials."
        )
    if done.saved_config:
        lines.append(
            "The saved config is not applied, so the sources that it switched on are off until it is. "
            f"Check {done.saved_config}, and copy it to config.toml in the home folder."
        )
    return "\n".join(lines)


@COMMANDS.add_bare(
    "repair",
    "find the brains in the home folder, and rebuild what the fleet and board lack",
    arg(
        "brains",
        "also attach the brains at these paths or URLs",
        metavar="BRAIN",
        nargs="*",
        default=[],
    ),
    flag("--take-over", "claim brains that are labeled as another home folder's, which is retired"),
)
async def repair(args: Namespace) -> Result:
    fleet = open_fleet(args.home, args.config, args.clock)
    notes = await repairing.fleet_database(fleet)
    async with fleet:
        with Progress() as progress:
            caller = Caller(fleet, who(), watch=progress, eager=True)
            report = await actions.repair(caller, args.brains, take_over=args.take_over)
    report.notes[:0] = notes
    for problem in report.problems:
        warn(problem)
    attached = [f"Attached {', '.join(report.attached)}."] if report.attached else []
    lines = [*report.notes, *attached, f"The fleet has {count(report.agents, 'agent')}."]
    return Result(report, "\n".join(lines), int(bool(report.problems)))
