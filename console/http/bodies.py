"""What requests and replies hold. Front ends depend on these: add freely, and rename nothing."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from agents.advisor.household.signals import MAX_TEXT_CHARS
from agents.fleet.action import Role
from brain.events import Event

MAX_SIGNALS = 1000
ONE = "one signal"
MANY = "many signals"


class Problem(BaseModel):
    error: str = Field(description="A sentence that names the cause and the remedy")


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class Identity(BaseModel):
    label: str
    role: Role
    agent: str | None = Field(description="A buyer's advisor")


class Signal(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    type: Literal[
        "say", "answer", "up", "down", "view", "save", "zero",
        "unsave", "note", "stage", "retract", "wrong",
    ]  # fmt: skip
    listing: str | None = Field(None, max_length=2000, description="An id, address or URL")
    text: str | None = Field(
        None, max_length=MAX_TEXT_CHARS, description="For an answer, a choice or its number"
    )
    yearning: str | None = Field(
        None, max_length=100, description="The question answered; by default the card's"
    )
    at: str | None = Field(
        None, max_length=40, description="When it happened, in ISO 8601; by default now"
    )
    id: str | None = Field(
        None, max_length=200, description="A signal that is sent again with its id counts once"
    )
    by: str | None = Field(None, description="The person who sent it; by default the household")
    reasons: tuple[str, ...] = Field((), max_length=30, description="Fields that decided a thumb")
    event: int | None = Field(None, description="For retract, the event to take back")


Signals = Annotated[
    Annotated[Signal, Tag(ONE)] | Annotated[list[Signal], Field(max_length=MAX_SIGNALS), Tag(MANY)],
    Discriminator(lambda body: MANY if isinstance(body, list) else ONE),
]


class Accepted(BaseModel):
    accepted: int = Field(description="How many were new")


@dataclass(frozen=True)
class EventPage:
    events: list[Event]
    next_offset: int


class Woken(BaseModel):
    agent: str
    summary: str = Field(description="What it said on waking")
