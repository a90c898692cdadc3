"""Which figures of the evidence a sentence could have worked from.

Some pair of figures in a long text adds up to almost anything. So a home offers only its main
figures and those that the sentence brings up, such as its estimate or its tax.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from agents.runtime.gate import attribution, labels
from agents.runtime.gate.attribution import Address, Remark, lines_of
from agents.runtime.gate.figures import MONEY, Figure
from agents.runtime.gate.phrases import any_of

PER_PIECE = 8  # of one unit. A page gives its main figures first.
LEAST_PRICE = 30_000  # a smaller amount is a fee or a payment
NEVER_CUT = "No price cut"
# The words that bring a figure up, and the words that stand beside it in the evidence.
_TOPICS = {
    any_of(r"comps?, comparables?, estimat\w+, worth, value, similar, suggests?"): (
        r"@ (?:estimated|that its comps)|\b(?:comps|estimate\w*)(?: \w+)? @"
    ),
    any_of("range, likely"): r"range (?:of )?(?:\S+ to )?@",
    any_of(r"cuts?, drop\w*, reduc\w+, trim\w*, fell, down, first, original\w*, raised"): (
        r"\b(?:history|first ask|cut|was|from)\b[^;]*@|\d ask @"
    ),
    any_of("sold, sales?, paid, closest, nearest"): r"\bsold\b[^;]*@|@ on \d",
    any_of("credit, concessions?, sellers?"): r"\b(?:seller|credit)\b[^;.]*@|@ credit",
    any_of("foot, ft, sqft"): r"@ (?:per|a) sq",
    any_of("loan, mortgage, principal"): r"@ loan|@ down",
    any_of("lot, yard, land"): r"\blot\b[^;.]*@|@[^;.]*\blot\b",
}
_TOPICS |= {part: rf"{part}[^;.]*@|@[^;.,]*{part}" for part in labels.PARTS}
_OF_THE_HOUSEHOLD = re.compile(
    any_of(r"your?, they, their, budget, limit, ceiling, down, (?:head)?room, spare, cushion"), re.I
)
_OF_THE_MARKET = re.compile(any_of("median, typical, market, average"), re.I)
_OF_THE_WHOLE_LIST = re.compile(r"\b(?:between|from) the (?:\w+est|most|least)\b", re.I)
_AGAINST_NO_HOME = re.compile(
    r"(?:\b(?:than|under|over|above|below|past|within)|% of) (?:what )?"
    r"(?:you|its |budget|comps|the (?!other|\w+ one))"
)
_A_CUT = re.compile(
    r"\b(?:cut|dropped|reduced|c[ao]me down|lowered)(?: (?:the|its|their) (?:price|ask))?(?: by)?"
    r"(?: about)? @|@ (?:price )?(?:cut|drop|reduction)\b"
)
_HAS_A_PAGE = re.compile(r'<home [^>]*\bpage="')


def in_play(text: str, evidence: Sequence[str]) -> list[str]:
    """Leave out the homes of a long list that the text does not name, and that are new to them."""
    homes = {piece: home for piece in evidence if (home := attribution.home_of(piece))}
    if len(set(homes.values())) <= 2 or _OF_THE_WHOLE_LIST.search(text):
        return list(evidence)
    return [
        piece
        for piece in evidence
        if piece not in homes or _HAS_A_PAGE.match(piece) or homes[piece].is_in(text)
    ]


def of_figure(
    claimed: Figure,
    sentence: str,
    remark: Remark | None,
    pieces: Sequence[str],
    shown: Mapping[str, Sequence[Figure]],
) -> Iterator[Figure]:
    """Yield the operands for a figure. `shown` gives the figures in each line of evidence."""
    is_a_cut = _A_CUT.search(f"{claimed.before}@{claimed.after}")
    for piece in pieces:
        if is_a_cut and (NEVER_CUT in piece or piece.startswith(("<board", "<market-read"))):
            continue
        home = attribution.home_of(piece)
        lines = lines_of(piece)
        if home and _is_compared(home, sentence, remark):
            yield from _of_home(sentence, [one for line in lines for one in shown[line]])
        elif not home and (not remark or _is_brought_up(piece, sentence)):
            about = attribution.lines_about(remark, piece) if remark else lines
            yield from _leading(one for line in about for one in shown[line])
        # A comp, or a card on the board, is one line of another piece.
        for line in lines:
            listed = attribution.address_of_line(line)
            if listed and listed != home and listed.is_in(sentence):
                yield from shown[line]


def _is_compared(home: Address, sentence: str, remark: Remark | None) -> bool:
    """Say whether a sentence names a home, or leaves open what it compares with."""
    if not remark or home in remark.homes or home.is_in(sentence):
        return True
    return len(remark.homes) == 1 and not _AGAINST_NO_HOME.search(sentence)


def _is_brought_up(piece: str, sentence: str) -> bool:
    if piece.startswith("<market-read"):
        return bool(_OF_THE_MARKET.search(sentence))
    return piece.startswith(("<today", "<page", "<news")) or bool(
        _OF_THE_HOUSEHOLD.search(sentence)
    )


def _of_home(sentence: str, found: Sequence[Figure]) -> Iterator[Figure]:
    """Yield a home's first figure of each kind, and those that the sentence brings up."""
    beside = [shown for said, shown in _TOPICS.items() if re.search(said, sentence, re.I)]
    costs_named = labels.mentioned(sentence)
    kinds = set()
    for figure in found:
        kind = (figure.unit, figure.is_year, figure.unit == MONEY and figure.value >= LEAST_PRICE)
        context = f"{figure.before}@{figure.after}"
        is_brought_up = any(re.search(pattern, context) for pattern in beside)
        is_a_cost_named = bool(costs_named) and labels.named_by(figure) in costs_named
        if kind not in kinds or is_brought_up or is_a_cost_named:
            yield figure
        kinds.add(kind)


def _leading(found: Iterable[Figure]) -> list[Figure]:
    by_unit: dict[str | None, dict[float, Figure]] = {}
    for figure in found:
        kept = by_unit.setdefault(figure.unit, {})
        if len(kept) < PER_PIECE or figure.is_step:
            kept.setdefault(figure.value, figure)
    return [figure for kept in by_unit.values() for figure in kept.values()]
