"""A seeded housing market whose truth is known, and the downloads that a user would get of it."""

import csv
import math
import random
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property

from agents.board.phrases import area_page
from agents.market.findings import Evidence
from agents.market.homes import Home, Sighting
from tests.fakes.exports import REDFIN

TODAY = date(2026, 6, 1)
AREAS = ("Hill", "Mill", "Dale", "Flats", "Park", "Glen", "Ridge", "Cove")
GARAGE = 0.05  # what a garage space adds. Fireplaces, lot and age add nothing.
SIZE = 0.6  # the elasticity of price to floor area
_WARM_UP = 200  # days of listings before the record starts, so that it starts in a steady state


@dataclass(frozen=True)
class Life:
    """One home's time on the market."""

    home: Home  # with its first ask, and the price that it would fetch
    leaves: date  # by contract or withdrawal
    closes: date | None

    def status(self, day):
        if self.home.listed_on <= day < self.leaves:
            return "for_sale"
        return "pending" if self.closes and self.leaves <= day < self.closes else None


@dataclass(frozen=True)
class Town:
    seed: int = 0
    days: int = 120  # of sales on record
    listings_a_day: float = 5
    trend: float = 0.0  # a year's change in like-for-like prices
    mix: float = 0.0  # a year's change in the size of the homes that are listed
    supply: float = 0.0  # the change in new listings over the last 75 days
    growth: float = 0.0  # a year's change in new listings
    season: float = 0.0  # how far new listings rise above their average in March
    area_prices: dict = field(default_factory=dict)  # by area, the share added to a price
    area_waits: dict = field(default_factory=dict)  # by area, the share added to a wait
    old_core: float = 0.0  # the share added to prices in each area's west, where old homes stand
    overpriced: float = 0.25  # the share that ask 8% too much, and wait twice as long
    withdrawn: float = 0.15
    noise: float = 0.1

    @cached_property
    def lives(self):
        dice = random.Random(self.seed)
        lives = []
        for back in range(self.days + _WARM_UP, -1, -1):
            day = TODAY - timedelta(back)
            moment = dice.expovariate(rate := self._listings_on(day))
            while moment < 1:
                lives.append(self._life(dice, len(lives) + 1, day))
                moment += dice.expovariate(rate)
        return lives

    def _listings_on(self, day):
        back = (TODAY - day).days
        season = 1 + self.season * math.cos(2 * math.pi * (day.timetuple().tm_yday - 75) / 365)
        lately = 1 + self.supply if back < 75 else 1
        return self.listings_a_day * season * lately * (1 + self.growth) ** (-back / 365)

    def _life(self, dice, number, day):
        years = (day - TODAY).days / 365
        place = dice.randrange(len(AREAS))
        area = AREAS[place]
        east = dice.random()
        in_core = east < 0.3
        sqft = round(1900 * (1 + self.mix) ** years * math.exp(dice.gauss(0, 0.3)))
        garage = dice.randrange(3)
        price = 400_000 * (sqft / 1900) ** SIZE * (1 + GARAGE) ** garage * (1 + self.trend) ** years
        price *= (1 + self.area_prices.get(area, 0)) * (1 + self.old_core * in_core)
        price *= math.exp(dice.gauss(0, self.noise))
        greedy = dice.random() < self.overpriced
        usual_wait = 24 * (1 + greedy) * (1 + self.area_waits.get(area, 0))
        leaves = day + timedelta(1 + int(dice.expovariate(1 / usual_wait)))
        closes = leaves + timedelta(dice.randint(25, 45))
        old = dice.random() < (0.7 if in_core else 0.1)
        home = Home(
            f"h{number}",
            f"wiki/listing/h{number}.md",
            f"{number} Elm St",
            area,
            area_page(area),
            "house",
            beds=max(round(sqft / 600 + dice.gauss(0, 0.6)), 1),
            baths=2,
            sqft=sqft,
            lot_sqft=dice.randrange(5000, 15_000),
            year_built=dice.randrange(1900, 1940) if old else dice.randrange(1945, 2020),
            lat=round(38 + 0.02 * place + dice.uniform(0, 0.01), 5),
            lon=round(-78.5 + 0.04 * east, 5),
            features={"garage": garage, "fireplaces": dice.randrange(3)},
            ask=int(round(price * (1.08 if greedy else dice.uniform(0.98, 1.02)), -2)),
            listed_on=day,
            price=int(round(price, -2)),
        )
        return Life(home, leaves, None if dice.random() < self.withdrawn else closes)

    def weeks(self, count=14):
        """The days of so many weekly downloads, oldest first."""
        return [TODAY - timedelta(7 * back) for back in reversed(range(count))]

    def download(self, day=TODAY, *, pending=False, cap=None):
        """The homes on the market that day. A cap keeps the newest."""
        wanted = ("for_sale", "pending") if pending else ("for_sale",)
        homes = [
            replace(life.home, price=None, status=status, seen_on=day)
            for life in self.lives
            if (status := life.status(day)) in wanted
        ]
        return homes[-cap:] if cap else homes

    def sold(self, *, asks=True):
        """The sales on record, with asks and list dates if they are from an MLS."""
        start = TODAY - timedelta(self.days)
        hidden = {} if asks else {"ask": None, "listed_on": None}
        homes = [
            replace(life.home, sold_on=life.closes, **hidden)
            for life in self.lives
            if life.closes and start < life.closes <= TODAY
        ]
        return sorted(homes, key=lambda home: home.sold_on)

    def evidence(self, weeks=1, **options):
        """What a market would hold after importing the sales and so many weekly downloads."""
        return evidence_of(
            self.sold(), [self.download(day, **options) for day in self.weeks(weeks)]
        )


