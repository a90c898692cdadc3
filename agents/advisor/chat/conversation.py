"""What code makes of a household's words, and what it says back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from agents.advisor import mentions, statements
from agents.advisor.chat import answers, lists, steering
from agents.advisor.household import history, limits, matching, questions, search, understood
from agents.advisor.household.search import Change, Search
from agents.advisor.household.signals import STAGES, SignalDetails
from agents.advisor.learning import whereabouts
from agents.advisor.situation import Situation
from agents.advisor.statements import shelving
from agents.board import asking, catalogue, fields
from agents.board.inventory import Inventory
from agents.board.phrases import day_in_words
from agents.clock import stamp
from agents.errors import BadInput
from agents.runtime.recall import Memory
from brain import events
from brain.events import Event
from brain.wiki.text import clip, listed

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
NO_HOME_LEFT = "That leaves no home at all: none for sale meets all your musts."
UNDO_DAYS = 1
BRIEF_ID = "birth"  # of the signal that holds what they first said they wanted
_POLITELY = re.compile(r"(?:can|could|would) (?:you|we) (?:please )?(?!show|find)(.+?)\W*", re.I)
_SHOW_ME = re.compile(r"(?:please )?show (?:me|us) (?!only|just)", re.I)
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
    if moved := await _move_home(now, event):
        return Heard(event, f"{moved} {HOW_TO_UNDO}", undo=event.id)
    if is_where or (event.type == "say" and not is_on_a_home):
        wanted = await history.search(now.draft, without=event.id)
        if _UNDO.fullmatch(words):
            said.append(await _undo(now, event))
            words = ""
        elif not _is_a_look(now, event) and (
            found := stated(words, wanted, now.market, is_where=is_where)
        ):
            change, words = found
            await understood.change(now.draft, event.id, change)
            parts = [f"Understood: {search.describe(change)}", await _outlook(now), HOW_TO_UNDO]
            said.insert(0, " ".join(filter(None, parts)))
            undo = event.id
        elif is_where:
            said.append(whereabouts.NOT_FOUND)
    return Heard(event, joined(said), words, undo, needs_person)


def _is_a_look(now: Situation, event: Event) -> bool:
    """Say whether a message asks to see some homes, which is no reason to give up the others."""
    words = event.words or ""
    is_the_brief = event.read(SignalDetails).id == BRIEF_ID
    return not is_the_brief and bool(_SHOW_ME.match(words)) and lists.is_understood(now, words)


async def _move_home(now: Situation, event: Event) -> str | None:
    """Save a home or give it a stage, if that is all that a message asks, and say so."""
    if event.type != "say" or not event.subject:
        return None
    listing = now.household.joined.get(event.subject, event.subject)
    home = (await now.homes([listing])).get(listing)
    if not home or not (order := shelving.order_for(event.words or "", home)):
        return None
    if order == shelving.SAVE or (order, now.household.mark(listing).stage) == (
        "viewed",
        "offered",
    ):
        await understood.act(now.draft, event.id, "save", listing)
        return f"{home.title} is on your shortlist."
    await understood.act(now.draft, event.id, "stage", listing, order)
    return f"Moved {home.title} to “{STAGES[order]}”."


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
    said = (await events.by_id(now.draft.brain, [last]))[last]
    quote = f"“{clip(said.text, 200)}”"
    if said.at < stamp(now.now - timedelta(UNDO_DAYS)):
        day = day_in_words(said.at, now.viewpoint.today)
        return (
            f"I have taken nothing back, since your last change was as long ago as {day}: {quote} "
            "Tell me what to change instead, such as “drop the HOA limit”."
        )
    before = await history.search(now.draft)
    await understood.retract(now.draft, event.id, last)
    is_changed = await history.search(now.draft) != before
    return f"I have taken back {quote} {await _outlook(now) if is_changed else ''}".strip()


async def _outlook(now: Situation) -> str:
    wanted = await history.search(now.draft)
    viewpoint = wanted.viewpoint(now.viewpoint.today, now.market.mortgage_rate)
    outlook = matching.outlook(wanted, now.market, viewpoint)
    return outlook.replace(matching.NONE_MEETS, NO_HOME_LEFT)


async def answer_by_code(now: Situation, memory: Memory, message: Heard) -> str:
    """Answer the part of a message that code did not act on, with no model."""
    event = message.event
    if _COURTESY.fullmatch(message.rest):
        return "Glad to help." if "thank" in message.rest.lower() else HELLO
    if _HELP.fullmatch(message.rest):
        return f"{_CAN_TELL} {_CAN_DO}"
    listing = event.subject and now.household.joined.get(event.subject, event.subject)
    polite = _POLITELY.fullmatch(message.rest)
    if polite and stated(polite[1], now.household.search, now.market):
        return f"A question changes nothing in your search. If you mean it, say “{polite[1]}”."
    if asking.is_question(message.rest):
        found = await answers.answer(now, memory, message.rest, listing, [event.id])
        if found:
            return found.answer
        if all(map(asking.is_question, asking.sentences(message.rest))):
            return DO_NOT_KNOW
    elif home := event.read(SignalDetails).entry:
        return f"Noted on {home['title']}.{_unstated_reasons(now, event)}"
    elif len(named := await mentions.homes_in(now, message.rest)) > 1:
        titles = "; ".join(one.title for one in named[:10])
        return (
            f"I have filed that, but on no home, since it could be about any of these: {titles}. "
            "Say it again with one address, and I will know which."
        )
    elif event.type == "say" and (homes := await lists.answer(now, message.rest)):
        return homes  # such as "cheapest house"
    filed = "I have filed your words exactly as you wrote them."
    if message.done:
        rest = clip(message.rest, 300)
        filed = f"I did not act on these words, but have filed them: “{rest}”"
    return (
        f"{filed} No model is available to read them now, so they change nothing that I bring. "
        f"{_CAN_DO}"
    )


def _unstated_reasons(now: Situation, event: Event) -> str:
    """Say which reasons for a pass can teach nothing, since the home's listing does not state them."""
    details = event.read(SignalDetails)
    home = catalogue.entry(details.entry or {})
    unstated = [
        fields.lowered(field.label)
        for field in map(fields.field, details.reasons or ())
        if field.name in fields.FIELDS and field.read(home, now.viewpoint) is None
    ]
    if event.type != "down" or not unstated:
        return ""
    return (
        f" Its listing does not state the {listed(unstated, 'or')}, so I cannot tell from it where "
        "you draw that line."
    )


def joined(parts: Sequence[str]) -> str:
    """Join the answers to several messages, without saying one thing twice."""
    return "\n\n".join(dict.fromkeys(filter(None, parts)))
