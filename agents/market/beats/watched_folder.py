"""Importing each export that appears in a watched folder, once.

The folder's notes have an entry for each file that has been looked at, as it then was. The entry is
empty, or else says why the file was not imported.
"""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, cast

from agents.errors import BadInput
from agents.market import ingest
from agents.market.beats import importing
from agents.market.beats.importing import ImportArgs
from agents.market.intake.delivery import Delivery
from agents.market.intake.mistakes import LooksMistaken
from agents.market.intake.storing import Receipt
from agents.market.observed.log import Log
from agents.runtime.context import Context
from brain.draft import Draft
from brain.wiki.text import printable
from connectors.errors import AmbiguousFile, SourceFailed, UnreadableFile
from connectors.records import FoundFile, Harvest, Notes
from connectors.target import Target

if TYPE_CHECKING:
    from connectors.source import AnySource
    from connectors.sources.folder import Folder


def has_new_files(source: "AnySource", notes: Notes) -> bool:
    """Say whether a source is a folder with a file that has not been looked at as it is now."""
    if source.yields != "files":
        return False
    try:
        return any(_key(file) not in notes for file in cast("Folder", source).files())
    except SourceFailed:  # a sweep reports it
        return False


def warnings(notes: Notes) -> tuple[str, ...]:
    """Say why files were not imported, the latest first."""
    return tuple(str(why) for why in reversed(notes.values()) if why)


async def take_in(
    ctx: Context, source: "AnySource", found: Harvest, target: Target, receipts: list[Receipt]
) -> AsyncIterator[Draft]:
    """Import the files that are new, and note what became of each."""
    notes = target.notes
    present = {_key(file): file for file in found.files}
    for gone in notes.keys() - present.keys():
        del notes[gone]
    for key, file in present.items():
        if key in notes:
            continue
        name = printable(file.path.name)
        await ctx.host.progress("reading", name)
        receipt = Receipt()
        try:
            if delivery := await _delivery(ctx, cast("Folder", source), file, target):
                async for draft in ingest.take_in(ctx, delivery, receipt):
                    yield draft
                receipts.append(receipt)
            notes[key] = ""
        except LooksMistaken as error:
            notes[key] = f"{error.reason} If it belongs here, import it yourself with --force."
        except (BadInput, AmbiguousFile) as error:
            why = str(error).removeprefix(f"{name}: ")
            notes[key] = f"{name} was not imported: {why}"


def _key(file: FoundFile) -> str:
    return f"{file.size} {file.modified!r} {file.path.name!a}"


async def _delivery(
    ctx: Context, folder: "Folder", file: FoundFile, target: Target
) -> Delivery | None:
    """Read a file. Give None if it is no export, is meant for another market, or is here already."""
    try:
        parsed = await asyncio.to_thread(importing.parse, file.path, folder.options.map, ctx.today)
        is_cut_short = await asyncio.to_thread(folder.is_cut_short, file)
    except AmbiguousFile:
        raise
    except (UnreadableFile, OSError):
        return None
    if is_cut_short:
        raise BadInput("It stops in the middle of a row. If it is whole, import it yourself.")
    codes = {home.zip for home in parsed.export.harvest.listings}
    if folder.is_shared and target.zips and codes.isdisjoint(target.zips):
        return None

    log = await Log.load(ctx.brain)
    copies = [entry for entry in log.imports.values() if entry.digest == parsed.digest]
    if any(entry.undone for entry in copies):
        return None
    delivery = importing.delivery_of(parsed, ImportArgs(file.path, folder.options.map))
    if delivery.stated or copies:
        return delivery
    # It may have lain there for months, and its homes are not for sale today on that account.
    saved_on = datetime.fromtimestamp(max(file.modified, 0), UTC).date()
    return replace(delivery, stated=min(saved_on, ctx.today))
