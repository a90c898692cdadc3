"""The pages as an application of their own, which shares a port with the API and nothing else."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agents.errors import BadInput, Forbidden, HomeZeroError, NotFound, TooFast
from brain.db.protocol import DatabaseError
from console.http.errors import Recorded
from console.http.limits import BodyLimits
from console.http.service import Service
from console.web import about, homes, joining, pages, rendering, taps
from console.web.visit import Forged, SignedOut, typed_text

ROUTERS = (joining.router, pages.router, homes.router, about.router, taps.router)
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' https:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Robots-Tag": "noindex",
}
_TRY_AGAIN = "Something went wrong on our side. Please try again in a moment."


def _first_step(path: str) -> str:
    return path.removeprefix("/").partition("/")[0]


_OURS = {"static"} | {
    _first_step(getattr(route, "path", "")) for router in ROUTERS for route in router.routes
}


def _explain(error: Exception) -> tuple[int, str, str]:
    """Give a failure's status, heading and sentence. Only bad input is told in its own words."""
    if isinstance(error, SignedOut):
        return 401, "You’re not signed in", joining.HOW_TO_GET_IN
    if isinstance(error, Forged | Forbidden):
        return 403, "That wasn’t sent", "That page was out of date. Reload it, and try again."
    if isinstance(error, TooFast):
        return 429, "One moment", str(error)
    if isinstance(error, NotFound | HTTPException | RequestValidationError):
        return 404, "We couldn’t find that", "It may be gone, or the link may be incomplete."
    if isinstance(error, BadInput):
        return 422, "That didn’t go through", str(error)
    return 503, "That didn’t go through", _TRY_AGAIN


async def _problem(request: Request, error: Exception) -> Response:
    status, heading, sentence = _explain(error)
    if isinstance(error, HomeZeroError | DatabaseError) and status == 503:
        request.state.error = str(error)  # for the log, since it can name the server's files
    return rendering.render(
        "problem",
        status,
        heading=heading,
        sentence=sentence,
        typed=None if isinstance(error, Forged) else typed_text(request),
        signed_in=status != 401,
    )


def _create(service: Service) -> ASGIApp:
    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.service = service
    for router in ROUTERS:
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=rendering.STATIC))
    for kind in (HomeZeroError, DatabaseError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _problem)
    return Recorded(BodyLimits(app, service.fleet), service)


def with_pages(api: FastAPI) -> ASGIApp:
    """Answer for the pages' paths, ahead of the API and its open CORS, and pass on the rest."""
    pages = _create(api.state.service)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        step = _first_step(scope.get("path", ""))
        if scope["type"] != "http" or step not in _OURS:
            return await api(scope, receive, send)

        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if step == "static" and message["status"] < 400:
                    # Its address changes with its content.
                    headers["Cache-Control"] = "max-age=31536000, immutable"
            await send(message)

        return await pages(scope, receive, guarded)

    return app
