"""Keeping a thumb or a view from being taken as evidence about a house."""

import re
from collections.abc import Collection, Sequence

from brain.events import Event

_REACTION = re.compile(
    r"\b(?:(?:dis)?lik(?:e[sd]?|ing)|lov(?:e[sd]?|ing)|thumb\w*|vot(?:e[sd]?|ing)|sav(?:e[sd]?|ing)"
    r"|pass(?:e[sd]|ing)? (?:on|over|up)|turn\w* (?:\w+ )?down|reject\w*|rul\w+ (?:\w+ )?out"
    r"|view(?:ed|ing)|opened|look\w* at|zero\w* in|shortlist\w*|prefer\w*|favor\w*|avoid\w*"
    r"|lean\w*|drawn|interest(?:ed)?|curious|react\w*|(?:dis)?agree[sd]? (?:on|about|over))\b",
    re.I,
)


def overreaches(claim: str, cited: Sequence[Event], people: Collection[str]) -> bool:
    """Say whether a claim rests on wordless taps alone, yet is not about how people reacted."""
    has_only_taps = all(event.origin in people and not event.words for event in cited)
    # A full stop after a capitalized word may only shorten it, as in "Oak St."
    statements = re.sub(r"(\b[a-z]+\.) (?=[A-Z])|; ", r"\1\n", claim).split("\n")
    return bool(cited) and has_only_taps and not all(map(_REACTION.search, statements))
