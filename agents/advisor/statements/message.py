"""Reading a whole message, in which one sentence can change what another means."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from agents.advisor.statements import easing, features
from agents.advisor.statements.grammar import Grammar, without_courtesies
from agents.advisor.statements.phrase import either
from agents.advisor.statements.spelling import respell, sentences
from agents.board.criteria import Criterion, added

MAX_SENTENCE_CHARS = 400
_SOMEONE_ELSE = (
    "(?:he|she|they|(?:friend|sister|brother|mom|mother|dad|father|parent|neighbor|coworker|cousin"
    "|agent|realtor|lender|seller)s?)"
)
# After a sentence like these, "No HOA." may be someone else's wish, or a fact about one home.
_SETS_A_SCENE = re.compile(
    r"\b"
    + either(
        "said|says?|told|tells?|wrote|writes|asked|heard|thinks|suggest(?:s|ed)?|recommend"
        "(?:s|ed)?",
        "advi[cs]e[ds]?|according to|insists|wanted|needed|should we|(?:how|what) about",
        "e ?mailed|texted|mentioned|forwarded|the ad|offered|last (?:year|month|week)",
        "(?:loved?|liked?) (?:it|this|that)|looks|looked",
        "used to|last time|back then|(?:old|previous|earlier) (?:search|list|criteria|budget)",
        "what if|if we|suppose|imagine|hypothetical(?:ly)?|for example|maybe|perhaps|not sure",
        "thinking|wondering|considering|debating|undecided|might",
        "saw|seen|visited|toured|viewed|looked at|found|listing|(?:this|that) (?:1|house"
        "|home|place)",
        "it (?:has|had|was)|(?:his|her|their) (?:list|wishes|criteria|budget|search)",
        f"{_SOMEONE_ELSE} (?:is|are|wants?|needs?|prefers?|likes?)",
    )
    + r"\b|:$"
)
# A sentence like these takes back, or puts a condition on, what came before it.
_TAKES_BACK = re.compile(
    r"^(?:unless|except|but (?:only|not|if|then)|only if|if|or|well|(?:al)?though|assuming)\b"
    r"|^(?:when|once|after|until|wait|no wait|no$|do not$|do not do)\b"
    r"|^(?:provided|as long as|not$|right\?)"
    + r"|\b"
    + either(
        "kidding|jk|joking|joke|never ?mind|nvm|not really|(?:scratch|ignore|forget"
        "|disregard) that",
        "take (?:that|it) back|hold off|second thought|maybe|perhaps|not sure|i guess"
        "|i think$|not yet|undecided|we will see",
        "(?:that|this|those) (?:is|was|are|were) (?:what|how|our old|my old|his|her|their)",
        "(?:do not|not) (?:change|apply|set)|said|says|used to",
    )
)
_OUR_OWN = re.compile(r"(?:we|i|our|my budget|let us)\b")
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
    found = Understood()
    unread: list[int] = []
    heading = ""
    for number, sentence in enumerate(spelled):
        if _HEADING.fullmatch(sentence):
            heading = sentence
            continue
        plain = without_courtesies(sentence)
        if not plain:
            continue
        after = None
        if len(sentence) <= MAX_SENTENCE_CHARS:
            after = _with_criteria(found, grammar, heading, plain)
            after = after or _with_easing(found, plain, known_areas, places, standing)
        has_a_scene = any(_SETS_A_SCENE.search(spelled[earlier]) for earlier in unread)
        is_in_doubt = has_a_scene and not _OUR_OWN.match(plain)
        is_taken_back = any(
            _TAKES_BACK.search(later) and not grammar.read(without_courtesies(later))
            for later in spelled[number + 1 : number + 3]
        )
        if after and not is_in_doubt and not is_taken_back:
            found = after
        else:
            unread.append(number)
            heading = ""
    if found == Understood():
        return Understood(rest=message.strip())
    return replace(found, rest=" ".join(written[number] for number in unread))


def _with_criteria(
    found: Understood, grammar: Grammar, heading: str, sentence: str
) -> Understood | None:
    stated = grammar.read(f"{heading} {sentence}") if heading else ()
    stated = stated or grammar.read(sentence)
    criteria = list(found.criteria)
    for criterion in stated:
        criteria = added(criteria, criterion)
    return replace(found, criteria=tuple(criteria)) if stated else None


def _with_easing(
    found: Understood,
    sentence: str,
    areas: dict[str, str],
    places: Sequence[str],
    standing: Sequence[Criterion],
) -> Understood | None:
    so_far = [each for each in standing if each.field not in found.dropped]
    for criterion in found.criteria:
        so_far = added(so_far, criterion)
    lifted = easing.lifted(sentence, places)
    eased = (lifted, []) if lifted else easing.widened(sentence, areas, so_far)
    if not eased:
        return None
    field, criteria = eased
    others = [each for each in found.criteria if each.field != field]
    return Understood((*others, *criteria), tuple(dict.fromkeys((*found.dropped, field))))
