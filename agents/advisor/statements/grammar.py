"""Reading one respelled sentence, whole or not at all.

A sentence is clauses; a clause is phrases between an optional opening and closing. Every word must
belong to one of these. That is what keeps out a question, a maybe, hearsay and a past event: the
words that mark them are simply not here.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache

from agents.advisor.statements import features, figures
from agents.advisor.statements.phrase import Phrase, either
from agents.board.criteria import Criterion

MAX_WORDS = 60
MAX_PHRASE_WORDS = 24
MAX_OPENING_WORDS = 10


class Stance(Enum):
    NEED = auto()
    WANT = auto()  # a must, but for words in a description, which a seller may just have left out
    PREFER = auto()
    REFUSE = auto()
    DISLIKE = auto()


_REFUSING = (Stance.REFUSE, Stance.DISLIKE)
_IF_POSSIBLE = "(?:if possible|ideally|preferably)"
_SPOUSE = "my (?:wife|husband|partner|spouse)"
_SURELY = "(?:(?:really|definitely|absolutely|also|both|still|now|just|only|strongly|much) )*"
_WE = f"(?:(?:we|i|{_SPOUSE} and i) )?{_SURELY}"
_WE_ARE = f"(?:(?:we are|i am|{_SPOUSE} and i are) )?{_SURELY}"
_WOULD = f"{_WE}would {_SURELY}"
_TO_HAVE = "(?: to (?:have|see|buy|find|get|be|live|stay|look at|look|keep it|stick to))?"
_SHOW = "(?:show|send|bring|find|give|get)(?:ing)?(?: (?:us|me))?"
_IT = "(?:(?:it|the (?:home|house|place)) )?"
_OPENINGS = {
    Stance.NEED: either(
        f"{_WE}(?:will )?(?:need|require){_TO_HAVE}",
        f"(?:{_WE}|{_IT})(?:must|ha(?:s|ve)(?: got)? to|needs to|got to|gotta) (?:have|be"
        "|stay)(?: :)?",
        "(?:our |my )?(?:must haves?|musts|requirements|needs) (?::|are)",
    ),
    Stance.WANT: either(
        f"{_WE}(?:want|wanna){_TO_HAVE}",
        f"{_WE_ARE}(?:looking(?: (?:for|at|to buy|to))?|searching for|interested in)",
        f"{_WOULD}like to(?: (?:see|buy|stay|keep it|look at))?",
        f"{_WE}(?:want|need) to",
        f"(?:let us )?(?:only |just )?(?:{_SHOW}|look(?: at| for)?|search(?: for)?)",
        "(?:let us )?(?:stay|stick (?:to|with)|focus on|keep (?:it|things|everything|to))",
        "(?:limit|restrict|narrow) (?:it|us|(?:the|our) search) to|make (?:it|that)|let us",
        f"{_IT}should (?:have|be)",
    ),
    Stance.PREFER: either(
        f"(?:{_WOULD}|{_WE})prefer{_TO_HAVE}",
        f"{_WOULD}(?:love|like|rather (?:have|be|stay)){_TO_HAVE}",
        f"{_IF_POSSIBLE}(?: ,)?(?: (?:{_WOULD}(?:like|have|love)|{_WE}want){_TO_HAVE})?",
        "(?:it would be (?:nice|great) to (?:have|be)|nice to haves? :|bonus points for)",
    ),
    Stance.REFUSE: either(
        f"{_WE}(?:do not|never) (?:want|wanna)(?: to| to pay| to deal with)?{_TO_HAVE}",
        f"{_WE}(?:will not|can not|refuse to)(?: (?:consider|buy|do|have|take|accept|pay|live"
        "|look at))?",
        f"{_WE_ARE}not (?:interested in|looking (?:for|at))",
        f"(?:do not|never|stop|quit) (?:{_SHOW}|include)",
        f"(?:{_WE}(?:want|need) to |let us )?"
        "(?:avoid|exclude|skip|rule out|leave out|filter out|stay (?:away from|out of))",
        f"{_IT}(?:must|should|can) not (?:be|have)",
        "(?:any(?:thing|where)|every(?:thing|where)) (?:but|except)|deal ?breakers? :",
    ),
    Stance.DISLIKE: either(
        f"{_WOULD}(?:rather|prefer) (?:not(?: to)?(?: (?:have|be|buy|live|see|pay))?|"
        "(?:to )?avoid)",
        f"{_WE}prefer (?:not to (?:have|be|buy|live|see|pay)|to avoid)",
        f"{_WOULD}like to avoid",
        f"{_WE}(?:do not like|dislike|hate)",
    ),
}
_CLOSINGS = {
    Stance.NEED: (
        "(?:(?:is|are) )?(?:an? (?:absolute )?must(?: have)?|required|essential|non negotiable)"
    ),
    Stance.WANT: "(?:, )?(?:please|pls|from now on|going forward)",
    Stance.PREFER: either(
        "would be (?:really )?(?:nice|great|ideal|good|lovely|best|a (?:big )?(?:plus"
        "|bonus))(?: to have)?",
        "(?:is|are) (?:a (?:big )?(?:plus|bonus)|(?:a )?nice to have|preferred)|preferred",
        f"(?:, )?{_IF_POSSIBLE}",
    ),
    Stance.REFUSE: (
        "(?:is|are) (?:an? deal ?breaker|deal ?breakers|out|a (?:hard )?no(?: go)?|off the table)"
    ),
}
_BEFORE = (
    "(?:(?:hi|hello|hey|ok|okay|oh|so|also|and|but|actually|please|pls|thanks|update|btw|now|plus"
    "|1 more thing|from now on|going forward|absolutely|definitely)(?: [,:])?(?: |$))*"
)
_AFTER = "(?:(?: ,)? (?:thanks|thank you|thx|too|as well|now|instead|at all|for us|either))*"
_BETWEEN_CLAUSES = (", and", ", but", ",", "and", "but")
_BETWEEN_PHRASES = "(?:(?:with|and|and with|that (?:has|have|is|are)|for|/) )?"
_HOME = either(
    "(?:an? |any |only )?(?:homes?|places?|property|properties|listings?)",
    "something|somewhere|anything|anywhere",
)
_ASKS_FOR_ANY = r"any\w* (?!but |except )"  # "anything under 500k" is a question without its mark
_NO = "(?:no|not|without|nothing|nowhere|never|zero|0)"


@dataclass(frozen=True)
class _Clause:
    criteria: tuple[Criterion, ...]
    stance: Stance | None
    firm: bool
    refuses: bool  # whether it ends with something that is not wanted


def without_courtesies(sentence: str) -> str:
    """Take "ok," and "thanks" off the ends of a respelled sentence."""
    return re.sub(f"^{_BEFORE}|{_AFTER}$", "", sentence)


class Grammar:
    """The reader for one household, which knows its places and its market's areas."""

    def __init__(self, areas: Mapping[str, str], places: Sequence[str]) -> None:
        self._areas = areas
        self._places = places
        # Trying each way to divide a sentence meets the same words again and again.
        self._phrase = cache(self._read_phrase)
        self._wanted = cache(self._read_wanted)
        self._refused = cache(self._read_refused)
        self._clauses = cache(self._read_clauses)

    def read(self, sentence: str) -> tuple[Criterion, ...]:
        """Give the criteria of a sentence that is understood whole, and otherwise none."""
        if len(sentence.split()) > MAX_WORDS or re.match(_ASKS_FOR_ANY, sentence):
            return ()
        clauses = self._clauses(sentence, None, False)
        if not clauses:
            return ()
        # "3 beds" is a wish beside "under 600k". Alone, it may describe a home.
        insists = any(c.stance not in (Stance.PREFER, Stance.DISLIKE) and c.firm for c in clauses)
        if not insists and not all(clause.firm for clause in clauses):
            return ()
        found = tuple(dict.fromkeys(each for clause in clauses for each in clause.criteria))
        return () if _clash(found) else found

    def _read_clauses(
        self, text: str, carried: Stance | None, after_refusal: bool
    ) -> tuple[_Clause, ...]:
        """`carried` is the last clause's stance, which holds until another is stated."""
        for first, rest in _divisions(text):
            clause = self._clause(without_courtesies(first), carried, after_refusal)
            if clause and not rest:
                return (clause,)
            if clause:
                stance = None if clause.stance in _REFUSING else clause.stance
                if others := self._clauses(rest, stance, clause.refuses):
                    return (clause, *others)
        return ()

    def _clause(self, text: str, carried: Stance | None, after_refusal: bool) -> _Clause | None:
        for stated, body in _stances(text):
            refuses = stated in _REFUSING
            phrases = self._refusal(body) if refuses else self._wanted(body)
            if not phrases:
                continue
            firm = bool(stated) or any(phrase.firm for phrase in phrases)
            # In "no pool, garage" the "no" may well cover both.
            if after_refusal and not firm and not re.search(r"\d", body):
                continue
            stance = stated or (None if firm else carried)
            criteria = tuple(
                replace(criterion, must=_is_a_must(criterion, stance))
                for phrase in phrases
                for criterion in phrase.wanted
            )
            return _Clause(criteria, stance, firm or bool(carried), _is_refusal(phrases[-1]))
        return None

    def _refusal(self, text: str) -> tuple[Phrase, ...]:
        criteria = self._refused(text)
        return (_refusing(criteria),) if criteria else ()

    def _read_wanted(self, text: str) -> tuple[Phrase, ...]:
        """Read phrases that all hold at once: "a 3 bed house with no HOA under 500k"."""
        for first, rest in _cuts(text):
            phrase = self._wish(first)
            if not phrase:
                continue
            if not rest:
                return (phrase,) if phrase.wanted else ()
            if _is_refusal(phrase) and not self._may_follow_refusal(phrase, rest):
                continue
            if re.fullmatch(_HOME, rest):
                return (phrase,) if phrase.wanted else ()
            if others := self._wanted(re.sub(f"^{_BETWEEN_PHRASES}", "", rest)):
                return (phrase, *others)
        return ()

    def _may_follow_refusal(self, refusal: Phrase, rest: str) -> bool:
        """Keep "no condos under 300k" from being read as two wishes."""
        if re.match(f"(?:and )?{_NO} ", rest):
            return True
        is_a_home = any(each.field in ("type", "area", "text") for each in refusal.wanted)
        return not is_a_home and bool(re.match("under |in |at least ", rest))

    def _wish(self, text: str) -> Phrase | None:
        if re.fullmatch(_HOME, text):
            return Phrase()
        phrase = self._phrase(text)
        if phrase and phrase.wanted:
            return replace(phrase, refused=())
        denied = re.fullmatch(f"{_NO} (.+)", text)
        criteria = self._refused(denied[1]) if denied else ()
        return _refusing(criteria) if criteria else None

    def _read_refused(self, text: str) -> tuple[Criterion, ...]:
        """Read what follows a "no": one thing, or a list that ends with "or"."""
        home = f"^(?:(?:{_HOME}|(?:an? )?houses?) )?(?:with |that (?:has|have|is|are) )?"
        for words in (text, re.sub(home, "", text), re.sub(f" {_HOME}$", "", text)):
            if (phrase := self._phrase(words)) and phrase.refused:
                return phrase.refused
        for joint in re.finditer(" (?:, or|or|nor|,) ", text):
            rest = text[joint.end() :]
            if joint[0] == " , " and " or " not in rest:
                continue
            first = self._refused(text[: joint.start()])
            if first and (others := self._refused(rest)):
                return (*first, *others)
        return ()

    def _read_phrase(self, text: str) -> Phrase | None:
        return figures.read(text, self._places) or features.read(text, self._areas)


