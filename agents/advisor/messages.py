"""The chat: what the household, its advisor and the operator wrote, and who wrote each."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

from agents.advisor.household import signals
from agents.advisor.household.signals import SignalDetails
from agents.advisor.results import Message
from brain import events
from brain.brain import Brain
from brain.draft import Draft
from brain.events import Event
from brain.wiki.text import clip

TOPIC = "message"
REPLY = "reply"
FROM_OPERATOR = "operator_reply"  # its own type, so that no dream reads it as evidence
OPERATOR = "operator"
SHOWN = 100
_FORMAT_1_CODE_REPLY = "I have filed your words exactly as you wrote them."
_IS_MESSAGE = """(
    type = 'operator_reply' OR (type = 'reply' AND key GLOB 'reply:*')
    OR (type IN ('say', 'answer', 'up', 'down', 'view', 'save', 'zero', 'unsave')
        AND json_type(data, '$.words') = 'text')
)"""


@dataclass(frozen=True, kw_only=True)
class ReplyDetails(events.Details):
    model: bool | None = None  # None in format 1
    undo: int | None = None
    needs_person: int | None = None  # the household's event that asked for one


def from_event(event: Event, retracted: Container[int] = ()) -> Message:
    sender: Literal["advisor", "buyer", "operator"]
    author: Literal["person", "model", "code", "operator"]
    said = event.read(SignalDetails)
    reply = event.read(ReplyDetails)
    if event.type == FROM_OPERATOR:
        sender = "operator"
        author = "operator"
    elif event.type == REPLY:
        sender = "advisor"
        is_old_model_reply = reply.model is None and not event.text.startswith(_FORMAT_1_CODE_REPLY)
        author = "model" if reply.model or is_old_model_reply else "code"
    else:
        sender = "buyer"
        author = "person"
    return Message(
        event=event.id,
        at=event.at,
        sender=sender,
        text=event.text,
        author=author,
        model=author == "model",
        by=said.by,
        listing=event.subject,
        title=said.entry["title"] if said.entry else None,
        undo=None if reply.undo is None or reply.undo in retracted else reply.undo,
        retracted=event.id in retracted,
    )


async def latest(brain: Brain, retracted: Container[int], limit: int = SHOWN) -> list[Message]:
    """Read the chat from the events, so that a message shows from the moment it is sent."""
    sql = f"SELECT * FROM events WHERE {_IS_MESSAGE} ORDER BY id DESC LIMIT ?"
    rows = await brain.db.query(sql, (limit,))
    return [from_event(events.from_row(row), retracted) for row in reversed(rows)]


async def keys(brain: Brain) -> list[str]:
    sql = f"SELECT key FROM events WHERE {_IS_MESSAGE} ORDER BY id DESC LIMIT ?"
    return [row["key"] for row in await brain.db.query(sql, (SHOWN,))]


def is_message(event: Event) -> bool:
    if event.type == FROM_OPERATOR:
        return True
    return event.type == "answer" or (event.type != "note" and signals.is_free_text(event))


def reply(draft: Draft, key: str, text: str, details: ReplyDetails) -> None:
    """Have the advisor write to its household. A second reply with the same key is ignored."""
    shown = clip(text, 2 * signals.MAX_TEXT_CHARS)
    draft.log(
        Event(f"reply:{key}", draft.at, REPLY, events.OWN, shown, data=events.details(details))
    )
    draft.publish(TOPIC, f"reply:{key}")


async def waiting_for_person(brain: Brain) -> Message | None:
    """Find the first message that asked for a person since the operator last replied."""
    sql = """SELECT json_extract(data, '$.needs_person') AS asked FROM events
        WHERE type = 'reply'
            AND asked > (SELECT coalesce(max(id), 0) FROM events WHERE type = 'operator_reply')
        ORDER BY id LIMIT 1"""
    rows = await brain.db.query(sql)
    found = await events.by_id(brain, (row["asked"] for row in rows))
    return next(map(from_event, found.values()), None)
