"""The demo's three simulated households, who use their boards as buyers would."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from agents.advisor import actions as advisor
from agents.advisor.household.signals import Signal
from agents.advisor.results import Card
from agents.board import catalogue
from agents.board.entry import Entry
from agents.board.places import Place
from agents.demo.buyers import Buyer, Town, Wishes
from agents.fleet import registry
from agents.fleet.action import Caller
from agents.fleet.actions import adding

CAMPUS = Place("work", 42.0267, -93.6465)
DOWNTOWN = Place("work", 42.0251, -93.6131)
# Of the homes that they can afford. Ames is small, and fussier buyers would see them all in a week.
LIKED = 0.45
SAVES = 0.4  # of the homes that everyone likes
GIVES_A_REASON = 0.7
MOVES_ON = 0.4  # the chance, each day, that a saved home goes to its next stage
_NEXT_STAGE = {"to_view": "viewed", "viewed": "out"}


@dataclass(frozen=True)
class SimulatedHousehold:
    people: Mapping[str | None, Wishes]  # None gives no name
    brief: str
    answers: Mapping[str, str]
    notes: Sequence[str]  # one is written after a viewing
    options: Mapping[str, list[str] | str] = field(default_factory=dict)


HOUSEHOLDS: Mapping[str, SimulatedHousehold] = {
    "sim-gardeners": SimulatedHousehold(
        {None: Wishes(260_000, {"lot": 1.0, "condition": 0.3}, liked_share=LIKED)},
        "(Simulated) We want room for a big vegetable garden and a few fruit trees. Houses only.",
        {"town-vs-land": "More land", "timeline": "Within a year", "commute": "Not at all"},
        ("The back yard gets sun all afternoon.", "Two big walnut trees shade most of the lot."),
        {"must": ["beds>=2"], "prefer": ["garage>=2"], "down": "60k"},
    ),
    # They agree on a short trip to work, and on nothing about a home's age.
    "sim-restorers": SimulatedHousehold(
        {
            "Ana": Wishes(170_000, {"age": 1.0, "commute": 0.6}, work=DOWNTOWN, liked_share=LIKED),
            "Ben": Wishes(
                170_000,
                {"age": -0.5, "size": 0.8, "commute": 0.6},
                work=DOWNTOWN,
                liked_share=LIKED,
            ),
        },
        "(Simulated) It is for the two of us. Ana loves old houses, and Ben is tired of repairs.",
        {"timeline": "Within three months", "budget-comfort": "Fine for the right home"},
        ("The woodwork is original.", "The basement smells damp.", "The wiring looks old."),
        {"places": [f"work={DOWNTOWN.lat},{DOWNTOWN.lon}"], "must": ["miles:work<=4"]},
    ),
    "sim-downsizers": SimulatedHousehold(
        {
            None: Wishes(
                240_000, {"age": -1.0, "lot": -0.8, "commute": 0.3}, work=CAMPUS, liked_share=LIKED
            )
        },
        "(Simulated) Something newer and easy to keep up, with not much yard. Ideally one level.",
        {"who-its-for": "One or two of us", "fixer-appetite": "Move-in ready only"},
        ("The laundry is on the main floor.", "The front steps are steep."),
        {
            "places": [f"work={CAMPUS.lat},{CAMPUS.lon}"],
            "must": ["area!=Edwards,Old Town", "monthly<=1500"],
            "down": "120k",
            "rate": "5",
        },
    ),
}


async def add(caller: Caller, market: str) -> None:
    for name, household in HOUSEHOLDS.items():
        budget = min(wishes.budget for wishes in household.people.values())
        options = {"budget": budget, "brief": household.brief, **household.options}
        await adding.add(caller, f"advisor/{name}", {"market": market, **options}, simulated=True)


async def react(caller: Caller, market: str, day: date) -> None:
    """Have each household judge its new cards, answer a question, and work on its shortlist."""
    agents = {agent.name: agent for agent in await registry.everyone(caller.fleet)}
    homes = await catalogue.entries(await caller.fleet.board(), agents[market].id, day)
    town = Town(list(homes.values()))
    for name, household in HOUSEHOLDS.items():
        if name not in agents:
            continue
        people = {
            person: town.buyer(wishes, seed)
            for seed, (person, wishes) in enumerate(household.people.items())
        }
        dice = random.Random(f"{name} {day}")
        cards = (await advisor.advisor_board(caller, name)).cards
        sent = _answers(household, cards)[:1]
        for card in cards:
            if not card.reaction and card.listing in homes:
                sent += _thumbs(people, homes[card.listing], dice)
            elif card.stage in _NEXT_STAGE and dice.random() < MOVES_ON:
                sent += _next_stage(household, card, dice)
        await advisor.send(caller, name, list(map(_once, sent)))


def _once(signal: Signal) -> Signal:
    """Give a signal an id, so that a day that is played again sends nothing twice."""
    about = signal.yearning or f"{signal.listing} {signal.by} {signal.text}"
    return replace(signal, id=f"{signal.type} {about}")


def _answers(household: SimulatedHousehold, cards: Sequence[Card]) -> list[Signal]:
    return [
        Signal("answer", card.listing, choice, card.yearning)
        for card in cards
        if (choice := household.answers.get(card.yearning or "")) and not card.answer
    ]


def _thumbs(
    people: Mapping[str | None, Buyer], home: Entry, dice: random.Random
) -> Iterator[Signal]:
    for person, buyer in people.items():
        if buyer.likes(home):
            yield Signal("up", home.listing, by=person)
        else:
            reasons = (buyer.reason(home),) if dice.random() < GIVES_A_REASON else ()
            yield Signal("down", home.listing, by=person, reasons=reasons)
    if all(buyer.likes(home) for buyer in people.values()) and dice.random() < SAVES:
        person = dice.choice(list(people))
        yield Signal("save", home.listing, by=person)
        yield Signal("zero", home.listing, by=person)


def _next_stage(household: SimulatedHousehold, card: Card, dice: random.Random) -> Iterator[Signal]:
    person = dice.choice(list(household.people))
    stage = _NEXT_STAGE[card.stage or ""]
    yield Signal("stage", card.listing, stage, by=person)
    if stage == "viewed":
        note = f"(Simulated) {dice.choice(household.notes)}"
        yield Signal("note", card.listing, note, by=person)
