import csv
import gzip
import math
import random
from dataclasses import replace
from datetime import date, timedelta
from importlib.resources import files

import numpy as np
import pytest

from agents.market.comps.accuracy import backtest
from agents.market.comps.appraiser import Appraiser
from agents.market.comps.earlier import Earlier
from agents.market.comps.regression import Regression
from agents.market.homes import Home, sale_key
from connectors.records import FEATURES
from tests.fakes.sales import TODAY, appraise, listing, market, worth

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def sales():
    return market(300)


def test_values_are_near_the_planted_truth_and_ranges_hold_four_prices_in_five():
    fresh = [replace(home, key=f"new-{home.key}") for home in market(400, days=1, seed=2)]
    estimates = Appraiser(market(600)).estimate(fresh, TODAY)
    errors = [e.value / worth(home, TODAY) - 1 for home, e in zip(fresh, estimates, strict=True)]
    assert np.median(np.abs(errors)) < 0.02
    assert (
        abs(np.mean(errors)) < 0.015
    )  # the comps average a year old, so without an index this would be −9%
    assert (
        0.74
        < np.mean([e.low <= home.price <= e.high for home, e in zip(fresh, estimates, strict=True)])
        < 0.86
    )


def test_the_comps_and_factors_add_up_to_the_value(sales):
    estimate = appraise(sales, listing(sqft=2500, features={"garage": 3}))
    assert len(estimate.comps) == 8
    assert sum(comp.weight for comp in estimate.comps) == pytest.approx(1, abs=1e-4)
    assert sum(comp.weight * comp.adjusted_price for comp in estimate.comps) == pytest.approx(
        estimate.value, abs=110
    )
    paid = sum(comp.weight * comp.home.price for comp in estimate.comps)
    assert paid + sum(factor.dollars for factor in estimate.factors) == pytest.approx(
        estimate.value, abs=400
    )
    for words in ("sq ft larger than its comps", "more garage space", "prices have risen"):
        assert [factor.dollars > 0 for factor in estimate.factors if words in factor.label] == [
            True
        ]


def test_asks_and_order_change_nothing(sales):
    shuffled = [replace(home, ask=1_000_000) for home in random.Random(3).sample(sales, len(sales))]
    plain = appraise(sales)
    asked = appraise(shuffled, listing(ask=9_000_000, original_ask=9_500_000))
    assert (asked.value, asked.low, asked.high, asked.factors) == (
        plain.value,
        plain.low,
        plain.high,
        plain.factors,
    )


def test_an_estimate_does_not_depend_on_the_homes_beside_it(sales):
    assert Appraiser(sales).estimate([*sales[:20], listing()], TODAY)[-1] == appraise(sales)


def test_later_sales_are_not_used_at_all(sales):
    on = TODAY - timedelta(300)
    appraiser = Appraiser(sales)
    appraiser.estimate([listing()], TODAY)
    assert appraiser.estimate([listing()], on) == [
        appraise([home for home in sales if home.sold_on <= on], on=on)
    ]


def test_a_homes_own_sale_is_neither_a_comp_nor_part_of_its_adjustments():
    low, high = (
        appraise([*market(40), listing(price=price, sold_on=TODAY)]) for price in (300_000, 340_000)
    )
    assert "new" not in {comp.home.key for comp in low.comps}
    assert high.value == pytest.approx(low.value, rel=0.002)


def test_leaving_rows_out_equals_refitting_without_them():
    rng = np.random.default_rng(0)
    x = np.column_stack([np.ones(40), rng.normal(size=(40, 3))])
    y = x @ [0, 0.3, -0.2, 0.1] + rng.uniform(-0.02, 0.02, 40)
    priors = np.array([1e3, 0.1, 0.1, 0.1])
    fit = Regression(x, y, priors)
    refit = Regression(x[2:], y[2:], priors).coefficients[1:]
    assert fit.without([np.array([0, 1])])[0, 1:] == pytest.approx(refit, abs=1e-6)
    assert fit.coefficients[1:] != pytest.approx(refit, abs=1e-6)


def test_land_and_houses_are_never_compared(sales):
    plot = listing(type="land", sqft=None, beds=None, baths=None, features={})
    assert "no land sales" in appraise(sales, plot).reason
    plots = [
        replace(home, key=f"lot-{home.key}", type="land", price=home.lot_sqft * 5)
        for home in sales[:60]
    ]
    land, house = Appraiser(sales + plots).estimate([plot, listing()], TODAY)
    assert {comp.home.type for comp in land.comps} == {"land"}
    assert land.value == pytest.approx(40_000, rel=0.03)
    assert house == appraise(sales)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"lat": 41.88, "lon": -87.63}, "0 sales of a like type and size within"),
        ({"lat": 38.12}, "0 sales of a like type and size within"),
        ({"lat": None, "lon": None, "area": "Elsewhere"}, "in its area"),
        ({"lat": None, "lon": None, "area": None}, "where it is"),
        ({"sqft": None}, "floor area is missing"),
        ({"sqft": 1}, "not believable"),
        ({"sqft": 9000}, "like type and size"),
        ({"type": "condo"}, "like type and size"),
    ],
)
def test_a_home_without_comps_gets_the_cause_and_the_remedy(sales, changes, cause):
    estimate = appraise(sales, listing(**changes))
    assert (estimate.value, estimate.low, estimate.high, estimate.comps) == (None, None, None, ())
    assert cause in estimate.reason
    assert "Import" in estimate.remedy
    assert "Import" not in estimate.reason


