"""Staging homes as their observations now have them: their rows, sales, pages and events."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.board import briefing, catalogue, directory, phrases
from agents.market import facts, hygiene, pages, price_blocks, queries
from agents.market.intake import news, parcels, retiring
from agents.market.intake.planning import Plan
from agents.market.intake.workspace import Workspace
from agents.market.merging import ON_MARKET, Known, area_of, directory_record
from agents.market.observed import history, inherited, observations
from agents.market.observed.log import Import
from agents.market.observed.observations import Observation
from agents.market.tables import (
    APPRAISALS,
    BRIEFED,
    FED_AT,
    HOMES,
    LISTINGS,
    OBSERVATIONS,
    SALES,
    SALES_EDITION,
)
from brain.db.protocol import Row
from brain.draft import Draft
from brain.wiki.page import Page


@dataclass
class Counts:
    new: int = 0
    changed: int = 0
    sales: int = 0  # that the import reported, and that are stored


@dataclass
class _Part:
    """Some homes as they are stored, and what becomes of them. It stages into one draft."""

    work: Workspace
    draft: Draft
    plan: Plan
    entry: Import | None  # None where nothing comes in, so that nothing is news
    homes: dict[str, Row]
    rows: dict[str, Row]
    sales: dict[str, dict[str, Row]]
    inherited: dict[str, Row]
    counts: Counts = field(default_factory=Counts)
    rewritten: dict[str, tuple[Known, pages.Blocks]] = field(default_factory=dict)
    pruned: set[str] = field(default_factory=set)  # homes that have no row in `listings`
    removed: list[str] = field(default_factory=list)
    sales_changed: bool = False

    def derive(self, listing: str, observed: list[Observation]) -> None:
        observed.sort(key=lambda each: (each.since is None, each.since, each.id))
        if not observed or observed[0].since is None:
            self._remove(listing)
            return
        home = self.homes.get(listing, {})
        known = self._blank(listing, observed[0])
        map_area = self.plan.areas.get(listing)
        if not self.plan.is_whole:
            map_area = map_area or home.get("map_area")
        history.derive(known, observed, self.plan.log, map_area, self.work.simulated)
        row = known.row

        blocks = pages.listing_blocks(known, simulated=self.work.simulated)
        if self._is_as_format_1_pruned_it(listing, observed):
            blocks = inherited.blocks(self.inherited[listing]) or blocks
            self.pruned.add(listing)
        elif self._stays_pruned(row):
            self.pruned.add(listing)
        is_pruned = listing in self.pruned
        was_pruned = bool(home) and listing not in self.rows
        shown = ascii((row["page"], row["title"], *blocks.values()))
        digest = hashlib.blake2b(shown.encode(), digest_size=8).hexdigest()
        if digest != home.get("digest") or is_pruned != was_pruned:
            self.rewritten[listing] = known, blocks
        self._put_home(row, map_area, digest)
        self._put_sales(listing, known.sales)
        if is_pruned:
            self.draft.drop(LISTINGS, listing)
            self._publish(listing, {})
        elif row != self.rows.get(listing) or listing in self.rewritten:
            self.draft.put(LISTINGS, row)
            self._publish(listing, row)
        if self.entry:
            self._count(known, observed, self.entry)

    def _blank(self, listing: str, first: Observation) -> Known:
        """Start a home from what format 1 knew of it, or from nothing."""
        if listing in self.inherited:
            return inherited.known(self.inherited[listing], self.homes[listing]["page"])
        path = f"wiki/listing/{phrases.home_slug(listing, first.clues.get('address'))}.md"
        return Known.new(listing, path)

    def _is_as_format_1_pruned_it(self, listing: str, observed: Sequence[Observation]) -> bool:
        was_pruned = listing in self.inherited and self.inherited[listing]["pruned"]
        return bool(was_pruned) and not any(each.is_imported for each in observed)

    def _stays_pruned(self, row: Row) -> bool:
        listing = row["listing"]
        if listing not in self.homes or listing in self.rows or listing in self.plan.sighted:
            return False
        is_stale: bool = row["last_seen_at"] < hygiene.stale_before(self.work.today)
        return is_stale and row["status"] != "for_sale"

    def _put_home(self, row: Row, map_area: str | None, digest: str) -> None:
        kept = ("listing", "page", "address", "zip", "parcel", "status", "status_on")
        home = {name: row[name] for name in kept}
        self.draft.put(HOMES, home | {"area": area_of(row), "map_area": map_area, "digest": digest})

    def _put_sales(self, listing: str, sales: dict[str, Row]) -> None:
        old = self.sales.get(listing, {})
        if old == sales:
            return
        self.sales_changed = self.sales_changed or news.sales_differ(old, sales)
        for key in old.keys() - sales.keys():
            self.draft.drop(SALES, key)
        for sale in sales.values():
            self.draft.put(SALES, sale)

    def _publish(self, listing: str, row: Row) -> None:
        """Queue what the board shows of a home, given its new row, which is empty if it has none."""
        old = self.rows.get(listing, {})
        if old.get("live_from") or row.get("live_from"):
            self.draft.publish(catalogue.TOPIC, listing)
        if directory_record(old) != directory_record(row):
            self.draft.publish(directory.TOPIC, listing)

    def _count(self, known: Known, observed: Sequence[Observation], entry: Import) -> None:
        listing = known.row["listing"]
        was = self.rows.get(listing) or self.homes.get(listing, {})
        if listing in self.plan.sighted:
            said = [said for each in observed for said in each.said_by(entry.number)]
            reported = {known.sale_key(*sale[:2]) for one in said for sale in one.get("sales", ())}
            self.counts.sales += len(reported & known.sales.keys())
        elif known.row["status"] == was.get("status"):
            return
        found = news.of(was, self.sales.get(listing, {}), known, entry, self.work.simulated)
        self.draft.events += found
        if not was:
            self.counts.new += 1
        elif found:
            self.counts.changed += 1

    def _remove(self, listing: str) -> None:
        if listing in self.homes:
            self._put_sales(listing, {})
            self._publish(listing, {})
            self.draft.drop(HOMES, listing)
            self.draft.drop(LISTINGS, listing)
            self.removed.append(listing)
            self.counts.changed += 1

    def write_pages(self, stored: dict[str, Page], appraised: dict[str, Row]) -> None:
        for listing, (known, blocks) in self.rewritten.items():
            row = known.row
            old_path = self.homes.get(listing, row)["page"]
            page = stored.get(row["page"])
            if old_path != row["page"] and old_path in stored:
                page = retiring.move(self.draft, old_path, stored[old_path], page)
            if row["status"] not in ON_MARKET and (listing in appraised or not known.sales):
                blocks = blocks | price_blocks.NONE
            page = pages.listing(page, row, blocks)
            self.draft.write(
                row["page"], page.set(stage="archived") if listing in self.pruned else page
            )
            if row["status"] not in ON_MARKET and listing in appraised:
                self.draft.drop(APPRAISALS, listing)


async def stage(
    work: Workspace, draft: Draft, plan: Plan, listings: Sequence[str], entry: Import | None
) -> Counts:
    """Stage these homes. What already stands is not written again, so it can be repeated."""
    brain = work.brain
    draft.publishes_later = True  # once the homes have their prices
    homes = await draft.rows(HOMES, listings)
    observed = {listing: list(plan.by_listing.get(listing, ())) for listing in listings}
    for observation in (each for found in observed.values() for each in found):
        draft.put(OBSERVATIONS, observation.row())
    if not plan.is_whole:
        for observation in await observations.of_homes(brain, homes, draft.staged(OBSERVATIONS)):
            observed[str(observation.listing)].append(observation)
    sales: dict[str, dict[str, Row]] = defaultdict(dict)
    for sale in await queries.sales_of(brain, homes):
        sales[sale["listing"]][sale["key"]] = sale
    rows = await draft.rows(LISTINGS, homes)
    part = _Part(work, draft, plan, entry, homes, rows, sales, await inherited.load(brain, homes))

    def derive() -> None:
        for listing, found in observed.items():
            part.derive(listing, found)

    await asyncio.to_thread(derive)
    stored = [listing for listing in part.rewritten if listing in homes]
    paths = [known.row["page"] for known, _ in part.rewritten.values()]
    written = await draft.pages([*paths, *(homes[listing]["page"] for listing in stored)])
    await asyncio.to_thread(part.write_pages, written, await draft.rows(APPRAISALS, stored))
    for listing in await draft.rows(BRIEFED, (*stored, *part.removed)):
        draft.publish(briefing.TOPIC, listing)

    await _forget(draft, {listing: homes[listing]["page"] for listing in part.removed})
    staged = [home for home in draft.staged(HOMES).values() if home]
    changed = [
        home
        for home in staged
        if _identifiers(home) != _identifiers(homes.get(home["listing"], {}))
    ]
    await parcels.match(draft, changed)
    await retiring.open_areas(draft, {home["area"] for home in staged if home["area"]})
    if part.sales_changed:
        draft.set_state(SALES_EDITION, await draft.state(SALES_EDITION, 0) + 1)
    if entry and draft.staged(LISTINGS):
        draft.set_state(FED_AT, draft.at)
    return part.counts


def _identifiers(home: Row) -> tuple[str | None, ...] | None:
    """Give what a home's parcel is found by, and where it is shown. None means that it has none."""
    if home.get("address") or home.get("parcel"):
        return home["address"], home["parcel"], home["zip"], home["page"]
    return None


async def _forget(draft: Draft, paths: dict[str, str]) -> None:
    """Drop all else that is kept of these homes, given by listing with their pages."""
    for listing in paths:
        draft.drop(APPRAISALS, listing)
        draft.drop(BRIEFED, listing)
        parcels.forget(draft, listing)
    await facts.forget(draft, paths)
    await retiring.empty(draft, paths.values())
