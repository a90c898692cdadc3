"""The findings against simulated towns, whose truth is known, and against shuffled real files."""

import re
from dataclasses import replace
from datetime import date, timedelta

import pytest

from agents.market import findings
from agents.market.findings.asks import honest_vs_over
from agents.market.findings.drivers import price_drivers
from agents.market.findings.pace import moving_areas
from agents.market.findings.supply import supply_trajectory
from tests.fakes import real_files
from tests.fakes.simulator import TODAY, Town, evidence_of, shuffled
from tests.fakes.trials import TRIALS, headlines, is_quiet, opening

pytestmark = pytest.mark.filterwarnings("error")
SEEDS = {"flat": 10, "shuffled": 10}  # by a trial's first word. The benchmark runs more.


@pytest.mark.parametrize("name", TRIALS)
def test_the_findings_match_the_truth(name):
    share, trial = TRIALS[name]
    seeds = range(SEEDS.get(name.split()[0], 5))
    assert sum(map(trial, seeds)) >= share * len(seeds)


def supply(town, downloads):
    return supply_trajectory(evidence_of(town.sold(), downloads))


@pytest.mark.parametrize(
    "keep",
    [
        lambda home: home.area in ("Hill", "Mill", "Dale", "Park", "Glen"),
        lambda home: home.ask < 450_000,
        lambda home: home.beds <= 3,
    ],
)
@pytest.mark.parametrize("narrow_weeks", [slice(7), slice(11, None)])
def test_a_changed_search_is_no_change_in_supply(keep, narrow_weeks):
    town = Town(1)
    downloads = [town.download(day) for day in town.weeks()]
    downloads[narrow_weeks] = [list(filter(keep, homes)) for homes in downloads[narrow_weeks]]
    assert not re.search("tightening|loosening", supply(town, downloads).summary)


def test_one_home_imported_between_downloads_is_no_count():
    town = Town(1)
    downloads = [town.download(day) for day in town.weeks()]
    assert supply(town, [*downloads[:-1], downloads[-1][:1]]).summary.startswith("Supply is steady")


def test_a_search_downloaded_in_two_parts_counts_whole():
    town = Town(1)
    parts = []
    for day in town.weeks():
        parts.append([h for h in town.download(day - timedelta(1)) if h.ask < 400_000])
        parts.append([h for h in town.download(day) if h.ask >= 400_000])
    counted = re.match(r"Supply is steady: (\d+)", supply(town, parts).summary)
    assert int(counted[1]) == len(parts[-1]) + len(parts[-2])


def test_capped_downloads_show_neither_supply_nor_pace():
    town = Town(1, listings_a_day=20, supply=0.6)
    evidence = evidence_of(
        town.sold(asks=False), [town.download(d, cap=350) for d in town.weeks(6)]
    )
    assert supply_trajectory(evidence).summary == (
        "The record of homes for sale was cut off at 350, so supply is unknown."
    )
    assert moving_areas(evidence).confidence is None
    assert opening(evidence).startswith("At least 350 homes are for sale")


def test_a_record_that_lacks_most_sales_does_not_show_supply_rising():
    town = Town(1, listings_a_day=8)
    download = [town.download(pending=True)]
    assert supply(town, download).summary.startswith("Supply is steady")
    finding = supply_trajectory(evidence_of(town.sold()[::5], download))
    assert "loosening" not in finding.summary


def test_one_download_without_pending_rows_gives_months_of_supply_and_no_direction():
    town = Town(1)
    finding = supply_trajectory(town.evidence())
    sold_a_month = sum((TODAY - home.sold_on).days < 90 for home in town.sold()) / 3
    months = float(re.search(r"would last ([\d.]+) months", finding.summary)[1])
    assert months == pytest.approx(len(town.download()) / sold_a_month, abs=0.1)
    assert finding.confidence is None


def test_homes_in_one_building_do_not_hide_a_trend():
    sales = [replace(home, lat=38.0, lon=-78.0) for home in Town(1, 480, 3, trend=0.1).sold()]
    assert findings.tiles(evidence_of(sales), TODAY).trend.change == pytest.approx(0.1, abs=0.03)


def test_the_monthly_series_follows_prices_and_not_the_mix():
    sales = Town(1, 730, 3, trend=0.06, mix=-0.2).sold()
    months = findings.tiles(evidence_of(sales), TODAY).months
    assert months[-2].median_price < months[1].median_price
    years = (len(months) - 3) / 12
    assert months[-2].like_for_like / months[1].like_for_like == pytest.approx(
        1.06**years, abs=0.03
    )


def test_previous_sales_are_no_activity():
    town = Town(1, 1200, 1, trend=0.08, season=0.5)
    evidence = evidence_of([replace(h, previous=True) for h in town.sold()], [town.download()])
    assert findings.tiles(evidence, TODAY).sales == 0
    assert not re.search(r"homes sold|prices rose|[Ss]ales peak|would last", headlines(evidence))
    assert not re.search("sold|Latest sales", "".join(findings.neighborhoods(evidence).values()))


def test_asks_are_not_judged_by_stale_sales():
    town = Town(1, 365, 3)
    stale = [replace(h, sold_on=h.sold_on - timedelta(400)) for h in town.sold(asks=False)]
    risen = [replace(home, ask=round(home.ask * 1.3)) for home in town.download()]
    pages = [honest_vs_over(evidence_of(stale, [homes])) for homes in (town.download(), risen)]
    assert pages[0] == pages[1]


@pytest.mark.parametrize(
    ("town", "meaning"),
    [({"noise": 0.2}, "that the record misses"), ({"noise": 0.02}, None)],
)
def test_an_ask_far_above_similar_homes_is_judged_by_what_it_fetched(town, meaning):
    sales = Town(1, 365, 3, **town).sold()
    if not meaning:
        sales[::8] = [replace(home, ask=round(home.price * 1.25)) for home in sales[::8]]
    page = honest_vs_over(evidence_of(sales)).markdown
    assert (meaning or "has been room to bargain") in page


def test_asks_that_belong_to_other_homes_answer_nothing():
    sales = shuffled(Town(1, 365, 2, noise=0.2).sold(), ["ask"], 1)
    assert honest_vs_over(evidence_of(sales)).lacks == "asks do not match prices"


@pytest.fixture(scope="module")
def las_vegas(shared):
    return real_files.market(shared, "Las Vegas")


@pytest.mark.parametrize("what", ["areas", "dates", "prices"])
def test_las_vegas_shuffled_has_no_headline(las_vegas, what):
    assert sum(is_quiet(what, *las_vegas, seed) for seed in range(10)) >= 9


def test_las_vegas_is_judged_by_its_sales_and_its_two_searches_are_not_mixed(las_vegas):
    sales, listings = las_vegas
    text = headlines(evidence_of(sales, [listings]))
    assert "a median of 30 days on the market, in 1,636 sales" in text
    assert "the sales are all of 3-bed homes up to $500,000, and the listings are all of 4" in text
    assert not re.search("moving fast|would last", text)


def test_chapel_hill_rose_and_depends_on_location(shared):
    evidence = evidence_of(real_files.market(shared, "Chapel Hill")[0])
    tiles = findings.tiles(evidence, date(2025, 3, 27))
    assert tiles.change.median_price < -0.1
    assert tiles.trend.clear and 0.05 < tiles.trend.change < 0.1
    drivers = price_drivers(evidence)
    assert drivers.summary.startswith("Price depends most on floor area, location")
    assert not re.search("Built before 1940|one more bedroom", drivers.markdown)
