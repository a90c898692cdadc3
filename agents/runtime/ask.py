"""An answer from the wiki, with the pages that it came from."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial

from agents.errors import BadInput
from agents.model import reasons
from agents.runtime import gated, prompting, recall
from agents.runtime.context import Context
from agents.runtime.kind import Job
from agents.runtime.toolbox import Done, Tool, Toolbox
from brain import events
from brain.draft import Draft
from brain.events import Event
from brain.wiki import links
from brain.wiki.page import INDEX
from brain.wiki.text import count

MAX_CHARS = 4000
PAGES_SHOWN = 4


@dataclass(frozen=True)
class Question:
    question: str


@dataclass(frozen=True)
class Answer:
    answer: str
    pages: list[str]  # those that it rests on
    model: bool  # whether a model wrote it


# A kind's own way to answer with no model. None means that nothing it holds bears on the question.
ByCode = Callable[[Context, str], Awaitable[Answer | None]]
# The tools that it adds to those of the wiki, for a model that answers.
ExtraTools = Callable[[Context, Draft], Sequence[Tool]]
# The earlier messages that it shows that model, given the question.
Earlier = Callable[[Context, str], Awaitable[Sequence[Event]]]


async def ask(
    ctx: Context,
    args: Question,
    by_code: ByCode | None,
    tools: ExtraTools | None,
    earlier: Earlier | None,
) -> AsyncIterator[Draft]:
    question = args.question
    found = await recall.find_pages(ctx.brain, ctx.config.search, question, 8, history=False)
    hits = [hit for hit in found if hit.path.startswith("wiki/")][:PAGES_SHOWN]
    paths = [hit.path for hit in hits]
    ctx.no_model = reasons.absent(ctx.config)
    answer = None if ctx.no_model else await _by_model(ctx, question, paths, tools, earlier)
    if not answer and by_code:
        answer = await by_code(ctx, question)
    if not answer:
        lead = f"I do not know. No model answered ({ctx.no_model})."
        passages = "".join(f"\n- {hit.title}: {hit.snippet}" for hit in hits)
        closest = f"The closest passages:{passages}" if hits else "No page has those words."
        answer = Answer(f"{lead} {closest}", paths, model=False)
    ctx.result = answer
    ctx.summary = f"answered from {count(len(answer.pages), 'page')}"
    draft = ctx.draft()
    if answer.model:
        draft.log(Event(f"ask:{ctx.run}", ctx.at, "reply", events.OWN, answer.answer))
    yield draft


async def _by_model(
    ctx: Context, question: str, paths: list[str], tools: ExtraTools | None, earlier: Earlier | None
) -> Answer | None:
    from agents.runtime.tools.lookup import LookupTools

    draft = ctx.draft("model", ())
    relied_on = list(paths)

    async def answer(text: str, pages: list[str]) -> Done:
        """Give your answer, with the paths of the pages that it rests on."""
        if not text.strip():
            raise BadInput("The answer is empty. If the wiki does not know, say that.")
        found = await draft.resolve(map(links.normal, pages))
        if missing := [name for name, page in found.items() if page is None]:
            raise BadInput(f"There is no page {missing[0]!r}. Name only pages that you have read.")
        relied_on[:] = dict.fromkeys(page.path for page in found.values() if page)
        return Done("Received.", delivered=text)

    prompt = [
        prompting.today(ctx),
        await prompting.pages(ctx, [INDEX, *paths]),
        prompting.earlier(await earlier(ctx, question)) if earlier else "",
        prompting.data("question", question),
    ]
    reading = [*LookupTools(ctx, draft).all, *(tools(ctx, draft) if tools else ())]
    task = gated.Task(
        await prompting.system(ctx, prompting.shared("ask")),
        "\n\n".join(filter(None, prompt)),
        Toolbox(ctx, draft, "answering", reading, finisher=answer),
        gated.Message("An answer to the question", MAX_CHARS),
    )
    text = await gated.attempt(ctx, task)
    return Answer(text, relied_on, model=True) if text else None


def job(
    by_code: ByCode | None = None, tools: ExtraTools | None = None, earlier: Earlier | None = None
) -> Job[Question, Answer]:
    return Job("ask", Question, Answer, partial(ask, by_code=by_code, tools=tools, earlier=earlier))


ASK = job()
