"""Both prices on real files."""

import csv
import random
import statistics
from dataclasses import replace
from datetime import date, timedelta

from agents.board.phrases import against_comps
from agents.market.comps.accuracy import backtest
from agents.market.comps.appraiser import Appraiser
from agents.market.comps.likely import AskRecord
from agents.market.homes import Home
from connectors.readers import read_file

DAY = date(2021, 12, 1)
TRAITS = ("type", "beds", "baths", "sqft", "lot_sqft", "year_built", "lat", "lon")


def sales_in(path):
    harvest = read_file(path).harvest
    seen = {listing.key: listing for listing in harvest.listings}
    homes = []
    for sale in harvest.sales:
        listing = seen[sale.listing]
        traits = {name: getattr(listing, name) for name in TRAITS}
        area = listing.area or listing.zip
        home = Home(sale.listing, "", "", area, **traits, price=sale.price, sold_on=sale.sold_on)
        if not sale.caveat:
            homes.append(home)
    return homes


def boca_halves(shared, seed):
    """Sales to learn from, and sales unseen. The file has no dates, so they are drawn."""

    def number(text):
        return float(text.strip(" $").replace(",", "") or 0)

    dice = random.Random(seed)
    homes = []
    with (shared / "data/boca_asks_and_prices.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            sold_on = DAY - timedelta(dice.randrange(360))
            homes.append(
                Home(
                    row["id"],
                    "",
                    "",
                    row["Area"],
                    sqft=number(row["SqFt Liv Area"]),
                    year_built=number(row["Year Built"]),
                    ask=number(row["List Price"]),
                    price=number(row["Sale Price"]),
                    listed_on=sold_on - timedelta(number(row["DOM"])),
                    sold_on=sold_on,
                )
            )
    dice.shuffle(homes)
    return homes[::2], homes[1::2]


def likely_accuracy(known, unseen):
    """The likely price's median error, and the share of prices inside its range."""
    record = AskRecord(known, DAY)
    pairs = [(record.likely(home), home.price) for home in unseen]
    error = statistics.median(abs(likely.price / price - 1) for likely, price in pairs)
    return error, statistics.mean(likely.low <= price <= likely.high for likely, price in pairs)


def test_bocas_likely_prices_on_a_half_that_was_not_seen(shared):
    for seed in (11, 12, 13):
        error, held = likely_accuracy(*boca_halves(shared, seed))
        assert error <= 0.028
        assert 0.76 <= held <= 0.86


def test_an_ask_outside_its_range_is_unexplained_and_its_likely_price_stays_near_it(shared):
    known, unseen = boca_halves(shared, 11)
    estimates = Appraiser(known).estimate(unseen, DAY)
    outside = [
        (home, found)
        for home, found in zip(unseen, estimates, strict=True)
        if found.value and not found.low <= home.ask <= found.high
    ]
    assert len(outside) > 100
    assert likely_accuracy(known, [home for home, _ in outside])[0] < 0.035
    for home, found in outside:
        verdict = against_comps(home.ask, found.value, found.low, found.high, 8)
        assert verdict.startswith("The comps cannot explain the ask")


def test_year_old_sales_in_a_boom_call_few_fair_asks_high(shared):
    sales = sales_in(shared / "data/exports/zillow_2025_flat_chapel_hill.csv")
    old = [home for home in sales if date(2019, 4, 1) <= home.sold_on <= date(2021, 3, 31)]
    fair = [
        replace(home, ask=home.price, price=None, sold_on=None)
        for home in sales
        if date(2022, 4, 1) <= home.sold_on <= date(2022, 6, 30)
    ]
    estimates = Appraiser(old).estimate(fair, date(2022, 5, 1), fair)
    high = [home.ask > e.high for home, e in zip(fair, estimates, strict=True) if e.value]
    assert len(high) > 220
    assert statistics.mean(high) <= 0.25


def test_staten_islands_land_is_too_uncertain_to_estimate(shared):
    sales = sales_in(shared / "data/exports/assessor_2016_nyc_staten_island_sales.csv")
    result = backtest([home for home in sales if home.type == "land"])
    assert result.declined > 10 * result.sales
    assert "vary too much" in result.reason
