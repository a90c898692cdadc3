"""Simulated buyers, each with an advisor of their own, for 14 days of real beats: send, dream, scout.

Every home in the data is for sale at its recorded price. The fixed ranking shows each buyer, within their budget, the
homes that buyers like best on average. BUYERS (default 100) and TOWNS narrow the run.
"""

import asyncio
import os
import random
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

from agents.advisor import actions as advisor
from agents.advisor.signals import Signal
from agents.board import catalogue
from agents.clock import Clock
from agents.demo.buyers import ERROR_RATE, LIKED_SHARE, Town
from agents.fleet import registry
from agents.fleet.action import Caller
from agents.fleet.actions import runs
from agents.kinds import open_fleet
from agents.market import actions as market
from tests.benchmarks.measure import AMES, KING_COUNTY, report, rows
from tests.harness import START, World

BUYERS = int(os.environ.get("BUYERS", 100))
FIRST_SEED = 50_000
# Tastes that the simulated buyers do not have, and that the learner was not tuned on.
OTHER_TASTES = (
    lambda home: home.beds or 0,
    lambda home: -home.ask,
    lambda home: home.lat,
    lambda home: -home.lon + (home.baths or 0) / 50,
    lambda home: home.features.get("basement_sqft", 0),
)


@dataclass
class OtherBuyer:
    budget: int
    appeal: object
    bar: float
    seed: int

    def likes(self, home):
        return (self.appeal(home) >= self.bar) != (
            random.Random(f"{self.seed} {home.listing}").random() < ERROR_RATE
        )


def other_buyer(town, homes, seed):
    budget = town.random_buyer(seed).budget
    appeal = OTHER_TASTES[seed % len(OTHER_TASTES)]
    ranked = sorted(appeal(home) for home in homes if home.ask <= budget)
    return OtherBuyer(budget, appeal, ranked[int((1 - LIKED_SHARE) * len(ranked))], seed)


def fixed_rate(town, homes, buyers):
    sample = random.Random(1).sample(homes, min(len(homes), 2000))
    others = [town.random_buyer(seed) for seed in range(60)]
    ranked = sorted(
        sample,
        key=lambda home: (
            -sum(buyer.wants(home) for buyer in others)
            / (1 + sum(b.budget >= home.ask for b in others))
        ),
    )
    return statistics.mean(
        buyer.likes(home)
        for buyer in buyers
        for home in [h for h in ranked if h.ask <= buyer.budget][50:70]
    )


async def measure(name, file, folder):
    async with open_fleet(folder / "home", clock=Clock(START)) as fleet:
        world = World(Caller(fleet, "benchmark"), folder)
        await market.add_market(world.caller, "m")
        await world.load(
            [
                {key: value for key, value in row.items() if key not in ("sale_date", "caveat")}
                for row in rows(file)
            ]
        )
        homes = await catalogue.entries(
            await fleet.board(), (await registry.find(fleet, "m")).id, START.date()
        )
        town = Town(list(homes.values()))
        seeds = range(FIRST_SEED, FIRST_SEED + BUYERS)
        groups = {
            "plain": [town.random_buyer(seed) for seed in seeds],
            "particular": [town.random_buyer(seed, particular=True) for seed in seeds],
            "other": [
                other_buyer(town, homes.values(), seed) for seed in seeds[: max(BUYERS // 5, 5)]
            ],
        }
        buyers = {
            f"{group}-{number}": buyer
            for group, found in groups.items()
            for number, buyer in enumerate(found)
        }
        for agent, buyer in buyers.items():
            await world.advisor(agent, budget=buyer.budget)
        thumbs = {group: [] for group in groups}
        for day in range(1, 15):
            for agent, buyer in buyers.items():
                new = [
                    homes[card["listing"]]
                    for card in (await world.board(agent))["cards"]
                    if not card["reaction"]
                ]
                await advisor.send(
                    world.caller,
                    agent,
                    [Signal("up" if buyer.likes(home) else "down", home.listing) for home in new],
                )
                thumbs[agent.partition("-")[0]] += [buyer.likes(home) for home in new if day >= 11]
            for beat, hours in (("dream", 23), ("scout", 1)) if day < 14 else ():
                world.later(hours=hours)
                assert {
                    run.outcome for run in await runs.run_beat(world.caller, "advisor/*", beat)
                } == {"ok"}
    rates = {group: statistics.mean(found) for group, found in thumbs.items()}
    fixed = fixed_rate(town, list(homes.values()), groups["plain"])
    cards = len(thumbs["plain"]) / BUYERS / 4
    report(
        f"{name}: thumbs-up on days 11–14, {cards:.1f} cards a day",
        f"{rates['plain']:.1%}",
        "80%",
        rates["plain"] >= 0.8,
    )
    gain = 100 * (rates["plain"] - fixed)
    report(f"{name}: above a fixed ranking's {fixed:.1%}", f"{gain:.0f} points", "30", gain >= 30)
    report(
        f"{name}: with an ideal size and disliked areas",
        f"{rates['particular']:.1%}",
        "72%",
        rates["particular"] >= 0.72,
    )
    print(f"{name}: other tastes, {len(groups['other'])} buyers: {rates['other']:.1%}", flush=True)


def main():
    for name, file in (("ames", AMES), ("king-county", KING_COUNTY)):
        if name in os.environ.get("TOWNS", name):
            with tempfile.TemporaryDirectory() as folder:
                asyncio.run(measure(name, file, Path(folder)))


if __name__ == "__main__":
    main()
