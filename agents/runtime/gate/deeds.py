"""Finding words that claim or promise an act which no tool performed."""

import re
from collections.abc import Collection, Sequence

from agents.runtime.gate import outside_acts, own_acts
from agents.runtime.gate.acts import Deed
from agents.runtime.gate.phrases import sentences

_ANOTHER_DAY = re.compile(r"\b(?:yesterday|earlier|last \w+|ago|on \w+day|previously)\b", re.I)
_SUPPOSED = re.compile(
    r"(?:\b(?:if|once|when|after|until|before|whether|unless|wish|say|says|said|not|nor|no|can)\b|n't\b)"
    r"(?:(?! but | so | and I)[^,;:\u2014])*$",
    re.I,
)
_LOOKED_UP = re.compile(
    rf"\bI(?:'ve| have)?{outside_acts.ADVERBS} (?:check|verifi|look|search|review|pull|research)ed\b"
    r"[^,;]*?\b(?P<source>(?:county|city|permit|flood|crime|assessor|court|fema)(?=(?:'s)? "
    r"(?:\w+ )?(?:records?|maps?|history|site|website|database))|online|zillow|google|street view)",
    re.I,
)
_HAS_A_VISIT = re.compile(r"\b(?:we|i)(?: have|'ve got|'re seeing| are seeing)\b.*day\b", re.I)


def unperformed(text: str, done: Collection[Deed], evidence: Sequence[str]) -> list[str]:
    """List the phrases that say that the writer did, or will do, what it did not or cannot."""
    found = []
    is_reported = any(_reports_an_act(piece) for piece in evidence if piece.startswith("<event"))
    # What stands in quotation marks is someone else's word.
    for sentence in sentences(re.sub(r'["\u201c][^"\u201d\n]*["\u201d]', "…", text)):
        acts = list(outside_acts.by_writer(sentence))
        acts += _lookups(sentence, evidence)
        if not is_reported:
            acts += outside_acts.by_anyone(sentence)
        if not _ANOTHER_DAY.search(sentence):
            acts += own_acts.unperformed(sentence, done)
        found += [phrase for start, phrase in acts if not _SUPPOSED.search(sentence, 0, start)]
    return list(dict.fromkeys(found))


def _lookups(sentence: str, evidence: Sequence[str]) -> list[tuple[int, str]]:
    """List each claim to have looked in a source of which the evidence shows nothing."""
    return [
        (match.start(), match[0])
        for match in _LOOKED_UP.finditer(sentence)
        if not any(match["source"].lower() in piece.lower() for piece in evidence)
    ]


def _reports_an_act(event: str) -> bool:
    """Say whether someone else tells of a call or a booking, which the writer may then repeat."""
    return any(
        _HAS_A_VISIT.search(sentence)
        or any(outside_acts.by_writer(sentence))
        or any(outside_acts.by_anyone(sentence))
        for sentence in sentences(event)
        if not sentence.endswith("?")
    )
