"""A database on sqld or Turso, through the HTTP pipeline API. Each call is one round trip."""

import asyncio
import base64
import functools
import json
import math
import re
import ssl
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs, urlsplit

import httpx

from brain.db.protocol import (
    Args,
    DatabaseError,
    NotSent,
    Row,
    Statement,
    Unreachable,
    Value,
    error_type,
)
from brain.db.remote import RemoteDatabase

Json = dict[str, Any]
TIMEOUT_SECONDS = 30.0
# sqld serves 128 connections in all, and refuses the rest, so one busy database must not take them.
IN_FLIGHT = 8


@dataclass(frozen=True)
class Server:
    """Where a remote database is, and how to speak of it without giving away its token."""

    name: str
    url: str
    headers: dict[str, str]
    loopback: bool
    token: str = field(repr=False)

    @classmethod
    def at(cls, address: str, token: str | None) -> "Server":
        try:
            parts = urlsplit(address)
            hostname = parts.hostname or ""
            port = f":{parts.port}" if parts.port else ""
        except ValueError:
            hostname = ""
        if not hostname:
            raise DatabaseError(
                "A database address has a bad host or port. Write it as libsql://HOST or with :PORT."
            )
        host = parts.netloc.rpartition("@")[2]
        path = parts.path.rstrip("/")
        name = f"{parts.scheme}://{host}{path}"
        token = (token or parse_qs(parts.query).get("authToken", [""])[0]).strip()
        if not re.fullmatch("[!-~]*", token):
            raise DatabaseError(
                f"{name}: the token has a space or a stray character in it. Check LIBSQL_AUTH_TOKEN."
            )
        scheme = "https" if parts.scheme == "libsql" else parts.scheme
        # sqld picks a namespace by the Host header, and many resolvers do not know NAME.localhost.
        if hostname.endswith(".localhost"):
            return cls(name, f"{scheme}://127.0.0.1{port}{path}", {"Host": host}, True, token)
        return cls(
            name,
            f"{scheme}://{host}{path}",
            {},
            hostname in ("localhost", "127.0.0.1", "::1"),
            token,
        )

    def says(self, words: str) -> str:
        return f"{self.name}: {words.replace(self.token, '[token]') if self.token else words}"

    def refused(self) -> DatabaseError:
        problem = "refused the token" if self.token else "wants a token"
        return DatabaseError(
            f"{self.name}: the server {problem}. Set LIBSQL_AUTH_TOKEN to a current one."
        )

    def unreached(self, error: Exception) -> NotSent:
        return NotSent(
            self.says(
                f"could not connect ({_why(error)}). Check the address, and that the server is up."
            )
        )

    def lost(self, error: Exception) -> Unreachable:
        return Unreachable(
            self.says(f"no reply came ({_why(error)}). Check the server and the network.")
        )

    def answered(self, status: int, text: str) -> DatabaseError:
        if status in (401, 403):
            return self.refused()
        words = self.says(f"the server answered {status} {' '.join(text.split())}")[:400].strip()
        if status >= 500 or status in (408, 429):
            return Unreachable(f"{words}. Try again later.")
        return DatabaseError(f"{words}. Check the address, and that the database exists.")

    def failed(self, code: str | None, message: str) -> Exception:
        if code == "BLOCKED":
            message += ". The server has blocked this database: check its plan's quota."
        if (code or "").startswith("SQLITE_BUSY"):
            return NotSent(self.says(message))
        return error_type(message)(self.says(message))


def portable(value: Value) -> Value:
    """Give the value as `sqlite3` would bind it, where JSON can carry that."""
    if isinstance(value, float):
        if math.isinf(value):
            raise DatabaseError("A remote database cannot store an infinite number.")
        return None if math.isnan(value) else value
    if isinstance(value, int):
        if not -(2**63) <= value < 2**63:
            raise DatabaseError("A database cannot store an integer of more than 64 bits.")
        return int(value)
    return value


