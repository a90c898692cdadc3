"""Import, dream and search, on King County and on ten copies of it.

The copies have their own ids, and lie a year apart. Imports are whole commands. Dreams and searches are timed in a
process that is already running, as in a daemon.
"""

import asyncio
import json
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from agents.fleet.action import Caller
from agents.fleet.actions import wiki
from agents.kinds import open_fleet
from tests.benchmarks.measure import KING_COUNTY, command, median, report, rows, timed
from tests.fakes import exports
from tests.harness import World


def bare(path):
    """Seconds for a plain sqlite3 script to read the file, and write a row, a page and an FTS5 entry for each sale."""
    began, sales = time.perf_counter(), rows(KING_COUNTY)
    db = sqlite3.connect(path)
    db.execute("PRAGMA journal_mode=WAL")
    db.executescript(
        f"""CREATE TABLE sales({", ".join(sales[0])}, PRIMARY KEY(id)); CREATE TABLE listings({", ".join(sales[0])}, PRIMARY KEY(id));
        CREATE TABLE files(id INTEGER PRIMARY KEY, path UNIQUE, content);
        CREATE VIRTUAL TABLE fts USING fts5(content, content='files', content_rowid='id', tokenize='porter unicode61');"""
    )
    page = (
        "---\ntype: listing\nstage: stub\ngroup: ZIP {zip}\n---\n# {beds}-bed home in ZIP {zip} ({id})\n\n"
        "<!-- facts:home -->\n**Sold** for ${price} on {sale_date}, $200 a sq ft.\n\n- {beds} beds · {baths} baths · "
        "{sqft} sq ft · {lot_sqft} sq ft lot · built {year_built}\n- [[wiki/neighborhood/zip-{zip}|ZIP {zip}]]\n"
        "- Condition {condition}, view rated {view}, floors: {floors}, remodeled {year_remodeled}\n<!-- /facts -->\n"
    )
    with db:
        for table in ("sales", "listings"):
            db.executemany(
                f"INSERT INTO {table} VALUES ({','.join('?' * len(sales[0]))})", (list(s.values()) for s in sales)
            )
        db.executemany("INSERT INTO files(path, content) VALUES (?, ?)", ((s["id"], page.format(**s)) for s in sales))
        db.execute("INSERT INTO fts(fts) VALUES ('rebuild')")
    db.close()
    return time.perf_counter() - began


async def inside(root, scratch):
    dice, sales = random.Random(1), rows(KING_COUNTY)
    homes = [{**sale, "id": f"new-{sale['id']}"} for sale in dice.sample(sales, 100)]
    for home in homes:
        del home["sale_date"]
    async with open_fleet(Path(root)) as fleet:
        world = World(Caller(fleet, "benchmark"), Path(scratch))
        found = {"first": await timed(world.beat("m", "dream")), "changed": []}
        for cut in range(4):
            await world.load([home | {"price": int(float(home["price"])) - 1000 * cut} for home in homes])
            found["changed"].append(await timed(world.beat("m", "dream")))
        found["changed"] = statistics.median(found["changed"][1:])
        found["idle"] = await median(lambda _: world.beat("m", "dream"), range(7))
        queries = [f"{sale['zip']} {sale['year_built']}" for sale in dice.sample(sales, 100)]
        queries += [sale["id"] for sale in dice.sample(sales, 100)]
        found["search"] = await median(lambda text: wiki.search(world.caller, "m", text), queries)
        found["common"] = await median(lambda text: wiki.search(world.caller, "m", text), ["sold"] * 9)
        print(json.dumps(found))


def measure(folder, file):
    (scratch := folder / "scratch").mkdir(parents=True)
    command(folder, "add", "market/m")
    seconds, megabytes = command(folder, "import", "m", file)
    done = subprocess.run([sys.executable, "-m", __spec__.name, folder, scratch], check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout) | {"import": seconds, "memory": megabytes}


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        floor = statistics.median(bare(folder / f"bare{run}.db") for run in range(3))
        one = measure(folder / "one", KING_COUNTY)
        times = one["import"] / floor
        report("import", f"{one['import']:.1f} s, {times:.1f}× the bare script's {floor:.2f} s", "5×", times <= 5)
        report("import memory", f"{one['memory']:.0f} MB", "400 MB", one["memory"] < 400)
        print(f"first dream, which weaves every page: {one['first']:.1f} s")
        report("dream, nothing new", f"{one['idle']:.3f} s", "0.2 s", one["idle"] <= 0.2)
        report("dream, 100 changed listings", f"{one['changed']:.2f} s", "2 s", one["changed"] <= 2)
        report("search", f"{one['search'] * 1000:.1f} ms", "3 ms", one["search"] <= 0.003)
        report("search, a word on every page", f"{one['common'] * 1000:.0f} ms", "60 ms", one["common"] <= 0.06)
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
        print(f"ten times: first dream: {ten['first']:.0f} s")
        for key, what, most in (
            ("import", "import", 12),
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
