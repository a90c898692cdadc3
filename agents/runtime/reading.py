"""The model's half of a dream: passes over the events that it has not yet read, behind a cursor of its own."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import asdict, dataclass, field

from agents.runtime import model, prompting
from agents.runtime.context import Context
from agents.runtime.toolbox import Tool, Toolbox
from brain import events, yearnings
from brain.draft import Draft
from brain.events import Event
from brain.wiki.page import INDEX

CURSOR = "cursor:model"
CORRECTION = "correction"
FAILURES_PER_DREAM = 4
STRIKES = 2
PAGES_SHOWN = 10
PASS_CHARS = 40_000


@dataclass
class Cursor:
    at: int = 0
    size: int = 0  # of a pass, while it is narrowed
    until: int = 0  # the last event of the pass that failed
    strikes: int = 0  # failures of the next event alone
    skipped: list[tuple[int, str]] = field(default_factory=list)  # event and when

    def advance(self, event: int) -> None:
        self.at = event
        self.strikes = 0
        if event >= self.until:
            self.size = self.until = 0

    def narrow(self, batch: Sequence[Event]) -> None:
        self.size = (len(batch) + 1) // 2
        self.until = batch[-1].id


async def cursor(ctx: Context) -> Cursor:
    return Cursor(**await ctx.brain.state(CURSOR, {}))


async def unread(ctx: Context) -> int:
    return await events.count_after(
        ctx.brain, (await cursor(ctx)).at, ctx.kind.reading | {CORRECTION}
    )


async def passes(
    ctx: Context, guidance: str, tools: Callable[[Context, Draft], Sequence[Tool]]
) -> AsyncIterator[Draft]:
    if model.absent(ctx.config):
        return
    settings = ctx.config.model
    place = await cursor(ctx)
    done = 0
    failures = 0
    while done < settings.passes_per_dream and failures < FAILURES_PER_DREAM:
        types = ctx.kind.reading | {CORRECTION}
        batch = await events.after(
            ctx.brain, place.at, place.size or settings.events_per_pass, types
        )
        while (
            len(batch) > 1
            and sum(min(len(event.text), prompting.MAX_EVENT_CHARS) for event in batch) > PASS_CHARS
        ):
            batch.pop()
        if not batch:
            return
        draft = ctx.draft("model")
        try:
            await _read(ctx, draft, batch, guidance, tools(ctx, draft))
            place.advance(batch[-1].id)
            done = done + 1
            ctx.no_model = None
        except model.ModelFailed as error:
            draft = ctx.draft()
            failures = failures + 1
            ctx.no_model = str(error)
            if isinstance(error, model.Unavailable):
                if not isinstance(error, model.OutOfTime):
                    return
                failures = FAILURES_PER_DREAM
            elif len(batch) == 1:
                place.strikes += 1
            place.narrow(batch)
            if place.strikes >= STRIKES:
                place.skipped = [*place.skipped[-19:], (batch[0].id, ctx.at)]
                place.advance(batch[0].id)
        draft.set_state(CURSOR, asdict(place))
        yield draft


async def _read(
    ctx: Context, draft: Draft, batch: Sequence[Event], guidance: str, extra: Sequence[Tool]
) -> None:
    from agents.runtime.tools import WikiTools

    await ctx.host.progress("consolidate", f"the model reads {len(batch)} events")
    touched = list(dict.fromkeys(event.data["page"] for event in batch if "page" in event.data))
    # An undo's reason comes after the events that it is about, but must be read with them.
    corrections = await events.after(ctx.brain, batch[-1].id, 10, [CORRECTION])
    prompt = "\n\n".join(
        [
            f"Today is {ctx.today}. The index, your yearnings and the pages that tonight's events touch:",
            await prompting.pages(ctx, [INDEX]),
            prompting.yearnings(await yearnings.stored(ctx.brain)),
            await prompting.pages(ctx, touched[:PAGES_SHOWN]),
            "Tonight's events, oldest first:",
            *map(prompting.event, [*batch, *corrections]),
            "Consolidate them. When the wiki is right, end your turn with one line on what you changed.",
        ]
    )
    system = await prompting.system(
        ctx, f"{prompting.shared('dream')}\n\n{guidance}", "memory", "brain"
    )
    wiki_tools = WikiTools(draft)
    await model.converse(
        ctx,
        system,
        prompt,
        Toolbox(ctx, draft, "consolidate", *wiki_tools.reading, *wiki_tools.writing, *extra),
    )
