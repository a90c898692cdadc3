"""Telling a pattern from chance."""

from statistics import NormalDist

import numpy as np

from agents.market.comps.columns import Floats, Ints

# How often noise may pass for a pattern, in any one finding. A read holds several findings.
RISK = 0.02
MARGIN = 1.96  # standard errors in a 95% margin


def threshold(tries: int = 1) -> float:
    """Return the standard errors that an effect must exceed, when so many are tried at once."""
    return NormalDist().inv_cdf(1 - RISK / 2 / max(tries, 1))


def ranks(values: Floats) -> Floats:
    """Rank the values, with ties sharing a rank, and center the ranks on zero."""
    _, position, ties = np.unique(values, return_inverse=True, return_counts=True)
    middles = np.cumsum(ties) - (ties - 1) / 2
    return np.asarray(middles[position] - (len(values) + 1) / 2)


def lean(ranked: Floats, rows: Ints) -> float:
    """Return the standard errors by which these rows of `ranks` lie above all the others."""
    others = len(ranked) - len(rows)
    variance = ranked.var() * len(rows) * others / max(len(ranked) - 1, 1)
    return float(ranked[rows].sum() / np.sqrt(variance)) if variance else 0.0


def agreement(first: Floats, second: Floats) -> float:
    """Correlate two measurements of the same things, or return 0 if either is constant."""
    if len(first) < 3 or np.ptp(first) < 1e-9 or np.ptp(second) < 1e-9:
        return 0.0
    return float(np.corrcoef(first, second)[0, 1])
