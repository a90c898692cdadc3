"""The `import` job, which takes in one export file, and the job that takes an import back."""

import asyncio
import hashlib
import json
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from agents.errors import BadInput
from agents.market import ingest, read, reflecting, reports
from agents.market.estimating import Estimator
from agents.market.intake import homes, mistakes
from agents.market.intake.delivery import Delivery
from agents.market.intake.storing import Receipt
from agents.market.observed.log import Log
from agents.market.reports import ImportReport, Undone
from agents.runtime.context import Context
from agents.runtime.kind import Job
from brain.draft import Draft
from brain.wiki.text import count, printable
from connectors.readers import Export, read_file

REDFIN_CAP = 350


@dataclass(frozen=True)
class ImportArgs:
    path: Path
    mapping: Mapping[str, str] = field(default_factory=dict)
    digest: str = ""  # the `reading` of the file when it was checked
    as_of: date | None = None
    complete: bool = False
    force: bool = False


@dataclass(frozen=True)
class Parsed:
    export: Export
    digest: str  # of the file's bytes
    reading: str  # of those, and the mapping


# A file is read to check it before its run is queued. A run in the same process finds it here.
checked: dict[str, Parsed] = {}


def parse(path: Path, mapping: Mapping[str, str], today: date) -> Parsed:
    export = read_file(path, mapping=mapping, today=today)
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    reading = digest.copy()
    reading.update(json.dumps(mapping, sort_keys=True).encode())
    return Parsed(export, digest.hexdigest(), reading.hexdigest())


def delivery_of(parsed: Parsed, args: ImportArgs) -> Delivery:
    """Make a file's delivery, refusing one that has nothing usable."""
    export = parsed.export
    source = export.format.lower().replace("_", " ").replace("-", " ").split()[0]
    delivery = Delivery(
        export.harvest,
        "file",
        printable(args.path.name),
        source,
        given=args.as_of,
        stated=export.as_of,
        digest=parsed.digest,
        reading=parsed.reading,
        complete=args.complete,
        partial=source == "redfin" and export.rows == REDFIN_CAP,
        force=args.force,
    )
    mistakes.check_usable(delivery)
    return delivery


async def import_file(ctx: Context, args: ImportArgs) -> AsyncIterator[Draft]:
    """Take in a file, and leave its `ImportReport` as the run's result."""
    await ctx.host.progress("reading")
    parsed = checked.get(args.digest)
    if parsed is None:
        parsed = await asyncio.to_thread(parse, args.path, args.mapping, ctx.today)
    if args.digest and parsed.reading != args.digest:
        raise BadInput(f"{args.path.name} has changed since it was checked. Import it again.")
    receipt = Receipt()
    async for draft in ingest.take_in(ctx, delivery_of(parsed, args), receipt):
        yield draft
    # A read that is already up must not go on giving last week's figures until the night.
    if await read.tiles(draft := ctx.draft()):
        await reflecting.measure(ctx, draft, Estimator(ctx.brain, ctx.today))
        await read.write(ctx, draft)
        yield draft
    report = ctx.result = reports.of_file(args.path.name, parsed.export, receipt)
    ctx.summary = f"{count(report.rows, 'row')}: {report.new:,} new, {report.changed:,} changed"


@dataclass(frozen=True)
class UndoArgs:
    number: int
    reason: str | None = None


async def undo_import(ctx: Context, args: UndoArgs) -> AsyncIterator[Draft]:
    async for draft in ingest.take_back(ctx, args.number, args.reason):
        yield draft
    entry = (await Log.load(ctx.brain)).imports[args.number]
    ctx.result = Undone(entry.number, entry.name, entry.as_of, await homes.count(ctx.brain))
    ctx.summary = f"undid import {entry.number}"


IMPORT = Job("import", ImportArgs, ImportReport, import_file)
UNDO_IMPORT = Job("undo-import", UndoArgs, Undone, undo_import)
