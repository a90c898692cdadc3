"""Which areas are selling fast, and which are sitting?"""

import numpy as np

from agents.market.comps.columns import Floats, groups, known
from agents.market.findings.chance import agreement, lean, ranks, threshold
from agents.market.findings.downloads import capped
from agents.market.findings.evidence import YEAR, Evidence, sample
from agents.market.findings.finding import Finding, confidence, unanswered
from agents.market.findings.wording import blocks, day, ends, section, sentences, series, table
from brain.wiki.text import count, escape

_FEWEST_IN_AREA = 8
_JUST_LISTED = 3  # days
_LONGEST_LULL = 14  # days without a new listing
_SMALL = 0.1  # a gap from the market's median of under this share is not worth naming


class _Waits:
    """Some homes' days on the market, by area."""

    def __init__(self, evidence: Evidence, areas: list[str], days: Floats) -> None:
        self.evidence = evidence
        dated = np.flatnonzero(np.isfinite(days))
        self.days = days[dated]
        self.middle = float(np.median(self.days)) if len(dated) else 0.0
        rows = groups(areas[row] for row in dated)
        self.rows = {page: homes for page, homes in rows.items() if len(homes) >= _FEWEST_IN_AREA}
        self.medians = {page: float(np.median(self.days[self.rows[page]])) for page in self.rows}
        self.ranked = sorted(self.rows, key=lambda page: self.medians[page])  # quickest first
        ranked_days = ranks(self.days)
        least = threshold(len(self.rows))
        gap = max(_SMALL * self.middle, 3)
        leans = {page: lean(ranked_days, self.rows[page]) for page in self.ranked}
        self.fast = [p for p in leans if leans[p] < -least and self.medians[p] <= self.middle - gap]
        self.slow = [p for p in leans if leans[p] > least and self.medians[p] >= self.middle + gap]

    @property
    def comparable(self) -> bool:
        return len(self.rows) > 1

    def contrast(self, fast: str, slow: str, *, with_days: bool = True) -> str:
        """Name the quickest and slowest areas in these words, each with {} for the name."""
        parts = []
        for pages, words in ((self.fast[:1], fast), (self.slow[-1:], slow)):
            for page in pages:
                days = f" ({self.medians[page]:.0f} days)" if with_days else ""
                parts.append(words.format(self.evidence.name(page)) + days)
        return series(parts)

    def table(self, fast: str, slow: str) -> str:
        if not self.comparable:
            return ""
        pace = dict.fromkeys(self.fast, fast) | dict.fromkeys(self.slow, slow)
        shown = {*ends(self.ranked, 8), *self.fast[:1], *self.slow[-1:]}
        rows = []
        for page in [page for page in self.ranked if page in shown]:
            low, middle, high = np.quantile(self.days[self.rows[page]], [0.25, 0.5, 0.75])
            figures = [f"{middle:.0f}", f"{low:.0f}–{high:.0f}", f"{len(self.rows[page]):,}"]
            rows.append([self.evidence.link(page, in_table=True), *figures, pace.get(page, "—")])
        which = f"These are the shortest and longest waits among {len(self.ranked)} areas."
        key = "A dash means that the gap from the market is small, or could be chance."
        return blocks(
            table(["Area", "Days", "Middle half", "Homes", ""], rows, text=(0, 4)),
            sentences(which if len(rows) < len(self.ranked) else "", key),
        )

    def stability(self) -> float:
        """Score how well two halves of the homes agree on the order of the areas."""
        if not self.fast and not self.slow:
            return 0.3
        if len(self.rows) == 2:
            return 0.6
        first, second = (
            np.log1p([np.median(self.days[rows[half::2]]) for rows in self.rows.values()])
            for half in (0, 1)
        )
        return agreement(first, second)


