"""The `react` beat: what the buyer just said or did is shown, passed on as attention, and answered."""

from collections.abc import AsyncIterator, Sequence

from agents.advisor import cards, limits, mind, pages, projections, signals
from agents.advisor.by_model import replies
from agents.advisor.signals import REACT_CURSOR
from agents.board import attention
from agents.runtime.context import Context
from brain import events, sessions
from brain.draft import Draft
from brain.events import Event
from brain.wiki import search
from brain.wiki.claims import cite
from brain.wiki.links import link
from brain.wiki.page import Page
from brain.wiki.text import clip, count, escape

HEARD = frozenset({*signals.TYPES, limits.EVENT})
SIGNALS_PER_COMMIT = 500
WORDS_PER_REPLY = 20
WORDS_PAGE_CHARS = 50_000


async def react(ctx: Context) -> AsyncIterator[Draft]:
    assert ctx.agent.parent
    done = 0
    sent = 0
    while batch := await events.after(
        ctx.brain, await ctx.brain.state(REACT_CURSOR, 0), SIGNALS_PER_COMMIT, HEARD
    ):
        await attention.give(
            ctx.board,
            ctx.agent.parent,
            {e.subject: e.day for e in batch if e.subject and e.type in signals.ATTENTION},
        )
        spoken = [event for event in batch if is_free_text(event)]
        draft, reply = await _answer(ctx, spoken) if spoken else (ctx.draft(), None)
        await file_words(draft, spoken)
        known = await mind.load(ctx, draft)
        await cards.tend(ctx, draft, known)
        await pages.profile(draft, known, simulated=bool(ctx.agent.settings.get("simulated")))
        await projections.republish(draft)
        on_board = {card["listing"] for card in await cards.live(draft)}
        for event in batch:
            if event.subject and event.subject in on_board:
                draft.publish(cards.TOPIC, event.subject)
            if isinstance(event.data.get("words"), str):
                draft.publish(projections.MESSAGE, event.key)
        if reply:
            draft.log(Event(f"reply:{spoken[-1].key}", ctx.at, "reply", events.OWN, reply))
            draft.publish(projections.MESSAGE, f"reply:{spoken[-1].key}")
        draft.set_state(REACT_CURSOR, batch[-1].id)
        yield draft
        if reply:
            await ctx.record(
                *((sessions.HEARD, event.text) for event in spoken[-WORDS_PER_REPLY:]),
                (sessions.SAID, reply),
            )
        done = done + len(batch)
        sent = sent + bool(reply)
        if len(batch) < SIGNALS_PER_COMMIT:
            break  # what came meanwhile is the next run's, or a buyer who never paused would keep this one for ever
    ctx.summary = f"took in {count(done, 'signal')}, sent {count(sent, 'reply', 'replies')}"


def is_free_text(event: Event) -> bool:
    """Words that only a model can understand."""
    return isinstance(event.data.get("words"), str) and not event.data.get("choice")


async def file_words(draft: Draft, spoken: Sequence[Event]) -> None:
    """Verbatim, on a page for the month. Filing the same event again changes nothing."""
    for event in spoken:
        part = 1
        month = f"wiki/words/{event.day[:7]}"
        while True:
            path = f"{month}.md" if part == 1 else f"{month}-part-{part}.md"
            page = await draft.page(path) or Page.new(
                f"In their words, {event.day[:7]}" + f", part {part}" * (part > 1),
                "words",
                "maintained",
            )
            text = page.facts.get(
                "words",
                f"All that they wrote, exactly. What it means is on {link(pages.PROFILE, 'the profile')}.\n",
            )
            if cite([event.id]) in text or len(text) < WORDS_PAGE_CHARS:
                break
            part += 1
        if cite([event.id]) not in text:
            draft.write(
                path,
                page.with_facts(
                    words=f"{text}\n- {event.day}: “{escape(event.text)}” {cite([event.id])}"
                ),
            )
            profile = (await draft.pages([pages.PROFILE]))[pages.PROFILE]
            quote = escape(clip(event.text, 200))
            latest = f"## Last heard\n\n- {event.day}: “{quote}” ({link(path, 'all their words')})"
            draft.write(pages.PROFILE, profile.with_facts(words=latest))


async def _answer(ctx: Context, spoken: Sequence[Event]) -> tuple[Draft, str]:
    if written := await replies.write(ctx, spoken[-WORDS_PER_REPLY:]):
        return written.draft, clip(written.text, signals.MAX_TEXT_CHARS)
    reply = (
        "I have filed your words exactly as you wrote them. No model is available to read them now, so they wait "
        "for one, and change nothing that I bring until then. Thumbs, and the choices on each card, teach me at once."
    )
    if "?" in spoken[-1].text:
        hits = await search.pages(ctx.brain, spoken[-1].text, 8, history=False)
        near = [
            hit
            for hit in hits
            if hit.path.startswith(("wiki/home/", "wiki/neighborhood/", "wiki/theme/"))
        ][:2]
        reply += "".join(f"\nFrom my notes on {hit.title}: {hit.snippet}" for hit in near)
    return ctx.draft(), reply
