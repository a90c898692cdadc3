"""Commands on a market."""

from argparse import Namespace

from agents.board.phrases import money
from agents.errors import BadInput
from agents.fleet.action import Caller
from agents.fleet.actions import wiki
from agents.market import actions, source_actions
from agents.market.source_actions import SourceState
from brain.wiki.text import clip, count, one_line
from console.cli.command import (
    AGENT,
    MARKET,
    Commands,
    arg,
    as_day,
    as_path,
    flag,
)
from console.cli.output import Result, table, warn, when

COMMANDS = Commands()


SKIPS_SHOWN = 10


def _money(dollars: int | None) -> str:
    return money(dollars) if dollars else "-"


@COMMANDS.add(
    "import",
    "read listings, sales or parcels into a market, or a folder of Markdown notes into any wiki",
    AGENT,
    arg("paths", "export files, or one folder of notes", metavar="FILE", nargs="+", type=as_path),
    arg(
        "--as-of",
        "the day of the download (default: a date in the file or its name, else today)",
        metavar="DATE",
        type=as_day,
    ),
    flag("--complete", "homes that are not in the file are off the market"),
    arg(
        "--map",
        "which column holds a field; repeatable",
        metavar="FIELD=COLUMN",
        action="append",
    ),
    flag("--dry-run", "report, and change nothing"),
    flag("--force", "accept a file that looks like a mistake"),
)
async def import_(caller: Caller, args: Namespace) -> Result:
    rehearsal = " Nothing was changed: this was a dry run." if args.dry_run else ""
    if len(args.paths) == 1 and args.paths[0].is_dir():
        notes = await wiki.import_notes(caller, args.agent, args.paths[0], dry_run=args.dry_run)
        for skipped in notes.skipped:
            warn(f"Skipped {skipped.path}: {skipped.reason}.")
        return Result(notes, f"Read {count(notes.pages, 'note')}.{rehearsal}")
    mapping = {}
    for pair in args.map or ():
        field, equals, column = pair.partition("=")
        if not equals:
            raise BadInput(
                f"--map takes FIELD=COLUMN, such as ask='List Price', not {pair[:60]!r}."
            )
        mapping[field.strip()] = column
    warn(f"Reading {', '.join(path.name for path in args.paths)}")
    report = await actions.import_files(
        caller,
        args.agent,
        args.paths,
        as_of=args.as_of,
        complete=args.complete,
        mapping=mapping,
        dry_run=args.dry_run,
        force=args.force,
    )
    for warning in report.warnings:
        warn(f"Warning: {warning}")
    for row in report.skipped[:SKIPS_SHOWN]:
        warn(f"Skipped row {row.row} of {row.file}: {row.reason}")
    if report.skipped[SKIPS_SHOWN:]:
        warn(f"…and {len(report.skipped) - SKIPS_SHOWN:,} more, which --json lists.")
    lines = [f"{report.summary}{rehearsal}"]
    if report.unread:
        lines.append(f"Columns left unread: {clip(one_line(', '.join(report.unread)), 1000)}.")
    if not args.dry_run:
        numbers = ", ".join(map(str, report.imports))
        which = report.number if len(report.imports) == 1 else "N"
        undo = f"homezero undo {args.agent} --import {which}"
        lines.append(f"Logged as import {numbers}. To take it back: {undo}")
    return Result(report, "\n".join(lines))


@COMMANDS.add("imports", "a market's imports and sweeps, newest first", MARKET)
async def imports(caller: Caller, args: Namespace) -> Result:
    found = await actions.imports(caller, args.agent)
    rows = [(i.number, when(i.at), i.name, i.as_of, i.new, i.changed, i.note) for i in found]
    header = ("import", "made", "name", "as of", "new", "changed", "")
    return Result(found, table(header, rows, f"None yet. Try `homezero import {args.agent} FILE`."))


async def undo_import(caller: Caller, args: Namespace) -> Result:
    """Carry out `undo MARKET --import N`."""
    if args.commit is not None:
        raise BadInput("Give a dream's COMMIT or --import N, not both.")
    undone = await actions.undo_import(caller, args.agent, getattr(args, "import"), args.reason)
    text = f"Took back import {undone.number} ({one_line(undone.name)}, as of {undone.as_of})."
    return Result(undone, f"{text} The market now knows {count(undone.homes, 'home')}.")


@COMMANDS.add(
    "listings",
    "a market's listings, whatever their status",
    MARKET,
    flag("--sold", "its sales instead"),
)
async def listings(caller: Caller, args: Namespace) -> Result:
    found = await actions.listings(caller, args.agent, sold=args.sold)

    def text() -> str:
        rows = [
            (
                r.listing,
                r.status,
                _money(r.ask),
                _money(r.sold_price),
                r.sold_on,
                r.sqft,
                r.area,
                r.address,
            )
            for r in found
        ]
        header = ("listing", "status", "ask", "last sold for", "on", "sq ft", "area", "address")
        return table(header, rows, f"None yet. Try `homezero import {args.agent} FILE`.")

    return Result(found, text)


@COMMANDS.add(
    "sources",
    "each source's tier and state",
    MARKET,
    arg(
        "--retry",
        "end these sources' rests and try them now; with no name, each that has failed",
        metavar="SOURCE",
        nargs="*",
    ),
)
async def sources(caller: Caller, args: Namespace) -> Result:
    if args.retry is None:
        found = await source_actions.sources(caller, args.agent)
    else:
        found = await source_actions.retry_sources(caller, args.agent, args.retry)
    in_order = sorted(found, key=lambda each: each.state == "off")
    rows = [(each.source, each.tier, each.state, each.calls, _remark(each)) for each in in_order]
    header = ("source", "tier", "state", "calls", "")
    text = table(header, rows, "No source has failed, so none was tried.")
    if args.retry is None and any(each.state in ("failing", "blocked") for each in found):
        text += f"\nTo try what has failed again now: homezero sources {args.agent} --retry"
    return Result(found, text)


def _remark(state: SourceState) -> str:
    if state.state == "off":
        return state.gives
    rest = f" It rests until {state.resting_until[:10]}." if state.resting_until else ""
    return f"{state.last_error or state.found or state.gives}{rest}"
