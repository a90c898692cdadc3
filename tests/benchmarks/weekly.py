"""Weekly downloads of a made-up town: what a year of them stores, and what one of them costs.

Each week's file has every home for sale, and those that sold that week. A tick follows it.
"""

import asyncio
import gc
import random
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from agents.clock import Clock
from agents.fleet.action import Caller
from agents.fleet.actions import runs
from agents.kinds import open_fleet
from agents.market import actions as market
from console.cli.main import GC_THRESHOLDS
from tests.benchmarks.measure import report
from tests.fakes import exports
from tests.harness import World

FIRST_DAY = datetime(2025, 6, 2, 13, tzinfo=UTC)
WORDS = Path(__file__).parents[2].joinpath("LICENSE").read_text().lower().split()


class Town:
    """Each week some homes sell, and some cut their ask.

    Its rows have what a Redfin download does. `described` adds 120 words and five photos to each.
    """

    def __init__(self, for_sale, described=True):
        self.described = described
        self.dice = random.Random(1)
        self.unlisted = exports.homes(100_000, seed=2)
        self.day = FIRST_DAY.date()
        self.homes = [self.list_one(self.dice.randrange(90)) for _ in range(for_sale)]

    def list_one(self, days_ago):
        home = next(self.unlisted) | {"status": "active", "listed": self.day - timedelta(days_ago)}
        home["url"] = (
            f"https://homes.example/CO/Paonia/{home['address'].replace(' ', '-')}/{home['id']}"
        )
        if self.described:
            names = (f"{self.dice.getrandbits(128):x}" for _ in range(5))
            home["photos"] = ", ".join(f"https://photos.example/{name}.jpg" for name in names)
            home["description"] = " ".join(self.dice.choices(WORDS, k=120))
        return home

    def week(self, sold, cuts):
        """Move on a week, and give the rows of its sales."""
        self.day += timedelta(7)
        sales = []
        for _ in range(sold):
            home = self.homes.pop(self.dice.randrange(len(self.homes)))
            price = int(round(home["price"] * self.dice.uniform(0.95, 1.02), -2))
            day = self.day - timedelta(self.dice.randrange(7))
            sales.append(home | {"status": "sold", "price": price, "sale_date": day})
        for home in self.dice.sample(self.homes, cuts):
            home["price"] -= 5000
        self.homes += [self.list_one(self.dice.randrange(7)) for _ in range(sold)]
        return sales

    def rows(self, sales=()):
        rows = [home | {"dom": (self.day - home["listed"]).days} for home in self.homes]
        return [{k: v for k, v in row.items() if k != "listed"} for row in (*rows, *sales)]


@asynccontextmanager
async def opened(folder, day):
    (folder / "scratch").mkdir(parents=True, exist_ok=True)
    clock = Clock(datetime.combine(day, FIRST_DAY.timetz()))
    async with open_fleet(folder / "home", clock=clock) as fleet:
        yield World(Caller(fleet, "benchmark"), folder / "scratch")


def megabytes(folder):
    return sum(path.stat().st_size for path in (folder / "home").rglob("*") if path.is_file()) / 1e6


async def year(folder, weeks=52, described=False):
    """500 homes for sale, 40 of them new each week, with 500 earlier sales to estimate them by."""
    town = Town(500, described)
    async with opened(folder, town.day) as world:
        await market.add_market(world.caller, "m")
        await world.load(exports.sold(500, until=town.day))
        await world.load(town.rows())
    for week in range(1, weeks + 1):
        rows = town.rows(town.week(sold=40, cuts=25))
        async with opened(folder, town.day) as world:
            await world.load(rows)
            await runs.tick(world.caller)
        if week % 13 == 0:
            print(f"week {week}: {megabytes(folder):.1f} MB", flush=True)
    size = megabytes(folder)
    what = f"the home folder after {weeks} weeks{', with descriptions' if described else ''}"
    report(what, f"{size:.1f} MB", "35 MB", size < 35)


async def described_year(folder):
    await year(folder, described=True)


async def unchanged(folder):
    town = Town(500)
    sizes = []
    for _ in range(11):
        async with opened(folder, town.day) as world:
            if not sizes:
                await market.add_market(world.caller, "m")
            await world.load(town.rows())
        sizes.append(megabytes(folder))
        town.week(sold=0, cuts=0)
    each = (sizes[-1] - sizes[0]) * 1e6 / (10 * 500)
    report("seeing a home unchanged", f"{each:.0f} bytes", "300 bytes", each <= 300)


async def processor_seconds(world, rows):
    path = exports.write(world.scratch / "week.csv", rows)
    began = time.process_time()
    await market.import_files(world.caller, "m", [path])
    await runs.tick(world.caller)
    return time.process_time() - began


async def reimport(folder):
    """3,500 homes: 2,000 that sold in the last year, and 1,500 for sale. Then 5% of the rows change."""
    town = Town(1500)
    sales = [row | {"status": "sold"} for row in exports.sold(2000, until=town.day)]
    async with opened(folder, town.day - timedelta(1)) as world:
        await market.add_market(world.caller, "m")
        world.later(days=1)
        first = await processor_seconds(world, town.rows(sales))
        for what, sold, cuts in (("175 asks cut", 0, 175), ("50 sold, 50 new, 75 cut", 50, 75)):
            sales += town.week(sold, cuts)
            world.later(days=7)
            again = await processor_seconds(world, town.rows(sales))
            figure = (
                f"{again:.1f} s of processor time, {again / first:.2f} of the first's {first:.1f} s"
            )
            report(f"a re-import and a tick, {what}", figure, "0.33", again * 3 <= first)


async def main(names):
    gc.set_threshold(*GC_THRESHOLDS)  # as in a command
    for part in (reimport, unchanged, year, described_year):
        if not names or part.__name__ in names:
            with tempfile.TemporaryDirectory() as name:
                await part(Path(name))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
