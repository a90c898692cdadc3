"""What a route is given: the service that it belongs to, and the caller that its token stands for."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from agents.fleet.action import Caller
from agents.fleet.actions import access
from agents.fleet.credentials import Credential
from agents.fleet.fleet import Fleet


@dataclass
class Service:
    fleet: Fleet
    stop: asyncio.Event
    streams: int = 0
    answered: Counter[tuple[str, int]] = field(default_factory=Counter)  # by route and status


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


TheService = Annotated[Service, Depends(_service)]
_Bearer = Annotated[
    HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False, scheme_name="token"))
]


async def _credential(request: Request, service: TheService, bearer: _Bearer) -> Credential:
    found = (
        await access.authenticate(service.fleet, "token", bearer.credentials) if bearer else None
    )
    if not found:
        why = (
            "That token is unknown, or was revoked."
            if bearer
            else "Send a token, as `Authorization: Bearer TOKEN`."
        )
        raise HTTPException(
            401, f"{why} `homezero token new` makes one.", {"WWW-Authenticate": "Bearer"}
        )
    request.state.credential = found
    return found


TheCredential = Annotated[Credential, Depends(_credential)]


async def _caller(service: TheService, credential: TheCredential) -> Caller:
    return Caller.holding(credential, service.fleet)


TheCaller = Annotated[Caller, Depends(_caller)]