def _refusing(criteria: tuple[Criterion, ...]) -> Phrase:
    return Phrase(criteria, criteria, firm=True)


def _is_refusal(phrase: Phrase) -> bool:
    return bool(phrase.refused)


def _is_a_must(criterion: Criterion, stance: Stance | None) -> bool:
    if criterion.op == "~":
        return stance is Stance.NEED
    return stance not in (Stance.PREFER, Stance.DISLIKE)


def _cuts(text: str) -> Iterator[tuple[str, str]]:
    """Divide text in two at each space, longest first part first."""
    words = text.split()
    for end in range(min(len(words), MAX_PHRASE_WORDS), 0, -1):
        yield " ".join(words[:end]), " ".join(words[end:])


def _divisions(text: str) -> Iterator[tuple[str, str]]:
    """Divide text into a first clause and the rest in each way, longest clause first."""
    yield text, ""
    for joint in reversed(list(re.finditer(f" {either(*_BETWEEN_CLAUSES)} ", text))):
        yield text[: joint.start()], text[joint.end() :]


def _stances(text: str) -> Iterator[tuple[Stance | None, str]]:
    """Divide a clause in each way into a stance and what it is about."""
    for opened, rest in _openings(text):
        yield opened, rest
        for closed, closing in _CLOSINGS.items():
            parts = re.fullmatch(f"(.+?) (?:{closing})", rest)
            if parts and (not opened or closed is Stance.WANT):
                yield opened or closed, parts[1]
            elif parts and opened is not Stance.NEED and re.search(f"{_IF_POSSIBLE}$", rest):
                yield (Stance.DISLIKE if opened in _REFUSING else Stance.PREFER), parts[1]


def _openings(text: str) -> Iterator[tuple[Stance | None, str]]:
    spaces = [space.start() for space in re.finditer(" ", text)]
    for space in reversed(spaces[:MAX_OPENING_WORDS]):
        for stance, opening in _OPENINGS.items():
            if re.fullmatch(opening, text[:space]):
                yield stance, text[space + 1 :]
    yield None, text


def _clash(criteria: Sequence[Criterion]) -> bool:
    """Find two wishes that cannot be about one home: "condos under 300k, houses under 500k"."""
    bounds = [
        (each.field, each.op[0], each.must) for each in criteria if each.op not in ("!=", "~", "!~")
    ]
    return len(set(bounds)) < len(bounds)
