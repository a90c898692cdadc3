"""The brief: what changed for this household, and what to look at first."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from agents.advisor.homes import card_rows, card_text, news
from agents.advisor.homes.card_rows import CardRow
from agents.advisor.homes.home_blocks import bullets
from agents.advisor.homes.news import News
from agents.advisor.household import matching
from agents.advisor.knowledge import Knowledge
from agents.advisor.learning import beliefs
from agents.board.entry import Entry
from agents.board.inventory import Inventory
from agents.board.phrases import day_in_words, money
from agents.clock import stamp
from agents.runtime.context import Context
from brain import events
from brain.draft import Draft
from brain.wiki.links import link
from brain.wiki.page import Page
from brain.wiki.text import count, escape

TOPIC = "brief"
EVENT = "brief"
PAGE = "wiki/profile/brief.md"
STALE_DAYS = 10
OPEN_HOUSE_DAYS = 7
LINES_PER_SECTION = 10
MATCHES_SHOWN = LINES_PER_SECTION - 1  # the last line counts the rest
_SECTIONS = {
    "New prices": ("cut", "raised"),
    "Gone from the market": ("sold", "pending", "off_market"),
    "Back on the market": ("back",),
    "May be gone": ("missing",),
    "Briefings": ("briefing",),
}


@dataclass(frozen=True)
class Brief:
    markdown: str
    shareable: str | None  # its news alone, with nothing of their search; None on a quiet day
    new_cards: int


def staleness(market: Inventory, today: date) -> str | None:
    """Ask for a download if the listings are old, or there are none."""
    if not market.as_of:
        return "There are no homes for sale to show yet. They come with a download of the listings."
    days = (today - date.fromisoformat(market.as_of)).days
    if days < STALE_DAYS:
        return None
    return (
        f"The latest listings are from {day_in_words(market.as_of, today)}, {days:,} days ago, "
        "so prices and availability may have changed. It is time for a fresh download."
    )


def _named(home: Entry, card: CardRow | None) -> str:
    return link(card.page, home.title) if card else escape(home.title)


def _offered(home: Entry, card: CardRow | None) -> str:
    ask = f" at {money(home.ask)}" if home.ask else ""
    area = f" in {escape(home.area)}" if home.area else ""
    return _named(home, card) + ask + area


def _section(heading: str, lines: Sequence[str]) -> str | None:
    shown = list(lines[:LINES_PER_SECTION])
    if len(lines) > len(shown):
        shown.append(f"and {len(lines) - len(shown):,} more")
    return bullets(heading, shown)


async def _unreported(ctx: Context, draft: Draft, since: str) -> list[News]:
    """List the news of the last day, and any older that no morning's brief has had."""
    briefs = await events.latest(ctx.brain, 2, [EVENT])
    reported = max((brief.id for brief in briefs if brief.day < ctx.at[:10]), default=0)
    recent = await news.latest(draft)
    return [item for item in recent if since <= item.at <= ctx.at or item.event > reported]


async def compose(ctx: Context, draft: Draft, known: Knowledge) -> Brief:
    since = stamp(ctx.now - timedelta(hours=23))
    most = int((await ctx.params("brief"))["homes"])
    homes = known.market.homes
    on_board = await card_rows.live(draft)
    waiting = [
        card
        for card in on_board
        if card.brought_at and known.household.mark(card.listing).reaction is None
    ]
    new_cards = [card for card in waiting if since <= (card.brought_at or "") <= ctx.at]
    new_cards.sort(key=lambda card: -(card.chance or 0))

    items = await _unreported(ctx, draft, since)
    latest = {(item.listing, item.kind): item for item in items if item.listing}
    changes = [
        item
        for item in sorted(latest.values(), key=lambda item: not item.followed)
        if news.still_holds(item, homes.get(item.listing or ""))
    ]
    matching_now = {
        home.listing
        for home in matching.matches(known.search, known.market, known.viewpoint)
        if not home.missing_from
    }
    announced = [listing for item in items for listing in item.listings]
    matches = [listing for listing in announced if listing in matching_now]
    unnamed = sum(item.total - len(item.listings) for item in items) if matches else 0
    rows = await card_rows.get(draft, [*matches, *(item.listing or "" for item in changes)])

    def changed(kinds: Sequence[str]) -> list[str]:
        return [
            f"{_named(homes[item.listing], rows.get(item.listing))}: {escape(item.what)}"
            for item in changes
            if item.listing and item.kind in kinds
        ]

    match_lines = [_offered(homes[key], rows.get(key)) for key in matches[:MATCHES_SHOWN]]
    if others := len(matches) + unnamed - len(match_lines):
        match_lines.append(f"and {others:,} more, in your list of homes")
    sections = [
        *(_section(heading, changed(kinds)) for heading, kinds in _SECTIONS.items()),
        _section("Start with", [_offered(card.home, card) for card in new_cards[:most]]),
        _section("New matches", match_lines),
    ]
    open_houses = _section("Open houses", _open_houses(on_board, known))
    headline = _headline(
        known.viewpoint.today, len(new_cards), len(matches) + unnamed, len(changes)
    )
    is_quiet = not any(sections)
    shareable = "\n\n".join(filter(None, [headline, *sections, open_houses]))

    stale = staleness(known.market, known.viewpoint.today)
    opening = [] if stale and is_quiet else [headline]
    if stale:
        opening.append(stale)
    if waiting:
        verb = "is" if len(waiting) == 1 else "are"
        opening.append(f"{count(len(waiting), 'card')} {verb} waiting for your thumb.")
    believed = beliefs.undisputed((await beliefs.stored(draft)).items, known.household)
    sure = [one.text for one in believed if one.sure]
    surest = _section("What I am surest of", [escape(text) for text in sure[:1]])
    whole = "\n\n".join(filter(None, [" ".join(opening), *sections, open_houses, surest]))
    return Brief(whole, None if is_quiet else shareable, len(new_cards))


def _headline(today: date, new_cards: int, matches: int, changes: int) -> str:
    parts = []
    if new_cards:
        parts.append(f"{count(new_cards, 'new home')} on your board")
    if matches:
        parts.append(f"{count(matches, 'new match', 'new matches')} for your search")
    if changes:
        parts.append(f"{count(changes, 'update')} on your homes")
    return f"{day_in_words(today.isoformat(), today)}: {', '.join(parts) or 'nothing new today'}."


def _open_houses(on_board: Sequence[CardRow], known: Knowledge) -> list[str]:
    today = known.viewpoint.today
    soon = [
        (times.starts, f"{link(card.page, card.home.title)}: {card_text.open_house(times)}")
        for card in on_board
        if not known.household.mark(card.listing).ruled_out
        for times in card_text.upcoming(card.home, today)[:1]
        if times.starts[:10] <= (today + timedelta(OPEN_HOUSE_DAYS)).isoformat()
    ]
    return [line for _, line in sorted(soon)]


async def write(draft: Draft, brief: Brief, by_model: str | None = None) -> None:
    page = await draft.page(PAGE) or Page.new("The morning brief", "profile", "maintained")
    written = by_model and f"{escape(by_model)} (Written by a model.)"
    new = page.with_facts(brief=brief.markdown, written=written)
    if new != page:
        draft.write(PAGE, new)
        draft.publish(TOPIC)
