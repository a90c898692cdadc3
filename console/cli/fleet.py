"""Commands on agents and their runs."""

import textwrap
from argparse import Namespace
from collections.abc import Sequence
from datetime import datetime, timedelta

from agents.errors import BadInput
from agents.fleet.action import Caller
from agents.fleet.actions import adding, boards, lifecycle
from agents.fleet.actions import runs as actions
from agents.fleet.problems import Level
from agents.fleet.queue import Run
from agents.fleet.status import Status
from agents.kinds import KINDS
from agents.model.reasons import CHOSEN
from agents.runtime.kind import Option
from brain.wiki.text import clip, count
from console.cli.command import (
    AGENT,
    ANY_AGENT,
    YES,
    Argument,
    Commands,
    arg,
    as_count,
    option_flag,
)
from console.cli.output import Result, table, warn, when

COMMANDS = Commands()


def status_result(rows: Sequence[Status], now: datetime) -> Result:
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
        lines = [
            table(
                ("agent", "state", "pages", "unread", "last dream (utc)", "next", "tokens today"),
                cells,
                "No agents yet.",
            )
        ]
        lines += [*_problem_lines(rows), *_backup_lines(rows, now)]
        lines += [
            f"{row.agent}: its model has {count(row.model_backlog, 'event')} still to read."
            for row in rows
            if row.model_backlog
        ]
        by_choice = {row.no_model for row in rows if row.no_model_reason in CHOSEN}
        return "\n".join(
            [*lines, *(f"Dreams ran without a model: {reason}." for reason in by_choice)]
        )

    return Result(rows, text, int(not all(row.healthy for row in rows)))


def _problem_lines(rows: Sequence[Status]) -> list[str]:
    """Return each problem once, worst first, with the agents that have it unless it is the service's."""
    agents: dict[str, list[str]] = {}
    ranks: dict[str, int] = {}
    for row in rows:
        own = {problem.text: problem for problem in row.own_problems}
        ranks |= {text: list(Level).index(problem.level) for text, problem in own.items()}
        for text in row.problems:
            agents.setdefault(text, []).extend([row.agent] if text in own else [])
    lines = []
    for text in sorted(agents, key=lambda text: ranks.get(text, 0)):
        names = clip(", ".join(agents[text]), 80)
        lines.append(f"! {names}: {text}" if names else f"! {text}")
    return lines


def _backup_lines(rows: Sequence[Status], now: datetime) -> list[str]:
    latest = max((row.last_backup for row in rows if row.last_backup), default=None)
    if latest is None:
        return ["No backup has been made. Try `homezero backup DIR`."] if rows else []
    hours = max(now - datetime.fromisoformat(latest), timedelta()) // timedelta(hours=1)
    age = count(hours, "hour") if hours < 48 else count(hours // 24, "day")
    return [f"Last backup: {age if hours else 'less than an hour'} ago."]


def _history(run: Run) -> str:
    """Return a run's summary, with the errors of its earlier attempts."""
    said = run.summary or run.phase or ""
    earlier = run.failed_attempts[:-1] if run.outcome == "failed" else run.failed_attempts
    if not earlier:
        return said
    errors = "; ".join(dict.fromkeys(attempt.error for attempt in earlier))
    return f"{said} (after {count(len(earlier), 'failed attempt')}: {errors})"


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
        ended,
        text,
        0 if outcomes <= {"ok"} else 2 if outcomes == {"refused"} else 1,
    )


def _options() -> list[Option]:
    """Return the options of every kind, once each."""
    kinds = [load() for load in KINDS.values()]
    return list(
        {option.name: option for kind in kinds for option in adding.options_of(kind)}.values()
    )


def _option_flags() -> list[Argument]:
    return [option_flag(option) for option in _options()]


@COMMANDS.add(
    "add",
    "add an agent; if it exists already, nothing changes",
    arg("agent", " or ".join(f"{kind}/NAME" for kind in KINDS), metavar="AGENT"),
    arg("--tz", "the time zone of its schedule, such as America/Denver", metavar="ZONE"),
    arg("--brain", "keep the brain in this empty database", metavar="URL"),
    arg(
        "--from",
        "copy in a brain that has only the five original tables",
        metavar="FILE-OR-URL",
        dest="adopt",
    ),
    more=_option_flags,
)
async def add(caller: Caller, args: Namespace) -> Result:
    options = {option.name: getattr(args, option.name) for option in _options()}
    added = await adding.add(
        caller, args.agent, options, tz=args.tz, brain=args.brain, adopt=args.adopt
    )
    row = added.status
    if added.existed:
        return Result(row, f"{row.agent} exists already, and is unchanged.")
    if args.json:  # which prints the status alone
        for note in added.notes:
            warn(note)
    return Result(row, "\n".join([f"{row.agent} is {row.state}.", *added.notes]))


