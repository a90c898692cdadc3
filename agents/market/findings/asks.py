"""What separates an honest ask from one that is too high?"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from agents.market.comps.columns import Floats, Mask, groups, known
from agents.market.findings.evidence import YEAR, Evidence, in_band, price_bands
from agents.market.findings.finding import Finding, confidence, unanswered
from agents.market.findings.wording import (
    blocks,
    bullets,
    money,
    percent,
    period,
    section,
    signed_percent,
    table,
)
from brain.wiki.text import count

_FEWEST = 20
_FEWEST_IN_GROUP = 5
_OVER = 0.03  # an ask was too high if the home sold for more than this below it
_WAITS = (0, 30, 60, 90, 180, np.inf)


def honest_vs_over(evidence: Evidence) -> Finding:
    sales = evidence.sales
    asks = evidence.sold_asks
    gap = sales.price / asks.first - 1
    # Anything further out is a typo, or an ask from another sale.
    usable = evidence.latest(3 * YEAR) & (gap > -0.5) & (gap < 1)
    n = int(usable.sum())
    if n < _FEWEST or not gap[usable].any():
        return _unanswered(evidence, n)

    over = usable & (gap < -_OVER)
    honest = usable & (gap >= -_OVER)
    share = over.sum() / n
    waits = evidence.days_to_sell
    sample = f"{count(n, 'sale')} {period(*sales.day[usable][[0, -1]])}"
    ask = "first ask" if asks.has_history[usable].mean() >= 0.5 else "last known ask"
    summary = (
        f"In {sample}, the median home sold for {1 + np.median(gap[usable]):.1%} of its {ask}, and {share:.0%} "
        f"sold more than {_OVER:.0%} below it."
    )
    outcome = summary + f" {(gap[usable] > 0).mean():.0%} sold above it."
    if min(len(known(waits[over])), len(known(waits[honest]))) >= _FEWEST_IN_GROUP:
        slow = np.median(known(waits[over]))
        quick = np.median(known(waits[honest]))
        summary += (
            f" Those took a median {slow:.0f} days to sell, against {quick:.0f} for the rest."
        )
    page = blocks(
        section("Asks against prices", outcome),
        _comparison(evidence, gap, honest, over),
        _by_wait(gap, usable, waits),
        _where(evidence, usable, over),
        _now(evidence),
        "Homes that were withdrawn unsold are not counted, so asking too much is commoner than it looks here.",
    )
    earlier, later = np.array_split(over[usable], 2)
    stability = 1 - abs(earlier.mean() - later.mean()) / 0.25
    return Finding(
        summary, page, confidence(n, 2000, stability, cap=0.9 if len(known(waits[usable])) else 0.6)
    )


def _comparison(evidence: Evidence, gap: Floats, honest: Mask, over: Mask) -> str:
    asks = evidence.sold_asks
    above_peers = np.full(len(gap), np.nan)
    if fit := evidence.fit:
        above_peers[fit.rows] = (
            asks.first[fit.rows] / evidence.sales.price[fit.rows] * np.exp(fit.residuals) - 1
        )
    cut = np.where(asks.has_history, asks.last < asks.first, np.nan)
    measures: tuple[tuple[str, Floats, Callable[[Floats], str]], ...] = (
        ("Price against the ask", gap, lambda values: signed_percent(np.median(values))),
        (
            "Ask against like homes' prices",
            above_peers,
            lambda values: signed_percent(np.median(values)),
        ),
        (
            "Days from listing to sale",
            evidence.days_to_sell,
            lambda values: f"{np.median(values):.0f}",
        ),
        ("Share that cut the ask", cut, lambda values: f"{values.mean():.0%}"),
    )
    rows = [
        [label, show(known(values[honest])), show(known(values[over]))]
        for label, values, show in measures
        if min(len(known(values[honest])), len(known(values[over]))) >= _FEWEST_IN_GROUP
    ]
    if not rows:
        return ""
    return section(
        "Honest and too high",
        f"An ask counts as too high here if the home sold more than {_OVER:.0%} below it. Figures are medians.",
        table(
            ["", "Honest", "Too high"], [["Sales", f"{honest.sum():,}", f"{over.sum():,}"], *rows]
        ),
    )


def _by_wait(gap: Floats, usable: Mask, waits: Floats) -> str:
    rows = []
    for low, high in pairwise(_WAITS):
        gaps = gap[usable & in_band(waits, (low, high))]
        if len(gaps) >= _FEWEST_IN_GROUP:
            label = f"{low}–{high - 1}" if np.isfinite(high) else f"{low} or more"
            rows.append(
                [
                    label,
                    signed_percent(np.median(gaps)),
                    f"{(gaps < -_OVER).mean():.0%}",
                    f"{len(gaps):,}",
                ]
            )
    header = ["Days to sell", "Price against ask", "Too high", "Sales"]
    return section(
        "What time on the market tells you", table(header, rows) if len(rows) > 1 else ""
    )


def _where(evidence: Evidence, usable: Mask, over: Mask) -> str:
    # Banded by ask, since that is what a buyer sees.
    asks = evidence.sold_asks.first[usable]
    high = over[usable]
    usual = over[usable].mean()
    places = {
        f"Asks {label[0].lower()}{label[1:]}": high[in_band(asks, b)]
        for label, b in price_bands(asks).items()
    }
    places |= {
        evidence.link(page): high[rows]
        for page, rows in groups(evidence.sales.area[usable]).items()
    }
    unusual = [
        (label, flags)
        for label, flags in places.items()
        if len(flags) >= 15
        and abs(flags.mean() - usual) > 2.5 * np.sqrt(usual * (1 - usual) / len(flags))
    ]
    unusual = sorted(unusual, key=lambda item: -abs(item[1].mean() - usual))[:8]
    return section(
        "Where asks run high or low",
        f"The share that were too high, where it clearly differs from the market's {usual:.0%}:"
        if unusual
        else "",
        bullets(f"{label}: {flags.mean():.0%} of {len(flags):,}" for label, flags in unusual),
    )


def _now(evidence: Evidence) -> str:
    asks = evidence.live_asks
    recent = evidence.sales[evidence.latest(YEAR)]
    asked = known(asks.last / evidence.for_sale.size)
    paid = known(recent.price / recent.size)
    lines = []
    if len(asked) >= _FEWEST_IN_GROUP:
        lines.append(
            f"{len(asked):,} homes for sale ask a median {money(np.median(asked))} per sq ft."
        )
        if len(paid) >= _FEWEST_IN_GROUP:
            lines.append(
                f"The latest year's {len(paid):,} sales fetched {money(np.median(paid))}, but they may be different "
                "kinds of home in different places."
            )
    cuts = (1 - asks.last / asks.first)[asks.last < asks.first]
    if len(cuts):
        lines.append(
            f"{len(cuts):,} of {len(asks.last):,} are known to have cut, by a median {percent(np.median(cuts))}."
        )
    return section("For sale now", bullets(lines))


def _unanswered(evidence: Evidence, n: int) -> Finding:
    if n >= _FEWEST:
        lacks = "asks only repeat prices"
        has = "every ask in this market only repeats its sale price"
    elif n:
        lacks = "too few sales with asks"
        has = f"this market has {n}"
    else:
        lacks = "no sales with asks" if len(known(evidence.live_asks.last)) else "no asks"
        has = "this market has none"
    why = f"Judging asks takes {_FEWEST} sales with both an ask and a price, and {has}."
    remedy = (
        "Import an MLS export with list and close prices, or import homes for sale every week and then the sold "
        "ones: each sale is joined to its earlier ask."
    )
    scatter = ""
    if fit := evidence.fit:
        half, most = np.expm1(np.quantile(fit.residuals, [0.75, 0.9]))
        scatter = (
            f"Of {len(fit.rows):,} sales, one in four fetched at least {percent(half)} more than homes with the same "
            f"recorded traits, area and date, and one in ten at least {percent(most)} more. An ask further above "
            "like homes than that needs a reason you can see."
        )
    return unanswered(lacks, why, remedy, section("What sales alone show", scatter), _now(evidence))
