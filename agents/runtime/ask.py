"""An answer from the wiki, with the pages that it came from."""

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from agents.errors import BadInput
from agents.runtime import model, prompting, recall
from agents.runtime.context import Context
from agents.runtime.kind import Job
from agents.runtime.toolbox import Toolbox
from brain import events
from brain.draft import Draft
from brain.events import Event
from brain.wiki import links
from brain.wiki.page import INDEX
from brain.wiki.text import count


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


async def ask(ctx: Context, args: Question, by_code: ByCode | None = None) -> AsyncIterator[Draft]:
    question = args.question
    hits = [
        hit for hit in await recall.search(ctx.brain, ctx.config, question, 8) if not hit.retired
    ]
    hits = [hit for hit in hits if hit.path.startswith("wiki/")][:4]
    ctx.no_model = model.absent(ctx.config)
    answered = None if ctx.no_model else await _by_model(ctx, question, [hit.path for hit in hits])
    if answered:
        answer, pages = answered
    elif by_code and (found := await by_code(ctx, question)):
        answer = found.answer
        pages = found.pages
    else:
        lead = f"I do not know. No model answered ({ctx.no_model})."
        passages = [f"- {hit.title}: {hit.snippet}" for hit in hits]
        answer = (
            "\n".join([f"{lead} The closest passages:", *passages])
            if hits
            else f"{lead} No page has those words."
        )
        pages = [hit.path for hit in hits]
    ctx.result = Answer(answer, pages, bool(answered))
    ctx.summary = f"answered from {count(len(pages), 'page')}"
    draft = ctx.draft()
    if answered:
        draft.log(Event(f"ask:{ctx.run}", ctx.at, "reply", events.OWN, answer))
    yield draft


async def _by_model(ctx: Context, question: str, paths: list[str]) -> tuple[str, list[str]] | None:
    from agents.runtime.tools import WikiTools

    draft = ctx.draft("model", ())
    given: list[tuple[str, list[str]]] = []

    async def answer(text: str, pages: list[str]) -> str:
        """Give your answer, with the paths of the pages that it rests on."""
        if not text.strip():
            raise BadInput("The answer is empty. If the wiki does not know, say that.")
        found = await draft.resolve(map(links.normal, pages))
        if missing := [name for name, page in found.items() if page is None]:
            raise BadInput(f"There is no page {missing[0]!r}. Name only pages that you have read.")
        given.append((text, list(dict.fromkeys(page.path for page in found.values() if page))))
        return "Delivered."

    prompt = "\n\n".join(
        [await prompting.pages(ctx, [INDEX, *paths]), prompting.data("question", question)]
    )
    toolbox = Toolbox(ctx, draft, "answering", *WikiTools(draft).reading, answer)
    words = await model.attempt(
        ctx, await prompting.system(ctx, prompting.shared("ask")), prompt, toolbox
    )
    if given:
        return given[-1]
    ctx.no_model = ctx.no_model or (None if words else "the model said nothing")
    return (words, paths) if words else None


def job(by_code: ByCode | None = None) -> Job[Question, Answer]:
    return Job("ask", Question, Answer, partial(ask, by_code=by_code))


ASK = job()
