"""How a home is put into words, the same on a market's pages and on a household's cards."""

from collections.abc import Mapping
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


def noun(type: str | None) -> str:
    return _NOUNS.get(type, type or "home")


def lot(sqft: float) -> str:
    return (
        f"{sqft / SQFT_PER_ACRE:,.2f} acres"
        if sqft >= SQFT_PER_ACRE / 2
        else f"{sqft:,.0f} sq ft lot"
    )


def outline(home: Mapping[str, Any]) -> str:
    """Such as "House · 3 beds · 2 baths · 1,180 sq ft · 5,650 sq ft lot · built 1955"."""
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


def against_comps(ask: int | None, estimate: int, low: int, high: int, comps: int) -> str:
    worth = (
        f"{money(estimate)} estimated from {comps} comps (80% range {money(low)} to {money(high)})"
    )
    if not ask:
        return f"No ask is known. {worth}."
    gap = ask / estimate - 1
    side = "level with" if abs(gap) < 0.005 else f"{abs(gap):.0%} {'above' if gap > 0 else 'below'}"
    reading = (
        "Above its range" if ask > high else "Below its range" if ask < low else "Within its range"
    )
    return f"{reading}: the ask of {money(ask)} is {side} the {worth}."


def web_link(url: str) -> str:
    """A URL that stays one link in Markdown."""
    return f"<{quote(url, safe=':/?&=%#+,;@!$')}>"


@lru_cache(maxsize=4096)
def area_page(area: str) -> str:
    """Names that differ only in case are one area. Any other two get two pages, however alike they slug."""
    name = area.casefold()
    return f"wiki/neighborhood/{slug(name) if slug(name).replace('-', ' ') == name else unique_slug(name, name)}.md"


def home_slug(listing: str, address: str | None) -> str:
    return (
        listing
        if not address and slug(listing) == listing
        else unique_slug(address or listing, listing)
    )