class HttpDatabase(RemoteDatabase):
    def __init__(
        self, address: str, token: str | None = None, *, timeout: float = TIMEOUT_SECONDS
    ) -> None:
        self._server = Server.at(address, token)
        super().__init__(address, self._server.name)
        self._timeout = timeout
        self._turns = asyncio.Semaphore(IN_FLIGHT)
        self._client: httpx.AsyncClient | None = None

    async def _send_one(self, sql: str, args: Args) -> list[Row]:
        body = _pipeline({"type": "execute", "stmt": _statement(sql, args, want_rows=True)})
        result = await self._send(body)
        names = [column["name"] for column in result["cols"]]
        return [dict(zip(names, map(_decode, row), strict=True)) for row in result["rows"]]

    async def _send_all(self, statements: Sequence[Statement]) -> None:
        # The server carries on past a failed step, so each one is made to depend on the one before.
        steps: list[Json] = [{"stmt": _statement("BEGIN IMMEDIATE")}]
        for sql, args in [*statements, ("COMMIT", ())]:
            steps.append(
                {"stmt": _statement(sql, args), "condition": {"type": "ok", "step": len(steps) - 1}}
            )
        uncommitted = {"type": "not", "cond": {"type": "ok", "step": len(steps) - 1}}
        steps.append({"stmt": _statement("ROLLBACK"), "condition": uncommitted})
        body = _pipeline({"type": "batch", "batch": {"steps": steps}})
        await self._send(body)

    async def close(self) -> None:
        client = self._client
        self._client = None
        if client:
            await client.aclose()

    async def _send(self, body: bytes) -> Json:
        server = self._server
        try:
            async with self._turns:
                response = await self._open().post(f"{server.url}/v2/pipeline", content=body)
        except (
            httpx.ConnectError,
            httpx.ConnectTimeout,
            httpx.ProxyError,
            httpx.InvalidURL,
        ) as error:
            raise server.unreached(error) from None
        except httpx.HTTPError as error:
            raise server.lost(error) from None
        if response.status_code != 200:
            raise server.answered(response.status_code, response.text)
        try:
            outcome = response.json()["results"][0]
            result: Json = {} if outcome["type"] == "error" else outcome["response"]["result"]
            failure = outcome.get("error") or next(
                filter(None, result.get("step_errors", ())), None
            )
        except (ValueError, LookupError, TypeError):
            raise Unreachable(
                server.says("the reply is not from a libSQL server. Check the address.")
            ) from None
        if failure:
            raise server.failed(failure.get("code"), failure["message"])
        return result

    def _open(self) -> httpx.AsyncClient:
        if self._client is None:
            server = self._server
            bearer = {"Authorization": f"Bearer {server.token}"} if server.token else {}
            self._client = httpx.AsyncClient(
                headers={"Content-Type": "application/json", **server.headers, **bearer},
                timeout=httpx.Timeout(self._timeout, connect=min(self._timeout, 5)),
                verify=_certificates(),
                trust_env=not server.loopback,  # a proxy's loopback is not ours
            )
        return self._client


@functools.cache
def _certificates() -> ssl.SSLContext:
    # Loading them costs more than a round trip, and a fleet opens a database for every run.
    return httpx.create_ssl_context()


def _why(error: Exception) -> str:
    return str(error).rstrip(".") or type(error).__name__


def _pipeline(request: Json) -> bytes:
    body = {"baton": None, "requests": [request, {"type": "close"}]}
    return json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()


def _statement(sql: str, args: Args = (), *, want_rows: bool = False) -> Json:
    return {
        "sql": sql,
        "args": [_encode(portable(value)) for value in args],
        "want_rows": want_rows,
    }


def _encode(value: Value) -> Json:
    if value is None:
        return {"type": "null"}
    if isinstance(value, str):
        return {"type": "text", "value": value}
    if isinstance(value, int):
        return {"type": "integer", "value": str(value)}
    if isinstance(value, float):
        return {"type": "float", "value": value}
    if isinstance(value, bytes | bytearray | memoryview):
        return {"type": "blob", "base64": base64.b64encode(value).decode()}
    raise DatabaseError(f"A database cannot store a {type(value).__name__}.")


def _decode(cell: Json) -> Value:
    if cell["type"] == "blob":
        return base64.b64decode(cell["base64"] + "==")  # the server may leave off the padding
    if cell.get("value") is None:
        return None
    if cell["type"] == "integer":
        return int(cell["value"])
    return float(cell["value"]) if cell["type"] == "float" else str(cell["value"])
