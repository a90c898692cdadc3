"""Finding what a household said before that bears on a question, and quoting it back."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date

from agents.advisor import messages
from agents.advisor.chat import steering
from agents.advisor.household import signals
from agents.advisor.household.signals import SignalDetails
from agents.advisor.situation import Situation
from agents.board import asking
from agents.board.phrases import day_in_words
from agents.runtime import recall
from agents.runtime.ask import Answer
from agents.runtime.recall import Memory, Recalled
from brain.events import Event
from brain.wiki import search, terms
from brain.wiki.text import one_line

CANDIDATES = 20
MOST_SHOWN = 5  # to a model, which can tell what is beside the point
MOST_QUOTED = 3
WORTH_SHOWING = 0.15
WORTH_QUOTING = 0.3
CLOSE = 0.55
NEAR_THE_BEST = 0.75
QUOTE_CHARS = 500
ON_RECORD = "Here is the closest that I have on record:"
_ABOUT_THE_PAST = re.compile(
    r"\b(?:did|didn['’]?t|had|have|were) (?:we|i|you|they)\b|\b(?:we|i|you|they) (?:said|told|wrote)\b"
    r"|\b(?:remind (?:me|us)|remember)\b|\bwhat was (?:wrong|the (?:problem|issue))\b",
    re.I,
)


def is_about_the_past(question: str) -> bool:
    return bool(_ABOUT_THE_PAST.search(question))


async def for_model(
    now: Situation, memory: Memory, question: str, asked_in: Collection[int] = ()
) -> list[Event]:
    """List the earlier messages that may bear on a question, each after the one that it answers."""
    found = await _earlier(now, memory, question, asked_in)
    likely = [one for one in found if one.score >= WORTH_SHOWING][:MOST_SHOWN]
    shown = {event.id: event for one in likely for event in (one.question, one.event) if event}
    return [replace(shown[id], text=_excerpt(shown[id].text, question)) for id in sorted(shown)]


async def quoted(
    now: Situation, memory: Memory, question: str, asked_in: Collection[int] = ()
) -> Answer | None:
    """Quote the earlier messages that are closest to a question, if any is close."""
    found = await _earlier(now, memory, question, asked_in)
    if not found or found[0].score < WORTH_QUOTING:
        return None
    best = [one for one in found if one.score >= NEAR_THE_BEST * found[0].score][:MOST_QUOTED]
    lines = [_line(one, question, now.viewpoint.today) for one in best]
    pages = dict.fromkeys(one.event.page for one in best if one.event.page)
    is_sure = found[0].score >= CLOSE and is_about_the_past(question)
    lead = ON_RECORD if is_sure else f"I am not sure. {ON_RECORD}"
    text = "\n".join([lead, *lines])
    return Answer(text, list(pages), model=False)


async def _earlier(
    now: Situation, memory: Memory, question: str, asked_in: Collection[int]
) -> Sequence[Recalled]:
    """Find what people have stated and not taken back. The advisor's own words are no evidence."""
    without = {*asked_in, *now.household.retracted}
    found = await recall.find_events(
        memory, question, CANDIDATES, without=without, statements_only=True
    )
    return [one for one in found if _is_a_statement(one.event)]


def _is_a_statement(event: Event) -> bool:
    is_written = signals.is_free_text(event) or event.type == messages.FROM_OPERATOR
    sentences = asking.sentences(steering.rest(event.words or event.text))
    return is_written and not all(map(asking.is_question, sentences))


def _excerpt(text: str, question: str) -> str:
    stems = [stem for term in terms.parse(question) for stem in term.stems]
    return search.excerpt(one_line(steering.rest(text)), stems, QUOTE_CHARS)


def _line(recalled: Recalled, question: str, today: date) -> str:
    event = recalled.event
    parts = [day_in_words(event.at, today)]
    if event.origin == signals.BUYER:
        parts.append(event.by or "you")
    else:
        parts.append("your agent")
    if home := event.read(SignalDetails).entry:
        parts.append(f"on {home['title']}")
    words = event.text if event.type == "answer" else event.words or event.text
    quote = f"“{_excerpt(words, question)}”"
    if recalled.question:
        quote += f" (in answer to “{_excerpt(recalled.question.text, question)}”)"
    return f"- {', '.join(parts)}: {quote}"
