"""How does the market breathe through the year?"""

from calendar import month_abbr, month_name
from math import expm1

import numpy as np

from agents.market.comps.columns import Floats, known
from agents.market.findings.evidence import Evidence, first_day, month_numbers
from agents.market.findings.finding import MOST, Finding, agreement, confidence, unanswered
from agents.market.findings.wording import bar, blocks, month, percent, period, section, table
from brain.wiki.text import count

_FEWEST_A_YEAR = 60
_MOST_YEARS = 10
_UNEVEN = 24.7  # chi-squared with 11 degrees of freedom, passed by chance one time in a hundred
_CAPS = {1: 0.45, 2: 0.7, 3: 0.85}  # by years: one alone cannot tell a season from a trend


def seasonality(evidence: Evidence) -> Finding:
    years = _years(evidence)
    if not years:
        return _too_short(evidence)
    starts = sorted(years)
    counts = np.array([years[start] for start in starts])
    shares = (counts / counts.sum(axis=1, keepdims=True)).mean(axis=0)
    totals = counts.sum(axis=0)
    used = np.isin(evidence.months, [start + step for start in starts for step in range(12)])
    sample = f"{count(int(used.sum()), 'sale')} {period(first_day(starts[0]), first_day(starts[-1] + 11))}"
    busy = int(_quarters(shares).argmax())
    quiet = int(_quarters(shares).argmin())

    if seasonal := _uneven(totals):
        summary = (
            f"Sales peak in {_quarter(busy)}, with {_quarters(shares)[busy]:.0%} of the year's closings, and are "
            f"fewest in {_quarter(quiet)}, with {_quarters(shares)[quiet]:.0%} ({sample})."
        )
    else:
        summary = f"No month is clearly busier than another, in {sample}."
    if len(years) > 1:
        stability = float(np.mean([agreement(year, totals - year) for year in counts]))
        alike = sum((int(_quarters(year).argmax()) - busy) % 12 in (11, 0, 1) for year in counts)
        repeats = (
            f"The peak came within a month of that in {alike} of {len(years)} years."
            if seasonal
            else ""
        )
    else:
        odd = np.bincount(evidence.months[used][::2] % 12, minlength=12).astype(float)
        stability = agreement(odd, totals - odd)
        repeats = "This is a single year, so a passing surge or slump would look like a season."

    rows = [
        [month_abbr[i + 1], f"{totals[i]:,.0f}", f"{shares[i]:.1%}", bar(shares[i], shares.max())]
        for i in range(12)
    ]
    page = blocks(
        section(
            "When homes sell",
            f"{summary} {repeats}".strip(),
            table(["Month", "Sales", "Share", ""], rows, text=(0, 3)),
            "These are closing dates. Offers are usually made a month or two earlier.",
        ),
        section("When homes are listed", _listing_season(known(evidence.sold_asks.listed[used]))),
        section(
            "Prices through the year", _price_season(evidence, starts, busy) if seasonal else ""
        ),
    )
    trust = confidence(int(used.sum()), 2000, stability, cap=_CAPS.get(len(years), MOST))
    return Finding(f"{summary} {repeats}".strip(), page, trust)


def _years(evidence: Evidence) -> dict[int, Floats]:
    """By its first month, each well-covered run of twelve whole months, as sales by calendar month."""
    whole = evidence.whole_months
    years = {}
    for start in range(whole.stop - 12, whole.start - 1, -12)[:_MOST_YEARS]:
        months = evidence.months[(evidence.months >= start) & (evidence.months < start + 12)]
        counts = np.bincount(months % 12, minlength=12).astype(float)
        # A full file of the last few months on top of scattered older sales is a gap in the data, not a season.
        covered = (counts > 0).sum() >= 11 and np.sort(counts)[:6].sum() >= 0.15 * len(months)
        if len(months) >= _FEWEST_A_YEAR and covered:
            years[start] = counts
    return years


def _quarters(by_month: Floats) -> Floats:
    """The total of the three months that begin with each month."""
    return by_month + np.roll(by_month, -1) + np.roll(by_month, -2)


def _quarter(start: int) -> str:
    return f"{month_name[start + 1]}–{month_name[(start + 2) % 12 + 1]}"


def _uneven(totals: Floats) -> bool:
    expected = totals.sum() * np.array([31, 28.25, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]) / 365.25
    return bool(((totals - expected) ** 2 / expected).sum() > _UNEVEN)


def _listing_season(listed: Floats) -> str:
    if len(listed) < _FEWEST_A_YEAR:
        return (
            "Too few of these sales have a list date to tell."
            if len(listed)
            else "These sales have no list dates."
        )
    totals = np.bincount(month_numbers(listed) % 12, minlength=12).astype(float)
    if not _uneven(totals):
        return (
            f"The {len(listed):,} sales with a list date were listed about evenly through the year."
        )
    shares = _quarters(totals) / len(listed)
    return (
        f"Of {len(listed):,} sales with a list date, {shares.max():.0%} were listed in "
        f"{_quarter(int(shares.argmax()))} and only {shares.min():.0%} in {_quarter(int(shares.argmin()))}."
    )


def _price_season(evidence: Evidence, starts: list[int], busy: int) -> str:
    if len(starts) < 2:
        return (
            "It takes two years of sales to tell a seasonal price from a rising or falling market."
        )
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
    margin = 1.96 * float(np.std(fit.level - x @ sizes) * np.sqrt(inverse[0, 0]))
    if abs(sizes[0]) <= max(margin, 0.001):
        return (
            f"A like-for-like home cost no more in {_quarter(busy)} than in the rest of the year, to within "
            f"{percent(max(margin + abs(sizes[0]), 0.001))} ({len(months):,} sales). Timing changes the choice more "
            "than the price."
        )
    return (
        f"A like-for-like home cost **{percent(expm1(sizes[0]))} {'more' if sizes[0] > 0 else 'less'}** in "
        f"{_quarter(busy)} than in the rest of the year (±{100 * margin:.1f}, {len(months):,} sales)."
    )


def _too_short(evidence: Evidence) -> Finding:
    sales = evidence.sales
    has = (
        f"{count(len(sales), 'sale')} {period(sales.day[0], sales.day[-1])}"
        if len(sales)
        else "no sales"
    )
    why = (
        f"Seeing the seasons takes twelve whole months, evenly covered by at least {_FEWEST_A_YEAR} sales, and this "
        f"market has {has}."
    )
    months, counts = (values[-12:] for values in np.unique(evidence.months, return_counts=True))
    rows = [
        [month(first_day(m)), f"{n:,}", bar(n, counts.max())]
        for m, n in zip(months, counts, strict=True)
    ]
    partial = section(
        "So far",
        table(["Month", "Sales", ""], rows, text=(0, 2)),
        "These count what was imported, and a month may be incomplete." if rows else "",
    )
    lacks = (
        "no sales"
        if not len(sales)
        else "under a year of sales"
        if len(evidence.whole_months) < 12
        else ""
    )
    remedy = "Import every sale of a full year; two or three years are better."
    return unanswered(lacks or "no full year of sales", why, remedy, partial)
