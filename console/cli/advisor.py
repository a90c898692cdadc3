"""Commands that tell an advisor something: its search, a household's signals, a reply."""

import json
from argparse import Namespace
from collections.abc import Iterator

from agents.advisor import actions, browsing
from agents.advisor.birth import SEARCH_OPTIONS
from agents.advisor.household import matching, signals
from agents.advisor.household.signals import Signal
from agents.advisor.intake import BadSignal
from agents.errors import BadInput
from agents.fleet.action import Caller
from agents.fleet.actions import runs, settings
from brain.wiki.text import count
from console.cli.command import ADVISOR, AGENT, Commands, arg, as_count, option_flag
from console.cli.output import Result, read_text, table

COMMANDS = Commands()
BY = arg("--by", "the person in the household (default: all of them)", metavar="NAME")
MAX_LINE_CHARS = 50_000
_TEXT_FIELDS = ("agent", "type", "listing", "text", "yearning", "at", "id", "by")


@COMMANDS.add(
    "set",
    "change an advisor's search, a market's ZIP codes, or any agent's time zone",
    AGENT,
    *map(option_flag, SEARCH_OPTIONS),
    BY,
    arg(
        "--zip",
        "a market's ZIP code, in place of those it has; repeatable",
        dest="zips",
        metavar="ZIP",
        action="append",
    ),
    arg("--tz", "the time zone of its schedule, such as America/Denver", metavar="ZONE"),
)
async def set_limits(caller: Caller, args: Namespace) -> Result:
    wishes = {option.name: getattr(args, option.name) for option in SEARCH_OPTIONS}
    if args.zips is not None or args.tz is not None:
        if any(wish is not None for wish in wishes.values()):
            raise BadInput(
                "Change a search in one command, and ZIP codes or a time zone in another."
            )
        done = await settings.change_settings(caller, args.agent, {"zips": args.zips}, tz=args.tz)
        return Result(done, done.summary)
    changed = await actions.set_limits(caller, args.agent, by=args.by, **wishes)
    lines = [changed.limits, *changed.warnings]
    if changed.homes:
        lines.append(f"That leaves {count(changed.homes, 'home')} for sale.")
    lines.append(f"To take it back: homezero send {args.agent} retract --event {changed.event}")
    return Result(changed, "\n".join(lines))


@COMMANDS.add("criteria", "list an advisor's criteria, and how many homes meet each", ADVISOR)
async def criteria(caller: Caller, args: Namespace) -> Result:
    found = await browsing.search(caller, args.agent)
    rows = [
        (
            one.criterion,
            "must" if one.must else "prefer",
            f"{one.homes:,}" + (f" ({one.not_stated:,} do not say)" if one.not_stated else ""),
            one.event,
            one.text,
        )
        for one in found.criteria
    ]
    empty = "No criteria yet. Add one with `homezero set`."
    lines = [
        table(("criterion", "kind", "homes", "event", "in words"), rows, empty),
        f"Meeting every must: {count(found.homes, 'home')}{matching.though(found.may_be_gone)}.",
        *found.warnings,
        *(f"Place: {place.name} ({place.lat}, {place.lon})" for place in found.places),
        f"Monthly cost is based on {'; '.join(found.terms)}.",
    ]
    return Result(found.criteria, "\n".join(lines))


def _signal(line: str) -> tuple[str, Signal]:
    """Read a line of JSON as an agent's name and a signal, or raise ValueError."""
    if len(line) > MAX_LINE_CHARS:
        raise ValueError(f"it is over {MAX_LINE_CHARS:,} characters")
    given = json.loads(line)
    if not isinstance(given, dict) or not given.get("agent") or not given.get("type"):
        raise ValueError("it needs an object with `agent` and `type`")
    reasons = given.pop("reasons", None) or []
    if not isinstance(reasons, list) or not all(isinstance(one, str) for one in reasons):
        raise ValueError("`reasons` should be a list of fields")
    event = given.pop("event", None)
    if event is not None and type(event) is not int:
        raise ValueError("`event` should be a whole number")
    for key, value in given.items():
        if key not in _TEXT_FIELDS or type(value) not in (str, int, type(None)):
            raise ValueError(f"{key!r} should be text, and one of {', '.join(_TEXT_FIELDS)}")
    texts = {key: str(value) for key, value in given.items() if value is not None}
    return texts.pop("agent"), Signal(**texts, reasons=tuple(reasons), event=event)


