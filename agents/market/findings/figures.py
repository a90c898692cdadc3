"""The market's headline figures, and the paragraph that opens its read."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from datetime import date
from itertools import groupby
from statistics import median

from agents.board import catalogue
from agents.board.phrases import money
from agents.board.read import Change, Month, Tiles, Trend, Window
from agents.market.comps.columns import LOWEST_PRICE, known
from agents.market.findings import trend
from agents.market.findings.downloads import capped
from agents.market.findings.evidence import YEAR, Evidence
from agents.market.findings.typical import search_limits
from agents.market.findings.wording import day, period, sentences, undated
from agents.market.homes import Home
from brain.wiki.text import count

_RECENT_DAYS = 90
_FEWEST = 20
_CUT_OFF = (
    "A download of sold homes stopped at Redfin's limit of 350, so sales are probably missing, "
    "unless that search was also downloaded in smaller parts."
)


def tiles(evidence: Evidence, today: date) -> Tiles:
    """Work out the figures. Only the counts of listings depend on the day."""
    sold = evidence.all_sales
    since = catalogue.confirmed_since(today)
    current = [home for home in evidence.listings if str(home.seen_on or today) >= since]
    statuses = Counter(home.status for home in current)
    not_pending = sum(home.status != "pending" for home in evidence.listings)
    for_sale = _built([home for home in current if home.status == "for_sale"])
    levels = trend.Levels(evidence)
    return Tiles(
        for_sale=statuses["for_sale"],
        median_ask=_median([h.ask for h in for_sale if h.ask and h.ask >= LOWEST_PRICE]),
        sales=len(sold),
        first_sale=str(sold[0].sold_on) if sold else None,
        last_sale=str(sold[-1].sold_on) if sold else None,
        recent=_recent(sold),
        change=_change(sold),
        months=_months(sold, levels),
        trend=_trend(evidence, levels),
        pending=statuses["pending"],
        unconfirmed=not_pending - statuses["for_sale"],
        simulated=evidence.simulated,
    )


def summary(evidence: Evidence, figures: Tiles, *, all_sales: bool = True) -> str:
    """Write the read's opening. Without `all_sales`, the evidence holds only the latest ones."""
    return sentences(
        _for_sale(evidence, figures),
        _prices(evidence, figures),
        _record(evidence, figures, all_sales),
        undated(evidence.undated_sales),
        _part_of_market(evidence),
        _CUT_OFF if evidence.sales_cut_off else "",
    )


def _for_sale(evidence: Evidence, figures: Tiles) -> str:
    parts = []
    if figures.for_sale:
        homes = count(figures.for_sale, "home is", "homes are")
        at_least = "At least " if capped(evidence.counts[-1:]) else ""
        simulated = " (simulated)" if figures.simulated else ""
        asking = f", at a median ask of {money(figures.median_ask)}" if figures.median_ask else ""
        parts.append(f"{at_least}{homes} for sale{simulated}{asking}.")
        offered = [home for home in evidence.listings if home.status == "for_sale"]
        parts.append(_land(offered) if len(offered) == figures.for_sale else "")
    elif figures.unconfirmed and evidence.seen_on:
        listings = count(figures.unconfirmed, "listing has", "listings have")
        since = day(evidence.seen_on)
        parts.append(f"No home is known to be for sale: {listings} not been seen since {since}.")
    if figures.pending:
        parts.append(f"{count(figures.pending, 'home is', 'homes are')} under contract.")
    return sentences(*parts)


def _prices(evidence: Evidence, figures: Tiles) -> str:
    recent = figures.recent
    if not recent.median_price:
        return ""
    rate = f", or {money(recent.median_per_sqft)} a sq ft" if recent.median_per_sqft else ""
    latest = evidence.all_sales[-recent.count :]
    when = _dates(evidence, latest)
    sold = f"{'At least ' if evidence.lacks_sales else ''}{count(recent.count, 'home')} sold"
    paid = f"{sold} {when}, at a median of {money(recent.median_price)}"
    if figures.trend:
        movement = figures.trend.sentence
    elif 2 * len(known(evidence.sales.size)) > len(evidence.sales):
        movement = "The record is too short or too thin to show which way prices are moving."
    else:
        movement = "Too few sales give a floor area to show which way prices are moving."
    land = _land(latest)
    return sentences(f"{paid}{rate}.", land, movement)


