"""The `import` job: one export file."""

import asyncio
import hashlib
import json
from collections.abc import AsyncIterator, Mapping
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Any

from agents.clock import FIRST_YEAR
from agents.errors import BadInput
from agents.market import ingest
from agents.market.estimating import Estimator, appraise_all
from agents.market.ingest import Intake
from agents.market.tables import ALIASES, IMPORTS
from agents.runtime.context import Context
from agents.runtime.kind import Job
from brain.brain import Brain
from brain.draft import Draft
from brain.wiki.text import count
from connectors.readers import Export, read_file


@dataclass(frozen=True)
class Parsed:
    export: Export
    digest: str


# A file is read to check it before its run is queued. When the same process does the run, it is not read again.
checked: dict[str, Parsed] = {}


def parse(path: Path, mapping: Mapping[str, str]) -> Parsed:
    export = read_file(path, mapping=mapping)
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(json.dumps(mapping, sort_keys=True).encode())
    return Parsed(export, digest.hexdigest())


async def plan(
    brain: Brain, parsed: Parsed, given: date | None, complete: bool, today: date
) -> tuple[Intake, bool]:
    """How a file would go in, and whether it already has."""
    export = parsed.export
    earlier = (await IMPORTS.load(brain.db, [parsed.digest])).get(parsed.digest)
    # The same bytes are not a new observation just because they are imported on a later day.
    as_of = given or export.as_of or (date.fromisoformat(earlier["as_of"]) if earlier else today)
    if (as_of - today).days > 1:  # a file made east of here can be dated tomorrow
        raise BadInput(
            f"The file's date, {as_of}, is in the future. Give the day it was downloaded, with --as-of."
        )
    if as_of.year < FIRST_YEAR:
        raise BadInput(
            f"The file's date, {as_of}, is before {FIRST_YEAR}. Give the day it was downloaded, with --as-of."
        )
    if complete and not any(seen.status == "for_sale" for seen in export.harvest.listings):
        raise BadInput(
            "--complete takes every other home off the market, but this file has no home for sale. Leave it out."
        )
    repeated = bool(
        earlier and earlier["as_of"] == as_of.isoformat() and earlier["complete"] >= complete
    )
    return Intake(
        as_of, export.format.lower().replace("_", " ").replace("-", " ").split()[0]
    ), repeated


def report(export: Export, intake: Intake) -> dict[str, Any]:
    harvest = export.harvest
    return {
        "format": export.format,
        "as_of": intake.as_of.isoformat(),
        "rows": export.rows,
        "listings": len({seen.key for seen in harvest.listings}),
        "sales": len(harvest.sales),
        "parcels": len(harvest.parcels),
        "new": intake.new,
        "changed": intake.changed,
        "skipped": [asdict(skipped) for skipped in harvest.skipped],
        "warnings": list(harvest.warnings),
    }


@dataclass(frozen=True)
class ImportArgs:
    path: Path
    mapping: Mapping[str, str]
    digest: str
    as_of: date | None
    complete: bool


async def import_file(ctx: Context, args: ImportArgs) -> AsyncIterator[Draft]:
    await ctx.host.progress("reading")
    parsed = checked.get(args.digest) or await asyncio.to_thread(parse, args.path, args.mapping)
    given = args.as_of
    intake, repeated = await plan(ctx.brain, parsed, given, args.complete, ctx.today)
    intake.simulated = bool(ctx.agent.settings.get("simulated"))
    intake.new, intake.changed = ctx.resume or (
        0,
        0,
    )  # what landed before it was cut short is no longer new
    if not repeated:
        async for draft in ingest.ingest(ctx, parsed.export.harvest, intake):
            draft.resume = intake.new, intake.changed
            yield draft
        if args.complete:
            # A row that could not be read is still in the file.
            unread = {
                skipped.listing for skipped in parsed.export.harvest.skipped if skipped.listing
            }
            aliases = await ALIASES.load(
                ctx.brain.db, (f"id:{intake.source}:{key}" for key in unread)
            )
            intake.seen |= unread | {alias["listing"] for alias in aliases.values()}
            async for draft in ingest.retire_absent(ctx, intake):
                yield draft
        await ctx.host.progress("indexing")
        async for draft in appraise_all(ctx, Estimator(ctx.brain, ctx.today)):
            yield draft
        draft = ctx.draft()
        draft.put(
            IMPORTS,
            {
                "digest": parsed.digest,
                "as_of": intake.as_of.isoformat(),
                "complete": int(args.complete),
            },
        )
        yield draft
    ctx.result = report(parsed.export, intake)
    ctx.summary = (
        f"{count(parsed.export.rows, 'row')}: {intake.new:,} new, {intake.changed:,} changed"
    )


IMPORT = Job("import", ImportArgs, dict[str, Any], import_file)
