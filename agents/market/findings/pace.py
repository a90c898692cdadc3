"""Which areas are selling fast, and which are sitting?"""

import numpy as np

from agents.market.comps.columns import Floats, Ints, groups, known
from agents.market.findings.evidence import YEAR, Evidence
from agents.market.findings.finding import Finding, agreement, confidence, unanswered
from agents.market.findings.wording import blocks, ends, month, period, section, series, table
from brain.wiki.text import count, one_line

_FEWEST_IN_AREA = 8
_JUST_LISTED = 3  # days


def moving_areas(evidence: Evidence) -> Finding:
    waits = np.where(evidence.latest(YEAR), evidence.days_to_sell, np.nan)
    ages = evidence.as_of - evidence.live_asks.listed
    sold = _by_area(evidence.sales.area.tolist(), waits)
    unsold = _by_area(evidence.for_sale.area.tolist(), ages)
    sitting = section(
        "Still for sale",
        f"Days on the market so far, as of the newest record ({month(evidence.as_of)})."
        if len(unsold) > 1
        else "",
        _table(evidence, unsold, ages) if len(unsold) > 1 else "",
    )
    if len(sold) > 1:
        days = evidence.sales.day[np.isfinite(waits)]
        sample = f"{count(len(days), 'sale')} {period(days[0], days[-1])}"
        summary = f"Homes took a median {np.median(known(waits)):.0f} days from listing to sale, in {sample}."
        summary += " " + _contrast(evidence, sold, waits)
        note = (
            f"The median home took **{np.median(known(waits)):.0f} days** from listing to sale, in {sample}. That "
            "includes the weeks between contract and closing, and leaves out homes that never sold."
        )
        note += (
            " Sales are dated by month, so each wait may be two weeks out."
            if evidence.by_month
            else ""
        )
        page = blocks(section("Time to sell", note, _table(evidence, sold, waits)), sitting)
        return Finding(summary, page, confidence(len(days), 2000, _stability(sold, waits)))
    if len(unsold) > 1 and np.median(known(ages)) <= _JUST_LISTED:
        why = f"Most of the homes for sale were listed in the last {_JUST_LISTED} days, so they show nothing of pace."
        remedy = (
            "A capped download keeps only the newest listings: import smaller areas, each in full."
        )
        return unanswered("only new listings", why, remedy, _volume(evidence))
    if len(unsold) > 1:
        sample = count(len(known(ages)), "home")
        summary = f"The {sample} for sale with a list date have been listed a median {np.median(known(ages)):.0f} days."
        caution = (
            "This rests on unsold homes alone: a young stock can mean quick sales, or a wave of new listings. "
            "Import sold homes with their list dates to tell which."
        )
        trust = confidence(len(known(ages)), 1000, _stability(unsold, ages), cap=0.55)
        return Finding(
            f"{summary} {_contrast(evidence, unsold, ages)}",
            blocks(summary, caution, sitting),
            trust,
        )

    dated = len(known(waits)) + len(known(ages))
    why = (
        f"Comparing areas takes two with {_FEWEST_IN_AREA} list dates each, and this market has {dated:,} in all."
        if dated
        else "How fast homes sell cannot be told without list dates, and this market has none."
    )
    remedy = (
        "Import homes with their list dates or days on market, such as a weekly Redfin download."
    )
    return unanswered(
        "too few list dates" if dated else "no list dates", why, remedy, _volume(evidence)
    )


def _by_area(areas: list[str], days: Floats) -> dict[str, Ints]:
    """The dated homes of each area that has enough of them, quickest area first."""
    dated = np.flatnonzero(np.isfinite(days))
    found = {page: dated[rows] for page, rows in groups(areas[row] for row in dated).items()}
    enough = [page for page, rows in found.items() if len(rows) >= _FEWEST_IN_AREA]
    return {
        page: found[page]
        for page in sorted(enough, key=lambda page: float(np.median(days[found[page]])))
    }


def _leanings(areas: dict[str, Ints], days: Floats) -> dict[str, int]:
    """−1 for an area that is quicker than the market by more than chance, and 1 for one that is slower."""
    middle = np.median(known(days))
    leanings = {}
    for page, rows in areas.items():
        lean = np.sign(days[rows] - middle).sum() / np.sqrt(len(rows))
        matters = abs(np.median(days[rows]) - middle) >= max(0.15 * middle, 3)
        leanings[page] = int(np.sign(lean)) if abs(lean) > 2.3 and matters else 0
    return leanings


def _table(evidence: Evidence, areas: dict[str, Ints], days: Floats) -> str:
    leanings = _leanings(areas, days)
    rows = []
    for page in ends(list(areas), 8):
        low, middle, high = np.quantile(days[areas[page]], [0.25, 0.5, 0.75])
        figures = [f"{middle:.0f}", f"{low:.0f}–{high:.0f}", f"{len(areas[page]):,}"]
        rows.append(
            [evidence.link(page, in_table=True), *figures, ("—", "slow", "fast")[leanings[page]]]
        )
    which = (
        f"These are the 8 quickest and 8 slowest of {len(areas)} areas. " if len(areas) > 16 else ""
    )
    return blocks(
        table(["Area", "Days", "Middle half", "Homes", "Pace"], rows, text=(0, 4)),
        f"{which}A dash means that the gap from the market is small, or could be chance.",
    )


def _contrast(evidence: Evidence, areas: dict[str, Ints], days: Floats) -> str:
    leanings = _leanings(areas, days)
    fast, slow = ([page for page in areas if leanings[page] == lean] for lean in (-1, 1))
    parts = [
        f"{one_line(evidence.names[page])} is {pace} ({np.median(days[areas[page]]):.0f} days)"
        for pages, pace in ((fast[:1], "moving fast"), (slow[-1:], "sitting"))
        for page in pages
    ]
    return f"{series(parts)}." if parts else "No area is clearly quicker or slower than the rest."


def _stability(areas: dict[str, Ints], days: Floats) -> float:
    if len(areas) == 2:
        return 0.6 * any(_leanings(areas, days).values())
    first, second = (
        np.array([np.median(days[rows[half::2]]) for rows in areas.values()]) for half in (0, 1)
    )
    return agreement(np.log1p(first), np.log1p(second))


def _volume(evidence: Evidence) -> str:
    recent = evidence.sales[evidence.latest(YEAR)]
    areas = groups(recent.area)
    if len(areas) < 2 or len(recent) < 20:
        return ""
    busiest = sorted(areas, key=lambda page: -len(areas[page]))[:8]
    rows = [
        [
            evidence.link(page, in_table=True),
            f"{len(areas[page]):,}",
            f"{len(areas[page]) / len(recent):.1%}",
        ]
        for page in busiest
    ]
    return section(
        "What sales alone show",
        f"Where the most homes changed hands, of {count(len(recent), 'sale')} {period(*recent.day[[0, -1]])}. A busy "
        "area may only be a large one, so this is no measure of speed.",
        table(["Area", "Sales", "Share"], rows),
    )
