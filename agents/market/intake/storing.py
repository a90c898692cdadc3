"""Storing a delivery, or bringing the market into line with its log, a bounded number to a commit.

Every step can be repeated. An import that is cut short is left unsettled in the log, and whatever
comes next derives every home again.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from agents.market.intake import deriving, homes, mistakes, parcels, planning, records
from agents.market.intake.delivery import Delivery, entry_for
from agents.market.intake.deriving import Counts
from agents.market.intake.planning import Plan
from agents.market.intake.workspace import Workspace
from agents.market.observed import log as logs
from agents.market.observed import observations
from agents.market.observed.log import Import, Log
from agents.market.observed.trails import Said
from agents.market.tables import HOMES_PER_COMMIT, OBSERVATIONS
from brain.draft import Draft
from connectors.records import Sale

T = TypeVar("T")


@dataclass
class Receipt:
    """What became of a delivery. It is filled in as the drafts are taken."""

    entry: Import | None = None
    is_repeat: bool = False  # an earlier run took it in, so this one changed nothing
    replaced: int | None = None  # the earlier reading of the same file that no longer stands


def _parts(items: Sequence[T]) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), HOMES_PER_COMMIT):
        yield items[start : start + HOMES_PER_COMMIT]


async def check(work: Workspace, deliveries: Sequence[Delivery]) -> None:
    """Refuse deliveries if one has an impossible date, or is from somewhere else than the rest."""
    log = await Log.load(work.brain)
    known = await mistakes.known_places(work.brain, work.zips)
    for delivery in deliveries:
        # A file that was let in once may be read again, if only to correct where its homes are.
        if entry_for(delivery, log, work).download == log.next_number:
            mistakes.check_place(delivery, known)
        if delivery is not deliveries[-1]:
            known.update(mistakes.places_in(delivery.harvest))


async def store(work: Workspace, delivery: Delivery, receipt: Receipt) -> AsyncIterator[Draft]:
    """Store a delivery. One that looks like a mistake is refused before the first draft."""
    before = await Log.load(work.brain)
    entry = receipt.entry = entry_for(delivery, before, work)
    if entry.finished:
        receipt.is_repeat = entry.run != work.run
        async for draft in settle(work):
            yield draft
        return
    await check(work, [delivery])

    log = before.with_entry(entry, current=True)
    log = logs.unsettle(log, log.differing(before))
    receipt.replaced = max(before.standing.keys() - log.standing.keys(), default=None)
    harvest = delivery.harvest
    incoming = await asyncio.to_thread(
        observations.from_harvest, harvest, entry.source, entry.number
    )
    if len(log.unsettled) == 1 and entry.number not in before.imports:
        plan = await planning.add(work, log, entry, incoming)
    else:
        plan = await planning.whole(work, log, incoming)
    await mistakes.check_complete(work, delivery, entry, plan.sighted)

    draft = work.draft()
    for unsettled in log.unsettled:
        logs.put(draft, unsettled)
    yield draft
    others = await records.from_harvest(work, harvest, entry.source, delivery.credit)
    sales = 0
    async for draft, counts in _carry_out(work, plan, others, entry):
        entry = replace(entry, new=entry.new + counts.new, changed=entry.changed + counts.changed)
        sales += counts.sales
        logs.put(draft, entry)
        yield draft
    parcel_count = sum(id.startswith(records.PARCEL) for id in others)
    entry = replace(entry, listings=len(plan.sighted), sales=sales, parcels=parcel_count)
    receipt.entry = replace(entry, finished=True)
    draft = work.draft()
    logs.put(draft, receipt.entry)
    yield draft


async def settle(work: Workspace) -> AsyncIterator[Draft]:
    """Derive every home again, if the log has changed in a way that the rows do not yet show."""
    log = await Log.load(work.brain)
    if log.unsettled:
        async for draft, _ in _carry_out(work, await planning.whole(work, log, {}), {}, None):
            yield draft


async def _carry_out(
    work: Workspace, plan: Plan, incoming: Mapping[str, Said], entry: Import | None
) -> AsyncIterator[tuple[Draft, Counts]]:
    ids = list(incoming)
    if plan.is_whole:
        unsettled = {unsettled.number for unsettled in plan.log.unsettled}
        ids = list(dict.fromkeys(ids + await records.brought_by(work.brain, unsettled)))
    parcels_changed = plan.is_whole and any(id.startswith(records.PARCEL) for id in ids)
    for number, some in enumerate(_parts(ids)):
        done = number * HOMES_PER_COMMIT
        await work.progress("importing", f"{done:,} of {len(ids):,} records", done / len(ids))
        draft = work.draft()
        counts = await records.stage(draft, plan.log, some, incoming, entry)
        parcels_changed = parcels_changed or await parcels.are_changed(draft)
        yield draft, counts

    listings = [*plan.sighted, *plan.others]
    for number, some in enumerate(_parts(listings)):
        done = number * HOMES_PER_COMMIT
        detail = f"{done:,} of {len(listings):,} homes"
        await work.progress("importing" if entry else "undoing", detail, done / len(listings))
        draft = work.draft()
        yield draft, await deriving.stage(work, draft, plan, some, entry)
    for homeless in _parts(plan.by_listing.get(None, [])):
        draft = work.draft()
        for observation in homeless:
            draft.put(OBSERVATIONS, observation.row())
        yield draft, Counts()
    if plan.neighborhoods is not None:
        draft = work.draft()
        await homes.store_neighborhoods(draft, plan.neighborhoods)
        yield draft, Counts()
    if parcels_changed:
        for rows in _parts(await homes.with_address_or_parcel(work.brain)):
            draft = work.draft()
            await parcels.match(draft, rows)
            yield draft, Counts()


async def add_past_sales(
    work: Workspace, draft: Draft, listing: str, source: str, sales: Sequence[Sale]
) -> None:
    """Stage the sales that a source gave when asked about one home. They belong to no import."""
    found = observations.from_lookup(listing, source, sales)
    log = await Log.load(work.brain)
    plan = Plan(log, {found.id: found}, {}, [], {}, None, is_whole=False)
    await deriving.stage(work, draft, plan, [listing], None)
