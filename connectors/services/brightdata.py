"""Bright Data's scraper API: order a snapshot, ask how it is going, and download its parts."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from connectors.errors import ReplyLost, SourceFailed
from connectors.http import Call, Client, Params
from connectors.options import secret
from connectors.reply import Reply

KEY = "BRIGHTDATA_API_KEY"
PART_SIZE = 1000  # the smallest that Bright Data allows
PART_MB = 150  # a record is about 60 kB, so a part passes the usual limit on a reply
KEPT_DAYS = 30
Record = dict[str, Any]


class SnapshotLost(SourceFailed):
    """Bright Data will never deliver this snapshot, so there is no use in asking again."""


class _Ordered(BaseModel):
    snapshot_id: str = Field(pattern=r"^[\w-]+$")


class Progress(BaseModel):
    status: str
    error_message: str | None = None
    # These two are not in Bright Data's schema, so nothing may depend on them.
    records: int | None = None
    errors: int | None = None


@dataclass(frozen=True)
class Api:
    url: str
    dataset: str

    async def order(
        self, client: Client, inputs: Sequence[Mapping[str, str]], by: str, limit: int
    ) -> str:
        """Buy a snapshot, and give its id."""
        query = {
            "dataset_id": self.dataset,
            "include_errors": "true",
            "type": "discover_new",
            "discover_by": by,
        }
        body = {"input": inputs, "limit_per_input": limit}
        reply = await client.post(self._at("trigger"), json=body, **_signed(query, paid=True))
        try:
            return reply.read(_Ordered).snapshot_id
        except SourceFailed as error:  # it took the order, and may bill for it
            raise ReplyLost(str(error)) from None

    async def progress(self, client: Client, snapshot: str) -> Progress | None:
        """Give a snapshot's progress once it is ready, and None until then."""
        reply = await client.get(self._at(f"progress/{snapshot}"), **_signed({}, accept=[400, 404]))
        if _is_too_early(reply):
            return None
        if reply.status == 404:
            raise SnapshotLost(f"Bright Data no longer has snapshot {snapshot}.")
        if reply.status == 400:
            raise reply.failure()
        progress = reply.read(Progress)
        if progress.status in ("failed", "canceled"):
            why = reply.quote(progress.error_message or progress.status)
            raise SnapshotLost(f"Bright Data could not collect snapshot {snapshot} ({why}).")
        return progress if progress.status == "ready" else None

    async def part(self, client: Client, snapshot: str, number: int) -> list[Record] | None:
        """Download a part. It is None while being built, which can be after the snapshot is ready."""
        query: Params = {"format": "json", "batch_size": PART_SIZE, "part": number}
        call = _signed(query, accept=[400, 404])
        call["expected_mb"] = PART_MB
        reply = await client.get(self._at(f"snapshot/{snapshot}"), **call)
        if _is_too_early(reply):
            return None
        if reply.response.is_success:
            return await asyncio.to_thread(reply.read, list[Record])
        is_past_the_end = number > 1
        if is_past_the_end or "Snapshot is empty" in reply.text:
            return []
        raise reply.failure()

    async def probe(self, client: Client) -> None:
        query: Params = {"dataset_id": self.dataset, "limit": 1}
        reply = await client.get(self._at("snapshots"), **_signed(query))
        reply.read(list[Record])

    def _at(self, route: str) -> str:
        return f"{self.url}/datasets/v3/{route}"


def _signed(params: Params, *, accept: Collection[int] = (), paid: bool = False) -> Call:
    key = secret(KEY)
    headers = {"Authorization": f"Bearer {key}"}
    return Call(params=params, headers=headers, secrets=[key], accept=accept, paid=paid)


def _is_too_early(reply: Reply) -> bool:
    return reply.status == 202 or (reply.status == 400 and "Snapshot does not exist" in reply.text)
