"""Databases by address. Drivers load lazily, so a local command never imports an HTTP client."""

import os

from brain.db.protocol import Database


def is_url(address: str) -> bool:
    return address.startswith(("libsql://", "https://", "http://", "ws://", "wss://"))


def connect(
    address: str,
    *,
    token: str | None = None,
    create: bool = False,
    readonly: bool = False,
    large: bool = False,
) -> Database:
    """Nothing is opened until the first statement. Without `create`, a missing file is an error.

    A new file that is `large` is laid out for many long rows.
    """
    if not is_url(address):
        from brain.db.local import LocalDatabase

        path = address.removeprefix("file:")
        return LocalDatabase(path, create=create, readonly=readonly, large=large)
    token = token or os.environ.get("LIBSQL_AUTH_TOKEN")
    if address.startswith("ws"):
        from brain.db.ws import WebSocketDatabase

        return WebSocketDatabase(address, token)
    from brain.db.http import HttpDatabase

    return HttpDatabase(address, token)
