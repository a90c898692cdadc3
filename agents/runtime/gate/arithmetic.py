"""Which figures in a text are neither in its evidence nor simple arithmetic on it.

A figure counts as worked out only when its own words say so ("$50,000 over"), and only from the
figures that its sentence is about.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

from agents.runtime.gate import attribution, directions, labels, spans
from agents.runtime.gate.attribution import Remark, lines_of
from agents.runtime.gate.figures import (
    DATE,
    MONEY,
    PERCENT,
    Figure,
    figures,
    stated,
)
from agents.runtime.gate.matching import gives, is_close
from agents.runtime.gate.operands import in_play, of_figure
from agents.runtime.gate.phrases import sentences
from agents.runtime.gate.working import is_difference, is_exact_sum, supposed, worked_out

OWN_COUNT = 5  # a writer may count this many things for itself, or one in each piece of evidence
NEAR_CHARS = 160  # a text works only from those of its own figures that stand this near
_NOT_EVIDENCE = re.compile(r'\[\^\d+\]:?|\b(?:id|page|path|listing)="[^"]*"|\[\[[^|\]]*')
_TRAITS = {"bedroom", "bathroom", "story", "car", "sq ft"}
_OF_A_WISH = re.compile(
    r"\b(?:your?|their|they|need\w*|want\w*|minimum|median|homes|extra)\b", re.I
)
# "The $479,000 house" and "if you want three baths" say nothing of the home in the sentence.
_NOT_ASSERTED = re.compile(r"\b(?:the|wants?|needs?) $")
_OTHER_SIDE = re.compile(r"'? ?(?:x|\u00d7|-?by-?) ?(\d+)")  # of a room that is 12x20
_PLAINLY_A_GAP = re.compile(
    r"(?: (?:a|per) month| sq ft| square feet)? (?:more|less|bigger|larger|smaller|cheaper|pricier)\b"
)
_A_TREND = re.compile(
    r"\b(?:prices|values|rents|rates|market|inventory|homes)\b[^.,]*"
    r"\b(?:up|down|r[io]sen?|f[ae]ll\w*|climb\w*|gr[eo]w\w*|gain\w*|dropped|appreciat\w+)(?: \w+)? $"
)
_SUGGESTING = re.compile(
    r"(?:should|shall|would|could|do you|want|how about|what about)\b.*\?", re.I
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
        if is_exact_sum(figure, quoted_near, operands) or figure in supposed(near, operands):
            return True
        meanings = chain(worked_out(figure, operands), spans.worked_out(figure, text, pieces))
        return any(is_close(figure, value) for value in meanings)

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
        gives(shown, claimed)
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
        return is_difference(shown)
    return True


def _is_own_count(figure: Figure, pieces: int) -> bool:
    return figure.unit is None and figure.value in range(max(OWN_COUNT, pieces) + 1)


def _is_suggested(figure: Figure, text: str) -> bool:
    """Say whether a small figure is only put to them: "Should I look for a two-car garage?"."""
    if figure.unit in (MONEY, PERCENT, DATE) or figure.value > OWN_COUNT:
        return False
    having_it = [one for one in sentences(text) if figure.with_unit.lower() in one.lower()]
    return bool(having_it) and all(map(_SUGGESTING.fullmatch, having_it))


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
