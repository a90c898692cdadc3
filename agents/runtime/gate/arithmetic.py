"""Which figures in a text are neither in its evidence nor simple arithmetic on it.

Some pair of figures in a long text adds up to almost anything. So a figure counts as worked out
only when its own words say so ("$50,000 over"), and only from figures that the text is about.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, permutations, product

from agents.runtime.gate import spans
from agents.runtime.gate.figures import (
    DATE,
    HOUR,
    HOUSE_NUMBER,
    MEASURES,
    MONEY,
    PERCENT,
    Figure,
    figures,
    stated,
)
from agents.runtime.gate.phrases import sentences

OWN_COUNT = 5  # a writer may count this many things for itself, or one in each piece of evidence
OPERANDS_PER_PIECE = 8  # of one unit. A home or a page gives its main figures first.
_SIZES: Sequence[Mapping[str | None, float]] = (
    {"sq ft": 1, "acre": 43_560},
    {"day": 1, "week": 7, "month": 30.4, "year": 365},
)
_NOT_EVIDENCE = re.compile(r'\[\^\d+\]:?|\b(?:id|page|path|listing)="[^"]*"|\[\[[^|\]]*')
_HOME = re.compile(r'<home [^>]*address="(\S+ (?:[NSEW]\.? )?([^\s",]+))')
_ROUGH = re.compile(
    r"(?:about|around|roughly|nearly|almost|approximately|approx\.|some|near|close to|~"
    r"|just (?:over|under|shy of|above|below)|(?:over|under|more than|less than)) ?(?:an? )?$"
)
_AT_MOST = re.compile(r"(?:under|below|less than|within|shy of) (?:an? |the )?$")
_AT_LEAST = re.compile(r"(?:over|above|more than|upwards of|north of) (?:an? |the )?$")
_DIFFERENCE_AFTER = re.compile(
    r"[^.,;:$\d]{0,22}?\b(?:over|under|more|less|fewer|above|below|higher|lower|cheaper|pricier"
    r"|bigger|larger|smaller|older|newer|closer|farther|further|longer|shorter|extra|apart|short"
    r"|gap|difference|cut|drop|reduction|discount|premium|increase|rise|off|left|to spare|beyond"
    r"|inside|past|of (?:head)?room|headroom|cushion|old|ago)\b"
    r"| (?:year|month|week|day)s? (?:before|after|earlier|later)\b"
)
_DIFFERENCE_BEFORE = re.compile(
    r"\b(?:by|extra|another|additional|down|up|saves?|saving|other|remaining|leaves|leaving|adds?|cut|dropped|fell"
    r"|rose|reduced|within|(?:gap|difference|cuts?|drop|spread)(?: \w+){0,4} (?:of|is))(?: you)?"
    r"(?: (?:about|around|roughly|nearly|almost|just|only|over|under|a total of))* $"
)
_NET = re.compile(
    r"\b(?:after(?: \S+){1,3} (?:credit|concession|down)|net|effectively|borrow|loan|minus"
    r"|(?:without|before|excluding) (?:the |its )?(?:hoa|fee|dues|tax\w*|insurance))\b"
)
# Two homes' prices say nothing of how a market has moved.
_OF_THE_MARKET = re.compile(r"\b(?:prices|values|rents|rates|market|inventory)\b[^.]*$")
_SUGGESTING = re.compile(
    r"(?:should|shall|would|could|do you|want|how about|what about)\b.*\?", re.I
)
_PLURAL = re.compile(r" (?:\w+ )?(?!asks|seems|looks|costs)\w{3,}s\b")
_RESTATING = re.compile(r"\$[^;]*(?:, or| \() ?(?:about |roughly )?$")  # "cut by $30,000, or 4%"
_TOTAL = re.compile(r"\b(?:total|together|combined|all[ -]in|in all|altogether|plus|comes to)\b")
_ABOUT_A_LIMIT = re.compile(
    r"budget|limit|stretch|spend|afford|ceiling|\b(?:max|min|cap\b)|up to|as (?:high|much) as"
    r"|at (?:least|most)|(?:puts|takes|brings|gets) (?:you|them)"
)
_STEP_BEFORE = re.compile(r"\b(?:by|another|extra|additional|add|up|down|stretch) (?:\w+ )?$")
_STEP_AFTER = re.compile(r" ?(?:more|less|higher|lower|extra|over|further|off)\b")


def unsupported(text: str, evidence: Sequence[str]) -> list[str]:
    """List the figures, as the text writes them, that this evidence does not give."""
    claimed = stated(text)
    if not claimed:
        return []
    pieces = {piece: shown_in(piece) for piece in evidence}
    shown = [figure for found in pieces.values() for figure in found]
    quoted = [figure for figure in claimed if any(_gives(other, figure) for other in shown)]
    in_play = list(_in_play(text, evidence))
    operands = quoted + [figure for piece in in_play for figure in _leading(pieces[piece])]

    def is_supported(figure: Figure) -> bool:
        if figure in quoted or _is_own_count(figure, len(pieces)) or _is_suggested(figure, text):
            return True
        if _is_exact_sum(figure, quoted, operands):
            return True
        meanings = chain(_worked_out(figure, operands), spans.worked_out(figure, text, in_play))
        return any(_is_close(figure, value) for value in meanings)

    return list(dict.fromkeys(one.with_unit for one in claimed if not is_supported(one)))


def shown_in(piece: str) -> list[Figure]:
    """Read a piece of evidence, with what its shorthand means: "around 700" may be $700,000."""
    found = []
    for figure in figures(_NOT_EVIDENCE.sub(" ", piece)):
        found.append(figure)
        if meant := _in_full(figure):
            found.append(replace(figure, value=meant, unit=MONEY))
    return found


def is_step(figure: Figure) -> bool:
    """Say whether a figure is an amount to move by, as in "another 50k"."""
    if figure.before.endswith(" to "):
        return False
    return bool(_STEP_BEFORE.search(figure.before) or _STEP_AFTER.match(figure.after))


def _is_own_count(figure: Figure, pieces: int) -> bool:
    return figure.unit is None and figure.value in range(max(OWN_COUNT, pieces) + 1)


def _is_suggested(figure: Figure, text: str) -> bool:
    """Say whether a small figure is only put to them: "Should I look for a two-car garage?"."""
    if figure.unit in (MONEY, PERCENT, DATE) or figure.value > OWN_COUNT:
        return False
    having_it = [one for one in sentences(text) if figure.with_unit.lower() in one.lower()]
    return bool(having_it) and all(map(_SUGGESTING.fullmatch, having_it))


def _is_exact_sum(claimed: Figure, quoted: Sequence[Figure], operands: Sequence[Figure]) -> bool:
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


def _in_full(figure: Figure) -> float | None:
    is_about_budget = re.search(r"budget|spend|afford|stretch", figure.before)
    is_bare = figure.unit is None and not figure.is_year
    if not (is_bare or (figure.unit == MONEY and is_about_budget)):
        return None
    if 100 <= figure.value < 3000 or (10 <= figure.value < 100 and is_step(figure)):
        return figure.value * 1000
    if 1 <= figure.value < 10 and figure.step < 1:
        return round(figure.value * 1e6)
    return None


def _in_play(text: str, evidence: Sequence[str]) -> Iterator[str]:
    """Leave out the homes of a long list that the text does not name."""
    homes = {piece: match for piece in evidence if (match := _HOME.match(piece))}
    is_long_list = len({match[1] for match in homes.values()}) > 2
    for piece in evidence:
        if not (is_long_list and piece in homes) or _names(text, *homes[piece].groups()):
            yield piece


def _names(text: str, address: str, street: str) -> bool:
    """Say whether a text names a home by its address or, as people do, by its street alone."""
    by_street = re.search(rf"(?<!\d )\b{re.escape(street)}\b", text, re.I)
    return address.lower() in text.lower() or bool(by_street)


def _leading(found: Sequence[Figure]) -> list[Figure]:
    by_unit: dict[str | None, dict[float, Figure]] = {}
    for figure in found:
        kept = by_unit.setdefault(figure.unit, {})
        if len(kept) < OPERANDS_PER_PIECE or is_step(figure):
            kept.setdefault(figure.value, figure)
    return [figure for kept in by_unit.values() for figure in kept.values()]


def _gives(shown: Figure, claimed: Figure) -> bool:
    if DATE in (shown.unit, claimed.unit):
        if claimed.after.startswith(("st", "nd", "rd", "th")):  # "on the 20th"
            return shown.value % 100 == claimed.value
        return shown.unit == claimed.unit and shown.value == claimed.value
    if claimed.after.startswith(("s ", "s.", "s,")) or claimed.after == "s":  # "the 1950s"
        plain = shown.value / 1000 if shown.unit == MONEY else shown.value
        return 0 <= plain - claimed.value < (10 if claimed.is_year else 100)
    if claimed.is_year or claimed.unit == HOUSE_NUMBER:
        return shown.value == claimed.value
    if shown.unit in (HOUSE_NUMBER, HOUR) and claimed.unit is None and claimed.value < 100:
        return shown.value == claimed.value and not _PLURAL.match(claimed.after)
    if claimed.unit is None:
        is_shorthand = shown.unit == MONEY and _is_close(claimed, shown.value / 1000)
        return is_shorthand or _is_close(claimed, shown.value)
    if shown.unit is None:
        return _may_measure(shown, claimed.unit) and _is_close(claimed, shown.value)
    if shown.unit == claimed.unit and claimed.after.startswith(" full bath"):
        return int(shown.value) == claimed.value
    value = _converted(shown, claimed.unit)
    return value is not None and _is_close(claimed, value)


def _converted(figure: Figure, unit: str | None) -> float | None:
    """Give a figure's value in this unit, if it measures the same kind of thing."""
    if figure.unit == unit:
        return figure.value
    for sizes in _SIZES:
        if figure.unit in sizes and unit in sizes:
            return figure.value * sizes[figure.unit] / sizes[unit]
    return None


