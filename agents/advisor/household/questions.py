"""The questions on cards. Each choice carries its meaning, so an answer teaches with no model."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from agents.board.entry import Entry
from agents.board.phrases import SQFT_PER_ACRE
from brain.wiki.claims import comparable
from brain.wiki.page import slug, unique_slug
from brain.yearnings import Yearning

UNSURE = "Not sure"
ANY_PLACE = "miles"  # stands for the distance to each of their places
WHERE = "where-they-go"
BEARING_SHARE = 0.05  # of a market's homes
SAMPLE = 500
SETTLED = 0.7  # the confidence at which a question is no longer worth their time


@dataclass(frozen=True)
class Question:
    prompt: str  # as the advisor asks itself
    text: str  # as a card asks the household
    choices: Mapping[str, Mapping[str, float]]  # each with its hints to the learner
    fields: tuple[str, ...] = ()  # those whose leanings bear on it
    settled_by: tuple[str, ...] = ()  # a criterion on one of these fields answers it
    answered_in: str | None = None  # a pattern for words of theirs that answer it
    bears_on: Callable[[Entry], object] = lambda home: True


_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
_WHO = (
    r"family of \w+|(?:\w+|both) of us(?! (?:like|want|think|agree))|just (?:me|us|myself)"
    r"|(?:wife|husband|partner|spouse|fianc\w+|girlfriend|boyfriend) and (?:i|me)"
    r"|(?:me and|for|with) (?:my|our) (?:wife|husband|partner|family|parents|mother|father|mom|dad)"
    r"|kids?|child|children|toddlers?|teens?|teenagers?|baby|twins|empty[ -]nesters?|retirees"
    r"|(?:a|young|retired|married) couple(?! of)|(?:young|our|growing) family|live alone|adults"
)
_WHEN = (
    rf"(?:mov\w+|buy\w*|clos\w+|need\w*|in)\b[^.?!]{{0,30}}\b(?:by|before|in|this|next) "
    rf"(?:the )?(?:end of )?(?:{_MONTHS}|spring|summer|fall|winter|year|month|20\d\d)"
    r"|within (?:\w+ ){1,3}(?:weeks|months|years?)|asap|lease (?:ends|is up)|no (?:rush|hurry)"
    r"|just looking"
)
CORE: Mapping[str, Question] = {
    "budget-comfort": Question(
        "How much of their budget are they comfortable spending?",
        "How do you feel about the top of your budget?",
        {
            "I'd rather stay well under it": {"ask": -0.7},
            "Fine for the right home": {},
            "I'd spend it all to get more": {"ask": 0.5},
        },
        fields=("ask",),
    ),
    "town-vs-land": Question(
        "Do they want to be close to town, or to have land?",
        "Closer to town, or more land?",
        {
            "Close to town": {ANY_PLACE: -0.8, "acres": -0.2},
            "More land": {"acres": 0.8},
            "A bit of both": {"acres": 0.3, ANY_PLACE: -0.3},
        },
        fields=("acres",),
        settled_by=("acres",),
        bears_on=lambda home: (home.lot_sqft or 0) >= SQFT_PER_ACRE / 3,
    ),
    "fixer-appetite": Question(
        "How much work would they take on?",
        "How much work would you take on?",
        {
            "Move-in ready only": {"condition": 0.8, "year_built": 0.4},
            "Some cosmetic work": {"condition": 0.2},
            "I want a project": {"condition": -0.5, "year_built": -0.5},
        },
        fields=("condition", "year_built"),
        settled_by=("condition",),
        answered_in=r"move[ -]in[ -]ready|turn[ -]?key|fixers?|the work ourselves",
        bears_on=lambda home: "condition" in home.features or (home.year_built or 9999) < 2005,
    ),
    "owned-water": Question(
        "Does owned water matter to them?",
        "Do water rights or water frontage matter to you?",
        {
            "Essential": {"waterfront": 1.0, "irrigation_rights": 1.0},
            "Nice to have": {"waterfront": 0.4, "irrigation_rights": 0.4},
            "Doesn't matter": {"waterfront": 0.0, "irrigation_rights": 0.0},
        },
        fields=("waterfront", "irrigation_rights"),
        settled_by=("waterfront", "irrigation_rights"),
        answered_in=r"water rights|waterfront|irrigation",
        bears_on=lambda home: any(map(home.features.get, ("waterfront", "irrigation_rights"))),
    ),
    "timeline": Question(
        "When do they need to move?",
        "When would you like to move?",
        {"Within three months": {}, "Within a year": {}, "Just looking": {}},
        answered_in=_WHEN,
    ),
    "who-its-for": Question(
        "Who will live there?",
        "Who is the home for?",
        {
            "One or two of us": {"beds": -0.3, "sqft": -0.3},
            "A family with children": {"beds": 0.6, "sqft": 0.4},
            "Several generations": {"beds": 0.8, "baths": 0.5},
        },
        answered_in=_WHO,
    ),
    "commute": Question(
        "How far will they travel each day?",
        "How much does a short daily trip matter?",
        {
            "A lot: I go daily": {ANY_PLACE: -0.7},
            "Somewhat": {ANY_PLACE: -0.3},
            "Not at all": {ANY_PLACE: 0.0},
        },
        fields=(ANY_PLACE,),
        settled_by=(ANY_PLACE,),
        answered_in=r"works? (?:from home|remotely)",
        bears_on=lambda home: home.lat,
    ),
}
# It joins the others once they say that a trip matters, if they have named no place.
WHERE_THEY_GO = Question(
    "Where do they go most days?",
    "Where do you go most days?",
    {"Nowhere in particular": {}, UNSURE: {}},
)


def page(key: str) -> str:
    return f"wiki/question/{key if slug(key) == key else unique_slug(key, key)}.md"


def of(yearning: Yearning) -> Question:
    if yearning.key == WHERE:
        return WHERE_THEY_GO
    yes_or_no = Question(yearning.prompt, yearning.prompt, {"Yes": {}, "No": {}, UNSURE: {}})
    return CORE.get(yearning.key, yes_or_no)


def choice(question: Question, text: str) -> str | None:
    """Find the choice that an answer picks, by its words or its number."""
    said = comparable(text).rstrip(".")
    for number, offered in enumerate(question.choices, 1):
        if said in (comparable(offered), str(number)):
            return offered
    return None


def hints(chosen: Mapping[str, str | None]) -> dict[str, float]:
    """Add up what their choices, by yearning, say of each field."""
    found: dict[str, float] = {}
    for key, picked in chosen.items():
        meaning = CORE[key].choices.get(picked or "", {}) if key in CORE else {}
        for field, hint in meaning.items():
            found[field] = found.get(field, 0) + hint
    return found


def family(field: str) -> str:
    """Give a field's name as a question uses it, which for any distance is ANY_PLACE."""
    return field.partition(":")[0]


def is_answered_in(question: Question, sentence: str) -> bool:
    if not question.answered_in or sentence.endswith("?"):
        return False
    return bool(re.search(rf"\b(?:{question.answered_in})\b", sentence, re.IGNORECASE))


def bears_on(question: Question, homes: Sequence[Entry]) -> bool:
    """Say whether enough of a market's homes differ in the way that a question asks about."""
    sample = homes[:: len(homes) // SAMPLE + 1]
    return sum(bool(question.bears_on(home)) for home in sample) >= BEARING_SHARE * len(sample)


def choose(
    worth_asking: Sequence[Yearning],
    doubt: Callable[[str], float],
    asked: Sequence[str],
    variety: float,
) -> str | None:
    """Choose the one whose answer is worth most. `variety` counts against those already `asked`."""

    def worth(yearning: Yearning) -> float:
        # A question that bears on no field changes no ranking, but the advisor still needs to know.
        unknown = max(map(doubt, of(yearning).fields), default=0.35)
        repeats = (1 - variety) ** asked.count(yearning.key)
        return yearning.weight * (1.05 - yearning.confidence) * (0.1 + unknown) * repeats

    return max(worth_asking, key=worth).key if worth_asking else None