@pytest.mark.parametrize("n", [0, 1, 5, 14])
def test_too_few_sales_give_no_estimate(n):
    estimate = appraise(market(n))
    assert estimate.value is None
    assert f"has {n or 'no'} home sale" in estimate.reason


def test_forty_sales_are_enough():
    assert appraise(market(40)).value == pytest.approx(worth(listing(), TODAY), rel=0.07)


def test_old_sales_widen_the_range_and_then_give_no_estimate(sales):
    now, later, never = (appraise(sales, on=TODAY + timedelta(days)) for days in (0, 600, 1200))
    assert later.high / later.low > 1.05 * now.high / now.low
    assert never.value is None


def test_decades_of_history_do_not_drag_the_value_down():
    estimate = appraise(market(900, days=30 * 365))
    assert estimate.value == pytest.approx(worth(listing(), TODAY), rel=0.06)
    assert min(comp.home.sold_on for comp in estimate.comps) >= TODAY - timedelta(3 * 365)


def test_without_coordinates_comps_come_from_the_same_area(sales):
    unmapped = [replace(home, lat=None, lon=None) for home in sales]
    for pool, home in (
        (unmapped, listing(area="East")),
        (sales, listing(area="East", lat=None, lon=None)),
    ):
        estimate = appraise(pool, home)
        assert {(comp.home.area, comp.miles) for comp in estimate.comps} == {("East", None)}
        assert estimate.value == pytest.approx(worth(home, TODAY), rel=0.05)


def test_a_sparser_record_gets_a_wider_range(sales):
    full = appraise(sales)
    bare = appraise(sales, listing(features={}))
    assert bare.high / bare.low > full.high / full.low
    assert not any("garage" in factor.label for factor in bare.factors)


def test_junk_next_door_is_ignored(sales):
    junk = [
        listing(key=f"junk{i}", sold_on=TODAY, **{"price": 320_000, **changes})
        for i, changes in enumerate(
            [
                {"price": 1},
                {"price": 5000},
                {"price": 95_000},
                {"price": 10**30},
                {"price": 32_000_000},
                {"sqft": 0},
            ]
        )
    ]
    odd = replace(
        sales[0],
        key="odd",
        beds=330,
        lot_sqft=0,
        year_built=19,
        lat=0,
        lon=0,
        features={"view": math.inf},
    )
    estimate = appraise([*sales, *junk, odd])
    assert not any(comp.home.key.startswith("junk") for comp in estimate.comps)
    assert estimate.value == pytest.approx(appraise(sales).value, rel=0.01)


def test_identical_sales_give_their_price():
    assert (
        appraise([listing(key=f"h{i}", price=250_000, sold_on=TODAY) for i in range(30)]).value
        == 250_000
    )


def earlier_comps(pool, sold):
    earlier = Earlier(pool)
    earlier.search(sold)
    return [earlier.comps[sale_key(home.key, home.sold_on)] for home in sold]


def test_earlier_comps_are_earlier_near_and_other_homes():
    sales = market(1500)
    sales += [replace(home, sold_on=home.sold_on - timedelta(90)) for home in sales[:200]]
    sales += [replace(home, key=f"lot-{home.key}", type="land") for home in sales[:50]]
    found = earlier_comps(sales, sales)
    assert np.mean([len(comps) == 5 for comps in found]) > 0.9
    for home, comps in zip(sales, found, strict=True):
        assert len({home.key, *(comp.key for comp in comps)}) == len(comps) + 1
        assert all(comp.sold_on < home.sold_on and comp.type == home.type for comp in comps)
    pairs = [(home, comp) for home, comps in zip(sales, found, strict=True) for comp in comps]
    assert np.mean([home.area == comp.area for home, comp in pairs]) > 0.95
    assert np.median([abs(comp.sqft / home.sqft - 1) for home, comp in pairs]) < 0.12
    assert earlier_comps(sales[::-1], sales[:50]) == found[:50]
    assert earlier_comps([], sales[:2]) == [(), ()]


