"""A change that would leave no home, which waits until the household confirms it."""

from dataclasses import dataclass

from agents.advisor.household.search import Change
from brain.draft import Draft
from brain.serialize import from_json, to_stored

_STATE = "awaiting_confirmation"


@dataclass(frozen=True)
class Awaiting:
    event: int  # in which they asked for it
    change: Change
    question: str  # to ask them
    is_asked: bool  # a dream cannot ask, so the next morning does


async def awaiting(draft: Draft) -> Awaiting | None:
    stored = await draft.state(_STATE)
    return from_json(Awaiting, stored) if stored else None


def keep(draft: Draft, waiting: Awaiting | None) -> None:
    draft.set_state(_STATE, to_stored(waiting) if waiting else None)