def _lines(name: str) -> Iterator[tuple[int, str, Signal]]:
    text = read_text(name).replace("\r\n", "\n").replace("\r", "\n")
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            agent, signal = _signal(line)
        except (ValueError, RecursionError) as error:
            raise BadInput(
                f"Line {number} of {name} is not a signal: {error}. Nothing was sent."
            ) from None
        yield number, agent, signal


async def _send_file(caller: Caller, name: str) -> int:
    """Send every line of a file, once all of them have been checked."""
    by_agent: dict[str, list[tuple[int, Signal]]] = {}
    for number, agent, signal in _lines(name):
        by_agent.setdefault(agent, []).append((number, signal))
    for agent, lines in by_agent.items():
        try:
            await actions.check_signals(caller, agent, [signal for _, signal in lines])
        except BadInput as error:
            number, _ = lines[error.position if isinstance(error, BadSignal) else 0]
            raise BadInput(f"Line {number} of {name}: {error} Nothing was sent.") from None
    accepted = 0
    for agent, lines in by_agent.items():
        accepted += await actions.send(caller, agent, [signal for _, signal in lines])
    return accepted


@COMMANDS.add(
    "send",
    "send a buyer's signal, or many from a file",
    arg("agent", "an advisor", metavar="ADVISOR", nargs="?"),
    arg("type", ", ".join(signals.TYPES), metavar="TYPE", nargs="?"),
    arg("listing", "an id, address or URL", metavar="LISTING", nargs="?"),
    arg(
        "--text",
        "what the buyer says; for an answer, a choice or its number; for a stage, "
        + ", ".join(signals.STAGES),
    ),
    arg("--yearning", "the question that is answered (default: the card's)", metavar="KEY"),
    BY,
    arg("--reason", "a field that decided a thumb; repeatable", metavar="FIELD", action="append"),
    arg("--event", "for retract: the event to take back", metavar="N", type=as_count),
    arg(
        "--file",
        "JSON Lines of {agent, type, listing?, text?, yearning?, at?, id?, by?, reasons?, event?}; "
        "- for standard input",
    ),
)
async def send(caller: Caller, args: Namespace) -> Result:
    if bool(args.file) == bool(args.agent) or (args.agent and not args.type):
        raise BadInput("Give ADVISOR TYPE [LISTING], or --file FILE.")
    later = ""
    if not (await runs.overview(caller)).daemons:
        later = " No daemon is running: `homezero tick` has it answered."
    if args.file:
        accepted = await _send_file(caller, args.file)
    else:
        is_bare_text = args.type == "say" and args.text is None  # as in: send rivera say "hello"
        signal = Signal(
            args.type,
            listing=None if is_bare_text else args.listing,
            text=args.listing if is_bare_text else args.text,
            yearning=args.yearning,
            by=args.by,
            reasons=tuple(args.reason or ()),
            event=args.event,
        )
        accepted = await actions.send(caller, args.agent, [signal])
        if (await runs.status(caller, args.agent))[0].paused:
            later = " The advisor is paused, and will answer once it is resumed."
    return Result({"accepted": accepted}, f"Accepted {count(accepted, 'signal')}.{later}")


@COMMANDS.add(
    "reply",
    "write to a household, as the operator",
    ADVISOR,
    arg("text", "the message", metavar="TEXT"),
)
async def reply(caller: Caller, args: Namespace) -> Result:
    return Result(await actions.reply(caller, args.agent, args.text), "It is on their board.")
