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
    known,
    within,
)
from agents.market.findings.likeforlike import LikeForLike, like_for_like
from agents.market.findings.wording import money
from agents.market.homes import Home
from brain.wiki.links import link
from brain.wiki.text import clip

YEAR = 365
_LONGEST_LISTING = 5 * YEAR


@dataclass(frozen=True, slots=True)
class Asks:
    first: Floats  # the original ask where known, otherwise the last
    last: Floats
    has_history: Mask
    listed: Floats  # the list date's ordinal


class Evidence:
    """Land is kept out of `sales` and `for_sale`: it would distort every figure about homes.

    In both, `area` holds the area's page.
    """

    def __init__(self, sales: Sequence[Home], listings: Sequence[Home]) -> None:
        ordered = in_order(sales)
        self.all_sales = ordered
        self.listings = sorted(listings, key=attrgetter("key"))
        self.sales = _by_page([home for home in ordered if home.type != "land"])
        self.for_sale = _by_page(
            [home for home in self.listings if home.status == "for_sale" and home.type != "land"]
        )
        self.names = {
            home.area_page: home.area or "Unnamed"
            for home in ordered + self.listings
            if home.area_page
        }

    @cached_property
    def sold_asks(self) -> Asks:
        asks = asks_of(self.sales.homes.tolist())
        waited = self.sales.day - asks.listed
        if self.by_month:
            waited += 30
        return replace(
            asks, listed=np.where((waited >= 0) & (waited <= _LONGEST_LISTING), asks.listed, np.nan)
        )

    @cached_property
    def live_asks(self) -> Asks:
        return asks_of(self.for_sale.homes.tolist())

    @cached_property
    def by_month(self) -> bool:
        """Whether sales are dated by month only."""
        return len(self.sales) >= 5 and all(
            home.sold_on.day == 1 for home in self.sales.homes[-200:]
        )

    @cached_property
    def closed(self) -> Floats:
        """The day of each sale, taken to be mid-month where only the month is known."""
        return self.sales.day + (14 if self.by_month else 0)

    @cached_property
    def days_to_sell(self) -> Floats:
        return np.maximum(self.closed - self.sold_asks.listed, 0)

    @cached_property
    def months(self) -> Ints:
        return month_numbers(self.sales.day)

    @cached_property
    def whole_months(self) -> range:
        """The months that the sales cover from end to end. A last month of unknown length is not one."""
        if not len(self.sales):
            return range(0)
        first, last = (date.fromordinal(int(self.sales.day[end])) for end in (0, -1))
        return range(self.months[0] + (first.day > 7), self.months[-1] + (last.day >= 28))

    @cached_property
    def as_of(self) -> float:
        """The latest date in the data, which stands in for today."""
        return float(np.concatenate([[1], self.sales.day[-1:], known(self.live_asks.listed)]).max())

    @cached_property
    def fit(self) -> LikeForLike | None:
        return like_for_like(self.sales)

    def latest(self, days: int) -> Mask:
        """The sales in the last so many days of sales."""
        return np.asarray(self.sales.day > self.sales.day[-1:].sum() - days)

    def link(self, page: str, *, in_table: bool = False) -> str:
        return link(
            page, clip(self.names[page], 24) if in_table else self.names[page], in_table=in_table
        )


def asks_of(homes: Sequence[Home]) -> Asks:
    last = within([home.ask for home in homes], LOWEST_PRICE, HIGHEST_PRICE)
    original = within([home.original_ask for home in homes], LOWEST_PRICE, HIGHEST_PRICE)
    listed = np.array(
        [home.listed_on.toordinal() if home.listed_on else np.nan for home in homes], dtype=float
    )
    return Asks(
        np.where(np.isnan(original), last, original), last, np.isfinite(original + last), listed
    )


def month_numbers(days: Floats) -> Ints:
    """Months since January 1970."""
    return (
        (days - date(1970, 1, 1).toordinal())
        .astype("datetime64[D]")
        .astype("datetime64[M]")
        .astype(np.intp)
    )


def first_day(month: int) -> int:
    return date(1970 + month // 12, month % 12 + 1, 1).toordinal()


def price_bands(prices: Floats) -> dict[str, tuple[float, float]]:
    """About a third of these prices each, cut at round numbers."""
    cuts = sorted({float(f"{cut:.2g}") for cut in np.quantile(prices, [1 / 3, 2 / 3])})
    bands = {f"Under {money(cuts[0])}": (0.0, cuts[0])}
    bands |= {f"{money(low)}–{money(high)}": (low, high) for low, high in pairwise(cuts)}
    return bands | {f"{money(cuts[-1])} and up": (cuts[-1], np.inf)}


def in_band(prices: Floats, band: tuple[float, float]) -> Mask:
    return (prices >= band[0]) & (prices < band[1])


def median(values: Floats) -> float | None:
    present = known(values)
    return float(np.median(present)) if len(present) else None


def _by_page(homes: Sequence[Home]) -> Columns:
    return replace(
        columns(homes), area=np.array([home.area_page or "" for home in homes], dtype=object)
    )