def _land(homes: Sequence[Home]) -> str:
    """Say how many of the homes that were just counted are bare land."""
    lots = sum(home.type == "land" for home in homes)
    if not lots:
        return ""
    if lots == len(homes):
        return "That is all bare land."
    return f"The count includes {count(lots, 'lot')} of bare land, and the median does not."


def _record(evidence: Evidence, figures: Tiles, all_sales: bool) -> str:
    if not figures.sales:
        if evidence.previous_sales:
            return (
                "The only sales on record are the listed homes' own earlier sales, "
                "which do not show what is selling or which way prices are moving."
            )
        has_none = evidence.listings and not evidence.undated_sales
        return "No sales are on record." if has_none else ""
    if figures.sales < 1.05 * figures.recent.count:
        return ""
    sales = count(figures.sales, "open-market sale")
    sales = sales if all_sales else f"the latest {sales}"
    return f"This read draws on {sales}, {_dates(evidence, evidence.all_sales)}."


def _part_of_market(evidence: Evidence) -> str:
    """Say so if the sales or the listings come from a narrow search."""
    sold = search_limits(evidence.sales, evidence.sales.price)
    offered = search_limits(evidence.for_sale, evidence.live_asks.last)
    parts = [
        f"the {name} are all of {homes}"
        for name, homes in (("sales", sold), ("listings", offered))
        if homes
    ]
    return f"The record covers only part of the market: {', and '.join(parts)}." if parts else ""


def _dates(evidence: Evidence, sold: Sequence[Home]) -> str:
    first = _sold_on(sold[0])
    last = _sold_on(sold[-1])
    if evidence.by_month:
        return period(first, last)
    return f"on {day(first)}" if first == last else f"from {day(first)} to {day(last)}"


def _recent(sold: Sequence[Home], days_back: int = 0) -> Window:
    if not sold:
        return Window()
    end = _sold_on(sold[-1]) - days_back
    start = bisect_right(sold, end - _RECENT_DAYS, key=_sold_on)
    return _window(sold[start : bisect_right(sold, end, key=_sold_on)])


def _change(sold: Sequence[Home]) -> Change | None:
    now = _recent(sold)
    before = _recent(sold, YEAR)
    if now.count < _FEWEST or before.count < max(_FEWEST, now.count / 4):
        return None
    if _sold_on(sold[-1]) - _sold_on(sold[0]) < YEAR + _RECENT_DAYS - 30:
        return None

    def share(later: int | None, earlier: int | None) -> float | None:
        return round(later / earlier - 1, 4) if later and earlier else None

    return Change(
        share(now.median_price, before.median_price),
        share(now.median_per_sqft, before.median_per_sqft),
    )


def _trend(evidence: Evidence, levels: trend.Levels) -> Trend | None:
    if not (windows := levels.windows()):
        return None
    earlier, later, year_apart = windows
    if not (moved := levels.movement(earlier, later)):
        return None
    homes = evidence.sales.homes[levels.rows]
    return Trend(
        round(moved.change, 4),
        round(moved.margin, 4),
        moved.clear,
        _window(homes[earlier].tolist()),
        _window(homes[later].tolist()),
        trend.describe(moved, levels.days[earlier], levels.days[later], year_apart),
    )


def _months(sold: Sequence[Home], levels: trend.Levels) -> tuple[Month, ...]:
    typical = levels.by_month()
    months = []
    for first, group in groupby(sold, key=lambda home: (home.sold_on or date.min).replace(day=1)):
        homes = list(group)
        like_for_like = typical.get(12 * (first.year - 1970) + first.month - 1)
        rounded = int(round(like_for_like, -2)) if like_for_like else None
        months.append(Month(first.isoformat()[:7], len(homes), _median_price(homes), rounded))
    return tuple(months)


def _window(sold: Sequence[Home]) -> Window:
    if not sold:
        return Window()
    rates = [h.price / h.sqft for h in sold if h.price and h.sqft and h.type != "land"]
    first = str(sold[0].sold_on)
    return Window(len(sold), _median_price(sold), _median(rates), first, str(sold[-1].sold_on))


def _sold_on(home: Home) -> int:
    return (home.sold_on or date.min).toordinal()


def _built(homes: Sequence[Home]) -> Sequence[Home]:
    return [home for home in homes if home.type != "land"] or homes


def _median_price(sold: Sequence[Home]) -> int | None:
    return _median([home.price for home in _built(sold) if home.price])


def _median(values: Sequence[float]) -> int | None:
    return round(median(values)) if values else None
