"""The `brief` beat: the morning's few lines."""

from collections.abc import AsyncIterator
from datetime import timedelta

from agents.advisor import cards, pages, projections, signals
from agents.advisor.by_model import briefs
from agents.advisor.tables import CARDS
from agents.board.phrases import money
from agents.clock import stamp
from agents.runtime.context import Context
from brain import events
from brain.draft import Draft
from brain.events import Event
from brain.wiki.links import link
from brain.wiki.page import Page
from brain.wiki.text import as_text, count, escape


async def brief(ctx: Context) -> AsyncIterator[Draft]:
    draft = ctx.draft()
    since = stamp(ctx.now - timedelta(hours=23))
    most = int((await ctx.params("brief"))["homes"])
    marks = await signals.marks(ctx.brain)
    on_board = await cards.live(draft)
    waiting = [
        card
        for card in on_board
        if card["listing"] not in marks or marks[card["listing"]].liked is None
    ]
    new = sorted(
        (card for card in waiting if card["brought_at"] >= since), key=lambda card: -card["chance"]
    )
    kept = [card for card in on_board if card["listing"] in marks and marks[card["listing"]].liked]
    lost = await CARDS.where(
        ctx.brain.db, "state = 'retired' AND brought_at NOT NULL AND ended_at >= ?", (since,)
    )

    def named(card: dict[str, str]) -> str:
        home = pages.entry_of(card)
        return link(card["page"], home.title) + (f" at {money(home.ask)}" if home.ask else "")

    learnt = (
        (await draft.pages([pages.PROFILE]))[pages.PROFILE]
        .facts.get("learnt", "")
        .split("\n- ")[1:2]
    )
    sections = [
        f"{ctx.today}: {count(len(new), 'new home')}, and {len(waiting):,} in all waiting for your thumb.",
        pages.bullets("Start with", map(named, new[:most])),
        pages.bullets(
            "New prices",
            [
                f"{named(c)}, from {money(c['was_ask'])}"
                for c in (*kept, *waiting)
                if c["was_ask"] and c["repriced_at"] >= since
            ][:most],
        ),
        pages.bullets(
            "Gone, of those you liked",
            [
                f"{named(c)}: {c['why']}"
                for c in lost
                if c["listing"] in marks and marks[c["listing"]].liked
            ][:most],
        ),
        pages.bullets("What I am surest of", learnt),
    ]
    text = "\n\n".join(section for section in sections if section)
    written = await briefs.write(ctx, as_text(text)) if any(sections[1:4]) else None
    page = await draft.page(projections.BRIEF_PAGE) or Page.new(
        "The morning brief", "profile", "maintained"
    )
    draft.write(
        projections.BRIEF_PAGE,
        page.with_facts(brief=text, written=written and f"{escape(written)} (Written by a model.)"),
    )
    if await draft.changes():
        draft.log(
            Event(f"brief:{ctx.today}", ctx.at, "brief", events.OWN, written or as_text(text))
        )
        draft.publish(projections.BRIEF)
    ctx.summary = f"briefed on {count(len(new), 'new home')}"
    yield draft
