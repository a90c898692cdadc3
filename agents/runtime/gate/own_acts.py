"""Finding words that report a change to a household's search, board or shortlist."""

import re
from collections.abc import Collection, Iterator

from agents.runtime.gate.acts import Deed
from agents.runtime.gate.outside_acts import ADVERBS, CHANGED
from agents.runtime.gate.phrases import any_of

_TURNS = "under, within, over, below, above, because, but, so, since, which, is, are"
_TO_A_YARDSTICK = "that, this, with, against, at, in, for, fits?, meets?, match(?:es)?"
_FEW_WORDS = rf"(?: (?!{any_of(_TURNS)})[\w$,.'+-]+){{0,7}}?"
# "I added two homes that fit your budget" changes no budget.
_OBJECT = rf"(?: (?!{any_of(_TURNS)}|{any_of(_TO_A_YARDSTICK)} )[\w$,.'+-]+){{0,5}}?"
_SEARCH = (
    r"(?:budget|limits?|criteri\w+|search|filters?|ceiling|cap|m(?:ax|in)(?:imum)?|must(?:-have)?s?"
    r"|requirements?|preferences?|deal-?breakers?|price range)\b"
)
_SHORTLIST = r"(?:your|the) (?:short ?list|favorites|saved homes)\b"
_WRITER = rf"(?:\bi(?:'ve| have)?{ADVERBS} |^(?=\w+ed\b|took\b|put\b|made\b))"
_HAS_BEEN = rf"(?:(?:\bhas|\bhave|'s) (?:\w+ )?been|\b(?:is|are) now) {CHANGED}"
_IS_NOW = r"(?:\bis|\bare|'s|'re) now"
_CHANGE = rf"(?:{_WRITER}{CHANGED}|{_HAS_BEEN})"
_DID = _CHANGE + _FEW_WORDS
_CLAIMS = {
    Deed.CHANGED_SEARCH: [
        rf"{_CHANGE}(?: that| this)?{_OBJECT} (?<!this ){_SEARCH}",
        rf"(?:{_WRITER}|{_IS_NOW} )(?:excluded|filtered out)\b",
        rf"\b(?:your|the) (?:\w+ )?{_SEARCH} (?:is now|now \w+s\b|has been \w+ed|has been set|is gone)",
        rf"^{_SEARCH} (?:is )?{CHANGED}",
        rf"{_IS_NOW} (?:an?|one of your|in your|part of your) (?:\w+ )?{_SEARCH}",
    ],
    Deed.ADDED_CARD: [
        rf"{_DID} (?:to|on|onto) (?:your|the) board",
        rf"{_IS_NOW} on your board",
    ],
    Deed.REMOVED_CARD: [
        rf"{_DID} (?:from|off) (?:your|the) board",
        rf"{_WRITER}(?:taken|took|pulled){_FEW_WORDS} (?:down|off)\b(?! payment)",
        rf"{_WRITER}(?:removed|dropped){_FEW_WORDS} card",
        r"(?:\bis|\bare|'s) (?:now )?(?:off|gone from|no longer on) your board",
        r"\bha(?:s|ve) been taken down",
    ],
    Deed.CHANGED_SHORTLIST: [
        rf"(?:{_DID}|{_WRITER}noted{_FEW_WORDS}) (?:to|on|onto|from|off|in) {_SHORTLIST}",
        rf"{_WRITER}(?:saved|shortlisted) (?:it|that|this|them|both|\d|(?-i:[A-Z]))",
        rf"{_WRITER}marked{_FEW_WORDS} as\b",
        rf"{_IS_NOW} on {_SHORTLIST}",
        r"^(?:saved|shortlisted)[.!]",
    ],
}
_PATTERNS = {deed: re.compile("|".join(claims), re.I) for deed, claims in _CLAIMS.items()}
# These report some change, though they do not say to what.
_SOME_CHANGE = re.compile(
    _WRITER
    + any_of(
        r"""added(?! (?:\w+ )?(?:up|together)), removed, deleted, hid(?:den)?, dismissed, crossed,
        cleared, updated, changed(?! my), raised, lowered, restored, undid, undone"""
    )
    + r"(?! (?:by|in|on|at)\b)",
    re.I,
)


def unperformed(sentence: str, done: Collection[Deed]) -> Iterator[tuple[int, str]]:
    """Yield each change that a sentence reports and no tool made, and where it starts."""
    patterns = [pattern for deed, pattern in _PATTERNS.items() if deed not in done]
    found = [match for pattern in patterns for match in pattern.finditer(sentence)]
    if not found and not done:
        found = [match for match in _SOME_CHANGE.finditer(sentence) if match[0].startswith("I")]
    return ((match.start(), match[0]) for match in found)
