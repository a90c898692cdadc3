"""A briefing: what a market can say of one home's price, and what to offer for it.

Everything in it is plain text that a household may read. Ranges hold four prices in five.
"""

from dataclasses import dataclass

TOPIC = "briefing"


@dataclass(frozen=True, slots=True)
class ValueFactor:
    """One way in which a home differs from its comps, and what that is worth."""

    label: str
    dollars: int


@dataclass(frozen=True, slots=True)
class ComparableSale:
    listing: str
    title: str
    price: int
    sold_on: str
    adjusted_price: int  # what it would sell for now, if it were this home: draw it against the ask
    page: str = ""
    miles: float | None = None
    lat: float | None = None
    lon: float | None = None
    beds: float | None = None
    baths: float | None = None
    sqft: int | None = None


@dataclass(frozen=True, slots=True)
class SourcedFact:
    topic: str  # such as "flood" or "schools"
    text: str
    credit: str
    as_of: str | None = None
    url: str | None = None


@dataclass(frozen=True, slots=True)
class Briefing:
    listing: str
    title: str
    page: str = ""
    verdict: str = ""  # both prices, against the ask
    valueFactors: tuple[ValueFactor, ...] = ()
    deepDive: str = ""  # as one text: the advice, reasons, about, comps, facts and notes below
    advice: str = ""  # what to offer, in a sentence or two
    reasons: tuple[str, ...] = ()  # for that advice, a sentence or two each
    offer: int | None = None  # where to open
    ceiling: int | None = None  # one buyer in ten would pay more; None with no record of asks
    ask: int | None = None
    estimate: int | None = None  # from comps
    low: int | None = None
    high: int | None = None
    likely: int | None = None  # what it will probably sell for
    likely_low: int | None = None
    likely_high: int | None = None
    likely_sales: int = 0  # how many that goes by; with none, it is the ask and its range assumed
    source_estimate: int | None = None  # the listing site's own, such as a Zestimate
    listed_on: str | None = None
    cut: int = 0  # dollars off its first ask
    comps: tuple[ComparableSale, ...] = ()  # the most alike first
    facts: tuple[SourcedFact, ...] = ()
    notes: tuple[str, ...] = ()  # the cited claims on its page
    about: str = ""  # the rest of its page: the home, its history and its parcel
    simulated: bool = False  # the listing and its ask are made up
