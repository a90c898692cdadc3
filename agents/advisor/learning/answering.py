"""Answering the advisor's yearnings from what the household has said and shown."""

from dataclasses import dataclass, replace

from agents.advisor.household import questions, search
from agents.advisor.household.signals import SignalDetails
from agents.advisor.knowledge import Knowledge
from agents.advisor.learning import leanings
from agents.advisor.wiki import pages
from agents.board import criteria
from agents.runtime.context import Context
from brain import yearnings
from brain.draft import Draft
from brain.wiki.links import link
from brain.wiki.page import Page
from brain.wiki.text import clip, escape
from brain.yearnings import Yearning

MOVES_READ = 200
_SAID = "They said: "
_LEANED = "From their thumbs: "
_STATED = "Their search has: "
_TO_THEM = {_SAID: "You said: ", _LEANED: "From your thumbs: ", _STATED: "Your search has: "}


@dataclass(frozen=True)
class _Reading:
    confidence: float  # that the evidence supports
    answer: str
    evidence: list[int]


def to_household(answer: str | None) -> str | None:
    """Word a yearning's answer for the people whom it is about."""
    for opening, reworded in _TO_THEM.items():
        if answer and answer.startswith(opening):
            return reworded + answer.removeprefix(opening)
    return answer


def _reading(known: Knowledge, yearning: Yearning, latest: int) -> _Reading | None:
    question = questions.of(yearning)
    source = known.search.events
    answer = known.answers.get(yearning.key)
    picked = answer.read(SignalDetails).choice if answer else None
    if yearning.key == questions.WHERE and (places := known.search.places):
        return _Reading(0.8, _STATED + search.describe_place(places[0]), [source[places[0]]])
    if answer and picked not in (None, questions.UNSURE):
        return _Reading(0.8, f"{_SAID}{picked}", [answer.id])
    for criterion in known.search.criteria:
        if questions.family(criterion.field) in question.settled_by:
            return _Reading(0.8, _STATED + criteria.describe(criterion), [source[criterion]])
    for leaning in known.taste.leanings():
        if questions.family(leaning.trait) in question.fields:
            confidence = round(0.3 + 0.5 * leaning.strength, 2)
            text = _LEANED + leanings.sentence(leaning).rstrip(".")
            return _Reading(confidence, text, leanings.evidence(leaning))
    if answer:
        return _Reading(0.3, _SAID + clip(answer.words or "", 300), [answer.id])
    if volunteered := known.volunteered(yearning):
        event, sentence = volunteered
        return _Reading(0.5, _SAID + clip(sentence, 300).rstrip("."), [event.id])
    if yearning.key == "budget-comfort" and (budget := known.search.budget):
        text = f"Not said yet. {criteria.describe(budget)}"
        return _Reading(0.35, text, [source[budget]])
    if (yearning.answer or "").startswith((_SAID, _LEANED, _STATED)):
        return _Reading(yearnings.START, "What showed this no longer stands", [latest])
    return None


async def move_yearnings(draft: Draft, knowledge: Knowledge, since: int, latest: int) -> list[str]:
    """Move each open yearning toward what the evidence supports, and say which grew surer.

    Where a model had the last word, code speaks again only on evidence after the event `since`.
    `latest` is the last event that has been read.
    """
    starts = await yearnings.day_starts(draft.brain, draft.at)
    moves = await yearnings.moves(draft.brain, MOVES_READ)
    authors = {move.yearning: move.author for move in moves}
    surer = []
    for known in knowledge.yearnings:
        yearning = replace(known, page=questions.page(known.key))
        yearnings.put(draft, yearning)
        reading = _reading(knowledge, yearning, latest) if yearning.status == "open" else None
        is_codes = authors.get(yearning.key, "code") == "code"
        if reading and (is_codes or max(reading.evidence) > since):
            to = yearnings.within_reach(reading.confidence, yearning.key, starts)
            answered = replace(yearning, answer=reading.answer)
            await yearnings.move(draft, answered, to, reading.answer, reading.evidence)
            if to > yearning.confidence:
                surer.append(f"More sure of the answer to “{yearning.prompt}” {reading.answer}.")
    return surer


async def raised_by_model(ctx: Context) -> list[str]:
    """Say which yearnings a model grew surer on in this run."""
    prompts = {one.key: one.prompt for one in await yearnings.stored(ctx.brain)}
    moves = await yearnings.moves(ctx.brain, MOVES_READ, ctx.run)
    raised = (move for move in moves if move.author == "model" and move.now > move.was)
    return [f"More sure of the answer to “{prompts[move.yearning]}”" for move in raised]


def newly_stated(known: Knowledge, since: int) -> list[str]:
    """Say what the household has stated after the event `since`, and has not taken back."""
    found = [
        f"Asked “{questions.of(yearning).text}”, they said: {picked}."
        for yearning in known.yearnings
        if (answer := known.answers.get(yearning.key)) and answer.id > since
        if (picked := answer.read(SignalDetails).choice) not in (None, questions.UNSURE)
    ]
    added = [one for one in known.search.criteria if known.search.events[one] > since]
    if added:
        found.insert(0, f"New in their search: {'; '.join(map(search.describe_criterion, added))}.")
    return found


async def write_questions(draft: Draft) -> None:
    """Write each yearning's page."""
    known = (await yearnings.current(draft)).values()
    written = await draft.pages(questions.page(yearning.key) for yearning in known)
    profile = link(pages.PROFILE, "the profile")
    for yearning in known:
        path = questions.page(yearning.key)
        status = "Resolved" if yearning.status == "resolved" else "Open"
        lines = [
            f"**{status}**, at confidence {yearning.confidence:.2f}.",
            escape(yearning.answer or "No evidence yet") + ".",
            f"Cards ask: {escape(questions.of(yearning).text)} See {profile}.",
        ]
        page = written.get(path) or Page.new(yearning.prompt, "question")
        draft.write(path, page.with_facts(learnt="\n\n".join(lines)))
