"""The questions on cards. Each choice carries what it means, so an answer teaches something without a model."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass

from brain.wiki.claims import comparable
from brain.wiki.page import slug, unique_slug
from brain.yearnings import Yearning


@dataclass(frozen=True)
class Question:
    prompt: str  # as the advisor asks itself
    text: str  # as a card asks the buyer
    choices: Mapping[str, Mapping[str, float]]  # each with its hints to the preference model
    traits: tuple[str, ...] = ()  # those whose leanings bear on it


UNSURE = "Not sure"
CORE: Mapping[str, Question] = {
    "budget-comfort": Question(
        "How much of their budget are they comfortable spending?",
        "How do you feel about the top of your budget?",
        {
            "I'd rather stay well under it": {"price": -0.7},
            "Fine for the right home": {},
            "I'd spend it all to get more": {"price": 0.5},
        },
        ("price",),
    ),
    "town-vs-land": Question(
        "Do they want to be close to town, or to have land?",
        "Closer to town, or more land?",
        {
            "Close to town": {"centre": 0.8, "lot": -0.2},
            "More land": {"lot": 0.8, "centre": -0.2},
            "A bit of both": {"lot": 0.3, "centre": 0.3},
        },
        ("lot", "centre"),
    ),
    "fixer-appetite": Question(
        "How much work would they take on?",
        "How much work would you take on?",
        {
            "Move-in ready only": {"condition": 0.8, "age": -0.4},
            "Some cosmetic work": {"condition": 0.2},
            "I want a project": {"condition": -0.5, "age": 0.5},
        },
        ("condition", "age"),
    ),
    "owned-water": Question(
        "Does owned water matter to them?",
        "Do water rights or water frontage matter to you?",
        {
            "Essential": {"water": 1.0},
            "Nice to have": {"water": 0.4},
            "Doesn't matter": {"water": 0.0},
        },
        ("water",),
    ),
    "timeline": Question(
        "When do they need to move?",
        "When would you like to move?",
        {"Within three months": {}, "Within a year": {}, "Just looking": {}},
    ),
    "who-its-for": Question(
        "Who will live there?",
        "Who is the home for?",
        {
            "One or two of us": {"beds": -0.3, "size": -0.3},
            "A family with children": {"beds": 0.6, "size": 0.4},
            "Several generations": {"beds": 0.8, "baths": 0.5},
        },
        ("beds", "size"),
    ),
    "commute": Question(
        "How far will they travel each day?",
        "How much does a short trip into town matter?",
        {
            "A lot: I go daily": {"centre": 0.7},
            "Somewhat": {"centre": 0.2},
            "Not at all": {"centre": -0.1},
        },
        ("centre",),
    ),
}


def page(key: str) -> str:
    return f"wiki/question/{key if slug(key) == key else unique_slug(key, key)}.md"


def of(yearning: Yearning) -> Question:
    return CORE.get(yearning.key) or Question(
        yearning.prompt, yearning.prompt, {"Yes": {}, "No": {}, UNSURE: {}}
    )


def choice(question: Question, text: str) -> str | None:
    """The choice that an answer picks, by its words or its number."""
    said = comparable(text).rstrip(".")
    return next(
        (c for number, c in enumerate(question.choices, 1) if said in (comparable(c), str(number))),
        None,
    )


def choose(
    yearnings: Sequence[Yearning],
    answered: Container[str],
    doubt: Callable[[str], float],
    asked: Sequence[str],
    variety: float,
) -> str:
    """The yearning whose answer is worth most. `asked` are on other new cards; `variety` is how much that counts."""

    def worth(yearning: Yearning) -> tuple[bool, bool, float]:
        # A question that bears on no trait changes no ranking, but the advisor still needs to know.
        unknown = max((doubt(trait) for trait in of(yearning).traits), default=0.35)
        value = (
            yearning.weight
            * (1.05 - yearning.confidence)
            * (0.1 + unknown)
            * (1 - variety) ** asked.count(yearning.key)
        )
        return yearning.status == "open", yearning.key not in answered, value

    return max(yearnings, key=worth).key