def _may_measure(bare: Figure, unit: str) -> bool:
    """Say whether a number that is written without its unit may have this one: "Bedrooms: 3"."""
    if unit in MEASURES and re.search(rf"\b(?:{MEASURES[unit]})\b", bare.before + bare.after):
        return True
    return bare.value >= 100 and not bare.is_year and unit in (MONEY, "sq ft")


def _is_close(claimed: Figure, value: float) -> bool:
    """Say whether the claimed figure is this value, rounded no more than its words admit."""
    gap = abs(claimed.value - value)
    if claimed.unit == DATE:
        return gap == 0
    digits = f"{claimed.value:.0f}"
    roundness = max(claimed.step, 10.0 ** (len(digits) - len(digits.rstrip("0"))))
    if claimed.value != int(claimed.value):
        roundness = claimed.step
    if gap <= roundness and gap <= value / 4:
        if _AT_MOST.search(claimed.before) and value <= claimed.value:
            return True
        if _AT_LEAST.search(claimed.before) and value >= claimed.value:
            return True
    if _ROUGH.search(claimed.before) or claimed.is_in_range:
        is_to_the_half = claimed.value >= 100 and claimed.value / roundness % 5 == 0  # "about $450"
        if gap <= roundness * (2.5 if is_to_the_half else 0.5) and gap <= value * 0.1:
            return True
    # Nobody writes "about" before 2,300 for 2,304, or a price that is rounded to the thousand.
    if 1000 <= claimed.value < 100_000 and gap <= min(roundness / 2, value / 200):
        return True
    step = max(claimed.step, 1000) if claimed.value >= 100_000 else claimed.step
    is_halfway = claimed.value < 100 and step == 1 and gap == 0.5  # a rate of 6.5% is not 6%
    is_rounded = gap <= step / 2 + 1e-9 and gap <= value * 0.15 and not is_halfway
    return is_rounded or math.isclose(claimed.value, value)


