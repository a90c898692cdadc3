import csv
import io
import json
from datetime import date

import pytest

from connectors.readers.zillow import read_zillow
from connectors.records import Harvest, Sale

HOME = {
    "zpid": 7,
    "homeStatus": "FOR_SALE",
    "price": 480_000,
    "timestamp": "2025-02-09T15:55:13.074Z",
}
LAST_SALE = {"lastSoldPrice": 300_000, "dateSold": "2019-05-01T00:00:00.000Z"}


def event(day, what, price, rental=False):
    return {"date": day, "event": what, "price": price, "postingIsRental": rental}


HISTORY = [
    event("2025-02-01", "Price change", 480_000),
    event("2025-01-05", "Listed for sale", 500_000),
    event("2022-03-01", "Price change", 2_400, rental=True),
    event("2019-05-03", "Sold", 300_000),
    event("2019-04-01", "Listing removed", 310_000),
    event("2019-03-01", "Listed for sale", 310_000),
    event("2010-01-01", "Sold", 200_000),
    event("2005-01-01", "Listed for sale", 150_000),
]


@pytest.mark.parametrize(
    ("word", "status", "ask", "estimate", "days"),
    [
        ("FOR_SALE", "for_sale", 480_000, None, 12),
        ("PENDING", "pending", 480_000, None, 12),
        ("OTHER", "off_market", None, 480_000, None),
        ("RECENTLY_SOLD", "sold", None, None, None),
    ],
)
def test_price_means_what_the_status_says_and_is_never_the_sale_price(
    word, status, ask, estimate, days
):
    harvest = read_zillow([HOME | LAST_SALE | {"homeStatus": word, "daysOnZillow": 12}])
    (home,) = harvest.listings
    assert (home.status, home.ask, home.estimate, home.days_on_market) == (
        status,
        ask,
        estimate,
        days,
    )
    assert harvest.sales == (Sale("7", date(2019, 5, 1), 300_000),)


def test_a_sold_home_with_only_a_price_gives_no_sale():
    assert read_zillow([HOME | {"homeStatus": "SOLD", "dateSoldString": "2019-05-01"}]).sales == ()


def test_lot_units_vary_by_record():
    lots = [(0.5, "Acres"), (1.125, "acres"), (6000, "Square Feet"), (7000, "sqft")]
    harvest = read_zillow(
        HOME | {"lotAreaValue": size, "lotAreaUnits": unit} for size, unit in lots
    )
    assert [home.lot_sqft for home in harvest.listings] == [21_780, 49_005, 6000, 7000]


def test_flags_in_each_spelling():
    home = HOME | {"address": {"streetAddress": "1 Elm St"}, "latitude": 38.8, "longitude": -107.5}
    flags = {
        "isUndisclosedAddress": "true",
        "hasBadGeocode": True,
        "contingent_listing_type": "UNDER_CONTRACT",
    }
    homes = read_zillow(
        [home | {"isUndisclosedAddress": "No", "hasBadGeocode": "false"}, home | flags]
    ).listings
    assert [(home.address, home.lat, home.status) for home in homes] == [
        ("1 Elm St", 38.8, "for_sale"),
        (None, None, "pending"),
    ]


def test_errors_and_rentals_are_skipped_by_position():
    harvest = read_zillow(
        [{"error_code": "dead_page"}, HOME, HOME | {"homeStatus": "FOR_RENT"}, "?", {}]
    )
    assert [skip.row for skip in harvest.skipped] == [1, 3, 4, 5]
    assert "dead_page" in harvest.skipped[0].reason
    assert read_zillow([]) == Harvest()


def test_a_price_history_gives_asks_and_joins_each_sale_to_its_own():
    harvest = read_zillow([HOME | LAST_SALE | {"priceHistory": HISTORY}])
    (home,) = harvest.listings
    assert home.asks == ((date(2025, 1, 5), 500_000), (date(2025, 2, 1), 480_000))
    assert (home.ask, home.original_ask, home.listed_on) == (480_000, 500_000, date(2025, 1, 5))
    assert harvest.sales == (
        Sale("7", date(2010, 1, 1), 200_000),
        Sale("7", date(2019, 5, 3), 300_000, 310_000, date(2019, 3, 1)),
    )


