"""Databases by address. Drivers load lazily, so a local command never imports an HTTP client."""

import os

from brain.db.protocol import Database


def is_url(address: str) -> bool:
    return address.startswith(("libsql://", "https://", "http://", "ws://", "wss://"))


def connect(
    address: str, *, token: str | None = None, create: bool = False, readonly: bool = False
) -> Database:
    """Nothing is opened until the first statement. Without `create`, a missing file is an error."""
    if not is_url(address):
        from brain.db.local import LocalDatabase

        return LocalDatabase(address.removeprefix("file:"), create=create, readonly=readonly)
    token = token or os.environ.get("LIBSQL_AUTH_TOKEN")
    if address.startswith("ws"):
        from brain.db.ws import WebSocketDatabase

        return WebSocketDatabase(address, token)
    from brain.db.http import HttpDatabase

    return HttpDatabase(address, token)
