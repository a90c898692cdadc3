"""From a home's standing observations to all that is known of it. Pure."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter

from agents.market.days import apart, shift
from agents.market.merging import LAG_DAYS, ON_MARKET, Known, Observed
from agents.market.observed.log import NO_IMPORT, Log
from agents.market.observed.observations import Observation

LISTED_SLACK_DAYS = 2  # a count of days listed depends on the hour of the download


def derive(
    known: Known, observations: Sequence[Observation], log: Log, area: str | None, simulated: bool
) -> None:
    """Bring a home's observations into `known`, which is blank or holds what format 1 stored.

    `area` is the neighborhood that the map gives it, for use if no source names one.
    """
    is_inherited = known.row["last_seen_at"] is not None
    for sighting in _without_repeats(in_date_order(observations, log)):
        known.observe(sighting)
    for observation in observations:
        for said in observation.said_by(NO_IMPORT):
            known.add_past_sales(said["sales"])
    known.row["area"] = known.row["area"] or area
    known.settle(simulated=simulated)
    if known.row["status"] in ON_MARKET:
        _note_absence(known, observations, log, is_inherited)


def in_date_order(observations: Sequence[Observation], log: Log) -> list[Observed]:
    """List what each standing import said of a home, oldest first."""
    found = []
    days = log.days
    for observation in observations:
        versions = [observation.clues | said for said in observation.trail.versions]
        for number, version, day, days_listed in observation.trail.seen:
            if number not in days:
                continue
            if day is None or days[number] != log.imports[number].as_of:
                day = min(day or days[number], days[number])
            found.append(Observed(day, number, observation.source, versions[version], days_listed))
    found.sort(key=itemgetter(0, 1))
    return found


def _without_repeats(history: Sequence[Observed]) -> list[Observed]:
    """Keep the first and last of each run that says the same, and give each its list date."""
    kept: list[Observed] = []
    for sighting in history:
        listed_on = _listed_on(sighting, kept[-1] if kept else None)
        if len(kept) >= 2 and all(
            other.said is sighting.said and other.listed_on == listed_on for other in kept[-2:]
        ):
            kept.pop()
        kept.append(sighting._replace(listed_on=listed_on) if listed_on else sighting)
    return kept


def _listed_on(sighting: Observed, last: Observed | None) -> str | None:
    stated: str | None = sighting.said.get("listed_on")
    if stated:  # one that is still to come is a home that is coming soon, or a slip
        return stated if stated <= sighting.day else None
    if sighting.days_listed is None or sighting.said["status"] not in ON_MARKET:
        return None
    counted = shift(sighting.day, -sighting.days_listed)
    if not last or not last.listed_on:
        return counted
    # A count that has not moved since the last download is one that the source did not refresh.
    is_stale = (
        sighting.days_listed == last.days_listed and apart(sighting.day, last.day) <= LAG_DAYS
    )
    if is_stale or apart(counted, last.listed_on) <= LISTED_SLACK_DAYS:
        return last.listed_on
    return counted


def _note_absence(
    known: Known, observations: Sequence[Observation], log: Log, is_inherited: bool
) -> None:
    """Apply the downloads that came after a home was last seen on the market, and lack it."""
    row = known.row
    last = log.imports.get(known.status_from)
    later = log.surveys[bisect_right(log.surveys, (row["status_on"], known.status_from)) :]
    if not later:
        return
    held_by = {seen.number for observation in observations for seen in observation.trail.seen}
    keys = {observation.key for observation in observations}
    listed_by = {observation.source for observation in observations}
    for day, number in later:
        entry = log.imports[number]
        # Format 1 applied its own imports, and kept no record of which homes each one held.
        is_applied = is_inherited and entry.origin == "earlier"
        # No feed has every home, so one that never listed this home says nothing by lacking it.
        is_stranger = entry.origin == "sweep" and entry.source not in listed_by and not is_inherited
        if number in held_by or keys & entry.skipped or is_applied or is_stranger:
            continue
        if entry.complete and (not entry.zips or row["zip"] in entry.zips):
            known.withdraw(day)
            return
        is_missing = entry.reach and entry.reach.covers(row, last.reach if last else None)
        if is_missing and day > row["status_on"]:
            row["missing_from"] = row["missing_from"] or day
