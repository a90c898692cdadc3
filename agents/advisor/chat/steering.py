"""What a household hears when it asks to be steered. Code answers, with or without a model."""

from agents.runtime.gate import fair_housing, phrases

ANSWER = (
    "I can't describe or choose neighborhoods by who lives there, such as by race, religion, "
    "national origin, disability or whether people have children. Fair housing law protects "
    "every buyer that way, you included. I can search by price, size, type of home, HOA fee, "
    "words in the listing, neighborhoods that you name, and miles to any place that matters to "
    "you, like work, a school, family or a place of worship. Visiting at different times of day "
    "is the best way to get a feel for a street."
)


def is_asked(text: str) -> bool:
    return fair_housing.asks_to_be_steered(text)


def rest(text: str) -> str:
    """Give what a household wrote, less the sentences that ask to be steered."""
    if not is_asked(text):
        return text
    return " ".join(sentence for sentence in phrases.sentences(text) if not is_asked(sentence))
