from collections import Counter
from datetime import date
from functools import cache

import pytest

from connectors.readers import read_file
from connectors.records import Sale

# Part of the name: format, rows, listings, sales, parcels, as-of date.
EXPECTED = {
    "king_county": ("plain", 21_613, 21_613, 21_613, 0, None),
    "staten_island": ("assessor-sales", 7452, 5051, 5051, 0, date(2016, 9, 14)),
    "charlottesville_parcels": ("assessor-parcels", 15_546, 0, 0, 15_540, None),
    "charlottesville_sales": ("assessor-sales", 20_000, 12_888, 12_888, 0, None),
    "san_jose": ("homeharvest", 769, 769, 552, 0, date(2024, 5, 16)),
    "las_vegas": ("mls", 707, 707, 0, 0, None),
    "virginia": ("redfin", 350, 349, 322, 0, date(2020, 11, 2)),
    "chicago": ("redfin", 350, 350, 0, 0, date(2022, 10, 8)),
    "disclaimer": ("redfin", 52, 52, 0, 0, date(2025, 7, 19)),
    "price_history": ("zillow-history", 16, 2, 7, 0, date(2025, 2, 9)),
    "chapel_hill": ("zillow", 11_265, 11_265, 11_188, 0, date(2025, 3, 25)),
    "paonia_snapshot": ("zillow", 3, 3, 1, 0, date(2025, 5, 24)),
}


@pytest.fixture(scope="module")
def real(shared):
    files = [
        *shared.glob("data/*.gz"),
        *shared.glob("data/exports/*"),
        *shared.glob("sources/samples/*"),
    ]
    return cache(lambda part: read_file(next(path for path in files if part in path.name)))


@pytest.mark.parametrize("part", EXPECTED)
def test_each_file_reads_without_a_mapping(real, part):
    export = real(part)
    harvest = export.harvest
    counts = (len(harvest.listings), len(harvest.sales), len(harvest.parcels))
    assert (export.format, export.rows, *counts, export.as_of) == EXPECTED[part]
    assert {sale.listing for sale in harvest.sales} <= {home.key for home in harvest.listings}
    assert all(sale.caveat for sale in harvest.sales if sale.price < 1000)


def test_redfin_sold_rows(real):
    harvest = real("virginia").harvest
    assert {
        (home.status, home.ask, home.days_on_market, home.area) for home in harvest.listings
    } == {("sold", None, None, None)}
    assert harvest.sales[0] == Sale("9131284", date(2020, 10, 27), 415_300)
    assert "27 sold rows" in harvest.warnings[0]
    assert "350 rows" in harvest.warnings[1]


def test_redfin_junk_and_disclaimer(real):
    harvest = real("disclaimer").harvest
    assert max(home.baths or 0 for home in harvest.listings) == 7
    assert max(home.sqft or 0 for home in harvest.listings) < 10_000
    first_words = [warning.split()[0] for warning in harvest.warnings]
    assert first_words == ["BATHS", "SQUARE", "Redfin", "Its"]


def test_chicagos_community_areas(real):
    areas = Counter(home.area for home in real("chicago").harvest.listings)
    assert (areas["Uptown"], areas["Park Place Tower"], areas["Chicago"]) == (9, 0, 0)


def test_a_zestimate_is_not_an_ask(real):
    homes = real("chapel_hill").harvest.listings
    assert Counter(home.status for home in homes if home.ask) == {"pending": 41, "for_sale": 36}
    assert {home.city for home in homes} == {"Chapel Hill", "Carrboro", "Durham"}
    assert max(home.beds or 0 for home in homes) == 8
    assert all(100 <= home.lot_sqft < 2_000_000_000 for home in homes if home.lot_sqft)


def test_a_previous_sale_leaves_a_home_for_sale(real):
    harvest = real("san_jose").harvest
    assert {home.status for home in harvest.listings} == {"for_sale"}
    assert (harvest.listings[0].ask, harvest.listings[0].address) == (1_342_000, "6171 Dunn Ave")
    assert harvest.sales[0] == Sale("1299600545", date(1981, 9, 16), 120_000)


def test_a_sale_is_joined_to_its_last_ask(real):
    assert Sale("71557289", date(2023, 12, 18), 215_000, 219_900, date(2023, 10, 2)) in (
        real("price_history").harvest.sales
    )


def test_charlottesvilles_two_files_join(real):
    parcels = {parcel.key: parcel for parcel in real("charlottesville_parcels").harvest.parcels}
    harvest = real("charlottesville_sales").harvest
    assert sum(home.parcel in parcels for home in harvest.listings) > 0.99 * len(harvest.listings)
    assert parcels["010001000"].acres == 39.83
    assert min(sale.sold_on for sale in harvest.sales).year > 1900
    assert {
        sale.caveat
        for sale in harvest.sales
        if sale.sold_on == date(1998, 2, 11) and sale.price == 915_000
    } <= {f"one price for {count} parcels" for count in range(2, 10)}
