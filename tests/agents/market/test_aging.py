from dataclasses import replace
from datetime import date, timedelta

import pytest

from agents.market.comps.appraiser import Appraiser
from agents.market.price_index import PriceIndex
from tests.fakes.sales import TODAY, appraise, listing, market, worth

pytestmark = pytest.mark.filterwarnings("error")

LATER = TODAY + timedelta(400)
MONTH_ENDS = [date(2024 + n // 12, n % 12 + 1, 1) - timedelta(1) for n in range(30)]
RISING = PriceIndex("Made-up index", tuple((end, worth(listing(), end)) for end in MONTH_ENDS))


@pytest.fixture(scope="module")
def sales():
    return market(300)


def asking(share):
    """Other homes for sale, each asking this share of what it fetched on TODAY."""
    return [
        replace(home, key=f"new-{home.key}", ask=home.price * share, price=None, sold_on=None)
        for home in market(60, days=1, seed=2)
    ]


def test_fresh_sales_give_the_same_estimate_from_day_to_day_whatever_others_ask(sales):
    (soon,) = Appraiser(sales).estimate([listing()], TODAY + timedelta(10), asking(1.5))
    assert soon == appraise(sales)
    assert soon.caution is None


@pytest.mark.parametrize(("share", "side"), [(1.3, "more"), (0.75, "less")])
def test_with_stale_sales_other_asks_stretch_the_range_and_never_move_the_value(sales, share, side):
    homes = asking(share)
    estimates = Appraiser(sales).estimate(homes, LATER, homes)
    assert [e.value for e in estimates] == [
        e.value for e in Appraiser(sales).estimate(homes, LATER)
    ]
    held = [e.low <= home.ask <= e.high for home, e in zip(homes, estimates, strict=True)]
    assert sum(held) >= 0.8 * len(homes)
    assert f"% {side} than those sales would suggest" in estimates[0].caution


def test_a_homes_own_ask_never_stretches_its_range(sales):
    others = asking(1.2)[:11]
    cheap, pricey = (
        Appraiser(sales).estimate([home], LATER, [*others, home])
        for home in (listing(ask=1000), listing(ask=9_000_000))
    )
    assert cheap == pricey


def test_with_no_asks_the_range_stretches_the_way_that_prices_were_going(sales):
    estimate = appraise(sales, on=LATER)
    assert estimate.high / estimate.value > 1.05 * estimate.value / estimate.low
    assert "may be out of date" in estimate.caution


def test_one_new_sale_does_not_make_old_ones_fresh(sales):
    new = listing(key="one", price=350_000, sold_on=LATER)
    assert "may be out of date" in appraise([*sales, new], on=LATER).caution


def test_an_index_carries_the_estimate_past_the_last_sale_with_its_credit(sales):
    stale = appraise(sales, on=LATER)
    (carried,) = Appraiser(sales, RISING).estimate([listing()], LATER)
    rise = worth(listing(), date(2026, 1, 31)) / worth(listing(), max(h.sold_on for h in sales))
    assert carried.value == pytest.approx(stale.value * rise, abs=200)
    assert carried.high / carried.low < stale.high / stale.low
    assert "carried to Jan 2026" in carried.caution
    assert "Made-up index" in carried.caution
    assert "price index has risen" in carried.factors[0].label
    paid = sum(comp.weight * comp.home.price for comp in carried.comps)
    added = sum(factor.dollars for factor in carried.factors)
    assert paid + added == pytest.approx(carried.value, abs=400)


@pytest.mark.parametrize("months", [slice(0), slice(10), slice(16, None)])
def test_an_index_that_does_not_span_the_last_sale_changes_nothing(sales, months):
    index = replace(RISING, months=RISING.months[months])
    assert Appraiser(sales, index).estimate([listing()], LATER) == [appraise(sales, on=LATER)]
