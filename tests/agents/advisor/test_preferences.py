"""The preference model, on real Ames homes, against buyers that it knows only by their thumbs."""

import csv
import gzip
import random
import re
from dataclasses import replace
from datetime import date
from importlib.resources import files
from statistics import mean

import pytest

from agents.advisor import preferences
from agents.advisor.preferences import Reaction, Space, Stated
from agents.board.criteria import parse
from agents.board.entry import Entry
from agents.board.fields import FIELDS, Viewpoint
from agents.board.places import Place, miles
from agents.demo.buyers import Town, Wishes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
WORK = Place("work", 42.0251, -93.6131)


def fit(space, reactions, hints=None, *, criteria=(), places=(), **options):
    viewpoint = Viewpoint(date(2026, 6, 1), places)
    return preferences.fit(space, reactions, viewpoint, Stated(criteria, hints or {}), **options)


def best(taste, count=5):
    return [home for home, _ in taste.pick(range(len(taste.space)), count, explore=0, seed=1)]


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
    homes = random.Random(seed).sample(space.entries, count)
    return [Reaction(home, likes(home), event=event) for event, home in enumerate(homes)]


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


@pytest.mark.parametrize("seed", [23, 40])  # which a test of the evidence alone gets wrong
def test_running_out_of_good_homes_is_no_change_of_mind(space, seed):
    small = Space(random.Random(seed).sample(list(space.entries), 200))
    buyer = Town(small.entries).random_buyer(seed)
    reactions = search(small, buyer.likes, 14, budget=buyer.budget, seed=seed)
    assert len(fit(small, reactions).reactions) == len(reactions)


def test_a_change_of_mind_is_followed(space):
    before = search(space, large_lot, 12)
    after = search(space, lambda home: home.lot_sqft < 7000, 7, earlier=before)
    assert share(after[60:65]) <= 0.2 and share(after[-15:]) >= 0.8
    assert "lately" not in fit(space, before, {}).leanings()[0].text
    assert fit(space, after, {}).leanings()[0].text.startswith("Prefers smaller lots: lately, ")


