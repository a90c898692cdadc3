"""Commands for a household."""

import argparse
import json
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from agents.advisor import actions
from agents.advisor.signals import Signal
from agents.errors import BadInput
from agents.fleet.action import Caller
from agents.fleet.actions import runs
from brain.wiki.text import count
from console.cli.command import (
    ADVISOR,
    Commands,
    arg,
)
from console.cli.output import Result, read_text

COMMANDS = Commands()


def _amount(text: str) -> int:
    from connectors.readers.values import amount

    try:
        return amount(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


LIMITS = (
    arg(
        "--budget",
        "the most to pay, such as 450000 or $450k; 0 lifts it",
        metavar="USD",
        type=_amount,
    ),
    arg("--min-beds", "the fewest bedrooms", metavar="N", type=float),
    arg("--min-acres", "the smallest lot", metavar="N", type=float),
    arg(
        "--type",
        "house, condo, townhouse, multi_family, manufactured or land; repeatable; `any` lifts it",
        action="append",
    ),
    arg("--area", "a neighborhood, ZIP or city; repeatable; `any` lifts it", action="append"),
)


_FIELDS = ("agent", "type", "listing", "text", "yearning", "at", "id")
MAX_LINE_CHARS = 50_000


@COMMANDS.add("set", "change an advisor's limits", ADVISOR, *LIMITS)
async def set_limits(caller: Caller, args: Namespace) -> Result:
    said = await actions.set_limits(caller, args.agent, **limits(args))
    return Result({"limits": said}, said)


def _lines(name: str) -> Iterator[tuple[int, str, Signal]]:
    for number, line in enumerate(
        read_text(name).replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1
    ):
        if not line.strip():
            continue
        try:
            if len(line) > MAX_LINE_CHARS:
                raise ValueError(f"it is over {MAX_LINE_CHARS:,} characters")
            given = json.loads(line)
            if not isinstance(given, dict) or not given.get("agent") or not given.get("type"):
                raise ValueError("it needs an object with `agent` and `type`")
            for key, value in given.items():
                if key not in _FIELDS or type(value) not in (str, int, type(None)):
                    raise ValueError(f"{key!r} should be text, and one of {', '.join(_FIELDS)}")
        except (ValueError, RecursionError) as error:
            raise BadInput(
                f"Line {number} of {name} is not a signal: {error}. Nothing was sent."
            ) from None
        fields = {key: str(value) for key, value in given.items() if value is not None}
        yield number, fields.pop("agent"), Signal(**fields)


async def _send_file(caller: Caller, name: str) -> int:
    """Every line is checked before any is sent."""
    by_agent: dict[str, list[tuple[int, Signal]]] = {}
    for number, agent, signal in _lines(name):
        by_agent.setdefault(agent, []).append((number, signal))
    for agent, lines in by_agent.items():
        try:
            await actions.check_signals(caller, agent, [signal for _, signal in lines])
        except BadInput as error:
            number = lines[error.position if isinstance(error, actions.BadSignal) else 0][0]
            raise BadInput(f"Line {number} of {name}: {error} Nothing was sent.") from None
    return sum(
        [
            await actions.send(caller, agent, [signal for _, signal in lines])
            for agent, lines in by_agent.items()
        ]
    )


@COMMANDS.add(
    "send",
    "send a buyer's signal, or many from a file",
    arg("agent", "an advisor", metavar="ADVISOR", nargs="?"),
    arg("type", "say, answer, up, down, view, save or zero", metavar="TYPE", nargs="?"),
    arg("listing", "an id, address or URL", metavar="LISTING", nargs="?"),
    arg("--text", "what the buyer says; for an answer, a choice or its number"),
    arg("--yearning", "the question that is answered (default: the card's)", metavar="KEY"),
    arg(
        "--file",
        "JSON Lines of {agent, type, listing?, text?, yearning?, at?, id?}; - for standard input",
    ),
)
async def send(caller: Caller, args: Namespace) -> Result:
    if bool(args.file) == bool(args.agent) or (args.agent and not args.type):
        raise BadInput("Give ADVISOR TYPE [LISTING], or --file FILE.")
    if args.file:
        accepted = await _send_file(caller, args.file)
    else:
        # `send rivera say "hello"` is what people type.
        listing, text = (
            (None, args.listing)
            if args.type == "say" and args.text is None
            else (args.listing, args.text)
        )
        accepted = await actions.send(
            caller, args.agent, [Signal(args.type, listing, text, args.yearning)]
        )
    later = (
        ""
        if (await runs.overview(caller)).daemons
        else " No daemon is running: `homezero tick` has it answered."
    )
    return Result({"accepted": accepted}, f"Accepted {count(accepted, 'signal')}.{later}")


def limits(args: Namespace) -> dict[str, Any]:
    types = args.type and [part for given in args.type for part in given.split(",")]
    return {
        "budget": args.budget,
        "min_beds": args.min_beds,
        "min_acres": args.min_acres,
        "types": types,
        "areas": args.area,
    }
