"""Serving the application from the daemon's own event loop."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Generator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from fastapi import FastAPI
from starlette.types import ASGIApp

from agents.fleet.fleet import Fleet
from console.http.app import create_app

MAX_CONNECTIONS = 300  # well within the usual 1,024 open files, which the brains need too
GRACE_SECONDS = 5  # beyond the drain, for a request whose run ended at the last moment


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, stop: asyncio.Event) -> None:
        super().__init__(config)
        self._stop = stop

    @contextmanager
    def capture_signals(self) -> Generator[None, None, None]:
        """Signals are the daemon's."""
        yield

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self._stop.is_set()


@asynccontextmanager
async def listen(
    fleet: Fleet,
    bound: socket.socket,
    stop: asyncio.Event,
    front: Callable[[FastAPI], ASGIApp] = lambda api: api,
) -> AsyncIterator[None]:
    """Takes no new connection once `stop` is set, and on leaving waits for the requests in flight.

    `front` may put another application in front of the API.
    """
    config = uvicorn.Config(
        front(create_app(fleet, stop)),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        limit_concurrency=MAX_CONNECTIONS,
        timeout_graceful_shutdown=int(fleet.config.worker.drain_seconds) + GRACE_SECONDS,
    )
    server = _Server(config, stop)
    serving = asyncio.create_task(server.serve([bound]))
    try:
        yield
    except BaseException:
        for request in server.server_state.tasks:
            request.cancel()
        raise
    finally:
        stop.set()
        await serving
