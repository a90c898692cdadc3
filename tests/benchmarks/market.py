"""Import, dream and search, on King County and on ten copies of it.

The copies have their own ids, and lie a year apart. Imports are whole commands. Dreams and searches are timed in a
process that is already running, as in a daemon.
"""

import asyncio
import gc
import json
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from agents.fleet.action import Caller
from agents.fleet.actions import wiki
from agents.kinds import open_fleet
from console.cli.main import GC_THRESHOLDS
from tests.benchmarks.measure import KING_COUNTY, clock, command, median, report, rows, timed
from tests.fakes import exports
from tests.harness import World


def bare(imported, path):
    """Seconds for a plain sqlite3 script to write the rows, pages and FTS5 indexes that an import wrote.

    It has them ready in memory, so it parses, merges and renders nothing, and keeps no before-images.
    """
    tables = ("homes", "listings", "sales", "events", "files", "links")
    with closing(sqlite3.connect(imported)) as source:
        data = {table: source.execute(f"SELECT * FROM {table}").fetchall() for table in tables}
        wanted = (*tables, "shelved", "files_fts", "events_fts")
        schema = [
            sql
            for name, sql in source.execute(
                "SELECT tbl_name, sql FROM sqlite_master WHERE type <> 'trigger'"
            )
            if sql and name in wanted
        ]
    began = clock()
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA journal_mode=WAL")
        db.executescript(";".join(schema))
        for table, found in data.items():
            db.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(found[0]))})", found)
        for index in ("files_fts", "events_fts"):
            db.execute(f"INSERT INTO {index}({index}) VALUES ('rebuild')")
    return clock() - began


async def inside(root, scratch):
    gc.set_threshold(*GC_THRESHOLDS)
    dice = random.Random(1)
    sales = rows(KING_COUNTY)
    homes = [{**sale, "id": f"new-{sale['id']}"} for sale in dice.sample(sales, 100)]
    for home in homes:
        del home["sale_date"]
    async with open_fleet(Path(root)) as fleet:
        world = World(Caller(fleet, "benchmark"), Path(scratch))
        found = {"first": await timed(world.beat("m", "dream")), "changed": []}
        for cut in range(4):
            await world.load(
                [home | {"price": int(float(home["price"])) - 1000 * cut} for home in homes]
            )
            found["changed"].append(await timed(world.beat("m", "dream")))
        found["changed"] = statistics.median(found["changed"][1:])
        found["idle"] = await median(lambda _: world.beat("m", "dream"), range(7))
        queries = [f"{sale['zip']} {sale['year_built']}" for sale in dice.sample(sales, 100)]
        queries += [sale["id"] for sale in dice.sample(sales, 100)]
        found["search"] = await median(lambda text: wiki.search(world.caller, "m", text), queries)
        found["common"] = await median(
            lambda text: wiki.search(world.caller, "m", text), ["sold"] * 9
        )
        print(json.dumps(found))


def measure(folder, file, against_bare=False):
    (scratch := folder / "scratch").mkdir(parents=True)
    command(folder, "add", "market/m")
    seconds, megabytes = command(folder, "import", "m", file)
    brain = next(folder.glob("brains/*.db"))
    floor = (
        statistics.median(bare(brain, scratch / f"bare{run}.db") for run in range(3))
        if against_bare
        else None
    )
    done = subprocess.run(
        [sys.executable, "-m", __spec__.name, folder, scratch], check=True, stdout=subprocess.PIPE
    )
    return json.loads(done.stdout) | {"import": seconds, "memory": megabytes, "bare": floor}


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        one = measure(folder / "one", KING_COUNTY, against_bare=True)
        floor = one["bare"]
        times = one["import"] / floor
        report(
            "import",
            f"{one['import']:.1f} s, {times:.1f}× the bare script's {floor:.2f} s",
            "2.2×",
            times <= 2.2,
        )
        report("import memory", f"{one['memory']:.0f} MB", "400 MB", one["memory"] < 400)
        report("first dream", f"{one['first']:.1f} s", "6 s", one["first"] <= 6)
        report("dream, nothing new", f"{one['idle']:.3f} s", "0.2 s", one["idle"] <= 0.2)
        report("dream, 100 changed listings", f"{one['changed']:.2f} s", "2 s", one["changed"] <= 2)
        report("search", f"{one['search'] * 1000:.1f} ms", "3 ms", one["search"] <= 0.003)
        report(
            "search, a word on every page",
            f"{one['common'] * 1000:.0f} ms",
            "60 ms",
            one["common"] <= 0.06,
        )
        for words in (("status",), ("search", "m", "what drives price")):
            seconds = statistics.median(command(folder / "one", *words)[0] for _ in range(7))
            report(f"`{words[0]}` as a command", f"{seconds:.2f} s", "0.3 s", seconds <= 0.3)
        copies = [
            sale
            | {
                "id": f"{sale['id']}-{n}" if n else sale["id"],
                "sale_date": f"{int(sale['sale_date'][:4]) - n}{sale['sale_date'][4:]}",
            }
            for n in range(10)
            for sale in rows(KING_COUNTY)
        ]
        file = exports.write(folder / "ten.csv", copies)
        del copies
        ten = measure(folder / "ten", file)
        report("ten times: import memory", f"{ten['memory']:.0f} MB", "1 GB", ten["memory"] < 1024)
        for key, what, most in (
            ("import", "import", 12),
            ("first", "first dream", 12),
            ("idle", "dream, nothing new", 2),
            ("changed", "dream, 100 changed", 2),
        ):
            report(
                f"ten times: {what}",
                f"{ten[key]:.3f} s, {ten[key] / one[key]:.1f}×",
                f"{most}×",
                ten[key] <= most * one[key],
            )


if __name__ == "__main__":
    asyncio.run(inside(*sys.argv[1:])) if sys.argv[1:] else main()
