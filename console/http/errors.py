"""Every failure as `{"error": sentence}` with its status code, and every request as a line in the log."""

import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agents.errors import BadInput, Forbidden, HomeZeroError, NotFound, TooFast
from agents.fleet.action import Caller, Role
from brain.db.protocol import DatabaseError
from brain.wiki.text import clip, printable
from console.http.bodies import MANY, ONE
from console.http.service import Service

log = logging.getLogger("homezero")
_NOT_JSON = "The body is not JSON. Send UTF-8 JSON, with `Content-Type: application/json`."
_SENTENCES = {
    400: _NOT_JSON,
    404: "There is no such route. /docs lists them.",
    405: "That route does not take this method. /docs says which it takes.",
}


def problem(status: int, sentence: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": printable(sentence)}, status, headers)


def explain(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> JSONResponse:
        return problem(
            error.status_code, _SENTENCES.get(error.status_code, error.detail), error.headers
        )

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        if first["type"] == "json_invalid" or isinstance(error.body, bytes):
            return problem(400, _NOT_JSON)
        steps = [
            f"[{step}]" if isinstance(step, int) else f".{step}"
            for step in first["loc"]
            if step not in (ONE, MANY)
        ]
        return problem(422, f"{clip(''.join(steps)[1:], 80)}: {first['msg']}. See /docs.")

    @app.exception_handler(HomeZeroError)
    @app.exception_handler(DatabaseError)
    async def failed(request: Request, error: Exception) -> JSONResponse:
        if isinstance(error, TooFast):
            return problem(429, str(error), {"Retry-After": str(error.retry_seconds)})
        for kind, status in ((Forbidden, 403), (NotFound, 404), (BadInput, 422)):
            if isinstance(error, kind):
                return problem(status, str(error))
        status = 503 if isinstance(error, DatabaseError) else 500
        credential = getattr(request.state, "credential", None)
        request.state.error = str(error)
        # The cause names the server's files and addresses, which are not for a buyer or a stranger.
        if credential is None or credential.role is Role.BUYER:
            return problem(
                503, "HomeZero cannot do that just now. Try again shortly; its log has the cause."
            )
        return problem(status, str(error))


@dataclass
class Recorded:
    """Logs and counts each request, by its route and never its URL or body. Also answers for a fault of our own."""

    app: ASGIApp
    service: Service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        began = time.monotonic()
        status = 0
        scope.setdefault("state", {})

        async def noting(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message)["Cache-Control"] = "no-store"
            await send(message)

        try:
            await self.app(scope, receive, noting)
        except Exception:
            log.error("a request failed", exc_info=True)
            if not status:
                failure = problem(500, "There was an internal error. The daemon's log says where.")
                await failure(scope, receive, noting)
        return self._record(scope, status, time.monotonic() - began)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        route = getattr(scope.get("route"), "path", "other")
        self.service.answered[route, status] += 1
        if status == 200 and route in ("/healthz", "/metrics"):  # asked every few seconds, forever
            return
        state = scope["state"]
        credential = state.get("credential")
        about = {
            "method": scope["method"][:10],
            "route": route,
            "status": status,
            "who": credential and Caller.holding(credential, self.service.fleet).name,
            "seconds": round(seconds, 3),
        }
        if "error" in state:
            about["error"] = state["error"]
        log.log(logging.ERROR if status >= 500 else logging.INFO, "request", extra={"about": about})
