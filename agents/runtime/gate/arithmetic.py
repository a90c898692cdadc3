"""Which figures in a text are neither in its evidence nor simple arithmetic on it.

A figure counts as worked out only when its own words say so ("$50,000 over"), and only from the
figures that its sentence is about.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, permutations, product

from agents.runtime.gate import attribution, directions, labels, spans
from agents.runtime.gate.attribution import Remark, lines_of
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
from agents.runtime.gate.operands import in_play, of_figure
from agents.runtime.gate.phrases import sentences

OWN_COUNT = 5  # a writer may count this many things for itself, or one in each piece of evidence
NEAR_CHARS = 160  # a text works only from those of its own figures that stand this near
_SIZES: Sequence[Mapping[str | None, float]] = (
    {"sq ft": 1, "acre": 43_560},
    {"day": 1, "week": 7, "month": 30.4, "year": 365},
)
_NOT_EVIDENCE = re.compile(r'\[\^\d+\]:?|\b(?:id|page|path|listing)="[^"]*"|\[\[[^|\]]*')
_TRAITS = {"bedroom", "bathroom", "story", "car", "sq ft"}
_OF_A_WISH = re.compile(
    r"\b(?:your?|their|they|need\w*|want\w*|minimum|median|homes|extra)\b", re.I
)
# "The $479,000 house" and "if you want three baths" say nothing of the home in the sentence.
_NOT_ASSERTED = re.compile(r"\b(?:the|wants?|needs?) $")
_OTHER_SIDE = re.compile(r"'? ?(?:x|\u00d7|-?by-?) ?(\d+)")  # of a room that is 12x20
_OVER_A_SPAN = re.compile(r"\b(?:over|across|after|in|for) (?:the (?:next |first |full )?)?$")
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
    r"|rose|reduced|within|(?:gap|difference|cuts?|drop|spread|increase|jump|savings?|premium)"
    r"(?: \w+){0,4} (?:of|is))(?: you)?(?: \$\S+ and)?"
    r"(?: (?:about|around|roughly|nearly|almost|just|only|over|under|a total of))* $"
)
_PLAINLY_A_GAP = re.compile(
    r"(?: (?:a|per) month| sq ft| square feet)? (?:more|less|bigger|larger|smaller|cheaper|pricier)\b"
)
_A_TREND = re.compile(
    r"\b(?:prices|values|rents|rates|market|inventory|homes)\b[^.,]*"
    r"\b(?:up|down|r[io]sen?|f[ae]ll\w*|climb\w*|gr[eo]w\w*|gain\w*|dropped|appreciat\w+)(?: \w+)? $"
)
_NET = re.compile(
    r"\b(?:after(?: \S+){1,3} (?:credit|concession|down)|net|effectively|borrow|loan|minus"
    r"|(?:without|before|excluding) (?:the |its )?(?:hoa|fee|dues|tax\w*|insurance))\b"
)
# Two homes' prices say nothing of how a market has moved.
_OF_THE_MARKET = re.compile(
    r"\b(?:prices|values|rents|rates|market|inventory|homes(?: \w+){0,2} (?:sell|go))\b[^.]*$"
)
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


def unsupported(text: str, evidence: Sequence[str]) -> list[str]:
    """List the figures, as the text writes them, that this evidence does not give."""
    claimed = stated(text)
    if not claimed:
        return []
    lines = {line: shown_in(line) for piece in evidence for line in lines_of(piece)}
    remarks = list(attribution.remarks(text, evidence))
    remark_of = {one: remark for remark in remarks for one in claimed if one.at in remark.span}
    quoted = [one for one in claimed if _is_quoted(one, remark_of.get(one), evidence, lines)]
    pieces = in_play(text, evidence)

    def is_supported(figure: Figure) -> bool:
        remark = remark_of.get(figure)
        if directions.is_reversed(figure, remark, evidence):
            return False
        if figure in quoted or _is_own_count(figure, len(set(evidence))):
            return True
        if _is_suggested(figure, text):
            return True
        near = [one for one in claimed if abs(one.at - figure.at) < NEAR_CHARS]
        quoted_near = [one for one in near if one in quoted]
        sentence = attribution.sentence_at(text, figure.at)
        operands = [*quoted_near, *of_figure(figure, sentence, remark, pieces, lines)]
        if _is_exact_sum(figure, quoted_near, operands) or figure in _supposed(near, operands):
            return True
        meanings = chain(_worked_out(figure, operands), spans.worked_out(figure, text, pieces))
        return any(_is_close(figure, value) for value in meanings)

    return list(dict.fromkeys(one.with_unit for one in claimed if not is_supported(one)))


def shown_in(piece: str) -> list[Figure]:
    """Read a piece of evidence, with what its shorthand means: "around 700" may be $700,000."""
    found = []
    for figure in figures(_NOT_EVIDENCE.sub(" ", piece)):
        found.append(figure)
        if meant := _in_full(figure):
            found.append(replace(figure, value=meant, unit=MONEY))
        if side := _OTHER_SIDE.match(figure.after):
            found.append(replace(figure, unit="foot"))
            found.append(replace(figure, value=float(side[1]), unit="foot"))
            found.append(replace(figure, value=figure.value * float(side[1]), unit="sq ft"))
    return found


def _is_quoted(
    claimed: Figure,
    remark: Remark | None,
    evidence: Sequence[str],
    lines: Mapping[str, Sequence[Figure]],
) -> bool:
    """Say whether the evidence gives a figure, and of the same home and the same cost."""
    sources = list(lines)
    if remark and (claimed.unit or claimed.is_year) and not _NOT_ASSERTED.search(claimed.before):
        own = [piece for piece in evidence if attribution.home_of(piece) in remark.homes]
        units = {one.unit for piece in own for line in lines_of(piece) for one in lines[line]}
        # That they want three bedrooms does not give a home three.
        is_settled = claimed.unit in units & _TRAITS and not _OF_A_WISH.search(remark.text)
        pieces = own if is_settled and len(remark.homes) == 1 else evidence
        sources = [line for piece in pieces for line in attribution.lines_about(remark, piece)]
    return any(
        _gives(shown, claimed)
        and _plays_the_same_part(shown, claimed)
        and labels.agree(shown, line, claimed)
        for line in sources
        for shown in lines[line]
    )


def _plays_the_same_part(shown: Figure, claimed: Figure) -> bool:
    """Keep a fee from passing for a gap near it, and one home's gap for the market's trend."""
    if claimed.unit == PERCENT and _A_TREND.search(claimed.before):
        return not shown.after.startswith((" above the $", " below the $", " range"))
    if _PLAINLY_A_GAP.match(claimed.after) and shown.value != claimed.value:
        return _is_difference(shown)
    return True


def _is_difference(figure: Figure) -> bool:
    return bool(_DIFFERENCE_AFTER.match(figure.after) or _DIFFERENCE_BEFORE.search(figure.before))


def _supposed(claimed: Sequence[Figure], operands: Sequence[Figure]) -> set[Figure]:
    """Find each worked example, with what it supposes: "10% down is $50,000", "over five years"."""
    amounts = {figure.value for figure in operands if figure.unit == MONEY}
    results = [figure for figure in claimed if figure.unit == MONEY]
    return {
        figure
        for given in claimed
        for factor, amount, result in product(_factors(given), amounts, results)
        if _is_close(result, amount * factor)
        for figure in (given, result)
    }


def _factors(given: Figure) -> list[float]:
    """List what an example could multiply an amount by, if it supposes this figure."""
    if given.unit == PERCENT and given.after.startswith(" down"):
        return [given.value / 100, 1 - given.value / 100]
    if given.unit == "year" and _OVER_A_SPAN.search(given.before):
        return [given.value, given.value * 12]
    return []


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
    if 100 <= figure.value < 3000 or (10 <= figure.value < 100 and figure.is_step):
        return figure.value * 1000
    if 1 <= figure.value < 10 and figure.step < 1:
        return round(figure.value * 1e6)
    return None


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
    is_of_the_market = _OF_THE_MARKET.search(claimed.before)
    if _is_difference(claimed) or restates:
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