def evidence_of(sales, downloads=()):
    sightings = [
        Sighting(home.key, home.seen_on, home.status, home.ask, home.area)
        for homes in downloads
        for home in homes
    ]
    latest = {home.key: home for home in downloads[-1]} if downloads else {}
    sold = {home.key for home in sales}
    earlier = {home.key: home for homes in downloads[:-1] for home in homes}
    gone = [
        replace(earlier[key], status="unconfirmed") for key in earlier.keys() - sold - {*latest}
    ]
    return Evidence(sales, [*latest.values(), *gone], sightings)


def shuffled(homes, fields, seed):
    """The same homes, with these fields dealt out again together at random."""
    others = random.Random(seed).sample(homes, len(homes))
    return [
        replace(home, **{name: getattr(other, name) for name in fields})
        for home, other in zip(homes, others, strict=True)
    ]


def redated(sales, seed):
    """The same sales on random days of the same span, each after the same wait."""
    dice = random.Random(seed)
    first = min(home.sold_on for home in sales)
    span = (max(home.sold_on for home in sales) - first).days
    moved = []
    for home in sales:
        shift = first + timedelta(dice.randint(0, span)) - home.sold_on
        listed_on = home.listed_on and home.listed_on + shift
        moved.append(replace(home, sold_on=home.sold_on + shift, listed_on=listed_on))
    return moved


def write_redfin(path, homes):
    """Write listings or sales as Redfin does: a sold row has neither its ask nor its list date."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(REDFIN.split(","))
        for home in homes:
            if day := home.sold_on:
                head = ["PAST SALE", f"{day:%B}-{day.day}-{day.year}"]
                standing = ["", "Sold"]
            else:
                head = ["MLS Listing", ""]
                status = "Pending" if home.status == "pending" else "Active"
                standing = [(home.seen_on - home.listed_on).days, status]
            place = ["Single Family Residential", home.title, "Paonia", "CO", "81428"]
            rooms = [home.price or home.ask, home.beds, home.baths, home.area, home.sqft]
            url = f"https://www.redfin.example/CO/Paonia/x/home/{9000 + int(home.key[1:])}"
            rest = [home.lot_sqft, home.year_built, *standing, url, home.lat, home.lon]
            writer.writerow([*head, *place, *rooms, *rest])
    return path
