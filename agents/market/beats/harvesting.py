"""Fetching one Tier-1 source, and taking in what it gives."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from agents.market import fetching, ingest
from agents.market.beats import watched_folder
from agents.market.fetching import Attempt
from agents.market.intake.delivery import Delivery
from agents.market.intake.mistakes import Elsewhere, TakesMostHomes
from agents.market.intake.storing import Receipt
from agents.market.observed.log import Import
from agents.runtime.context import Context
from brain.db.tables import scan
from brain.draft import Draft
from connectors.errors import ConnectorError
from connectors.records import Harvest
from connectors.target import Target

if TYPE_CHECKING:
    from connectors.http import Client
    from connectors.source import AnySource


@dataclass
class Outcome:
    """What became of a fetch. It is filled in as the drafts are taken."""

    attempt: Attempt = field(default_factory=Attempt)
    receipts: list[Receipt] = field(default_factory=list)
    aside: str | None = None  # said after the counts

    @property
    def new(self) -> int:
        return sum(entry.new for entry in self._entries)

    @property
    def changed(self) -> int:
        return sum(entry.changed for entry in self._entries)

    @property
    def found(self) -> str:
        counts = f"{self.new:,} new, {self.changed:,} changed"
        return f"{counts}; {self.aside}" if self.aside else counts

    @property
    def _entries(self) -> list[Import]:
        """The imports that it made. Two copies of a file make one."""
        made = [each.entry for each in self.receipts if each.entry and not each.is_repeat]
        return list({entry.number: entry for entry in made}.values())


async def harvest(
    ctx: Context,
    client: "Client",
    source: "AnySource",
    target: Target,
    keep_notes: Callable[[], Draft],
    outcome: Outcome,
) -> AsyncIterator[Draft]:
    """Fetch a source and store its homes, stories, facts or files."""
    try:
        async for _ in source.order(client, target):
            yield keep_notes()
    except ConnectorError as error:
        outcome.attempt = Attempt.failed(error)
        return
    if source.yields == "stories":
        keys = [row["key"] async for rows in scan(ctx.brain.db, "stories", "key") for row in rows]
        target = replace(target, known=frozenset(keys))
    outcome.attempt = await fetching.fetch(client, source, target)
    found = outcome.attempt.harvest
    if found is None:
        return
    if source.yields == "files":
        async for draft in watched_folder.take_in(ctx, source, found, target, outcome.receipts):
            yield draft
        outcome.attempt = Attempt(replace(found, warnings=watched_folder.warnings(target.notes)))
        outcome.aside = watched_folder.left_alone(found.files, target.notes)
        return
    receipt = Receipt()
    try:
        async for draft in _take_in(ctx, source, found, receipt):
            yield draft
    except Elsewhere as error:
        outcome.attempt = Attempt(error=error.reason)
        # What was ordered will never be wanted, so it is not to be collected again.
        target.notes.update({key: None for key, value in found.notes.items() if value is None})
    else:
        outcome.receipts.append(receipt)


async def _take_in(
    ctx: Context, source: "AnySource", found: Harvest, receipt: Receipt
) -> AsyncIterator[Draft]:
    credit = source.credit if source.yields == "facts" else None
    if not (credit or found.listings or found.parcels or found.stories or found.complete):
        return
    delivery = Delivery(
        found,
        "sweep",
        source.name,
        source.name,
        stated=min(found.collected_on, ctx.today) if found.collected_on else None,
        complete=found.complete,
        zips=fetching.zips(ctx.agent),
        partial=not found.complete,
        credit=credit,
    )
    try:
        async for draft in ingest.take_in(ctx, delivery, receipt):
            yield draft
    except TakesMostHomes:
        # A source that was cut short is likelier than such a rush, but what it did give is sound.
        partial = replace(delivery, complete=False, partial=True)
        async for draft in ingest.take_in(ctx, partial, receipt):
            yield draft
