"""The application: its routes, inside the layers that every request passes through."""

import asyncio
from importlib.metadata import version

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware

from agents.fleet.fleet import Fleet
from console.http import errors, events, households, metrics, routes
from console.http.bodies import Problem
from console.http.limits import BodyLimits
from console.http.service import Service

DESCRIPTION = """Send a token from `homezero token new` as `Authorization: Bearer TOKEN`.

An **operator** does everything. A **viewer** reads everything. A **buyer** has one household's board and signals."""


def create_app(fleet: Fleet, stop: asyncio.Event | None = None) -> FastAPI:
    """Live streams end when `stop` is set."""
    app = FastAPI(
        title="HomeZero",
        description=DESCRIPTION,
        version=version("homezero"),
        redoc_url=None,
        swagger_ui_oauth2_redirect_url=None,
        generate_unique_id_function=lambda route: route.name,
        responses={
            "4XX": {"model": Problem, "description": "Refused, and nothing was changed"},
            "5XX": {"model": Problem, "description": "Failed"},
        },
        # Its spans would carry exceptions' messages to any collector that the environment names.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.service = service = Service(fleet, stop or asyncio.Event())
    for router in (routes.router, households.router, events.router, metrics.router):
        app.include_router(router)
    errors.explain(app)
    app.add_middleware(BodyLimits, fleet=fleet)
    app.add_middleware(errors.Recorded, service=service)
    # Any origin may ask: the API reads no cookie, so a page can do only what a token that it already holds allows.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=["*"],
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization", "Last-Event-ID"],
        expose_headers=["X-Total-Count"],
    )
    return app
