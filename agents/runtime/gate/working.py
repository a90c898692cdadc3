"""What a writer may have worked out from other figures: gaps, shares, totals and examples."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations, product

from agents.runtime.gate import labels
from agents.runtime.gate.figures import (
    MONEY,
    PERCENT,
    Figure,
)
from agents.runtime.gate.matching import converted, is_close

_OVER_A_SPAN = re.compile(r"\b(?:over|across|after|in|for) (?:the (?:next |first |full )?)?$")
_DIFFERENCE_AFTER = re.compile(
    r"[^.,;:$\d]{0,22}?\b(?:over|under|more|less|fewer|above|below|higher|lower|cheaper|pricier"
    r"|bigger|larger|smaller|older|newer|closer|farther|further|longer|shorter|extra|apart|short"
    r"|gap|difference|cut|drop|reduction|discount|premium|increase|rise|off|left|to spare|beyond"
    r"|inside|past|of (?:head)?room|headroom|cushion|old|ago)\b"
    r"| (?:year|month|week|day)s? (?:before|after|earlier|later)\b"
)
_DIFFERENCE_BEFORE = re.compile(
    r"\b(?:by|extra|another|additional|down|up|saves?|saving|other|remaining|leaves|leaving|adds?|cut|dropped|fell"
    r"|rose|reduced|within|(?:gap|difference|cuts?|drop|spread|increase|jump|savings?|premium)"
    r"(?: \w+){0,4} (?:of|is))(?: you)?(?: \$\S+ and)?"
    r"(?: (?:about|around|roughly|nearly|almost|just|only|over|under|a total of))* $"
)
_NET = re.compile(
    r"\b(?:after(?: \S+){1,3} (?:credit|concession|down)|net|effectively|borrow|loan|minus"
    r"|(?:without|before|excluding) (?:the |its )?(?:hoa|fee|dues|tax\w*|insurance))\b"
)
# Two homes' prices say nothing of how a market has moved.
_OF_THE_MARKET = re.compile(
    r"\b(?:prices|values|rents|rates|market|inventory|homes(?: \w+){0,2} (?:sell|go))\b[^.]*$"
)
_RESTATING = re.compile(r"\$[^;]*(?:, or| \() ?(?:about |roughly )?$")  # "cut by $30,000, or 4%"
_TOTAL = re.compile(r"\b(?:total|together|combined|all[ -]in|in all|altogether|plus|comes to)\b")
_ABOUT_A_LIMIT = re.compile(
    r"budget|limit|stretch|spend|afford|ceiling|\b(?:max|min|cap\b)|up to|as (?:high|much) as"
    r"|at (?:least|most)|(?:puts|takes|brings|gets) (?:you|them)"
)


def is_difference(figure: Figure) -> bool:
    return bool(_DIFFERENCE_AFTER.match(figure.after) or _DIFFERENCE_BEFORE.search(figure.before))


def supposed(claimed: Sequence[Figure], operands: Sequence[Figure]) -> set[Figure]:
    """Find each worked example, with what it supposes: "10% down is $50,000", "over five years"."""
    amounts = {figure.value for figure in operands if figure.unit == MONEY}
    results = [figure for figure in claimed if figure.unit == MONEY]
    return {
        figure
        for given in claimed
        for factor, amount, result in product(_factors(given), amounts, results)
        if is_close(result, amount * factor)
        for figure in (given, result)
    }


def _factors(given: Figure) -> list[float]:
    """List what an example could multiply an amount by, if it supposes this figure."""
    if given.unit == PERCENT and given.after.startswith(" down"):
        return [given.value / 100, 1 - given.value / 100]
    if given.unit == "year" and _OVER_A_SPAN.search(given.before):
        return [given.value, given.value * 12]
    return []


def is_exact_sum(claimed: Figure, quoted: Sequence[Figure], operands: Sequence[Figure]) -> bool:
    """Say whether an amount is exactly one that the text quotes, plus or minus another.

    No word need say so, since an invented amount of four digits is seldom exactly such a sum.
    """
    if claimed.unit != MONEY or claimed.value < 1000 or claimed.value % 5000 == 0:
        return False
    amounts = {figure.value for figure in operands if figure.unit == MONEY}
    return any(
        amounts & {abs(claimed.value - figure.value), claimed.value + figure.value}
        for figure in quoted
        if figure.unit == MONEY
    )


def worked_out(claimed: Figure, operands: Sequence[Figure]) -> Iterator[float]:
    """Yield each value that the figure's own words could mean."""

    def values(unit: str | None) -> set[float]:
        in_unit = (converted(figure, unit) for figure in operands)
        return {value for value in in_unit if value is not None}

    money = values(MONEY)
    alike = values(claimed.unit) if claimed.unit else set()
    nearby = claimed.before.rpartition(". ")[2] + claimed.after.partition(". ")[0]
    restates = claimed.unit == PERCENT and _RESTATING.search(claimed.before)
    is_of_the_market = _OF_THE_MARKET.search(claimed.before)
    if is_difference(claimed) or restates:
        if claimed.unit == "year":
            alike = {figure.value for figure in operands if figure.is_year}
        if claimed.unit != PERCENT or "point" in nearby:
            yield from (abs(first - second) for first, second in permutations(alike, 2))
        elif not is_of_the_market:
            pairs = [*permutations(money, 2), *permutations(values("sq ft"), 2)]
            yield from (abs(first / second - 1) * 100 for first, second in pairs if second)
    if claimed.unit == PERCENT and claimed.after.startswith(" of "):
        pairs = list(permutations(values(None), 2))
        pairs += () if is_of_the_market else permutations(money, 2)
        yield from (first / second * 100 for first, second in pairs if first < second)
    if _TOTAL.search(nearby):
        yield from (first + second for first, second in permutations(alike, 2))
    steps = [one for one in operands if one.is_step and _ABOUT_A_LIMIT.search(nearby)]
    for step, start in product(steps, alike):
        if step.unit == claimed.unit:
            yield from (start + step.value, start - step.value)
        elif step.unit == PERCENT:
            yield from (start * (1 + step.value / 100), start * (1 - step.value / 100))
    if claimed.unit == MONEY:
        if re.search(r"(?:a|per|/) ?(?:sq|foot|ft)", nearby):
            yield from (price / size for price, size in product(money, values("sq ft")) if size)
        cost = labels.named_by(claimed)
        of_the_cost = {one.value for one in operands if cost and labels.named_by(one) == cost}
        parts = of_the_cost or money
        if of_the_cost or re.search(r"(?:a|per|each|/) ?(?:year|yr)|annual|yearly", nearby):
            yield from (amount * 12 for amount in parts)
        if re.search(r"(?:a|per|each|/) ?mo|monthly", nearby):
            yield from (amount / 12 for amount in parts if amount < 100_000)
        if _NET.search(nearby):
            pairs = list(permutations(money, 2))
            yield from (whole - part for whole, part in pairs if whole / 200 < part < whole / 4)
            yield from (whole * (1 - part / 100) for whole, part in product(money, values(PERCENT)))
        if re.search(r"%|percent|\bdown payment|\w+th down", nearby):
            yield from (amount * part / 100 for amount, part in product(money, values(PERCENT)))
