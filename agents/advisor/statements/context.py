"""Whether the sentences around a statement put it in doubt. All text here is respelled."""

import re
from collections.abc import Sequence

from agents.advisor.statements.phrase import either
from agents.board.criteria import Criterion

_SOMEONE_ELSE = (
    "(?:he|she|they|(?:friend|sister|brother|mom|mother|dad|father|parent|neighbor|coworker|cousin"
    "|agent|realtor|lender|seller)s?)"
)
# After a sentence like these, "No HOA." may be someone else's wish, or a fact about one home.
_SETS_A_SCENE = re.compile(
    r"\b"
    + either(
        "said|says?|told|tells?|wrote|writes|asked|heard|thinks|suggest(?:s|ed)?|recommend"
        "(?:s|ed)?",
        "advi[cs]e[ds]?|according to|insists|wanted|needed|should we|(?:how|what) about",
        "e ?mailed|texted|mentioned|forwarded|the ad|offered|last (?:year|month|week)",
        "(?:loved?|liked?) (?:it|this|that)|looks|looked",
        "used to|last time|back then|(?:old|previous|earlier) (?:search|list|criteria|budget)",
        "what if|if we|suppose|imagine|hypothetical(?:ly)?|for example|maybe|perhaps|not sure",
        "thinking|wondering|considering|debating|undecided|might",
        "saw|seen|visited|toured|viewed|looked at|found|listing|(?:this|that) (?:1|house"
        "|home|place)",
        "it (?:has|had|was)|(?:his|her|their) (?:list|wishes|criteria|budget|search)",
        f"{_SOMEONE_ELSE} (?:is|are|wants?|needs?|prefers?|likes?)",
    )
    + r"\b|:$"
)
# A sentence like these takes back, or puts a condition on, what came before it.
_TAKES_BACK = re.compile(
    r"^(?:unless|except|but (?:only|not|if|then)|only if|if|or|well|(?:al)?though|assuming)\b"
    r"|^(?:when|once|after|until|wait|no wait|no$|do not$|do not do)\b"
    r"|^(?:provided|as long as|not$|right\?)"
    + r"|\b"
    + either(
        "kidding|jk|joking|joke|never ?mind|nvm|not really|(?:scratch|ignore|forget"
        "|disregard) that",
        "take (?:that|it) back|hold off|second thought|maybe|perhaps|not sure|i guess"
        "|i think$|not yet|undecided|we will see",
        "(?:that|this|those) (?:is|was|are|were) (?:what|how|our old|my old|his|her|their)",
        "(?:do not|not) (?:change|apply|set)|said|says|used to",
    )
)
_OUR_OWN = re.compile(r"(?:we|i|our|my budget|let us)\b")
# A statement with none of these words could as well describe one home: "No pool.", "Under 500k."
_WISHING = re.compile(
    r"\b"
    + either(
        "we|i|us|our|my|please|pls|must|need|want|prefer(?:ably|red)?|ideally|would|should",
        "budget|max(?:imum)?|min(?:imum)?|limit|cap|keep|show|looking|nothing|or (?:more|less)",
    )
    + r"\b"
)
_DWELLING = "(?:place|home|house|condo|townhouse|apartment|unit|rental|property|showing|tour|1)"
_NOT_A_PAST = "(?:need|\\w?\\w?ed|hundred|retired|married|fenced|detached|attached|finished)"
# Beside a sentence like these, it probably does: they tell of the past, or point at something.
_TELLS_OF_SOMETHING = re.compile(
    r"\b"
    + either(
        "was|were|had|did|went|came|got|took|bought|sold|built|paid|drove|met|sent|left|kept",
        rf"(?<!\bis )(?<!\bare )(?<!\bam )(?!{_NOT_A_PAST}\b)\w+ed",
        rf"(?:our|my|his|her|their|the|this|that|open|another|other) (?:\w+ ){{0,2}}{_DWELLING}",
        "^(?:it|this|that|there|here) (?!is (?:for|just) )|(?:with|about|at) (?:it|this|that)$",
        "rent|renting|live in|currently|right now|across the street|next door|for sale",
    )
    + r"\b"
)
REMARK_WORDS = 3  # "Nice!" or "Yeah right" is a remark on what came before


def is_in_doubt(statement: str, before: Sequence[str]) -> bool:
    """Say whether the unread sentences before a statement make it someone else's, or a story."""
    return not _OUR_OWN.match(statement) and any(map(_SETS_A_SCENE.search, before))


def takes_back(sentence: str) -> bool:
    return bool(_TAKES_BACK.search(sentence))


def describes_a_home(
    statement: str, stated: Sequence[Criterion], before: Sequence[str], after: Sequence[str]
) -> bool:
    """Say whether a bare statement describes what the unread sentences around it tell of."""
    if _WISHING.search(statement) or all(one.field in ("type", "area") for one in stated):
        return False
    is_remarked_on = any(len(sentence.split()) <= REMARK_WORDS for sentence in after[:1])
    return is_remarked_on or any(map(_TELLS_OF_SOMETHING.search, (*before, *after)))
