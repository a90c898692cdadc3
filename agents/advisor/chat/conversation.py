"""What code makes of a household's words, and what it says back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agents.advisor import statements
from agents.advisor.chat import answers, steering
from agents.advisor.household import history, limits, matching, questions, search, understood
from agents.advisor.household.search import Change, Search
from agents.advisor.household.signals import SignalDetails
from agents.advisor.learning import whereabouts
from agents.advisor.situation import Situation
from agents.board import asking
from agents.board.inventory import Inventory
from agents.errors import BadInput
from agents.runtime.recall import Memory
from brain import events
from brain.events import Event
from brain.wiki.text import clip

PERSON_WILL_SEE = (
    "I cannot call, meet or book anything myself, so I have passed this on. "
    "A person will see it, and will reply here. If you run HomeZero yourself, that person is you, "
    "so ask your own agent or the one on the listing."
)
_CAN_TELL = (
    "I can tell you about a home if you give its address, or about prices here, your search or "
    "your shortlist. I can also list the cheapest homes, price cuts or open houses."
)
_CAN_DO = "I act at once on plain statements, such as “no condos” or “at least 3 beds”."
DO_NOT_KNOW = f"I do not know. {_CAN_TELL}"
HELLO = "Hello. Tell me what you are looking for, or ask me about a home by its address."
HOW_TO_UNDO = "Say “undo” to take that back."
_COURTESY = re.compile(
    r"(?:hi|hello|hey|good (?:morning|afternoon|evening)|(?:ok(?:ay)?\W+|great\W+)?thank(?:s| you))"
    r"(?: there| so much| a lot)?[\s.!]*",
    re.I,
)
_HELP = re.compile(r"(?:help|what (?:else )?can (?:you do|i ask)|how does this work)[\s.!?]*", re.I)
_UNDO = re.compile(
    r"\W*(?:(?:no|oops|sorry|please)\W+)*"
    r"(?:undo(?: that| it| this)?|take (?:that|it) back)(?:\W+please)?[\s.!]*",
    re.I,
)
_WANTS_A_PERSON = re.compile(
    r"(?<!n't )(?<!n’t )(?<!not )(?<!never )\b(?:"
    r"(?:call|phone|ring|text|e-?mail|contact) (?:me|us|my \w+)\b(?! (?:crazy|old|picky))"
    r"|give (?:me|us) a (?:call|ring)|get in touch with (?:me|us)"
    r"|(?:talk|speak|chat) (?:to|with) (?:an? |the |our )?(?:real |live |actual )?"
    r"(?:person|human|agent|realtor|someone|somebody)"
    r"|(?:book|schedule|arrange|set up) (?:\w+ ){0,2}"
    r"(?:viewing|showing|tour|visit|call|appointment)"
    r"|(?:can|could|may) (?:we|i) (?:go |come )?(?:tour|visit)"
    r"|(?:want|like|ready) to (?:make|put in|submit) an offer"
    r")",
    re.I,
)


@dataclass(frozen=True)
class Heard:
    """What code made of one message."""

    event: Event
    done: str = ""  # what it did, in words
    rest: str = ""  # the words that it did not act on
    undo: int | None = None
    needs_person: bool = False


async def hear(now: Situation, event: Event) -> Heard:
    """Act on what is plain in a message. The changes go in the situation's draft."""
    words = event.words or ""
    said = []
    if steering.is_asked(words):
        said.append(steering.ANSWER)
        words = steering.rest(words)
    needs_person = bool(_WANTS_A_PERSON.search(words))
    if needs_person:
        said.append(PERSON_WILL_SEE)
        words = " ".join(one for one in asking.sentences(words) if not _WANTS_A_PERSON.search(one))

    undo = None
    # What is written on a home describes that home: "no garage" there is not a wish.
    is_on_a_home = event.subject and not event.read(SignalDetails).in_passing
    is_where = event.read(SignalDetails).yearning == questions.WHERE
    if is_where or (event.type == "say" and not is_on_a_home):
        wanted = await history.search(now.draft, without=event.id)
        if _UNDO.fullmatch(words):
            said.append(await _undo(now, event))
            words = ""
        elif found := stated(words, wanted, now.market, is_where=is_where):
            change, words = found
            await understood.change(now.draft, event.id, change)
            parts = [f"Understood: {search.describe(change)}", await _outlook(now), HOW_TO_UNDO]
            said.insert(0, " ".join(filter(None, parts)))
            undo = event.id
        elif is_where:
            said.append(whereabouts.NOT_FOUND)
    return Heard(event, joined(said), words, undo, needs_person)


def stated(
    words: str, wanted: Search, market: Inventory, *, is_where: bool = False
) -> tuple[Change, str] | None:
    """Read the criteria and places that these words plainly state, and give what is left."""
    places, rest = whereabouts.places_in(words, market, is_answer=is_where)
    understood = statements.understand(
        rest,
        areas=market.areas.values(),
        places=[place.name for place in (*wanted.places, *places)],
        standing=wanted.criteria,
    )
    financing, rest = statements.terms(understood.rest)
    change = Change(understood.criteria, understood.dropped, places, financing)
    try:
        return (limits.checked(change, wanted), rest) if change else None
    except BadInput:
        return None


async def _undo(now: Situation, event: Event) -> str:
    last = await history.last_change(now.draft, event.id)
    if last is None:
        return "There is no change to your search to take back."
    await understood.retract(now.draft, event.id, last)
    said = (await events.by_id(now.draft.brain, [last]))[last]
    return f"I have taken back “{clip(said.text, 200)}” {await _outlook(now)}".strip()


async def _outlook(now: Situation) -> str:
    wanted = await history.search(now.draft)
    viewpoint = wanted.viewpoint(now.viewpoint.today, now.market.mortgage_rate)
    return matching.outlook(wanted, now.market, viewpoint)


async def answer_by_code(now: Situation, memory: Memory, message: Heard) -> str:
    """Answer the part of a message that code did not act on, with no model."""
    event = message.event
    if _COURTESY.fullmatch(message.rest):
        return "Glad to help." if "thank" in message.rest.lower() else HELLO
    if _HELP.fullmatch(message.rest):
        return f"{_CAN_TELL} {_CAN_DO}"
    listing = event.subject and now.household.joined.get(event.subject, event.subject)
    if asking.is_question(message.rest):
        found = await answers.answer(now, memory, message.rest, listing, [event.id])
        if found:
            return found.answer
        if all(map(asking.is_question, asking.sentences(message.rest))):
            return DO_NOT_KNOW
    elif home := event.read(SignalDetails).entry:
        return f"Noted on {home['title']}."
    filed = "I have filed your words exactly as you wrote them."
    if message.done:
        rest = clip(message.rest, 300)
        filed = f"I did not act on these words, but have filed them: “{rest}”"
    return (
        f"{filed} No model is available to read them now, so they change nothing that I bring. "
        f"{_CAN_DO}"
    )


def joined(parts: Sequence[str]) -> str:
    """Join the answers to several messages, without saying one thing twice."""
    return "\n\n".join(dict.fromkeys(filter(None, parts)))
