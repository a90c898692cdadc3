"""A market's prices and its homes. For an advisor, those of the market that it searches."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from dataclasses import fields
from datetime import date
from typing import ClassVar

from textual.app import ComposeResult

from agents.board import inventory, rates
from agents.board.entry import Entry
from agents.board.fields import Viewpoint
from agents.board.read import Tiles
from agents.fleet.action import Caller
from agents.fleet.actions import views, wiki
from agents.market import actions as market
from agents.market import pricing
from agents.market.listings import ListingRow
from console.tui import markdown
from console.tui.commands import Command
from console.tui.figures import price, short
from console.tui.homes import prices
from console.tui.homes.map import point
from console.tui.homes.table import Home
from console.tui.homes.view import HomesView
from console.tui.layout import BLANK, Block, field_line, prose
from console.tui.state import ConsoleState
from console.tui.text import DREAM, GOOD, MUTED, WARN, link, say
from console.tui.views.view import View
from console.tui.widgets.plot import Plot, Series
from console.tui.widgets.sheet import Sheet

_LABEL_COLUMNS = 10
_ON_MARKET = ("for_sale", "unconfirmed", "pending")
# A row's estimate is its source's, and an entry's is ours.
_SHARED_FIELDS = {one.name for one in fields(Entry)} & {one.name for one in fields(ListingRow)}
_SHARED_FIELDS.discard("estimate")


async def market_of(caller: Caller, agent: str) -> str:
    return await views.parent(caller, agent) or agent


async def _every_home(caller: Caller, owner: str) -> dict[str, Entry]:
    """Give each home by its page: those on the market, newest first, then the latest sales."""
    listed = [row for row in await market.listings(caller, owner) if row.status in _ON_MARKET]
    listed.sort(key=lambda row: row.listed_on or "", reverse=True)
    listed.sort(key=lambda row: _ON_MARKET.index(row.status))
    sales = await market.listings(caller, owner, sold=True)
    sales.sort(key=lambda row: row.sold_on or "", reverse=True)
    # The catalogue has what criteria need besides, such as descriptions and garages.
    today = caller.fleet.clock.now().date()
    published = (await inventory.load(await caller.fleet.board(), owner, today)).homes

    def by_page() -> dict[str, Entry]:
        found = {row.page: published.get(row.listing) or _entry(row) for row in listed}
        for row in sales:
            if row.page not in found:
                found[row.page] = _entry(row)
        return found

    return await asyncio.to_thread(by_page)


def _entry(row: ListingRow) -> Entry:
    return Entry(**{name: getattr(row, name) for name in _SHARED_FIELDS})


def _day(text: str | None) -> str:
    if not text:
        return "an unknown day"
    day = date.fromisoformat(text)
    return f"{day:%b} {day.day}, {day.year}"


def _tiles(tiles: Tiles) -> list[Block]:
    asking = f" at a median ask of {price(tiles.median_ask)}" if tiles.median_ask else ""
    others = ((tiles.pending, "pending"), (tiles.unconfirmed, "not seen lately"))
    besides = "".join(f"; {number:,} {what}" for number, what in others if number)
    simulated = (" (simulated)" if tiles.simulated else "", WARN)
    lines = [("For sale", say((f"{tiles.for_sale:,}", "bold"), asking, besides, simulated))]
    if tiles.sales:
        span = f" market sales from {_day(tiles.first_sale)} to {_day(tiles.last_sale)}"
        lines.append(("Sold", say((f"{tiles.sales:,}", "bold"), span)))
    if (recent := tiles.recent).count:
        by_area = f", {price(recent.median_per_sqft)} a sq ft" if recent.median_per_sqft else ""
        words = (
            f" sold in the 90 days to {_day(recent.last or tiles.last_sale)}, "
            f"at a median of {price(recent.median_price)}{by_area}"
        )
        lines.append(("Latest", say((f"{recent.count:,}", "bold"), words)))
    if tiles.trend:
        lines.append(("Trend", say(tiles.trend.sentence)))
    return [field_line(label, text, width=_LABEL_COLUMNS) for label, text in lines]


class Prices(View):
    TITLE = "Prices"
    ABOUT = "prices and sales by month"
    HINTS: ClassVar[Mapping[Command, str]] = {Command.IMPORT_FILE: "import"}

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.tiles = Sheet("", "tiles")
        self.prices = Plot("Price by month")
        self.volume = Plot("Sales by month", "volume")

    def compose(self) -> ComposeResult:
        yield from (self.tiles, self.prices, self.volume)

    async def load(self) -> None:
        owner = await market_of(self.caller, self.agent_id)
        tiles = (await market.market_board(self.caller, owner)).tiles
        empty = f"No figures yet. {self.keys[Command.IMPORT_FILE]} imports a file."
        self.tiles.show(_tiles(tiles) if tiles else (), empty=empty)
        self.tiles.label(self.live.agents[owner].name if owner in self.live.agents else "")
        months = tiles.months if tiles else ()
        levels = {month.month: month.like_for_like for month in months if month.like_for_like}
        self.prices.label("The same typical home, by month" if levels else "Median price by month")
        levels = levels or {one.month: one.median_price for one in months if one.median_price}
        series = Series(list(levels), list(levels.values()), GOOD, unit=lambda n: f"${short(n)}")
        self.prices.show(series, "This needs sales in two months or more.")
        sales = Series([one.month for one in months], [one.sales for one in months], bars=True)
        self.volume.show(sales, "No sales in the last read.")


class Homes(HomesView):
    TITLE = "Homes"
    ABOUT = "every home for sale or sold, on a map, with its comps"
    HINTS: ClassVar[Mapping[Command, str]] = {**HomesView.HINTS, Command.OPEN: "comps"}

    def __init__(self, state: ConsoleState) -> None:
        super().__init__(state)
        self.reset()

    def reset(self) -> None:
        super().reset()
        self._market = ""
        self._pages: dict[str, str] = {}  # by listing
        self._by_page: dict[str, Entry] = {}
        self._listed: object = None  # the commit and viewpoint that the table is of

    @property
    def owner(self) -> str | None:
        return self._market

    async def viewpoint(self) -> Viewpoint:
        today = self.caller.fleet.clock.now().date()
        rate = await rates.current(await self.caller.fleet.board(), self._market, today)
        return Viewpoint(today, market_rate=rate)

    async def load(self) -> None:
        self._market = self._market or await market_of(self.caller, self.agent_id)
        viewpoint = await self.viewpoint()
        edition = ((await wiki.edition(self.caller, self._market))[0], viewpoint)
        if edition == self._listed:
            return
        self._by_page = await _every_home(self.caller, self._market)
        self._pages = {home.listing: page for page, home in self._by_page.items()}
        homes = list(self._by_page.values())
        empty = f"No homes yet. {self.keys[Command.IMPORT_FILE]} imports a file."
        await self.table.show_homes(homes, viewpoint, empty)
        statuses = Counter(home.status for home in homes)
        counts = (
            f"{statuses[status]:,} {status.replace('_', ' ')}"
            for status in ("for_sale", "pending", "unconfirmed", "sold")
            if statuses[status]
        )
        self.table.label(", ".join(counts) or "Homes")
        self._listed = edition
        self.previewing.ask()

    async def preview(self, home: Entry) -> None:
        page = await wiki.page(self.caller, self._market, self._pages[home.listing])
        self.sheet.show(markdown.render(page.content, page.targets), page.path)
        self.sheet.label(home.title)
        # Comps are the edges between listing pages.
        comps = [self._by_page[path] for path in page.links if path in self._by_page]
        places = [place for comp in comps for place in point(comp.lat, comp.lon)]
        self.map.mark(point(home.lat, home.lon), places)

    def open(self, home: Home) -> str | None:
        owner = self._market

        async def fetch(caller: Caller) -> list[Block]:
            (found,) = await pricing.comps(caller, owner, [home.entry.listing])
            return [
                link(found.title, f"page:{found.page}", f"bold {DREAM}"),
                *prose(found.verdict),
                BLANK,
                say((found.reason, MUTED)),
                *prices.advice(found.advice, found.reasons),
                *prices.comps(found.comps, with_pages=True),
                *prices.factors(found.factors),
            ]

        self.state.read("Prices and comps", fetch)
        return None
