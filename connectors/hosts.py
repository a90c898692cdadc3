"""Which host an address belongs to, and whose turn it is to call that host."""

import asyncio
import math
import threading
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

import httpx

from connectors.errors import SourceFailed

LONGEST_WAIT_SECONDS = 120
_LOOK_SECONDS = 0.05

# Shared by every Client in the process, whichever thread or event loop it runs on.
_lock = threading.Lock()
_last_call: dict[str, float] = {}
_held_until: dict[str, float] = {}
_in_use: dict[str, threading.Lock] = {}


def host_of(url: str | httpx.URL) -> str:
    """Give the host, with its port if that is unusual. It holds no key, so errors may name it."""
    return httpx.URL(url).netloc.decode("ascii")


def is_own(link: str | httpx.URL, own: Iterable[str | httpx.URL]) -> bool:
    """Say whether a link stays on one of these hosts, give or take `www.`, and keeps its TLS."""
    try:
        to = httpx.URL(link)
    except httpx.InvalidURL:
        return False
    return any(
        host_of(to).removeprefix("www.") == host_of(home).removeprefix("www.")
        and to.scheme in ("https", home.scheme)
        for home in map(httpx.URL, own)
    )


def hold(host: str, seconds: float) -> None:
    """Keep every client off a host that asked for a pause."""
    with _lock:
        _held_until[host] = max(_held_until.get(host, -math.inf), time.monotonic() + seconds)


@asynccontextmanager
async def alone(host: str) -> AsyncIterator[None]:
    """Wait until no one else is alone with this host, and keep them waiting meanwhile."""
    in_use = _in_use.setdefault(host, threading.Lock())
    while not in_use.acquire(blocking=False):
        await asyncio.sleep(_LOOK_SECONDS)
    try:
        yield
    finally:
        in_use.release()


async def take_turn(host: str, gap_seconds: float) -> None:
    """Wait until the host may be called. Fail if it has asked for a long pause."""
    while True:
        with _lock:
            now = time.monotonic()
            held = _held_until.get(host, -math.inf) - now
            wait = max(held, _last_call.get(host, -math.inf) + gap_seconds - now)
            if wait <= 0:
                _last_call[host] = now
                return
        if held > LONGEST_WAIT_SECONDS:
            raise SourceFailed(
                f"{host} asked to be left alone for {math.ceil(held / 60)} more minutes. Try then."
            )
        await asyncio.sleep(wait)
