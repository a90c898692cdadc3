"""What the benchmarks share."""

import csv
import gzip
import os
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from tests.harness import PROGRAM

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
AMES = ROOT / "agents/demo/data/ames.csv.gz"
KING_COUNTY = SHARED / "data/king_county_sales.csv.gz"
_LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""
# For a busy machine, where time on the clock is mostly other programs'. It leaves out disk waits.
IN_PROCESSOR_TIME = os.environ.get("BENCH_CLOCK") == "processor"
clock = time.process_time if IN_PROCESSOR_TIME else time.perf_counter


def rows(path):
    if not path.exists():
        sys.exit(f"This benchmark needs {path}.")
    with gzip.open(path, "rt", newline="") as file:
        return list(csv.DictReader(file))


def disown(brain):
    """Take its agent's id out of a brain, so that it, or its copies, can serve many agents."""
    with closing(sqlite3.connect(brain)) as db, db:
        db.execute("DELETE FROM state WHERE key = 'agent'")


def report(what, figure, target, met):
    print(f"{what}: {figure} (target {target}){'' if met else '  MISSED'}", flush=True)


def command(root, *words):
    """Seconds and peak megabytes of one whole command."""
    # Through a small launcher, because a child's peak memory starts from that of the process that forked it.
    launched = [sys.executable, "-c", _LAUNCHER, *PROGRAM, *map(str, words), "--home", root]
    output = subprocess.run(launched, check=True, stdout=subprocess.PIPE).stdout
    elapsed, processor, kilobytes = map(float, output.split())
    return processor if IN_PROCESSOR_TIME else elapsed, kilobytes / 1024


async def timed(work):
    began = clock()
    await work
    return clock() - began


async def median(make, cases):
    return statistics.median([await timed(make(case)) for case in cases])
