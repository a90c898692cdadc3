"""Commands for a household."""

import json
import textwrap
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from agents.advisor import actions
from agents.advisor.signals import Signal
from agents.errors import BadInput
from agents.fleet import registry
from agents.fleet.action import Caller
from agents.fleet.actions import runs
from brain.wiki.text import count
from console.cli.fleet import limits
from console.cli.output import Result, read_text, when

_FIELDS = ("agent", "type", "listing", "text", "yearning", "at", "id")
MAX_LINE_CHARS = 50_000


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


def _section(title: str, text: str | None) -> list[str]:
    return [f"{title}\n{textwrap.indent(text.replace(chr(10) * 2, chr(10)), '  ')}"] if text else []


def _briefings(found: dict[str, Any]) -> list[str]:
    parts = []
    for briefing in found["briefings"]:
        factors = "".join(
            f"\n{factor['dollars']:+,}  {factor['label']}" for factor in briefing["valueFactors"]
        )
        parts += _section(
            f"BRIEFING {briefing['listing']}: {briefing['title']}",
            f"{briefing['verdict']}{factors}\n{briefing['deepDive']}",
        )
    return parts


async def board(caller: Caller, args: Namespace) -> Result:
    if (await registry.find(caller.fleet, args.agent)).kind == "market":
        from agents.market.actions import market_board

        found = await market_board(caller, args.agent)
        parts = [
            *_section("THE READ", found["read"]),
            f"{count(len(found['cards']), 'home')} on the market.",
            *_briefings(found),
        ]
        return Result(found, "\n\n".join(parts))
    found = await actions.advisor_board(caller, args.agent)
    parts = [*_section("THIS MORNING", found["brief"]), *_section("YOUR SEARCH", found["read"])]
    for card in found["cards"]:
        choices = "  ".join(
            f"[{number}] {choice}" for number, choice in enumerate(card["choices"], 1)
        )
        choices += f"  (You said: {card['answer']})" if card["answer"] else ""
        text = "\n".join(
            filter(None, (card["body"], card["url"], f"{card['question']}  {choices}"))
        )
        parts += _section(
            f"CARD {card['listing']}" + (f" ({card['reaction']})" if card["reaction"] else ""), text
        )
    learnt = "\n".join(
        f"{item['prompt']} {item['answer']} ({item['confidence']:.0%} sure)"
        for item in found["learning"]
        if item["answer"]
    )
    chat = "\n".join(
        f"{when(message['at'])} {message['from']}: {message['text']}"
        for message in found["messages"][-10:]
    )
    parts += [
        *_briefings(found),
        *_section("WHAT I'M LEARNING ABOUT YOU", learnt),
        *_section("MESSAGES", chat),
    ]
    return Result(found, "\n\n".join(parts))
