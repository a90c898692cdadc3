"""A household's signals, and the events that they become."""

import hashlib
import uuid
from dataclasses import dataclass, replace
from typing import Any

from agents.advisor.household import questions
from agents.advisor.household.search import Change, describe
from agents.advisor.statements import shelving
from agents.board import asking, fields, phrases
from agents.board.entry import Entry
from agents.errors import BadInput
from brain import events
from brain.events import Event
from brain.serialize import to_stored
from brain.wiki.text import clip, printable
from brain.yearnings import Yearning

BUYER = "buyer"  # the origin of a household's own events
HOUSEHOLD = "household"  # who sent a signal that has no name
ABOUT_A_HOME = {
    "up": "Thumbs up on",
    "down": "Thumbs down on",
    "view": "Viewed",
    "save": "Saved",
    "zero": "Zeroed in on",
    "unsave": "Unsaved",
    "note": "Note on",
    "stage": "Moved",
}
TYPES = ("say", "answer", *ABOUT_A_HOME, "retract", "wrong")
CHANGE = "limits"  # the type of an event that changes the search
STAGES = {"to_view": "To view", "viewed": "Viewed", "offered": "Offered", "out": "Out"}
OWN_PREFIX = "own-"  # begins the listing of a home that was added by hand
REACT_CURSOR = "cursor:react"
MAX_TEXT_CHARS = 4000
PHOTOS_KEPT = 8


@dataclass(frozen=True)
class Signal:
    type: str
    listing: str | None = None  # an id, address or URL
    text: str | None = None
    yearning: str | None = None
    at: str | None = None
    id: str | None = None  # a signal that is sent again with the same id counts once
    by: str | None = None  # the person who sent it
    reasons: tuple[str, ...] = ()  # for a thumb or a save: the fields that decided it
    event: int | None = None  # for `retract`: the event to take back


@dataclass(frozen=True, kw_only=True)
class SignalDetails(events.Details):
    """The data of a household's event."""

    by: str | None = None
    entry: dict[str, Any] | None = None  # the home as they saw it
    reasons: tuple[str, ...] | None = None
    stage: str | None = None
    yearning: str | None = None
    choice: str | None = None
    retracts: int | None = None
    belief: str | None = None  # the key of what they say is wrong
    asks: bool | None = None  # its words ask something, and so are no note on the home
    in_passing: bool | None = None  # its words name the home, rather than being written on it
    change: Change | None = None
    limits: dict[str, Any] | None = None  # a change, as format 1 stored it


def home_page(home: Entry) -> str:
    return f"wiki/home/{phrases.home_slug(home.listing, home.address)}.md"


def is_own(listing: str) -> bool:
    return listing.startswith(OWN_PREFIX)


def snapshot(home: Entry, photos: int = PHOTOS_KEPT) -> dict[str, Any]:
    """Copy a home without its description, so that no stranger's text is filed as the buyer's."""
    stored = to_stored(replace(home, description=None, photos=home.photos[:photos]))
    return {name: value for name, value in stored.items() if value not in (None, [])}


def checked_text(text: str | None) -> str:
    size = len(text or "")
    if size > MAX_TEXT_CHARS:
        raise BadInput(
            f"A message has {MAX_TEXT_CHARS:,} characters at most, not {size:,}. Split it."
        )
    return printable(text or "").strip()


def is_free_text(event: Event) -> bool:
    """Say whether an event holds words that the household typed, rather than a tap or a choice."""
    if event.origin != BUYER or event.type in (CHANGE, "retract", "wrong"):
        return False
    return bool(event.words) and not event.read(SignalDetails).choice


def draws_attention(event: Event) -> bool:
    """Say whether the market should learn that this event's home was looked at."""
    if not event.subject or is_own(event.subject):
        return False
    return shows_interest(event.type, event.read(SignalDetails))


def shows_interest(type: str, details: SignalDetails) -> bool:
    return type in ("view", "save", "zero", "stage") or bool(details.asks)


def to_event(
    signal: Signal,
    at: str,
    home: Entry | None,
    yearning: Yearning | None,
    taken_back: Event | None = None,
) -> Event:
    """Make the event for a signal that has been checked."""
    text = (signal.text or "").strip()
    details = SignalDetails(
        id=signal.id or None, words=text or None, by=signal.by, reasons=signal.reasons or None
    )
    if home:
        details = replace(details, entry=snapshot(home, photos=0), page=home_page(home))

    if signal.type == "stage" and home:
        details = replace(details, words=None, stage=text)
        text = f"Moved {home.title} to “{STAGES[text]}”."
    elif signal.type in ABOUT_A_HOME and home:
        reasons = ", ".join(fields.lowered(fields.field(name).label) for name in signal.reasons)
        because = f" (because of the {reasons})" if reasons else ""
        ending = f": {text}" if text else "."
        text = f"{ABOUT_A_HOME[signal.type]} {home.title}{because}{ending}"
    elif signal.type == "answer" and yearning:
        question = questions.of(yearning)
        picked = questions.choice(question, text)
        page = questions.page(yearning.key)
        details = replace(
            details, yearning=yearning.key, choice=picked, words=picked or text, page=page
        )
        text = f"{question.text} {picked or text}"
    elif signal.type == "wrong":
        details = replace(details, words=None, belief=text)
        text = f"Said that this belief is wrong: {text}"
    elif taken_back:
        # It counts as their word, since only a later word of theirs retires a claim made of words.
        text = f"Took back: {clip(taken_back.text, 200)}"
        details = replace(details, words=text, retracts=taken_back.id, page=taken_back.page)
    elif signal.type == "say":
        is_an_order = bool(home and shelving.order_for(text, home))
        details = replace(
            details,
            asks=asking.is_question(text) or is_an_order or None,
            in_passing=bool(home and not signal.listing) or None,
        )

    key = uuid.uuid4().hex
    if signal.id:
        key = hashlib.sha256(signal.id.encode(errors="replace")).hexdigest()[:32]
    subject = home.listing if home else None
    return Event(f"signal:{key}", at, signal.type, BUYER, text, subject, events.details(details))


def change_event(key: str, at: str, change: Change, by: str | None = None) -> Event:
    text = describe(change)
    details = SignalDetails(words=text, change=change, by=by)
    return Event(key, at, CHANGE, BUYER, text, data=events.details(details))
