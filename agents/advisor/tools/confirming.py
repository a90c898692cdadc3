"""A change that would leave no home, which waits until the household confirms it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from agents.advisor.household.search import Change
from brain.draft import Draft
from brain.serialize import from_json, to_stored

_STATE = "awaiting_confirmation"
DAYS_OPEN = 3  # after which a "yes" is surely to something else


@dataclass(frozen=True)
class Awaiting:
    event: int  # in which they asked for it
    change: Change
    question: str  # to ask them
    is_asked: bool  # a dream cannot ask, so the next morning does
    since: str  # when it was asked, or else held


async def awaiting(draft: Draft) -> Awaiting | None:
    stored = await draft.state(_STATE)
    if not stored:
        return None
    waiting = from_json(Awaiting, stored)
    age = datetime.fromisoformat(draft.at) - datetime.fromisoformat(waiting.since)
    return None if waiting.is_asked and age > timedelta(DAYS_OPEN) else waiting


def keep(draft: Draft, waiting: Awaiting | None) -> None:
    draft.set_state(_STATE, to_stored(waiting) if waiting else None)