def test_a_history_that_stopped_years_ago_is_not_a_home_for_sale():
    events = [{"zpid": "1", "date": "2011-05-07"}, {"zpid": "2", "date": "2025-01-07"}]
    listed = {"event": "Listed for sale", "price": 90_000, "timestamp": HOME["timestamp"]}
    homes = read_zillow(each | listed for each in events).listings
    assert [(home.status, home.ask) for home in homes] == [
        ("off_market", None),
        ("for_sale", 90_000),
    ]


def test_the_csv_with_json_in_its_cells_reads_as_the_json_does(read):
    record = HOME | LAST_SALE
    record |= {
        "address": {"streetAddress": "1 Elm St"},
        "streetAddress": "1 Elm St",
        "priceHistory": HISTORY,
    }
    record |= {
        "hoa_details": {"hoa_fee_value": 300, "hoa_fee_period": "quarterly"},
        "photos": ["x" * 200_000],
    }
    record |= {"listing_provided_by": {"name": "Pat Doe"}}
    cells = {
        name: json.dumps(value) if isinstance(value, dict | list) else value
        for name, value in record.items()
    }
    cells |= {"dateSold": f'"{record["dateSold"]}"', "timestamp": "2025-02-09 00:00:00.000"}
    csv.writer(text := io.StringIO()).writerows([cells, cells.values()])
    export = read(text.getvalue())
    assert export.harvest == read([record]).harvest
    assert (export.format, export.as_of, export.harvest.listings[0].hoa) == (
        "zillow",
        date(2025, 2, 9),
        100,
    )
    assert "Pat Doe" not in repr(export)


def test_search_results(read):
    info = {"price": 988_901, "daysOnZillow": -1, "lotAreaValue": 2, "lotAreaUnit": "acres"}
    result = {
        "zpid": "1",
        "statusType": "FOR_SALE",
        "price": "From $900,000",
        "hdpData": {"homeInfo": info},
    }
    result |= {
        "address": "1 Peña St, Paonia, CO 81428",
        "area": 1850,
        "detailUrl": "/homedetails/1_zpid/",
    }
    result |= {"latLong": {"latitude": 38.8, "longitude": -107.5}}
    sold = {
        "zpid": "4",
        "statusType": "SOLD",
        "hdpData": {"homeInfo": {"price": 400_000, "dateSold": 1710460800000}},
    }
    results = [
        result,
        result | {"zpid": None, "price": "$0+"},
        result | {"statusText": "For Rent"},
        sold,
    ]
    page = {"cat1": {"searchResults": {"mapResults": results}}}
    harvest = read(json.dumps(page, ensure_ascii=False).encode("cp1252")).harvest
    home = harvest.listings[0]
    assert (home.ask, home.sqft, home.lot_sqft, home.days_on_market) == (
        988_901,
        1850,
        87_120,
        None,
    )
    assert (home.address, home.zip, home.lat, home.area) == ("1 Peña St", "81428", 38.8, None)
    assert home.url == "https://www.zillow.com/homedetails/1_zpid/"
    assert [skip.row for skip in harvest.skipped] == [2, 3]
    assert harvest.sales == (Sale("4", date(2024, 3, 15), 400_000),)


def test_a_search_result_with_its_address_only_in_parts(read):
    result = {"zpid": "7", "statusType": "FOR_SALE", "unformattedPrice": 410_000}
    result |= {"addressStreet": "4 Fir St", "addressCity": "Paonia", "addressZipcode": "81428"}
    (home,) = read([result]).harvest.listings
    assert (home.address, home.city, home.zip) == ("4 Fir St", "Paonia", "81428")
