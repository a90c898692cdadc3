"""What the benchmarks share."""

import csv
import gzip
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from tests.harness import PROGRAM

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
AMES, KING_COUNTY = ROOT / "agents/demo/data/ames.csv.gz", SHARED / "data/king_county_sales.csv.gz"


def rows(path):
    if not path.exists():
        sys.exit(f"This benchmark needs {path}.")
    with gzip.open(path, "rt", newline="") as file:
        return list(csv.DictReader(file))


def report(what, figure, target, met):
    print(f"{what}: {figure} (target {target}){'' if met else '  MISSED'}", flush=True)


def command(root, *words):
    """Seconds and peak megabytes of one whole command."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [*PROGRAM, *map(str, words), "--home", root], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, words
    return time.perf_counter() - began, usage.ru_maxrss / 1024


async def timed(work):
    began = time.perf_counter()
    await work
    return time.perf_counter() - began


async def median(make, cases):
    return statistics.median([await timed(make(case)) for case in cases])
