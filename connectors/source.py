"""What every outside service looks like to a market."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Literal, Protocol

from connectors.records import Harvest, Listing, Parcel, Story

if TYPE_CHECKING:
    from connectors.http import Client


@dataclass(frozen=True, slots=True)
class Target:
    """What a fetch is about: the place for Tier 1, and one home in it for Tier 2."""

    today: date
    zips: tuple[str, ...] = ()
    home: Listing | None = None
    parcel: Parcel | None = None  # the home's, once resolved
    stories: tuple[Story, ...] = ()  # the market's stored stories, for Tier 2
    known: frozenset[str] = frozenset()  # keys of stored stories, which are not fetched again


class Source(Protocol):
    name: str
    tier: Literal[1, 2]
    kind: str  # what it yields: "listings", "parcels", "stories" or "facts"
    topics: tuple[str, ...]  # every `Fact.topic` it can yield
    credit: str  # how a page names it
    every_days: int  # how often a Tier-1 source is worth fetching

    def needs(self) -> str | None:
        """A sentence saying which key or licence confirmation is missing, if one is."""

    async def fetch(self, client: "Client", target: Target) -> Harvest:
        """Raises SourceFailed or Blocked. A part that fails alone, such as one feed, becomes a warning."""

    async def probe(self, client: "Client") -> None:
        """Make the cheapest real request, never a paid one. Raises as `fetch` does."""
