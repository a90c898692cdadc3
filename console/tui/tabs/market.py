"""A market's prices, its homes on a map, and its sources. For an advisor, those of the market that it searches."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from agents.board.phrases import against_comps, outline
from agents.fleet.action import Caller
from agents.fleet.actions import views, wiki
from agents.market import actions as market
from agents.market import pricing
from agents.market.actions import SourceState
from brain.db.protocol import Row
from brain.serialize import to_json
from brain.wiki.text import count
from console.tui import cards, markdown
from console.tui.figures import price, short
from console.tui.layout import BLANK, Block, Grid, field_line, section
from console.tui.tabs.tab import Tab
from console.tui.text import ACCENT, BAD, DREAM, GOOD, MUTED, WARN, Part, columns, link, say, web
from console.tui.widgets.chart import Chart, Point
from console.tui.widgets.plot import Plot, Series
from console.tui.widgets.rows import Rows
from console.tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from console.tui.deck import Deck

_HEALTH = {
    "working": ("●", GOOD),
    "failing": ("✕", BAD),
    "blocked": ("✕", BAD),
    "needs a key": ("▲", WARN),
}
_ON_MARKET = ("for_sale", "pending", "unconfirmed")


def _dollars(amount: float) -> str:
    return f"${short(amount)}"


def _points(rows: Sequence[Row]) -> list[Point]:
    return [
        (row["lat"], row["lon"])
        for row in rows
        if row["lat"] is not None and row["lon"] is not None
    ]


def _draw_home(home: Row, width: int) -> Text:
    listed = home["status"] in _ON_MARKET
    amount = home["sold_price"] or home["ask"]
    sign = ("●", ACCENT) if listed else ("·", MUTED)
    return columns(
        width,
        (sign, 1),
        (home["title"], 0),
        ((_dollars(amount) if amount else "", "" if listed else MUTED), -6),
    )


def _source_row(width: int, name: Part, tier: Part, state: Part, calls: Part, error: Part) -> Text:
    return columns(width, (name, 14), (tier, 4), (state, 15), (calls, -6), ("", 1), (error, 0))


def _draw_source(source: SourceState, width: int) -> Text:
    glyph, colour = _HEALTH.get(source.state, ("·", MUTED))
    state = (f"{glyph} {source.state}", colour)
    error = (source.last_error or "", colour)
    return _source_row(width, source.source, str(source.tier), state, f"{source.calls:,}", error)


def _tiles(tiles: Mapping[str, Any]) -> list[Block]:
    recent = tiles["recent"]
    change = (tiles["change"] or {}).get("median_price")
    asking = f" at a median ask of {price(tiles['median_ask'])}" if tiles["median_ask"] else ""
    blocks: list[Block] = [
        field_line("For sale", (f"{tiles['for_sale']:,}", "bold"), asking, width=14)
    ]
    if tiles["sales"]:
        span = f" from {tiles['first_sale']} to {tiles['last_sale']}"
        area = f", {price(recent['median_per_sqft'])} a sq ft" if recent["median_per_sqft"] else ""
        year = (
            say(", ", (f"{change:+.1%}", GOOD if change >= 0 else BAD), " on a year")
            if change is not None
            else ""
        )
        median = f" at a median of {price(recent['median_price'])}{area}"
        blocks.append(field_line("Sold", (f"{tiles['sales']:,}", "bold"), span, width=14))
        blocks.append(
            field_line("Last 90 days", (f"{recent['count']:,}", "bold"), median, year, width=14)
        )
    return blocks


def _comps(home: Row, found: Row) -> list[Block]:
    blocks: list[Block] = [
        link(home["title"], f"page:{home['page']}", f"bold {DREAM}"),
        say(outline(home)),
    ]
    blocks += [web(home["url"])] if home["url"] else []
    if found["estimate"]:
        blocks += [
            BLANK,
            say(
                against_comps(
                    home["ask"], found["estimate"], found["low"], found["high"], len(found["comps"])
                )
            ),
        ]
    blocks += [*section("Comps"), say((found["reason"], MUTED))]
    rows = [
        [
            link(comp["title"], f"page:{comp['page']}"),
            say(comp["sold_on"]),
            say("" if comp["miles"] is None else f"{comp['miles']:.1f}"),
            say(price(comp["price"])),
            say(price(comp["adjusted_price"])),
        ]
        for comp in found["comps"]
    ]
    head = [say((name, MUTED)) for name in ("Home", "Sold", "Miles", "Price", "Adjusted")]
    return (
        [*blocks, BLANK, Grid([head, *rows], (False, False, True, True, True))] if rows else blocks
    )


class Market(Tab):
    NAME = "market"
    ON_PULSE = True
    HINTS: ClassVar[Mapping[str, str]] = {"view": "view", "import_file": "import"}
    views = ("prices", "homes", "sources")

    def __init__(self, deck: "Deck") -> None:
        super().__init__(deck)
        self.tiles = Sheet("", "tiles")
        self.prices = Plot("Median price by month")
        self.volume = Plot("Sales by month")
        self.homes = Rows[Row](
            "Homes",
            _draw_home,
            lambda home: home["listing"],
            words=lambda home: f"{home['title']} {home['area']} {home['status']}",
            moved=lambda: self._previewing.ask(),
            opened=self._open,
        )
        self.chart = Chart("Map")
        self.sheet = Sheet("")
        self.sources = Rows[SourceState](
            "Sources",
            _draw_source,
            lambda source: source.source,
            head=lambda width: _source_row(width, "SOURCE", "TIER", "STATE", "CALLS", ""),
        )
        self.queue = Rows[Row](
            "Tier-2 queue",
            lambda home, width: columns(
                width, (home["title"], 44), ((", ".join(home["sources"]) or "comps", MUTED), 0)
            ),
            lambda home: home["listing"],
            id="queue",
            opened=lambda home: f"page:{home['page']}",
        )
        self._previewing = self.feed(self._load_preview)
        self.reset()

    def compose(self) -> ComposeResult:
        yield self.switcher
        yield Vertical(self.tiles, self.prices, self.volume, id="prices", classes="view")
        yield Horizontal(self.homes, Vertical(self.chart, self.sheet), id="homes", classes="view")
        yield Vertical(self.sources, self.queue, id="sources", classes="view")

    def reset(self) -> None:
        self._market = ""
        self._by_page: dict[str, Row] = {}
        self._listed: int | None = None  # the commit that the list of homes is of

    @property
    def owner(self) -> str | None:
        return self._market

    async def load(self) -> None:
        self._market = (
            self._market or await views.parent(self.caller, self.id_of_agent) or self.id_of_agent
        )
        await {
            "prices": self._load_prices,
            "homes": self._load_homes,
            "sources": self._load_sources,
        }[self.view]()

    async def _load_prices(self) -> None:
        tiles = to_json((await market.market_board(self.caller, self._market)).tiles)
        empty = f"No figures yet. {self.keys['import_file']} imports a file; the next dream or metrics beat reads it."
        self.tiles.show(_tiles(tiles) if tiles else (), empty=empty)
        self.tiles.label(
            self.live.agents[self._market].name if self._market in self.live.agents else ""
        )
        months = tiles["months"] if tiles else []
        priced = [month for month in months if month["median_price"]]
        medians = Series(
            [m["month"] for m in priced], [m["median_price"] for m in priced], GOOD, unit=_dollars
        )
        self.prices.show(medians, "This needs sales in two months or more.")
        self.volume.show(
            Series([m["month"] for m in months], [m["sales"] for m in months], bars=True),
            "No sales in the last read.",
        )

    async def _load_homes(self) -> None:
        if (commit := (await wiki.edition(self.caller, self._market))[0]) == self._listed:
            return
        sales = to_json(await market.listings(self.caller, self._market, sold=True))
        listings = to_json(await market.listings(self.caller, self._market))
        listed = [home for home in listings if home["status"] in _ON_MARKET]
        self._by_page = {
            home["page"]: home
            for home in (*sorted(sales, key=lambda h: h["sold_on"] or ""), *listed)
        }
        sold = [home for home in reversed(self._by_page.values()) if home["status"] == "sold"]
        self.homes.show(
            [*listed, *sold], f"No homes yet. {self.keys['import_file']} imports a file."
        )
        self.homes.label(f"{len(listed):,} for sale, {len(sold):,} sold")
        self.chart.label(note=f"{self.keys['open']} zooms")
        self.chart.show(_points(sold), _points(listed))
        self._listed = commit
        self._previewing.ask()

    async def _load_preview(self) -> None:
        if not (home := self.homes.current):
            self.sheet.clear("")
            return
        page = await wiki.page(self.caller, self._market, home["page"])
        self.sheet.show(markdown.render(page.content, page.targets), page.path)
        self.sheet.label(page.path, f"{self.keys['open']}: comps")
        # Comps are the edges between listing pages.
        comps = [self._by_page[path] for path in page.links if path in self._by_page]
        self.chart.mark(next(iter(_points([home])), None), _points(comps))

    async def _load_sources(self) -> None:
        found = await market.sources(self.caller, self._market)
        self.sources.show(sorted(found, key=lambda source: source.state == "off"))
        self.sources.label(
            note=f"{count(sum(s.state != 'off' for s in found), 'is', 'are')} switched on, in config.toml"
        )
        waiting = to_json(await market.tier_two_queue(self.caller, self._market))
        self.queue.show(
            waiting, "Nothing is waiting. A home joins when a buyer opens, saves or digs into it."
        )

    def _open(self, home: Row) -> None:
        agent = self._market

        async def fetch(caller: Caller) -> list[Block]:
            (found,) = to_json(await pricing.comps(caller, agent, [home["listing"]]))
            self.chart.mark(next(iter(_points([home])), None), _points(found["comps"]))
            briefings = to_json((await market.market_board(caller, agent)).briefings)
            if brief := next((b for b in briefings if b["listing"] == home["listing"]), None):
                return [*_comps(home, found), *cards.briefing(brief)]
            against = (
                [*section("Against its comps"), *cards.factors(found["factors"])]
                if found["factors"]
                else []
            )
            return [*_comps(home, found), *against]

        self.deck.read("Comps and briefing", fetch)

    def spot(self) -> str | None:
        return (
            self.homes.current["listing"] if self.homes.current and self.view == "homes" else None
        )

    def reveal(self, spot: str) -> None:
        self.homes.select(spot)
