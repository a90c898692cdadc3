"""Reading a whole message, in which one sentence can change what another means."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from agents.advisor.statements import budget, context, easing, features
from agents.advisor.statements.grammar import Grammar, without_courtesies
from agents.advisor.statements.spelling import respell, sentences
from agents.board.criteria import Criterion, added

MAX_SENTENCE_CHARS = 400
_HEADING = re.compile(
    r"(?:our |my )?(?:must haves?|musts|requirements|nice to haves?|deal ?breakers?) :"
)


@dataclass(frozen=True)
class Understood:
    """To act on it, drop the criteria on each of `dropped`, then add each of `criteria`."""

    criteria: tuple[Criterion, ...] = ()
    dropped: tuple[str, ...] = ()
    rest: str = ""  # the sentences that were not acted on, as they were written


def understand(
    message: str,
    *,
    areas: Iterable[str] = (),
    places: Sequence[str] = (),
    standing: Sequence[Criterion] = (),
) -> Understood:
    """Find the criteria that a message plainly states.

    `areas` are the market's names for its areas, and `places` the names of the household's places.
    `standing` are its criteria so far, which "condos are fine" widens.
    """
    known_areas = {features.squeezed(respell(area)): area for area in sorted(areas)}
    known_areas.pop("", None)
    grammar = Grammar(known_areas, places)
    written = sentences(message)
    spelled = [respell(sentence) for sentence in written]
    plains = [without_courtesies(sentence) for sentence in spelled]
    found = Understood()
    unread: list[int] = []
    heading = ""
    for number, (sentence, plain) in enumerate(zip(spelled, plains, strict=True)):
        if _HEADING.fullmatch(sentence):
            heading = sentence
            continue
        if not plain:
            continue
        before = [spelled[earlier] for earlier in unread]
        following = [
            spelled[later]
            for later in range(number + 1, min(number + 3, len(spelled)))
            if plains[later] and not grammar.read(plains[later])
        ]
        after = None
        if len(sentence) <= MAX_SENTENCE_CHARS:
            listed = grammar.read(f"{heading} {plain}") if heading else ()
            stated = listed or grammar.read(plain)
            others = [later for later in following if not _HEADING.fullmatch(later)]
            if not stated:
                after = _with_change(found, plain, known_areas, places, standing)
            elif listed or not context.describes_a_home(sentence, stated, before, others):
                after = _with_criteria(found, stated)
        is_taken_back = any(map(context.takes_back, following))
        if after and not is_taken_back and not context.is_in_doubt(plain, before):
            found = after
        else:
            unread.append(number)
            heading = ""
    if found == Understood():
        return Understood(rest=message.strip())
    return replace(found, rest=" ".join(written[number] for number in unread))


def _with_criteria(found: Understood, stated: Sequence[Criterion]) -> Understood:
    criteria = list(found.criteria)
    for criterion in stated:
        criteria = added(criteria, criterion)
    return replace(found, criteria=tuple(criteria))


def _with_change(
    found: Understood,
    sentence: str,
    areas: dict[str, str],
    places: Sequence[str],
    standing: Sequence[Criterion],
) -> Understood | None:
    """Read a sentence that changes a standing criterion."""
    so_far = [each for each in standing if each.field not in found.dropped]
    for criterion in found.criteria:
        so_far = added(so_far, criterion)
    if moved := budget.moved(sentence, so_far):
        return _with_criteria(found, [moved])
    lifted = easing.lifted(sentence, places)
    eased = (lifted, []) if lifted else easing.widened(sentence, areas, so_far)
    if not eased:
        return None
    field, criteria = eased
    others = [each for each in found.criteria if each.field != field]
    return Understood((*others, *criteria), tuple(dict.fromkeys((*found.dropped, field))))
