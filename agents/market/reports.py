"""What an operator is told of an import, of the log of them, and of an undo."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from agents.market.intake.storing import Receipt
from agents.market.observed.log import Import, Log
from brain.serialize import named
from brain.wiki.text import count
from connectors.records import Export


@dataclass(frozen=True)
class SkippedRow:
    row: int
    reason: str
    listing: str | None = None
    file: str = ""


@dataclass(frozen=True)
class ImportReport:
    """What one or more files brought. The counts are of what was stored."""

    format: str
    as_of: str
    rows: int
    listings: int
    sales: int
    parcels: int
    new: int
    changed: int
    skipped: tuple[SkippedRow, ...]
    warnings: tuple[str, ...]
    number: int = field(default=0, metadata=named("import"))  # the last file's
    imports: tuple[int, ...] = ()  # each file's number
    unread: tuple[str, ...] = ()  # the columns with data that were not read

    @property
    def summary(self) -> str:
        counts = {"listing": self.listings, "sale": self.sales, "parcel": self.parcels}
        held = ", ".join(count(number, noun) for noun, number in counts.items() if number)
        return (
            f"Read {count(self.rows, 'row')} ({self.format}, as of {self.as_of}): {held}. "
            f"{self.new:,} new, {self.changed:,} changed, {len(self.skipped):,} skipped."
        )


@dataclass(frozen=True)
class LoggedImport:
    number: int = field(metadata=named("import"))
    name: str  # a file's, or a swept source's
    at: str
    as_of: str
    new: int
    changed: int
    undone: bool
    origin: str  # file, sweep, or earlier for one from before imports could be undone
    complete: bool
    finished: bool  # False while it runs, or if it was cut short
    replaced_by: int | None  # a later reading of the same file

    @property
    def note(self) -> str:
        if self.undone:
            return "undone"
        if self.replaced_by:
            return f"replaced by {self.replaced_by}"
        if self.origin == "earlier":
            return "from an earlier version: cannot be undone"
        if not self.finished:
            return "unfinished"
        kinds = {"sweep": self.origin == "sweep", "complete": self.complete}
        return ", ".join(word for word, holds in kinds.items() if holds)


@dataclass(frozen=True)
class Undone:
    number: int = field(metadata=named("import"))
    name: str
    as_of: str
    homes: int  # how many the market knows now


def of_file(name: str, export: Export, receipt: Receipt) -> ImportReport:
    entry = receipt.entry
    assert entry
    warnings = list(export.harvest.warnings)
    if receipt.is_repeat:
        warnings.append(
            f"This is the file of import {entry.number}, so nothing changed. "
            "If you downloaded it again on a later day, give that day with --as-of."
        )
    if receipt.replaced:
        warnings.append(f"This replaces import {receipt.replaced}, a reading of the same file.")
    return ImportReport(
        format=export.format,
        as_of=entry.as_of,
        rows=export.rows,
        listings=entry.listings,
        sales=entry.sales,
        parcels=entry.parcels,
        new=0 if receipt.is_repeat else entry.new,
        changed=0 if receipt.is_repeat else entry.changed,
        skipped=tuple(SkippedRow(s.row, s.reason, s.listing, name) for s in export.harvest.skipped),
        warnings=tuple(f"{name}: {warning}" for warning in warnings),
        number=entry.number,
        imports=(entry.number,),
        unread=export.unread,
    )


def combined(reports: Sequence[ImportReport]) -> ImportReport:
    return ImportReport(
        format=", ".join(dict.fromkeys(report.format for report in reports)),
        as_of=max(report.as_of for report in reports),
        rows=sum(report.rows for report in reports),
        listings=sum(report.listings for report in reports),
        sales=sum(report.sales for report in reports),
        parcels=sum(report.parcels for report in reports),
        new=sum(report.new for report in reports),
        changed=sum(report.changed for report in reports),
        skipped=tuple(row for report in reports for row in report.skipped),
        warnings=tuple(warning for report in reports for warning in report.warnings),
        number=reports[-1].number,
        imports=tuple(report.number for report in reports),
        unread=tuple(dict.fromkeys(column for report in reports for column in report.unread)),
    )


def logged(entry: Import, log: Log) -> LoggedImport:
    return LoggedImport(
        number=entry.number,
        name=PurePath(entry.name).name,  # format 1 kept the whole path
        at=entry.at,
        as_of=log.days.get(entry.number, entry.as_of),
        new=entry.new,
        changed=entry.changed,
        undone=entry.undone,
        origin=entry.origin,
        complete=entry.complete,
        finished=entry.finished,
        replaced_by=log.replaced_by(entry),
    )
