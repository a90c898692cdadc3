"""When in the year do listings and sales peak?"""

from calendar import month_abbr, month_name
from math import expm1

import numpy as np

from agents.market.comps.columns import Floats, Mask, known
from agents.market.findings.chance import MARGIN, agreement, threshold
from agents.market.findings.evidence import Evidence, first_day, month_numbers, sample
from agents.market.findings.finding import MOST, Finding, confidence, unanswered
from agents.market.findings.wording import bar, blocks, month, percent, section, sentences, table
from brain.wiki.text import count

_FEWEST_A_YEAR = 60
_MOST_YEARS = 10
_UNEVEN = 24.7  # chi-squared with 11 degrees of freedom, passed by chance one time in a hundred
_SMALL = 1.15  # a busiest quarter that is no more than this times the quietest is no season
_CAPS = {1: 0.45, 2: 0.7, 3: 0.85}  # by years: one alone cannot tell a season from a trend
_DAYS_IN_MONTH = np.array([31, 28.25, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])


def seasonality(evidence: Evidence) -> Finding:
    years = _years(evidence)
    if not years:
        return _too_short(evidence)
    counts = _without_growth(years)
    totals = counts.sum(axis=0)
    shares = totals / totals.sum()
    used = np.isin(evidence.months, [start + step for start in years for step in range(12)])
    sales = sample(evidence.sales.day[used])
    busy = int(_quarters(shares).argmax())
    quiet = int(_quarters(shares).argmin())
    seasonal = _uneven(counts)
    peak = f"{_quarter(busy)}, with {_quarters(shares)[busy]:.0%} of the year's closings"
    trough = f"{_quarter(quiet)}, with {_quarters(shares)[quiet]:.0%}"

    if not seasonal:
        belief = "no season is clearly busier than another"
        summary = f"No season is clearly busier than another, in {sales}."
    elif len(years) == 1:
        belief = f"sales peaked in {_quarter(busy)} in the one full year on record"
        summary = (
            f"In the one full year on record ({sales}), sales peaked in {peak}, and were fewest in "
            f"{trough}. It takes a second year to tell a season from a passing surge."
        )
    else:
        alike = sum((int(_quarters(year).argmax()) - busy) % 12 in (11, 0, 1) for year in counts)
        belief = f"sales peak in {_quarter(busy)}"
        summary = (
            f"Sales peak in {peak}, and are fewest in {trough} ({sales}). "
            f"The peak came within a month of that in {alike} of {len(years)} years."
        )

    sold = np.sum(list(years.values()), axis=0)
    rows = [
        [month_abbr[i + 1], f"{sold[i]:,.0f}", f"{shares[i]:.1%}", bar(shares[i], shares.max())]
        for i in range(12)
    ]
    note = sentences(
        "These are closing dates. Offers are usually made a month or two earlier.",
        "Shares allow for the rise or fall in sales from year to year." if len(years) > 1 else "",
    )
    by_month = table(["Month", "Sales", "Share", ""], rows, text=(0, 3))
    prices = _price_season(evidence, busy) if seasonal and len(years) > 1 else ""
    page = blocks(
        section("When homes sell", summary, by_month, note),
        section("When homes are listed", _listing_season(evidence, used)),
        section("Prices through the year", prices),
    )
    stability = _stability(evidence, counts, used) if seasonal else 0.3
    trust = confidence(int(used.sum()), 2000, stability, cap=_CAPS.get(len(years), MOST))
    return Finding(summary, page, belief, trust)


def _years(evidence: Evidence) -> dict[int, Floats]:
    """Count sales by calendar month in each well-covered year, keyed by the year's first month."""
    whole = evidence.whole_months
    years = {}
    for start in range(whole.stop - 12, whole.start - 1, -12)[:_MOST_YEARS]:
        months = evidence.months[(evidence.months >= start) & (evidence.months < start + 12)]
        counts = np.bincount(months % 12, minlength=12).astype(float)
        # A full file of the last few months on top of scattered older sales is no season.
        covered = (counts > 0).sum() >= 11 and np.sort(counts)[:6].sum() >= 0.15 * len(months)
        if len(months) >= _FEWEST_A_YEAR and covered:
            years[start] = counts
    return years


def _without_growth(years: dict[int, Floats]) -> Floats:
    """Take out steady growth, which would make the end of every year look like a busy season."""
    counts = np.array(list(years.values()))
    if len(years) < 2:
        return counts
    totals = counts.sum(axis=1, keepdims=True)
    monthly_growth = np.polyfit(list(years), np.log(totals[:, 0]), 1)[0]
    months_in = (np.arange(12) - min(years)) % 12
    level = counts / np.exp(monthly_growth * months_in)
    return np.asarray(level / level.sum(axis=1, keepdims=True) * totals)


