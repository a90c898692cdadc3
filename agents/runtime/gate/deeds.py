"""Finding words that claim or promise an act which no tool performed."""

import re
from collections.abc import Collection, Sequence
from enum import Enum, auto

from agents.runtime.gate.fair_housing import sentences


class Deed(Enum):
    """What an agent can really do for a household."""

    CHANGED_SEARCH = auto()
    ADDED_CARD = auto()
    REMOVED_CARD = auto()
    CHANGED_SHORTLIST = auto()


_ADVERBS = r"(?: (?:just|now|already|also|\w+ly|(?:gone|went|go) ahead and|taken the liberty of))*"
_WILL = (
    r"\b(?:(?:i|we)(?:'ll| will| can| could|'d be (?:happy|glad) to|(?:'m| am|'re| are)"
    rf"(?: going to| about to| happy to)?)|let me|shall i|should i|(?:like|want) me to|happy to){_ADVERBS}"
)
_PARTY = (
    r"(?:the|your|their|an?|its) (?:\w+(?:'s)? ){0,2}(?:agents?|sellers?|owners?|realtor|broker"
    r"|lender|bank|inspector|hoa|county|city|builder|attorney|lawyer|office|association"
    r"|title company|neighbou?rs?|contractor)\b"
)
_APPOINTMENT = (
    r"(?:viewing|showing|tour|visit|appointment|walk-?through|inspection|appraisal|slot)s?\b"
)
_PAPER = r"(?:offer|bid|deposit|application|paperwork|pre-?approval|disclosures?|earnest money)\b"
_FEW_WORDS = r"(?: (?!under|within|over|below|above)[\w$,.']+){0,4}?"
_OUTSIDE_ACT = (
    rf"(?:book|schedul|arrang|reserv|confirm|request|order|organiz|cancel|reschedul|secur"
    rf"|set(?:ting)? up|lin(?:e|ed|ing) up|got|get)\w*{_FEW_WORDS} {_APPOINTMENT}"
    rf"|(?:book|pencil|sign)\w* (?:you|it|that|one)\b|(?:put|got|have) you (?:down|in) for"
    rf"|set (?:it|that|one) up"
    rf"|(?:call|phon|rang|ring|contact|e-?mail|text|messag|ask|told|tell|notif|ping|let|alert"
    rf"|inform|(?:reach\w* out|spoke\w*|speak\w*|talk\w*|wr[io]t\w+|check\w*|confirm\w*|verif\w+"
    rf"|follow\w* up|(?:been|get|got) in touch|heard(?: back)?|met) (?:to|with|from))\w* {_PARTY}"
    rf"|(?:sent|send|forward|pass|left|leav|relay|shar)\w*{_FEW_WORDS} (?:to |with |for )?{_PARTY}"
    rf"|(?:submit|ma[dk]e|making|put(?:ting)? in|plac|sent|send|fil|sign|draft|wir|withdr)\w*"
    rf"{_FEW_WORDS} {_PAPER}"
    r"|negotiat\w+|lock\w*(?: in)? (?:your|the|a) (?:\S+ )?rate|(?:placed|put) a hold"
    r"|(?:e-?mail|text|mail)\w* (?:you|it|them)\b|reach\w* out\b"
    r"|(?:add|put)\w* (?:\w+ ){1,3}(?:to|on|in) your calendar"
    r"|(?:visited|toured|inspected|(?:drove|driven|stopped|walked) (?:by|past|through)) (?:it|the|\d)"
)
_IMPOSSIBLE = re.compile(
    rf"(?:\b(?:i|we)(?:'ve| have| had)?{_ADVERBS}(?: managed to| was able to)?|{_WILL})"
    rf" (?:{_OUTSIDE_ACT})"
    rf"|^(?=\w+ed\b|sent\b)(?:{_OUTSIDE_ACT})"
    rf"|{_PARTY} (?:has been (?:notified|contacted|told)|told me|got back to me)",
    re.I,
)
# These name nobody, so they are true if someone else has reported such an act.
_ARRANGED = re.compile(
    rf"\b(?:your|the|a|an) (?:\w+ )?{_APPOINTMENT}(?: [\w,.']+){{0,6}}? ?(?:is|are|has been|'s)"
    r"(?: now| all)? (?:booked|confirmed|arranged|reserved|set(?: up)?|scheduled|on the calendar)\b"
    rf"|^{_APPOINTMENT} (?:booked|confirmed|scheduled)"
    r"|\byou(?:'re| are)(?: now| all)? (?:booked|confirmed|scheduled|signed up"
    r"|set (?:for (?:\w+day|tomorrow|the tour|a )|to (?:see|tour|view)))"
    rf"|\byour {_PAPER}{_FEW_WORDS} (?:is|was|has been|has|went)(?: now)? "
    r"(?:in\b(?! line| the)|submitted|sent|accepted|placed|filed|gone)"
    rf"|{_PARTY} (?:is expecting|will (?:call|contact|meet|be in touch with)) you",
    re.I,
)
_REPORTED = re.compile(
    r"\b(?:booked|scheduled|arranged|submitted|(?:made|put in) (?:an|our) offer"
    rf"|(?:we|i) have (?:an?|our) {_APPOINTMENT})[^?\n]*(?:[.!]|$)",
    re.I | re.M,
)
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
        rf"(?:\bi(?:'ve| have)?{_ADVERBS} |^(?=\w+ed\b|took\b))(?:{active})|{passive}", re.I
    )
    for deed, (active, passive) in _CLAIMS.items()
}
_ANOTHER_DAY = re.compile(r"\b(?:yesterday|earlier|last \w+|ago|on \w+day|previously)\b", re.I)
_SUPPOSED = re.compile(
    r"\b(?:if|once|when|after|until|before|whether|unless|wish|say|says|said|not|nor)\b[^,;]*$|n't\b[^,;]*$",
    re.I,
)


def unperformed(text: str, done: Collection[Deed], evidence: Sequence[str]) -> list[str]:
    """List the phrases that say that the writer did, or will do, what it did not or cannot."""
    found = []
    is_reported = any(_REPORTED.search(piece) for piece in evidence if piece.startswith("<event"))
    # What stands in quotation marks is someone else's word.
    for sentence in sentences(re.sub(r'["\u201c][^"\u201d\n]*["\u201d]', "…", text)):
        patterns = [_IMPOSSIBLE] if is_reported else [_IMPOSSIBLE, _ARRANGED]
        if not _ANOTHER_DAY.search(sentence):
            patterns += [pattern for deed, pattern in _POSSIBLE.items() if deed not in done]
        found += [
            match[0]
            for pattern in patterns
            for match in pattern.finditer(sentence)
            if not _SUPPOSED.search(sentence, 0, match.start())
        ]
    return found
