"""A database on sqld, over a WebSocket, through the optional `libsql-client`.

That library is archived and pinned, which makes it safe to reach into where it has no public way.
"""

import asyncio
import contextlib
import functools
from collections.abc import Callable, Sequence
from typing import Any

from brain.db.http import IN_FLIGHT, TIMEOUT_SECONDS, Server, portable
from brain.db.protocol import Args, DatabaseError, Row, Statement, Unreachable
from brain.db.remote import RemoteDatabase

CONNECTION_CODES = ("HRANA_", "CLIENT_CLOSED", "STREAM_CLOSED")
CLOSE_SECONDS = 1


class WebSocketDatabase(RemoteDatabase):
    def __init__(
        self, address: str, token: str | None = None, *, timeout: float = TIMEOUT_SECONDS
    ) -> None:
        self._server = Server.at(address, token)
        super().__init__(address, self._server.name)
        self._timeout = timeout
        self._turns = asyncio.Semaphore(IN_FLIGHT)
        self._client: Any = None
        try:
            import libsql_client
        except ImportError:
            remedy = "Install it with `pip install 'homezero[ws]'`, or use the server's http:// or https:// address."
            raise DatabaseError(
                self._server.says(f"a WebSocket address needs the `ws` extra. {remedy}")
            ) from None
        self._library = libsql_client

    async def _send_one(self, sql: str, args: Args) -> list[Row]:
        [result] = await self._send([(sql, args)])
        return [dict(zip(result.columns, row.astuple(), strict=True)) for row in result.rows]

    async def _send_all(self, statements: Sequence[Statement]) -> None:
        await self._send(statements)

    async def close(self) -> None:
        await self._discard(self._client)

    async def _send(self, statements: Sequence[Statement]) -> list[Any]:
        import aiohttp

        server = self._server
        bound = [(sql, [portable(value) for value in args]) for sql, args in statements]
        async with self._turns:
            if self._client and self._client._conn.exception:
                await self._discard(self._client)
            client = self._open()
            broke: Callable[[Exception], Unreachable] = server.unreached
            try:
                async with asyncio.timeout(self._timeout):
                    # A server that refuses the token hangs up, and a request sent too early would hide why.
                    # The client records a refusal one turn of the loop after it ends the wait.
                    await client._conn.wait_connected()
                    await asyncio.sleep(0)
                    await client._conn.wait_connected()
                    broke = server.lost
                    # The client logs an error for each reply to a cancelled call, so its calls run to their end.
                    call: asyncio.Task[list[Any]] = asyncio.create_task(client.batch(bound))
                    call.add_done_callback(lambda done: done.cancelled() or done.exception())
                    return await asyncio.shield(call)
            except self._library.LibsqlError as error:
                if error.code.startswith("AUTH_") or error.explanation.startswith(
                    "Authentication failed"
                ):
                    raise server.refused() from None
                if error.code.startswith(CONNECTION_CODES):
                    raise broke(error) from None
                raise server.failed(error.code, error.explanation) from None
            except aiohttp.WSServerHandshakeError as error:
                raise server.answered(
                    error.status, "to a WebSocket; its http(s):// address may work"
                ) from None
            except (aiohttp.ClientError, aiohttp.WebSocketError, OSError) as error:
                await self._discard(client)
                raise broke(error) from None

    async def _discard(self, client: Any) -> None:
        if client and client is self._client:
            self._client = None
            try:
                # A dead peer never answers the closing handshake.
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(client.close(), min(self._timeout, CLOSE_SECONDS))
            finally:
                await client._session.close()

    def _open(self) -> Any:
        if self._client is None:
            server = self._server
            self._client = self._library.create_client(server.url, auth_token=server.token or None)
            # The client has no setting for either: without them it cannot name a namespace on localhost, and
            # hangs up on a result over 4 MB. It has not dialled yet, as nothing was awaited.
            session = self._client._session
            session.ws_connect = functools.partial(
                session.ws_connect, headers=server.headers, max_msg_size=0
            )
        return self._client