def _uneven(counts: Floats) -> bool:
    """Say whether months differ by more than chance, and than the years differ from each other."""
    totals = counts.sum(axis=0)
    expected = totals.sum() * _DAYS_IN_MONTH / 365.25
    unevenness = ((totals - expected) ** 2 / expected).sum()
    if len(counts) > 1:
        usual = np.maximum(np.outer(counts.sum(axis=1), totals / totals.sum()), 1e-9)
        disagreement = ((counts - usual) ** 2 / usual).sum() / (11 * (len(counts) - 1))
        unevenness /= max(disagreement, 1)
    quarters = _quarters(totals / _DAYS_IN_MONTH)
    return bool(unevenness > _UNEVEN and quarters.max() > _SMALL * quarters.min())


def _stability(evidence: Evidence, counts: Floats, used: Mask) -> float:
    """Score how well each year agrees with the rest, or one half of a single year's sales."""
    totals = counts.sum(axis=0)
    if len(counts) > 1:
        return float(np.mean([agreement(year, totals - year) for year in counts]))
    half = np.bincount(evidence.months[used][::2] % 12, minlength=12).astype(float)
    return agreement(half, totals - half)


def _quarters(by_month: Floats) -> Floats:
    """Total the three months that begin with each month."""
    return by_month + np.roll(by_month, -1) + np.roll(by_month, -2)


def _quarter(start: int) -> str:
    return f"{month_name[start + 1]}–{month_name[(start + 2) % 12 + 1]}"


def _listing_season(evidence: Evidence, used: Mask) -> str:
    listed = known(evidence.sold_asks.listed[used])
    # List dates for only some of the sales, such as the latest, would make a season of their own.
    if len(listed) < 0.8 * used.sum():
        return ""
    totals = np.bincount(month_numbers(listed) % 12, minlength=12).astype(float)
    if not _uneven(totals[None, :]):
        return f"The {len(listed):,} sales with a list date were listed evenly through the year."
    shares = _quarters(totals) / len(listed)
    return (
        f"Of {len(listed):,} sales with a list date, {shares.max():.0%} were listed in "
        f"{_quarter(int(shares.argmax()))} and only {shares.min():.0%} in "
        f"{_quarter(int(shares.argmin()))}."
    )


def _price_season(evidence: Evidence, busy: int) -> str:
    if (fit := evidence.fit) is None:
        return ""
    months = evidence.months[fit.rows]
    peak = (months - busy) % 12 < 3
    if min(peak.sum(), (~peak).sum()) < 20 or np.ptp(months) < 23:
        return ""
    # A trend that bends once a year takes out the market's own movement.
    trend = [np.clip((months - start) / 12, 0, 1) for start in range(months[0], months[-1], 12)]
    x = np.column_stack([peak, np.ones(len(months)), *trend])
    inverse = np.linalg.pinv(x.T @ x)
    sizes = inverse @ (x.T @ fit.level)
    error = float(np.std(fit.level - x @ sizes) * np.sqrt(inverse[0, 0]))
    basis = f"±{100 * MARGIN * error:.1f} points, from {len(months):,} sales"
    if abs(sizes[0]) <= max(threshold() * error, 0.001):
        return (
            f"A like-for-like home cost about the same in {_quarter(busy)} as in the rest of the "
            f"year ({basis}). Timing changes the choice more than the price."
        )
    gap = f"{percent(expm1(sizes[0]))} {'more' if sizes[0] > 0 else 'less'}"
    return (
        f"A like-for-like home cost **{gap}** in {_quarter(busy)} than in the rest of the year "
        f"({basis})."
    )


def _shortfall(evidence: Evidence) -> str:
    if not len(evidence.sales):
        return "this market has none"
    sales = f"this market has {sample(evidence.sales.day)}"
    whole = len(evidence.whole_months)
    if whole >= 12:
        return f"{sales}, too few or too bunched together in any one year"
    return f"{sales}, or {count(whole, 'whole month')}" if whole else sales


def _too_short(evidence: Evidence) -> Finding:
    sales = evidence.sales
    why = (
        f"Seeing the seasons takes at least {_FEWEST_A_YEAR} sales spread over 12 whole months, "
        f"and {_shortfall(evidence)}."
    )
    months, counts = np.unique(evidence.months, return_counts=True)
    rows = [
        [month(first_day(number)), f"{sold:,}", bar(sold, counts[-12:].max())]
        for number, sold in zip(months[-12:], counts[-12:], strict=True)
    ]
    so_far = section(
        "So far",
        table(["Month", "Sales", ""], rows, text=(0, 2)),
        "These count what was imported, and a month may be incomplete." if rows else "",
    )
    lacks = "no full year of sales"
    if len(evidence.whole_months) < 12:
        lacks = "under a year of sales" if len(sales) else "no sales"
    remedy = "Import every sale of a full year; two or three years are better."
    return unanswered(lacks, why, remedy, so_far)