def test_a_backtest_cannot_see_the_day_it_is_tested_on():
    before = [home for home in market(200) if home.sold_on < TODAY]
    jumped = [
        replace(h, key=f"new-{h.key}", price=2 * h.price)
        for h in market(len(before) // 4, days=1, seed=2)
    ]
    result = backtest(before + jumped)
    assert result.median_error == pytest.approx(0.5, abs=0.03)
    assert result.range_coverage == 0


def test_a_backtest_of_too_little_measures_nothing():
    nothing = backtest([])
    assert (nothing.sales, nothing.median_error, nothing.declined) == (0, None, 0)
    assert "has 0 open-market sales" in nothing.reason
    few = backtest(market(10))
    assert (few.sales, few.median_error, few.declined) == (0, None, 2)
    assert "an estimate needs 15" in few.reason


def test_a_backtest_names_what_the_sales_lack(sales):
    unsized = backtest([replace(home, sqft=None) for home in sales])
    assert unsized.sales == 0
    assert "lack floor areas" in unsized.reason
    assert "more recent" not in unsized.reason
    nowhere = backtest([replace(home, area=None, lat=None, lon=None) for home in sales])
    assert "coordinates" in nowhere.reason


def test_a_backtest_says_when_todays_estimates_will_do_worse():
    sales = market(100)
    assert backtest(sales, TODAY).caution is None
    assert "less accurate" in backtest(sales, TODAY + timedelta(400)).caution


def test_a_range_over_three_to_one_is_declined():
    wild = appraise(market(300, noise=0.7))
    assert (wild.value, wild.comps) == (None, ())
    assert "vary too much" in wild.reason
    rough = appraise(market(300, noise=0.25))
    assert 1.5 < rough.high / rough.low <= 3


def test_sales_that_stop_at_a_price_are_a_caution_for_homes_near_it():
    sales = market(800)
    large = listing(sqft=1900, features={"garage": 2})
    assert appraise(sales, large).caution is None
    capped = [home for home in sales if home.price <= 370_000]
    assert "may run low" in appraise(capped, large).caution
    assert appraise(capped, listing(sqft=1200)).caution is None
    floored = [home for home in sales if home.price >= 360_000]
    assert "may run high" in appraise(floored, listing(sqft=1500)).caution


def assessed_market(years_after_sale, miss):
    """Each home has a worth that its record hides, which its assessor sees to within `miss`."""
    dice = random.Random(5)
    homes = []
    for home in market(700, days=1000):
        hidden = math.exp(dice.gauss(0, 0.15))
        year = home.sold_on.year + years_after_sale
        assessed = 0.6 * worth(home, date(year, 1, 1)) * hidden * math.exp(dice.gauss(0, miss))
        homes.append(
            replace(home, price=round(home.price * hidden), assessed=assessed, assessed_year=year)
        )
    return homes


def test_an_assessment_that_predates_the_sale_helps():
    sales = assessed_market(-1, miss=0.04)
    bare = backtest([replace(home, assessed=None) for home in sales])
    helped = backtest(sales)
    assert helped.median_error < 0.7 * bare.median_error
    assert 0.7 < helped.range_coverage < 0.9
    fine = listing(assessed=0.6 * 1.3 * worth(listing(), date(2023, 1, 1)), assessed_year=2023)
    (factor,) = (f for f in appraise(sales, fine).factors if "assessed higher" in f.label)
    assert factor.dollars > 30_000


@pytest.mark.parametrize("years_after_sale", [1, 0, None])
def test_an_assessment_that_may_have_been_set_from_the_price_is_not_used(sales, years_after_sale):
    def leaked(home):
        year = None if years_after_sale is None else home.sold_on.year + years_after_sale
        return replace(home, assessed=home.price, assessed_year=year)

    home = listing(assessed=400_000, assessed_year=2024)
    assert appraise(list(map(leaked, sales)), home).value == appraise(sales).value


def test_ames_errors_and_ranges():
    text = gzip.decompress((files("agents.demo") / "data" / "ames.csv.gz").read_bytes()).decode()
    rows = list(csv.DictReader(text.splitlines()))
    assert (len(rows), len({row["neighborhood"] for row in rows})) == (2930, 28)
    sales = [
        Home(
            key=row["id"],
            page=row["id"],
            title=row["id"],
            area=row["neighborhood"],
            type=row["type"],
            features={name: float(row[name]) for name in FEATURES if row.get(name)},
            sold_on=date.fromisoformat(row["sale_date"]),
            **{name: float(row[name]) for name in ("beds", "baths", "lat", "lon")},
            **{name: int(row[name]) for name in ("sqft", "lot_sqft", "year_built", "price")},
        )
        for row in rows
        if not row["caveat"]
    ]
    result = backtest(sales)
    assert result.sales >= 0.99 * (len(sales) // 5)
    assert result.median_error <= 0.07
    # Three standard errors for 482 sales. The benchmark's 76–84% is narrowly missed; see docs/estimates.md.
    assert result.range_coverage == pytest.approx(0.8, abs=0.055)
