"""Bringing homes to the board, keeping their cards true, and taking them down."""

import asyncio
import json
import zlib
from collections.abc import Sequence
from datetime import timedelta

from agents.advisor import pages, signals
from agents.advisor.mind import Mind
from agents.advisor.signals import Mark
from agents.advisor.tables import CARDS
from agents.board import catalogue
from agents.board.entry import Entry
from agents.clock import stamp
from agents.runtime import recall
from agents.runtime.context import Context
from brain import events
from brain.db.protocol import Row
from brain.draft import Draft

TOPIC = "card"
MOST = 5
WISHED = 2  # places kept for the vector scout; descriptions that one run may embed
EMBEDDED_PER_SCOUT = 200
SURE_AFTER = 20  # reactions and likes, before a low chance is reason to leave a home out
SURE_LIKES = 3
DAYS_ON_BOARD = {"down": 1, None: 14, "up": 30, "saved": 120}
_GONE = {
    "sold": "it has sold",
    "pending": "it is under contract",
    "off_market": "it is off the market",
}


def row(home: Entry, **columns: object) -> Row:
    known = {"listing": home.listing, "page": signals.home_page(home), "area": home.area}
    return (
        dict.fromkeys(CARDS.columns)
        | known
        | {"entry": json.dumps(signals.snapshot(home), sort_keys=True)}
        | columns
    )


async def live(draft: Draft) -> list[Row]:
    stored = await draft.brain.db.query(
        "SELECT listing FROM cards WHERE state = 'live' ORDER BY rowid"
    )
    rows = await draft.rows(CARDS, [*(card["listing"] for card in stored), *draft.staged(CARDS)])
    return [card for card in rows.values() if card["state"] == "live"]


async def shortlist(ctx: Context, draft: Draft, mind: Mind, size: int) -> list[tuple[Entry, float]]:
    """The best homes that break no limit and that the buyer has not met, each with its chance of a thumbs-up."""
    met = {card["listing"] for card in await ctx.brain.db.query("SELECT listing FROM cards")}
    met |= mind.marks.keys() | draft.staged(CARDS).keys()
    params = await ctx.params("scout")
    taste = mind.taste
    homes = taste.space.entries

    def pick() -> tuple[list[int], list[tuple[Entry, float]]]:
        allowed = [
            n for n, home in enumerate(homes) if home.listing not in met and mind.limits.allow(home)
        ]
        seed = zlib.crc32(f"{ctx.agent.name} {len(met)}".encode())
        return allowed, taste.pick(
            allowed, size, explore=params["explore"], seed=seed
        ) if allowed else []

    allowed, picks = await asyncio.to_thread(pick)
    if wished := await _by_description(ctx, mind, [homes[n] for n in allowed]):
        chosen = {home.listing for home, _ in wished}
        picks = [*wished, *(found for found in picks if found[0].listing not in chosen)][:size]
    if (
        len(taste.reactions) >= SURE_AFTER
        and sum(reaction.liked for reaction in taste.reactions) >= SURE_LIKES
    ):
        # One is always brought, since a scout that brings nothing can never learn that it was wrong.
        return [found for found in picks if found[1] >= params["floor"]] or picks[:1]
    return picks


async def _by_description(
    ctx: Context, mind: Mind, allowed: Sequence[Entry]
) -> list[tuple[Entry, float]]:
    """The vector scout: the homes whose descriptions are nearest to what the buyer wrote. It needs an extra."""
    described = {home.description: home for home in allowed if home.description}
    wish = (
        " ".join(event.text for event in (await events.latest(ctx.brain, 5, ["say"]))[::-1])
        if described
        else ""
    )
    near = await recall.likeness(ctx.brain, ctx.config, wish, list(described), EMBEDDED_PER_SCOUT)
    best = [
        described[text]
        for text in sorted(near, key=near.__getitem__, reverse=True)
        if near[text] >= recall.NEAR_ENOUGH
    ]
    return list(zip(best[:WISHED], mind.taste.chances(best[:WISHED]), strict=True)) if best else []


async def bring(
    ctx: Context, draft: Draft, mind: Mind, home: Entry, chance: float, note: str | None = None
) -> None:
    asked = [card["yearning"] for card in draft.staged(CARDS).values() if card]
    yearning = mind.question(asked, (await ctx.params("board"))["variety"])
    card = row(
        home, brought_at=ctx.at, chance=round(chance, 3), yearning=yearning, note=note, state="live"
    )
    draft.put(CARDS, card)
    await pages.homes(draft, mind, [card])
    draft.publish(TOPIC, home.listing)


def _why_gone(ctx: Context, card: Row, home: Entry | None, mind: Mind) -> str | None:
    mark = mind.marks.get(card["listing"], Mark())
    if home is None or home.status in _GONE:
        return _GONE[home.status if home else "off_market"]
    if not mind.limits.allow(home):
        return "it is outside your limits now"
    days = DAYS_ON_BOARD["saved" if mark.saved else mark.thumb]
    if max(card["brought_at"], mark.at) <= stamp(ctx.now - timedelta(days)):
        return (
            "you passed on it"
            if mark.thumb == "down"
            else f"nothing happened on it for {days} days"
        )
    return None


async def tend(ctx: Context, draft: Draft, mind: Mind) -> tuple[int, int]:
    """Bring the board into line with the market. Returns how many cards were retired, and how many changed price.

    A card's question never changes, since an answer such as "2" may be on its way.
    """
    assert ctx.agent.parent
    lately = stamp(ctx.now - timedelta(max(DAYS_ON_BOARD.values())))
    liked = await draft.rows(
        CARDS, (key for key, mark in mind.marks.items() if mark.liked and mark.at > lately)
    )
    cards = [
        *await live(draft),
        *(card for card in liked.values() if card["state"] != "live" and card["brought_at"]),
    ]
    homes = await catalogue.entries(
        ctx.board, ctx.agent.parent, ctx.today, (card["listing"] for card in cards)
    )
    changed = list[Row]()
    retired = 0
    repriced = 0
    for card in cards:
        home = homes.get(card["listing"])
        why = _why_gone(ctx, card, home, mind)
        new = card | {"state": "live", "why": None, "ended_at": None}
        if (
            why and card["state"] != "live"
        ):  # otherwise what took a liked home down has lapsed, and it comes back
            continue
        if home:
            # The day on which a home was last seen is not on its card, and is no reason to write it again.
            fresh = signals.snapshot(home) | {"seen_on": json.loads(card["entry"]).get("seen_on")}
            new["entry"] = json.dumps(fresh, sort_keys=True)
            if (was := pages.entry_of(card).ask) != home.ask:
                new = new | {"was_ask": was, "repriced_at": ctx.at, "note": None}
                repriced = repriced + 1
        if why:
            new = new | {"state": "retired", "why": why, "ended_at": ctx.at}
            retired = retired + 1
        if new != card:
            changed.append(new)
    await save(draft, mind, changed)
    return retired, repriced


async def save(draft: Draft, mind: Mind, cards: Sequence[Row]) -> None:
    before = await draft.pages(card["page"] for card in cards)
    await pages.homes(draft, mind, cards)
    after = await draft.pages(card["page"] for card in cards)
    stored = await draft.rows(CARDS, (card["listing"] for card in cards))
    for card in cards:
        draft.put(CARDS, card)
        if card["brought_at"] and (
            card != stored.get(card["listing"]) or before.get(card["page"]) != after[card["page"]]
        ):
            draft.publish(TOPIC, card["listing"])
