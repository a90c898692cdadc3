"""Refusing a body that is too large, too deep or too slow, before anything parses it."""

import asyncio
import re
from dataclasses import dataclass
from itertools import accumulate

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agents.fleet.fleet import Fleet
from console.http.errors import problem

MAX_DEPTH = 16
BODY_SECONDS = 15
# Strings are matched whole, so that brackets in them do not count. The last quote is optional to keep this linear.
_NOT_NESTING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[^\[\]{}"]++', re.S)
_HANG_UP = {"Connection": "close"}  # or the server would go on reading what is left of the body


def _is_too_deep(body: bytes) -> bool:
    steps = (1 if bracket in b"[{" else -1 for bracket in _NOT_NESTING.sub(b"", body))
    return any(depth > MAX_DEPTH for depth in accumulate(steps))


@dataclass
class BodyLimits:
    """Starlette's own limit answers in plain text, knows no depth, and is fixed at start, where ours reloads."""

    app: ASGIApp
    fleet: Fleet

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        most = self.fleet.config.http.max_body_kb * 1024
        body = bytearray()
        declared = Headers(scope=scope).get("content-length", "")
        large = declared.isdecimal() and (len(declared) > 18 or int(declared) > most)
        more = True
        try:
            async with asyncio.timeout(BODY_SECONDS):
                while more and not large:
                    message = await receive()
                    if message["type"] != "http.request":
                        return None
                    body += message.get("body", b"")
                    large = len(body) > most
                    more = message.get("more_body", False)
        except TimeoutError:
            slow = problem(
                408,
                f"The body took over {BODY_SECONDS} seconds to arrive. Send it again.",
                _HANG_UP,
            )
            return await slow(scope, receive, send)
        if large:
            why = f"A body holds {most // 1024:,} KB at most (http.max_body_kb). Send fewer signals at a time."
            return await problem(413, why, _HANG_UP)(scope, receive, send)
        if _is_too_deep(bytes(body)):
            why = f"JSON may nest {MAX_DEPTH} deep at most. See /docs."
            return await problem(413, why)(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": bytes(body), "more_body": False}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self.app(scope, replay, send)
