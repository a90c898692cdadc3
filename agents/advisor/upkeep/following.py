"""Keeping the board true: following homes, taking cards down and putting them back, finding news.

Whether a card is up is worked out afresh each time, so whatever took it down can lapse.
"""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from agents.advisor import new_cards
from agents.advisor.homes import card_rows, news
from agents.advisor.homes.card_rows import LIVE, CardRow
from agents.advisor.household import matching, signals, understood
from agents.advisor.household.history import Household
from agents.advisor.household.votes import Mark
from agents.advisor.knowledge import Knowledge
from agents.board import briefing, criteria, lookup
from agents.board.entry import Entry
from agents.board.inventory import Inventory
from agents.clock import stamp
from agents.runtime.context import Context
from brain import events
from brain.draft import Draft

PASSED_DAYS = 1
IDLE_DAYS = 14
FOLLOWED_DAYS = 30
SAVED_DAYS = 120
DAY_TENDED = "day_tended"
_OUTSIDE = "it is outside your musts now"
_GONE = {
    "sold": "it has sold",
    "pending": "it is under contract",
    "off_market": "it is off the market",
}


@dataclass(frozen=True)
class Tended:
    retired: int
    repriced: int
    outside: int  # of the retired, those that now break a must


async def join_own_homes(draft: Draft, household: Household, market: Inventory) -> bool:
    """Join each home that they added by hand to the market's, once that has appeared."""
    own = [listing for listing in household.marks if signals.is_own(listing)]
    listed = [home for home in market.homes.values() if own and home.status != "off_market"]
    joined = False
    for listing, home in (await card_rows.homes(draft, household, market, own)).items():
        added_on = household.mark(listing).first_at[:10]
        same = [
            other
            for other in lookup.same_home(home, listed)
            if other.status != "sold" or (other.sold_on or "") >= added_on
        ]
        if len(same) != 1:
            continue
        await understood.join(draft, household.mark(listing).latest, listing, same[0].listing)
        rows = await card_rows.get(draft, [listing, same[0].listing])
        if listing in rows and same[0].listing not in rows:  # it keeps its page
            moved = replace(rows[listing].home, listing=same[0].listing)
            card_rows.put(draft, replace(rows[listing], home=moved))
        card_rows.drop(draft, listing)
        draft.publish(new_cards.TOPIC, listing)
        joined = True
    return joined


async def _republish_daily(ctx: Context, draft: Draft) -> None:
    """Publish each card again once a day, since it says how many days its home has been listed."""
    if await draft.state(DAY_TENDED) != ctx.today.isoformat():
        draft.set_state(DAY_TENDED, ctx.today.isoformat())
        for card in await card_rows.live(draft):
            draft.publish(new_cards.TOPIC, card.listing)


def _why_down(card: CardRow, home: Entry, mark: Mark, known: Knowledge) -> str | None:
    """Say why a card is not on the board, whatever the time."""
    if mark.dismissed or mark.stage == "out":
        return mark.dismissed or "you ruled it out"
    is_listed = card.listing in known.market.homes or signals.is_own(card.listing)
    if not is_listed and known.market.is_published and home.status not in _GONE:
        return "the market no longer has a record of it"
    if home.status in _GONE:
        # One that had gone before they found it stays, since they asked for it knowing that.
        found_gone = not card.brought_at and card.is_live and card.home.status == home.status
        if not found_gone:
            return _GONE[home.status]
    if mark.followed:
        return None
    if not card.brought_at:
        return "you passed on it" if mark.ruled_out else "you have not saved or liked it"
    if not criteria.keep([home], known.search.musts, known.viewpoint):
        return _OUTSIDE
    return None


def _why_expired(card: CardRow, mark: Mark, now: datetime) -> str | None:
    days = IDLE_DAYS
    if mark.ruled_out:
        days = PASSED_DAYS
    elif mark.followed:
        days = SAVED_DAYS if mark.saved else FOLLOWED_DAYS
    if max(card.brought_at or "", mark.at) > stamp(now - timedelta(days)):
        return None
    return "you passed on it" if mark.ruled_out else f"nothing happened on it for {days} days"


