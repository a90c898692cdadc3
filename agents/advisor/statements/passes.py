"""The reasons in the words that come with a pass: "HOA is too high", "too far from work"."""

import re
from collections.abc import Sequence

from agents.advisor.statements.features import TYPES
from agents.advisor.statements.grammar import without_courtesies
from agents.advisor.statements.measures import BATHS, BEDS, HOA
from agents.advisor.statements.phrase import either
from agents.advisor.statements.spelling import respell, sentences
from agents.board.fields import MILES

MORE = 1
LESS = -1
UNSAID = 0

_VERY = "(?:(?:way|much|far|just|really|very|so|a bit|a little|kind of|pretty|still|also|too) )*"
_THE = "(?:(?:the|its|that|this|those|an?) )?"
_IS = "(?:(?:is|are|seems?|looks?|feels?) )?"
_IT = "(?:(?:it|this|that|this 1|the (?:house|home|place)) (?:is |feels |looks |seems )?)?"
_FOR_US = "(?: for (?:us|me|what it is|our (?:budget|family|needs)))?"
_HATE = "(?:(?:we|i) )?(?:hate|dislike|do not (?:like|love|want)|not (?:a fan of|into|wild about))"
_HIGH = "high|expensive|steep|pricey|much|crazy|insane|ridiculous|outrageous|big|huge"
_SMALL = "small|tiny|cramped|little|tight"
_BIG = "big|large|huge"
_LOT = "(?:lot|lot size|(?:back ?)?yard|land|garden|acreage|outdoor space)"
_SPACE = "(?:space|room|square footage|sqft)"
_MONTHLY = "(?:monthly(?: (?:payments?|costs?))?|payments?)"
_PRICE = "(?:price|asking price|ask)"
_TRIP = "(?:commute|drive)"
_AREA = "(?:area|neighborhood|location|part of town|side of town)"


def _too(thing: str, adjectives: str) -> str:
    """Match "the lot is too small", "small lot" and "too small a lot"."""
    return either(
        f"{_THE}{thing}(?: of \\$ \\d+)? {_IS}{_VERY}(?:{adjectives})",
        f"{_IT}(?:has )?{_THE}{_VERY}(?:{adjectives}) (?:of )?{_THE}{thing}",
    )


def _lacks(thing: str) -> str:
    lacking = (
        "no|not enough|too few|too little|lacks|missing|does not have(?: enough)?|only \\d\\S*"
    )
    return (
        f"{_IT}(?:has |there is )?(?:{lacking}|(?:(?:we|i) )?(?:needs?|wants?)(?: more"
        f"| another)?) {_THE}{thing}"
    )


def _is(adjectives: str) -> str:
    return f"{_IT}{_VERY}(?:{adjectives})"


def _blames(thing: str) -> str:
    return f"(?:{_HATE} |wrong |bad |because of |not )?{_THE}{thing}"


