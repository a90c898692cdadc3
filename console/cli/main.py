"""`homezero`: parse, open the fleet, run one handler, print."""

import argparse
import asyncio
import gc
import getpass
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from console.cli.commands import COMMANDS, COMMON, Argument

DESCRIPTION = (
    "Long-lived real-estate agents that keep a wiki, and consolidate it in a nightly dream."
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        from console.cli.output import warn

        warn(f"{self.prog}: {message}. See `{self.prog} --help`.")
        sys.exit(2)


def _add(parser: argparse.ArgumentParser, arguments: Sequence[Argument]) -> None:
    for names, options in arguments:
        parser.add_argument(*names, **options | {"help": options["help"].replace("%", "%%")})


def parser_for(name: str) -> argparse.ArgumentParser:
    parser = _Parser(prog=f"homezero {name}", description=COMMANDS[name].help, allow_abbrev=False)
    _add(parser, (*COMMANDS[name].arguments, *COMMON))
    return parser


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """Only the chosen command's parser is built, and its options may stand anywhere among its arguments."""
    listing = "\n".join(f"  {name:<13} {command.help}" for name, command in COMMANDS.items())
    top = _Parser(
        prog="homezero",
        description=DESCRIPTION,
        epilog=f"commands:\n{listing}".replace("%", "%%"),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    _add(top, COMMON)
    top.add_argument("--version", action="store_true", help="print the version")
    top.add_argument("words", nargs=argparse.REMAINDER, metavar="COMMAND")
    args = top.parse_args(argv)
    if args.version:
        from importlib.metadata import version

        print(f"homezero {version('homezero')}")
        sys.exit(0)
    words = args.words or ["console"]
    size = 2 if " ".join(words[:2]) in COMMANDS else 1
    if (name := " ".join(words[:size])) not in COMMANDS:
        from difflib import get_close_matches

        close = [known for known in COMMANDS if known.startswith(f"{name} ")] or get_close_matches(
            name, COMMANDS, 2
        )
        top.error(f"{name!r} is not a command" + (f"; try {' or '.join(close)}" if close else ""))
    args.command = name
    return parser_for(name).parse_intermixed_args(words[size:], args)


async def _run(args: argparse.Namespace) -> int:
    from agents.clock import Clock, parse_time
    from agents.fleet.action import Caller
    from agents.fleet.fleet import default_root
    from agents.kinds import open_fleet
    from console.cli import output

    module, _, function = COMMANDS[args.command].handler.partition(".")
    handlers = import_module(f"console.cli.{module}")
    args.home = args.home or default_root()
    now = args.now or os.environ.get("HOMEZERO_NOW")
    args.clock = Clock(parse_time(now) if now else None)
    if function in getattr(handlers, "WITHOUT_FLEET", ()):
        result = await getattr(handlers, function)(args)
    else:
        async with open_fleet(args.home, args.config, args.clock) as fleet:
            with output.Progress() as progress:
                result = await getattr(handlers, function)(
                    Caller(fleet, who(), watch=progress, eager=True), args
                )
    return output.show(result, as_json=args.json)


def who() -> str:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return getpass.getuser()
    return "operator"


def run(argv: Sequence[str]) -> int:
    args = parse(
        [
            word.encode(errors="replace").decode() if not os.path.exists(word) else word
            for word in argv
        ]
    )
    from agents.errors import BadInput, HomeZeroError
    from brain.db.migrate import NewerFormat
    from brain.db.protocol import DatabaseError
    from brain.wiki.page import BadPage
    from connectors.errors import BadSetting, ConnectorError
    from console.cli.output import warn

    try:
        return asyncio.run(_run(args))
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
    # An import holds many small objects and no cycles. At the default, collecting them took a fifth of its time.
    gc.set_threshold(50_000, 20, 20)
    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
