"""Getting in with an invitation, and signing out."""

import secrets

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from agents.fleet.actions import invitations
from console.http.service import TheService
from console.web.rendering import render
from console.web.visit import (
    Cookie,
    MaybeVisit,
    ThePost,
    Visit,
    check_form,
    form_token,
    read_form,
)

router = APIRouter()
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
JOINING = "homezero-joining"
HOW_TO_GET_IN = (
    "Open the link that you were sent. If you have used it already, or have been signed out, "
    "ask whoever invited you for a new one."
)
_ASK = "Ask whoever invited you for a new one."
_REFUSALS = {
    "used": (410, "This link has already been used", f"A link works once, on one device. {_ASK}"),
    "expired": (410, "This link has expired", f"A link is good for seven days. {_ASK}"),
    "revoked": (410, "This link has been revoked", f"It no longer lets anyone in. {_ASK}"),
    "unknown": (404, "This link isn’t valid", f"Part of it may be missing. {_ASK}"),
}


def _refusal(state: str, visit: Visit | None) -> Response:
    status, heading, sentence = _REFUSALS[state]
    if visit:
        sentence = "You’re still signed in on this device."
    return render(
        "problem", status, heading=heading, sentence=sentence, typed=None, signed_in=bool(visit)
    )


def _set(response: Response, cookie: Cookie, value: str, seconds: int | None) -> None:
    # Lax, since under Strict a link tapped in a chat app or a notification would arrive signed out.
    response.set_cookie(
        cookie.name, value, seconds, secure=cookie.secure, httponly=True, samesite="lax"
    )


@router.api_route("/join/{secret}", methods=["GET", "HEAD"])
async def welcome(
    request: Request, service: TheService, visit: MaybeVisit, secret: str
) -> Response:
    """Show the button. This uses nothing up, since chat apps fetch a link to preview it."""
    link = await invitations.look_up(service.fleet, secret)
    if link.state != "open":
        return _refusal(link.state, visit)
    cookie = Cookie.of(request, JOINING)
    browser = request.cookies.get(cookie.name) or secrets.token_urlsafe(32)
    replacing = visit.person if visit else None
    response = render("join", person=link.person, replacing=replacing, token=form_token(browser))
    _set(response, cookie, browser, None)
    return response


@router.post("/join/{secret}")
async def join(request: Request, service: TheService, visit: MaybeVisit, secret: str) -> Response:
    fleet = service.fleet
    browser = request.cookies.get(Cookie.of(request, JOINING).name, "")
    form = await read_form(request)
    if not browser and (state := (await invitations.look_up(fleet, secret)).state) != "open":
        return _refusal(state, visit)
    check_form(request, form, browser)
    token = await invitations.redeem(fleet, secret, browser)
    if not token:
        return _refusal((await invitations.look_up(fleet, secret)).state, visit)
    if visit and visit.cookie != token:
        await invitations.sign_out(fleet, visit.cookie)  # this browser is about to forget it
    response = RedirectResponse("/", 303)
    _set(response, Cookie.of(request), token, COOKIE_SECONDS)
    return response


@router.post("/leave")
async def leave(request: Request, post: ThePost) -> Response:
    await invitations.sign_out(post.visit.caller.fleet, post.visit.cookie)
    response = RedirectResponse("/", 303, {"Clear-Site-Data": '"storage"'})
    _set(response, Cookie.of(request), "", 0)
    return response
