"""What requests and replies hold. Front ends depend on these: add freely, and rename nothing."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from agents.advisor.signals import MAX_TEXT_CHARS
from agents.fleet.action import Role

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

    type: Literal["say", "answer", "up", "down", "view", "save", "zero"]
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


Signals = Annotated[
    Annotated[Signal, Tag(ONE)] | Annotated[list[Signal], Field(max_length=MAX_SIGNALS), Tag(MANY)],
    Discriminator(lambda body: MANY if isinstance(body, list) else ONE),
]


class Accepted(BaseModel):
    accepted: int = Field(description="How many were new")


class Event(BaseModel):
    event: int = Field(description="Its offset")
    id: str = Field(description="The id that a signal was sent with, or else the event's own key")
    at: str
    type: str
    origin: str
    subject: str | None
    text: str


class Events(BaseModel):
    events: list[Event]
    next_offset: int


class Run(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    run: int
    agent: str
    beat: str
    slot: str | None
    by: str
    outcome: str = Field(description="queued, running, ok, failed, refused or stopped")
    summary: str | None


class Woken(BaseModel):
    agent: str
    summary: str = Field(description="What it said on waking")


class _Published(BaseModel):
    """Whatever else an agent has published passes through, so a reply holds all that `homezero board` prints."""

    model_config = ConfigDict(extra="allow")


class Card(_Published):
    listing: str
    title: str
    url: str | None = None
    ask: int | float | None = None
    area: str | None = None
    body: str
    simulated: bool = False


class HouseholdCard(Card):
    brought_at: str
    yearning: str
    question: str
    choices: list[str]
    reaction: Literal["up", "down", "save"] | None
    saved: bool
    zeroed: bool


class MarketCard(Card):
    status: str
    estimate: int | float | None = None
    low: int | float | None = None
    high: int | float | None = None


class ValueFactor(_Published):
    label: str
    dollars: int | float


class Briefing(_Published):
    listing: str
    title: str
    verdict: str
    valueFactors: list[ValueFactor]
    deepDive: str


class Message(_Published):
    event: int
    at: str
    sender: Literal["advisor", "buyer"] = Field(alias="from")
    text: str


class Learning(_Published):
    key: str
    prompt: str
    confidence: float
    answer: str | None


class AdvisorBoard(_Published):
    agent: str
    cards: list[HouseholdCard]
    read: str | None
    brief: str | None
    messages: list[Message]
    learning: list[Learning]
    briefings: list[Briefing]


class MarketBoard(_Published):
    cards: list[MarketCard]
    briefings: list[Briefing]
    read: str | None
    tiles: Any = None
