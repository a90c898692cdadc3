"""A yearning's answer, and how far to trust it."""

from dataclasses import dataclass
from math import log

from agents.market.findings.wording import blocks, sentences

LEAST = 0.25
MOST = 0.95


@dataclass(frozen=True, slots=True)
class Finding:
    summary: str  # plain text that a household reads, so it names no remedy
    markdown: str
    belief: str | None = None  # its gist as a clause, which changes only when the answer does
    confidence: float | None = None  # None when the data cannot answer
    lacks: str | None = None
    so_far: str = ""  # the part of an unanswered summary that says what is known

    def simulated(self) -> "Finding":
        """Mark this as drawn from made-up listings: it is shown, but is evidence of nothing."""
        note = "*This market's listings are simulated, so this page moves no confidence.*"
        page = blocks(note, self.markdown)
        if shown := self.so_far if self.lacks else self.summary:
            return Finding(f"Simulated: {shown}", page)
        return Finding(self.summary, page, lacks=self.lacks)


def unanswered(lacks: str, why: str, remedy: str, *sections: str, so_far: str = "") -> Finding:
    """Say why the data cannot answer, and on the page, what an operator can do about it."""
    page = blocks("## Not answered yet", f"{why} {remedy}", *sections)
    return Finding(sentences(why, so_far), page, lacks=lacks, so_far=so_far)


def confidence(sample: int, plenty: int, stability: float, cap: float = MOST) -> float:
    """Score a finding. It takes a sample near `plenty` and a `stability` near 1 to reach `cap`."""
    size = _between_0_and_1(log(max(sample, 1) / 10) / log(plenty / 10))
    steadiness = 0.2 + 0.8 * _between_0_and_1(stability)
    return round(LEAST + (cap - LEAST) * size * steadiness, 2)


def _between_0_and_1(value: float) -> float:
    return min(max(float(value), 0), 1)
