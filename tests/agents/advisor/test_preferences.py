"""The preference model, on real Ames homes, against buyers that it knows only by their thumbs."""

import csv
import gzip
import random
import re
from dataclasses import replace
from importlib.resources import files
from statistics import mean

import pytest

from agents.advisor.preferences import TRAITS, Reaction, Space, fit
from agents.board.entry import Entry
from agents.demo.buyers import HOUSEHOLDS, Town, Wishes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(scope="module")
def space():
    def entry(row):
        whole = {name: int(row[name]) for name in ("sqft", "lot_sqft", "year_built")}
        real = {name: float(row[name]) for name in ("beds", "baths", "lat", "lon")}
        features = {
            name: float(row[name]) for name in ("condition", "garage", "floors") if row[name]
        }
        basics = (
            row["id"],
            row["id"],
            "for_sale",
            int(row["price"]),
            row["neighborhood"],
            row["type"],
        )
        return Entry(*basics, **whole, **real, features=features)

    with gzip.open(files("agents.demo") / "data" / "ames.csv.gz", "rt") as lines:
        return Space([entry(row) for row in csv.DictReader(lines)])


@pytest.fixture(scope="module")
def town(space):
    return Town(space.entries)


def search(space, likes, days, *, budget=300_000, seed=0, earlier=()):
    """Five new homes a day."""
    reactions = list(earlier)
    for day in range(days):
        seen = {reaction.entry.listing for reaction in reactions}
        rows = [
            row
            for row, home in enumerate(space.entries)
            if home.ask <= budget and home.listing not in seen
        ]
        picks = fit(space, reactions, {}).pick(rows, 5, explore=0.5, seed=seed * 100 + day)
        reactions += [Reaction(home, likes(home)) for home, _ in picks]
    return reactions


def browse(space, likes, count=80, seed=0):
    return [
        Reaction(home, likes(home)) for home in random.Random(seed).sample(space.entries, count)
    ]


def share(reactions):
    return mean(reaction.liked for reaction in reactions)


def large_lot(home):
    return home.lot_sqft > 10_500


@pytest.mark.parametrize(("particular", "floor"), [(False, 0.75), (True, 0.65)])
def test_thumbs_alone_teach_it_within_two_weeks(space, town, particular, floor):
    # A dozen buyers, so the floors lie two standard errors under what a hundred achieve.
    buyers = [town.random_buyer(seed, particular=particular) for seed in range(12)]
    runs = [
        search(space, buyer.likes, 14, budget=buyer.budget, seed=buyer.seed) for buyer in buyers
    ]
    assert mean(share(run[:5]) for run in runs) < 0.45
    assert mean(share(run[50:]) for run in runs) >= floor


@pytest.mark.parametrize(
    "likes",
    [
        pytest.param(lambda home: home.beds >= 4, id="bedrooms"),
        pytest.param(lambda home: home.ask < 115_000, id="price"),
        pytest.param(lambda home: home.features.get("garage", 0) >= 3, id="garage"),
        pytest.param(lambda home: home.type == "townhouse", id="type"),
        pytest.param(lambda home: home.lon < -93.675, id="side"),
    ],
)
def test_it_learns_other_tastes(space, likes):
    assert mean(map(likes, space.entries)) < 0.25
    assert share(search(space, likes, 10)[35:]) >= 0.8


def test_a_change_of_mind_is_followed(space):
    before = search(space, large_lot, 12)
    after = search(space, lambda home: home.lot_sqft < 7000, 7, earlier=before)
    assert share(after[60:65]) <= 0.2 and share(after[-15:]) >= 0.8
    assert not fit(space, before, {}).lately
    assert fit(space, after, {}).leanings()[0].text.startswith("Prefers smaller lots lately: ")


@pytest.mark.parametrize(
    ("trait", "measure"),
    [
        ("price", lambda home: home.ask),
        ("lot", lambda home: home.lot_sqft),
        ("size", lambda home: home.sqft),
        ("beds", lambda home: home.beds),
        ("baths", lambda home: home.baths),
        ("age", lambda home: -home.year_built),
        ("condition", lambda home: home.features["condition"]),
        ("centre", lambda home: -abs(home.lat - 42.035) - abs(home.lon + 93.642)),
        ("view", lambda home: home.features["view"]),
        ("water", lambda home: home.features["irrigation_rights"]),
        ("garage", lambda home: home.features["garage"]),
    ],
)
def test_a_hint_points_the_documented_way(space, trait, measure):
    extras = (
        {"view": row % 5, "irrigation_rights": row % 2, "garage": row % 4} for row in range(300)
    )
    homes = [
        replace(home, features=home.features | more)
        for home, more in zip(space.entries, extras, strict=False)
    ]
    small = Space(homes)
    less, more = (
        fit(small, [], {trait: hint}).pick(range(300), 5, explore=0, seed=1) for hint in (-1, 1)
    )
    assert max(measure(home) for home, _ in less) < min(measure(home) for home, _ in more)


