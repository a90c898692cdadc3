"""What every source looks like to a market."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Mapping
from datetime import date
from typing import Any, ClassVar, Generic, Literal

from pydantic import Field

from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.options import Options, OptionsT, checked
from connectors.records import Area, Harvest
from connectors.target import Target

# The part of a Harvest that a source is for.
Yield = Literal[
    "listings",
    "sales",
    "parcels",
    "stories",
    "facts",
    "files",
    "area",
    "mortgage_rate",
    "price_index",
]


class Source(ABC, Generic[OptionsT]):
    name: ClassVar[str]
    tier: ClassVar[Literal[1, 2]]
    gives: ClassVar[str]  # in a few words, for whoever chooses sources
    yields: ClassVar[Yield] = "facts"
    topics: ClassVar[tuple[str, ...]] = ()  # every `Fact.topic` that it can yield
    every_days: ClassVar[int] = 1  # how often a Tier-1 source is worth fetching
    stale_days: ClassVar[int | None] = None  # how old its `Harvest.newest` may be
    is_daily_news: ClassVar[bool] = False  # whether two weeks with nothing new is a bad sign
    credit: str  # how a page names it
    options_type: type[OptionsT]

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.options = checked(self.name, self.options_type, options)

    def needs(self) -> str | None:
        """Say which key or license confirmation is missing, if one is."""
        return None

    def advice(self) -> str | None:
        """Say what someone who has just switched it on should know, if anything."""
        return None

    def check_needs(self) -> None:
        if missing := self.needs():
            raise SourceFailed(missing)

    @property
    def uses_area(self) -> bool:
        """Whether it cannot be fetched until the market's county and center are known."""
        return False

    def is_saving_calls(self, target: Target) -> bool:
        """Say whether a sweep should pass it over today, to make its paid calls last."""
        return False

    async def order(self, client: Client, target: Target) -> AsyncIterator[None]:
        """Start paid work that `fetch` collects. Each time that it yields, its notes are stored."""
        return
        yield

    @abstractmethod
    async def fetch(self, client: Client, target: Target) -> Harvest:
        """Fetch, or raise SourceFailed. A part that fails alone, such as a feed, is a warning."""

    @abstractmethod
    async def probe(self, client: Client) -> None:
        """Make the cheapest real request, never a paid one. It raises as `fetch` does."""


AnySource = Source[Any]


def area_of(target: Target, instead: str) -> Area:
    """Give the market's area. `instead` names the options that would do without it."""
    if target.area is None:
        raise SourceFailed(
            f"It is not known where this market is. Set {instead}, or switch on the area source."
        )
    return target.area


class CountyOptions(Options):
    """FIPS codes, as text so that they keep their zeros. Left out, they are the market's own."""

    state: str | None = Field(None, pattern=r"^\d{2}$")
    county: str | None = Field(None, pattern=r"^\d{3}$")

    @property
    def has_county(self) -> bool:
        return bool(self.state and self.county)

    def county_for(self, target: Target) -> tuple[str, str]:
        """Give the codes of the state and the county."""
        if self.state and self.county:
            return self.state, self.county
        area = area_of(target, "`state` and `county`")
        return area.state, area.county


def probe_target() -> Target:
    """Make a target for a probe, which knows of no market. It is in Delta County, Colorado."""
    area = Area("08", "029", "Delta County, CO", lat=38.8683, lon=-107.5920)
    return Target(date.today(), area=area)
