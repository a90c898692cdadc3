"""What a figure is said to be, so that the tax cannot pass for the fee, nor one year for another."""

import re

from agents.runtime.gate.figures import MONEY, Figure
from agents.runtime.gate.phrases import any_of

_WORDS = {
    "hoa": any_of("hoas?, dues, (?:association|condo|maintenance) fees?"),
    "tax": any_of("tax(?:es)?"),
    "insurance": any_of("insurance"),
    "rent": any_of("rents?, rent(?:ed|al|ing), leased?, tenants?"),
    "utilities": any_of("utilit(?:y|ies), (?:electric|power|gas|water|energy) bills?"),
    "repairs": any_of("repairs?"),
    "appraisal": any_of(r"apprais\w+"),
    "closing": any_of("closing costs?, closing"),
}
PARTS = [
    any_of("built"),
    any_of("roof"),
    any_of("water heater"),
    any_of("furnace, acs?, a/c, hvac, air"),
    any_of("windows"),
    any_of(r"kitchen, remodel\w*, renovat\w+"),
]
_LINK = (
    r"(?: (?:fees?|bill|payment|(?:on|at|for) (?:\w+ ){0,3}\w+(?= (?:is|are|runs?|comes?))|there|here"
    r"|is|are|was|of|for|at|runs?|comes?(?: to)?|costs?|will|would|should|be|you|only|just|about|around"
    r"|roughly|estimated|alone|now))+ $"
)
# "With the HOA it is $3,200" and "the payment with tax is $3,200" give a total.
_AMONG_OTHERS = re.compile(
    r"\b(?:with|without|includ\w+|plus|and|after|before|minus|than|over|above|under|from|to|of|for)"
    r"\b[^,;.]*$|, $"
)


def named_by(figure: Figure) -> str | None:
    """Give the cost that an amount's own words say it is: "$458 tax", "the dues are $85"."""
    if figure.unit != MONEY:
        return None
    for cost, words in _WORDS.items():
        if re.match(rf" (?:in )?{words}", figure.after):
            return cost
        label = re.search(words + _LINK, figure.before)
        if label and not _AMONG_OTHERS.search(figure.before, 0, label.start()):
            return cost
    return None


def mentioned(text: str) -> set[str]:
    return {cost for cost, words in _WORDS.items() if re.search(words, text, re.I)}


def agree(shown: Figure, line: str, claimed: Figure) -> bool:
    """Say whether a figure in this line of evidence is of the same thing as a claimed one."""
    if claimed.is_year:
        parts = (_parts_before(shown), _parts_before(claimed))
        return not all(parts) or bool(parts[0] & parts[1])
    if cost := named_by(claimed):
        return _may_be(cost, shown, line)
    # Any invented amount is near some cost. Rounded, a cost must be called by its name.
    cost = named_by(shown) if shown.value != claimed.value else None
    return not cost or cost in mentioned(claimed.before + claimed.after) or "you " in claimed.before


def _parts_before(year: Figure) -> set[str]:
    """List the parts of a house that a year dates: "the roof was replaced in 2019"."""
    clause = re.split(r"[,;.]|\d{4}", year.before)[-1]
    if re.match(r" \w", year.after) and not re.match(r" (?:and|but|so|per)\b", year.after):
        return set()  # "a 1978 house"
    return {part for part in PARTS if re.search(part, clause)}


def _may_be(cost: str, shown: Figure, line: str) -> bool:
    named = named_by(shown)
    if named:
        return named == cost
    # A list of fields says what each amount is. In prose, the word may stand anywhere.
    fields = line.split("; ")
    return any(cost in mentioned(field) for field in fields if shown.text in field)
