"""Commands on yearnings, skills, dreams and events."""

import asyncio
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from agents.fleet.action import Caller
from agents.fleet.actions import mind as actions
from brain.events import Event
from brain.wiki.text import count, one_line
from console.cli.output import Result, say, table, to_json, when

FOLLOW_SECONDS = 0.25
EVENTS_PER_READ = 2000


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


async def yearning(caller: Caller, args: Namespace) -> Result:
    given = {name: getattr(args, name) for name in ("prompt", "status", "confidence", "weight")}
    await actions.set_yearning(caller, args.agent, args.key, **given)
    return await yearnings(caller, args)


async def skills(caller: Caller, args: Namespace) -> Result:
    found = await actions.skills(caller, args.agent)
    rows = [
        (
            view.skill,
            next(
                (
                    f"{m['metric_key']} {m['value']:.0%} of {m['n']}"
                    for m in view.metrics[::-1]
                    if m["value"] is not None
                ),
                "-",
            ),
            " ".join(f"{key}={value}" for key, value in view.params.items()) or "-",
            "pinned"
            if view.pinned
            else f"on probation since {when(view.probation.at)}"
            if view.probation
            else "",
        )
        for view in found
    ]
    return Result(found, table(("skill", "metric", "parameters", ""), rows, "None."))


async def skill(caller: Caller, args: Namespace) -> Result:
    if args.verb == "revert":
        await actions.revert_skill(caller, args.agent, args.skill)
    elif args.verb == "promote":
        await actions.promote_skill(caller, args.agent, args.skill)
    else:
        await actions.pin_skill(caller, args.agent, args.skill, args.verb == "pin")
    return await skills(caller, args)


async def dreams(caller: Caller, args: Namespace) -> Result:
    found = await actions.dreams(caller, args.agent, 100_000)
    rows = [(d.commit, "undone" if d.undone else "", d.tally) for d in found]
    shown = [
        {"commit": d.commit, "at": d.at, "tally": d.tally, "undone": d.undone, **d.notes}
        for d in found
    ]
    return Result(
        shown,
        table(
            ("commit", "", "tally"), rows, f"No dreams yet. Try `homezero beat {args.agent} dream`."
        ),
    )


async def diff(caller: Caller, args: Namespace) -> Result:
    view = await actions.dream(caller, args.agent, args.commit)
    pages = [
        {"path": found.path, "diff": found.unified}
        for found in await actions.diff(caller, args.agent, args.commit)
    ]
    lines = [
        f"yearning {move.yearning}: {move.was:.2f} -> {move.now:.2f} ({move.reason})"
        for move in view.moves
    ]
    lines += [f"refused: {reason}" for reason in view.refused]
    text = (
        "\n".join([*lines, *(page["diff"] for page in pages)])
        or "It changed no page and no yearning."
    )
    return Result({"pages": pages, "yearnings": view.moves, "refused": view.refused}, text)


async def undo(caller: Caller, args: Namespace) -> Result:
    undone = await actions.undo(caller, args.agent, args.commit, args.reason)
    return Result(
        {"undone": undone},
        f"Took back {count(len(undone), 'dream')}: commit {', '.join(map(str, undone))}.",
    )


def event_json(event: Event) -> dict[str, Any]:
    shown = {name: getattr(event, name) for name in ("at", "type", "origin", "subject", "text")}
    return {"event": event.id, "id": event.data.get("id", event.key), **shown}


def event_result(found: Sequence[Event]) -> Result:
    def text() -> str:
        return (
            "\n".join(f"{e.id:>6}  {when(e.at)}  {e.type:<9} {one_line(e.text)}" for e in found)
            or "No events."
        )

    return Result([event_json(event) for event in found], text)


async def events(caller: Caller, args: Namespace) -> Result | None:
    offset = args.offset
    left = float("inf") if args.limit is None else args.limit
    found = list[Event]()
    while left:
        part = await actions.events(caller, args.agent, offset, int(min(left, EVENTS_PER_READ)))
        offset = part[-1].id if part else offset
        left = left - len(part)
        if not args.follow:
            found += part
            if not part:
                break
        elif part:
            shown = event_result(part)
            say(
                "\n".join(map(to_json, shown.value))
                if args.json
                else shown.text
                if isinstance(shown.text, str)
                else shown.text()
            )
        else:
            await asyncio.sleep(FOLLOW_SECONDS)
    return None if args.follow else event_result(found)
