from dataclasses import replace
from datetime import date

import pytest

from agents.board import criteria, fields, places
from agents.board.entry import Entry
from agents.board.fields import Viewpoint
from agents.board.financing import Financing, cash_to_close, monthly_cost, monthly_total
from agents.board.places import Place
from agents.errors import BadInput
from connectors.records import MortgageRate

HOME = Entry(
    "a",
    "1 Elm St",
    "for_sale",
    ask=400_000,
    area="Lake View",
    zip="60657",
    type="condo",
    beds=2,
    lot_sqft=10_019,
    year_built=1990,
    lat=41.94,
    lon=-87.65,
    hoa=300,
    features={"pool": 0, "garage": 2},
    description="Fully FENCED-yard, whirlpool tub. No split level here.",
    listed_on="2026-05-01",
    original_ask=425_000,
)
BARE = Entry("b", "2 Elm St", "for_sale")
VIEW = Viewpoint(date(2026, 6, 1), (Place("Work", 41.88, -87.63),))


@pytest.mark.parametrize(
    ("text", "met", "said"),
    [
        ("hoa<=100", False, "HOA fee of at most $100 a month"),
        ("HOA = none", False, "No HOA fee"),
        ("budget <= $450k", True, "Budget up to $450,000"),
        ("beds>=3", False, "At least 3 bedrooms"),
        ("acres>=0.23", True, "At least 0.23 acres"),
        ("type!=Condos", False, "No condos"),
        ("area=lake view,Uptown", True, "Only in lake view, Uptown"),
        ("area!=60657", False, "Not in 60657"),
        ("year_built>1989", True, "Built after 1989"),
        ("pool=yes", False, "Has a pool"),
        ("pool<1", True, "No pool"),
        ("garage=yes", True, "Has a garage"),
        ("miles:work<=5", True, "At most 5 miles from work in a straight line"),
        ("days_listed>31", False, "Listed for more than 31 days"),
        ("cut>=25k", True, "Cut by at least $25,000"),
        ("monthly<=2,500", False, "At most $2,500 a month in all"),
        ("text~fenced yard", True, "Description mentions “fenced yard”"),
        ("text~pool", False, "Description mentions “pool”"),
        ("text!~split-level", True, "Description does not mention “split-level”"),
        ("floors=1", None, "Exactly 1 floor"),
    ],
)
def test_a_criterion_is_read_checked_and_said(text, met, said):
    criterion = criteria.parse(text)
    assert criteria.check(criterion, HOME, VIEW) is met
    assert criteria.describe(criterion) == said
    assert criteria.parse(str(criterion)) == criterion


@pytest.mark.parametrize(
    "text",
    ["", "hoa", "hoa<=", "colour=red", "hoa<=lots", "beds>=-1", "beds>=nan", "type<3", "type=castle",
     "text=yard", "year_built>=90", "pool=maybe", "beds=>3", "miles:<=3", "area=,", "beds>=1e400"],
)  # fmt: skip
def test_what_cannot_be_read_is_refused_with_the_fields_and_an_example(text):
    with pytest.raises(BadInput, match=r"days_listed.*For example: hoa<=100"):
        criteria.parse(text)


def test_an_unstated_figure_fails_only_the_five_limits():
    for text in ("ask<=1m", "beds>=1", "acres>=0.1", "type=house", "area=Uptown"):
        assert criteria.keep([BARE], [criteria.parse(text)], VIEW) == []
    for text in (
        "hoa<=1",
        "baths>=2",
        "pool=yes",
        "text~yard",
        "miles:work<=1",
        "type!=condo",
        "area!=Loop",
    ):
        assert criteria.keep([BARE], [criteria.parse(text)], VIEW) == [BARE]


@pytest.mark.parametrize(
    ("said", "left"),
    [
        ("hoa<=100 hoa<200", "hoa<200"),
        ("ask>=300k ask<=500k", "ask>=300000 ask<=500000"),
        ("beds<=2 beds>=3", "beds>=3"),
        ("type!=condo type!=land", "type!=condo type!=land"),
        ("type!=condo,land type=condo", "type!=land type=condo"),
        ("type=house,condo type!=condo", "type=house type!=condo"),
        ("text~yard text~deck text!~yard", "text~deck text!~yard"),
    ],
)
def test_a_later_criterion_replaces_what_it_restates_or_contradicts(said, left):
    standing = []
    for text in said.split():
        standing = criteria.added(standing, criteria.parse(text))
    assert " ".join(map(str, standing)) == left


def test_monthly_cost_is_the_standard_payment_and_says_what_it_assumes():
    cost = monthly_cost(replace(HOME, tax=6000), Financing(down=100_000, rate=6), None)
    assert (cost.loan, cost.tax, cost.insurance, cost.total) == (1799, 500, 117, 2716)
    assert "$100,000 down; 6% interest; 30 years (assumed)" in cost.basis
    assert monthly_cost(HOME, Financing(down=40_000, rate=0), None).loan == 1000
    assert monthly_cost(HOME, Financing(down=900_000), None).loan == 0
    rate = MortgageRate(7.1, date(2026, 5, 28), "Freddie Mac")
    basis = monthly_cost(HOME, Financing(), rate).basis
    assert "7.1% interest (assumed: Freddie Mac's national average of May 28)" in basis
    assert monthly_cost(BARE, Financing(), None) is None


def test_cash_to_close_is_the_down_payment_and_labeled_closing_costs():
    assumed = cash_to_close(HOME, Financing())
    assert assumed.total == 92_000
    assert "$80,000 down (assumed: 20%) and $12,000 in closing costs (assumed: 3%" in assumed.basis
    assert cash_to_close(HOME, Financing(down_percent=5)).total == 32_000
    assert cash_to_close(HOME, Financing(down=900_000)).total == 412_000
    assert cash_to_close(BARE, Financing()) is None


def test_a_manufactured_home_is_not_costed_as_if_it_owned_its_land():
    cost = monthly_cost(replace(HOME, type="manufactured"), Financing(), None)
    assert "rent for its space" in cost.basis


def test_under_a_fifth_down_the_monthly_cost_has_mortgage_insurance():
    def cost(**terms):
        return monthly_cost(HOME, Financing(**terms), None)

    assert cost().mortgage_insurance == cost(down=80_000).mortgage_insurance == 0
    assert "mortgage insurance" not in cost(down=80_000).basis
    insured = cost(down=40_000)
    assert insured.mortgage_insurance == 150 and "0.5% mortgage insurance" in insured.assumed
    assert insured.total == cost(down=40_000, mortgage_insurance=0).total + 150
    assert insured.total == monthly_total(HOME, Financing(down=40_000), None)
    assert cost(down=40_000, mortgage_insurance=1).mortgage_insurance == 300


def test_miles_are_a_straight_line_to_a_known_place():
    new_york = places.at_point(*places.split("NYC = 40.7128, -74.0060"))
    assert places.miles(replace(HOME, lat=41.8781, lon=-87.6298), new_york) == 711.0
    assert places.at_point("work", "12 Main St") is None
    with pytest.raises(BadInput, match="latitude"):
        places.at_point("work", "-122.3,47.6")
    with pytest.raises(BadInput, match="The places: Work"):
        fields.known_field("miles:gym", VIEW)
