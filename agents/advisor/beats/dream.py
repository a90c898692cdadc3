"""What the advisor does inside the four phases."""

import asyncio
from bisect import bisect_right
from collections.abc import AsyncIterator, Mapping, Sequence
from datetime import datetime, timedelta

from agents.advisor import (
    card_rows,
    cards,
    household,
    learning,
    mind,
    pages,
    projections,
    upkeep,
    words,
)
from agents.advisor.tables import CARDS
from agents.clock import stamp
from agents.runtime import dream as phases
from agents.runtime import prompting, tuning
from agents.runtime.context import Context
from agents.runtime.toolbox import Tool
from agents.runtime.tuning import Outcome
from brain import events
from brain.draft import Draft

ARCHIVE_DAYS = 14
WORDS_DAYS = 90
FEW_LEANINGS = (
    2  # with fewer, the wiki shows early signs too, so that it explains what the scout is doing
)


async def consolidate(ctx: Context) -> AsyncIterator[Draft]:
    since = await ctx.brain.state(phases.CODE_CURSOR, 0)
    async for draft, batch in phases.backlog(ctx):
        known = await mind.load(ctx, draft)
        leanings = await asyncio.to_thread(known.taste.leanings)
        leanings += known.taste.hunches(leanings) if len(leanings) < FEW_LEANINGS else []
        await words.file(draft, batch)
        await learning.file_claims(draft, known, batch)
        areas = {area for event in batch if (area := event.data.get("entry", {}).get("area"))}
        await learning.write_leanings(draft, known, leanings, areas)
        await learning.move_yearnings(draft, known, leanings, since)
        await pages.profile(draft, known, simulated=bool(ctx.agent.settings.get("simulated")))
        unjudged = [card for card in await card_rows.live(draft) if card.listing not in known.marks]
        await cards.save(draft, known, unjudged)
        await projections.republish(draft)
        yield draft


async def outcomes(ctx: Context) -> Mapping[str, Sequence[Outcome]]:
    """Only what the buyer did counts. A card that they never saw, or a beat that failed, is no outcome at all."""
    marks = (await household.load(ctx.brain)).marks
    db = ctx.brain.db
    answered = {
        row["subject"]
        for row in await db.query("SELECT DISTINCT subject FROM events WHERE type = 'answer'")
    }
    brought = await db.query(
        "SELECT listing, brought_at, chance FROM cards WHERE brought_at NOT NULL ORDER BY rowid"
    )
    seen = [card for card in brought if card["listing"] in marks or card["listing"] in answered]
    judged = [
        (card, liked)
        for card in seen
        if (mark := marks.get(card["listing"])) and (liked := mark.liked) is not None
    ]
    visits = sorted(mark.at for mark in marks.values() if mark.at)
    briefs = [event.at for event in await events.latest(ctx.brain, 200, ["brief"])]

    def came_back(at: str) -> bool:
        later = visits[bisect_right(visits, at) :]
        return bool(later) and later[0] <= stamp(datetime.fromisoformat(at) + timedelta(days=1))

    return {
        "scout": [Outcome(card["brought_at"], liked) for card, liked in judged],
        "reactions": [
            Outcome(card["brought_at"], liked == (card["chance"] >= 0.5)) for card, liked in judged
        ],
        "board": [Outcome(card["brought_at"], card["listing"] in answered) for card in seen],
        "brief": [Outcome(at, came_back(at)) for at in briefs if visits and at < visits[-1]],
    }


async def hygiene(ctx: Context) -> AsyncIterator[Draft]:
    """Tune the skills, then archive the pages of homes that left the board a while ago, and old words."""
    async for draft in tuning.tune(ctx, await outcomes(ctx)):
        yield draft
    draft = ctx.draft()
    ended = await CARDS.where(
        ctx.brain.db,
        "state = 'retired' AND ended_at < ?",
        (stamp(ctx.now - timedelta(ARCHIVE_DAYS)),),
    )
    sql = "SELECT path FROM files WHERE shelf = 'words/' AND path < ?"
    old_words = await ctx.brain.db.query(
        sql, (f"wiki/words/{ctx.today - timedelta(WORDS_DAYS):%Y-%m}",)
    )
    for card in ended:
        draft.put(CARDS, card | {"state": "archived"})
    for path, page in (
        await draft.pages([*(card["page"] for card in ended), *(row["path"] for row in old_words)])
    ).items():
        draft.write(path, page.set(stage="archived", group=None))
    yield draft


async def project(ctx: Context) -> AsyncIterator[Draft]:
    draft = ctx.draft()
    await learning.write_questions(draft)
    if await ctx.brain.db.query(
        "SELECT 1 FROM commits WHERE run = ? AND author = 'model'", (ctx.run,)
    ):
        await upkeep.refresh(ctx, draft)  # the model may have heard a new limit
        draft.publish(projections.READ)
        draft.publish(projections.LEARNING)
    yield draft


def _tools(ctx: Context, draft: Draft) -> Sequence[Tool]:
    from agents.advisor.tools import AdvisorTools

    advisor_tools = AdvisorTools(ctx, draft)
    return advisor_tools.read_reactions, advisor_tools.set_limit


dream = phases.dream(
    consolidate,
    hygiene,
    project,
    guidance=prompting.prompt("agents.advisor", "dream"),
    pruned={},
    tools=_tools,
)
