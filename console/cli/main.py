"""`homezero`: parse, open the fleet, run one handler, print."""

import argparse
import asyncio
import gc
import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NoReturn

from agents.clock import Clock, parse_time
from agents.errors import BadInput, HomeZeroError
from agents.fleet.fleet import default_root
from brain.db.migrate import NewerFormat
from brain.db.protocol import DatabaseError
from brain.wiki.page import BadPage
from connectors.errors import BadSetting, ConnectorError
from console.cli import commands
from console.cli.command import COMMON, Argument, Command
from console.cli.output import show, warn

# An import holds many small objects and no cycles. At the default, collecting them took a fifth of its time.
GC_THRESHOLDS = (50_000, 20, 20)
DESCRIPTION = (
    "Long-lived real-estate agents that keep a wiki, and consolidate it in a nightly dream."
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        warn(f"{self.prog}: {message}. See `{self.prog} --help`.")
        sys.exit(2)

    def add_all(self, arguments: Sequence[Argument]) -> None:
        for name, options in arguments:
            self.add_argument(name, **options | {"help": options["help"].replace("%", "%%")})


class _TopParser(_Parser):
    def format_help(self) -> str:
        """List the commands too. That imports them all, so it waits until help is asked for."""
        lines = [f"  {name:<13} {found.help}" for name, found in commands.everything().items()]
        return "\n".join([super().format_help(), "commands:", *lines, ""])


def parse(argv: Sequence[str]) -> tuple[Command, argparse.Namespace]:
    """Return the chosen command and its arguments. Options may stand anywhere among them."""
    top = _TopParser(prog="homezero", description=DESCRIPTION, allow_abbrev=False)
    top.add_all(COMMON)
    top.add_argument("--version", action="store_true", help="print the version")
    top.add_argument("words", nargs=argparse.REMAINDER, metavar="COMMAND")
    args = top.parse_args(argv)
    if args.version:
        from importlib.metadata import version

        print(f"homezero {version('homezero')}")
        sys.exit(0)
    words = args.words or ["console"]
    found = commands.find(words)
    if found is None:
        top.error(_not_a_command(words[0]))
    name, command = found
    parser = _Parser(prog=f"homezero {name}", description=command.help, allow_abbrev=False)
    parser.add_all((*command.arguments(), *COMMON))
    return command, parser.parse_intermixed_args(words[len(name.split()) :], args)


def _not_a_command(word: str) -> str:
    names = commands.everything()
    longer = [name for name in names if name.startswith(f"{word} ")]
    close = longer or get_close_matches(word, names, 2)
    hint = f"; try {' or '.join(close)}" if close else ""
    return f"{word!r} is not a command{hint}"


async def _run(command: Command, args: argparse.Namespace) -> int:
    now = args.now or os.environ.get("HOMEZERO_NOW")
    args.home = args.home or default_root()
    args.clock = Clock(parse_time(now) if now else None)
    return show(await command.run(args), as_json=args.json)


def _as_text(word: str) -> str:
    """Replace what is not valid Unicode, unless it names a file."""
    return word if os.path.exists(word) else word.encode(errors="replace").decode()


def run(argv: Sequence[str]) -> int:
    command, args = parse([_as_text(word) for word in argv])
    try:
        return asyncio.run(_run(command, args))
    except (HomeZeroError, DatabaseError, ConnectorError, BadPage) as error:
        warn(str(error))
        return 2 if isinstance(error, BadInput | NewerFormat | BadPage | BadSetting) else 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        warn(
            f"{error.filename or 'A file'}: {error.strerror or error}. Check the path, its permissions and the disk."
        )
        return 1
    except KeyboardInterrupt:
        warn(
            "Interrupted. What was committed stays, and the next `tick` or daemon finishes the run."
        )
        return 130


def main() -> None:
    # The fits are small, and several run at once: more threads would only fight over the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(*GC_THRESHOLDS)
    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