@COMMANDS.add("board", "what an agent has published", AGENT)
async def board(caller: Caller, args: Namespace) -> Result:
    found = await boards.board(caller, args.agent)

    def text() -> str:
        parts = []
        for section in found.sections():
            if section.text:
                body = textwrap.indent(section.text.replace("\n\n", "\n"), "  ")
                parts.append(f"{section.title}\n{body}")
        return "\n\n".join(parts)

    return Result(found, text)


@COMMANDS.add("status", "how each agent is doing; exit 1 if anything is failing", ANY_AGENT)
async def status(caller: Caller, args: Namespace) -> Result:
    rows = await actions.status(caller, args.agent)
    if rows:
        return status_result(rows, caller.fleet.clock.now())
    text = (
        f"No agents yet in {caller.fleet.root}. Try `homezero demo`, or `homezero add market/NAME`.\n"
        "If yours are in another folder, name it with --home or HOMEZERO_HOME."
    )
    return Result(rows, text)


@COMMANDS.add(
    "beat",
    "run one beat now, and wait for it",
    arg("agent", "an agent, or a glob such as 'advisor/*'", metavar="AGENT"),
    arg(
        "beat",
        "dream, metrics, sweep or drain; or dream, react, tend, scout or brief",
        metavar="BEAT",
    ),
)
async def beat(caller: Caller, args: Namespace) -> Result:
    return _ran(
        await actions.run_beat(caller, args.agent, args.beat), "The agent was removed meanwhile."
    )


@COMMANDS.add("tick", "run whatever is due, markets before their advisors, then exit")
async def tick(caller: Caller, args: Namespace) -> Result:
    return _ran(await actions.tick(caller), "Nothing is due.")


@COMMANDS.add(
    "runs",
    "runs, newest first",
    ANY_AGENT,
    arg("--limit", "how many", type=as_count, default=1000, metavar="N"),
)
async def runs(caller: Caller, args: Namespace) -> Result:
    found = await actions.runs(caller, args.agent, args.limit)
    rows = [
        (r.run, r.agent, r.beat, when(r.started_at), r.outcome, r.by, _history(r)) for r in found
    ]
    return Result(
        found,
        table(
            ("run", "agent", "beat", "started (utc)", "outcome", "by", "summary"),
            rows,
            "No runs yet.",
        ),
    )


@COMMANDS.add(
    "audit",
    "who did what, newest first",
    arg("--limit", "how many", type=as_count, default=200, metavar="N"),
)
async def audit(caller: Caller, args: Namespace) -> Result:
    found = await actions.audit(caller, args.limit)
    rows = [
        (when(a.at), a.who, a.role, a.action, a.agent, a.detail, a.outcome, a.error) for a in found
    ]
    header = ("at (utc)", "who", "role", "action", "agent", "with", "outcome", "")
    return Result(found, table(header, rows, "Nothing yet."))


@COMMANDS.add(
    "cancel",
    "stop a run; what it has saved so far stays",
    AGENT,
    arg("run", "its number", metavar="RUN", type=as_count),
)
async def cancel(caller: Caller, args: Namespace) -> Result:
    await actions.cancel(caller, args.agent, args.run)
    return Result({"cancelled": args.run}, f"Canceled run {args.run}.")


async def _then(caller: Caller, args: Namespace, text: str) -> Result:
    return Result((await actions.status(caller, args.agent))[0], text)


@COMMANDS.add(
    "wipe",
    "stop its runs and end its session; its wiki, yearnings, skills and events stay",
    AGENT,
    YES,
)
async def wipe(caller: Caller, args: Namespace) -> Result:
    agent = (await actions.status(caller, args.agent))[0].agent
    if not args.yes:
        raise BadInput(
            f"A wipe ends the session of {agent} and drops its runs. "
            "Its wiki, yearnings, skills and events stay. Add --yes."
        )
    return await _then(caller, args, await lifecycle.wipe(caller, agent))


@COMMANDS.add(
    "reboot",
    "stop the run in flight, reload, and have the agent say who it is",
    AGENT,
    YES,
)
async def reboot(caller: Caller, args: Namespace) -> Result:
    return await _then(caller, args, await lifecycle.reboot(caller, args.agent))


@COMMANDS.add("pause", "run nothing on schedule until resumed", AGENT)
async def pause(caller: Caller, args: Namespace) -> Result:
    await lifecycle.pause(caller, args.agent)
    return await _then(caller, args, "Paused.")


@COMMANDS.add("resume", "end a pause", AGENT)
async def resume(caller: Caller, args: Namespace) -> Result:
    await lifecycle.resume(caller, args.agent)
    return await _then(caller, args, "Resumed.")
