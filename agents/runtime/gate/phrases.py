"""What the checks on wording share: sentences, and patterns made of word lists."""

import re


def any_of(phrases: str) -> str:
    """Make a pattern for any of these comma-separated ones. A space also matches a hyphen."""
    unwrapped = re.sub(r"\|\s+", "|", phrases)
    choices = (" ".join(phrase.split()).replace(" ", "[ -]") for phrase in unwrapped.split(","))
    return rf"\b(?:{'|'.join(choices)})\b"


def sentences(text: str) -> list[str]:
    straight = text.replace("\u2019", "'").replace("\u201c", '"').replace("\u201d", '"')
    found = re.split(r"(?<=[.!?])\s+|\n", straight)
    return [" ".join(sentence.split()) for sentence in found if sentence.strip()]
