"""An agent's events, by the page or as a live stream."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from typing import Annotated, Literal

from fastapi import APIRouter, Header, HTTPException, Query, Request, Response
from fastapi.sse import EventSourceResponse, format_sse_event

from agents.errors import HomeZeroError
from agents.fleet import registry
from agents.fleet.action import Caller
from agents.fleet.actions import access, mind
from agents.fleet.credentials import Credential
from brain.db.protocol import DatabaseError
from brain.events import Event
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
RECONNECT_MILLISECONDS = 2000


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
    """An agent's events, oldest first. In a stream, `id` is the offset and `data` is the event."""
    caller = Caller.holding(credential, service.fleet)
    # A client that reconnects repeats its first URL, so the header is the later word.
    offset = offset if last_event_id is None else last_event_id
    # Read even for a stream, so that a refusal has its own status code.
    found = await mind.events(caller, f"{kind}/{name}", offset, 1 if live else limit)
    if not live:
        return reply(bodies.EventPage(found, found[-1].id if found else offset))
    if service.streams >= MAX_STREAMS:
        why = f"{MAX_STREAMS} streams are open, which is the most. Close one."
        raise HTTPException(429, why, {"Retry-After": "5"})
    agent = await registry.find(service.fleet, f"{kind}/{name}")  # by id: a name can be reused
    stream = _stream(request, service, credential, agent.id, offset, limit)
    return EventSourceResponse(stream, headers={"X-Accel-Buffering": "no"})


async def _stream(
    request: Request, service: Service, credential: Credential, agent: str, offset: int, limit: int
) -> AsyncIterator[bytes]:
    fleet = service.fleet
    last_pulse = -1
    next_look = 0.0
    last_sent = time.monotonic()
    service.streams += 1
    try:
        yield format_sse_event(retry=RECONNECT_MILLISECONDS)
        while not (service.stop.is_set() or await request.is_disconnected()):
            # Nearly every event comes with a pulse. The slower look finds those of a run in flight.
            pulse = await fleet.pulse()
            if pulse != last_pulse or time.monotonic() > next_look:
                next_look = time.monotonic() + LOOK_SECONDS
                found = await mind.events(Caller.holding(credential, fleet), agent, offset, limit)
                # Checked after the read, so that nothing logged after a revocation is sent.
                if not await access.by_id(fleet, credential.id):
                    yield _ending("This token was revoked.")
                    return
                if found:
                    yield b"".join(map(_message, found))
                    offset = found[-1].id
                    next_look = 0.0  # there may be more
                    last_sent = time.monotonic()
                    continue
                last_pulse = pulse
            if time.monotonic() > last_sent + KEEPALIVE_SECONDS:
                last_sent = time.monotonic()
                yield format_sse_event(comment="alive")
            await asyncio.sleep(POLL_SECONDS)
    except (HomeZeroError, DatabaseError) as error:
        yield _ending(str(error))
    finally:
        service.streams -= 1


def _message(event: Event) -> bytes:
    return format_sse_event(data_str=json.dumps(to_json(event)), id=str(event.id))


def _ending(why: str) -> bytes:
    return format_sse_event(data_str=bodies.Problem(error=why).model_dump_json(), event="end")