def _worked_out(claimed: Figure, operands: Sequence[Figure]) -> Iterator[float]:
    """Yield each value that the figure's own words could mean."""

    def values(unit: str | None) -> set[float]:
        converted = (_converted(figure, unit) for figure in operands)
        return {value for value in converted if value is not None}

    money = values(MONEY)
    alike = values(claimed.unit) if claimed.unit else set()
    nearby = claimed.before.rpartition(". ")[2] + claimed.after.partition(". ")[0]
    restates = claimed.unit == PERCENT and _RESTATING.search(claimed.before)
    is_difference = _DIFFERENCE_AFTER.match(claimed.after) or _DIFFERENCE_BEFORE.search(
        claimed.before
    )
    if is_difference or restates:
        if claimed.unit == "year":
            alike = {figure.value for figure in operands if figure.is_year}
        yield from (abs(first - second) for first, second in permutations(alike, 2))
        if claimed.unit == PERCENT and not _OF_THE_MARKET.search(claimed.before):
            pairs = [*permutations(money, 2), *permutations(values("sq ft"), 2)]
            yield from (abs(first / second - 1) * 100 for first, second in pairs if second)
    if claimed.unit == PERCENT and claimed.after.startswith(" of "):
        pairs = [*permutations(money, 2), *permutations(values(None), 2)]
        yield from (first / second * 100 for first, second in pairs if first < second)
    if _TOTAL.search(nearby):
        yield from (first + second for first, second in permutations(alike, 2))
    steps = filter(is_step, operands) if _ABOUT_A_LIMIT.search(nearby) else ()
    for step, start in product(steps, alike):
        if step.unit == claimed.unit:
            yield from (start + step.value, start - step.value)
        elif step.unit == PERCENT:
            yield from (start * (1 + step.value / 100), start * (1 - step.value / 100))
    if claimed.unit == MONEY:
        if re.search(r"(?:a|per|/) ?(?:sq|foot|ft)", nearby):
            yield from (price / size for price, size in product(money, values("sq ft")) if size)
        if re.search(r"(?:a|per|each|/) ?(?:year|yr)|annual|yearly", nearby):
            yield from (amount * 12 for amount in money)
        if re.search(r"(?:a|per|each|/) ?mo|monthly", nearby):
            yield from (amount / 12 for amount in money if amount < 100_000)
        if _NET.search(nearby):
            pairs = list(permutations(money, 2))
            yield from (whole - part for whole, part in pairs if whole / 200 < part < whole / 4)
            yield from (whole * (1 - part / 100) for whole, part in product(money, values(PERCENT)))
        if re.search(r"%|percent|\bdown payment|\w+th down", nearby):
            yield from (amount * part / 100 for amount, part in product(money, values(PERCENT)))
