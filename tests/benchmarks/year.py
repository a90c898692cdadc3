"""One advisor for 365 simulated days, in a made-up market where 20 homes are listed a day and each stays for 40."""

import asyncio
import random
import statistics
import tempfile
from pathlib import Path

from agents.advisor import actions as advisor
from agents.advisor.household.signals import Signal
from agents.clock import Clock
from agents.fleet.action import Caller
from agents.kinds import open_fleet
from agents.market import actions as market
from tests.benchmarks.measure import report, timed
from tests.fakes import exports
from tests.harness import START, World

LIVE = "SELECT count(*) AS pages, sum(length(content)) AS size FROM files WHERE shelf NOT NULL AND stage <> 'archived'"


async def measure(folder):
    homes = exports.for_sale(20 * 405)
    dice = random.Random(1)
    dreams = {}
    live = {}
    lots = {home["id"]: home["lot_sqft"] for home in homes}
    async with open_fleet(folder / "home", clock=Clock(START.replace(year=2024))) as fleet:
        world = World(Caller(fleet, "benchmark"), folder)
        await market.add_market(world.caller, "m")
        for day in range(1, 366):
            if day % 7 == 1:
                await world.load(homes[20 * day : 20 * (day + 40)], complete=True)
                await world.advisor()
            new = [
                card["listing"] for card in (await world.board())["cards"] if not card["reaction"]
            ]
            sent = [
                Signal("up" if (lots[key] > 33_000) != (dice.random() < 0.1) else "down", key)
                for key in new
            ]
            await advisor.send(
                world.caller,
                "a",
                [*sent, *[Signal("say", text=f"A thought on day {day}.")] * (day % 7 == 0)],
            )
            await world.beat("a", "react")
            world.later(days=1)
            await world.beat("a", "tend")
            dreams[day] = await timed(world.beat("a", "dream"))
            for beat in ("scout", "brief"):
                await world.beat("a", beat)
            live[day] = (await world.sql("a", LIVE))[0]
    early, late = (
        statistics.median(dreams[day] for day in days) for days in (range(26, 35), range(357, 366))
    )
    report(
        "dream on day 365",
        f"{late:.3f} s, {late / early:.1f}× day 30's {early:.3f} s",
        "2×",
        late <= 2 * early,
    )
    sizes = ", ".join(
        f"day {day}: {live[day]['pages']} pages, {live[day]['size'] / 1000:.0f} kB"
        for day in (30, 120, 240, 365)
    )
    report(
        "live wiki",
        sizes,
        "no longer growing",
        live[365]["size"] <= 1.1 * max(live[day]["size"] for day in range(90, 150)),
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder)))


if __name__ == "__main__":
    main()
