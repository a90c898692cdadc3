"""The one route for a tap, an answer, a note or a message. Each is a signal."""

from fastapi import APIRouter, Response

from agents.advisor import actions
from agents.advisor.household.signals import Signal
from agents.advisor.intake import BadSignal
from agents.errors import BadInput
from console.web.rendering import go_back, whole_number
from console.web.visit import ThePost

router = APIRouter()
_TYPED = ("say", "note")
# These show where they were made, and so need no receipt.
_SPEAK_FOR_THEMSELVES = ("note", "retract")


@router.post("/send")
async def send(post: ThePost) -> Response:
    visit = post.visit
    taken_back = whole_number(post.text("retract"))
    type = "retract" if taken_back else post.text("type")
    if type in _TYPED and not post.text("text"):
        raise BadInput("Write something first.")

    # A reason's button toggles it, so one that comes twice was on, and is now off.
    reasons = post.form.getlist("reason")
    signal = Signal(
        type,
        listing=post.text("listing") or None,
        text=post.text("text"),
        id=post.id,
        by=visit.person,
        reasons=tuple(reason for reason in reasons if reasons.count(reason) == 1),
        event=taken_back,
    )
    replacing = None if taken_back else whole_number(post.text("replacing"))
    try:
        event = await actions.send_one(visit.caller, visit.advisor, signal, replacing=replacing)
    except BadSignal:
        if type in _TYPED:
            raise
        # A button sends only what its page offered, and the refusal's own words are a program's.
        raise BadInput(
            "That has changed since this page was loaded. Reload it, and try again."
        ) from None
    if type == "say":  # even from a home's page, since that is where the reply will be
        return go_back(post, to="/chat#end")
    return go_back(post, None if type in _SPEAK_FOR_THEMSELVES else event)
