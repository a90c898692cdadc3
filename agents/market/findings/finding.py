"""A yearning's answer, and how far to trust it."""

from dataclasses import dataclass
from math import log

import numpy as np

from agents.market.comps.columns import Floats
from agents.market.findings.wording import blocks

LEAST = 0.25
MOST = 0.95


@dataclass(frozen=True, slots=True)
class Finding:
    summary: str  # plain text
    markdown: str
    confidence: float | None  # None when the data cannot answer
    lacks: str | None = None


def unanswered(lacks: str, why: str, remedy: str, *partial: str) -> Finding:
    page = blocks("## Not answered yet", f"{why} {remedy}", *partial)
    return Finding(why, page, None, lacks)


def confidence(sample: int, plenty: int, stability: float, cap: float = MOST) -> float:
    """It takes both a sample near `plenty` and a `stability` near 1 to reach the cap."""
    size = min(max(log(max(sample, 1) / 10) / log(plenty / 10), 0), 1)
    return round(LEAST + (cap - LEAST) * size * (0.2 + 0.8 * min(max(stability, 0), 1)), 2)


def agreement(first: Floats, second: Floats) -> float:
    """The correlation between two measurements of the same things, or 0 where there is nothing to correlate."""
    if len(first) < 3 or np.ptp(first) < 1e-9 or np.ptp(second) < 1e-9:
        return 0.0
    return float(np.corrcoef(first, second)[0, 1])