@pytest.mark.parametrize(
    ("trait", "measure"),
    [
        ("ask", lambda home: home.ask),
        ("acres", lambda home: home.lot_sqft),
        ("sqft", lambda home: home.sqft),
        ("beds", lambda home: home.beds),
        ("baths", lambda home: home.baths),
        ("year_built", lambda home: home.year_built),
        ("condition", lambda home: home.features["condition"]),
        ("miles:work", lambda home: miles(home, WORK)),
        ("view", lambda home: home.features["view"]),
        ("irrigation_rights", lambda home: home.features["irrigation_rights"]),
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
        fit(small, [], {trait: hint}, places=(WORK,)).pick(range(300), 5, explore=0, seed=1)
        for hint in (-1, 1)
    )
    assert max(measure(home) for home, _ in less) < min(measure(home) for home, _ in more)


def test_thumbs_outweigh_a_hint_and_a_hint_is_no_evidence(space):
    taste = fit(space, browse(space, large_lot), {"acres": -1, "year_built": -1})
    assert all(large_lot(home) for home, _ in taste.pick(range(len(space)), 5, explore=0, seed=1))
    assert [leaning.trait for leaning in taste.leanings()] == ["acres"]


def test_caution_moves_it_less_and_only_the_latest_thumb_counts(space):
    reactions = browse(space, large_lot, 20)
    homes = [replace(space.entries[0], lot_sqft=size) for size in (4000, 25_000)]

    def gap(reactions, caution=1.0):
        small, large = fit(space, reactions, {}, caution=caution).chances(homes)
        return large - small

    assert 0 < gap(reactions, 10) < gap(reactions) < gap(reactions, 0.3)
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
    leaning = fit(space, reactions, {}).leanings()[0]
    words = (
        r"Prefers older homes: (\d+) of (\d+) liked homes fit that "
        r"\(built in (\d+) or earlier\), against (\d+) of (\d+) passed over"
    )
    old_liked, liked, year, old_passed, passed = map(
        int, re.fullmatch(words, leaning.text).groups()
    )
    for verdict, old, total in [(True, old_liked, liked), (False, old_passed, passed)]:
        years = [
            reaction.entry.year_built for reaction in reactions[1:] if reaction.liked == verdict
        ]
        assert (old, total) == (sum(built <= year for built in years), len(years))
    assert leaning.trait == "year_built" and 0.8 < leaning.strength <= 1
    assert set(leaning.events) <= set(range(1, 80)) and len(leaning.events) > 75


def test_an_ideal_size_and_a_disliked_area_are_found_and_explained(space):
    reactions = browse(
        space, lambda home: 1100 < home.sqft < 1700 and home.area != "North Ames", 150
    )
    taste = fit(space, reactions, {})
    found = {leaning.trait: leaning for leaning in taste.leanings()}
    assert re.match(r"Prefers homes of about 1,[345]00 sq ft", found["sqft"].text)
    assert found["area:North Ames"].text.startswith("Avoids North Ames: 0 of ")
    there = {reaction.event for reaction in reactions if reaction.entry.area == "North Ames"}
    assert set(found["area:North Ames"].events) == there
    fits, misfits = taste.explain(replace(space.entries[0], sqft=1400, area="North Ames"))
    assert any(reason.text.startswith("1,400 sq ft: you prefer homes of about") for reason in fits)
    assert "In North Ames: you avoid North Ames" in [reason.text for reason in misfits]
    assert taste.explain(replace(space.entries[0], sqft=3000))[1][0].text.startswith(
        "3,000 sq ft: you prefer homes of about"
    )


def test_random_thumbs_seldom_show_a_leaning(space):
    dice = random.Random(7)
    tastes = [
        fit(space, browse(space, lambda home: dice.random() < 0.5, 40, seed), {})
        for seed in range(20)
    ]
    assert sum(any(each.is_sure for each in taste.leanings()) for taste in tastes) <= 2
    assert fit(space, browse(space, lambda home: True), {}).leanings() == []


def test_reasons_are_true_of_the_home(space):
    taste = fit(space, browse(space, large_lot), {})
    home = space.entries[0]
    assert (
        taste.explain(replace(home, lot_sqft=87_120))[0][0].text
        == "2 acres: you prefer larger lots"
    )
    assert (
        taste.explain(replace(home, lot_sqft=3000))[1][0].text
        == "0.07 acres: you prefer larger lots"
    )
    assert "acres" not in [
        reason.trait for side in taste.explain(replace(home, lot_sqft=None)) for reason in side
    ]
    assert fit(space, [], {"acres": 1}).explain(replace(home, lot_sqft=87_120)) == ([], [])


def test_doubt_falls_with_answers_and_with_thumbs(space):
    assert fit(space, [], {}).doubt("acres") == pytest.approx(1)
    assert all(fit(space, [], {"acres": hint}).doubt("acres") < 0.7 for hint in (-1, 0, 1))
    taste = fit(space, browse(space, large_lot), {})
    assert taste.doubt("acres") < 0.2 < taste.doubt("year_built")
    assert taste.doubt("view") == 0  # Ames records none, so no answer could change a ranking


@pytest.mark.parametrize("size", [0, 1, 2, 30])
def test_tiny_catalogues_bare_homes_and_homes_that_have_left(space, size):
    bare = [
        Entry("bare", "", "for_sale"),
        Entry("zeros", "", "for_sale", 0, "", "other", 0, 0, 0, 0, 0, 0, 0),
    ]
    tiny = Space([*bare, *space.entries][:size])
    taste = fit(tiny, [*browse(space, large_lot, 30), Reaction(bare[0], True)], {"waterfront": 1})
    assert len(taste.pick(range(size), 5, explore=0.5, seed=0)) == min(size, 5)
    assert all(0 < chance < 1 for chance in taste.chances([*bare, space.entries[9]]))
    assert all(0 <= taste.doubt(trait) <= 1 for trait in ("ask", "acres", "hoa"))
    assert (taste.explain(bare[0]), taste.chances([])) == (([], []), [])
    assert ("acres" in [leaning.trait for leaning in taste.leanings()]) == (size == 30)


def test_a_simulated_buyer_wants_the_top_of_what_it_can_afford_and_errs_one_time_in_ten(
    space, town
):
    buyer = town.random_buyer(3, particular=True)
    homes = [home for home in space.entries if home.ask <= buyer.budget]
    assert buyer.wanted(homes).mean() == pytest.approx(0.15, abs=0.005)
    assert (buyer.wanted(homes) != list(map(buyer.likes, homes))).mean() == pytest.approx(
        0.1, abs=0.025
    )
    assert not town.buyer(Wishes(1, {"lot": 1})).wanted(homes).any()


@pytest.fixture(scope="module")
def with_fees(space):
    """Two homes in three have a fee. The rest, as in a Redfin file, state none."""
    fees = (None, 150, 400, None, 80, 900)
    return Space([replace(home, hoa=fees[row % 6]) for row, home in enumerate(space.entries[:900])])


def test_thumbs_alone_teach_it_fees_and_the_miles_to_a_place(with_fees):
    reactions = browse(with_fees, lambda home: (home.hoa or 0) <= 100, 20)
    taste = fit(with_fees, reactions)
    assert all((home.hoa or 0) <= 100 for home in best(taste))
    assert taste.leanings()[0].headline == "Prefers lower HOA fees"
    assert taste.explain(with_fees.entries[0]) == ([], [])  # its fee is not stated

    reactions = browse(with_fees, lambda home: miles(home, WORK) <= 2, 30)
    taste = fit(with_fees, reactions, places=(WORK,))
    assert all(miles(home, WORK) <= 2 for home in best(taste))
    assert taste.leanings()[0].headline == "Prefers homes closer to work"


def test_a_side_of_town_is_said_by_the_names_of_its_areas(space):
    reactions = browse(space, lambda home: home.lon < -93.665)
    [leaning] = [each for each in fit(space, reactions).leanings() if each.trait == "location"]
    assert leaning.headline.startswith("Prefers ") and "College Creek" in leaning.headline


def test_one_reason_teaches_at_once(with_fees):
    blamed = with_fees.entries[2]
    assert fit(with_fees, [Reaction(blamed, False)]).leanings() == []
    taste = fit(with_fees, [Reaction(blamed, False, reasons={"hoa": 0}, event=7)])
    assert all((home.hoa or 0) < 400 for home in best(taste, 20))
    [leaning] = taste.leanings()
    assert leaning.events == (7,)
    assert leaning.text == (
        "Prefers lower HOA fees: given as the reason for passing on 1 home (HOA fee of $400 a month)"
    )
    misfits = taste.explain(with_fees.entries[5])[1]
    assert misfits[0].text == "HOA fee of $900 a month: you prefer lower HOA fees"
    assert taste.explain(with_fees.entries[1]) == ([], [])  # nothing has been said of $150


@pytest.mark.parametrize(
    ("sqft", "said", "headline"),
    [(700, 0, "larger"), (3500, 0, "smaller"), (1400, -1, "smaller"), (1400, 1, "larger")],
)
def test_a_reason_points_away_from_the_home_unless_their_words_say_which_way(
    space, sqft, said, headline
):
    home = replace(space.entries[0], sqft=sqft)
    taste = fit(space, [Reaction(home, False, reasons={"sqft": said})])
    assert taste.leanings()[0].headline == f"Prefers {headline} homes"
    assert all((other.sqft > sqft) == (headline == "larger") for other in best(taste))


@pytest.mark.parametrize("field", [*FIELDS, "miles:work", "miles:gone"])
def test_any_field_can_be_a_reason_even_where_it_is_not_stated(with_fees, field):
    bare = Entry("bare", "", "for_sale")
    homes = [bare, *with_fees.entries[:4]]
    reactions = [Reaction(home, row > 2, reasons={field: 0}) for row, home in enumerate(homes)]
    taste = fit(with_fees, reactions, places=(WORK,))
    assert len(best(taste)) == 5 and taste.explain(bare) == ([], [])
    assert all(leaning.events and "nan" not in leaning.text for leaning in taste.leanings())


def test_a_type_given_as_the_reason_is_avoided(space):
    townhouse = next(home for home in space.entries if home.type == "townhouse")
    taste = fit(space, [Reaction(townhouse, False, reasons={"type": 0})], {"acres": -0.3})
    assert taste.leanings()[0].headline == "Avoids townhouses"
    assert "townhouse" not in {home.type for home in best(taste)}


def test_a_preference_is_a_prior_that_thumbs_can_overturn(space):
    wish = [parse("area=Old Town", must=False)]
    assert {home.area for home in best(fit(space, [], criteria=wish))} == {"Old Town"}
    assert fit(space, [], criteria=wish).leanings() == []
    reactions = browse(space, lambda home: home.year_built > 1990)
    assert all(home.year_built > 1990 for home in best(fit(space, reactions, criteria=wish)))


def test_two_people_each_have_a_taste_and_the_picks_suit_both(space):
    wants = {"Ana": large_lot, "Ben": lambda home: home.year_built < 1950}
    reactions = [
        replace(reaction, person=person)
        for person, likes in wants.items()
        for reaction in browse(space, likes, 50)
    ]
    taste = fit(space, reactions)
    assert all(likes(home) for home in best(taste) for likes in wants.values())
    sure = {(each.person, each.headline) for each in taste.leanings() if each.is_sure}
    assert sure == {("Ana", "Prefers larger lots"), ("Ben", "Prefers older homes")}
    fits, misfits = taste.explain(replace(space.entries[0], lot_sqft=43_560, year_built=2005))
    assert [reason.text for reason in (*fits, *misfits)] == [
        "1 acre: Ana prefers larger lots",
        "Built 2005: Ben prefers older homes",
    ]


def test_disputed_reactions_teach_nothing_of_that_trait_and_later_ones_do(space):
    disputed = [replace(each, disputed=frozenset({"acres"})) for each in browse(space, large_lot)]
    taste = fit(space, disputed)
    assert "acres" not in [leaning.trait for leaning in taste.leanings()]
    small, large = taste.chances([replace(space.entries[0], lot_sqft=n) for n in (4000, 25_000)])
    assert small == pytest.approx(large, abs=0.01)
    again = fit(space, [*disputed, *browse(space, large_lot, seed=1)])
    assert "acres" in [leaning.trait for leaning in again.leanings()]


def test_homes_on_and_off_the_market_are_ordered_alike(space):
    taste = fit(space, browse(space, large_lot))
    listed = space.entries[:20]
    copies = [replace(home, listing=f"own-{home.listing}") for home in listed]
    ordered = taste.best_first([*listed, *copies])
    assert [home.title for home in ordered[::2]] == [home.title for home in ordered[1::2]]
    assert large_lot(ordered[0]) and not large_lot(ordered[-1])
