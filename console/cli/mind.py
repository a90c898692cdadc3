"""Commands on yearnings, skills, dreams and events."""

import asyncio
import sys
from argparse import Namespace
from collections.abc import Sequence

from agents.fleet.action import Caller
from agents.fleet.actions import mind as actions
from brain.events import Event
from brain.wiki.text import count, one_line
from console.cli.command import (
    AGENT,
    Commands,
    arg,
    as_count,
    flag,
)
from console.cli.output import Result, json_line, say, table, when

COMMANDS = Commands()


FOLLOW_SECONDS = 0.25
EVENTS_PER_READ = 2000


@COMMANDS.add("yearnings", "an agent's standing questions", AGENT)
async def yearnings(caller: Caller, args: Namespace) -> Result:
    found = await actions.yearnings(caller, args.agent)
    rows = [
        (
            y.key,
            f"{y.confidence:.2f}",
            y.status,
            f"open: {y.lacks}" if y.lacks else y.answer or y.prompt,
        )
        for y in found
    ]
    return Result(
        found, table(("key", "confidence", "status", "answer, or the question"), rows, "None.")
    )


@COMMANDS.add(
    "yearning",
    "add, reword, reweight or resolve a yearning",
    AGENT,
    arg("key", "such as school-run", metavar="KEY"),
    arg("--prompt", "the question", metavar="TEXT"),
    arg("--status", "whether it is settled", choices=("open", "resolved")),
    arg("--confidence", "0 to 1", type=float, metavar="N"),
    arg("--weight", "0 to 10: how much it matters", type=float, metavar="N"),
)
async def yearning(caller: Caller, args: Namespace) -> Result:
    given = {name: getattr(args, name) for name in ("prompt", "status", "confidence", "weight")}
    await actions.set_yearning(caller, args.agent, args.key, **given)
    return await yearnings(caller, args)


@COMMANDS.add("skills", "each skill's metrics, parameters and probation", AGENT)
async def skills(caller: Caller, args: Namespace) -> Result:
    found = await actions.skills(caller, args.agent)
    rows = [_skill_row(view) for view in found]
    return Result(found, table(("skill", "metric", "parameters", ""), rows, "None."))


@COMMANDS.add(
    "skill",
    "pin, unpin or revert a skill, or start new agents from its playbook",
    AGENT,
    arg("skill", "such as scout", metavar="SKILL"),
    arg("verb", "what to do", choices=("pin", "unpin", "revert", "promote")),
)
async def skill(caller: Caller, args: Namespace) -> Result:
    if args.verb == "revert":
        await actions.revert_skill(caller, args.agent, args.skill)
    elif args.verb == "promote":
        await actions.promote_skill(caller, args.agent, args.skill)
    else:
        await actions.pin_skill(caller, args.agent, args.skill, args.verb == "pin")
    return await skills(caller, args)


@COMMANDS.add("dreams", "each dream and what it learned, newest first", AGENT)
async def dreams(caller: Caller, args: Namespace) -> Result:
    found = await actions.dreams(caller, args.agent)
    rows = [
        (dream.commit, "undone" if dream.undone else "", "\n".join([*dream.learned, dream.tally]))
        for dream in found
    ]
    none_yet = f"No dreams yet. Try `homezero beat {args.agent} dream`."
    return Result(found, table(("commit", "", "what it learned"), rows, none_yet))


@COMMANDS.add(
    "diff",
    "what a dream changed",
    AGENT,
    arg("commit", "from `dreams`", metavar="COMMIT", type=as_count),
)
async def diff(caller: Caller, args: Namespace) -> Result:
    found = await actions.dream_diff(caller, args.agent, args.commit)
    lines = [
        f"yearning {move.yearning}: {move.was:.2f} -> {move.now:.2f} ({move.reason})"
        for move in found.yearnings
    ]
    lines += [f"refused: {reason}" for reason in found.refused]
    lines += [page.unified for page in found.pages]
    return Result(found, "\n".join(lines) or "It changed no page and no yearning.")


@COMMANDS.add(
    "undo",
    "take back the last dream, all back to COMMIT, or one import",
    AGENT,
    arg("commit", "from `dreams`", metavar="COMMIT", type=as_count, nargs="?"),
    arg("--import", "a market's import, from `imports`", metavar="N", type=as_count),
    arg("--reason", "what was wrong; the next dream reads it as a correction", metavar="TEXT"),
)
async def undo(caller: Caller, args: Namespace) -> Result:
    if getattr(args, "import") is not None:
        from console.cli.market import undo_import

        return await undo_import(caller, args)
    found = await actions.undo(caller, args.agent, args.commit, args.reason)
    commits = ", ".join(map(str, found.undone))
    return Result(found, f"Took back {count(len(found.undone), 'dream')}: commit {commits}.")


def event_lines(found: Sequence[Event]) -> str:
    lines = [
        f"{event.id:>6}  {when(event.at)}  {event.type:<9} {one_line(event.text)}"
        for event in found
    ]
    return "\n".join(lines) or "No events."


@COMMANDS.add(
    "events",
    "an agent's events, oldest first",
    AGENT,
    arg("--offset", "only those after this event", type=as_count, default=0, metavar="N"),
    arg("--limit", "how many (default: all)", type=as_count, metavar="N"),
    flag("--follow", "go on printing new ones; with --json, one object a line"),
)
async def events(caller: Caller, args: Namespace) -> Result | None:
    offset = args.offset
    left = sys.maxsize if args.limit is None else args.limit
    found: list[Event] = []
    while left:
        part = await actions.events(caller, args.agent, offset, min(left, EVENTS_PER_READ))
        if not part and not args.follow:
            break
        if not part:
            await asyncio.sleep(FOLLOW_SECONDS)
            continue
        offset = part[-1].id
        left -= len(part)
        if args.follow:
            say("\n".join(map(json_line, part)) if args.json else event_lines(part))
        else:
            found += part
    return None if args.follow else Result(found, lambda: event_lines(found))


def _skill_row(view: actions.SkillView) -> tuple[str, str, str, str]:
    measured = [metric for metric in view.metrics if metric.value is not None]
    latest = (
        f"{measured[-1].metric_key} {measured[-1].value:.0%} of {measured[-1].n}"
        if measured
        else "-"
    )
    params = " ".join(f"{key}={value}" for key, value in view.params.items())
    state = f"on probation since {when(view.probation.at)}" if view.probation else ""
    return view.skill, latest, params or "-", "pinned" if view.pinned else state
