"""The facts on a market's pages, rendered from its rows. Pure."""

from collections.abc import Sequence
from functools import lru_cache

import orjson

from agents.board import phrases
from agents.board.phrases import money
from agents.market.homes import sale_key
from agents.market.merging import ON_MARKET, Known, area_of
from brain.db.protocol import Row
from brain.wiki.links import link
from brain.wiki.page import Page, slug
from brain.wiki.text import clip, escape

Blocks = dict[str, str | None]  # a page's facts by name; None removes one

DESCRIPTION_CHARS = 10_000
GONE = "gone"  # the block, and the group, of a page whose subject no import has any longer
READ = "wiki/theme/market-read.md"
READ_TITLE = "The market read"
SIMULATED = "*Simulated: this listing, and its ask, are made up from a real sale.*"
BY_MONTH = "*A real sale. The record gives only its month.*"
_ORDER = ("home", "verdict", "factors", "comps", "history", "description", "conflicts", "parcel")
_FEATURES = {
    "condition": "condition {:g}",
    "quality": "quality {:g}",
    "view": "view rated {:g}",
    "waterfront": "waterfront",
    "floors": "floors: {:g}",
    "garage": "garage for {:g}",
    "fireplaces": "fireplaces: {:g}",
    "pool": "pool",
    "basement_sqft": "{:,.0f} sq ft basement",
    "year_remodeled": "remodeled {:.0f}",
    "irrigation_rights": "irrigation rights listed",
}


def theme(key: str) -> str:
    return f"wiki/theme/{slug(key)}.md"


def with_facts(page: Page, **blocks: str | None) -> Page:
    """A listing's blocks keep one order, whichever was learned first."""
    page = page.with_facts(**blocks)
    if len(page.facts) < 2:
        return page
    order = sorted(
        page.facts, key=lambda name: (_ORDER.index(name) if name in _ORDER else len(_ORDER), name)
    )
    return Page(
        page.heading,
        page.meta,
        {name: page.facts[name] for name in order},
        page.prose,
        page.footnotes,
    )


def listing(page: Page | None, row: Row, blocks: Blocks) -> Page:
    """Write a home's blocks on its page, keeping the claims and the other blocks."""
    if page is None:
        facts = {name: text.rstrip() for name in _ORDER if (text := blocks.get(name))}
        return Page(escape(row["title"]), dict(_new_meta(area_of(row))), facts)
    stage = "stub" if page.stage == "archived" else page.get("stage")
    page = Page(escape(row["title"]), page.meta, page.facts, page.prose, page.footnotes)
    return with_facts(page.set(stage=stage, group=area_of(row)), **blocks, **{GONE: None})


@lru_cache(maxsize=1024)
def _new_meta(area: str | None) -> dict[str, str]:
    return Page.new("", "listing").set(group=area).meta


def listing_blocks(known: Known, *, simulated: bool) -> Blocks:
    """Render what is known of a home. Nothing in it changes when the home is merely seen again."""
    row = known.row
    area = area_of(row)
    place = [link(phrases.area_page(area), area)] if area else []
    if row["city"]:
        place.append(escape(" ".join(filter(None, (row["city"], row["state"], row["zip"])))))
    shows_estimate = row["estimate"] and row["may_estimate"] != 0
    lines = [
        phrases.outline(row),
        " · ".join(place),
        row["features"] and _features(row["features"]),
        row["hoa"] and f"HOA {money(row['hoa'])} a month",
        row["tax"] and f"Property tax {money(row['tax'])} a year",
        row["assessed"] and _assessed(row),
        shows_estimate and f"The source's own estimate: {money(row['estimate'])}",
        row["url"] and phrases.web_link(row["url"]),
    ]
    head = _standing(known)
    if simulated:
        head += f"\n\n{SIMULATED if row['status'] in ON_MARKET else BY_MONTH}"
    description = row["description"] and escape(clip(row["description"], DESCRIPTION_CHARS))
    return {
        "home": "\n".join([head, "", *(f"- {line}" for line in lines if line)]),
        "history": _history(known, simulated),
        "description": description and f"## The listing says\n\n> {description}",
        "conflicts": row["conflicts"] and _conflicts(orjson.loads(row["conflicts"])),
    }


def _assessed(row: Row) -> str:
    year = f" for {row['assessed_year']}" if row["assessed_year"] else ""
    return f"Assessed at {money(row['assessed'])}{year}"


@lru_cache(maxsize=4096)
def _features(stored: str) -> str:
    features = orjson.loads(stored)
    said = (text.format(features[name]) for name, text in _FEATURES.items() if features.get(name))
    return ", ".join(said).capitalize()


