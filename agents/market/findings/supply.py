"""Is supply tightening or loosening, and at which prices?

Only like counts are compared: one download of the homes for sale with another of the same search.
With one download alone, past supply is rebuilt from list and closing dates. That counts homes under
contract, so it is done only if the download has them too.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from agents.market.comps.columns import known
from agents.market.findings.chance import threshold
from agents.market.findings.downloads import Count, Offered, capped, comparable, same_ground
from agents.market.findings.evidence import Evidence, in_band, price_bands
from agents.market.findings.finding import Finding, confidence, unanswered
from agents.market.findings.turnover import months_of_supply, sales_volume
from agents.market.findings.wording import (
    bar,
    blocks,
    capitalized,
    day,
    section,
    sentences,
    table,
)
from agents.market.homes import Home

_LOOK_BACK = 100
SIGHTING_DAYS = _LOOK_BACK + 7  # a count gathers a week of downloads
_SHORTEST_LOOK = 28
_FEWEST = 20
_SMALL = 0.1  # a change of this share is steady, however surely it is measured
_LARGE = 0.25  # a gap of this share of the larger count is never steady, even if it is chance
_DATED = 0.8  # with fewer list dates than this, rebuilding undercounts the past
# Some of today's homes will be withdrawn. Past ones left no trace, so rebuilt counts seem to rise.
_WITHDRAWALS = 0.4
_MOST_RISE = 2.5  # times. A greater one says that sales are missing from the record
_UNCLEAR = "not clearly changing"


@dataclass(frozen=True, slots=True)
class _Method:
    counted: str
    caution: str
    least_rise: float  # as a share, for supply to be called loosening
    most_confidence: float


_DOWNLOADS = _Method(
    "for sale", "Each count is of the homes that one week's downloads showed for sale.", _SMALL, 0.9
)
_REBUILT = _Method(
    "for sale or under contract",
    "Past counts are rebuilt from list and closing dates, so they miss homes that were withdrawn, "
    "and only a large rise is believed. Weekly downloads give a surer answer.",
    _WITHDRAWALS,
    0.6,
)


def supply_trajectory(evidence: Evidence) -> Finding:
    if not evidence.counts:
        return _unanswered(evidence, "no homes for sale", "No homes for sale are on record.")
    latest = evidence.counts[-1]
    counts = comparable([c for c in evidence.counts if latest.day - c.day <= _LOOK_BACK])
    if capped(counts):
        why = f"The record of homes for sale was cut off at {latest.rows:,}, so supply is unknown."
        return _unanswered(evidence, "capped downloads", why)
    if max(map(len, counts)) < _FEWEST:
        why = (
            f"With {len(latest)} for sale on {day(latest.day)}, homes are too few to show a trend."
        )
        return _unanswered(evidence, "too few homes for sale", why)
    if latest.day - counts[0].day >= _SHORTEST_LOOK:
        return _answer(evidence, counts, _DOWNLOADS)
    if rebuilt := _rebuilt(evidence):
        return _answer(evidence, rebuilt, _REBUILT)
    if latest.day - evidence.counts[0].day >= _SHORTEST_LOOK:
        why = "The counts of homes for sale come from different searches, so they show no trend."
        return _unanswered(evidence, "downloads of different searches", why)
    why = "A trend in supply takes two counts of the homes for sale, at least four weeks apart."
    return _unanswered(evidence, "under four weeks of downloads", why)


def _answer(evidence: Evidence, counts: Sequence[Count], method: _Method) -> Finding:
    before = counts[0]
    after = counts[-1]
    verdict = _verdict(set(before.homes), set(after.homes), method)
    bands = _bands(before, after, method)
    exceptions = [
        f"Among homes priced {band} it is {way}."
        for band, (_, _, way) in bands.items()
        if way in ("tightening", "loosening") and way != verdict
    ]
    lasting, by_price = months_of_supply(evidence)
    has_land = any(home.type == "land" for home in evidence.listings)
    summary = sentences(
        f"Supply is {verdict}: {len(after):,} homes were {method.counted} on {day(after.day)}, "
        f"against {len(before):,} on {day(before.day)}.",
        "Bare land is not counted." if has_land else "",
        *exceptions,
        lasting,
    )
    longest = max(map(len, counts))
    history = [[day(count.day), f"{len(count):,}", bar(len(count), longest)] for count in counts]
    rows = [
        [capitalized(band), f"{was:,}", f"{now:,}", way] for band, (was, now, way) in bands.items()
    ]
    page = blocks(
        section("Which way it is going", summary, table(["On", "Homes", ""], history, text=(0, 2))),
        section("By price", table(["Ask", "Before", "After", "Supply is"], rows, text=(0, 3))),
        by_price,
        section("How far to trust this", method.caution, "Part of any change may be the season."),
    )
    trust = confidence(
        len(before) + len(after), 1000, _stability(counts, verdict), method.most_confidence
    )
    return Finding(summary, page, f"supply is {verdict}", trust)


def _verdict(before: set[str], after: set[str], method: _Method, tries: int = 1) -> str:
    change = len(after) - len(before)
    # Homes that are in both counts add nothing to the noise.
    noise = threshold(tries) * len(before ^ after) ** 0.5
    least = method.least_rise if change > 0 else _SMALL
    if abs(change) > max(noise, least * len(before)):
        return "loosening" if change > 0 else "tightening"
    return "steady" if abs(change) <= _LARGE * max(len(before), len(after)) else _UNCLEAR


def _bands(before: Count, after: Count, method: _Method) -> dict[str, tuple[int, int, str]]:
    """For each band of asks, return its two counts and its verdict."""
    asks = known(np.concatenate([before.asks, after.asks]))
    bands = price_bands(asks) if len(asks) else {}
    found = {}
    for label, band in bands.items():
        was = set(np.array(list(before.homes))[in_band(before.asks, band)])
        now = set(np.array(list(after.homes))[in_band(after.asks, band)])
        found[label] = (len(was), len(now), _verdict(was, now, method, len(bands)))
    return found


def _stability(counts: Sequence[Count], verdict: str) -> float:
    """Score how well the counts in between follow the line from the first to the last."""
    if verdict == _UNCLEAR:
        return 0
    if len(counts) < 4:
        return 0.4
    days = [count.day for count in counts]
    sizes = np.array([len(count) for count in counts])
    line = np.interp(days, [days[0], days[-1]], sizes[[0, -1]])
    return float(1 - np.abs(sizes - line).mean() / sizes.mean() / 0.2)


def _rebuilt(evidence: Evidence) -> list[Count]:
    """Count the homes that were listed and not yet sold, monthly. Empty if it would mislead."""
    latest = evidence.counts[-1]
    pending = [h for h in evidence.listings if h.status == "pending" and h.type != "land"]
    unsold = pending + [home for home in evidence.listings if home.key in latest.homes]
    recent = evidence.closed > latest.day - _LOOK_BACK
    if recent.sum() < _FEWEST or len(pending) < 0.15 * len(latest):
        return []
    look = int(min(_LOOK_BACK, latest.day - evidence.sales.day[0]))
    dated = np.isfinite(evidence.sold_asks.listed)
    sales_are_whole = look >= _SHORTEST_LOOK and latest.day - evidence.closed[-1] <= 7
    dated_share = dated[recent].sum() / (recent.sum() + evidence.undated_sales)
    all_dated = min(dated_share, np.mean([bool(h.listed_on) for h in unsold])) >= _DATED
    if not (sales_are_whole and all_dated and evidence.waits_include_escrow):
        return []

    def count(on: int) -> Count:
        sold_later: list[Home] = evidence.sales.homes[dated & (evidence.closed > on)].tolist()
        homes = {
            home.key: Offered.of(home)
            for home in unsold + sold_later
            if home.listed_on and home.listed_on.toordinal() <= on
        }
        return Count(on, homes)

    counts = [count(latest.day - look * thirds // 3) for thirds in (3, 2, 1, 0)]
    is_credible = len(counts[-1]) <= _MOST_RISE * len(counts[0])
    return counts if is_credible and same_ground(counts[0], counts[-1]) else []


def _unanswered(evidence: Evidence, lacks: str, why: str) -> Finding:
    remedy = (
        "Import the same search for homes for sale every week. "
        "If a download is cut off, split it by area or price and import every part."
    )
    lasting, by_price = months_of_supply(evidence)
    return unanswered(lacks, why, remedy, by_price, sales_volume(evidence), so_far=lasting)
