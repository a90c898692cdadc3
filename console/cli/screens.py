"""Commands that open the console."""

import sys
from argparse import Namespace

from agents.errors import BadInput
from agents.fleet.action import Caller
from agents.fleet.actions import runs
from agents.kinds import open_fleet
from console.cli.command import (
    Commands,
    arg,
    as_count,
    flag,
    who,
)
from console.cli.fleet import status_result
from console.cli.output import Result, warn

COMMANDS = Commands()


def _need_terminal(otherwise: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput(f"The console needs a terminal. Without one, use `homezero {otherwise}`.")


@COMMANDS.add_bare("console", "open the console; `homezero` alone does too")
async def console(args: Namespace) -> Result | None:
    from console.tui.launch import launch

    _need_terminal("status")
    async with open_fleet(args.home, args.config, args.clock) as fleet:
        wants = await launch(Caller(fleet, who()))
    return (
        await demo(Namespace(**vars(args), headless=False, days=None, model=False))
        if wants == "demo"
        else None
    )


@COMMANDS.add_bare(
    "demo",
    "build the demo in a folder of its own, and open the console on it",
    flag("--headless", "replay and exit, with no console"),
    arg(
        "--days",
        "days to replay beyond its opening day (headless default: 1)",
        metavar="N",
        type=as_count,
    ),
    flag("--model", "let the demo spend tokens"),
)
async def demo(args: Namespace) -> Result | None:
    from agents.demo import replay

    if not args.headless:
        _need_terminal("demo --headless")
    root = replay.folder(args.home)
    replay.prepare(root, with_model=args.model)
    async with open_fleet(root) as fleet:
        caller = Caller(fleet, "demo", eager=True)
        await replay.build(caller, warn)
        if args.headless:
            await replay.advance(caller, 1 if args.days is None else args.days, warn)
            warn(
                f"The demo's listings and households are simulated. To use it from other commands: --home {root}"
            )
            return status_result(await runs.status(caller), fleet.clock.now())
        from console.tui.launch import launch

        await launch(Caller(fleet, who()), replay=-1 if args.days is None else args.days)
    return None
