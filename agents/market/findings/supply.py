"""Is inventory tightening or loosening, and at which prices?"""

import numpy as np

from agents.market.comps.columns import Floats, known
from agents.market.findings.evidence import YEAR, Evidence, asks_of, first_day, in_band, price_bands
from agents.market.findings.finding import Finding, confidence, unanswered
from agents.market.findings.wording import (
    bar,
    blocks,
    money,
    month,
    period,
    section,
    signed_percent,
    table,
)
from brain.wiki.text import count

_FEWEST_SALES = 20
_FEWEST_LISTINGS = 5
_DATED = (
    0.8  # the share of homes that must have a list date, or past inventory would be undercounted
)
_LOOK_BACK = 90
_SHORTEST_LOOK = 45
_STALE = 60


def supply_trajectory(evidence: Evidence) -> Finding:
    sales = evidence.sales
    now = evidence.as_of
    # A past day's stock includes homes that were under contract, so today's must too.
    unsold = asks_of(
        [h for h in evidence.listings if h.status in ("for_sale", "pending") and h.type != "land"]
    )
    recent = sales.day > now - _LOOK_BACK
    dated = np.isfinite(evidence.sold_asks.listed)
    if len(evidence.for_sale) < _FEWEST_LISTINGS:
        has = f"only {len(evidence.for_sale)}" if len(evidence.for_sale) else "none"
        lacks = "too few homes for sale" if len(evidence.for_sale) else "no homes for sale"
        return _unanswered(
            evidence, lacks, f"Supply is counted from homes for sale, and this market has {has}."
        )
    if (
        recent.sum() < _FEWEST_SALES
        or not _current(evidence)
        or now - sales.day[0] < _SHORTEST_LOOK
    ):
        why = f"Following supply takes {_FEWEST_SALES} recent sales, over six weeks or more, beside the homes for sale."
        return _unanswered(evidence, "too few recent sales", why)
    if min(dated[recent].mean(), np.isfinite(unsold.listed).mean()) < _DATED:
        why = (
            "Past supply is rebuilt from list dates, and too many of this market's homes have none."
        )
        return _unanswered(evidence, "too few list dates" if dated.any() else "no list dates", why)

    listed = np.concatenate([evidence.sold_asks.listed, unsold.listed])
    left = np.concatenate([np.minimum(evidence.closed, now), np.full(len(unsold.listed), np.inf)])
    prices = np.concatenate(
        [
            np.where(np.isnan(evidence.sold_asks.last), sales.price, evidence.sold_asks.last),
            unsold.last,
        ]
    )

    def stock(day: float) -> Floats:
        return prices[(listed <= day) & (left > day)]

    look = min(_LOOK_BACK, now - sales.day[0])
    before = stock(now - look)
    after = stock(now)
    verdict = _verdict(len(before), len(after))
    rows = []
    moves = []
    for label, band in price_bands(sales.price[evidence.latest(YEAR)]).items():
        was = int(in_band(before, band).sum())
        has_now = int(in_band(after, band).sum())
        rows.append([label, f"{was:,}", f"{has_now:,}", _verdict(was, has_now)])
        if rows[-1][-1] not in ("steady", verdict):
            moves.append(f"{label[0].lower()}{label[1:]} is {rows[-1][-1]}")
    summary = (
        f"Supply is {verdict}: {count(len(after), 'home')} listed and not yet sold in {month(now)}, against "
        f"{len(before):,} as of {look:.0f} days before"
    )
    summary += f", though the band {' and '.join(moves)}." if moves else "."
    summary += (
        f" At the pace of {recent.sum():,} recent sales, those "
        f"for sale would last {_months(evidence):.1f} months."
    )

    reach = [back for back in range(180, -1, -30) if now - back >= sales.day[0]]
    days = [
        now - back
        for back in reach
        if not back or dated[sales.day > now - back - 30].mean() >= _DATED
    ]
    counts = [len(stock(day)) for day in days]
    history = [
        [f"{now - day:.0f}" if day < now else "now", f"{n:,}", bar(n, max(*counts, 1))]
        for day, n in zip(days, counts, strict=True)
    ]
    page = blocks(
        section(
            "Which way it is going", summary, table(["Days ago", "Homes", ""], history, text=(0, 2))
        ),
        section(
            "By price",
            table(["Ask", f"{look:.0f} days ago", "Now", "Supply is"], rows, text=(0, 3)),
            "Steady means that the change is small, or could be chance.",
        ),
        _months_of_supply(evidence),
        section(
            "How far to trust this",
            "Past counts are rebuilt from list and sale dates. They miss homes that were later withdrawn, which tilts "
            "the picture towards loosening. Part of any change may be the season.",
        ),
    )
    steps = np.sign(np.diff(counts[-4:]))
    stability = (
        0.5 if verdict == "steady" else float(np.mean(steps == np.sign(len(after) - len(before))))
    )
    return Finding(summary, page, confidence(len(before) + len(after), 2000, stability, cap=0.8))


