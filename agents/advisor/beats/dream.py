"""What the advisor does inside the four phases."""

from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import timedelta

from agents.advisor import knowledge, new_cards
from agents.advisor.by_model import dreaming
from agents.advisor.display import projections
from agents.advisor.homes import card_rows
from agents.advisor.learning import answering, filing, leanings, outcomes
from agents.advisor.upkeep import refreshing
from agents.advisor.wiki import pages, quotes
from agents.clock import stamp
from agents.runtime import dream as phases
from agents.runtime import tuning
from agents.runtime.context import Context
from brain.draft import Draft

ARCHIVE_DAYS = 14
WORDS_DAYS = 90


async def consolidate(ctx: Context) -> AsyncIterator[Draft]:
    since = await ctx.brain.state(phases.CODE_CURSOR, 0)
    async for draft, batch in phases.backlog(ctx):
        known = await knowledge.load(ctx, draft)
        await quotes.file(draft, batch)
        await leanings.write(draft, known)
        ctx.learned += await leanings.since_last_dream(draft, known)
        ctx.learned += answering.newly_stated(known, batch[0].id - 1)
        await filing.file_claims(draft, known, batch)
        await filing.write_areas(draft, known, batch)
        surer = await answering.move_yearnings(draft, known, since, batch[-1].id)
        ctx.learned = ctx.learned or surer  # otherwise it would repeat what moved them
        await pages.profile(draft, known, simulated=bool(ctx.agent.settings.get("simulated")))
        await new_cards.save(draft, known, await card_rows.live(draft))
        await projections.republish(draft)
        yield draft


async def hygiene(ctx: Context) -> AsyncIterator[Draft]:
    """Tune the skills, then archive old words, and the pages of homes long off the board."""
    async for draft in tuning.tune(ctx, await outcomes.by_skill(ctx)):
        yield draft
    draft = ctx.draft()
    ended = await card_rows.retired_before(draft, stamp(ctx.now - timedelta(ARCHIVE_DAYS)))
    for card in ended:
        card_rows.put(draft, replace(card, state="archived"))
    old_words = await quotes.pages_before(draft, ctx.today - timedelta(WORDS_DAYS))
    for path, page in (await draft.pages([*(card.page for card in ended), *old_words])).items():
        draft.write(path, page.set(stage="archived", group=None))
    yield draft


async def project(ctx: Context) -> AsyncIterator[Draft]:
    draft = ctx.draft()
    await answering.write_questions(draft)
    if await ctx.brain.db.query(
        "SELECT 1 FROM commits WHERE run = ? AND author = 'model'", (ctx.run,)
    ):
        ctx.learned = ctx.learned or await answering.raised_by_model(ctx)
        await refreshing.refresh(ctx, draft)  # the model may have heard a new limit
        draft.publish(projections.READ)
        draft.publish(projections.LEARNING)
    yield draft


dream = phases.dream(
    consolidate,
    hygiene,
    project,
    reader=dreaming.READER,
    pruned={},
)
