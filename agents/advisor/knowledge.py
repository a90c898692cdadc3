"""What an advisor knows at one moment: its household and market, and the tastes fitted to them."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from agents.advisor import situation
from agents.advisor.household import questions
from agents.advisor.household.history import Household
from agents.advisor.household.search import Search
from agents.advisor.household.signals import HOUSEHOLD, SignalDetails
from agents.advisor.household.votes import Mark, Vote
from agents.advisor.situation import Situation
from agents.board import asking, catalogue
from agents.board.entry import Entry
from agents.board.fields import MILES, Viewpoint
from agents.board.inventory import Inventory
from agents.runtime.context import Context
from brain import events, skills, yearnings
from brain.draft import Draft
from brain.events import Event
from brain.yearnings import Yearning

if TYPE_CHECKING:
    from agents.advisor.preferences import Reaction, Space, Tastes

# Older reactions would weigh little, and would make every beat slower with age.
REMEMBERED = 250  # for each person
MESSAGES_READ = 200
CAUTION = 1.0

_spaces: "WeakKeyDictionary[Inventory, Space]" = WeakKeyDictionary()


@dataclass(frozen=True)
class Knowledge:
    household: Household
    market: Inventory
    viewpoint: Viewpoint
    yearnings: Sequence[Yearning]
    taste: "Tastes"
    said: Sequence[Event]  # their latest messages that stand, oldest first

    @property
    def search(self) -> Search:
        return self.household.search

    @property
    def marks(self) -> Mapping[str, Mark]:
        return self.household.marks

    @property
    def answers(self) -> Mapping[str, Event]:
        return self.household.answers

    def question(self, asked: Sequence[str], variety: float) -> str | None:
        """Choose a card's question, if any is open and bears on this market."""
        return questions.choose(self._worth_asking, self._doubt, asked, variety)

    def volunteered(self, yearning: Yearning) -> tuple[Event, str] | None:
        """Find a message, and the sentence in it, that answered a question before it was asked."""
        question = questions.of(yearning)
        for event in reversed(self.said):
            for sentence in asking.sentences(event.text):
                if questions.is_answered_in(question, sentence):
                    return event, sentence
        return None

    @cached_property
    def _worth_asking(self) -> list[Yearning]:
        stated = {questions.family(criterion.field) for criterion in self.search.criteria}
        closed = set(self.answers)
        if self.search.places:
            closed.add(questions.WHERE)
        if not self.search.budget:
            closed.add("budget-comfort")
        return [
            yearning
            for yearning in self.yearnings
            if yearning.status == "open"
            and yearning.confidence < questions.SETTLED
            and yearning.key not in closed
            and stated.isdisjoint(questions.of(yearning).settled_by)
            and questions.bears_on(questions.of(yearning), self.market.for_sale)
            and not self.volunteered(yearning)
        ]

    def _doubt(self, field: str) -> float:
        if field != questions.ANY_PLACE:
            return self.taste.doubt(field)
        doubts = (self.taste.doubt(MILES + place.name) for place in self.viewpoint.places)
        return max(doubts, default=1.0)

    def best_first(self, homes: Sequence[Entry]) -> list[Entry]:
        """Order any homes by how well they suit everyone."""
        return self.taste.best_first(homes)


async def space_of(market: Inventory) -> "Space":
    """Lay out the homes that are confirmed for sale. A market's advisors share the result."""
    from agents.advisor.preferences import Space

    if market not in _spaces:
        _spaces[market] = await asyncio.to_thread(Space, market.for_sale)
    return _spaces[market]


async def load(ctx: Context, draft: Draft) -> Knowledge:
    return await of(await situation.of_run(ctx, draft))


async def of(now: Situation) -> Knowledge:
    from agents.advisor import preferences

    brain = now.draft.brain
    household = now.household
    hints = stated_hints(household)
    if questions.ANY_PLACE in hints:
        hints |= {MILES + place.name: hints[questions.ANY_PLACE] for place in now.viewpoint.places}
    caution = (await skills.params(brain, "reactions", {"caution": CAUTION}))["caution"]
    taste = await asyncio.to_thread(
        preferences.fit,
        await space_of(now.market),
        await _reactions(now),
        now.viewpoint,
        preferences.Stated(household.search.criteria, hints),
        caution=max(caution, 0.1),
    )
    messages = await events.latest(brain, MESSAGES_READ, ["say"])
    said = [one for one in messages if not one.subject and one.id not in household.retracted]
    known = list((await yearnings.current(now.draft)).values())
    return Knowledge(household, now.market, now.viewpoint, known, taste, said)


def stated_hints(household: Household) -> dict[str, float]:
    """Add up what their answers say of each field."""
    answers = household.answers.items()
    return questions.hints({key: answer.read(SignalDetails).choice for key, answer in answers})


def belief_key(person: str, trait: str) -> str:
    """Name a belief as a household does, to say that it is wrong."""
    return f"{trait}@{person}" if person else trait


async def _reactions(now: Situation) -> list["Reaction"]:
    from agents.advisor import preferences, statements

    by_person: dict[str, list[Vote]] = {}
    for vote in now.household.verdicts:
        by_person.setdefault(vote.person, []).append(vote)
    votes = [vote for theirs in by_person.values() for vote in theirs[-REMEMBERED:]]
    logged = await events.by_id(now.draft.brain, (vote.event for vote in votes))
    places = [place.name for place in now.viewpoint.places]

    found = []
    for vote in sorted(votes, key=lambda vote: vote.event):
        person = preferences.HOUSEHOLD if vote.person == HOUSEHOLD else vote.person
        # "Too big" says which way, where the bare field does not.
        ways = statements.complaints(vote.text, places) if vote.reasons and not vote.liked else {}
        disputed = frozenset(
            key.removesuffix(belief_key(person, ""))
            for key, event in now.household.wrong.items()
            if event > vote.event
        )
        home = catalogue.entry(logged[vote.event].read(SignalDetails).entry or {})
        reasons = {field: ways.get(field, 0) for field in vote.reasons}
        found.append(preferences.Reaction(home, vote.liked, person, reasons, vote.event, disputed))
    return found
