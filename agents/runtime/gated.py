"""The one way to use a model: a conversation, of which only what passes the gate is kept."""

from collections.abc import Collection
from dataclasses import dataclass

from agents.model import connection
from agents.model.protocol import Model
from agents.model.reasons import ModelFailed, Reason
from agents.runtime import prompting
from agents.runtime.context import Context
from agents.runtime.conversation import Conversation
from agents.runtime.gate import second_reading
from agents.runtime.gate.acts import Deed
from agents.runtime.gate.writing import Writing, faults
from agents.runtime.toolbox import Toolbox
from brain import sessions
from brain.wiki.text import one_line

TRIES = 2


@dataclass(frozen=True)
class Message:
    """A conversation's last words, where people will read them."""

    about: str  # as in `Writing`
    max_chars: int
    deeds: Collection[Deed] = ()  # what code did just before, which it may report


@dataclass(frozen=True)
class Task:
    system: str
    prompt: str
    toolbox: Toolbox | None = None
    message: Message | None = None


async def attempt(ctx: Context, task: Task) -> str | None:
    """Do as `converse` does, but note a failure on the run, and give None."""
    try:
        return await converse(ctx, task)
    except ModelFailed as error:
        ctx.no_model = error.why
        return None


async def converse(ctx: Context, task: Task) -> str:
    """Run a task, and return its message. The toolbox's draft is sound only if this returns.

    What fails the gate is taken back, and the model may try once more. A message may speak of
    any of the changes, so it is withheld unless all of them pass with it.
    """
    async with connection.connect(ctx.config) as model:
        conversation = await Conversation.start(ctx, model, task.system, task.prompt, task.toolbox)
        review = _Review(ctx, model, task)
        for tries_left in reversed(range(TRIES)):
            message = _message(task, await conversation.until_done())
            refusals = await review.refusals(message)
            if not refusals:
                return message.text if message else ""
            await ctx.record(*((sessions.GUARD, one_line(refusal)) for refusal in refusals))
            if tries_left:
                await conversation.tell(_retry_request(refusals, message))
    if task.message:
        raise ModelFailed(Reason.WITHHELD)
    return ""


def _message(task: Task, last_words: str) -> Writing | None:
    """Pair the message with all that its writer was shown, and all that it did."""
    if not task.message:
        return None
    done = task.toolbox.done if task.toolbox else []
    delivered = [each.delivered for each in done if each.delivered is not None]
    text = (delivered[-1] if delivered else last_words).strip()
    if not text:
        raise ModelFailed(Reason.SAID_NOTHING)
    shown = [task.prompt, *(task.toolbox.read if task.toolbox else ())]
    evidence = [piece for part in shown for piece in prompting.evidence_in(part)]
    evidence += [prompting.data("done", each.told) for each in done if each.delivered is None]
    return Writing(task.message.about, text, tuple(dict.fromkeys(evidence)))


class _Review:
    """The checks at the end of a turn. A writing that has passed is not read again."""

    def __init__(self, ctx: Context, model: Model, task: Task) -> None:
        self._ctx = ctx
        self._model = model
        self._task = task
        self._passed = set[Writing]()

    async def refusals(self, message: Writing | None) -> list[str]:
        """Say what fails, having taken back the calls that wrote it."""
        if message and (found := self._faults(message)):
            return found
        if not self._ctx.config.model.check:
            return []
        toolbox = self._task.toolbox
        writings = [each for done in (toolbox.done if toolbox else ()) for each in done.writings]
        if message:
            writings.append(message)
        unread = [writing for writing in dict.fromkeys(writings) if writing not in self._passed]
        if not unread:
            return []
        objections = await second_reading.objections(self._ctx, self._model, unread)
        self._passed |= set(unread) - objections.keys()
        refusals = [f"The second reading failed {text}: {why}" for text, why in objections.items()]
        if toolbox and objections.keys() - {message}:
            names = ", ".join(call.name for call in await toolbox.keep_only(self._passed))
            refusals.append(f"The calls that wrote that, or built on it, were taken back: {names}.")
        return refusals

    def _faults(self, message: Writing) -> list[str]:
        assert self._task.message
        deeds = {
            *self._task.message.deeds,
            *(self._task.toolbox.deeds if self._task.toolbox else ()),
        }
        found = faults(message, deeds)
        if len(message.text) > self._task.message.max_chars:
            found.append(f"Keep it within {self._task.message.max_chars:,} characters.")
        return found


def _retry_request(refusals: list[str], message: Writing | None) -> str:
    what_next = "Fix that or let it go. Your other changes stand."
    if message:
        what_next = (
            "Nothing was sent. Fix that, and give your whole message again, with no apology."
        )
    return (
        f"{prompting.data('refused', chr(10).join(refusals))}\n{what_next} This is your last try."
    )
