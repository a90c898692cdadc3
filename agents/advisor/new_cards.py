"""Choosing homes for the board, and bringing them to it."""

import asyncio
import zlib
from collections.abc import Sequence

from agents.advisor.homes import card_rows
from agents.advisor.homes.card_rows import CardRow
from agents.advisor.household import signals
from agents.advisor.knowledge import Knowledge
from agents.advisor.wiki import pages
from agents.board import criteria
from agents.board.entry import Entry
from agents.runtime import recall
from agents.runtime.context import Context
from brain import events
from brain.draft import Draft

TOPIC = "card"
MOST = 5
WISHED = 2  # places kept for the vector scout
EMBEDDED_PER_SCOUT = 200  # descriptions that one run may embed
SURE_AFTER = 20  # reactions and likes, before a low chance is reason to leave a home out
SURE_LIKES = 3


async def candidates(
    ctx: Context, draft: Draft, known: Knowledge, size: int
) -> list[tuple[Entry, float]]:
    """Pick the best new homes that break no must, each with its chance of a thumbs-up."""
    met = await card_rows.listings(draft) | known.marks.keys()
    params = await ctx.params("scout")
    taste = known.taste
    homes = taste.space.entries

    def pick() -> tuple[list[int], list[tuple[Entry, float]]]:
        # A home that the latest file lacks has probably gone.
        unmet = (home for home in homes if home.listing not in met and not home.missing_from)
        kept = {home.listing for home in criteria.keep(unmet, known.search.musts, known.viewpoint)}
        allowed = [row for row, home in enumerate(homes) if home.listing in kept]
        if not allowed:
            return [], []
        seed = zlib.crc32(f"{ctx.agent.name} {len(met)}".encode())
        return allowed, taste.pick(allowed, size, explore=params["explore"], seed=seed)

    allowed, picks = await asyncio.to_thread(pick)
    if wished := await _by_description(ctx, known, [homes[row] for row in allowed]):
        chosen = {home.listing for home, _ in wished}
        picks = [*wished, *(found for found in picks if found[0].listing not in chosen)][:size]
    likes = sum(reaction.liked for reaction in taste.reactions)
    if len(taste.reactions) >= SURE_AFTER and likes >= SURE_LIKES:
        # One is always brought, since a scout that brings none cannot learn that it was wrong.
        return [found for found in picks if found[1] >= params["floor"]] or picks[:1]
    return picks


async def _by_description(
    ctx: Context, known: Knowledge, allowed: Sequence[Entry]
) -> list[tuple[Entry, float]]:
    """Find the homes whose descriptions are nearest to what the buyer wrote. It needs an extra."""
    described = {home.description: home for home in allowed if home.description}
    if not described:
        return []
    said = await events.latest(ctx.brain, 5, ["say"])
    wish = " ".join(one.text for one in reversed(said) if one.id not in known.household.retracted)
    near = await recall.likeness(ctx.brain, ctx.config, wish, list(described), EMBEDDED_PER_SCOUT)
    nearest = sorted(near, key=near.__getitem__, reverse=True)[:WISHED]
    best = [described[text] for text in nearest if near[text] >= recall.NEAR_ENOUGH]
    return list(zip(best, known.taste.chances(best), strict=True)) if best else []


async def next_question(
    ctx: Context, draft: Draft, known: Knowledge, unsaved: Sequence[CardRow] = ()
) -> str | None:
    """Choose the question for a new card, away from those on the other cards that are being made."""
    asked = [card.yearning for card in (*card_rows.staged(draft), *unsaved) if card.yearning]
    return known.question(asked, (await ctx.params("board"))["variety"])


async def bring(
    ctx: Context,
    draft: Draft,
    known: Knowledge,
    home: Entry,
    chance: float,
    note: str | None = None,
) -> None:
    card = CardRow(
        home=card_rows.as_stored(home),
        page=signals.home_page(home),
        brought_at=ctx.at,
        chance=round(chance, 3),
        yearning=await next_question(ctx, draft, known),
        note=note,
    )
    await save(draft, known, [card])


async def save(draft: Draft, known: Knowledge, cards: Sequence[CardRow]) -> None:
    """Store these rows, write their pages, and publish each card that is now different."""
    paths = [card.page for card in cards]
    before = await draft.pages(paths)
    await pages.homes(draft, known, cards)
    after = await draft.pages(paths)
    stored = await card_rows.get(draft, (card.listing for card in cards))
    for card in cards:
        old = stored.get(card.listing)
        if card != old:
            card_rows.put(draft, card)
        is_shown = card.is_live or (old and old.is_live)
        if is_shown and (card != old or before.get(card.page) != after[card.page]):
            draft.publish(TOPIC, card.listing)
