"""Cells that pass for something else: a rent for an ask, a gift for a sale, two condos for one."""

import pytest


def table(header, *rows):
    lines = [f"{10 + 2 * at} Alder St,{row}" for at, row in enumerate(rows)]
    return "\n".join([f"address,{header}", *lines, ""])


def column(export, field):
    return [getattr(home, field) for home in export.harvest.listings]


@pytest.mark.parametrize(
    ("header", "ordinary", "other"),
    [
        ("SALEDESC", "VALID SALE", "LOVE AND AFFECTION SALE"),
        ("Sale Type", "Single Family", "Sheriff Sale"),
        ("QUALIFIED", "Q", "U"),
        ("Sale Validity", "Arms Length", "Non-Arms Length"),
        ("deed_type", "Warranty", "Quit Claim"),
        ("is_multisale", "false", "true"),
        ("Parcel Count", "1", "3"),
        ("Non Use Code", "", "01 - Family"),
        ("SoldAsVacant", "No", "Yes"),
        ("year_built", "2020", "2021"),
    ],
)
def test_a_transfer_that_the_file_sets_apart_is_no_comp(read, header, ordinary, other):
    rows = (f"310000,2019-03-18,{ordinary}", f"40000,2019-03-19,{other}")
    sales = read(table(f"price,sale_date,{header}", *rows)).harvest.sales
    assert [bool(sale.caveat) for sale in sales] == [False, True]


def test_a_countys_own_sale_codes_are_named_loudly(read):
    export = read(table("price,sale_date,QUAL_CD1", "310000,2019-03-18,11"))
    assert export.harvest.warnings[0].startswith("NOT READ: 'QUAL_CD1' looks like a code")


@pytest.mark.parametrize(
    ("header", "sale", "rental"),
    [
        ("price", "450000", "2400"),
        ("price,sqft", "450000,1500", "12500,6000"),
        ("price,For Rent", "450000,no", "14000,yes"),
        ("price,Transaction Type", "450000,Sale", "24000,Lease"),
    ],
)
def test_a_rental_among_homes_for_sale_is_skipped(read, header, sale, rental):
    assert column(read(table(header, sale, rental)), "ask") == [450_000]


def test_prices_in_thousands_are_asked_about(read, refusal):
    text = table("price", "685.5", '"1,250"')
    assert "--map prices=thousands" in refusal(text)
    assert column(read(text, prices="thousands"), "ask") == [685_500, 1_250_000]
    assert column(read(table("price,type", "4000,Land")), "ask") == [4_000]


def test_a_price_beside_a_sold_price_is_the_ask(read):
    rows = ("Closed,450000,440000,2024-03-18", "Closed,460000,,2024-03-19")
    sales = read(table("status,Price,Sold Price,Close Date", *rows)).harvest.sales
    assert [(sale.price, sale.ask) for sale in sales] == [(440_000, 450_000)]


def test_a_contract_is_not_yet_a_sale(read):
    rows = ("Pending,450000,440000,2024-03-18,", "Pending,450000,300000,2015-03-18,2024-02-01")
    export = read(table("status,ask,sale_price,Close Date,list_date", *rows))
    assert [sale.price for sale in export.harvest.sales] == [300_000]


