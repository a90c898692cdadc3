"""Homes are merged only on evidence that they are one, and the counts are of what was stored."""

from datetime import date

import pytest

from agents.market import actions as market
from agents.market.intake import identity
from agents.market.observed import observations
from connectors.records import Harvest, Listing
from tests.fakes import exports

HERE = {"address": "40 Alder Ct", "zip": "81428"}
HOUSE = HERE | {"type": "house", "sqft": 1500}
CONDO = HERE | {"type": "condo", "sqft": 900}


def count_homes(*files):
    known = []
    for number, (source, *homes) in enumerate(files, 1):
        listings = tuple(Listing(key, **{"status": "sold"} | home) for key, home in homes)
        incoming = observations.from_harvest(Harvest(listings), source, number)
        fresh = list(observations.merged({}, incoming).values())
        for observation in fresh:
            observation.since = number
        identity.identify(known, fresh)
        known += fresh
    return len({observation.listing for observation in known})


@pytest.mark.parametrize(
    ("homes", "files"),
    [
        (1, [("redfin", ("1", HOUSE)), ("mls", ("a", HOUSE | {"sqft": 1600}))]),
        (1, [("redfin", ("1", HOUSE)), ("redfin", ("1", HOUSE | {"address": "9 Oak St"}))]),
        (1, [("reso", ("a", HOUSE), ("b", HOUSE))]),
        (1, [("redfin", ("1", CONDO)), ("mls", ("a", CONDO))]),
        (1, [("zillow", ("1", HOUSE)), ("zillow", ("1", {}))]),
        (2, [("redfin", ("1", HOUSE)), ("redfin", ("2", HOUSE))]),
        (2, [("redfin", ("1", HOUSE)), ("zillow", ("1", {}))]),
        (2, [("plain", ("a", HERE | {"parcel": "1"})), ("plain", ("b", HERE | {"parcel": "2"}))]),
        (2, [("plain", ("a", HERE), ("b", HERE))]),
        (2, [("plain", ("a", CONDO), ("b", CONDO))]),
        (2, [("redfin", ("1", CONDO)), ("mls", ("a", CONDO | {"sqft": 1000}))]),
        (2, [("plain", *((key, HOUSE | {"status": "for_sale"}) for key in "ab"))]),
        (
            2,
            [
                ("plain", ("1", {"lat": 38.8, "lon": -107.5})),
                ("plain", ("1", {"lat": 38.9, "lon": -107.5})),
            ],
        ),
        (
            2,
            [
                ("plain", ("a", {"address": "1 Main St", "city": "Delta"})),
                ("mls", ("b", {"address": "1 Main St", "city": "Paonia"})),
            ],
        ),
        (3, [("redfin", ("1", CONDO), ("2", CONDO)), ("mls", ("a", CONDO))]),
    ],
)
def test_how_many_homes_some_files_hold(homes, files):
    assert count_homes(*files) == homes


async def test_condos_that_share_an_address_stay_three_homes(world, shared):
    await market.add_market(world.caller, "m")
    report = await market.import_files(
        world.caller, "m", [shared / "cases/files/shared-address.csv"]
    )
    prices = sorted(row["sold_price"] for row in await world.listings(sold=True))
    assert (report.listings, report.sales, prices) == (3, 3, [150_000, 150_000, 210_000])
    assert len(await world.listings()) == 3


async def test_the_counts_are_of_what_was_stored(world):
    await market.add_market(world.caller, "m")
    home = exports.sold(1)[0]
    recorded = home | {"id": "deed-1", "sale_date": date(2026, 3, 9)}
    report = await world.load([home | {"sale_date": date(2026, 3, 2)}, recorded])
    assert [report[name] for name in ("rows", "listings", "sales", "new")] == [2, 1, 1, 1]
    assert len(await world.listings(sold=True)) == 1


async def test_a_listings_previous_sale_is_marked_until_a_sold_file_reports_it(world):
    await market.add_market(world.caller, "m")
    home = exports.for_sale(1)[0]
    await world.load([home | {"last_sale_date": "2019-04-02", "last_sale_price": 210_000}])
    assert [row["previous"] for row in await world.listings(sold=True)] == [True]
    await world.load([home | {"sale_date": "2019-04-02", "price": 210_000}], as_of=date(2020, 1, 1))
    assert [row["previous"] for row in await world.listings(sold=True)] == [False]
