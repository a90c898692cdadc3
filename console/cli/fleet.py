"""Commands on agents and their runs."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from agents.errors import BadInput
from agents.fleet.action import Caller
from agents.fleet.actions import lifecycle
from agents.fleet.actions import runs as actions
from agents.fleet.queue import Run
from agents.fleet.status import Status
from brain.wiki.text import count
from console.cli.output import Result, table, warn, when

_ONLY_FOR = {
    "market": ("preset", "zip"),
    "advisor": ("market", "budget", "min_beds", "min_acres", "type", "area", "brief"),
}


def status_result(rows: Sequence[Status]) -> Result:
    def text() -> str:
        cells = [
            (
                s.agent,
                s.state,
                f"{s.pages:,}",
                f"{s.unread:,}",
                when(s.last_dream),
                f"{s.next_beat_name or ''} {when(s.next_beat)}",
                _spent(s),
            )
            for s in rows
        ]
        empty = "No agents yet. Try `homezero demo`, or `homezero add market/NAME`."
        lines = [
            table(
                ("agent", "state", "pages", "unread", "last dream (utc)", "next", "tokens today"),
                cells,
                empty,
            )
        ]
        lines += [f"! {row.agent}: {problem}" for row in rows for problem in row.problems]
        by_choice = {
            row.no_model
            for row in rows
            if row.no_model and not any(row.no_model in p for p in row.problems)
        }
        return "\n".join(
            [*lines, *(f"Dreams ran without a model: {reason}." for reason in by_choice)]
        )

    return Result(rows, text, int(not all(row.healthy for row in rows)))


def _spent(row: Status) -> str:
    return f"{row.tokens_today:,}" + (f" (${row.dollars_today:.2f})" if row.dollars_today else "")


def _ran(ended: Sequence[Run], empty: str) -> Result:
    text = table(
        ("agent", "beat", "outcome", "summary"),
        [(r.agent, r.beat, r.outcome, r.summary) for r in ended],
        empty,
    )
    outcomes = {run.outcome for run in ended}
    for run in ended:
        if run.outcome != "ok":
            warn(f"The {run.beat} of {run.agent} did not finish: {run.summary}")
    return Result(
        [run.public() for run in ended],
        text,
        0 if outcomes <= {"ok"} else 2 if outcomes == {"refused"} else 1,
    )


def limits(args: Namespace) -> dict[str, Any]:
    types = args.type and [part for given in args.type for part in given.split(",")]
    return {
        "budget": args.budget,
        "min_beds": args.min_beds,
        "min_acres": args.min_acres,
        "types": types,
        "areas": args.area,
    }


async def add(caller: Caller, args: Namespace) -> Result:
    kind, _, name = args.agent.partition("/")
    if kind not in _ONLY_FOR or "/" not in args.agent:
        raise BadInput(
            f"Say which kind to add: market/NAME or advisor/NAME, not {args.agent[:60]!r}."
        )
    for other, options in _ONLY_FOR.items():
        for option in options:
            if other != kind and getattr(args, option) is not None:
                raise BadInput(f"--{option.replace('_', '-')} is for {other}s only.")
    existed = any(row.agent == args.agent for row in await actions.status(caller))
    common = {"tz": args.tz, "brain": args.brain, "adopt": args.adopt}
    if kind == "market":
        from agents.market.actions import add_market

        row = await add_market(caller, name, preset=args.preset, zips=args.zip or (), **common)
        hint = (
            f"Next: homezero import {name} FILE"
            if not args.preset
            else f"Next: homezero beat {name} sweep"
        )
    else:
        from agents.advisor.actions import add_advisor

        if not args.market:
            raise BadInput("An advisor needs its market. Add --market NAME.")
        row = await add_advisor(
            caller, name, args.market, brief=args.brief, **limits(args), **common
        )
        birth = next(
            (
                run.summary or ""
                for run in await actions.runs(caller, row.id)
                if run.beat == "birth"
            ),
            "",
        )
        hint = f"It {birth.partition(' (without')[0]}. See its board: homezero board {name}"
        if args.brief and row.no_model and not existed:
            warn(
                f"The brief is filed verbatim, and waits for a model ({row.no_model}). "
                "Until then, only the limit flags count."
            )
    return Result(
        row,
        f"{row.agent} exists already, and is unchanged."
        if existed
        else f"{row.agent} is {row.state}. {hint}",
    )


async def status(caller: Caller, args: Namespace) -> Result:
    return status_result(await actions.status(caller, args.agent))


async def beat(caller: Caller, args: Namespace) -> Result:
    return _ran(
        await actions.run_beat(caller, args.agent, args.beat), "The agent was removed meanwhile."
    )


async def tick(caller: Caller, args: Namespace) -> Result:
    return _ran(await actions.tick(caller), "Nothing is due.")


async def runs(caller: Caller, args: Namespace) -> Result:
    found = await actions.runs(caller, args.agent, args.limit)
    rows = [
        (r.run, r.agent, r.beat, when(r.started_at), r.outcome, r.by, r.summary or r.phase)
        for r in found
    ]
    return Result(
        [run.public() for run in found],
        table(
            ("run", "agent", "beat", "started (utc)", "outcome", "by", "summary"),
            rows,
            "No runs yet.",
        ),
    )


async def audit(caller: Caller, args: Namespace) -> Result:
    found = await actions.audit(caller, args.limit)
    rows = [
        (when(a.at), a.who, a.role, a.action, a.agent, "" if a.allowed else "refused")
        for a in found
    ]
    return Result(
        found, table(("at (utc)", "who", "role", "action", "agent", ""), rows, "Nothing yet.")
    )


async def cancel(caller: Caller, args: Namespace) -> Result:
    await actions.cancel(caller, args.agent, args.run)
    return Result({"cancelled": args.run}, f"Cancelled run {args.run}.")


async def _then(caller: Caller, args: Namespace, text: str) -> Result:
    return Result((await actions.status(caller, args.agent))[0], text)


async def wipe(caller: Caller, args: Namespace) -> Result:
    agent = (await actions.status(caller, args.agent))[0].agent
    if not args.yes:
        raise BadInput(
            f"A wipe ends the session of {agent} and drops its runs. "
            "Its wiki, yearnings, skills and events stay. Add --yes."
        )
    return await _then(caller, args, await lifecycle.wipe(caller, agent))


async def reboot(caller: Caller, args: Namespace) -> Result:
    return await _then(caller, args, await lifecycle.reboot(caller, args.agent))


async def pause(caller: Caller, args: Namespace) -> Result:
    await lifecycle.pause(caller, args.agent)
    return await _then(caller, args, "Paused.")


async def resume(caller: Caller, args: Namespace) -> Result:
    await lifecycle.resume(caller, args.agent)
    return await _then(caller, args, "Resumed.")


async def remove(caller: Caller, args: Namespace) -> Result:
    agent = (await actions.status(caller, args.agent))[0].agent
    if not args.yes:
        raise BadInput(
            f"This destroys the brain of {agent} for good. `homezero backup DIR` keeps a copy. Add --yes."
        )
    await lifecycle.remove(caller, agent)
    return Result({"removed": agent}, f"Removed {agent}.")


async def move(caller: Caller, args: Namespace) -> Result:
    summary = await lifecycle.move(caller, args.agent, args.to)
    return await _then(caller, args, f"{summary[0].upper()}{summary[1:]}.")


async def backup(caller: Caller, args: Namespace) -> Result:
    agents = await lifecycle.backup(caller, args.folder)
    return Result({"agents": agents}, f"Backed up {count(agents, 'agent')} to {args.folder}.")


async def restore(caller: Caller, args: Namespace) -> Result:
    agents = await lifecycle.restore(caller, args.folder)
    return Result(
        {"agents": agents}, f"Restored {count(agents, 'agent')} into {caller.fleet.root}."
    )
