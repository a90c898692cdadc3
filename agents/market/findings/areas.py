"""A page for each neighborhood."""

from collections import Counter
from math import expm1, log1p

import numpy as np

from agents.market.comps.columns import Mask, groups, known
from agents.market.findings.alternatives import Alternatives
from agents.market.findings.evidence import YEAR, Evidence, median
from agents.market.findings.trend import Levels, describe
from agents.market.findings.typical import search_limits, type_mix, typical_home
from agents.market.findings.wording import (
    blocks,
    bullets,
    day,
    lot,
    money,
    percent,
    period,
    rough_money,
    section,
    sentences,
    series,
    signed_percent,
)
from agents.market.homes import Home
from brain.wiki.links import link
from brain.wiki.text import count

_FEWEST = 5
_SHOWN = 5
_NONE = np.zeros(0, dtype=np.intp)


def neighborhoods(evidence: Evidence) -> dict[str, str]:
    """Write up every area that a sale or a listing names, by the area's page."""
    areas = _Areas(evidence)
    return {page: areas.page(page) for page in sorted(evidence.names)}


class _Areas:
    """Every area's figures, worked out together since each page compares its own with the rest."""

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
        self.waits = {p: waits[rows] for p, rows in groups(evidence.sales.area[timed]).items()}
        self.price = median(self.recent.price)
        self.rate = median(self.recent.price / self.recent.size)
        self.home = typical_home(self.recent)
        self.limits = search_limits(evidence.sales, evidence.sales.price)
        enough = {page: homes for page, homes in self.sold.items() if len(homes) >= _FEWEST}
        self.medians = {page: float(np.median(homes.price)) for page, homes in enough.items()}
        self.alternatives = Alternatives(evidence, self.sold, self.medians)
        self.levels = Levels(evidence)
        self.fitted = groups(evidence.sales.area[self.levels.rows])
        self.windows = self.levels.windows(widest=True)
        self.movement = self.windows and self.levels.movement(*self.windows[:2])
        # With one area, comparing it with the whole market would compare it with itself.
        self.is_one_of_many = len(evidence.names) > 1

    def page(self, page: str) -> str:
        return blocks(
            section("What homes cost", self._cost(page), self._land(page)),
            section("Like for like", self._premium(page), self._trend(page)),
            section("The typical home", self._typical(page)),
            section("For sale", self._for_sale(page)),
            section("Other areas to look at", self.alternatives.to(page)),
            section("Latest sales", self._latest(page)),
        )

    def _market(self, figure: float | None) -> str:
        return f"; the whole market's is {money(figure)}" if figure and self.is_one_of_many else ""

    def _cost(self, page: str) -> str:
        if page not in self.sold:
            return f"No home sale is on record here {self.when or 'yet'}."
        homes = self.sold[page]
        if len(homes) < _FEWEST:
            prices = series([money(price) for price in np.sort(homes.price)])
            sales = count(len(homes), "sale is", "sales are")
            return f"Only {sales} on record here {self.when}, for {prices}: too few to be typical."
        low, middle, high = map(money, np.quantile(homes.price, [0.25, 0.5, 0.75]))
        lines = [
            f"Median price **{middle}**{self._market(self.price)}.",
            f"The middle half sold for {low} to {high}.",
        ]
        if rate := median(homes.price / homes.size):
            lines.append(f"{money(rate)} per sq ft{self._market(self.rate)}.")
        if len(self.medians) > 2:
            rank = 1 + sum(price > self.medians[page] for price in self.medians.values())
            lines.append(
                f"Ranks {rank} of {len(self.medians)} areas by median price, from the top."
            )
        if len(waits := self.waits.get(page, ())) >= _FEWEST:
            lines.append(
                f"A median of {np.median(waits):.0f} days to sell, in {len(waits):,} sales."
            )
        thin = "That is a small sample, so take these as rough." if len(homes) < 20 else ""
        partial = f"Only sales of {self.limits} are on record." if self.limits else ""
        lead = sentences(f"From {count(len(homes), 'sale')} {self.when}.", thin, partial)
        return blocks(lead, bullets(lines))

    def _land(self, page: str) -> str:
        sales = self.land[page]
        return f"Not counted: {count(sales, 'sale')} of bare land." if sales else ""

    def _premium(self, page: str) -> str:
        fit = self.evidence.fit
        premium = fit.premiums.get(page) if fit else None
        if premium is None or premium.sales < _FEWEST or not self.price:
            return ""
        low = signed_percent(expm1(premium.size - premium.margin))
        high = signed_percent(expm1(premium.size + premium.margin))
        basis = f"between {low} and {high}, from {count(premium.sales, 'sale')}"
        lead = "For its size, age and other recorded traits, a home here"
        if not premium.clear:
            return f"{lead} is not clearly pricier or cheaper than elsewhere ({basis})."
        share = expm1(premium.size)
        text = (
            f"{lead} costs **{percent(share)} {'more' if share > 0 else 'less'}** than in the "
            f"market as a whole ({basis}). That is about {rough_money(self.price * share)} on a "
            f"{money(self.price)} home."
        )
        gap = self.medians[page] / self.price - 1 if page in self.medians else share
        if abs(log1p(gap) - premium.size) > 0.12:
            text += (
                f" Its median price is {percent(gap)} {'above' if gap > 0 else 'below'} the "
                "market's: the difference is in the homes themselves."
            )
        return text

    def _trend(self, page: str) -> str:
        if not self.windows or page not in self.medians:
            return ""
        earlier, later, year_apart = self.windows
        here = np.zeros(len(earlier), dtype=bool)
        here[self.fitted.get(page, _NONE)] = True
        moved = self.levels.movement(earlier & here, later & here)
        market = self.movement
        if not moved or not market:
            return "There are too few sales here to show a trend."
        days = self.levels.days
        text = describe(moved, days[earlier & here], days[later & here], year_apart)
        if self.is_one_of_many and market.clear:
            is_alike = abs(moved.change - market.change) <= moved.margin
            alike = ", and this area is not clearly different" if is_alike else ""
            text += f" The whole market moved {signed_percent(market.change)}{alike}."
        return text

    def _typical(self, page: str) -> str:
        homes = self.sold.get(page)
        which = "sold"
        if homes is None or len(homes) < _FEWEST:
            homes = self.evidence.for_sale[self.for_sale.get(page, _NONE)]
            which = "for sale"
        if len(homes) < _FEWEST or not (home := typical_home(homes)):
            return ""
        lines = [f"Here: {home} (medians of {len(homes):,} {which})."]
        if self.home and self.is_one_of_many:
            lines.append(f"The whole market: {self.home}.")
        if mix := type_mix(homes):
            lines.append(f"Homes {which}: {mix}.")
        if len(years := known(homes.traits["year_built"])) >= 10:
            first, last = np.quantile(years, [0.1, 0.9], method="nearest")
            if first < last:
                lines.append(f"Four in five were built between {first:.0f} and {last:.0f}.")
        return bullets(lines)

    def _for_sale(self, page: str) -> str:
        evidence = self.evidence
        if not evidence.listings:
            return ""
        here = [evidence.listings[row] for row in self.listed.get(page, _NONE)]
        homes = [home for home in here if home.status == "for_sale"]
        homes.sort(key=lambda home: str(home.listed_on or ""), reverse=True)
        listings = count(len(homes), "simulated listing" if evidence.simulated else "listing")
        when = f" as of {day(evidence.seen_on)}" if evidence.seen_on else ""
        parts = [f"{listings if homes else 'No listings'}{when}."]
        asks = known(evidence.live_asks.last[self.for_sale.get(page, _NONE)])
        if len(asks) >= 3:
            parts.append(
                f"Homes ask {money(asks.min())} to {money(asks.max())}, with a median of "
                f"{money(np.median(asks))}{self._market(median(evidence.live_asks.last))}."
            )
        others = Counter(home.status for home in here if home.status != "for_sale")
        if others:
            left_out = [f"{number:,} {status}" for status, number in sorted(others.items())]
            parts.append(f"Not counted: {series(left_out)}.")
        if len(homes) > _SHOWN:
            parts.append("The newest:" if homes[0].listed_on else "Among them:")
        lines = [_line(h, f"asks ${h.ask:,}" if h.ask else "no ask") for h in homes[:_SHOWN]]
        return blocks(sentences(*parts), bullets(lines))

    def _latest(self, page: str) -> str:
        rows = self.history.get(page, _NONE)[::-1][:_SHOWN]
        homes = [self.evidence.all_sales[row] for row in rows]
        return bullets(_line(home, f"${home.price:,} in {home.sold_on:%b %Y}") for home in homes)


def _window(evidence: Evidence) -> Mask:
    """Pick the fewest latest years that give most areas a fair sample, the same for all."""
    for years in (1, 2, 3):
        rows = evidence.latest(years * YEAR)
        sizes = list(Counter(evidence.sales.area[rows].tolist()).values())
        if not sizes or np.median(sizes) >= 25:
            break
    return rows


def _line(home: Home, price: str) -> str:
    facts = [price]
    if home.type == "land":
        facts.append(f"land, {lot(home.lot_sqft)}" if home.lot_sqft else "land")
    else:
        facts.append(f"{home.beds:g} bed" if home.beds else "")
        facts.append(f"{home.sqft:,} sq ft" if home.sqft else "")
    return f"{link(home.page, home.title)}: {', '.join(filter(None, facts))}"
