"""Who is asking for a page, and whether a form that they send is really theirs."""

import hashlib
import hmac
import secrets
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import ImmutableMultiDict

from agents.errors import HomeZeroError
from agents.fleet.action import Caller
from agents.fleet.actions import invitations
from console.http.service import TheService

Form = ImmutableMultiDict[str, str]


class SignedOut(HomeZeroError):
    """The request has no cookie, or one that was revoked."""


class Forged(HomeZeroError):
    """A form did not come from one of our pages in this browser."""


@dataclass(frozen=True)
class Cookie:
    """One of our cookies, as this request's connection calls for it."""

    name: str
    secure: bool

    @classmethod
    def of(cls, request: Request, purpose: str = "homezero") -> "Cookie":
        public_url = request.app.state.service.fleet.config.http.public_url
        if request.url.scheme == "https" or public_url.startswith("https:"):
            # The prefix stops a neighboring subdomain from planting a cookie of its own.
            return cls(f"__Host-{purpose}", secure=True)
        return cls(purpose, secure=False)


@dataclass(frozen=True)
class Visit:
    request: Request
    caller: Caller
    advisor: str  # by id, and only ever from the cookie
    person: str
    cookie: str


def form_token(cookie: str, nonce: str | None = None) -> str:
    """Make the hidden value that a page's forms carry. Only the cookie's holder can make one."""
    nonce = nonce or secrets.token_urlsafe(9)
    signature = hmac.digest(cookie.encode(), nonce.encode(), "sha256").hex()[:24]
    return f"{nonce}.{signature}"


async def read_form(request: Request) -> Form:
    sent = await request.form(max_files=0)
    form = Form([(name, value) for name, value in sent.multi_items() if isinstance(value, str)])
    request.state.form = form
    return form


def check_form(request: Request, form: Form, cookie: str) -> None:
    """Refuse a form that another site sent, or whose token was not made with this cookie."""
    token = form.get("token", "")
    expected = form_token(cookie, token.partition(".")[0])
    is_signed = bool(cookie) and hmac.compare_digest(token.encode(), expected.encode())
    if not is_signed or is_from_elsewhere(request):
        raise Forged


def is_from_elsewhere(request: Request) -> bool:
    return request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")


def typed_text(request: Request) -> str | None:
    """Give the message or note that a failed request held, so that it can be handed back."""
    form: Form | None = getattr(request.state, "form", None)
    return form.get("text") if form and form.get("type") in ("say", "note") else None


async def find_visit(request: Request, service: TheService) -> Visit | None:
    cookie = request.cookies.get(Cookie.of(request).name, "")
    guest = await invitations.guest(service.fleet, cookie) if cookie else None
    if not guest:
        return None
    request.state.credential = guest
    assert guest.household and guest.person
    return Visit(
        request, Caller.holding(guest, service.fleet), guest.household, guest.person, cookie
    )


MaybeVisit = Annotated[Visit | None, Depends(find_visit)]


async def _visit(visit: MaybeVisit) -> Visit:
    if not visit:
        raise SignedOut
    return visit


TheVisit = Annotated[Visit, Depends(_visit)]


@dataclass(frozen=True)
class Post:
    """A form that was sent, and has passed the check against forgery."""

    visit: Visit
    form: Form

    def text(self, name: str) -> str:
        return self.form.get(name, "").strip()

    @property
    def id(self) -> str:
        """The same for the same form sent twice from one page, so a double tap counts once."""
        sent = (self.visit.request.url.path, self.form.multi_items())
        return "page:" + hashlib.sha256(ascii(sent).encode()).hexdigest()


async def _post(request: Request, visit: MaybeVisit) -> Post:
    form = await read_form(request)
    if is_from_elsewhere(request):
        raise Forged
    if not visit:
        raise SignedOut
    check_form(request, form, visit.cookie)
    return Post(visit, form)


ThePost = Annotated[Post, Depends(_post)]