def _standing(known: Known) -> str:
    row = known.row
    if row["status"] == "sold":
        return _sold(known)
    if row["status"] == "off_market":
        return f"**Off the market** as of {known.status_since}."
    text = "**For sale**" if row["status"] == "for_sale" else "**Pending**"
    if row["ask"]:
        text += f" at {money(row['ask'])}"
    if row["ask"] and row["original_ask"] != row["ask"]:
        direction = "down" if row["ask"] < row["original_ask"] else "up"
        text += f", {direction} from {money(row['original_ask'])}"
    text += f". Listed {row['listed_on']}." if row["listed_on"] else "."
    if row["missing_from"]:
        text += f" It was not in the download of {row['missing_from']}, so it may be gone."
    return text


def _sold(known: Known) -> str:
    row = known.row
    has_sold_since = row["seen_as"] == "sold" and (row["live_from"] or "") > (row["sold_on"] or "")
    if not row["sold_on"] or has_sold_since:
        return "**Sold**, at a date or price that the source does not give."
    text = f"**Sold** for {money(row['sold_price'])} on {row['sold_on']}"
    text += f", {money(row['sold_price'] / row['sqft'])} a sq ft." if row["sqft"] else "."
    if caveat := known.sales[sale_key(row["listing"], row["sold_on"])]["caveat"]:
        text += f" Not an open-market sale ({escape(caveat)}), so never a comp."
    return text


def _history(known: Known, simulated: bool) -> str | None:
    row = known.row
    asks = [] if simulated else known.ask_changes()
    # One entry alone would only repeat the line at the top of the page.
    if len(known.sales) == 1 and row["status"] == "sold" and not (row["ask"] or asks):
        return None
    if not known.sales and len(asks) < 2:
        return None
    entries = [(day, f"asked {money(ask)}") for day, ask in asks]
    for sale in known.sales.values():
        asked = f", against an ask of {money(sale['ask'])}" if sale["ask"] else ""
        caveat = f" ({escape(sale['caveat'])})" if sale["caveat"] else ""
        entries.append((sale["sold_on"], f"sold for {money(sale['price'])}{asked}{caveat}"))
    return "## History\n\n" + "\n".join(f"- {day}: {text}" for day, text in sorted(entries)[-40:])


def _conflicts(conflicts: dict[str, dict[str, float]]) -> str:
    said = {
        what: "; ".join(f"{escape(source)} says {value:g}" for source, value in by.items())
        for what, by in conflicts.items()
    }
    return "## Sources disagree\n\n" + "\n".join(
        f"- On {what}: {text}" for what, text in said.items()
    )


def parcel(row: Row, matched_by: str) -> str:
    parts = (
        row["address"],
        row["acres"] and f"{row['acres']:g} acres",
        row["use"],
        row["zoning"] and f"zoned {row['zoning']}",
        row["assessed"] and f"assessed at {money(row['assessed'])}",
    )
    known = "; ".join(part for part in parts if part)
    return f"## Parcel\n\n- Parcel {escape(row['parcel'])}, matched by {matched_by}" + (
        f": {escape(known)}" if known else ""
    )


def sourced(facts: Sequence[Row]) -> str | None:
    """One source's facts, each with its credit and date."""
    topics: dict[str, list[str]] = {}
    for fact in facts:
        url = f" {phrases.web_link(fact['url'])}" if fact["url"] else ""
        topics.setdefault(fact["topic"], []).append(
            f"- {escape(fact['text'])} ({escape(fact['credit'])}, {fact['as_of']}){url}"
        )
    return (
        "\n\n".join(
            f"## {topic.capitalize()}\n\n" + "\n".join(lines[:60])
            for topic, lines in topics.items()
        )
        or None
    )


def blank_source(name: str) -> Page:
    return Page.new(name.capitalize(), "theme", "enriched")


def source(page: Page, facts: Sequence[Row]) -> Page:
    """Write what one source says of the whole place on its page."""
    text = sourced(facts) or "The source lists nothing for this place."
    see_also = f"See also {link(theme('whats-changing'), 'what is changing')}."
    return page.with_facts(source=f"{text}\n\n{see_also}")


def story(page: Page | None, row: Row) -> Page:
    by = f"{escape(row['publisher'])}, {row['published_on'] or 'undated'}."
    by += f" Part of {link(theme('whats-changing'), 'what is changing')}."
    parts = [
        by,
        row["url"] and phrases.web_link(row["url"]),
        row["text"] and f"> {escape(clip(row['text'], 6000))}",
    ]
    page = page or Page.new(clip(row["title"], 120), "news").set(
        group=(row["published_on"] or "")[:7] or None
    )
    return page.with_facts(story="\n\n".join(part for part in parts if part))
