"""Answering what the shortlist would cost: in cash, or each month on other terms."""

import re
from collections.abc import Sequence

from agents.advisor import statements
from agents.advisor.household import search
from agents.advisor.household.search import Change
from agents.advisor.situation import Situation
from agents.board import fields, financing
from agents.board.entry import Entry
from agents.board.financing import CASH_IN_BRIEF, Financing
from agents.board.phrases import money

MOST_LISTED = 15
_NO_HOME = "Name a home or save one, and I will add it up."
_CASH = re.compile(
    r"\bclosing costs?\b|\bcash to close\b|\bhow much (?:cash|.*\bup ?front)\b", re.I
)
_WHAT_IF = re.compile(r"(?:what if|could|should) (?P<terms>.+?)(?: instead| on .+)?[\s?.!]*", re.I)

_RATES_MOVE = re.compile(
    r"^(?:the )?(?:interest |mortgage )?rates? "
    r"(?:is|are|were|hits?|(?:go(?:es)?|went|rises?|drops?|falls?)(?: up| down)? to) ",
    re.I,
)


async def on_other_terms(now: Situation, question: str, named: Sequence[Entry]) -> str | None:
    """Answer "What if we put 25% down?" for the homes that it names, or else the shortlist."""
    asked = _WHAT_IF.fullmatch(question)
    if not asked or (" on " in question and not named):
        return None
    terms, _ = statements.terms(_RATES_MOVE.sub("our rate is ", asked["terms"]))
    if terms == Financing():
        return None
    change = Change(financing=terms)
    supposed = now.household.search.after(change).financing
    lines = [_difference(now, home, supposed) for home in named or await _in_play(now)]
    heading = f"With the {fields.lowered(search.describe(change)).removesuffix('.')}"
    return f"{_written(heading, lines)}\n\nYour search is unchanged. {CASH_IN_BRIEF}"


async def in_cash(now: Situation, question: str) -> str | None:
    """Answer a question about closing that names no home."""
    if not _CASH.search(question):
        return None
    lines = [_cash(now, home) for home in await _in_play(now)]
    homes = _written("On your shortlist", lines)
    return f"{CASH_IN_BRIEF} Your lender's Loan Estimate has the real figure.\n\n{homes}"


async def _in_play(now: Situation) -> list[Entry]:
    return [
        home
        for home in await now.shortlist()
        if home.status in ("for_sale", "unconfirmed")
        if not now.household.mark(home.listing).ruled_out
    ]


def _cash(now: Situation, home: Entry) -> str | None:
    cash = financing.cash_to_close(home, now.viewpoint.financing)
    return f"{home.title}: about {money(cash.total)}" if cash else None


def _difference(now: Situation, home: Entry, supposed: Financing) -> str | None:
    rate = now.viewpoint.market_rate
    before = financing.monthly_total(home, now.viewpoint.financing, rate)
    after = financing.monthly_total(home, supposed, rate)
    cash = financing.cash_to_close(home, supposed)
    if not (before and after and cash):
        return None
    monthly = f"{money(after)} a month, against {money(before)} now"
    return f"{home.title}: {monthly}, and about {money(cash.total)} in cash to close"


def _written(heading: str, lines: Sequence[str | None]) -> str:
    shown = [f"- {line}" for line in lines if line]
    if len(shown) > MOST_LISTED:
        shown[MOST_LISTED:] = [f"- and {len(shown) - MOST_LISTED:,} more"]
    return "\n".join([f"{heading}:", *shown]) if shown else _NO_HOME
