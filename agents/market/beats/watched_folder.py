"""Importing each export that appears in a watched folder, once.

The folder's notes have an entry for each file that has been looked at, as it then was. The entry is
empty, or else says why the file was not imported: as a warning, or as a reason to leave it alone.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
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
from brain.wiki.text import count, printable
from connectors.errors import AmbiguousFile, SourceFailed, UnreadableFile
from connectors.readers import limits
from connectors.records import FoundFile, Harvest, Notes
from connectors.target import Target

if TYPE_CHECKING:
    from connectors.source import AnySource
    from connectors.sources.folder import Folder


class _LeftAlone(Exception):
    """A file is not meant for this market, which is nothing to warn of."""


_NO_EXPORT = "is not an export"
_TOO_LARGE = f"is larger than {limits.FILE_BYTES // limits.MB} MB"
_OTHER_ZIPS = "has no home in the market's ZIPs"
_LEFT_ALONE = (_NO_EXPORT, _TOO_LARGE, _OTHER_ZIPS)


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
    return tuple(str(why) for why in reversed(notes.values()) if why and why not in _LEFT_ALONE)


def left_alone(files: Sequence[FoundFile], notes: Notes) -> str | None:
    """Say how many files were left alone, and why the latest was."""
    left = [file for file in files if notes.get(_key(file)) in _LEFT_ALONE]
    if not left:
        return None
    latest = f"{printable(left[-1].path.name)}, which {notes[_key(left[-1])]}"
    others = f", and {count(len(left) - 1, 'other file')}" if len(left) > 1 else ""
    return f"left alone {latest}{others}"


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
        except _LeftAlone as reason:
            notes[key] = str(reason)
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
    """Read a file. Give None if it was imported before, and taken back."""
    try:
        parsed = await asyncio.to_thread(importing.parse, file.path, folder.options.map, ctx.today)
        is_cut_short = await asyncio.to_thread(folder.is_cut_short, file)
    except AmbiguousFile:
        raise
    except (UnreadableFile, OSError):
        raise _LeftAlone(_TOO_LARGE if file.size > limits.FILE_BYTES else _NO_EXPORT) from None
    if is_cut_short:
        raise BadInput("It stops in the middle of a row. If it is whole, import it yourself.")
    codes = {home.zip for home in parsed.export.harvest.listings}
    if folder.is_shared and target.zips and codes.isdisjoint(target.zips):
        raise _LeftAlone(_OTHER_ZIPS)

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
