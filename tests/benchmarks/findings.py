"""The findings against simulated towns and shuffled real files, on seeds that no test uses."""

import math
import statistics
from datetime import date

from agents.market import findings
from tests.benchmarks.measure import SHARED, report
from tests.fakes import real_files
from tests.fakes.simulator import evidence_of
from tests.fakes.trials import PATTERNS, TRIALS, is_quiet

SEEDS = range(2000, 2050)


def tell(what, results, share):
    right = sum(results)
    report(what, f"{right} of {len(results)}", f"{share:.0%}", right >= share * len(results))


def against_assessments(sales):
    """Points between each month's headline and the change in price over assessed value.

    One assessment covers all of these years, so that ratio is like for like by other means.
    """

    def level(window):
        days = (date.fromisoformat(window.first), date.fromisoformat(window.last))
        sold = [home for home in sales if days[0] <= home.sold_on <= days[1] and home.assessed]
        return statistics.median(math.log(home.price / home.assessed) for home in sold)

    gaps = []
    for month in range(2021 * 12 + 7, 2025 * 12 + 3):
        day = date(month // 12, month % 12 + 1, 27)
        known = [home for home in sales if day.year - 6 < home.sold_on.year and home.sold_on <= day]
        trend = findings.tiles(evidence_of(known), day).trend
        gaps.append(100 * abs(trend.change - math.expm1(level(trend.later) - level(trend.earlier))))
    return gaps


def main():
    for name, (share, trial) in TRIALS.items():
        tell(name, [trial(seed) for seed in SEEDS], share)
    for name in real_files.MARKETS:
        sales, listings = real_files.market(SHARED, name)
        if name == "Chapel Hill":
            gaps = against_assessments(sales)
            print(
                f"{name}: the price headline is a median {statistics.median(gaps):.1f} points from "
                f"assessments, and over 5 in {sum(gap > 5 for gap in gaps)} of {len(gaps)} months"
            )
        for what in PATTERNS:
            quiet = [is_quiet(what, sales, listings, seed) for seed in SEEDS[:20]]
            tell(f"{name}, {what} shuffled, shows no pattern", quiet, 0.9)


if __name__ == "__main__":
    main()
