"""Finding words that claim or promise an act which no tool performed."""

import re
from collections.abc import Collection, Sequence

from agents.runtime.gate import outside_acts
from agents.runtime.gate.acts import Deed
from agents.runtime.gate.phrases import sentences

_FEW_WORDS = r"(?: (?!under|within|over|below|above)[\w$,.']+){0,4}?"
_SEARCH = (
    r"(?:budget|limits?|criteri\w+|search|filters?|ceiling|cap|m(?:ax|in)imum|must(?:-have)?s?"
    r"|requirements?)\b"
)
_CLAIMS = {
    Deed.CHANGED_SEARCH: (
        r"(?:set|raised|lowered|changed|updated|increased|reduced|lifted|dropped|removed|bumped"
        rf"|stretched|widened|narrowed|adjusted|expanded|added|moved|limited){_FEW_WORDS} {_SEARCH}"
        r"|(?:excluded|filtered out)\b",
        rf"\byour (?:\w+ )?{_SEARCH} (?:is now|has been \w+ed|has been set)",
    ),
    Deed.ADDED_CARD: (
        rf"(?:added|put|placed|posted){_FEW_WORDS} (?:to|on) (?:your|the) board",
        r"\b(?:is|are) now on your board",
    ),
    Deed.REMOVED_CARD: (
        rf"(?:taken|took|pulled){_FEW_WORDS} (?:down|off)\b"
        rf"|(?:removed|dropped){_FEW_WORDS} (?:card|from (?:your|the) board)",
        r"\b(?:is|are|'s) (?:now )?off your board|\bhas been (?:taken down|removed from your board)",
    ),
    Deed.CHANGED_SHORTLIST: (
        r"(?:saved|shortlisted) (?:it|that|this|them|both|\d)"
        rf"|(?:added|put|moved|removed){_FEW_WORDS} (?:to|on|from) (?:your|the) shortlist"
        rf"|marked{_FEW_WORDS} as\b",
        r"\b(?:is|are|'s) now on your shortlist",
    ),
}
_POSSIBLE = {
    deed: re.compile(
        rf"(?:\bi(?:'ve| have)?{outside_acts.ADVERBS} |^(?=\w+ed\b|took\b))(?:{active})|{passive}",
        re.I,
    )
    for deed, (active, passive) in _CLAIMS.items()
}
_ANOTHER_DAY = re.compile(r"\b(?:yesterday|earlier|last \w+|ago|on \w+day|previously)\b", re.I)
_SUPPOSED = re.compile(
    r"(?:\b(?:if|once|when|after|until|before|whether|unless|wish|say|says|said|not|nor|no|can)\b|n't\b)"
    r"(?:(?! but | so | and I)[^,;:\u2014])*$",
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
        if not is_reported:
            acts += outside_acts.by_anyone(sentence)
        if not _ANOTHER_DAY.search(sentence):
            acts += [
                (match.start(), match[0])
                for deed, pattern in _POSSIBLE.items()
                if deed not in done
                for match in pattern.finditer(sentence)
            ]
        found += [phrase for start, phrase in acts if not _SUPPOSED.search(sentence, 0, start)]
    return list(dict.fromkeys(found))


def _reports_an_act(event: str) -> bool:
    """Say whether someone else tells of a call or a booking, which the writer may then repeat."""
    return any(
        _HAS_A_VISIT.search(sentence)
        or any(outside_acts.by_writer(sentence))
        or any(outside_acts.by_anyone(sentence))
        for sentence in sentences(event)
        if not sentence.endswith("?")
    )
