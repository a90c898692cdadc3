"""`homezero backtest` on Ames and King County."""

import tempfile

from tests.benchmarks.measure import AMES, KING_COUNTY, report
from tests.harness import homezero


def main():
    for name, file, most in (("ames", AMES, 0.07), ("king-county", KING_COUNTY, 0.092)):
        with tempfile.TemporaryDirectory() as root:
            homezero(root, "add", f"market/{name}")
            homezero(root, "import", name, file)
            found = homezero(root, "backtest", name)
        error = found["median_error"]
        held = found["range_coverage"]
        report(
            f"{name}, {found['sales']:,} sales: median error",
            f"{error:.1%}",
            f"{most:.1%}",
            error <= most,
        )
        report(f"{name}: the 80% range holds", f"{held:.1%}", "76–84%", 0.76 <= held <= 0.84)


if __name__ == "__main__":
    main()
