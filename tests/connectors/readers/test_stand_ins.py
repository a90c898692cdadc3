"""Values that only stand in for the truth: a zero, an average, a town's middle, a mistyped price."""

import pytest

from tests.connectors.readers.test_lookalikes import column, table


def warnings(export):
    return " ".join(export.harvest.warnings)


@pytest.mark.parametrize("header", ["Units", "# of Units", "NumberOfUnitsTotal", "Unit Count"])
def test_a_count_of_units_tells_a_duplex_from_a_house_and_from_an_apartment(read, header):
    rows = ("Residential,4,1", "Residential,4,2", "Residential,2,40", "Condo,2,2", ",,3")
    export = read(table(f"type,beds,{header},price", *(f"{row},410000" for row in rows)))
    assert column(export, "type") == ["house", "multi_family", "house", "condo", "multi_family"]
    assert column(export, "address")[1] == "12 Alder St"


def test_a_price_with_a_zero_too_many_or_too_few_is_named_and_kept(read):
    prices = (410_000, 395_000, 4_300_000, 450_000, 38_500, 900_000, 420_000, 405_000)
    export = read(table("sqft,price", *(f"1500,{price}" for price in prices)))
    assert "missing zero on 2 rows (row 4, $4,300,000 is $2,867 a sq ft," in warnings(export)
    assert "row 6, $38,500" in warnings(export)
    assert column(export, "ask") == list(prices)


def test_one_sale_is_checked_against_its_own_ask(read):
    export = read(table("ask,sale_price,sale_date", "410000,40500,2024-03-18"))
    assert "row 2, $40,500 beside $410,000" in warnings(export)


def test_a_second_size_is_named_with_the_one_that_was_read_and_no_map(read):
    export = read(table("price,sqft_living,sqft_above", "410000,2100,1400"))
    assert "'sqft_above' looks like a size. Read instead: 'sqft_living'." in warnings(export)
    assert "--map" not in warnings(export)


def test_a_second_price_is_offered_only_the_field_that_is_free(read):
    export = read(table("ask,Paid", "410000,400000"))
    assert warnings(export).endswith("give --map sale_price=Paid.")


def test_no_bedrooms_is_a_studio_only_in_a_home_that_could_be_one(read):
    rows = ("House,2300,0,1", "Townhouse,,0,", "Condo,1100,0,1", "House,400,0,1", "House,1500,3,0")
    export = read(table("type,sqft,beds,baths,price", *(f"{row},410000" for row in rows)))
    assert column(export, "beds") == [None, None, 0, 0, 3]
    assert column(export, "baths") == [1, None, 1, 1, None]


def test_baths_beyond_the_full_ones_are_halves(read):
    export = read(table("baths,baths_full,price", "4,3,410000", "2,2,410000", "2,0,410000"))
    assert column(export, "baths") == [3.5, 2, 2]


def test_an_average_that_fills_the_blanks_is_left_out(read):
    rows = [f"{1500 + at},2,410000" for at in range(20)] + ["1877.3194,2.41666667,410000"] * 3
    export = read(table("sqft,baths,price", *rows))
    assert column(export, "sqft")[-4:] == [1519, None, None, None]
    assert column(export, "baths")[-1] is None
    assert "looks like an average" in warnings(export)


def test_the_middle_of_a_town_is_no_homes_position_but_a_buildings_is(read):
    streets = ("Ash", "Birch", "Cedar", "Elm", "Fir", "Larch", "Oak", "Pine")
    rows = [f"4 {street} St,410000,38.5,-107.5" for street in streets]
    rows += [f"9 Main St #{unit},410000,38.6,-107.6" for unit in range(1, 9)]
    export = read("\n".join(["address,price,lat,lon", *rows]))
    assert column(export, "lat") == [None] * 8 + [38.6] * 8
    assert "left empty on 8 rows" in warnings(export)


@pytest.mark.parametrize(("cell", "lot"), [("1", None), ("Central", None), ("0.25", 10_890)])
def test_air_conditioning_is_not_an_acre(read, cell, lot):
    assert column(read(table("price,AC", f"410000,{cell}")), "lot_sqft") == [lot]


def test_a_scraped_page_gives_one_home_with_a_clean_address(read):
    row = '"4 Fir St,","Paonia, CO",410000,1500,0.5 acres'
    link = "https://www.redfin.com/CO/Paonia/4-Fir-St-81428/home/77"
    export = read(f"address,city,price,sqft,Area,url\n{row},{link}\n{row},\n")
    homes = {(h.key, h.address, h.city, h.state, h.area) for h in export.harvest.listings}
    assert homes == {("77", "4 Fir St", "Paonia", "CO", None)}
