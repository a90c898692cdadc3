"""Zillow's listings, collected by Bright Data: trigger a snapshot, wait for it, and download it."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, Field

from connectors.errors import SourceFailed, UnreadableFile
from connectors.http import Call, Client
from connectors.readers.zillow import read_zillow
from connectors.records import Harvest
from connectors.reply import Reply
from connectors.source import Target
from connectors.sources.base import Address, Base, Connector, Name, Options, secret
from connectors.sources.cells import counted, listed

KEY = "BRIGHTDATA_API_KEY"
PART_SIZE = 1000  # the smallest that Bright Data allows
FOR_SALE = "House for sale"
Record = dict[str, Any]


class ZillowOptions(Options):
    url: Base = "https://api.brightdata.com"
    dataset: Name = "gd_lfqkr8wm13ixtbd8f5"
    listed_within: str = ""  # such as "7 days"; "" is every home for sale
    sold_within: str = "7 days"  # "" asks for no sales
    search_urls: tuple[Address, ...] = ()  # Zillow searches to run instead of the market's ZIPs
    limit_per_input: int = Field(1000, ge=1)
    poll_seconds: float = Field(20, ge=0)
    wait_minutes: float = Field(30, ge=0)


class _Triggered(BaseModel):
    snapshot_id: str = Field(pattern=r"^[\w-]+$")


class _Progress(BaseModel):
    status: str
    error_message: str | None = None
    records: int | None = None
    errors: int | None = None


class Zillow(Connector[ZillowOptions]):
    name = "zillow"
    tier = 1
    kind = "listings"
    credit = "Zillow, through Bright Data"
    shape = ZillowOptions

    def needs(self) -> str | None:
        return None if secret(KEY) else f"Set {KEY} to a Bright Data API token."

    async def fetch(self, client: Client, target: Target) -> Harvest:
        self.require()
        snapshot = await self._trigger(client, target.zips)
        deadline = time.monotonic() + self.options.wait_minutes * 60
        while (progress := await self._progress(client, snapshot)) is None:
            await self._pause(snapshot, deadline)
        records: list[Record] = []
        parts = math.ceil((progress.records or 0) / PART_SIZE)
        for part in range(1, parts + 1) if parts > 1 else [None]:
            while (batch := await self._download(client, snapshot, part)) is None:
                await self._pause(snapshot, deadline)
            records += batch
        return await asyncio.to_thread(self._harvest, records, progress, target.zips)

    async def probe(self, client: Client) -> None:
        self.require()
        reply = await client.get(
            f"{self._api}/snapshots", **_signed({"dataset_id": self.options.dataset, "limit": 1})
        )
        reply.read(list[Record])

    @property
    def _api(self) -> str:
        return f"{self.options.url}/datasets/v3"

    async def _trigger(self, client: Client, zips: Sequence[str]) -> str:
        options = self.options
        spans = {
            FOR_SALE: options.listed_within,
            **({"Sold": options.sold_within} if options.sold_within else {}),
        }
        inputs = [{"url": url} for url in options.search_urls] or [
            {"location": code, "listingCategory": category, "HomeType": "", "days_on_zillow": span}
            for code in zips
            for category, span in spans.items()
        ]
        if not inputs:
            raise SourceFailed(
                "There is nowhere to search. Give the market its ZIP codes, or set `search_urls`."
            )
        by = "url" if options.search_urls else "input_filters"
        query = {
            "dataset_id": options.dataset,
            "include_errors": "true",
            "type": "discover_new",
            "discover_by": by,
        }
        call = _signed(query, paid=True)
        body = {"input": inputs, "limit_per_input": options.limit_per_input}
        return (
            (await client.post(f"{self._api}/trigger", json=body, **call))
            .read(_Triggered)
            .snapshot_id
        )

    async def _progress(self, client: Client, snapshot: str) -> _Progress | None:
        """None until the snapshot is ready."""
        reply = await client.get(f"{self._api}/progress/{snapshot}", **_signed({}, accept=[400]))
        if _too_early(reply):
            return None
        if reply.status == 400:
            raise reply.failure()
        progress = reply.read(_Progress)
        if progress.status in ("failed", "canceled"):
            why = reply.quote(progress.error_message or progress.status)
            raise SourceFailed(f"Bright Data could not collect snapshot {snapshot} ({why}).")
        return progress if progress.status == "ready" else None

    async def _download(
        self, client: Client, snapshot: str, part: int | None
    ) -> list[Record] | None:
        """None while the download is being built, which can be after progress said ready."""
        paging = {"batch_size": PART_SIZE, "part": part} if part else {}
        call = _signed({"format": "json", **paging}, accept=[400])
        reply = await client.get(f"{self._api}/snapshot/{snapshot}", **call)
        if _too_early(reply):
            return None
        if reply.status == 400:
            if "Snapshot is empty" not in reply.text:
                raise reply.failure()
            return []
        return await asyncio.to_thread(reply.read, list[Record])

    async def _pause(self, snapshot: str, deadline: float) -> None:
        if time.monotonic() >= deadline:
            raise SourceFailed(
                f"Bright Data's snapshot {snapshot} was not ready in {self.options.wait_minutes:g} minutes. "
                "Download it from Bright Data and import it, or raise `wait_minutes`."
            )
        await asyncio.sleep(self.options.poll_seconds)

    def _harvest(
        self, records: Sequence[Record], progress: _Progress, zips: Sequence[str]
    ) -> Harvest:
        homes = [
            record for record in records if not (record.get("error_code") or record.get("error"))
        ]
        try:
            harvest = read_zillow(homes) if homes else Harvest()
        except UnreadableFile as error:
            raise SourceFailed(f"Bright Data's records did not parse: {error}") from None
        if records and not harvest.listings:
            raise SourceFailed(
                f"None of Bright Data's {counted(len(records), 'record')} was a readable home."
            )
        failed = max(len(records) - len(homes), progress.errors or 0)
        gaps = list(self._gaps(homes, zips))
        if failed:
            gaps.append(f"Bright Data failed on {counted(failed, 'page')}.")
        if (progress.records or 0) > len(records):
            gaps.append(
                f"Bright Data collected {progress.records:,} records but sent {len(records):,}."
            )
        # Absence from a complete sweep takes a home off the market, so any doubt makes it a partial one.
        narrowed = self.options.listed_within or self.options.search_urls
        complete = not (gaps or narrowed or harvest.skipped)
        return replace(harvest, complete=complete, warnings=(*harvest.warnings, *gaps))

    def _gaps(self, homes: Sequence[Record], zips: Sequence[str]) -> Iterator[str]:
        if self.options.search_urls:
            return
        found = Counter(place for place, category in map(_asked_for, homes) if category == FOR_SALE)
        if capped := [code for code in zips if found[code] >= self.options.limit_per_input]:
            yield f"The search reached `limit_per_input` in {listed(capped)}, so some homes may be missing."
        if not self.options.listed_within and (empty := [code for code in zips if not found[code]]):
            yield f"The search found nothing for sale in {listed(empty)}, which may be a failed search."


def _signed(
    params: Mapping[str, str | int], *, accept: Sequence[int] = (), paid: bool = False
) -> Call:
    key = secret(KEY)
    return Call(
        params=params,
        headers={"Authorization": f"Bearer {key}"},
        secrets=[key],
        accept=accept,
        paid=paid,
    )


def _too_early(reply: Reply) -> bool:
    return reply.status == 202 or (reply.status == 400 and "Snapshot does not exist" in reply.text)


def _asked_for(record: Record) -> tuple[str, str]:
    """The ZIP and category of the search that found a record."""
    echo = record.get("discovery_input")
    if isinstance(echo, Mapping):
        return str(echo.get("location")), str(echo.get("listingCategory"))
    return str(record.get("zipcode")), "Sold" if "SOLD" in str(
        record.get("homeStatus")
    ) else FOR_SALE
