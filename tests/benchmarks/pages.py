"""The household's pages from a real daemon, with 5,000 made-up homes for sale.

The household is two people some weeks in: 150 thumbs, 30 saved homes with notes, and 100 messages.
A page's weight is its HTML, stylesheet, script and icon, uncompressed.
"""

import asyncio
import statistics
import subprocess
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

import psutil

from agents.advisor import actions, inviting
from agents.advisor.household.signals import Signal
from agents.fleet import addresses
from agents.fleet.action import Caller
from agents.fleet.actions import runs
from agents.kinds import open_fleet
from agents.market import actions as market
from tests.benchmarks.measure import report
from tests.console.web.site import Plain
from tests.fakes import exports
from tests.harness import PROGRAM, World, until

HOMES = 5000
REQUESTS = 15
IDLE_PERCENT = 5
PAGES = {
    "Today": "/",
    "A home": "/homes/h7",
    "Browse": "/homes",
    "Browse, filtered and sorted": "/homes?beds=3&words=quiet+street&sort=monthly",
    "Shortlist": "/shortlist",
    "Side by side": "/shortlist/compare",
    "Chat": "/chat",
    "About us": "/about",
    "The market": "/market",
}


def listings():
    for row in exports.for_sale(HOMES):
        photos = [f"https://photos.example/fp/{row['id']:0>32}-{n}.jpg" for n in range(20)]
        description = "A bright home on a quiet street. " * 25
        yield row | {"photos": " ".join(photos), "description": description}


def history(homes):
    for number, home in enumerate(homes[:150]):
        liked = home["year_built"] > 2000
        yield Signal("up" if liked else "down", home["id"], by=("Ana", "Ben")[number % 2])
    for home in homes[:30]:
        yield Signal("save", home["id"], by="Ana")
        yield Signal("note", home["id"], "Good light in the kitchen; ask about the roof.", by="Ben")
    for number in range(100):
        yield Signal("say", text=f"We keep going back and forth on the commute ({number}).")


async def build(world):
    homes = list(listings())
    await market.add_market(world.caller, "m")
    await world.load(exports.sold(1500, until=world.fleet.clock.now().date()))
    await world.load(homes)
    await world.advisor(budget="900k", places="work=38.86,-107.59", prefer=["beds>=3"])
    await actions.send(world.caller, "a", list(history(homes)))
    for agent, beats in (("m", "dream metrics drain"), ("a", "react dream scout brief")):
        for beat in beats.split():
            await world.beat(agent, beat)


async def settle(world):
    async def is_idle():
        found = await runs.runs(world.caller, None, 50)
        return all(run.outcome not in ("queued", "running") for run in found)

    await until(is_idle, 300)


async def measure_pages(world, client, daemon):
    for name, path in PAGES.items():
        page = await client.open(path)
        files = [tag.get("src") or tag["href"] for tag in page.select("script, link")]
        weight = sum([len((await client.get(url)).content) for url in (path, *files)]) / 1000
        # Opening a home starts its briefing, whose cost is not the page's.
        await until(lambda: daemon.cpu_percent(interval=1) < IDLE_PERCENT, 300)
        await settle(world)
        times = []
        before = sum(daemon.cpu_times()[:2])
        for _ in range(REQUESTS):
            began = time.perf_counter()
            await client.get(path)
            times.append(1000 * (time.perf_counter() - began))
        cpu = 1000 * (sum(daemon.cpu_times()[:2]) - before) / REQUESTS
        median = statistics.median(times)
        figure = f"{median:.0f} ms (the daemon's CPU {cpu:.0f} ms), {weight:.0f} kB"
        report(name, figure, "100 ms, 150 kB", median <= 100 and weight < 150)


@asynccontextmanager
async def served():
    """Yield the household's world, and the daemon that serves it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "scratch").mkdir()
        async with open_fleet(folder / "home") as fleet:
            world = World(Caller(fleet, "benchmark"), folder / "scratch")
            await build(world)
            words = [*PROGRAM, "daemon", "--http", "0", "--home", fleet.root]
            with subprocess.Popen(words, stderr=subprocess.DEVNULL) as daemon:
                try:
                    await until(lambda: addresses.listening(fleet), 120)
                    yield world, psutil.Process(daemon.pid)
                finally:
                    daemon.terminate()


async def main():
    async with served() as (world, daemon), Plain(await addresses.listening(world.fleet)) as client:
        welcome = await client.open((await inviting.invite(world.caller, "a", "Ana")).url)
        began = time.perf_counter()
        await client.press(welcome, "button")
        print(f"The daemon's first page: {time.perf_counter() - began:.1f} s", flush=True)
        await measure_pages(world, client, daemon)


if __name__ == "__main__":
    asyncio.run(main())
