"""Which host an address belongs to, and whose turn it is to call that host."""

import asyncio
import math
import threading
import time
from collections.abc import Iterable

import httpx

from connectors.errors import SourceFailed

LONGEST_WAIT_SECONDS = 120

# Shared by every Client in the process, whichever thread or event loop it runs on.
_lock = threading.Lock()
_last_call: dict[str, float] = {}
_held_until: dict[str, float] = {}


def host_of(url: str | httpx.URL) -> str:
    """The host, with its port unless that is the scheme's usual one. It never holds a key, so errors may name it."""
    return httpx.URL(url).netloc.decode("ascii")


def is_own(link: str | httpx.URL, own: Iterable[str | httpx.URL]) -> bool:
    """Whether a link stays on the host of one of the `own` addresses, give or take `www.`, without dropping TLS."""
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


async def take_turn(host: str, gap_seconds: float) -> None:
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
