"""Simulated buyers, each with an advisor of their own, who react to its five cards a day.

By default they go through the real beats: send, dream, scout. BEATS=0 drives the learner alone,
which is far cheaper. TOWNS narrows the run, and BUYERS sets the households in each row, as in
BUYERS=reasons=16,couples=4. A row that it does not name is left out. To tune, set FIRST_SEED=0.
"""

import asyncio
import math
import os
import random
import statistics
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from agents.advisor import actions as advisor
from agents.advisor import new_cards, preferences
from agents.advisor.household.signals import Signal
from agents.board import catalogue
from agents.board.criteria import Criterion
from agents.board.fields import Viewpoint
from agents.clock import Clock
from agents.demo.buyers import Town
from agents.fleet import registry
from agents.fleet.action import Caller
from agents.fleet.actions import runs
from agents.kinds import open_fleet
from agents.market import actions as market
from tests.benchmarks import towns
from tests.benchmarks.measure import report
from tests.harness import START, World

BUYERS = os.environ.get("BUYERS", "reasons=16,thumbs=6,commuters=3,couples=6")
DAYS = 14
FIRST_SEED = int(os.environ.get("FIRST_SEED", 50_000))  # the learner was tuned on seeds below 100
# Thumbs alone, on days 11–14, as the first release measured it with 100 buyers.
FIRST_RELEASE = {"ames": 0.85, "king-county": 0.876}
LEARNED_AS = {"commute": "miles:work", "fee": "hoa"}


@dataclass
class Search:
    """One household's run. Each day holds, for each card, whether everyone liked it."""

    name: str
    people: dict
    gives_reasons: bool = False
    gives_names: bool = True
    length: int = DAYS
    days: list = field(default_factory=list)
    remaining: list = field(default_factory=list)  # each morning, unseen homes that suit everyone
    fees: list = field(default_factory=list)  # each day, the HOA fee of each card
    beliefs: set = field(default_factory=set)  # the fields believed to matter, at the end

    @property
    def wishes(self):
        return next(iter(self.people.values())).wishes

    def thumbs(self, home):
        """Who goes first varies, which matters where only the last thumb stands."""
        people = list(self.people.items())
        random.Random(f"{self.name} {home.listing}").shuffle(people)
        for person, buyer in people:
            by = person if self.gives_names else None
            if buyer.likes(home):
                yield Signal("up", home.listing, by=by)
            else:
                reasons = (buyer.reason(home),) if self.gives_reasons else ()
                yield Signal("down", home.listing, by=by, reasons=reasons)


class Beats:
    """Real advisors."""

    def __init__(self, world, homes):
        self.world = world
        self.homes = homes

    async def new_cards(self, search):
        if search.days:
            for beat in ("dream", "scout"):
                (run,) = await runs.run_beat(self.world.caller, search.name, beat)
                assert run.outcome == "ok", run.summary
        else:
            work = search.wishes.work
            places = [f"work={work.lat},{work.lon}"] if work else []
            await self.world.advisor(search.name, budget=search.wishes.budget, places=places)
        board = await advisor.advisor_board(self.world.caller, search.name)
        search.beliefs = {belief.key for belief in board.beliefs}
        return [self.homes[card.listing] for card in board.cards if not card.reaction]

    async def send(self, search, thumbs):
        await advisor.send(self.world.caller, search.name, thumbs)

    def next_day(self):
        self.world.later(days=1)


class LearnerAlone:
    """The same fitting and picking as the scout's, with no brain, and always five cards."""

    def __init__(self, homes):
        self.homes = homes
        self.space = preferences.Space(list(homes.values()))
        self.asks = np.array([home.ask or np.inf for home in self.space.entries])
        self.reactions = {}

    async def new_cards(self, search):
        reactions = self.reactions.setdefault(search.name, [])
        budget = search.wishes.budget
        allowed = self.asks <= budget
        allowed[[self.space.rows[each.entry.listing] for each in reactions]] = False
        viewpoint = Viewpoint(START.date(), tuple(filter(None, [search.wishes.work])))
        stated = preferences.Stated([Criterion("ask", "<=", budget)])
        taste = preferences.fit(self.space, reactions, viewpoint, stated)
        seed = random.Random(f"{search.name} {len(reactions)}").getrandbits(32)
        picks = taste.pick(np.flatnonzero(allowed), new_cards.MOST, explore=0.5, seed=seed)
        return [home for home, _ in picks]

    async def send(self, search, thumbs):
        for thumb in thumbs:
            reasons = dict.fromkeys(thumb.reasons, 0)
            home = self.homes[thumb.listing]
            reaction = preferences.Reaction(home, thumb.type == "up", thumb.by or "", reasons)
            self.reactions[search.name].append(reaction)

    def next_day(self):
        pass