def test_thumbs_outweigh_a_hint_and_a_hint_is_no_evidence(space):
    taste = fit(space, browse(space, large_lot), {"lot": -1, "age": 1})
    assert all(large_lot(home) for home, _ in taste.pick(range(len(space)), 5, explore=0, seed=1))
    assert [leaning.trait for leaning in taste.leanings()] == ["lot"]


def test_caution_and_light_reactions_move_it_less(space):
    reactions = browse(space, large_lot, 20)
    homes = [replace(space.entries[0], lot_sqft=size) for size in (4000, 25_000)]

    def gap(reactions, caution=1.0):
        small, large = fit(space, reactions, {}, caution=caution).chances(homes)
        return large - small

    assert 0 < gap(reactions, 10) < gap(reactions) < gap(reactions, 0.3)
    assert 0 < gap([replace(reaction, weight=0.2) for reaction in reactions]) < gap(reactions)
    reversed_first = [replace(reaction, liked=not reaction.liked) for reaction in reactions]
    assert gap(reversed_first + reactions + reactions) == gap(reactions)


def test_picks_are_allowed_distinct_ordered_and_repeatable(space):
    taste = fit(space, browse(space, large_lot, 15), {})
    rows = list(range(0, 2000, 3))
    picks = taste.pick(rows + rows, 8, explore=1, seed=4)
    homes, chances = zip(*picks, strict=True)
    assert len({home.listing for home in homes} & {space.entries[row].listing for row in rows}) == 8
    assert list(chances) == sorted(chances, reverse=True) == pytest.approx(taste.chances(homes))
    assert picks == taste.pick(rows, 8, explore=1, seed=4)
    greedy = taste.pick(rows, 8, explore=0, seed=4)
    assert greedy[0][1] == pytest.approx(max(taste.chances([space.entries[row] for row in rows])))
    assert sum(chance for _, chance in greedy) > sum(chances)


def test_first_picks_are_varied_but_not_freakish(space):
    homes = [home for home, _ in fit(space, [], {}).pick(range(len(space)), 5, explore=0.5, seed=2)]
    assert len({home.area for home in homes}) >= 4
    assert max(home.year_built for home in homes) - min(home.year_built for home in homes) > 50
    assert all(60_000 < home.ask < 450_000 for home in homes)


def test_a_leaning_gives_true_counts(space):
    reactions = browse(space, lambda home: home.year_built < 1960)
    reactions[0] = replace(reactions[0], entry=replace(reactions[0].entry, year_built=None))
    [leaning] = fit(space, reactions, {}).leanings()
    words = (
        r"Prefers older homes: (\d+) of (\d+) liked homes were "
        r"built before (\d+), against (\d+) of (\d+) passed over"
    )
    old_liked, liked, year, old_passed, passed = map(
        int, re.fullmatch(words, leaning.text).groups()
    )
    for verdict, old, total in [(True, old_liked, liked), (False, old_passed, passed)]:
        years = [
            reaction.entry.year_built for reaction in reactions[1:] if reaction.liked == verdict
        ]
        assert (old, total) == (sum(built < year for built in years), len(years))
    assert leaning.trait == "age" and 0.8 < leaning.strength <= 1
    assert set(leaning.listings) == {reaction.entry.listing for reaction in reactions[1:]}


