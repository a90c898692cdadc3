"""Why one home does or does not suit a household. Each reason rests on one of their leanings."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.advisor.preferences.leaning import Leaning
from agents.board import criteria, fields
from agents.board.entry import Entry
from agents.board.fields import Viewpoint
from brain.wiki.text import listed

MOST = 3


@dataclass(frozen=True, slots=True)
class Reason:
    trait: str
    text: str


def find_reasons(
    home: Entry, leanings: Sequence[Leaning], viewpoint: Viewpoint
) -> tuple[list[Reason], list[Reason]]:
    """Give what fits and what does not, in the order of the leanings."""
    fits = []
    misfits = []
    for leaning in leanings:
        suits = [criteria.check(each, home, viewpoint) for each in leaning.suits]
        tolerated = [criteria.check(each, home, viewpoint) for each in leaning.tolerates]
        if suits and all(suits):
            fits.append(leaning)
        elif False in tolerated:
            misfits.append(leaning)
    return _in_words(home, fits, viewpoint), _in_words(home, misfits, viewpoint)


def _in_words(home: Entry, leanings: Sequence[Leaning], viewpoint: Viewpoint) -> list[Reason]:
    by_field: dict[str, list[Leaning]] = {}
    for leaning in leanings:
        by_field.setdefault((leaning.suits or leaning.tolerates)[0].field, []).append(leaning)
    reasons = []
    for name, held in list(by_field.items())[:MOST]:
        field = fields.field(name)
        why = listed([leaning.said_of("you") for leaning in held])
        people = sorted(leaning.person for leaning in held)
        if len(held) > 1 and all(people) and len({leaning.what for leaning in held}) == 1:
            why = f"{listed(people)} {held[0].verb} {held[0].what}"
        reasons.append(Reason(held[0].trait, f"{field.say(field.read(home, viewpoint))}: {why}"))
    return reasons
