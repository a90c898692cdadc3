"""Where the people of a household agree, and where they differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agents.advisor.household.history import Household
from agents.advisor.household.signals import HOUSEHOLD
from brain.wiki.text import count, listed

if TYPE_CHECKING:
    from agents.advisor.preferences import Leaning


@dataclass(frozen=True)
class Point:
    text: str
    events: tuple[int, ...]


def compare(
    household: Household, leanings: Sequence["Leaning"], titles: dict[int, str]
) -> tuple[list[Point], list[Point]]:
    """Give what they agree on and what they differ on. `titles` name homes, by their votes."""
    voters = {vote.person for vote in household.verdicts} - {HOUSEHOLD}
    if len(voters) < 2:
        return [], []
    agree, differ = _on_homes(household, titles)
    by_trait: dict[str, list[Leaning]] = {}
    for leaning in leanings:
        if leaning.person and leaning.is_sure:
            by_trait.setdefault(leaning.trait, []).append(leaning)
    for held in by_trait.values():
        events = tuple(event for leaning in held for event in leaning.events[-2:])
        people = sorted(leaning.person for leaning in held)
        if len({leaning.headline for leaning in held}) > 1:
            differ.append(Point(", but ".join(one.said_of("") for one in held) + ".", events))
        elif len(held) > 1:
            agree.append(Point(f"{listed(people)} {held[0].verb} {held[0].what}.", events))
        else:
            others = listed(sorted(voters - set(people)), "or")
            text = f"{held[0].said_of('')}; I have seen no such leaning from {others}."
            differ.append(Point(text, events))
    return agree, differ


def _on_homes(household: Household, titles: dict[int, str]) -> tuple[list[Point], list[Point]]:
    shared = sorted(
        household.judged_together.values(), key=lambda votes: max(vote.event for vote in votes)
    )
    same = [votes for votes in shared if len({vote.liked for vote in votes}) == 1]
    split = [votes for votes in shared if votes not in same]
    of_all = f"of {count(len(shared), 'home')} that more than one of you judged"

    agree = []
    if same:
        liked = sum(votes[0].liked for votes in same)
        text = f"You agreed on {len(same)} {of_all}, and liked {liked} of those."
        agree.append(Point(text, tuple(vote.event for votes in same[-3:] for vote in votes)))
    differ = []
    if split:
        latest = split[-1]
        text = f"You split on {len(split)} {of_all}."
        if title := titles.get(latest[0].event):
            fans = listed([vote.person for vote in latest if vote.liked])
            others = listed([vote.person for vote in latest if not vote.liked])
            text += f" Most recently, {fans} liked {title}, and {others} passed."
        differ.append(Point(text, tuple(vote.event for votes in split[-3:] for vote in votes)))
    return agree, differ
