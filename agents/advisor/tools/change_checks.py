"""Whether a household's words state a change to its search, as far as code can tell."""

import math
import re
from collections.abc import Iterator

from agents.advisor.household.search import PLACE, TERMS, Change, Search, stated_terms
from agents.advisor.tools.their_word import TheirWord
from agents.board import criteria, fields
from agents.board.criteria import Criterion
from agents.board.phrases import money
from agents.runtime.gate import arithmetic, fair_housing
from agents.runtime.gate.figures import PERCENT, Figure
from brain.wiki import claims

LEAST_BUDGET = 5000
# The words that show that a message is about a field, besides the field's own name and label.
_ABOUT = {
    "ask": r"budget|spend|afford|money|cost|stretch|\$|\dk\b",
    "monthly": r"month|payment",
    "hoa": r"fee|dues|association",
    "beds": r"bed|room|(?<![a-z])(?:br|bd)",
    "baths": r"bath|(?<![a-z])ba\b",
    "sqft": r"sq|size|space|big|small",
    "acres": r"acre|(?<![a-z])ac\b|land|lot|yard",
    "year_built": r"old|new|\bage\b",
    "floors": r"floor|stor(?:y|ie)|stair|level|ranch",
    "pool": r"swim",
    "garage": r"\bcars?\b|park",
    "type": r"kind|house|condo|town ?ho|row ?ho|manufactured|mobile|land|multi|plex|family|detached",
    "area": r"where|town|zip|location|part of|\b(?:in|near|around) (?-i:[A-Z0-9])",
    "miles": r"mile|far|close|near|commute|distance|walk",
}


def faults(word: TheirWord, change: Change, search: Search) -> Iterator[str]:
    """Say which parts of a change their words do not state."""
    event = word.event.id
    shown = arithmetic.shown_in(word.meaning)
    for criterion in change.add:
        yield from _criterion_faults(word, shown, criterion, search)
    for name in change.drop:
        if not _is_about(word.meaning, name):
            yield f"Event {event} says nothing about {name}, so that stays."
    for name, value in stated_terms(change.financing).items():
        if not _is_among(value, shown):
            yield f"Event {event} does not state a {TERMS[name][1]} of {value:,}."
    for place in change.places:
        written = (f"{abs(place.lat):.5f}"[:5], f"{abs(place.lon):.5f}"[:5])
        address = claims.words((place.address or "").partition(",")[0])
        has_address = address and len(address & claims.words(word.meaning)) >= min(len(address), 2)
        if not (has_address or all(digits in word.meaning for digits in written)):
            yield (
                f"Event {event} does not say where {place.name} is. "
                "Ask them for its address, or its latitude and longitude."
            )


def field_of(name: str) -> str:
    """Give the field that a drop is about, as `Search.events` names it."""
    return re.split(r"[<>=!~]", name)[0]


def moved(word: TheirWord, standing: Criterion) -> set[float]:
    """List the values to which their words could move a criterion, such as "by another 50k"."""
    if not isinstance(standing.value, int | float):
        return set()
    steps = [
        figure.value * standing.value / 100 if figure.unit == PERCENT else figure.value
        for figure in arithmetic.shown_in(word.meaning)
    ]
    if re.search(r"\b(?:another|an extra|an additional)\b", word.meaning, re.I):
        steps.append(1)
    return {standing.value + sign * step for step in steps for sign in (1, -1)}


def _criterion_faults(
    word: TheirWord, shown: list[Figure], new: Criterion, search: Search
) -> Iterator[str]:
    event = word.event.id
    unstated = f"Event {event} does not state “{criteria.describe(new)}”."
    if isinstance(new.value, str):
        if fair_housing.steering(new.value):
            yield f"“{new.value}” chooses a home by who lives near it, which fair housing law forbids."
        return  # a description's words may differ from theirs, which the second reading judges
    if isinstance(new.value, tuple) or new.value <= 1:  # "no HOA" and "one story" have no figure
        if not new.must:
            return  # "she swims daily" may mean a pool, and a preference rules no home out
        is_named = any(claims.words(name) & claims.words(word.meaning) for name in new.names)
        if not (is_named or _is_about(word.meaning, new.field)):
            yield unstated
        return
    old = next((one for one in search.criteria if _is_same_bound(one, new)), None)
    # A relative change counts once, though code, a reply and a dream may each read it.
    if old and event > search.events[old] and new.value in moved(word, old):
        return
    is_dollars = fields.field(new.field).unit == "dollars"
    if is_dollars and old and _is_only_a_step(new.value, shown, old):
        yield f"{money(new.value)} is how far they want to move it, not the new figure. Use `move`."
    elif new.field == "ask" and new.value < LEAST_BUDGET:
        yield f"A price is in dollars: write {new.value:g}k as {new.value * 1000:.0f}."
    elif not any(
        _is_among(new.value + slack, shown) for slack in ([0] if is_dollars else [0, 1, -1])
    ):
        yield f"{unstated} Use their own figure, or `move` if they said how much more or less."
    elif not is_dollars and not _is_about(word.meaning, new.field):
        yield unstated


def _is_same_bound(first: Criterion, second: Criterion) -> bool:
    return (first.field, first.op[0], first.must) == (second.field, second.op[0], second.must)


def _is_only_a_step(value: float, shown: list[Figure], old: Criterion) -> bool:
    is_step = any(figure.value == value and figure.is_step for figure in shown)
    return is_step and isinstance(old.value, int | float) and value < old.value / 2


def _is_among(value: float, shown: list[Figure]) -> bool:
    return any(
        math.isclose(figure.value, value, rel_tol=0.01 if value < 1 else 0) for figure in shown
    )


def _is_about(text: str, name: str) -> bool:
    if name in TERMS or name.startswith(PLACE):
        label = TERMS[name][1] if name in TERMS else name.removeprefix(PLACE)
        return bool(claims.words(label) & claims.words(text))
    field = fields.field(field_of(name))
    if claims.words(f"{name} {field.label}") & claims.words(text):
        return True
    pattern = _ABOUT.get(field.name.partition(":")[0])
    return bool(pattern and re.search(pattern, text, re.I))
