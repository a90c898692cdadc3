"""The model's half of a dream: passes over the events that it has not read yet."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from dataclasses import asdict, dataclass, field
from typing import Never

from agents.model import reasons
from agents.model.reasons import ModelFailed
from agents.runtime import gated, prompting
from agents.runtime.context import Context
from agents.runtime.toolbox import Tool, Toolbox
from brain import events, yearnings
from brain.draft import Draft
from brain.events import Event
from brain.wiki import files
from brain.wiki.page import INDEX

CURSOR = "cursor:model"
CORRECTION = "correction"
FAILURES_PER_DREAM = 4
STRIKES = 2
SKIPS_KEPT = 20
PAGES_SHOWN = 10
PASS_CHARS = 40_000


async def _none(ctx: Context) -> Collection[Never]:
    return ()


@dataclass(frozen=True)
class Reader:
    """What a kind gives the model in its dream."""

    guidance: str
    tools: Callable[[Context, Draft], Sequence[Tool]] = lambda ctx, draft: ()
    pages: Sequence[str] = ()  # shown in every pass
    hidden_facts: Sequence[str] = ()  # blocks that are long, and no help in writing claims
    # The subjects whose events are read ahead of a backlog.
    urgent: Callable[[Context], Awaitable[Collection[str]]] = _none
    # The events that were taken back, and so are passed over.
    withdrawn: Callable[[Context], Awaitable[Collection[int]]] = _none


@dataclass
class Cursor:
    at: int = 0  # every event up to this one has been read
    ahead: list[int] = field(default_factory=list)  # later events that have been read too
    size: int = 0  # of a pass, while it is narrowed
    until: int = 0  # the last event of the pass that failed
    strikes: int = 0  # failures of the next event alone
    skipped: list[tuple[int, str]] = field(default_factory=list)  # event and when

    def advance(self, batch: "Batch") -> None:
        last = batch.events[-1].id
        if batch.is_next:
            self.at = last
        read = [*self.ahead, *(event.id for event in batch.events)]
        self.ahead = [id for id in read if id > self.at]
        self.strikes = 0
        if last >= self.until:
            self.size = 0
            self.until = 0

    def narrow(self, batch: "Batch") -> None:
        self.size = (len(batch.events) + 1) // 2
        self.until = batch.events[-1].id

    def strike(self, batch: "Batch", now: str) -> None:
        """Count a failure against an event that was read alone, and skip it after too many."""
        self.strikes += 1
        if self.strikes >= STRIKES:
            self.skipped = [*self.skipped, (batch.events[0].id, now)][-SKIPS_KEPT:]
            self.advance(batch)


@dataclass(frozen=True)
class Batch:
    events: Sequence[Event]  # oldest first
    is_next: bool  # whether no unread event comes before them


async def cursor(ctx: Context) -> Cursor:
    return Cursor(**await ctx.brain.state(CURSOR, {}))


async def unread(ctx: Context) -> int:
    place = await cursor(ctx)
    return await events.count_after(ctx.brain, place.at, _types(ctx)) - len(place.ahead)


async def passes(ctx: Context, reader: Reader) -> AsyncIterator[Draft]:
    if reasons.absent(ctx.config):
        return
    place = await cursor(ctx)
    urgent = await reader.urgent(ctx)
    withdrawn = await reader.withdrawn(ctx)
    done = 0
    failures = 0
    while done < ctx.config.model.passes_per_dream and failures < FAILURES_PER_DREAM:
        batch = await _next_batch(ctx, place, urgent)
        if not batch.events:
            return
        draft = ctx.draft("model")
        try:
            if standing := [event for event in batch.events if event.id not in withdrawn]:
                await _read(ctx, draft, standing, reader)
        except ModelFailed as error:
            ctx.no_model = error.why
            reason = error.why.reason
            if reason not in reasons.TOO_MUCH | reasons.DID_BADLY:
                return
            draft = ctx.draft()
            failures += 1
            place.narrow(batch)
            is_alone = len(batch.events) == 1
            if is_alone and reason in reasons.DID_BADLY:
                place.strike(batch, ctx.at)
            elif is_alone or reason is reasons.Reason.OUT_OF_TIME:
                failures = FAILURES_PER_DREAM  # another try would end the same way
        else:
            ctx.no_model = None
            done += 1
            place.advance(batch)
        draft.set_state(CURSOR, asdict(place))
        yield draft


def _types(ctx: Context) -> frozenset[str]:
    return ctx.kind.reading | {CORRECTION}


async def _next_batch(ctx: Context, place: Cursor, urgent: Collection[str]) -> Batch:
    """Take the oldest unread events, unless that would leave an urgent one waiting."""
    size = place.size or ctx.config.model.events_per_pass
    limit = size + len(place.ahead)

    def first_unread(found: Sequence[Event]) -> list[Event]:
        kept = [event for event in found if event.id not in place.ahead][:size]
        while len(kept) > 1 and sum(len(prompting.event(event)) for event in kept) > PASS_CHARS:
            kept.pop()
        return kept

    oldest = first_unread(await events.after(ctx.brain, place.at, limit, _types(ctx)))
    pressing = first_unread(await events.about(ctx.brain, urgent, place.at, limit, _types(ctx)))
    if pressing and pressing[-1].id > oldest[-1].id:
        return Batch(pressing, is_next=False)
    return Batch(oldest, is_next=True)


async def _touched_pages(ctx: Context, batch: Sequence[Event], reader: Reader) -> str:
    """Show the pages that matter most, and say which of the rest are worth a call to read."""
    pages = await files.pages(ctx.brain, {event.page for event in batch if event.page})
    with_words = [event.page for event in batch if event.page in pages and event.words]
    with_prose = [path for path, page in sorted(pages.items()) if page.prose]
    first = [path for path in with_words if path in with_prose]
    paths = list(dict.fromkeys([*reader.pages, *first, *with_words, *with_prose, *sorted(pages)]))
    shown = await prompting.pages(ctx, filter(None, paths[:PAGES_SHOWN]), reader.hidden_facts)
    if len(paths) <= PAGES_SHOWN:
        return shown
    unseen = [path for path in with_prose if path not in paths[:PAGES_SHOWN]]
    note = "Their other pages have no prose yet, so you may add to one without reading it"
    if not unseen:
        return f"{shown}\n{note}."
    return f"{shown}\n{note}, except for these:\n{prompting.data('paths', chr(10).join(unseen))}"


async def _read(ctx: Context, draft: Draft, batch: Sequence[Event], reader: Reader) -> None:
    # These import pydantic, which a process without a model is spared.
    from agents.runtime.tools.lookup import LookupTools
    from agents.runtime.tools.memory import MemoryTools
    from agents.runtime.tools.yearnings import YearningTools

    await ctx.host.progress("consolidate", f"the model reads {len(batch)} events")
    # An undo's reason comes after the events that it is about, but must be read with them.
    corrections = await events.after(ctx.brain, batch[-1].id, 10, [CORRECTION])
    prompt = [
        prompting.today(ctx),
        "The index, your yearnings and the pages that tonight's events touch:",
        await prompting.pages(ctx, [INDEX]),
        prompting.yearnings(await yearnings.stored(ctx.brain)),
        await _touched_pages(ctx, batch, reader),
        "Tonight's events, oldest first:",
        *map(prompting.event, [*batch, *corrections]),
        "Consolidate them. When the wiki is right, end your turn with one line on what you changed.",
    ]
    instructions = "\n\n".join(
        [prompting.shared("contract"), prompting.shared("dream"), reader.guidance]
    )
    system = await prompting.system(ctx, instructions, "memory", "brain")
    tools = [
        *LookupTools(ctx, draft).all,
        *MemoryTools(ctx, draft).all,
        YearningTools(draft).brain_write,
        *reader.tools(ctx, draft),
    ]
    toolbox = Toolbox(ctx, draft, "consolidate", tools)
    await gated.converse(ctx, gated.Task(system, "\n\n".join(prompt), toolbox))
