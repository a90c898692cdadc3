import random
from dataclasses import replace
from datetime import timedelta

import pytest

from agents.market import appraisals
from agents.market.advice import advise
from agents.market.comps.accuracy import backtest
from agents.market.comps.estimate import Estimate, LikelyPrice
from agents.market.comps.likely import AskRecord
from tests.fakes.sales import TODAY, appraise, listing, market

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def sales():
    """Quick sales bring 2% over the ask, slow ones 4% under, and those after a cut 8% under."""
    dice = random.Random(1)
    homes = []
    for home in market(900, days=300):
        days, share, cut = dice.choice(
            [(5, 1.02, 0)] * 6 + [(70, 0.96, 0)] * 3 + [(70, 0.92, 9000)]
        )
        ask = round(home.price / dice.gauss(share, 0.005))
        listed_on = home.sold_on - timedelta(days)
        homes.append(replace(home, ask=ask, original_ask=ask + cut, listed_on=listed_on))
    return homes


def listed(days, **changes):
    return listing(**{"ask": 400_000, **changes}, listed_on=TODAY - timedelta(days), seen_on=TODAY)


def test_the_likely_price_follows_days_listed_and_cuts(sales):
    record = AskRecord(sales, TODAY)
    new = record.likely(listed(2))
    slow = record.likely(listed(65))
    cut = record.likely(listed(65, original_ask=420_000))
    assert [new.price, slow.price, cut.price] == pytest.approx([408e3, 384e3, 368e3], rel=0.006)
    assert new.low < 390_000  # it may yet turn out to be a slow one
    assert "took 60 days or more and had a price cut" in cut.reason
    assert record.likely(listed(200)) == slow
    assert record.likely(listing()) is None


def test_the_bidding_on_quick_sales_is_not_expected_of_a_home_that_has_sat(sales):
    record = AskRecord([home for home in sales if home.days_listed < 30], TODAY)
    assert record.likely(listed(2)).price > 400_000
    assert record.likely(listed(45)).price == 400_000


def test_time_in_escrow_is_not_time_on_the_market(sales):
    to_closing = [replace(home, listed_on=home.listed_on - timedelta(30)) for home in sales]
    slow = AskRecord(to_closing, TODAY).likely(listed(31))
    assert slow == AskRecord(sales, TODAY).likely(listed(31))


def test_a_backtest_measures_the_likely_price(sales):
    result = backtest(sales[:400])
    assert result.likely_sales == 80
    assert result.likely_median_error < 0.015


@pytest.mark.parametrize(
    "spoil",
    [
        lambda home: replace(home, ask=None),
        lambda home: replace(home, ask=home.price),
        lambda home: replace(home, ask=home.price * 10),
        lambda home: replace(home, sold_on=home.sold_on - timedelta(4 * 365)),
        lambda home: replace(home, sold_on=home.sold_on + timedelta(365)),
    ],
)
def test_with_no_record_of_asks_the_likely_price_is_the_ask_and_says_so(sales, spoil):
    likely = AskRecord(list(map(spoil, sales)), TODAY).likely(listed(65, ask=399_950))
    assert (likely.price, likely.sales) == (399_950, 0)
    assert "no record of asks" in likely.reason


def advice(home, estimate=400_000, *, sales=200, caution=None):
    worth = Estimate(estimate, estimate - 40_000, estimate + 40_000, "", caution=caution)
    likely = LikelyPrice(392_000 if sales else 400_000, 372_000, 410_000, sales, "The record.")
    return advise(home, appraisals.of(home.key, worth, likely))


def test_each_thing_that_gives_room_lowers_the_offer_and_is_a_reason():
    steps = [
        (advice(listed(3)), "listed 3 days"),
        (advice(listed(35)), "listed 35 days"),
        (advice(listed(35, original_ask=425_000)), "come down $25,000 (5.9%)"),
        (advice(listed(35, original_ask=425_000), 370_000), "8% above the $370,000"),
        (advice(listed(35, original_ask=425_000, source_estimate=360_000), 370_000), "$360,000"),
    ]
    offers = [found.offer for found, _ in steps]
    assert offers == sorted(set(offers), reverse=True)
    assert offers[0] == 392_000
    assert offers[-1] > 372_000
    for found, words in steps:
        assert words in " ".join(found.reasons)
        assert f"${found.offer:,}" in found.text


def test_an_ask_that_the_comps_cannot_explain_is_a_question_and_not_a_bargain():
    above = advice(listed(3), 250_000)
    assert "find out what it has" in above.text
    assert above.offer > 380_000
    assert "find out why" in advice(listed(3), 600_000).text


def test_a_low_ask_that_has_sat_is_not_said_to_draw_a_crowd():
    for estimate in (430_000, 600_000):
        reasons = " ".join(advice(listed(70), estimate).reasons)
        assert "several offers" not in reasons and "other buyers" not in reasons


@pytest.mark.parametrize(
    ("home", "estimate", "is_over"),
    [
        (listed(3, ask=380_000), 380_000, True),
        (listed(30, ask=380_000), 380_000, False),
        (listed(3, ask=380_000, original_ask=399_000), 380_000, False),
        (listed(3, ask=380_000), 300_000, False),
    ],
)
def test_an_offer_over_the_ask_never_goes_against_its_reasons(home, estimate, is_over):
    assert (advice(home, estimate).offer > home.ask) == is_over


def test_a_home_larger_than_all_its_comps_has_a_caution(sales):
    assert "larger than any of its comps" in appraise(sales[:60], listing(sqft=2800)).caution
    assert "than any" not in (appraise(sales[:60]).caution or "")


def test_an_estimate_far_from_what_its_comps_sold_for_has_a_caution(sales):
    garages = [
        replace(home, price=round(home.price * 1.5 ** home.features["garage"])) for home in sales
    ]
    nearby = [replace(home, lat=home.lat + home.features["garage"] / 20) for home in garages]
    caution = appraise(nearby, listing(features={"garage": 3})).caution
    assert "Its comps' prices had to be adjusted up by about" in caution


def test_a_backup_offer_is_not_a_low_one():
    assert advice(replace(listed(70), status="pending")).offer == 392_000


def test_unsure_comps_are_no_argument():
    stale = advice(listed(35), 370_000, caution="They are old.")
    assert stale.offer == advice(listed(35)).offer
    assert "They are old." in " ".join(stale.reasons)


def test_advice_with_no_record_is_called_a_rule_of_thumb():
    found = advice(listed(3), sales=0)
    assert found.text == "As a rule of thumb, open at the ask, $400,000."
    assert found.ceiling is None


def test_advice_says_first_that_a_home_may_be_gone():
    assert advice(listed(3, status="pending")).text.startswith("It is under contract")
    assert "still available" in advice(listed(3, status="unconfirmed")).text
    assert advice(listing()).offer is None


def test_an_estimate_from_homes_of_another_type_has_a_caution(sales):
    houses = [replace(home, type="house") for home in sales]
    assert "of another type" in appraise(houses, listing(type="townhouse")).caution
    for alike in ("house", None):
        assert "of another type" not in (appraise(houses, listing(type=alike)).caution or "")
