"""What a household is shown. Programs depend on these fields: add freely, and rename nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from agents.advisor.household import matching
from agents.advisor.household.signals import HOUSEHOLD
from agents.advisor.household.votes import Note
from agents.board.briefing import Briefing
from agents.board.financing import CashToClose, Financing, MonthlyCost
from agents.board.places import Place
from brain.serialize import named
from brain.wiki.text import count
from connectors.records import OpenHouse


@dataclass(frozen=True, kw_only=True)
class HomeSummary:
    """A home in a list."""

    listing: str
    title: str
    address: str | None
    status: str  # for_sale, unconfirmed, pending, sold or off_market
    ask: int | None
    monthly: int | None
    hoa: int | None  # 0 means that there is none, and None that it is not stated
    beds: float | None
    baths: float | None
    sqft: int | None
    year_built: int | None
    type: str | None
    area: str | None
    days_listed: int | None
    cut: int | None  # dollars off its first ask
    miles: Mapping[str, float | None]  # to each of their places, in a straight line
    photos: tuple[str, ...]
    url: str | None
    missing_from: str | None  # the date of a later download that should have held it
    simulated: bool
    reaction: str | None  # up, save or down, for the household as a whole
    saved: bool


@dataclass(frozen=True, slots=True)
class Detail:
    """One of a home's fields."""

    field: str
    label: str
    value: bool | int | float | str | None
    text: str  # such as "$1,452 a month", or "not stated"


@dataclass(frozen=True, slots=True)
class Undoable:
    """A standing vote, save or stage, with the event to retract to take it back."""

    type: str  # up, down, save or stage
    by: str
    event: int
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class HomeDetails(HomeSummary):
    """A home on the shortlist or in a comparison."""

    stage: str | None  # to_view, viewed, offered or out; None unless it is saved
    notes: tuple[Note, ...]
    votes: Mapping[str, str]  # up or down, by person; a vote with no name is under "household"
    signals: tuple[Undoable, ...]
    zeroed: bool
    own: bool  # it was added by hand
    details: tuple[Detail, ...]  # every field but the description
    cost: MonthlyCost | None
    cash: CashToClose | None = None  # None once it has sold
    open_houses: tuple[OpenHouse, ...]  # those still to come
    status_note: str | None  # such as "Not in the file of June 8, so it may be gone."
    sold_price: int | None  # only if it has sold
    estimate: int | None  # from comps
    likely: int | None  # what it will probably sell for, where the market has asks to go by
    fits: tuple[str, ...]
    misfits: tuple[str, ...]  # with every criterion that it misses or does not state
    price_note: str  # its ask against its comps, and its likely price
    changes: tuple[str, ...]  # its news of the last week

    @property
    def verdicts(self) -> dict[str, str]:
        """Each person's thumb or, failing that, their save: up, down or save."""
        return {one.by: "save" for one in self.signals if one.type == "save"} | dict(self.votes)

    @property
    def named_verdicts(self) -> dict[str, str]:
        """The same without a save in nobody's name, which its stage already shows."""
        return {by: did for by, did in self.verdicts.items() if (by, did) != (HOUSEHOLD, "save")}


@dataclass(frozen=True, kw_only=True)
class Card(HomeDetails):
    page: str
    body: str  # all of it, as plain text
    brought_at: str
    found: bool  # the household found it, rather than the scout
    chance: float | None  # of a thumbs-up, when the scout brought it
    note: str | None  # why a model chose it
    yearning: str | None
    question: str | None
    choices: tuple[str, ...]
    answer: str | None


@dataclass(frozen=True, slots=True)
class PricePoint:
    day: str
    price: int
    kind: Literal["ask", "sale"]


@dataclass(frozen=True, kw_only=True)
class HomeInFull(HomeDetails):
    description: str | None  # the seller's
    lat: float | None
    lon: float | None
    history: tuple[PricePoint, ...]  # oldest first
    briefing: Briefing | None  # once they have viewed, saved or zeroed in on it
    page: str | None


@dataclass(frozen=True, kw_only=True)
class Message:
    event: int
    at: str
    sender: Literal["advisor", "buyer", "operator"] = field(metadata=named("from"))
    text: str
    author: Literal["person", "model", "code", "operator"]
    model: bool  # the same as an author of "model"
    by: str | None = None  # the person's name, if they gave one
    listing: str | None = None  # the home that it is about
    title: str | None = None
    undo: int | None = None  # the event to retract, to take back what this says was done
    retracted: bool = False


@dataclass(frozen=True, slots=True)
class Learning:
    key: str
    prompt: str
    confidence: float
    answer: str | None


@dataclass(frozen=True, kw_only=True)
class CriterionCount:
    field: str
    op: str
    value: bool | int | float | str | tuple[str, ...]
    must: bool
    homes: int  # homes for sale that it keeps
    not_stated: int  # how many of those it keeps only because they do not state the field
    criterion: str  # as it is typed, and as `drop` takes it
    text: str  # in words
    event: int  # that set it; 0 in a preview


@dataclass(frozen=True, kw_only=True)
class SearchSummary:
    criteria: tuple[CriterionCount, ...]
    places: tuple[Place, ...]
    financing: Financing  # None is assumed
    terms: tuple[str, ...]  # the financing in words, with what is assumed
    homes: int  # for sale, that meet every must
    may_be_gone: int  # how many of those a later file lacked, or have not been seen lately
    warnings: tuple[str, ...]

    @property
    def tally(self) -> str:
        homes = count(self.homes, "home for sale meets", "homes for sale meet")
        return f"{homes} every must{matching.though(self.may_be_gone)}."


@dataclass(frozen=True, kw_only=True)
class SearchChanged:
    limits: str  # the change, in words
    event: int  # retract it to take the change back
    homes: int
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class LearningItems:
    items: tuple[Learning, ...]
