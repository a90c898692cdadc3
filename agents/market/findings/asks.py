"""What separates an honest ask from one that is too high?

An ask is judged by what the home then sold for. It is never judged by earlier sales: those may be
stale, and a gap from them usually means that the record misses something about the home.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from agents.market.comps.columns import Floats, Mask, groups, known
from agents.market.findings.chance import lean, ranks, threshold
from agents.market.findings.evidence import YEAR, Evidence, in_band, price_bands, sample
from agents.market.findings.finding import Finding, confidence, unanswered
from agents.market.findings.wording import (
    blocks,
    bullets,
    percent,
    section,
    sentences,
    signed_percent,
    table,
)

_FEWEST = 20
_FEWEST_IN_GROUP = 5
_OVER = 0.03  # an ask was too high if the home sold for more than this below it
_UNRELATED = 0.15  # when most prices are this far from their asks, the two do not belong together
_FAR_ABOVE = 0.15
_WAITS = (0, 30, 60, 90, 180, np.inf)


def honest_vs_over(evidence: Evidence) -> Finding:
    asks = evidence.sold_asks
    gap = evidence.sales.price / asks.first - 1
    # Anything further out is a typo, or an ask from another sale.
    possible = (gap > -0.5) & (gap < 1)
    usable = possible & evidence.latest(YEAR)
    if usable.sum() < 5 * _FEWEST:
        usable = possible & evidence.latest(3 * YEAR)
    if lacking := _lacking(evidence, gap[usable]):
        return _unanswered(evidence, *lacking)

    over = usable & (gap < -_OVER)
    honest = usable & ~over
    ask = "first ask" if asks.has_history[usable].mean() >= 0.5 else "last known ask"
    paid = 1 + np.median(gap[usable])
    summary = sentences(
        f"In {sample(evidence.sales.day[usable])}, the median home sold for {paid:.1%} of its "
        f"{ask}, and {over.sum() / usable.sum():.0%} sold more than {_OVER:.0%} below it.",
        _cost_in_time(evidence.days_to_sell, honest, over),
    )
    page = blocks(
        section(
            "Asks against prices",
            f"{summary} {(gap[usable] > 0).mean():.0%} sold above the ask.",
            "Homes that were withdrawn unsold are not counted, so asking too much is more common "
            "than it looks here.",
        ),
        _comparison(evidence, gap, honest, over),
        _far_above(evidence, usable),
        _by_wait(gap, usable, evidence.days_to_sell),
        _where(evidence, usable, over),
        section("For sale", _listings(evidence)),
    )
    earlier, later = np.array_split(over[usable], 2)
    stability = 1 - abs(earlier.mean() - later.mean()) / 0.25
    cap = 0.9 if len(known(evidence.days_to_sell[usable])) else 0.6
    belief = f"the median home sold for {paid:.0%} of its {ask}"
    return Finding(summary, page, belief, confidence(int(usable.sum()), 2000, stability, cap))


def _lacking(evidence: Evidence, gaps: Floats) -> tuple[str, str] | None:
    """Return what the record lacks, in short and as a clause, or None if it can answer."""
    if not len(gaps):
        lacks = "no sales with asks" if len(known(evidence.live_asks.last)) else "no asks"
        return lacks, "this market has none"
    if len(gaps) < _FEWEST:
        return "too few sales with asks", f"this market has {len(gaps)}"
    if not gaps.any():
        return "asks only repeat prices", "every ask in this market only repeats its sale price"
    if np.median(np.abs(gaps - np.median(gaps))) > _UNRELATED:
        return "asks do not match prices", "this market's asks bear no relation to its prices"
    return None


def _cost_in_time(waits: Floats, honest: Mask, over: Mask) -> str:
    slow = known(waits[over])
    quick = known(waits[honest])
    if min(len(slow), len(quick)) < _FEWEST_IN_GROUP:
        return ""
    if abs(lean(ranks(np.concatenate([slow, quick])), np.arange(len(slow)))) <= threshold():
        return ""
    return (
        f"Those took a median of {np.median(slow):.0f} days to sell, "
        f"against {np.median(quick):.0f} for the rest."
    )


def _comparison(evidence: Evidence, gap: Floats, honest: Mask, over: Mask) -> str:
    asks = evidence.sold_asks
    cut = np.where(asks.has_history, asks.last < asks.first, np.nan)
    measures: tuple[tuple[str, Floats, Callable[[Floats], str]], ...] = (
        ("Price against the ask", gap, lambda values: signed_percent(np.median(values))),
        ("Days to sell", evidence.days_to_sell, lambda values: f"{np.median(values):.0f}"),
        ("Share that cut the ask", cut, lambda values: f"{values.mean():.0%}"),
    )
    rows = [
        [label, show(known(values[honest])), show(known(values[over]))]
        for label, values, show in measures
        if min(len(known(values[honest])), len(known(values[over]))) >= _FEWEST_IN_GROUP
    ]
    if not rows:
        return ""
    sizes = ["Sales", f"{honest.sum():,}", f"{over.sum():,}"]
    return section(
        "Honest and too high",
        f"An ask counts as too high here if the home sold more than {_OVER:.0%} below it. "
        "Figures are medians.",
        table(["", "Honest", "Too high"], [sizes, *rows]),
    )


def _far_above(evidence: Evidence, usable: Mask) -> str:
    """Say what became of the asks that stood far above what similar homes were selling for."""
    if not (fit := evidence.fit):
        return ""
    paid = (evidence.sales.price / evidence.sold_asks.first)[fit.rows]
    above = np.exp(fit.residuals) / paid - 1
    far = paid[usable[fit.rows] & (above >= _FAR_ABOVE)]
    rest = paid[usable[fit.rows] & (above < _FAR_ABOVE)]
    if min(len(far), len(rest)) < _FEWEST:
        return ""
    lost = 1 - np.median(far) / np.median(rest)
    if lost < _FAR_ABOVE / 2:
        meaning = (
            "So most of such a gap has been something about the home that the record misses, "
            "and not room to bargain."
        )
    else:
        meaning = "So here, much of such a gap has been room to bargain."
    return section(
        "An ask far above similar homes",
        f"{len(far):,} homes asked at least {_FAR_ABOVE:.0%} more than similar homes were selling "
        f"for. They got a median of {np.median(far):.0%} of their ask, against "
        f"{np.median(rest):.0%} for the rest. {meaning}",
    )


def _by_wait(gap: Floats, usable: Mask, waits: Floats) -> str:
    rows = []
    for low, high in pairwise(_WAITS):
        gaps = gap[usable & in_band(waits, (low, high))]
        if len(gaps) >= _FEWEST_IN_GROUP:
            label = f"{low}–{high - 1}" if np.isfinite(high) else f"{low} or more"
            too_high = f"{(gaps < -_OVER).mean():.0%}"
            rows.append([label, signed_percent(np.median(gaps)), too_high, f"{len(gaps):,}"])
    if len(rows) < 2:
        return ""
    header = ["Days to sell", "Price against ask", "Too high", "Sales"]
    return section("What time on the market tells you", table(header, rows))


def _where(evidence: Evidence, usable: Mask, over: Mask) -> str:
    # Banded by ask, since that is what a buyer sees.
    asks = evidence.sold_asks.first[usable]
    high = over[usable]
    usual = high.mean()
    parts = {f"Asks {label}": high[in_band(asks, b)] for label, b in price_bands(asks).items()}
    for page, rows in groups(evidence.sales.area[usable]).items():
        parts[evidence.link(page)] = high[rows]
    parts = {label: flags for label, flags in parts.items() if len(flags) >= _FEWEST}
    least = threshold(len(parts)) * np.sqrt(usual * (1 - usual))
    gaps = {label: abs(flags.mean() - usual) for label, flags in parts.items()}
    unusual = [label for label in parts if gaps[label] > least / np.sqrt(len(parts[label]))]
    if not unusual:
        return ""
    return section(
        "Where asks run high or low",
        f"The share that were too high, where it clearly differs from the market's {usual:.0%}:",
        bullets(
            f"{label}: {parts[label].mean():.0%} of {len(parts[label]):,}"
            for label in sorted(unusual, key=lambda label: -gaps[label])[:8]
        ),
    )


def _listings(evidence: Evidence) -> str:
    """Describe the asks of the homes for sale, against each other."""
    spread = ""
    if (fit := evidence.ask_fit) and len(fit.rows) >= 5 * _FEWEST:
        usual = percent(np.expm1(np.median(np.abs(fit.residuals))))
        spread = (
            f"Among {len(fit.rows):,} homes for sale, half ask within {usual} of what similar "
            "homes ask. A wider gap often reflects something that the record misses."
        )
    asks = evidence.live_asks
    cuts = (1 - asks.last / asks.first)[asks.last < asks.first]
    cut = ""
    if len(cuts):
        cut = (
            f"Price cuts are on record for {len(cuts):,} of the {len(asks.last):,} for sale, "
            f"at a median of {percent(np.median(cuts))}."
        )
    return sentences(spread, cut)


def _unanswered(evidence: Evidence, lacks: str, has: str) -> Finding:
    why = f"Judging asks takes {_FEWEST} sales with both an ask and a price, and {has}."
    remedy = (
        "Import an MLS export with list and close prices, or import homes for sale every week and "
        "then the sold ones: each sale is joined to its earlier ask."
    )
    scatter = ""
    if fit := evidence.fit:
        quarter, tenth = np.expm1(np.quantile(fit.residuals, [0.75, 0.9]))
        scatter = (
            f"Of {len(fit.rows):,} sales, one in four brought at least {percent(quarter)} more "
            "than homes with the same recorded traits, location and date, and one in ten at least "
            f"{percent(tenth)} more. Buyers paid that, so an ask as far above similar homes is "
            "not by itself too high."
        )
    listings = _listings(evidence)
    sections = (section("What sales alone show", scatter), section("For sale", listings))
    return unanswered(lacks, why, remedy, *sections, so_far=listings)
