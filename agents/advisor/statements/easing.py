"""Sentences that lift a criterion or widen one: "drop the HOA limit", "condos are fine"."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from agents.advisor.statements import features, measures
from agents.advisor.statements.figures import LIMIT
from agents.board.criteria import Criterion

_OTHER_NAMES = {
    "type": "(?:(?:home|property) )?types?(?: of home)?",
    "area": "areas?|neighborhoods?|locations?",
    "year_built": "age|year",
    "pool": "pool",
}
_LIFTING = (
    f"(?:remove|drop|lift|clear|delete|forget|get rid of) (?:the |our |my )?(?:no )?(.+) {LIMIT}s?",
    "(?:remove|clear|delete) (?:the|our|my) (budget)",
    f"(?:remove|drop|lift|clear|delete) (?:the|our|my) {LIMIT} on (?:the )?(.+)",
    "no (?:limit|cap) on (?:the |our )?(.+)",
    "no (.+) (?:limit|cap)",
    "any (.+) (?:is (?:fine|ok|okay)|works|will do)",
)
_FINE = "(?:is|are) (?:also |now )?(?:fine|ok|okay)(?: (?:with|by) (?:us|me)| after all| again)?"
_ALLOWING = (
    f"(.+) {_FINE}",
    "(?:add|include|allow) (.+?)(?: (?:again|back|to (?:the|our) (?:search|list|areas)))?",
    "(?:we are|i am) (?:also |now )?open to (.+)",
)


def lifted(sentence: str, places: Sequence[str]) -> str | None:
    """Find the field whose criteria a respelled sentence lifts."""
    if re.fullmatch("anywhere (?:is (?:fine|ok|okay)|works|will do)", sentence):
        return "area"
    for pattern in _LIFTING:
        if said := re.fullmatch(pattern, sentence):
            others = (name for name, words in _OTHER_NAMES.items() if re.fullmatch(words, said[1]))
            if field := measures.named_field(said[1], places) or next(others, None):
                return field
    return None


def widened(
    sentence: str, areas: Mapping[str, str], standing: Sequence[Criterion]
) -> tuple[str, list[Criterion]] | None:
    """Read a sentence that lets in a type or an area. Gives the field, and its criteria then."""
    for pattern in _ALLOWING:
        said = re.fullmatch(pattern, sentence)
        phrase = features.read(said[1], areas) if said else None
        if phrase and not phrase.firm and phrase.wanted and phrase.wanted[0].names:
            allowed = phrase.wanted[0]
            before = [each for each in standing if each.field == allowed.field]
            after = [wider for each in before if (wider := _allowing(each, allowed.names)).names]
            return (allowed.field, after) if after != before else None
    return None


def _allowing(criterion: Criterion, names: Sequence[str]) -> Criterion:
    folded = {name.casefold() for name in names}
    others = tuple(name for name in criterion.names if name.casefold() not in folded)
    if criterion.op == "!=":
        return replace(criterion, value=others)
    has_them = len(criterion.names) - len(others) == len(folded)
    if criterion.must and not has_them:
        return replace(criterion, value=(*others, *names))
    return criterion