async def play(advisors, town, searches):
    suitable = {}
    for search in searches:
        wanted = np.all([buyer.wanted(town.homes) for buyer in search.people.values()], axis=0)
        suitable[search.name] = {town.homes[row].listing for row in np.flatnonzero(wanted)}
    for day in range(DAYS):
        for search in (search for search in searches if day < search.length):
            search.remaining.append(len(suitable[search.name]))
            homes = await advisors.new_cards(search)
            suitable[search.name] -= {home.listing for home in homes}
            await advisors.send(search, [thumb for home in homes for thumb in search.thumbs(home)])
            search.fees.append([home.hoa or 0 for home in homes])
            buyers = search.people.values()
            search.days.append([all(buyer.likes(home) for buyer in buyers) for home in homes])
        advisors.next_day()


def rate(searches, first, last, *, while_homes_remain=False):
    """Give the share of cards liked on these days, and say what it rests on."""
    by_search = [
        [
            liked
            for day in range(first - 1, last)
            if search.remaining[day] >= new_cards.MOST or not while_homes_remain
            for liked in search.days[day]
        ]
        for search in searches
    ]
    counted = [thumbs for thumbs in by_search if thumbs]
    if not counted:
        return math.nan, "no household had five such homes left"
    share = statistics.mean(liked for thumbs in counted for liked in thumbs)
    error = np.std([statistics.mean(thumbs) for thumbs in counted]) / len(counted) ** 0.5
    basis = f"{len(counted)} households, {sum(map(len, counted))} cards"
    return share, f"{share:.1%} ± {100 * error:.0f} ({basis})"


def searches_of(row, town, seed):
    name = f"{row}-{seed}"
    if row == "couples":
        people = towns.couple(town, seed)
        return [Search(name, people), Search(f"{name}-as-one", people, gives_names=False)]
    if row == "reasons":
        return [Search(name, {None: towns.reasoner(town, seed)}, gives_reasons=True, length=3)]
    if row == "commuters":
        return [Search(name, {None: towns.commuter(town, seed)})]
    return [Search(name, {None: town.random_buyer(seed, particular=row == "particular")})]


def show(town, row, searches):
    title = f"{town}: {row}"
    if row == "reasons":
        share, text = rate(searches, 3, 3, while_homes_remain=True)
        report(f"{title}, day 3", text, "70%", share >= 0.7)
    elif row == "couples":
        share, text = rate(searches[::2], 5, DAYS, while_homes_remain=True)
        baseline, as_one = rate(searches[1::2], 5, DAYS, while_homes_remain=True)
        gain = 100 * (share - baseline)
        what = f"{title}, days 5–14, liked by both {text}; as one person {as_one}"
        report(what, f"{gain:.0f} points", "15", gain >= 15)
    else:
        share, text = rate(searches, 11, DAYS)
        if row == "thumbs" and (before := FIRST_RELEASE.get(town)):
            report(f"{title}, days 11–14", text, f"{before:.1%}", share >= before)
        else:
            print(f"{title}, days 11–14: {text}")
        text = rate(searches, 5, DAYS, while_homes_remain=True)[1]
        print(f"{title}, days 5–14, while homes that suit them remain: {text}", flush=True)
    if row == "commuters" and "fee" in searches[0].wishes.weights:
        first = statistics.mean(fee for search in searches for fee in search.fees[0])
        later = statistics.mean(
            fee for search in searches for day in search.fees[4:] for fee in day
        )
        print(f"{title}: cards' mean HOA fee is ${first:.0f} on day 1, ${later:.0f} on days 5–14")
    if row == "commuters" and any(search.beliefs for search in searches):
        for trait in searches[0].wishes.weights:
            learned = sum(LEARNED_AS[trait] in search.beliefs for search in searches)
            print(f"{title}: {LEARNED_AS[trait]} is a belief of {learned} of {len(searches)}")


async def measure(name, folder):
    async with open_fleet(folder / "home", clock=Clock(START)) as fleet:
        world = World(Caller(fleet, "benchmark"), folder)
        await market.add_market(world.caller, "m")
        file = towns.write_for_sale(name, folder / "homes.csv")
        await market.import_files(world.caller, "m", [file], as_of=START.date())
        market_id = (await registry.find(fleet, "m")).id
        listed = await catalogue.entries(await fleet.board(), market_id, START.date())
        homes = {key: listed[key] for key in sorted(listed) if listed[key].status == "for_sale"}
        town = Town(list(homes.values()))
        alone = os.environ.get("BEATS") == "0"
        advisors = LearnerAlone(homes) if alone else Beats(world, homes)
        rows = {}
        for row, _, buyers in (part.partition("=") for part in BUYERS.split(",")):
            seeds = range(FIRST_SEED, FIRST_SEED + int(buyers))
            rows[row] = [search for seed in seeds for search in searches_of(row, town, seed)]
        await play(advisors, town, [search for searches in rows.values() for search in searches])
    for row, searches in rows.items():
        show(name, row, searches)


def main():
    for name in towns.FILES:
        if name in os.environ.get("TOWNS", name):
            with tempfile.TemporaryDirectory() as folder:
                asyncio.run(measure(name, Path(folder)))


if __name__ == "__main__":
    main()
