"""A file or a sweep's harvest on its way in, and the entry that it gets in the log. Pure."""

from dataclasses import dataclass, replace
from datetime import date

from agents.clock import FIRST_YEAR
from agents.errors import BadInput
from agents.market.intake.workspace import Workspace
from agents.market.observed.log import DatedBy, Import, Log, Origin
from agents.market.observed.reach import Reach
from connectors.records import Harvest


@dataclass(frozen=True)
class Delivery:
    harvest: Harvest
    origin: Origin
    name: str  # the file's, or the source's
    source: str  # whose ids its homes have, such as redfin
    given: date | None = None  # the operator's --as-of
    stated: date | None = None  # what the file or its name shows
    digest: str | None = None  # of a file's bytes
    reading: str | None = None  # of those bytes, and the --map that they were read with
    complete: bool = False  # it holds every home for sale
    zips: tuple[str, ...] = ()  # where it is complete; none means everywhere
    partial: bool = False  # it was cut off, or is only the news, so a home's absence means nothing
    credit: str | None = None  # for a source whose facts describe the place
    force: bool = False


def entry_for(delivery: Delivery, log: Log, work: Workspace) -> Import:
    """Give a delivery's entry. It is a finished one if this has been taken in already."""
    copies = [entry for entry in log.imports.values() if _is_same_file(entry, delivery)]
    for entry in copies:
        is_alike = entry.reading == delivery.reading and entry.complete == delivery.complete
        if is_alike and not entry.finished and str(delivery.given or entry.as_of) == entry.as_of:
            return replace(entry, run=work.run, settled=False)

    copies = [entry for entry in copies if log.stands(entry.number)]
    as_of, dated_by = _date(delivery, log, copies[-1] if copies else None, work.today)
    copies = [entry for entry in copies if entry.origin != "earlier"]
    copies = [entry for entry in copies if log.days[entry.number] == as_of] or copies
    earlier = copies[-1] if copies else None
    if earlier and _is_repeat(earlier, delivery, as_of, log):
        return earlier
    harvest = delivery.harvest
    says_absence = not (delivery.partial or work.simulated)
    return Import(
        number=log.next_number,
        origin=delivery.origin,
        name=delivery.name,
        source=delivery.source,
        run=work.run,
        at=work.at,
        as_of=as_of,
        dated_by=dated_by,
        digest=delivery.digest,
        reading=delivery.reading,
        first_reading=earlier.download if earlier and _corrects(earlier, delivery, as_of) else None,
        complete=delivery.complete,
        zips=delivery.zips,
        skipped=frozenset(row.listing for row in harvest.skipped if row.listing),
        reach=Reach.of(harvest.listings) if says_absence else None,
    )


def _is_same_file(entry: Import, delivery: Delivery) -> bool:
    if entry.undone or delivery.digest is None:
        return False
    return entry.digest == delivery.digest or entry.reading == delivery.reading


def _date(delivery: Delivery, log: Log, last: Import | None, today: date) -> tuple[str, DatedBy]:
    dated_by: DatedBy = "operator" if delivery.given else "file"
    day = delivery.given or delivery.stated
    # The same bytes are not a new download just because they are imported on a later day.
    if last and not delivery.given and (not day or last.name == delivery.name):
        day = date.fromisoformat(log.days[last.number])
        if last.dated_by == "clock":
            return min(day, today).isoformat(), "clock"
        dated_by = last.dated_by
    if day is None:
        return today.isoformat(), "clock"
    advice = "Give the day it was downloaded, with --as-of."
    if (day - today).days > 1:  # a file made east of here can be dated tomorrow
        raise BadInput(f"The file's date, {day}, is in the future. {advice}")
    if day.year < FIRST_YEAR:
        raise BadInput(f"The file's date, {day}, is before {FIRST_YEAR}. {advice}")
    return day.isoformat(), dated_by


def _is_repeat(earlier: Import, delivery: Delivery, as_of: str, log: Log) -> bool:
    if earlier.reading != delivery.reading or log.days[earlier.number] != as_of:
        return False
    # After a complete file of the same day that lacked its homes, it has something to say again.
    is_overruled = any(
        entry.complete and entry.number > earlier.number and log.days[entry.number] == as_of
        for entry in log.standing.values()
    )
    return earlier.complete >= delivery.complete and not is_overruled


def _corrects(earlier: Import, delivery: Delivery, as_of: str) -> bool:
    """Say whether this is a later reading of one download, or a later download that is the same."""
    if earlier.reading != delivery.reading or as_of <= earlier.as_of:
        return True
    return earlier.dated_by != "operator" and as_of <= earlier.at[:10]
