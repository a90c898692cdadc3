"""An agent's events, by the page or as a live stream."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from typing import Annotated, Literal

from fastapi import APIRouter, Header, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse

from agents.errors import HomeZeroError
from agents.fleet import registry
from agents.fleet.action import Caller
from agents.fleet.actions import access, mind
from agents.fleet.credentials import Credential
from brain.db.protocol import DatabaseError
from brain.serialize import to_json
from console.http import bodies
from console.http.replies import reply
from console.http.service import Service, TheCredential, TheService

router = APIRouter()
MAX_STREAMS = 100
MAX_EVENTS = 2000
MAX_OFFSET = 2**63 - 1
POLL_SECONDS = 0.2
LOOK_SECONDS = 1.0
KEEPALIVE_SECONDS = 15.0


@router.get(
    "/agents/{kind}/{name}",
    tags=["viewer"],
    response_model=bodies.EventPage,
    responses={200: {"content": {"text/event-stream": {"schema": {"type": "string"}}}}},
)
async def events(
    request: Request,
    service: TheService,
    credential: TheCredential,
    kind: str,
    name: str,
    offset: Annotated[
        int, Query(ge=0, le=MAX_OFFSET, description="Only the events after this one")
    ] = 0,
    limit: Annotated[
        int, Query(ge=1, le=MAX_EVENTS, description="How many; a stream reads so many at a time")
    ] = 200,
    live: Annotated[
        Literal["sse"] | None, Query(description="Go on sending new ones, as server-sent events")
    ] = None,
    last_event_id: Annotated[
        int | None, Header(ge=0, le=MAX_OFFSET, description="Overrides `offset`")
    ] = None,
) -> Response:
    """An agent's events, oldest first. In a stream, each message's `id` is its offset and its `data` is the event."""
    # A client that reconnects repeats its first URL, so the header is the later word.
    offset = offset if last_event_id is None else last_event_id
    # Read even for a stream, so that a refusal has its own status code.
    found = await mind.events(
        Caller.holding(credential, service.fleet), f"{kind}/{name}", offset, 1 if live else limit
    )
    if not live:
        return reply(bodies.EventPage(found, found[-1].id if found else offset))
    if service.streams >= MAX_STREAMS:
        raise HTTPException(
            429,
            f"{MAX_STREAMS} streams are open, which is the most. Close one.",
            {"Retry-After": "5"},
        )
    agent = await registry.find(
        service.fleet, f"{kind}/{name}"
    )  # by id from here on, since a name can be reused
    return StreamingResponse(
        _stream(request, service, credential, agent.id, offset, limit),
        media_type="text/event-stream",
        headers={"X-Accel-Buffering": "no"},
    )


async def _stream(
    request: Request, service: Service, credential: Credential, agent: str, offset: int, limit: int
) -> AsyncIterator[str]:
    fleet = service.fleet
    seq = -1
    looked = 0.0
    sent = time.monotonic()
    service.streams += 1
    try:
        yield "retry: 2000\n\n"
        while not (service.stop.is_set() or await request.is_disconnected()):
            # Nearly every event comes with a pulse. The slower look finds those of a run that is still going.
            if seq != (seq := await fleet.pulse()) or time.monotonic() > looked + LOOK_SECONDS:
                looked = time.monotonic()
                found = await mind.events(Caller.holding(credential, fleet), agent, offset, limit)
                # Checked after the read, so that nothing which was logged after a revocation is sent.
                if not await access.by_id(fleet, credential.id):
                    yield _ending("This token was revoked.")
                    return
                if found:
                    yield "".join(
                        f"id: {event.id}\ndata: {json.dumps(to_json(event))}\n\n" for event in found
                    )
                    offset = found[-1].id
                    seq = -1
                    sent = time.monotonic()
                    continue
            if time.monotonic() > sent + KEEPALIVE_SECONDS:
                sent = time.monotonic()
                yield ": alive\n\n"
            await asyncio.sleep(POLL_SECONDS)
    except (HomeZeroError, DatabaseError) as error:
        yield _ending(str(error))
    finally:
        service.streams -= 1


def _ending(why: str) -> str:
    return f"event: end\ndata: {bodies.Problem(error=why).model_dump_json()}\n\n"