def moving_areas(evidence: Evidence) -> Finding:
    waits = np.where(evidence.latest(YEAR), evidence.days_to_sell, np.nan)
    sold = _Waits(evidence, evidence.sales.area.tolist(), waits)
    listed = evidence.live_asks.listed
    newest = known(listed).max(initial=1)
    as_of = _downloaded_on(evidence, newest)
    unsold = _Waits(evidence, evidence.for_sale.area.tolist(), as_of - listed)
    only_new = unsold.middle <= _JUST_LISTED + as_of - newest or capped(evidence.counts[-1:])
    sitting = ""
    if unsold.comparable and not only_new:
        lead = f"Days on the market so far, as of {day(as_of)}."
        sitting = section("Still for sale", lead, unsold.table("newer", "older"))

    typical = ""
    if len(sold.days) >= _FEWEST_IN_AREA:
        measure = "from listing to closing" if evidence.waits_include_escrow else "on the market"
        sales = sample(evidence.sales.day[np.isfinite(waits)])
        typical = f"Homes took a median of {sold.middle:.0f} days {measure}, in {sales}."
    if sold.comparable:
        return _from_sales(evidence, sold, typical, sitting)
    if sitting:
        return _from_listings(unsold, as_of, sitting)
    if unsold.comparable:
        why = "The homes for sale on record are only the newest or a sample, so they show no pace."
        remedy = "A download was probably cut off: import smaller areas, each in full."
        return unanswered("only new listings", why, remedy, _volume(evidence), so_far=typical)
    if len(sold.days) or len(unsold.days):
        lacks = "too few list dates"
        why = (
            f"Comparing areas takes two that each have {_FEWEST_IN_AREA} sales, or "
            f"{_FEWEST_IN_AREA} homes for sale, with a list date, and this market has "
            f"{'only one such area' if sold.rows or unsold.rows else 'no such area'}."
        )
    else:
        lacks = "no list dates"
        why = "How fast homes sell cannot be told without list dates, and this market has none."
    remedy = "Import homes with their list dates or days on market, as in a weekly Redfin download."
    return unanswered(lacks, why, remedy, _volume(evidence), so_far=typical)


def _downloaded_on(evidence: Evidence, newest: float) -> float:
    """Give the day of the download, or of its newest listing if it was imported long after."""
    seen_on = evidence.seen_on or newest
    return seen_on if 0 <= seen_on - newest <= _LONGEST_LULL else newest


def _from_sales(evidence: Evidence, sold: _Waits, typical: str, sitting: str) -> Finding:
    words = ("{} was moving fast", "{} was sitting")
    alike = "area was clearly quicker or slower than the rest"
    summary = f"{typical} {sold.contrast(*words) or f'No {alike}'}."
    note = sentences(
        escape(summary),
        "Homes that never sold are left out.",
        "Sales are dated by month, so each wait may be two weeks off." if evidence.by_month else "",
    )
    page = blocks(section("Time to sell", note, sold.table("fast", "slow")), sitting)
    belief = sold.contrast(*words, with_days=False) or f"no {alike}"
    return Finding(summary, page, belief, confidence(len(sold.days), 2000, sold.stability()))


def _from_listings(unsold: _Waits, as_of: float, sitting: str) -> Finding:
    """Answer from unsold homes alone, which show how long they have waited but not what sells."""
    words = ("newest in {}", "oldest in {}")
    alike = "area's listings were clearly newer or older than the rest"
    contrast = unsold.contrast(*words)
    summary = sentences(
        f"As of {day(as_of)}, {count(len(unsold.days), 'home')} for sale had been listed for a "
        f"median of {unsold.middle:.0f} days.",
        f"Listings were {contrast}." if contrast else f"No {alike}.",
    )
    belief = f"no {alike}"
    if contrast:
        belief = f"listings were {unsold.contrast(*words, with_days=False)}"
    caution = (
        "This rests on unsold homes alone: new listings can mean quick sales, or a wave of "
        "sellers. Import sold homes with their list dates to tell which."
    )
    trust = confidence(len(unsold.days), 1000, unsold.stability(), cap=0.55)
    return Finding(summary, blocks(escape(summary), caution, sitting), belief, trust)


def _volume(evidence: Evidence) -> str:
    recent = evidence.sales[evidence.latest(YEAR)]
    sizes = {page: len(rows) for page, rows in groups(recent.area).items()}
    if len(sizes) < 2 or len(recent) < 20:
        return ""
    rows = [
        [evidence.link(page, in_table=True), f"{sizes[page]:,}", f"{sizes[page] / len(recent):.1%}"]
        for page in sorted(sizes, key=lambda page: -sizes[page])[:8]
    ]
    return section(
        "What sales alone show",
        f"Where the most homes changed hands, of {sample(recent.day)}. A busy area may only be a "
        "large one, so this is no measure of speed.",
        table(["Area", "Sales", "Share"], rows),
    )
