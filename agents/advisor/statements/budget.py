"""Sentences that move the budget by an amount: "stretch by 50k", "cut our budget by 10%"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from agents.advisor.statements.phrase import either
from agents.board.criteria import Criterion

LEAST_STEP = 1000  # "by 50" may mean thousands, or dollars a month
MOST_PERCENT = 50
_STEP = r"(?:another |an extra )?(?:\$ )?(?P<step>\d{1,9}(?:\.\d+)?)(?P<percent> ?%| percent)?"
_WE = "(?:let us |(?:we|i) (?:can(?: now)?|want to|need to|have to|would like to) )?"
_BUDGET = "(?:(?:our|my|the) )?(?:budget|max(?:imum)? price|price limit)"
_WAYS = {
    1: (
        f"(?:raise|increase|bump|stretch|up) {_BUDGET}(?: up)?(?: by|(?= another)) {_STEP}",
        f"stretch(?: it)?(?: by|(?= another)) {_STEP}",
        f"add {_STEP} to {_BUDGET}",
        f"(?:go|spend|afford|stretch) {_STEP} {either('higher', 'more')}",
    ),
    -1: (
        f"(?:lower|reduce|decrease|cut|drop) {_BUDGET}(?: down)? by {_STEP}",
        f"take {_STEP} off {_BUDGET}",
    ),
}


def moved(sentence: str, standing: Sequence[Criterion]) -> Criterion | None:
    """Give the budget as a respelled sentence moves it. With no budget, nothing is moved."""
    limits = (one for one in standing if one.must and one.field == "ask" and one.op[0] == "<")
    budget = next(limits, None)
    if not budget or not isinstance(budget.value, int | float):
        return None
    for way, patterns in _WAYS.items():
        for pattern in patterns:
            said = re.fullmatch(_WE + pattern, sentence)
            if said and (step := _dollars(said, budget.value)):
                return replace(budget, value=round(budget.value + way * step))
    return None


def _dollars(said: re.Match[str], budget: float) -> float | None:
    step = float(said["step"])
    if said["percent"]:
        step *= budget / 100
    return step if LEAST_STEP <= step <= budget * MOST_PERCENT / 100 else None
