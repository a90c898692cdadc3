"""The demo's three simulated households, who react to their boards as a buyer would."""

import random
from collections.abc import Mapping
from datetime import date

from agents.advisor import actions as advisor
from agents.advisor.signals import Signal
from agents.board import catalogue
from agents.demo.buyers import HOUSEHOLDS, Town
from agents.fleet import registry
from agents.fleet.action import Caller

ANSWERS: Mapping[str, Mapping[str, str]] = {
    "gardeners": {
        "town-vs-land": "More land",
        "timeline": "Within a year",
        "commute": "Not at all",
    },
    "restorers": {
        "fixer-appetite": "I want a project",
        "town-vs-land": "Close to town",
        "commute": "A lot: I go daily",
    },
    "downsizers": {
        "who-its-for": "One or two of us",
        "fixer-appetite": "Move-in ready only",
        "timeline": "Just looking",
    },
}
WORDS = {
    "gardeners": "(Simulated) We want room for a big vegetable garden and a few fruit trees.",
    "restorers": "(Simulated) We love old houses and can do most of the work ourselves.",
    "downsizers": "(Simulated) Something newer and easy to keep up, with not much yard.",
}


def _name(household: str) -> str:
    return f"sim-{household}"


async def add(caller: Caller, market: str) -> None:
    for household, wishes in HOUSEHOLDS.items():
        await advisor.add_advisor(
            caller,
            _name(household),
            market,
            budget=wishes.budget,
            brief=WORDS[household],
            simulated=True,
        )


async def react(caller: Caller, market: str, day: date) -> None:
    """Each thumbs its new cards, answers a question that it has a view on, and now and then digs into a home."""
    agents = {agent.name: agent for agent in await registry.everyone(caller.fleet)}
    homes = await catalogue.entries(await caller.fleet.board(), agents[market].id, day)
    town = Town(list(homes.values()))
    for household, wishes in HOUSEHOLDS.items():
        if _name(household) not in agents:
            continue
        buyer = town.buyer(wishes)
        dice = random.Random(f"{household} {day}")
        sent = []
        answered = False
        for card in (await advisor.advisor_board(caller, _name(household))).cards:
            listing = card.listing
            if card.reaction or listing not in homes:
                continue
            types = (
                ["up", *(["save", "zero"] if dice.random() < 0.3 else [])]
                if buyer.likes(homes[listing])
                else ["down"]
            )
            sent += [Signal(type, listing, id=f"{type} {listing}") for type in types]
            if not answered and (choice := ANSWERS[household].get(card.yearning or "")):
                sent.append(
                    Signal("answer", listing, choice, card.yearning, id=f"answer {card.yearning}")
                )
                answered = True
        await advisor.send(caller, _name(household), sent)
