"""Zillow's listings, collected by Bright Data. A snapshot that was paid for is never bought again."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import TypeVar

from pydantic import Field

from connectors.cells import counted, iso_day, listed
from connectors.errors import ReplyLost, SourceFailed, UnreadableFile
from connectors.http import Client
from connectors.options import Address, BaseAddress, Name, Options, secret
from connectors.readers.zillow import read_zillow
from connectors.records import Harvest, Notes
from connectors.services.brightdata import (
    KEPT_DAYS,
    KEY,
    PART_SIZE,
    Api,
    Progress,
    Record,
    SnapshotLost,
)
from connectors.source import Source
from connectors.target import Target

FOR_SALE = "House for sale"
T = TypeVar("T")


class ZillowOptions(Options):
    url: BaseAddress = "https://api.brightdata.com"
    dataset: Name = "gd_lfqkr8wm13ixtbd8f5"
    listed_within: str = ""  # such as "7 days"; "" is every home for sale
    sold_within: str = "7 days"  # "" asks for no sales
    search_urls: tuple[Address, ...] = ()  # Zillow searches to run instead of the market's ZIPs
    limit_per_input: int = Field(1000, ge=1)
    search_stops_at: int = Field(800, ge=1)  # Zillow is reported to stop near 820 results
    poll_seconds: float = Field(20, ge=0)
    wait_minutes: float = Field(30, ge=0)


@dataclass
class _Download:
    """A snapshot as it arrives. Each part is read at once, since its records are large."""

    parts: list[Harvest] = field(default_factory=list)
    records: int = 0
    failed: int = 0
    for_sale: Counter[str] = field(default_factory=Counter)  # by the ZIP that was searched

    def add(self, records: Sequence[Record]) -> None:
        homes = [each for each in records if not (each.get("error_code") or each.get("error"))]
        self.records += len(records)
        self.failed += len(records) - len(homes)
        self.for_sale.update(code for code, kind in map(_searched, homes) if kind == FOR_SALE)
        try:
            self.parts.append(read_zillow(homes) if homes else Harvest())
        except UnreadableFile as error:
            raise SourceFailed(f"Bright Data's records did not parse: {error}") from None


class Zillow(Source[ZillowOptions]):
    name = "zillow"
    tier = 1
    gives = "listings and sales, with photos"
    yields = "listings"
    credit = "Zillow, through Bright Data"
    stale_days = 14
    is_daily_news = True
    options_type = ZillowOptions

    def needs(self) -> str | None:
        if secret(KEY):
            return None
        return f"Set {KEY} to a Bright Data API token. Bright Data bills for each record."

    async def order(self, client: Client, target: Target) -> AsyncIterator[None]:
        """Buy a snapshot, unless one that was bought earlier has yet to be taken in."""
        self.check_needs()
        notes = target.notes
        ordered_on = iso_day(str(notes.get("ordered_on")))
        if notes.get("snapshot") and ordered_on and (target.today - ordered_on).days <= KEPT_DAYS:
            return
        if ordered_on == target.today:
            raise SourceFailed(
                "Today's order may have reached Bright Data, but its reply was lost. So as not to "
                "pay twice, nothing more is ordered until tomorrow."
            )
        by = "url" if self.options.search_urls else "input_filters"
        inputs = self._inputs(target.zips)
        notes.clear()
        notes.update(ordered_on=str(target.today), search=repr(inputs))
        yield  # so that a process which dies in the middle of ordering leaves a trace
        try:
            notes["snapshot"] = await self._api.order(
                client, inputs, by, self.options.limit_per_input
            )
        except ReplyLost:
            raise
        except SourceFailed:
            notes.clear()
            raise
        yield

    async def fetch(self, client: Client, target: Target) -> Harvest:
        async for _ in self.order(client, target):
            pass
        snapshot = str(target.notes["snapshot"])
        deadline = time.monotonic() + self.options.wait_minutes * 60
        try:
            progress = await self._wait_for(partial(self._api.progress, client, snapshot), deadline)
        except SnapshotLost:
            target.notes.clear()
            raise
        download = _Download()
        first_records: list[Record] = []
        for number in count(1):
            records = await self._wait_for(
                partial(self._api.part, client, snapshot, number), deadline
            )
            if records and records[0] in first_records:  # the server does not page
                break
            first_records += records[:1]
            await asyncio.to_thread(download.add, records)
            if len(records) != PART_SIZE or download.records == progress.records:
                break
        return self._harvest(download, progress, target)

    async def probe(self, client: Client) -> None:
        self.check_needs()
        await self._api.probe(client)

    @property
    def _api(self) -> Api:
        return Api(self.options.url, self.options.dataset)

    def _inputs(self, zips: Sequence[str]) -> list[dict[str, str]]:
        options = self.options
        if options.search_urls:
            return [{"url": url} for url in options.search_urls]
        if not zips:
            raise SourceFailed(
                "There is nowhere to search. Give the market its ZIP codes, or set `search_urls`."
            )
        spans = {FOR_SALE: options.listed_within}
        if options.sold_within:
            spans["Sold"] = options.sold_within
        return [
            {"location": code, "listingCategory": category, "HomeType": "", "days_on_zillow": span}
            for code in zips
            for category, span in spans.items()
        ]

    async def _wait_for(self, ask: Callable[[], Awaitable[T | None]], deadline: float) -> T:
        while (answer := await ask()) is None:
            if time.monotonic() >= deadline:
                raise SourceFailed(
                    f"Bright Data's snapshot was not ready in {self.options.wait_minutes:g} "
                    "minutes. The next sweep will collect it, and will not buy another."
                )
            await asyncio.sleep(self.options.poll_seconds)
        return answer

    def _harvest(self, download: _Download, progress: Progress, target: Target) -> Harvest:
        parts = download.parts
        listings = tuple(home for part in parts for home in part.listings)
        if download.records and not listings:
            if download.failed == download.records:  # there is nothing in it to come back for
                target.notes.clear()
            records = counted(download.records, "record")
            raise SourceFailed(f"None of Bright Data's {records} was a readable home.")
        skipped = tuple(row for part in parts for row in part.skipped)
        warnings = dict.fromkeys(warning for part in parts for warning in part.warnings)
        gaps = list(self._gaps(download, progress, target))
        is_narrowed = self.options.listed_within or self.options.search_urls
        forgotten: Notes = dict.fromkeys(target.notes)
        return Harvest(
            listings=listings,
            sales=tuple(sale for part in parts for sale in part.sales),
            # Absence from a complete sweep takes a home off the market, so any doubt rules it out.
            complete=not (gaps or is_narrowed or skipped),
            skipped=skipped,
            warnings=(*warnings, *gaps),
            collected_on=iso_day(str(target.notes["ordered_on"])),
            newest=max((home.observed_on for home in listings if home.observed_on), default=None),
            notes=forgotten,
        )

    def _gaps(self, download: _Download, progress: Progress, target: Target) -> Iterator[str]:
        """Say why some homes for sale may be missing."""
        options = self.options
        if failed := max(download.failed, progress.errors or 0):
            yield f"Bright Data failed on {counted(failed, 'page')}."
        if (progress.records or 0) > download.records:
            yield f"Bright Data collected {progress.records:,} records but sent {download.records:,}."
        if progress.records is None and download.records and download.records % PART_SIZE == 0:
            yield "The snapshot ended on a full part, so there may have been more."
        if target.notes["search"] != repr(self._inputs(target.zips)):
            yield "The snapshot was ordered before the search was changed."
        if options.search_urls:
            return
        limit, limit_name = min(
            (options.limit_per_input, "limit_per_input"),
            (options.search_stops_at, "search_stops_at"),
        )
        if capped := [code for code in target.zips if download.for_sale[code] >= limit]:
            yield f"The search reached `{limit_name}` in {listed(capped)}, so homes may be missing."
        empty = [code for code in target.zips if not download.for_sale[code]]
        if empty and not options.listed_within:
            yield f"The search found nothing for sale in {listed(empty)}, so it may have failed."


def _searched(record: Record) -> tuple[str, str]:
    """Give the ZIP and the category of the search that found a record."""
    echo = record.get("discovery_input")
    if isinstance(echo, Mapping):
        return str(echo.get("location")), str(echo.get("listingCategory"))
    category = "Sold" if "SOLD" in str(record.get("homeStatus")) else FOR_SALE
    return str(record.get("zipcode")), category
