"""Telling what a question is about, and answering it from what a market has published."""

import re

from agents.board import phrases, read
from agents.board.board import Board
from agents.board.briefing import Briefing
from agents.board.entry import Entry

_ABOUT_THE_MARKET = re.compile(
    r"\b(?:prices|price (?:trend|level)s?|(?:home|house|property) values"
    r"|(?:median|typical|average) (?:\w+ )?(?:price|ask)|inventory|good time to (?:buy|sell)"
    r"|(?:buyer|seller)['’]?s['’]? market|(?<!on )(?<!off )the (?:housing )?market"
    r"|homes (?:\w+ ){0,2}(?:selling|sell|cost|going for))\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:St|Dr|Rd|Ln|Ct|Mt)\.)\s+|\n|(?<=[。！？])"
)
# How a question opens, for those who leave out its mark.
_OPENINGS = (
    r"(?:what(?: (?!a )\w+)?|how(?: \w+)?|why|when|where|which(?: \w+)?|who)"
    r"(?:['’]s| (?:is|are|was|were|do|does|did|has|have|should|would|will|can"
    r"|much|many|long|about))",
    r"what if|whats|hows|wheres|whens|which of|any (?:chance|idea)|what (?:changed|happened)$",
    r"(?:is|are|does|did|can|could|should|would|will) (?:it|this|that|there|the|we|i|you|prices)",
    r"(?:is|are) (?!(?:not|an?|too|so|very|way|really|pretty|kind|kinda|a bit|still|just|also"
    r"|only|on|in|near|next|close|\w{3,}ly)\b)\w+ \w+",
    r"(?:does|did|has) (?!not )(?:\S+ ){1,5}(?:have|sell|sold|been|drop|come down|cost)",
    r"any(?:thing)? (?!.*\b(?:but|except|is|are|would|will|works|needs?|must)\b)\w+",
    r"do (?:you|we)|(?:please )?(?:(?:tell|show) (?:me|us)|compare)",
)
_ASKS = re.compile(rf"(?:{'|'.join(_OPENINGS)})\b[^!]*$", re.IGNORECASE)


def is_about_the_market(question: str) -> bool:
    return bool(_ABOUT_THE_MARKET.search(question))


async def read_of(board: Board, market: str) -> str | None:
    found = await read.published(board, market)
    return found.text if found else None


def prices(home: Entry) -> str:
    """Set the ask against the home's comps, and say what it will probably sell for."""
    if home.estimate and home.low and home.high:
        text = phrases.against_comps(home.ask, home.estimate, home.low, home.high, home.comps)
        text = f"{home.caution} {text}" if home.caution else text
    else:
        text = f"No estimate. {home.reason or 'The market has not appraised it yet.'}"
    if home.likely and home.likely_low and home.likely_high and home.status != "sold":
        likely = (home.likely, home.likely_low, home.likely_high, home.likely_sales)
        # With no asks on record, the likely price is only the ask again.
        text += f" {phrases.likely_price(*likely)}" if home.likely_sales else ""
    return text


def from_briefing(briefing: Briefing) -> str:
    return "\n\n".join(filter(None, [briefing.verdict, briefing.deepDive]))


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


def is_question(text: str) -> bool:
    """Say whether any sentence asks something, with or without its question mark."""
    return any(
        sentence.rstrip('!"”)').endswith(("?", "？")) or _ASKS.match(sentence)
        for sentence in sentences(text)
    )
