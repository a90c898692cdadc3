"""How a command is declared, and the arguments that several share."""

import argparse
import getpass
from argparse import Namespace
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

from agents.fleet.action import Caller
from agents.kinds import open_fleet
from agents.runtime.kind import Option
from console.cli.output import Progress, Result, warn

Argument = tuple[str, dict[str, Any]]  # a name, and what `add_argument` takes with it
Handler = Callable[[Caller, Namespace], Awaitable[Result | None]]
AnyHandler = TypeVar("AnyHandler", bound=Handler)
BareHandler = Callable[[Namespace], Awaitable[Result | None]]


@dataclass(frozen=True)
class Command:
    run: BareHandler
    help: str
    arguments: Callable[[], Sequence[Argument]]  # a function, since some are costly to list


@dataclass
class Commands:
    """One module's commands. Scripts depend on their names and flags: add freely, rename nothing."""

    by_name: dict[str, Command] = field(default_factory=dict)

    def add(
        self,
        name: str,
        help: str,
        *arguments: Argument,
        more: Callable[[], Sequence[Argument]] = tuple,
    ) -> Callable[[AnyHandler], AnyHandler]:
        """Declare a command that runs with the fleet open, as the local operator."""

        def declare(handler: AnyHandler) -> AnyHandler:
            async def run(args: Namespace) -> Result | None:
                async with open_fleet(args.home, args.config, args.clock) as fleet:
                    if fleet.config_error:
                        warn(f"Using the daemon's last good config. {fleet.config_error}")
                    with Progress() as progress:
                        return await handler(Caller(fleet, who(), watch=progress, eager=True), args)

            self.by_name[name] = Command(run, help, lambda: (*arguments, *more()))
            return handler

        return declare

    def add_bare(
        self, name: str, help: str, *arguments: Argument
    ) -> Callable[[BareHandler], BareHandler]:
        """Declare a command that opens the fleet itself, or needs none."""

        def declare(handler: BareHandler) -> BareHandler:
            self.by_name[name] = Command(handler, help, lambda: arguments)
            return handler

        return declare


def who() -> str:
    with suppress(KeyError, OSError, ImportError):  # a container's user may have no name
        return getpass.getuser()
    return "operator"


def arg(name: str, help: str, **options: Any) -> Argument:
    return name, {"help": help, **options}


def flag(name: str, help: str) -> Argument:
    return arg(name, help, action="store_true")


def option_flag(option: Option) -> Argument:
    meaning = f"{option.help}; repeatable" if option.many else option.help
    action = "append" if option.many else "store"
    return arg(option.flag, meaning, dest=option.name, metavar=option.metavar, action=action)


def as_count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 16):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)


def as_day(text: str) -> date:
    try:
        return date.fromisoformat(text[:10])
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a date; write it as 2026-06-26"
        ) from None


def as_path(text: str) -> Path:
    return Path(text).expanduser()


COMMON = (
    arg(
        "--home",
        "the data folder (HOMEZERO_HOME; default: your user's data folder)",
        metavar="DIR",
        type=as_path,
    ),
    arg(
        "--config",
        "the settings (default: config.toml in the home folder)",
        metavar="FILE",
        type=as_path,
    ),
    flag("--json", "print one JSON value"),
    arg(
        "--now",
        "act as if it were this time, for backfills and replays (HOMEZERO_NOW)",
        metavar="ISO-TIME",
    ),
)
AGENT = arg("agent", "market/NAME, advisor/NAME, or a bare NAME", metavar="AGENT")
ANY_AGENT = arg("agent", "only this agent", metavar="AGENT", nargs="?")
MARKET = arg("agent", "a market", metavar="MARKET")
ADVISOR = arg("agent", "an advisor", metavar="ADVISOR")
PAGE = arg("path", "the page's path, or what a link to it says", metavar="PATH")
FOLDER = arg("folder", "a folder", metavar="DIR", type=as_path)
YES = flag("--yes", "confirm")
