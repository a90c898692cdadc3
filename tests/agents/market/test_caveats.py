"""What the read and the pages say of the limits of a record."""

from dataclasses import replace
from datetime import timedelta

from agents.market import findings
from agents.market.findings.evidence import Evidence
from agents.market.findings.figures import summary
from agents.market.findings.turnover import months_of_supply
from agents.market.homes import Sighting
from tests.fakes.sales import TODAY, listing, market


def opening(sales, listings=()):
    evidence = Evidence(sales, listings)
    return summary(evidence, findings.tiles(evidence, TODAY))


def test_a_few_sales_with_sizes_are_not_said_to_lack_them():
    sales = market(10, days=80)
    assert "too short or too thin" in opening(sales)
    assert "floor area" in opening([replace(home, sqft=None) for home in sales])


def test_a_change_within_one_year_may_be_the_season():
    assert "Part of that may be the season." in opening(market(300, days=330))
    assert "season" not in opening(market(300, days=800))


def test_land_that_is_counted_among_the_homes_is_named():
    homes = [listing(ask=400_000), listing(key="lot", type="land", ask=50_000)]
    assert "$400,000. The count includes 1 lot of bare land" in opening([], homes)


def test_a_neighborhood_says_that_its_sales_come_from_a_narrow_search():
    sales = [replace(home, type="condo", area_page=home.area) for home in market(50, days=80)]
    assert "Only sales of 3-bed condos" in findings.neighborhoods(Evidence(sales))["West"]


def test_many_sales_in_under_a_year_are_said_to_lack_months():
    sales = [replace(home, sold_on=TODAY - timedelta(at)) for at, home in enumerate(market(330))]
    answer = findings.answers(Evidence(sales))["seasonality"]
    assert answer.summary.endswith("or 11 whole months.")


def test_a_table_tells_apart_the_areas_of_one_town():
    home = listing(area="Southeast Chapel Hill near Oakwood Dr", area_page="wiki/a.md")
    assert "Near Oakwood Dr" in Evidence([], [home]).link("wiki/a.md", in_table=True)


def test_undated_sales_make_a_count_a_minimum_and_the_months_of_supply_a_maximum():
    sales = market(120, days=80)
    homes = [replace(home, key=f"x{home.key}", status="for_sale", ask=home.price) for home in sales]
    seen = [Sighting(home.key, TODAY, "for_sale", home.ask, home.area) for home in homes[:61]]
    for undated in (0, 40):
        evidence = Evidence(sales, homes[:61], seen, undated_sales=undated)
        read = summary(evidence, findings.tiles(evidence, TODAY))
        lasting, _ = months_of_supply(evidence)
        assert ("At least 120 homes sold" in read) == bool(undated)
        assert ("leave out 40 homes marked sold" in read) == bool(undated)
        assert "would last" in lasting and ("at most" in lasting) == bool(undated)
