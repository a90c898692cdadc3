"""A market's whole catalogue, read once and shared by all of its advisors in this process."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from weakref import WeakKeyDictionary

from agents.board import catalogue, criteria, rates
from agents.board.board import Board
from agents.board.criteria import Criterion
from agents.board.entry import Entry
from agents.board.fields import Viewpoint
from agents.board.places import Place
from connectors.records import MortgageRate

ON_OFFER = ("for_sale", "unconfirmed")
SEARCHES_KEPT = 200


@dataclass(frozen=True, eq=False)
class Inventory:
    homes: Mapping[str, Entry]  # by listing, whatever their status
    is_published: bool = True  # False before a first import, and while a lost board is not rebuilt
    latest_file: str | None = None  # the date of the latest download of homes for sale
    mortgage_rate: MortgageRate | None = None  # the current one, where the market publishes it
    # In one household's own copy: what a geocoder made of its addresses, or why it made nothing.
    geocoded: Mapping[str, Place | str] = field(default_factory=dict)

    _kept: dict[object, Sequence[Entry]] = field(default_factory=dict, repr=False)

    def meeting(self, musts: Sequence[Criterion], viewpoint: Viewpoint) -> Sequence[Entry]:
        """List the homes on offer that fail none of these. Most requests ask again for the same."""
        key = (tuple(musts), viewpoint)
        if (found := self._kept.get(key)) is None:
            if len(self._kept) >= SEARCHES_KEPT:
                self._kept.clear()
            found = criteria.keep(self.on_offer, musts, viewpoint)
            self._kept[key] = found
        return found

    @cached_property
    def on_offer(self) -> Sequence[Entry]:
        """The homes for sale when last seen, however long ago that was."""
        return [self.homes[key] for key in sorted(self.homes) if self.homes[key].status in ON_OFFER]

    @cached_property
    def for_sale(self) -> Sequence[Entry]:
        """The homes that were seen for sale lately."""
        return [home for home in self.on_offer if home.status == "for_sale"]

    @cached_property
    def as_of(self) -> str | None:
        """The latest day on which any home was seen for sale."""
        days = (self.latest_file, *(home.seen_on for home in self.on_offer))
        return max(filter(None, days), default=None)

    @cached_property
    def areas(self) -> Mapping[str, str]:
        """Every name that `area=` can take, by its lower case."""
        names = {name for home in self.homes.values() for name in criteria.area_names(home)}
        return {name.casefold(): name for name in sorted(names)}


@dataclass
class _Cached:
    inventory: Inventory | None = None
    version: object = None
    loading: asyncio.Lock = field(default_factory=asyncio.Lock)


_cache: WeakKeyDictionary[Board, defaultdict[str, _Cached]] = WeakKeyDictionary()


async def load(
    board: Board, market: str, today: date, only: Collection[str] | None = None
) -> Inventory:
    """Read the catalogue, or return the last reading if neither it nor the day has changed.

    If `only` are all listings' ids, the result holds just those homes, which is quick.
    """
    rate = await rates.current(board, market, today)
    if only is not None:
        homes = await catalogue.entries(board, market, today, only)
        if homes.keys() == set(only):
            return Inventory(homes, mortgage_rate=rate)
    cached = _cache.setdefault(board, defaultdict(_Cached))[market]
    async with cached.loading:
        edition = await board.edition(market, catalogue.TOPIC)
        latest_file = await catalogue.for_sale_on(board, market)
        version = (edition, latest_file, today, rate)
        if cached.inventory is None or cached.version != version:
            cached.inventory = Inventory(
                homes=await catalogue.entries(board, market, today),
                is_published=any(edition),
                latest_file=latest_file.isoformat() if latest_file else None,
                mortgage_rate=rate,
            )
            cached.version = version
        return cached.inventory
