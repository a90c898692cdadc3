"""`homezero backtest` on real files, and the likely price on halves of Boca Raton's sales."""

import statistics
import tempfile

from tests.agents.market.test_real_prices import boca_halves, likely_accuracy
from tests.benchmarks.measure import AMES, KING_COUNTY, SHARED, report
from tests.harness import homezero

EXPORTS = SHARED / "data/exports"
# Each file, with the most error that it should have, where there is a target.
FILES = (
    ("Redfin, Virginia", EXPORTS / "redfin_2020_sold_virginia.csv", None),
    ("Redfin, South Bay", EXPORTS / "redfin_2018_sold_south_bay.csv", None),
    ("Redfin, Milwaukee", EXPORTS / "redfin_sold_milwaukee_multifamily.csv", None),
    ("Zillow, Chapel Hill", EXPORTS / "zillow_2025_flat_chapel_hill.csv", None),
    ("MLS, Las Vegas", EXPORTS / "mls_2026_sold_vegas.csv", None),
    ("Ames", AMES, 0.07),
    ("King County", KING_COUNTY, 0.092),
)


def main():
    for name, file, most in FILES:
        with tempfile.TemporaryDirectory() as root:
            homezero(root, "add", "market/m")
            homezero(root, "import", "m", file)
            found = homezero(root, "backtest", "m")
        error = found["median_error"]
        held = found["range_coverage"]
        what = f"{name}, {found['sales']:,} sales and {found['declined']} declined"
        if most is None:
            print(f"{what}: median error {error:.1%}; the 80% range holds {held:.1%}", flush=True)
            continue
        report(f"{what}, median error", f"{error:.1%}", f"{most:.1%}", error <= most)
        report(f"{name}: the 80% range holds", f"{held:.1%}", "76–84%", 0.76 <= held <= 0.84)

    halves = [likely_accuracy(*boca_halves(SHARED, seed)) for seed in range(100, 120)]
    errors = [error for error, _ in halves]
    held = statistics.mean(held for _, held in halves)
    figure = (
        f"{statistics.mean(errors):.1%}, at worst {max(errors):.1%}; its range holds {held:.1%}"
    )
    report("Boca Raton, 20 halves: the likely price's error", figure, "2.8%", max(errors) <= 0.028)


if __name__ == "__main__":
    main()
