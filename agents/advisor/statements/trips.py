"""Sentences that say where a household goes: "I work in Uptown"."""

import re

_WHERE = r"(?:at|in|near) (?P<where>[^?]{2,120}?)[.!]*"
_MORE_THAN_A_PLACE = r"\b(?:i|we|maybe|but|if|or|until|sometimes|not|for)\b"
_SAYINGS = (
    rf"(?:i|we|we both) (?P<name>work) {_WHERE}",
    rf"(?:my |our |the )?(?P<name>work|office|school|gym|daycare|church) is {_WHERE}",
)


def destination(sentence: str) -> tuple[str, str] | None:
    """Give the name of the place, and the words that say where it is, which may be anything."""
    for saying in _SAYINGS:
        parts = re.fullmatch(saying, sentence.strip(), re.IGNORECASE)
        if parts and not re.search(_MORE_THAN_A_PLACE, parts["where"], re.IGNORECASE):
            return parts["name"].lower(), parts["where"]
    return None
