"""The `react` beat: what the household just said or did is acted on, answered and shown."""

from collections.abc import AsyncIterator, Sequence

from agents.advisor import messages, new_cards, situation
from agents.advisor.by_model import fallback, replies
from agents.advisor.chat import conversation
from agents.advisor.chat.conversation import Heard
from agents.advisor.homes import card_rows
from agents.advisor.household import signals
from agents.advisor.household.signals import REACT_CURSOR, SignalDetails
from agents.advisor.learning import whereabouts
from agents.advisor.messages import ReplyDetails
from agents.advisor.upkeep import refreshing
from agents.advisor.wiki import quotes
from agents.board import attention
from agents.runtime.context import Context
from agents.runtime.recall import Memory
from brain import events, sessions
from brain.draft import Draft
from brain.events import Event
from brain.wiki.text import count

HEARD = frozenset({*signals.TYPES, signals.CHANGE})
WAKES_IT = HEARD | {messages.FROM_OPERATOR}
SIGNALS_PER_COMMIT = 500
MESSAGES_PER_REPLY = 20


async def react(ctx: Context) -> AsyncIterator[Draft]:
    assert ctx.agent.parent
    done = 0
    replied = 0
    while batch := await unanswered(ctx, SIGNALS_PER_COMMIT):
        looked_at = {e.subject: e.day for e in batch if e.subject and signals.draws_attention(e)}
        await attention.give(ctx.board, ctx.agent.parent, looked_at)

        draft = ctx.draft()
        heard = await _hear(ctx, draft, batch)
        reply = None
        if heard:
            yield draft  # so that a model sees the search as code has left it
            draft, reply = await _reply(ctx, heard[-MESSAGES_PER_REPLY:])

        await quotes.file(draft, batch)
        touched = await _withdraw(draft, batch)
        touched |= {event.subject for event in batch if event.subject}
        only_taps = all(event.type in signals.ABOUT_A_HOME for event in batch) and not heard
        ids = {event.id for event in batch}
        await refreshing.refresh(ctx, draft, touched, every_page=not only_taps, heard=ids)
        for card in await card_rows.live(draft):
            if card.listing in touched:
                draft.publish(new_cards.TOPIC, card.listing)
        for event in filter(messages.is_message, batch):
            draft.publish(messages.TOPIC, event.key)
        draft.set_state(REACT_CURSOR, batch[-1].id)
        yield draft

        if reply:
            said = [
                (sessions.HEARD, replies.as_remembered(one.event))
                for one in heard[-MESSAGES_PER_REPLY:]
            ]
            await ctx.record(*said, (sessions.SAID, reply))
            replied += 1
        done += len(batch)
        # What came meanwhile is the next run's, or a buyer who never paused would keep this one.
        if len(batch) < SIGNALS_PER_COMMIT:
            break
    ctx.summary = f"took in {count(done, 'signal')}, sent {count(replied, 'reply', 'replies')}"


async def unanswered(ctx: Context, limit: int) -> list[Event]:
    cursor = await ctx.brain.state(REACT_CURSOR, 0)
    return await events.after(ctx.brain, cursor, limit, WAKES_IT)


async def _hear(ctx: Context, draft: Draft, batch: Sequence[Event]) -> list[Heard]:
    """Act on what is plain in each message, and say what was done. A note needs no reply."""
    spoken = [event for event in batch if signals.is_free_text(event) and event.type != "note"]
    if not spoken:
        return []
    now = await situation.of_run(ctx, draft)
    found = []
    for event in spoken:
        if event.id in now.household.retracted:
            continue
        located = await situation.with_places(ctx, now, whereabouts.addresses_told(event))
        found.append(message := await conversation.hear(located, event))
        if message.done:
            needs_person = event.id if message.needs_person else None
            details = ReplyDetails(model=False, undo=message.undo, needs_person=needs_person)
            messages.reply(draft, f"{event.key}:done", message.done, details)
    return found


async def _reply(ctx: Context, heard: Sequence[Heard]) -> tuple[Draft, str]:
    """Answer what code did not act on: by a model if there is one. Returns all that was said."""
    done = conversation.joined([message.done for message in heard])
    open_messages = [message for message in heard if message.rest]
    if not open_messages:
        return ctx.draft(), done
    written = await replies.write(ctx, [message.event for message in open_messages], done)
    if written:
        draft = written.draft
        text = written.text
    else:
        draft = ctx.draft()
        now = await situation.of_run(ctx, draft)
        memory = Memory.of(ctx)
        answers = [await conversation.answer_by_code(now, memory, one) for one in open_messages]
        text = conversation.joined([fallback.why(ctx), *answers])
    details = ReplyDetails(model=bool(written), undo=written.undo if written else None)
    messages.reply(draft, open_messages[-1].event.key, text, details)
    return draft, conversation.joined([done, text])


async def _withdraw(draft: Draft, batch: Sequence[Event]) -> set[str]:
    """Take out of the wiki what these events take back, and return the homes that it was about."""
    retractions = {e.read(SignalDetails).retracts or 0: e for e in batch if e.type == "retract"}
    taken_back = await events.by_id(draft.brain, retractions)
    for id, event in taken_back.items():
        rows = await card_rows.get(draft, filter(None, [event.subject]))
        page = next((row.page for row in rows.values()), None)
        await quotes.withdraw(draft, event, retractions[id], page)
    return {event.subject for event in taken_back.values() if event.subject}


async def give_all_attention(ctx: Context) -> None:
    """Tell a rebuilt board of every home that the household has looked at."""
    assert ctx.agent.parent
    sent = await events.every(ctx.brain, signals.TYPES)
    looked_at = {e.subject: e.day for e in sent if e.subject and signals.draws_attention(e)}
    await attention.give(ctx.board, ctx.agent.parent, looked_at)