async def tend(
    ctx: Context, draft: Draft, known: Knowledge, touched: Iterable[str], every_page: bool
) -> Tended:
    """Bring cards and followed homes into line with the market, and log what is news.

    `touched` are homes that the household has just acted on. Unless `every_page` is set, only their
    pages and those of homes that changed are written. A card's question never changes, since an
    answer such as "2" may be on its way.
    """
    await _republish_daily(ctx, draft)
    steady_now = await ctx.steady_now()
    lately = stamp(steady_now - timedelta(IDLE_DAYS))
    watched = {
        listing: mark
        for listing, mark in known.marks.items()
        if mark.followed or mark.saved or (mark.touched_at >= lately and not mark.ruled_out)
    }
    just_touched = [known.household.joined.get(listing, listing) for listing in touched]
    listings = [*await card_rows.live_or_brought_since(draft, lately), *watched, *just_touched]
    rows = await card_rows.get(draft, listings)
    homes = await card_rows.homes(draft, known.household, known.market, [*rows, *listings])

    to_save: list[CardRow] = []
    retired = 0
    repriced = 0
    outside = 0
    for listing, home in homes.items():
        mark = known.household.mark(listing)
        old = rows.get(listing)
        card = old or CardRow(home=card_rows.as_stored(home), page=signals.home_page(home))
        why = _why_down(card, home, mark, known) or _why_expired(card, mark, steady_now)
        if old and (listing in watched or (old.is_live and not mark.ruled_out)):
            for kind, what in news.changes(old.home, home, ctx.today):
                key = f"{kind}:{listing}:{draft.run}"
                news.log_about(draft, key, kind, what, home, mark.followed)

        new = _updated(card, home, why, ctx.at)
        if new.is_live and not new.yearning and not (old and old.is_live):
            new = replace(new, yearning=await new_cards.next_question(ctx, draft, known, to_save))
        if new != old or listing in just_touched or (every_page and (new.is_live or mark.saved)):
            to_save.append(new)
        if old and old.is_live:
            retired += not new.is_live
            outside += why == _OUTSIDE and not mark.ruled_out
            repriced += old.home.ask != home.ask
    await new_cards.save(draft, known, to_save)
    await _announce_briefings(ctx, draft, known, homes)
    await _announce_matches(draft, known)
    return Tended(retired, repriced, outside)


def _updated(card: CardRow, home: Entry, why: str | None, now: str) -> CardRow:
    # The day on which a home was last seen is no reason to write its row again.
    new = replace(card, home=replace(card_rows.as_stored(home), seen_on=card.home.seen_on))
    if home.ask != card.home.ask:
        new = replace(new, was_ask=card.home.ask, repriced_at=now, note=None, misfit=None)
    if not why:
        return replace(new, state=LIVE, why=None, ended_at=None)
    if card.is_live:
        return replace(new, state="retired", why=why, ended_at=now)
    return replace(new, why=why)


async def _announce_briefings(
    ctx: Context, draft: Draft, known: Knowledge, homes: Mapping[str, Entry]
) -> None:
    assert ctx.agent.parent
    awaited = {
        f"briefing:{listing}": listing
        for listing, mark in known.marks.items()
        if mark.looked and mark.followed and listing in homes
    }
    told = await events.by_key(draft.brain, (f"news:{key}" for key in awaited))
    untold = {listing: key for key, listing in awaited.items() if f"news:{key}" not in told}
    for listing in await ctx.board.get(ctx.agent.parent, briefing.TOPIC, untold):
        what = news.BRIEFING_READY
        news.log_about(draft, untold[listing], "briefing", what, homes[listing], followed=True)


async def _announce_matches(draft: Draft, known: Knowledge) -> None:
    matches = await asyncio.to_thread(matching.matches, known.search, known.market, known.viewpoint)
    unseen = await news.unseen_matches(draft, known.search.musts, matches)
    met = await card_rows.listings(draft) if unseen else set()
    if fresh := [home for home in unseen if home.listing not in met and home.status == "for_sale"]:
        news.log_matches(draft, await asyncio.to_thread(known.best_first, fresh))
