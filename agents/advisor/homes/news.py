"""News: what changed for one household. It holds no budget and none of their words."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from agents.advisor.homes import card_text
from agents.board.entry import Entry
from agents.board.phrases import day_in_words, money
from brain import events
from brain.brain import Brain
from brain.draft import Draft
from brain.events import Event
from brain.wiki.text import count

BRIEFING_READY = "its briefing is ready"
EVENT = "news"
MATCHES_SEEN = "matches"
MATCHES_NAMED = 50
READ_AT_ONCE = 300

Kind = Literal[
    "cut", "raised", "pending", "sold", "off_market", "back",
    "missing", "briefing", "matches", "brief"
]  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class NewsDetails(events.Details):
    kind: Kind
    what: str  # without the home's name, such as "cut from $654,000 to $629,000"
    title: str | None = None
    url: str | None = None
    followed: bool | None = None
    ask: int | None = None
    listings: tuple[str, ...] | None = None
    total: int | None = None


@dataclass(frozen=True, kw_only=True)
class News:
    event: int  # it only rises, so it serves as a cursor
    at: str
    kind: Kind  # `brief` is the morning brief, on a day that has any news
    text: str  # whole, and fit to send
    what: str  # the same without the home's name
    listing: str | None = None
    title: str | None = None
    url: str | None = None
    followed: bool = False  # they liked, saved, noted, asked about or zeroed in on the home
    ask: int | None = None  # at the time
    listings: tuple[str, ...] = ()  # for `matches`: the best of them
    total: int = 0  # for `matches`: how many


def from_event(event: Event) -> News:
    details = event.read(NewsDetails)
    return News(
        event=event.id,
        at=event.at,
        kind=details.kind,
        text=event.text,
        what=details.what,
        listing=event.subject,
        title=details.title,
        url=details.url,
        followed=bool(details.followed),
        ask=details.ask,
        listings=details.listings or (),
        total=details.total or 0,
    )


async def latest(draft: Draft) -> list[News]:
    """List recent news, oldest first, with any that this draft will log."""
    logged = await events.latest(draft.brain, READ_AT_ONCE, [EVENT])
    return [from_event(event) for event in (*logged, *draft.events) if event.type == EVENT]


async def after(brain: Brain, cursor: int, limit: int = READ_AT_ONCE) -> list[News]:
    return [from_event(event) for event in await events.after(brain, cursor, limit, [EVENT])]


def log(draft: Draft, key: str, details: NewsDetails, listing: str | None = None) -> None:
    text = f"{details.title}: {details.what}." if details.title else details.what
    data = events.details(details)
    draft.log(Event(f"news:{key}", draft.at, EVENT, events.OWN, text, listing, data))


def log_about(draft: Draft, key: str, kind: Kind, what: str, home: Entry, followed: bool) -> None:
    details = NewsDetails(
        kind=kind, what=what, title=home.title, url=home.url, followed=followed, ask=home.ask
    )
    log(draft, key, details, home.listing)


def changes(before: Entry, now: Entry, today: date) -> list[tuple[Kind, str]]:
    """Say what is news between two sightings of a home."""
    if now.status == "sold":
        is_news = (before.status, before.sold_price) != ("sold", now.sold_price)
        return [("sold", card_text.sale(now, today))] if is_news else []
    if now.status == "pending":
        return [("pending", "under contract")] if before.status != "pending" else []
    if now.status == "off_market":
        return [("off_market", "off the market")] if before.status != "off_market" else []

    found: list[tuple[Kind, str]] = []
    if before.status in ("sold", "pending", "off_market"):
        found.append(("back", "for sale again"))
    if before.ask and now.ask and before.ask != now.ask and now.has_asked(before.ask):
        kind: Kind = "cut" if now.ask < before.ask else "raised"
        found.append((kind, f"{kind} from {money(before.ask)} to {money(now.ask)}"))
    if now.missing_from and not before.missing_from:
        found.append(("missing", f"not in the file of {day_in_words(now.missing_from, today)}"))
    return found


def still_holds(item: News, home: Entry | None) -> bool:
    """Say whether news of a home is still true, since a later file or an undo may overturn it."""
    if home is None:
        return False
    if item.kind in ("pending", "sold", "off_market"):
        return home.status == item.kind
    if item.kind == "briefing":
        return home.status not in ("sold", "pending")
    if home.status not in ("for_sale", "unconfirmed"):
        return False
    if item.kind in ("cut", "raised"):
        return home.ask == item.ask
    return item.kind == "back" or bool(home.missing_from)


async def unseen_matches(
    draft: Draft, musts: Iterable[object], homes: Sequence[Entry]
) -> list[Entry]:
    """Pick out the matching homes that never met these musts before, and remember them all.

    When the musts have just changed, a home that they let in is not news. One that they shut out
    is forgotten, so that it is news if a price cut brings it back.
    """
    stored = await draft.state(MATCHES_SEEN, {})
    wanted = sorted(map(str, musts))
    is_same_search = stored.get("musts") == wanted
    seen = set(stored["homes"].split()) if is_same_search else set()
    # A checksum stands for each home, to keep this small in a large market.
    by_checksum = {f"{zlib.crc32(home.listing.encode()):x}": home for home in homes}
    draft.set_state(
        MATCHES_SEEN, {"musts": wanted, "homes": " ".join(sorted(seen | by_checksum.keys()))}
    )
    if not is_same_search:
        return []
    return [home for checksum, home in by_checksum.items() if checksum not in seen]


def log_matches(draft: Draft, best_first: Sequence[Entry]) -> None:
    what = f"{count(len(best_first), 'new match', 'new matches')} for your search."
    listings = tuple(home.listing for home in best_first[:MATCHES_NAMED])
    details = NewsDetails(kind="matches", what=what, listings=listings, total=len(best_first))
    log(draft, f"matches:{draft.run}:{listings[0]}", details)
