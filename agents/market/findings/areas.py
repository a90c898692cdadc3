"""A page for each neighborhood."""

from collections import Counter
from collections.abc import Sequence
from math import expm1, log1p

import numpy as np

from agents.market.comps.columns import Columns, Ints, Mask, groups, known
from agents.market.comps.nearby import MAX_MILES, miles_between
from agents.market.findings.evidence import YEAR, Evidence, median
from agents.market.findings.typical import type_mix, typical_home
from agents.market.findings.wording import (
    blocks,
    bullets,
    lot,
    money,
    percent,
    period,
    rough_money,
    section,
    series,
    signed_percent,
)
from agents.market.homes import Home
from brain.wiki.links import link
from brain.wiki.text import count

_FEWEST = 5
_FEWEST_FOR_TREND = 12
_SHOWN = 5
_NONE = np.zeros(0, dtype=np.intp)


def neighborhoods(sales: Sequence[Home], listings: Sequence[Home]) -> dict[str, str]:
    """By `area_page`, for every area that a sale or a listing names."""
    areas = _Areas(Evidence(sales, listings))
    return {
        page: areas.page(page)
        for page in sorted({h.area_page for h in (*sales, *listings) if h.area_page})
    }


class _Areas:
    """Every area's figures, worked out together because each page compares its own with the rest."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.recent = evidence.sales[_window(evidence)]
        self.when = period(*self.recent.day[[0, -1]]) if len(self.recent) else ""
        self.sold = {page: self.recent[rows] for page, rows in groups(self.recent.area).items()}
        self.history = groups(home.area_page for home in evidence.all_sales)
        self.listed = groups(home.area_page for home in evidence.listings)
        self.for_sale = groups(evidence.for_sale.area)
        self.land = Counter(home.area_page for home in evidence.all_sales if home.type == "land")
        timed = np.isfinite(evidence.days_to_sell) & evidence.latest(YEAR)
        waits = evidence.days_to_sell[timed]
        self.waits = {
            page: waits[rows] for page, rows in groups(evidence.sales.area[timed]).items()
        }
        self.price = median(self.recent.price)
        self.rate = median(self.recent.price / self.recent.size)
        self.ask = median(evidence.live_asks.last)
        self.home = typical_home(self.recent)

        enough = {page: homes for page, homes in self.sold.items() if len(homes) >= _FEWEST}
        self.medians = {page: float(np.median(homes.price)) for page, homes in enough.items()}
        self.ranked = {page: row for row, page in enumerate(enough)}
        self.profiles = np.array([_profile(homes) for homes in enough.values()])

        spots = {
            page: homes[homes.located] for page, homes in self.sold.items() if homes.located.any()
        }
        for page, rows in self.for_sale.items():
            if page not in spots and (homes := evidence.for_sale[rows]).located.any():
                spots[page] = homes[homes.located]
        self.mapped = {page: row for row, page in enumerate(spots)}
        self.centres = np.array(
            [[np.median(homes.lat), np.median(homes.lon)] for homes in spots.values()]
        )

        self.fitted: dict[str, Ints] = {}
        if fit := evidence.fit:
            self.days = evidence.sales.day[fit.rows]
            self.fitted = groups(evidence.sales.area[fit.rows])
            months = evidence.months[fit.rows]
            half = min(int(np.ptp(months) + 1) // 2, 12)
            self.later = months > months[-1] - half
            self.earlier = ~self.later & (months > months[-1] - 2 * half)

    def page(self, page: str) -> str:
        return blocks(
            section("What homes cost", self._cost(page), self._land(page)),
            section("Like for like", self._premium(page), self._trend(page)),
            section("The typical home", self._typical(page)),
            section("For sale now", self._for_sale(page)),
            section("Other areas to look at", bullets([self._similar(page), self._nearby(page)])),
            section("Latest sales", self._latest(page)),
        )

    def _cost(self, page: str) -> str:
        if page not in self.sold:
            return f"No home sale is recorded here {self.when or 'yet'}. Import sold homes to see what buyers pay."
        homes = self.sold[page]
        if len(homes) < _FEWEST:
            prices = series([money(price) for price in np.sort(homes.price)])
            return f"Only {count(len(homes), 'home')} sold here {self.when}, for {prices}: too few to call any typical."
        low, middle, high = map(money, np.quantile(homes.price, [0.25, 0.5, 0.75]))
        rate = median(homes.price / homes.size)
        waits = self.waits.get(page, ())
        dearer = sum(price > self.medians[page] for price in self.medians.values())
        thin = " That is a small sample, so take these as rough." if len(homes) < 20 else ""
        lines = [
            f"Median price **{middle}**; the whole market's is {money(self.price or 0)}.",
            f"The middle half sold for {low} to {high}.",
            f"{money(rate)} per sq ft; the market's is {money(self.rate)}."
            if rate and self.rate
            else "",
            f"Ranks {dearer + 1} of {len(self.medians)} areas by median price, dearest first."
            if len(self.medians) > 2
            else "",
            f"A median {np.median(waits):.0f} days from listing to sale, in {len(waits):,} sales of the latest year."
            if len(waits) >= _FEWEST
            else "",
        ]
        return blocks(f"From {count(len(homes), 'sale')} {self.when}.{thin}", bullets(lines))

    def _land(self, page: str) -> str:
        return (
            f"Not counted: {count(self.land[page], 'sale')} of bare land."
            if self.land[page]
            else ""
        )

    def _premium(self, page: str) -> str:
        fit = self.evidence.fit
        premium = fit.premiums.get(page) if fit else None
        if premium is None or premium.sales < _FEWEST or not self.price:
            return ""
        low, high = (
            signed_percent(expm1(premium.size + side * 1.96 * premium.error)) for side in (-1, 1)
        )
        basis = f"likely {low} to {high}, from {count(premium.sales, 'sale')}"
        lead = "For its size, age and other recorded traits, a home here costs"
        share = expm1(premium.size)
        if premium.clear:
            text = (
                f"{lead} **{percent(share)} {'more' if share > 0 else 'less'}** than in the market as a whole "
                f"({basis}). That is about {rough_money(self.price * share)} on a {money(self.price)} home."
            )
        else:
            text = f"{lead} about what it would in the market as a whole ({basis})."
        gap = self.medians[page] / self.price - 1 if page in self.medians else share
        if abs(log1p(gap) - premium.size) > 0.12:
            side = "above" if gap > 0 else "below"
            text += f" Its median price is {percent(gap)} {side} the market's: "
            text += "the difference is in the homes themselves."
        return text

    def _trend(self, page: str) -> str:
        fit = self.evidence.fit
        if fit is None or page not in self.medians or np.ptp(self.days) < YEAR / 2:
            return ""
        rows = self.fitted.get(page, _NONE)
        earlier = fit.level[rows[self.earlier[rows]]]
        later = fit.level[rows[self.later[rows]]]
        if min(len(earlier), len(later)) < _FEWEST_FOR_TREND:
            return "There are too few sales here to show a trend."
        change = expm1(later.mean() - earlier.mean())
        margin = (
            2
            * (1 + change)
            * np.sqrt(earlier.var(ddof=1) / len(earlier) + later.var(ddof=1) / len(later))
        )
        market = signed_percent(
            expm1(fit.level[self.later].mean() - fit.level[self.earlier].mean())
        )
        first, second = (period(*self.days[half][[0, -1]]) for half in (self.earlier, self.later))
        moved = (
            f"were **{percent(change)} {'higher' if change > 0 else 'lower'}** (±{100 * margin:.1f}) in the "
            f"{len(later):,} sales {second} than in"
            if abs(change) > max(margin, 0.001)
            else f"show no clear change ({signed_percent(change)} ±{100 * margin:.1f}) between the "
            f"{len(later):,} sales {second} and"
        )
        return f"Like-for-like prices {moved} the {len(earlier):,} {first}. The whole market moved {market}."

    def _typical(self, page: str) -> str:
        homes = self.sold.get(page)
        which = "sold"
        if homes is None or len(homes) < _FEWEST:
            homes = self.evidence.for_sale[self.for_sale.get(page, _NONE)]
            which = "for sale"
        if len(homes) < _FEWEST or not (home := typical_home(homes)):
            return ""
        mix = type_mix(homes)
        years = known(homes.traits["year_built"])
        first, last = (
            np.quantile(years, [0.1, 0.9], method="nearest") if len(years) >= 10 else (0, 0)
        )
        return bullets(
            [
                f"Here: {home} (medians of {len(homes):,} {which}).",
                f"The whole market: {self.home}." if self.home and len(self.sold) > 1 else "",
                f"The homes {which} {'were' if which == 'sold' else 'are'} {mix}." if mix else "",
                f"Four in five were built between {first:.0f} and {last:.0f}."
                if first < last
                else "",
            ]
        )

    def _for_sale(self, page: str) -> str:
        evidence = self.evidence
        if not evidence.listings:
            return ""
        here = [evidence.listings[row] for row in self.listed.get(page, _NONE)]
        homes = sorted(
            (h for h in here if h.status == "for_sale"),
            key=lambda h: h.listed_on.toordinal() if h.listed_on else 0,
            reverse=True,
        )
        asks = known(evidence.live_asks.last[self.for_sale.get(page, _NONE)])
        lead = (
            f"{count(len(homes), 'listing')}." if homes else "Nothing is known to be for sale here."
        )
        if len(asks) >= 3:
            lead += f" Homes ask {money(asks.min())} to {money(asks.max())}, with a median of {money(np.median(asks))}."
            if len(self.for_sale) > 1:
                lead += f" The whole market's is {money(self.ask or 0)}."
        statuses = Counter(home.status for home in here)
        if others := [
            f"{statuses[status]:,} {status}"
            for status in ("pending", "unconfirmed")
            if statuses[status]
        ]:
            lead += f" Not counted: {series(others)}."
        if len(homes) > _SHOWN:
            lead += " The newest:" if homes[0].listed_on else " Among them:"
        return blocks(
            lead,
            bullets(_line(h, f"asks ${h.ask:,}" if h.ask else "no ask") for h in homes[:_SHOWN]),
        )

    def _similar(self, page: str) -> str:
        if page not in self.ranked:
            return ""
        pages = list(self.ranked)
        gaps = np.nansum((self.profiles - self.profiles[self.ranked[page]]) ** 2, axis=1)
        alike = [
            pages[row]
            for row in np.argsort(gaps, kind="stable")[:4]
            if pages[row] != page and gaps[row] < 3
        ]
        links = [
            f"{self.evidence.link(other)} ({money(self.medians[other])})" for other in alike[:3]
        ]
        return f"Similar homes and prices: {series(links)}." if links else ""

    def _nearby(self, page: str) -> str:
        if page not in self.mapped:
            return ""
        pages = list(self.mapped)
        links = []
        miles = miles_between(*self.centres[self.mapped[page]], *self.centres.T)
        for row in np.argsort(miles, kind="stable")[:4]:
            if (other := pages[row]) != page and miles[row] <= MAX_MILES:
                price = f", {money(self.medians[other])}" if other in self.medians else ""
                links.append(f"{self.evidence.link(other)} ({miles[row]:.1f} mi{price})")
        return f"Nearby: {series(links[:3])}." if links else ""

    def _latest(self, page: str) -> str:
        homes = [
            self.evidence.all_sales[row] for row in self.history.get(page, _NONE)[::-1][:_SHOWN]
        ]
        return bullets(_line(home, f"${home.price:,} in {home.sold_on:%b %Y}") for home in homes)


def _window(evidence: Evidence) -> Mask:
    """The fewest latest years that give most areas a fair sample. One window for all, so that they compare."""
    for years in (1, 2, 3):
        rows = evidence.latest(years * YEAR)
        sizes = list(Counter(evidence.sales.area[rows].tolist()).values())
        if not sizes or np.median(sizes) >= 25:
            break
    return rows


def _profile(homes: Columns) -> list[float]:
    """Scaled so that a gap of 1 in any of them is about as noticeable."""
    price, size, land, year = (
        median(values) or np.nan
        for values in (
            homes.price,
            homes.size,
            homes.traits["lot_sqft"],
            homes.traits["year_built"],
        )
    )
    return [np.log(price) / 0.15, np.log(size) / 0.2, np.log(land) / 0.7, year / 25]


def _line(home: Home, price: str) -> str:
    if home.type == "land":
        facts = [f"land, {lot(home.lot_sqft)}" if home.lot_sqft else "land"]
    else:
        facts = [
            f"{home.beds:g} bed" if home.beds else "",
            f"{home.sqft:,} sq ft" if home.sqft else "",
        ]
    return f"{link(home.page, home.title)}: {', '.join(filter(None, [price, *facts]))}"
