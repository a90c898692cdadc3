"""Finding events, and above all what someone wrote long ago.

An answer seldom repeats its question, or names its home. So a message holds a term in full if it
has the word itself, and in part if the messages around it do, or its home does. Its score is the
share of the query that it holds, with rare terms counting most, plus its nearness in meaning.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from agents.runtime.recall import meaning, thread, vocabulary
from agents.runtime.recall.memory import Memory
from agents.runtime.recall.thread import Thread
from brain import events, messages, vectors
from brain.events import Event
from brain.wiki import matching
from brain.wiki.terms import Term
from brain.wiki.text import has_unspaced

# How much of a term a message holds when it is only in:
FROM_QUESTION = 0.9  # the question that it answers
FROM_NEIGHBOR = 0.3  # the message before or after it
FROM_HOME = 0.7  # its home's page or description, or another event on that home
FROM_LIKELY_HOME = 0.5  # a home that was touched just before or after it

REPLY_WEIGHT = 0.9
OWN_WEIGHT = 0.5  # an agent's own output only repeats what it knew
QUESTION_WEIGHT = 0.6  # a bare question tells nothing
TAP_WEIGHT = 0.7  # among messages, an event with no one's words
MEANING_WEIGHT = 1.5
ABOVE_USUAL = 0.1
USUAL_CHARS = 200
_VECTOR = "event:"


@dataclass(frozen=True)
class Recalled:
    event: Event
    score: float  # about 1 for an event that has every word
    question: Event | None = None  # the message that it answers


async def find_events(
    memory: Memory,
    text: str,
    limit: int,
    *,
    without: Collection[int] = (),
    statements_only: bool = False,
    as_you_type: bool = False,
) -> list[Recalled]:
    """Find the events that best answer a query. Those in `without` count for nothing."""
    terms = vocabulary.terms_of(text, is_unfinished=as_you_type)
    if not terms:
        return []
    outlines = await messages.outlines(memory.brain)
    conversation = thread.of([one for one in outlines if one.id not in without])
    scores = await _by_words(memory, terms, conversation, without)
    if not as_you_type:
        for id, nearness in (await _by_meaning(memory, text, conversation)).items():
            scores[id] = scores.get(id, 0) + MEANING_WEIGHT * nearness
    if statements_only:
        stated = (one.id for one in outlines if not (one.is_echo or one.is_tap))
        scores = {id: scores[id] for id in stated if id in scores}
    for id in scores:
        scores[id] *= _standing(id, conversation)

    ranked = sorted(scores, key=lambda id: (-scores[id], -id))[: 5 * limit]
    asked = [conversation.questions[id] for id in ranked if id in conversation.questions]
    loaded = await events.by_id(memory.brain, [*ranked, *asked])
    found = []
    for id in ranked:
        question = loaded.get(conversation.questions.get(id, 0))
        found.append(Recalled(loaded[id], scores[id] * _brevity(loaded[id]), question))
    return sorted(found, key=lambda one: -one.score)[:limit]


async def _by_words(
    memory: Memory, terms: Sequence[Term], conversation: Thread, without: Collection[int]
) -> dict[int, float]:
    """Give the share of the query that each event holds."""
    in_events = await matching.strengths(memory.brain, matching.EVENTS, terms)
    in_events = [{id: held[id] for id in held if id not in without} for held in in_events]
    in_homes = await _in_homes(memory, terms, in_events, conversation)
    total = await events.last_id(memory.brain)
    echoes = {one.id for one in conversation.messages.values() if one.is_echo}
    scores: dict[int, float] = defaultdict(float)
    whole = 0.0
    for term, own, homes in zip(terms, in_events, in_homes, strict=True):
        held = _spread(own, homes, conversation)
        # Asking again must not make the words of a question seem common.
        holding = sum(strength for id, strength in held.items() if id not in echoes)
        weight = term.weight * matching.rarity(holding, total - len(echoes))
        if not holding and has_unspaced(term.phrase):  # this pair of characters may be no word
            weight *= vocabulary.VAGUE_WEIGHT
        whole += weight
        for id, strength in held.items():
            scores[id] += weight * strength
    return {id: score / whole for id, score in scores.items()}


def _spread(
    own: Mapping[int, float], homes: Mapping[str, float], conversation: Thread
) -> dict[int, float]:
    """Pass one term on from the events and homes that hold it to the messages that they bear on."""
    held = dict(own)

    def lend(id: int, strength: float) -> None:
        if strength > held.get(id, 0):
            held[id] = strength

    for answer, question in conversation.questions.items():
        lend(answer, FROM_QUESTION * own.get(question, 0))
    for first, second in conversation.neighbors:
        lend(first, FROM_NEIGHBOR * own.get(second, 0))
        lend(second, FROM_NEIGHBOR * own.get(first, 0))
    for id, home in conversation.homes.items():
        lend(id, FROM_HOME * homes.get(home, 0))
    for id, home in conversation.likely_homes:
        lend(id, FROM_LIKELY_HOME * homes.get(home, 0))
    return held


async def _in_homes(
    memory: Memory,
    terms: Sequence[Term],
    in_events: Sequence[Mapping[int, float]],
    conversation: Thread,
) -> list[dict[str, float]]:
    """Give for each term how strongly each home that was written about holds it."""
    page_of = {one.subject: one.page for one in conversation.messages.values() if one.subject}
    if not page_of:
        return [{} for _ in terms]
    in_pages = await matching.strengths(memory.brain, matching.PAGES, terms)
    descriptions = await memory.descriptions(page_of)
    subjects = await events.subjects(memory.brain, {id for held in in_events for id in held})
    found = []
    for term, pages, own in zip(terms, in_pages, in_events, strict=True):
        homes = {home: pages.get(page or 0, 0) for home, page in page_of.items()}
        for id in own.keys() & subjects.keys():
            homes[subjects[id]] = max(homes.get(subjects[id], 0), own[id])
        homes |= {home: 1 for home, text in descriptions.items() if _is_in(term, text)}
        found.append(homes if term.weight > vocabulary.VAGUE_WEIGHT else {})
    return found


def _is_in(term: Term, text: str) -> bool:
    return bool(re.search(r"(?<![a-z0-9])" + r"\w*\W+".join(term.stems), text.lower()))


async def _by_meaning(memory: Memory, text: str, conversation: Thread) -> dict[int, float]:
    """Give how much nearer than usual each message is to the query, if it is near at all."""
    wanted = [one for one in conversation.messages.values() if not (one.is_by_code or one.is_tap)]
    embed = await meaning.embedder(memory.settings) if wanted else None
    if embed is None:
        return {}
    model = memory.settings.model
    known = await vectors.under(memory.brain, _VECTOR, model)
    # A search may embed as much text as that many pages hold.
    room = memory.settings.pages_per_search * meaning.TEXT_CHARS
    due = []
    for one in reversed(wanted):
        if room > 0 and f"{_VECTOR}{one.id}" not in known:
            due.append(one.id)
            room -= min(one.chars, meaning.TEXT_CHARS)
    loaded = await events.by_id(memory.brain, due)
    texts = {f"{_VECTOR}{id}": event.words or event.text for id, event in loaded.items()}
    made = await meaning.vectors_of(embed, texts)
    await vectors.store(memory.brain, made, dict.fromkeys(made, f"{model} "))

    by_key = await meaning.nearness(embed, text, known | made)
    near = {one.id: by_key[key] for one in wanted if (key := f"{_VECTOR}{one.id}") in by_key}
    for answer, question in conversation.questions.items():
        near[answer] = max(near.get(answer, 0), FROM_QUESTION * near.get(question, 0))
    # Some models put any two texts close together, so the bar rises with the usual nearness.
    # The zeros keep it low while there are only a few messages.
    bar = max(meaning.NEAR_ENOUGH, median([0, 0, *near.values()]) + ABOVE_USUAL)
    return {id: near[id] - bar for id in near if near[id] > bar}


def _standing(id: int, conversation: Thread) -> float:
    """Weigh an event by how likely its kind is to hold an answer."""
    one = conversation.messages.get(id)
    if one is None or one.is_tap:
        return TAP_WEIGHT if conversation.messages else 1
    if one.only_asks:
        return QUESTION_WEIGHT
    return REPLY_WEIGHT if one.is_reply else 1


def _brevity(event: Event) -> float:
    """Mark down an agent's own output, and a long text, which holds more words by chance."""
    length = min(1.0, (USUAL_CHARS / max(len(event.text), 1)) ** 0.15)
    return length * (OWN_WEIGHT if event.origin == events.OWN else 1)