_COMPLAINTS = (
    ("hoa", LESS, either(_too(HOA, _HIGH), _blames(HOA), f"{_IT}has {_THE}{HOA}")),
    ("hoa", LESS, _too("fees?", _HIGH)),
    ("monthly", LESS, either(_too(_MONTHLY, _HIGH), _blames(_MONTHLY))),
    ("monthly", LESS, _is("much (?:a|per) month")),
    ("ask", LESS, either(_too(_PRICE, _HIGH), _blames(_PRICE))),
    ("ask", LESS, _is("expensive|pricey|pricy|costly|over (?:our |my )?budget|much money")),
    ("ask", LESS, "(?:it )?costs too much|(?:we |i )?can not afford it"),
    ("acres", MORE, either(_too(_LOT, _SMALL), _lacks(f"(?:bigger |larger )?{_LOT}"))),
    ("acres", LESS, _too(_LOT, f"{_BIG}|much")),
    ("acres", UNSAID, _blames(_LOT)),
    ("sqft", MORE, either(_is(_SMALL), _lacks(_SPACE), f"{_IT}not (?:big|large) enough")),
    ("sqft", LESS, either(f"{_IT}{_VERY}too (?:{_BIG})", "too much (?:house|space)")),
    ("sqft", UNSAID, _blames("size")),
    ("beds", MORE, _lacks(BEDS)),
    ("beds", LESS, f"too many {BEDS}"),
    ("baths", MORE, _lacks(BATHS)),
    ("year_built", MORE, f"{_IT}{_VERY}too old|(?:we |i )?want something newer"),
    ("year_built", LESS, f"{_IT}{_VERY}too (?:new|modern)|(?:we |i )?want something older"),
    ("floors", LESS, f"{_IT}(?:has )?too many (?:stairs|floors|levels|stories)"),
    ("floors", LESS, _blames("stairs")),
    ("garage", MORE, either(_lacks("garage"), _too("garage", _SMALL))),
    ("pool", MORE, _lacks("pool")),
    ("pool", LESS, f"{_HATE} {_THE}pools?|{_IT}has a pool"),
    ("basement", MORE, _lacks("basement")),
    ("fireplaces", MORE, _lacks("fireplace")),
    ("view", MORE, _lacks("view")),
    ("condition", MORE, either(_is("run ?down|much work|rough"), _blames("condition"))),
    ("condition", MORE, f"{_IT}needs (?:too much |a lot of |lots of )?work"),
    ("condition", MORE, "(?:in )?(?:poor|bad) (?:condition|shape)"),
    ("days_listed", LESS, f"{_IT}(?:has been )?(?:on the market|listed) (?:for )?too long"),
    ("area", UNSAID, _blames(_AREA)),
    ("type", UNSAID, f"(?:{_IT}|{_HATE} |no |no more |another ){_THE}{either(*TYPES.values())}"),
)  # fmt: skip
# Words that make a complaint someone else's, a guess, or no complaint at all.
_DOUBT = re.compile(r"\?|\b(?:said|says|thinks|heard|maybe|might|perhaps|if|unless|whether)\b")
_PRAISE = re.compile(r"\b(?:love|like|nice|great|good|fine|ok|okay|perfect|beautiful|cute)\b")


def complaints(words: str, places: Sequence[str] = ()) -> dict[str, int]:
    """Find the fields that a pass complains of, each with whether MORE or LESS of it is wanted."""
    known = [*_COMPLAINTS, *_about_distance(places)]
    found: dict[str, int] = {}
    for sentence in map(respell, sentences(words)):
        if _DOUBT.search(sentence):
            continue
        # Before a "but" stands what they could live with.
        complaint = re.split(r"\bbut\b", sentence)[-1].strip(" ,")
        is_mixed = bool(_PRAISE.search(re.sub(_HATE, "", complaint)))
        for part in re.split(" (?:, and|,|and) ", complaint):
            clause = without_courtesies(part)
            # In "love the yard and the price", the price is no complaint.
            if is_mixed and not re.search(r"\b(?:too|no|not|hate|only)\b", clause):
                continue
            for field, way, pattern in known:
                if len(clause) < 100 and re.fullmatch(f"(?:{pattern}){_FOR_US}", clause):
                    found.setdefault(field, way)
                    break
    return found


def _about_distance(places: Sequence[str]) -> list[tuple[str, int, str]]:
    found = []
    for place in places:
        there = f" (?:from|to) (?:the |my |our )?{re.escape(respell(place))}"
        # With one place, "too far" can only mean from there.
        where = f"(?:{there})?" if len(places) == 1 else there
        far = either(
            _is("far(?: away| out)?"),
            _too(_TRIP, "long|far|much|bad|awful|terrible|brutal"),
            f"{_THE}{_TRIP} would (?:kill (?:me|us)|be {_VERY}(?:long|awful|terrible|brutal))",
            _blames("commute"),
        )
        found.append((MILES + place, LESS, far + where))
    return found


def reasons_in(words: str, places: Sequence[str] = ()) -> tuple[str, ...]:
    """List the fields that the words of a pass give as its reasons."""
    return tuple(complaints(words, places))
