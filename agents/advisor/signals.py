"""A buyer's signals: how each becomes an event, and what the events add up to."""

import hashlib
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from agents.advisor import questions
from agents.board import phrases
from agents.board.entry import Entry
from agents.errors import BadInput
from agents.runtime.guard import BUYER
from brain.brain import Brain
from brain.events import Event
from brain.wiki.text import printable
from brain.yearnings import Yearning

ABOUT_A_HOME = {
    "up": "Thumbs up on",
    "down": "Thumbs down on",
    "view": "Viewed",
    "save": "Saved",
    "zero": "Zeroed in on",
}
TYPES = ("say", "answer", *ABOUT_A_HOME)
ATTENTION = ("view", "save", "zero")
REACT_CURSOR = "cursor:react"
MAX_TEXT_CHARS = 4000


@dataclass(frozen=True)
class Signal:
    type: str
    listing: str | None = None  # an id, address or URL
    text: str | None = None
    yearning: str | None = None
    at: str | None = None
    id: str | None = None  # a signal that is sent again with the same id counts once


@dataclass
class Mark:
    """Where a buyer stands on one home."""

    thumb: str | None = None
    event: int = 0
    at: str = ""
    saved: bool = False
    zeroed: bool = False
    viewed: bool = False

    @property
    def liked(self) -> bool | None:
        return self.thumb == "up" if self.thumb else (self.saved or None)


def home_page(home: Entry) -> str:
    return f"wiki/home/{phrases.home_slug(home.listing, home.address)}.md"


def snapshot(home: Entry) -> dict[str, object]:
    """The seller's description stays with the market, so that no stranger's text is filed as the buyer's."""
    return {
        name: value
        for name, value in asdict(home).items()
        if value is not None and name != "description"
    }


def to_event(signal: Signal, at: str, home: Entry | None, yearning: Yearning | None) -> Event:
    key = (
        hashlib.sha256(signal.id.encode(errors="replace")).hexdigest()[:32]
        if signal.id
        else uuid.uuid4().hex
    )
    text = (signal.text or "").strip()
    data = dict[str, object]()
    if signal.id:
        data["id"] = signal.id
    if text:
        data["words"] = text
    if home:
        data |= {"entry": snapshot(home), "page": home_page(home)}
    if signal.type in ABOUT_A_HOME and home:
        text = f"{ABOUT_A_HOME[signal.type]} {home.title}" + (f": {text}" if text else ".")
    elif signal.type == "answer" and yearning:
        question = questions.of(yearning)
        picked = questions.choice(question, text)
        data |= {
            "yearning": yearning.key,
            "choice": picked,
            "words": picked or text,
            "page": questions.page(yearning.key),
        }
        text = f"{question.text} {picked or text}"
    return Event(
        f"signal:{key}", at, signal.type, BUYER, text, home.listing if home else None, data
    )


async def marks(brain: Brain) -> Mapping[str, Mark]:
    sql = """SELECT subject, type, max(id) AS id, at FROM events WHERE type IN ('up', 'down', 'view', 'save', 'zero')
        GROUP BY subject, type ORDER BY id"""
    found: dict[str, Mark] = {}
    for row in await brain.db.query(sql):
        mark = found.setdefault(row["subject"], Mark())
        mark.viewed = True
        mark.zeroed |= row["type"] == "zero"
        if row["type"] in ("up", "down", "save"):
            mark.event = row["id"]
            mark.at = row["at"]
            mark.saved = row["type"] == "save" or (mark.saved and row["type"] == "up")
            mark.thumb = (
                row["type"] if row["type"] != "save" else "up" if mark.thumb == "up" else None
            )
    return found


def checked_text(text: str | None) -> str:
    if len(text or "") > MAX_TEXT_CHARS:
        raise BadInput(
            f"A message has {MAX_TEXT_CHARS:,} characters at most, not {len(text or ''):,}. Split it."
        )
    return printable(text or "").strip()