@pytest.mark.parametrize(
    ("header", "cells", "field", "expected"),
    [
        ("baths", ["2.1", "3.2", "2"], "baths", [2.5, 4, 2]),
        ("baths", ["2.25", "2 1/2", "2F 1H"], "baths", [2.25, 2.5, 2.5]),
        ("BATHS,HBATHS", ["1,1", "2,1"], "baths", [1.5, 2.5]),
        ("HOA Fee,Assoc Fee Paid", ["1200,Annually", "90,Monthly"], "hoa", [100, 90]),
        ("HOA", ["$1200/yr", "$300/qtr"], "hoa", [100, 100]),
        ("Full Baths,3/4 Baths,Half Baths", ["1,1,1"], "baths", [2.25]),
        ("beds,baths", ["0,0", "0,1"], "beds", [None, 0]),
        ("mailing_street,mailing_zip,zip_code", ["9 Far Rd,33101,19147"], "zip", ["19147"]),
        ("HOA", ["1", "0"], "hoa", [None, 0]),
        ("Sold", ["Yes", "No"], "status", ["sold", "for_sale"]),
        ("status", ["Active Option", "Sold Conditional"], "status", ["pending", "pending"]),
        ("status", ["No longer available"], "status", ["off_market"]),
        ("type", ["House with land", "Single Family Attached"], "type", ["house", "townhouse"]),
        ("lat,lon", ["-80.2,25.7"], "lat", [None]),
        ("zip,lat,lon", ["89501,39.5,119.8"], "lon", [None]),
        ("Mailing Address,City,Zip", ["9 Far Rd,Miami,33101"], "zip", [None]),
        ("Situs Address", ["7 Birch Ave"], "address", ["7 Birch Ave"]),
    ],
)
def test_a_column_is_read_as_its_writer_meant_it(read, header, cells, field, expected):
    export = read(table(f"price,{header}", *(f"450000,{cell}" for cell in cells)))
    assert column(export, field) == expected


def test_an_address_is_put_together_from_all_its_parts(read):
    export = read("Street No,Street,Street Suffix,price\n1,1st,Ave,450000\n")
    assert column(export, "address") == ["1 1st Ave"]


@pytest.mark.parametrize(
    ("header", "first", "second", "homes"),
    [
        ("type,price", ",Condo,300000", ",Condo,340000", 2),
        ("type,price", " #4,Condo,300000", " #4,Condo,340000", 1),
        ("type,price,sale_date", ",Condo,300000,2024-03-18", ",Condo,340000,2024-03-25", 2),
        ("type,price,sale_date", ",Condo,300000,2021-03-18", ",Condo,340000,2024-03-25", 1),
        ("price,beds", ",300000,1", ",390000,2", 2),
        ("unit,price", " Bldg 2,101,300000", " Bldg 2,102,320000", 2),
    ],
)
def test_the_units_of_one_building_are_told_apart(read, header, first, second, homes):
    export = read(f"address,{header}\n100 Main St{first}\n100 Main St{second}\n")
    assert len(set(column(export, "key"))) == homes


def test_an_expired_listing_does_not_take_a_relisted_home_off_the_market(read):
    rows = "1 Elm St,Active,450000,2024-05-01\n1 Elm St,Expired,470000,{}-05-01\n"
    text = "address,status,ask,list_date\n" + rows
    assert column(read(text.format(2023)), "status") == ["for_sale"]
    assert column(read(text.format(2025)), "status") == ["for_sale", "off_market"]


def test_sold_homes_are_not_put_up_for_sale_in_silence(read, refusal):
    text = table("price,beds", "450000,3")
    sold = "7 Birch Ave,430000,3\n"
    assert "Row 3 is a heading ('Sold')" in refusal(f"{text}Sold,,\n{sold}")
    assert "Row 3 starts a second table" in refusal(f"{text}address,sold_price,beds\n{sold}")
    assert "read as for sale" in read(text, "sold_2024.csv").harvest.warnings[0]


def test_a_summary_row_is_no_home(read):
    text = table("price", "450000") + "Max,450000\nAverage Price:,450000\n1 listings,450000\n"
    assert column(read(text), "address") == ["10 Alder St"]


def test_a_land_use_narrows_a_broad_type(read):
    rows = (
        "Residential,520 - Two-Family Dwlg,2000",
        "R - Residential,550 - Condominium Unit,900",
        "Residential,500 - Vacant Land,",
        "Single Family,500 - Vacant Land,2400",
        "Land with new building,Residential,2400",
    )
    export = read(table("type,property_class,sqft,price", *(f"{row},410000" for row in rows)))
    assert column(export, "type") == ["multi_family", "condo", "land", "house", "house"]
