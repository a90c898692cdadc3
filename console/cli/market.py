"""Commands on a market."""

from argparse import Namespace

from agents.board.phrases import money
from agents.errors import BadInput
from agents.fleet.action import Caller
from agents.fleet.actions import wiki
from agents.market import actions
from brain.wiki.text import count
from console.cli.command import (
    AGENT,
    MARKET,
    Commands,
    arg,
    as_day,
    as_path,
    flag,
)
from console.cli.output import Result, table, warn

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
)
async def import_(caller: Caller, args: Namespace) -> Result:
    rehearsal = " Nothing was changed: this was a dry run." * args.dry_run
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
    options = {
        "as_of": args.as_of,
        "complete": args.complete,
        "mapping": mapping,
        "dry_run": args.dry_run,
    }
    report = await actions.import_files(caller, args.agent, args.paths, **options)
    for warning in report["warnings"]:
        warn(f"Warning: {warning}")
    for skipped in report["skipped"][:SKIPS_SHOWN]:
        warn(f"Skipped row {skipped['row']} of {skipped['file']}: {skipped['reason']}")
    if report["skipped"][SKIPS_SHOWN:]:
        warn(f"…and {len(report['skipped']) - SKIPS_SHOWN:,} more, which --json lists.")
    held = ", ".join(
        count(report[f"{noun}s"], noun)
        for noun in ("listing", "sale", "parcel")
        if report[f"{noun}s"]
    )
    text = f"Read {count(report['rows'], 'row')} ({report['format']}, as of {report['as_of']}): "
    text += f"{held or 'nothing usable'}. "
    return Result(
        report,
        f"{text}{report['new']:,} new, {report['changed']:,} changed, {len(report['skipped']):,} skipped.{rehearsal}",
    )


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
                r["listing"],
                r["status"],
                _money(r["ask"]),
                _money(r["sold_price"]),
                r["sold_on"],
                r["sqft"],
                r["area"],
                r["address"],
            )
            for r in found
        ]
        header = ("listing", "status", "ask", "last sold for", "on", "sq ft", "area", "address")
        return table(header, rows, f"None yet. Try `homezero import {args.agent} FILE`.")

    return Result(found, text)


@COMMANDS.add("sources", "each source's tier and state", MARKET)
async def sources(caller: Caller, args: Namespace) -> Result:
    found = await actions.sources(caller, args.agent)
    rows = [(s.source, s.tier, s.state, s.calls, s.last_error) for s in found]
    return Result(found, table(("source", "tier", "state", "calls", ""), rows, ""))
