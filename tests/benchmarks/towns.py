"""The towns of the advisor's benchmark, and the simulated buyers who search in them."""

import csv
import gzip
import random
from dataclasses import replace

from agents.board.places import Place
from agents.demo.buyers import Wishes
from tests.benchmarks.measure import AMES, KING_COUNTY, SHARED

EXPORTS = SHARED / "data/exports"
FILES = {
    "ames": AMES,
    "king-county": KING_COUNTY,
    "chicago": EXPORTS / "redfin_2022_active_chicago.csv",
    "san-jose": EXPORTS / "homeharvest_2024_forsale_san_jose_28col.csv",
    "chapel-hill": EXPORTS / "zillow_2025_flat_chapel_hill.csv",
}
# Without these columns every row is a home for sale, and no time goes into estimates.
_SALES = {"sale_date", "caveat", "sold_price", "last_sold_date", "lastSoldPrice", "dateSold"}
COUPLE_SHARE = 0.3


def write_for_sale(town, path):
    """Copy a town's file, with every home in it for sale at its recorded price."""
    opener = gzip.open if FILES[town].suffix == ".gz" else open
    with opener(FILES[town], "rt", newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    with path.open("w", newline="", encoding="utf-8") as file:
        columns = [name for name in rows[0] if name not in _SALES]
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(row | {"homeStatus": "FOR_SALE"} for row in rows)
    return path


def has_fees(town):
    return sum(bool(home.hoa) for home in town.homes) > len(town.homes) / 10


def _open_traits(town):
    """List the traits that most of this town's homes state."""
    stated = {
        "lot": lambda home: home.lot_sqft,
        "age": lambda home: home.year_built,
        "size": lambda home: home.sqft,
        "condition": lambda home: home.features.get("condition"),
    }
    half = len(town.homes) / 2
    traits = [name for name, read in stated.items() if sum(map(bool, map(read, town.homes))) > half]
    return [*traits, "commute", *(["fee"] if has_fees(town) else [])]


def _wishes(town, seed, traits, dice):
    """Nobody wants a higher fee or a longer trip. Any other trait may be wanted either way."""
    signs = {name: 1 if name in ("fee", "commute") else dice.choice((1, -1)) for name in traits}
    site = random.Random(f"work {seed}").choice([home for home in town.homes if home.lat])
    return Wishes(
        town.random_buyer(seed).budget,
        {name: sign * dice.uniform(0.5, 1.5) for name, sign in signs.items()},
        work=Place("work", site.lat, site.lon),
    )


def reasoner(town, seed):
    """Care about three traits. Every other buyer will not trade one of them for another."""
    dice = random.Random(f"reasoner {seed}")
    wishes = _wishes(town, seed, dice.sample(_open_traits(town), 3), dice)
    return town.buyer(replace(wishes, strict=seed % 2 == 1), seed)


def commuter(town, seed):
    """Care about the trip to work and, where there are any, HOA fees."""
    traits = ["commute", *(["fee"] if has_fees(town) else [])]
    return town.buyer(_wishes(town, seed, traits, random.Random(f"commuter {seed}")), seed)


def couple(town, seed):
    """Share a budget, and care about two traits each, none of them the other's."""
    dice = random.Random(f"couple {seed}")
    traits = dice.sample(_open_traits(town), 4)
    people = {}
    for number, name in enumerate(("Ana", "Ben")):
        wishes = _wishes(town, seed, traits[number::2], dice)
        people[name] = town.buyer(replace(wishes, liked_share=COUPLE_SHARE), 2 * seed + number)
    return people
