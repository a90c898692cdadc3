"""`homes` over 20,000 made-up listings, in a process that is already running, as in a daemon."""

import asyncio
import gc
import random
import statistics
import tempfile
import time
from pathlib import Path

from agents.advisor import actions, browsing
from agents.advisor.browsing import Query
from agents.advisor.household.signals import Signal
from agents.clock import Clock
from agents.fleet.action import Caller
from agents.kinds import open_fleet
from agents.market import actions as market
from tests.benchmarks.measure import report
from tests.fakes import exports
from tests.harness import START, World

LISTINGS = 20_000
FEATURES = ("fenced yard", "new roof", "open kitchen", "split-level", "mountain views", "big deck")
MUSTS = ["ask<=400k", "beds>=3", "hoa<=100"]
QUERIES = {
    "an advisor's three musts, best first": ("a", Query()),
    "the same, the first 50": ("a", Query(limit=50)),
    "with monthly cost and miles, sorted": (
        "a",
        Query(where=["monthly<=2200", "miles:work<=2"], sort="monthly"),
    ),
    "with words in the description": ("a", Query(where=["text~fenced yard"])),
    "the same three criteria, on the market": ("m", Query(where=MUSTS, sort="ask")),
}


def listings():
    dice = random.Random(1)
    for row in exports.for_sale(LISTINGS):
        sentences = [f"You will love the {feature} here." for feature in dice.sample(FEATURES, 2)]
        description = " ".join([*sentences, *["A bright home on a quiet street."] * 12])
        yield row | {"hoa": dice.choice([0, 0, 50, 150, 400]), "description": description}


async def cpu_milliseconds(work):
    began = time.process_time()
    result = await work
    return 1000 * (time.process_time() - began), result


async def main(folder):
    (folder / "scratch").mkdir()
    async with open_fleet(folder / "home", clock=Clock(START)) as fleet:
        world = World(Caller(fleet, "benchmark"), folder / "scratch")
        await market.add_market(world.caller, "m")
        await world.load(list(listings()))
        cold, _ = await cpu_milliseconds(browsing.homes(world.caller, "m", Query(limit=50)))
        print(f"The first call after an import, which reads the catalog: {cold:.0f} ms")
        await world.advisor(must=MUSTS, places="work=38.86,-107.59")
        thumbs = [Signal("up" if n % 3 else "down", f"h{n}") for n in range(1, 61)]
        await actions.send(world.caller, "a", thumbs)
        for name, (agent, query) in QUERIES.items():
            runs = [
                await cpu_milliseconds(browsing.homes(world.caller, agent, query)) for _ in range(7)
            ]
            median = statistics.median(spent for spent, _ in runs)
            _, found = runs[0]
            report(
                f"homes, {name} ({found.total:,} match)",
                f"{median:.0f} ms",
                "100 ms",
                median <= 100,
            )


if __name__ == "__main__":
    gc.set_threshold(50_000, 20, 20)  # as the program sets it
    with tempfile.TemporaryDirectory() as name:
        asyncio.run(main(Path(name)))
