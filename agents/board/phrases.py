"""How a home is put into words, the same on a market's pages and on a household's cards."""

from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from brain.wiki.page import slug, unique_slug

SQFT_PER_ACRE = 43_560
_NOUNS = {
    None: "home",
    "other": "property",
    "multi_family": "multi-family home",
    "manufactured": "manufactured home",
}


def money(dollars: float) -> str:
    return f"${dollars:,.0f}"


def day_in_words(day: str, today: date) -> str:
    """Write a date or a time stamp as "June 8", with its year if that is not this one."""
    parsed = date.fromisoformat(day[:10])
    year = "" if parsed.year == today.year else f", {parsed.year}"
    return f"{parsed:%B} {parsed.day}{year}"


def noun(type: str | None) -> str:
    return _NOUNS.get(type, type or "home")


def lot(sqft: float) -> str:
    return (
        f"{sqft / SQFT_PER_ACRE:,.2f} acres"
        if sqft >= SQFT_PER_ACRE / 2
        else f"{sqft:,.0f} sq ft lot"
    )


def outline(home: Mapping[str, Any]) -> str:
    """Sum up a home, as in "House · 3 beds · 2 baths · 1,180 sq ft · built 1955"."""
    beds = home["beds"]
    baths = home["baths"]
    sqft = home["sqft"]
    lot_sqft = home["lot_sqft"]
    built = home["year_built"]
    parts = (
        home["type"] and noun(home["type"]).capitalize(),
        beds and f"{beds:g} bed{'s' * (beds != 1)}",
        baths and f"{baths:g} bath{'s' * (baths != 1)}",
        sqft and f"{sqft:,} sq ft",
        lot_sqft and lot(lot_sqft),
        built and f"built {built}",
    )
    return " · ".join(part for part in parts if part)


def above_or_below(ask: int, estimate: int) -> str:
    """Word a difference, as in "4% above" or "level with"."""
    gap = ask / estimate - 1
    if abs(gap) <= 0.005:
        return "level with"
    return f"{abs(gap):.0%} {'above' if gap > 0 else 'below'}"


def against_comps(ask: int | None, estimate: int, low: int, high: int, comps: int) -> str:
    """Set an ask beside its estimate, which is usually the one at fault where they differ."""
    span = f"80% range {money(low)} to {money(high)}"
    worth = f"{money(estimate)} estimated from {comps} comps ({span})"
    if not ask:
        return f"No ask is known. {worth}."
    gap = f"{above_or_below(ask, estimate)} the {worth}"
    if low <= ask <= high:
        return f"Within its range: the ask of {money(ask)} is {gap}."
    missed = "a remodel or a view" if ask > high else "needed repairs or a busy road"
    return (
        f"The comps cannot explain the ask of {money(ask)}, which is {gap}. That usually means "
        f"that the record misses something, such as {missed}."
    )


def likely_price(likely: int, low: int, high: int, sales: int) -> str:
    """Say what a home will probably sell for, going by so many sales with known asks."""
    span = f"{money(low)} to {money(high)}"
    if sales:
        return f"It will probably sell for about {money(likely)} (80% range {span})."
    return (
        "This market has no record of asks to go by, so the likely price is simply the ask, with "
        f"an assumed range of {span}."
    )


def web_link(url: str) -> str:
    """Write a URL so that it stays one link in Markdown."""
    return f"<{quote(url, safe=':/?&=%#+,;@!$')}>"


@lru_cache(maxsize=4096)
def area_page(area: str) -> str:
    """Give the path of an area's page. Only names that differ in case alone share one."""
    name = area.casefold()
    return f"wiki/neighborhood/{slug(name) if slug(name).replace('-', ' ') == name else unique_slug(name, name)}.md"


def home_slug(listing: str, address: str | None) -> str:
    return (
        listing
        if not address and slug(listing) == listing
        else unique_slug(address or listing, listing)
    )
