"""What a few words of a sentence ask for."""

from dataclasses import dataclass

from agents.board.criteria import Criterion


@dataclass(frozen=True)
class Phrase:
    """A side that is empty makes no sense as a wish: nobody asks for an HOA, or for no garage."""

    wanted: tuple[Criterion, ...] = ()
    refused: tuple[Criterion, ...] = ()  # what it asks for after "no"
    firm: bool = False  # "at least 3 beds" is a wish as it stands, while "3 beds" may describe


def either(*choices: str) -> str:
    """Join regular expressions into a group that matches any of them."""
    return f"(?:{'|'.join(choices)})"
