"""Neighborhoods from the map."""

import random
import re
from collections import Counter
from datetime import date

import pytest

from agents.market import actions as market
from agents.market.intake import places
from agents.market.intake.neighborhoods import Map
from connectors.readers import read_file
from tests.fakes import exports


def without_areas(rows):
    streets = {"Old Town": "Mill St", "Riverside": "RIVER RD", "Hilltop": "Summit Dr Unit 2"}
    return [
        row
        | {"neighborhood": "", "city": "Paonia"}
        | {
            "address": f"{row['id'][1:]}{'0' * (row['id'][0] == 's')} {streets[row['neighborhood']]}"
        }
        | {"lat": row["lat"] + (row["lat"] - 38.86)}
        for row in rows
    ]


async def areas(world):
    return {row["listing"]: row["area"] for row in await world.listings()}


async def test_a_town_with_no_area_names_is_divided_once_and_for_all(world):
    await market.add_market(world.caller, "m")
    await world.load(without_areas(exports.sold(120)), as_of=date(2026, 5, 21))
    first = await areas(world)
    assert {name.partition(" near ")[2].removesuffix(" 2") for name in first.values()} == {
        "Mill St",
        "River Rd",
        "Summit Dr",
    }
    assert "North Paonia near Summit Dr" in first.values()

    await world.load(without_areas(exports.for_sale(9)))
    await world.beat("m", "dream")
    later = await areas(world)
    assert later.items() >= first.items() and set(later.values()) == set(first.values())
    assert {card["area"] for card in (await world.board("m"))["cards"]} <= set(first.values())
    assert "edian price" in await world.page("m", "north-paonia-near-summit-dr")
    assert await world.lint_errors("m") == []


async def test_a_home_takes_the_area_of_those_around_it_whichever_came_first(world):
    await market.add_market(world.caller, "m")
    named = exports.for_sale(20)
    unnamed = named.pop()
    remote = unnamed | {"id": "far", "address": "1 Far Rd", "lat": 39.1}
    await world.load([home | {"neighborhood": ""} for home in (unnamed, remote)])
    assert set((await areas(world)).values()) == {"ZIP 81428"}
    report = await world.load(named)
    found = await areas(world)
    assert (found["h20"], found["far"], report["changed"]) == (
        unnamed["neighborhood"],
        "ZIP 81428",
        0,
    )
    assert unnamed["neighborhood"] in await world.page("m", (await world.listings())[0]["page"])


def mapped(path):
    clues = ("address", "city", "zip", "area", "lat", "lon")
    homes = read_file(path).harvest.listings
    map = Map()
    map.add(
        (home.key, {name: getattr(home, name) for name in clues if getattr(home, name)})
        for home in homes
    )
    return homes, map.fill()


def test_west_george_street_is_in_lake_view(shared):
    homes, given = mapped(shared / "data/exports/redfin_2022_active_chicago.csv")
    assert {given[h.key] for h in homes if "802 W George St" in str(h.address)} == {"Lake View"}


def test_chapel_hill_has_many_neighborhoods_with_names_that_can_be_placed(shared):
    homes, given = mapped(shared / "data/exports/zillow_2025_flat_chapel_hill.csv")
    sizes = Counter(given.values())
    assert 20 <= len(sizes) <= 100 and max(sizes.values()) < len(homes) / 10
    assert len(given) > 0.99 * len(homes)
    assert all(re.fullmatch(r"[\w ]+ near [^,]+", name) for name in sizes)


def test_homes_with_zips_and_no_streets_keep_their_zips_unless_there_is_only_one():
    dice = random.Random(1)

    def given(zips):
        map = Map()
        spots = (
            {"lat": dice.uniform(47, 47.05), "lon": dice.uniform(-122, -121.95)} for _ in range(99)
        )
        map.add((str(n), spot | {"zip": dice.choice(zips)}) for n, spot in enumerate(spots))
        return set(map.fill().values())

    assert given(["98101", "98102", "98103"]) == set()
    assert len(names := given(["98101"])) > 2 and any(
        "of the town center" in name for name in names
    )


@pytest.mark.parametrize("unplaced", ["listing", "sales"])
async def test_comps_come_from_the_zip_where_one_side_has_no_coordinates(world, unplaced):
    def rows(homes, side):
        lacking = ("neighborhood", "lat", "lon") if side == unplaced else ("neighborhood",)
        return [{name: home[name] for name in home if name not in lacking} for home in homes]

    await world.market(sold=0, for_sale=0)
    await world.load(rows(exports.sold(80), "sales"))
    homes = rows(exports.for_sale(40), "listing")
    await world.load([*homes, homes[0] | {"id": "far", "address": "1 Far Rd", "zip": "81416"}])
    areas = await world.sql("m", "SELECT listing FROM homes WHERE map_area NOT NULL")
    assert len(areas) >= 40
    estimates = {
        row["listing"]: row["estimate"]
        for row in await world.sql("m", "SELECT listing, estimate FROM appraisals")
    }
    assert estimates.pop("far") is None
    assert all(estimates.values())
    errors = sorted(abs(estimates[home["id"]] / home["price"] - 1) for home in homes)
    assert errors[20] < 0.15


@pytest.mark.parametrize(("in_reston", "place"), [(1, "Herndon"), (4, "Herndon/Reston")])
def test_a_neighborhood_that_spans_two_towns_names_both(in_reston, place):
    cities = ["Reston"] * in_reston + ["Herndon"] * (10 - in_reston)
    members = [places.Point(38.96, -77.38, f"{n} Elm St", city) for n, city in enumerate(cities)]
    assert places.name(members, members, set()) == f"{place} near Elm St"
