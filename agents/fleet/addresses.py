"""Where households reach their pages: the configured address, or that of a running daemon."""

import ipaddress
import os
import platform
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from agents.fleet import leases
from agents.fleet.fleet import Fleet
from brain.db.protocol import DatabaseError

USUAL_PORT = 8080


def _url(host: str, port: int) -> str:
    if ipaddress.ip_address(host).is_unspecified:  # every address, and so none to link to
        host = platform.node()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@asynccontextmanager
async def announced(fleet: Fleet, host: str, port: int) -> AsyncIterator[None]:
    """Let other processes know that this one serves the pages, for as long as it does."""
    url = _url(host, port)
    row = (url, leases.new_id(), platform.node(), os.getpid())
    await fleet.db.write(
        "INSERT OR REPLACE INTO listeners VALUES (?, ?, ?, ?)", row, repeatable=True
    )
    try:
        yield
    finally:
        with suppress(DatabaseError):  # a row that is left names a process that has died
            await fleet.db.write("DELETE FROM listeners WHERE url = ?", (url,), repeatable=True)


async def listening(fleet: Fleet) -> str | None:
    """Give the address of the daemon that most lately began to serve the pages, if any does."""
    for row in await fleet.db.query("SELECT * FROM listeners ORDER BY rowid DESC"):
        if not leases.has_died(row["process"], row["machine"], row["pid"]):
            return str(row["url"])
    return None


async def public_url(fleet: Fleet) -> str | None:
    """Give the base of any link to the pages, with no slash at its end."""
    return fleet.config.http.public_url.rstrip("/") or await listening(fleet)
