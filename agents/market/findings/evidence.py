"""The sales and listings that findings are drawn from, cleaned and in a fixed order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

import numpy as np

from agents.market.comps.columns import (
    HIGHEST_PRICE,
    LOWEST_PRICE,
    Columns,
    Floats,
    Ints,
    Mask,
    columns,
    in_order,
    include_escrow,
    known,
    within,
)
from agents.market.findings.downloads import Count, weekly_counts
from agents.market.findings.likeforlike import LikeForLike, like_for_like
from agents.market.findings.wording import money, period
from agents.market.homes import Home, Sighting
from brain.wiki.links import link
from brain.wiki.text import clip, count, one_line

YEAR = 365
_LONGEST_LISTING = 5 * YEAR
_NAME_WIDTH = 24


@dataclass(frozen=True, slots=True)
class Asks:
    first: Floats  # the original ask where known, otherwise the last
    last: Floats
    has_history: Mask
    listed: Floats  # the list date's ordinal


class Evidence:
    """A market's record. It knows nothing of today, so unchanged data gives unchanged pages.

    A listing's previous sale is left out: it tells of that home, and not of how many homes sold
    or which. Land is kept out of `sales` and `for_sale`, where it would distort every figure about
    homes. In both, `area` holds the area's page.
    """

    def __init__(
        self,
        sales: Sequence[Home],
        listings: Sequence[Home] = (),
        sightings: Sequence[Sighting] = (),
        simulated: bool = False,
        sales_cut_off: bool = False,
        undated_sales: int = 0,
    ) -> None:
        self.sales_cut_off = sales_cut_off  # a recent download of them stopped at its site's limit
        self.undated_sales = undated_sales  # homes marked sold, with no date or no price
        self.lacks_sales = sales_cut_off or undated_sales > 0  # so a count of them is a minimum
        self.simulated = simulated  # the listings are made up
        self.sightings = sightings
        self.all_sales = in_order(home for home in sales if not home.previous)
        self.previous_sales = sum(home.previous for home in sales)
        self.listings = sorted(listings, key=attrgetter("key"))
        self.sales = _without_land(self.all_sales)
        self.for_sale = _without_land([h for h in self.listings if h.status == "for_sale"])
        self.names = {
            home.area_page: home.area or "Unnamed"
            for home in self.all_sales + self.listings
            if home.area_page
        }

    @cached_property
    def sold_asks(self) -> Asks:
        asks = asks_of(self.sales.homes.tolist())
        waited = self.sales.day - asks.listed
        if self.by_month:
            waited += 30
        possible = (waited >= 0) & (waited <= _LONGEST_LISTING)
        return replace(asks, listed=np.where(possible, asks.listed, np.nan))

    @cached_property
    def live_asks(self) -> Asks:
        return asks_of(self.for_sale.homes.tolist())

    @cached_property
    def by_month(self) -> bool:
        """Say whether sales are dated by month only."""
        latest = self.sales.homes[-200:]
        return len(latest) >= 5 and all(home.sold_on.day == 1 for home in latest)

    @cached_property
    def closed(self) -> Floats:
        """Return the day of each sale, taken to be mid-month where only the month is known."""
        return self.sales.day + (14 if self.by_month else 0)

    @cached_property
    def days_to_sell(self) -> Floats:
        return np.maximum(self.closed - self.sold_asks.listed, 0)

    @cached_property
    def waits_include_escrow(self) -> bool:
        return include_escrow(self.days_to_sell)

    @cached_property
    def months(self) -> Ints:
        return month_numbers(self.sales.day)

    @cached_property
    def whole_months(self) -> range:
        """Return the months that the sales cover from end to end."""
        if not len(self.sales):
            return range(0)
        starts_late = self.sales.homes[0].sold_on.day > 7
        ends_whole = self.sales.homes[-1].sold_on.day >= 28
        return range(self.months[0] + starts_late, self.months[-1] + ends_whole)

    @cached_property
    def counts(self) -> list[Count]:
        """Return the homes for sale in each week that had a download, oldest first."""
        return weekly_counts(self.sightings, [*self.all_sales, *self.listings])

    @cached_property
    def seen_on(self) -> int | None:
        """Return the last day on which any home was seen on the market."""
        return max(seen.day for seen in self.sightings).toordinal() if self.sightings else None

    @cached_property
    def fit(self) -> LikeForLike | None:
        return like_for_like(self.sales)

    @cached_property
    def ask_fit(self) -> LikeForLike | None:
        """Fit the asks of the homes for sale, as if they were prices."""
        asks = self.live_asks.last
        return like_for_like(replace(self.for_sale, price=asks, day=np.ones(len(asks))))

    def latest(self, days: int) -> Mask:
        """Pick the sales of so many days, up to the last sale."""
        return np.asarray(self.sales.day > self.sales.day[-1:].sum() - days)

    def name(self, page: str) -> str:
        return one_line(self.names[page])

    def link(self, page: str, *, in_table: bool = False) -> str:
        name = _short_name(self.names[page]) if in_table else self.names[page]
        return link(page, name, in_table=in_table)


def _short_name(name: str) -> str:
    """Fit a name to a table. Of "South Reston near Elm St", the street is what tells it apart."""
    _, _, street = name.partition(" near ")
    is_too_long = len(name) > _NAME_WIDTH
    return clip(f"Near {street}" if street and is_too_long else name, _NAME_WIDTH)


def sample(days: Floats) -> str:
    """Describe some sales by their days, oldest first: "80 sales from May 2025 to Mar 2026"."""
    return f"{count(len(days), 'sale')} {period(days[0], days[-1])}"


def asks_of(homes: Sequence[Home]) -> Asks:
    last = within([home.ask for home in homes], LOWEST_PRICE, HIGHEST_PRICE)
    original = within([home.original_ask for home in homes], LOWEST_PRICE, HIGHEST_PRICE)
    listed = [home.listed_on.toordinal() if home.listed_on else np.nan for home in homes]
    first = np.where(np.isnan(original), last, original)
    return Asks(first, last, np.isfinite(original + last), np.array(listed, dtype=float))


def month_numbers(days: Floats) -> Ints:
    """Turn days into months since January 1970."""
    since_1970 = days - date(1970, 1, 1).toordinal()
    return since_1970.astype("datetime64[D]").astype("datetime64[M]").astype(np.intp)


def first_day(month: int) -> int:
    return date(1970 + month // 12, month % 12 + 1, 1).toordinal()


def price_bands(prices: Floats) -> dict[str, tuple[float, float]]:
    """Cut these prices into about thirds, at round numbers."""
    cuts = sorted({float(f"{cut:.2g}") for cut in np.quantile(prices, [1 / 3, 2 / 3])})
    bands = {f"under {money(cuts[0])}": (0.0, cuts[0])}
    bands |= {f"{money(low)}–{money(high)}": (low, high) for low, high in pairwise(cuts)}
    return bands | {f"{money(cuts[-1])} and up": (cuts[-1], np.inf)}


def in_band(prices: Floats, band: tuple[float, float]) -> Mask:
    return (prices >= band[0]) & (prices < band[1])


def median(values: Floats) -> float | None:
    present = known(values)
    return float(np.median(present)) if len(present) else None


def _without_land(homes: Sequence[Home]) -> Columns:
    built = [home for home in homes if home.type != "land"]
    pages = np.array([home.area_page or "" for home in built], dtype=object)
    return replace(columns(built), area=pages)