def _verdict(before: int, after: int) -> str:
    if abs(after - before) <= max(2 * (before + after) ** 0.5, 0.1 * before):
        return "steady"
    return "loosening" if after > before else "tightening"


def _current(evidence: Evidence) -> bool:
    """Whether the sales run up to the time of the listings."""
    return bool(len(evidence.sales)) and evidence.as_of - evidence.closed[-1] <= _STALE


def _pace(evidence: Evidence) -> tuple[Floats, float]:
    """The prices of the latest sales, and the months that they cover."""
    days = evidence.sales.day
    covered = min(days[-1] - days[0] + (30 if evidence.by_month else 1), _LOOK_BACK)
    return evidence.sales.price[evidence.latest(_LOOK_BACK - 10 * evidence.by_month)], float(
        covered / 30.4
    )


def _months(evidence: Evidence) -> float:
    prices, months = _pace(evidence)
    return len(evidence.for_sale) / len(prices) * months


def _months_of_supply(evidence: Evidence) -> str:
    asks = known(evidence.live_asks.last)
    if len(asks) < _FEWEST_LISTINGS:
        return ""
    if not _current(evidence) or len(_pace(evidence)[0]) < _FEWEST_SALES or _pace(evidence)[1] < 1:
        low, middle, high = map(money, np.quantile(asks, [0.25, 0.5, 0.75]))
        return section(
            "For sale now",
            f"{len(asks):,} homes, at a median ask of {middle}. Half ask {low} to {high}.",
        )
    prices, months = _pace(evidence)
    rows = []
    for label, band in price_bands(evidence.sales.price[evidence.latest(YEAR)]).items():
        stock = in_band(asks, band).sum()
        sold = in_band(prices, band).sum()
        rows.append(
            [
                label,
                f"{stock:,}",
                f"{sold / months:,.1f}",
                f"{stock / sold * months:.1f}" if sold >= 5 else "—",
            ]
        )
    return section(
        "Months of supply",
        f"How long the homes for sale would last at the pace of the {len(prices):,} sales "
        f"{period(*evidence.sales.day[[-len(prices), -1]])}. By the usual rule, under four months favors sellers and "
        "over six favors buyers. It holds only if the imported listings and sales are complete, and cover the same "
        "ground.",
        table(["Price", "For sale", "Sold a month", "Months"], rows),
    )


def _unanswered(evidence: Evidence, lacks: str, why: str) -> Finding:
    remedy = "Import the homes for sale every week, and the sold ones with their list dates."
    return unanswered(lacks, why, remedy, _months_of_supply(evidence), _volume(evidence))


def _volume(evidence: Evidence) -> str:
    """Sales by price band, against the same months a year before where there are any."""
    whole = evidence.whole_months
    months = evidence.months
    prices = evidence.sales.price
    span = min(len(whole), 12) if len(whole) < 15 else min(len(whole) - 12, 12)
    later = prices[(months >= whole.stop - span) & (months < whole.stop)]
    earlier = prices[(months >= whole.stop - span - 12) & (months < whole.stop - 12)]
    if len(later) < _FEWEST_SALES:
        return ""
    # A year with a small fraction of the sales is scattered history, not a slump.
    paired = len(whole) >= 15 and len(earlier) >= max(_FEWEST_SALES, len(later) / 3)
    rows = []
    for label, band in price_bands(later).items():
        sold = in_band(later, band).sum()
        was = in_band(earlier, band).sum()
        change = [f"{was:,}", signed_percent(sold / was - 1) if was >= 10 else "—"]
        rows.append([label, f"{sold:,}", *(change if paired else [f"{sold / span:,.0f}"])])
    return section(
        "What sales alone show",
        f"{count(len(later), 'home')} sold {period(first_day(whole.stop - span), first_day(whole.stop - 1))}, at a "
        f"median {money(np.median(later))}. Sales show how many homes were bought, not how many were on offer.",
        table(["Price", "Sales", *(["A year before", "Change"] if paired else ["A month"])], rows),
    )
