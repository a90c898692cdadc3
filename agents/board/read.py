"""The market read as a market publishes it. All of its text is plain, and fit for a household."""

from dataclasses import dataclass

from agents.board.board import Board
from brain.serialize import from_json

TOPIC = "read"


@dataclass(frozen=True, slots=True)
class Window:
    """The sales from one day to another. It may have ended long ago, so show its dates."""

    count: int = 0
    median_price: int | None = None
    median_per_sqft: int | None = None
    first: str | None = None
    last: str | None = None


@dataclass(frozen=True, slots=True)
class Change:
    """Raw medians against a year before, as shares (0.05 is 5% up).

    These move with the kind of home that happened to sell. `Trend` says what prices did.
    """

    median_price: float | None = None
    median_per_sqft: float | None = None


@dataclass(frozen=True, slots=True)
class Trend:
    """How the price of a like-for-like home changed between two windows."""

    change: float  # a share: 0.05 is 5% up
    margin: float  # the 99% margin of that share
    clear: bool  # False when the change could be chance: then call it neither a rise nor a fall
    earlier: Window
    later: Window
    sentence: str


@dataclass(frozen=True, slots=True)
class Month:
    month: str  # such as 2026-05
    sales: int
    median_price: int | None = None
    like_for_like: int | None = None  # what one and the same typical home would have cost


@dataclass(frozen=True, slots=True)
class Tiles:
    """The market's figures. Counts include land; medians leave it out, unless it is all."""

    for_sale: int = 0  # neither pending nor unconfirmed
    median_ask: int | None = None
    sales: int = 0  # without the previous sales of homes that are listed
    first_sale: str | None = None
    last_sale: str | None = None
    recent: Window = Window()  # the 90 days that end with the last sale
    change: Change | None = None
    months: tuple[Month, ...] = ()  # only those with a sale, oldest first
    trend: Trend | None = None
    pending: int = 0
    unconfirmed: int = 0
    simulated: bool = False  # the listings are made up; the sales are real


@dataclass(frozen=True, slots=True)
class Answer:
    """What the market has found on one of its questions."""

    key: str  # not for display
    title: str
    sentence: str  # the finding, or why there is none yet
    confidence: float | None = None  # None while the question is open, or the answer simulated
    simulated: bool = False


@dataclass(frozen=True, slots=True)
class Read:
    text: str  # the whole read: the summary, then the findings
    tiles: Tiles | None = None
    summary: str = ""  # the opening paragraph alone, for a page that lays out the findings itself
    findings: tuple[Answer, ...] = ()


async def published(board: Board, market: str) -> Read | None:
    """Fetch the read of the market with this id, if it has published one."""
    body = await board.one(market, TOPIC)
    return from_json(Read, body) if body else None
