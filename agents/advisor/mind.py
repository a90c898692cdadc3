"""What an advisor knows at one moment: its household and market, and the taste fitted to them."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from agents.advisor import questions, scene
from agents.advisor.household import Household
from agents.advisor.marks import Mark
from agents.advisor.scene import Scene
from agents.advisor.search import Search
from agents.advisor.signals import SignalDetails
from agents.board import catalogue
from agents.board.entry import Entry
from agents.board.fields import Viewpoint
from agents.board.inventory import Inventory
from agents.runtime.context import Context
from brain import events, skills, yearnings
from brain.draft import Draft
from brain.events import Event
from brain.yearnings import Yearning

if TYPE_CHECKING:
    from agents.advisor.preferences import Space, Taste

# Older reactions would weigh little, and would make every beat slower with age.
REMEMBERED = 250
CAUTION = 1.0

_spaces: "WeakKeyDictionary[Inventory, Space]" = WeakKeyDictionary()


@dataclass(frozen=True)
class Mind:
    household: Household
    market: Inventory
    viewpoint: Viewpoint
    yearnings: Sequence[Yearning]
    taste: "Taste"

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
        return questions.choose(self.yearnings, self.answers, self.taste.doubt, asked, variety)

    def best_first(self, homes: Sequence[Entry]) -> list[Entry]:
        """Order any homes by their chance of a thumbs-up."""
        chances = self.taste.chances(homes) if homes else []
        return [homes[row] for row in sorted(range(len(homes)), key=lambda row: -chances[row])]


async def space_of(market: Inventory) -> "Space":
    """Lay out the homes that are confirmed for sale. Every advisor of one market shares the result."""
    from agents.advisor.preferences import Space

    if market not in _spaces:
        _spaces[market] = await asyncio.to_thread(Space, market.for_sale)
    return _spaces[market]


async def load(ctx: Context, draft: Draft) -> Mind:
    return await of(await scene.of_run(ctx, draft))


async def of(now: Scene) -> Mind:
    from agents.advisor import preferences

    brain = now.draft.brain
    marks = now.household.marks
    judged = sorted((mark.event, key) for key, mark in marks.items() if mark.liked is not None)
    judged = judged[-REMEMBERED:]
    logged = await events.by_id(brain, (id for id, _ in judged))
    reactions = [
        preferences.Reaction(
            catalogue.entry(logged[id].read(SignalDetails).entry or {}), bool(marks[key].liked)
        )
        for id, key in judged
    ]
    hints: dict[str, float] = {}
    for key, answer in now.household.answers.items():
        if key in questions.CORE:
            choice = answer.read(SignalDetails).choice or ""
            for trait, hint in questions.CORE[key].choices.get(choice, {}).items():
                hints[trait] = hints.get(trait, 0) + hint
    caution = (await skills.params(brain, "reactions", {"caution": CAUTION}))["caution"]
    taste = await asyncio.to_thread(
        preferences.fit, await space_of(now.market), reactions, hints, caution=max(caution, 0.1)
    )
    open_questions = list((await yearnings.current(now.draft)).values())
    return Mind(now.household, now.market, now.viewpoint, open_questions, taste)