def test_an_ideal_size_and_a_disliked_area_are_found_and_explained(space):
    reactions = browse(
        space, lambda home: 1100 < home.sqft < 1700 and home.area != "North Ames", 150
    )
    taste = fit(space, reactions, {})
    found = {leaning.trait: leaning for leaning in taste.leanings()}
    assert re.match(r"Prefers homes of about 1,[345]00 sq ft", found["size"].text)
    assert found["area:North Ames"].text.startswith("Avoids North Ames: 0 of ")
    there = {
        reaction.entry.listing for reaction in reactions if reaction.entry.area == "North Ames"
    }
    assert set(found["area:North Ames"].listings) == there
    fits, misfits = taste.explain(replace(space.entries[0], sqft=1400, area="North Ames"))
    assert any(reason.text.startswith("1,400 sq ft, close to") for reason in fits)
    assert "in North Ames" in [reason.text for reason in misfits]
    assert taste.explain(replace(space.entries[0], sqft=3000))[1][0].text.startswith(
        "3,000 sq ft, well over"
    )


def test_random_thumbs_seldom_show_a_leaning(space):
    dice = random.Random(7)
    tastes = [
        fit(space, browse(space, lambda home: dice.random() < 0.5, 40, seed), {})
        for seed in range(20)
    ]
    assert sum(bool(taste.leanings()) for taste in tastes) <= 2
    assert fit(space, browse(space, lambda home: True), {}).leanings() == []


def test_reasons_are_true_of_the_home(space):
    taste = fit(space, browse(space, large_lot), {})
    home = space.entries[0]
    assert (
        taste.explain(replace(home, lot_sqft=87_120))[0][0].text
        == "a lot of 2 acres, larger than most"
    )
    assert (
        taste.explain(replace(home, lot_sqft=3000))[1][0].text
        == "a lot of 3,000 sq ft, smaller than most"
    )
    assert "lot" not in [
        reason.trait for side in taste.explain(replace(home, lot_sqft=None)) for reason in side
    ]
    assert fit(space, [], {}).explain(home) == ([], [])


def test_doubt_falls_with_answers_and_with_thumbs(space):
    assert fit(space, [], {}).doubt("lot") == pytest.approx(1)
    assert all(fit(space, [], {"lot": hint}).doubt("lot") < 0.7 for hint in (-1, 0, 1))
    taste = fit(space, browse(space, large_lot), {})
    assert taste.doubt("lot") < 0.2 < taste.doubt("age")
    assert taste.doubt("view") == 0  # Ames records none, so no answer could change a ranking


def test_mistakes_are_named(space):
    with pytest.raises(ValueError, match="no trait 'moat'"):
        fit(space, [], {"moat": 1})
    with pytest.raises(ValueError, match="above zero"):
        fit(space, [], {}, caution=0)


@pytest.mark.parametrize("size", [0, 1, 2, 30])
def test_tiny_catalogues_bare_homes_and_homes_that_have_left(space, size):
    bare = [
        Entry("bare", "", "for_sale"),
        Entry("zeros", "", "for_sale", 0, "", "other", 0, 0, 0, 0, 0, 0, 0),
    ]
    tiny = Space([*bare, *space.entries][:size])
    taste = fit(tiny, [*browse(space, large_lot, 30), Reaction(bare[0], True)], {"water": 1})
    assert len(taste.pick(range(size), 5, explore=0.5, seed=0)) == min(size, 5)
    assert all(0 < chance < 1 for chance in taste.chances([*bare, space.entries[9]]))
    assert all(0 <= taste.doubt(trait) <= 1 for trait in TRAITS)
    assert (taste.explain(bare[0]), taste.chances([])) == (([], []), [])
    assert ("lot" in [leaning.trait for leaning in taste.leanings()]) == (size == 30)


def test_a_simulated_buyer_wants_the_top_of_what_it_can_afford_and_errs_one_time_in_ten(
    space, town
):
    buyer = town.random_buyer(3, particular=True)
    assert buyer == town.random_buyer(3, particular=True) != town.random_buyer(4, particular=True)
    homes = [home for home in space.entries if home.ask <= buyer.budget]
    assert mean(map(buyer.wants, homes)) == pytest.approx(0.15, abs=0.005)
    assert mean(buyer.likes(home) != buyer.wants(home) for home in homes) == pytest.approx(
        0.1, abs=0.025
    )
    assert not any(map(town.buyer(Wishes(1, {"lot": 1})).wants, homes[:50]))


def test_the_demos_households_want_different_homes(space, town):
    wanted = [
        {home.listing for home in space.entries[:600] if buyer.wants(home)}
        for buyer in map(town.buyer, HOUSEHOLDS.values())
    ]
    assert min(map(len, wanted)) > 20
    assert len(set().union(*wanted)) > 0.9 * sum(map(len, wanted))
