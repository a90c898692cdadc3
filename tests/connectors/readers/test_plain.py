"""Files with common column names, and --map."""

from datetime import date

import pytest

from connectors.records import Listing, Sale, Skipped


def test_a_file_of_sales(read):
    export = read(
        "id,address,zip,neighborhood,type,sold_on,sale_price,list_price,list_date,beds,sqft,acres,pool,owner_name\n"
        "007,12 Main St,1428,OLD TOWN,House,2024-03-15,$450k,460000,2024-02-01,3,1850,0.5,Y,Pat Doe\n"
    )
    listed = date(2024, 2, 1)
    assert (export.format, export.rows, export.as_of) == ("plain", 1, None)
    assert export.harvest.sales == (Sale("007", date(2024, 3, 15), 450_000, 460_000, listed),)
    assert export.harvest.listings == (
        Listing(
            "007",
            "sold",
            address="12 Main St",
            zip="01428",
            area="Old Town",
            type="house",
            beds=3,
            sqft=1850,
            lot_sqft=21_780,
            ask=460_000,
            listed_on=listed,
            features={"pool": 1},
        ),
    )


def test_a_price_with_no_sale_date_column_is_an_ask(read):
    harvest = read('address,price\n"12 Main Street, Paonia, CO 81428",450000\n').harvest
    (home,) = harvest.listings
    assert (home.key, home.status, home.ask, home.city) == (
        "12 main st|81428",
        "for_sale",
        450_000,
        "Paonia",
    )
    assert not harvest.sales


def test_an_undated_row_among_sales_is_not_for_sale(read):
    harvest = read("id,price,sale_date\na,450000,\nb,300000,2024-03-15\n").harvest
    assert [(home.status, home.ask) for home in harvest.listings] == [
        ("sold", None),
        ("sold", None),
    ]
    assert [sale.listing for sale in harvest.sales] == ["b"]
    assert "1 sold row (first, row 2)" in harvest.warnings[0]


def test_resales_are_kept_and_repeats_are_not(read):
    harvest = read(
        "id,price,sale_date\na,300000,2020-01-05\na,450000,2024-03-15\na,450000,2024-03-15\n"
    ).harvest
    assert [sale.price for sale in harvest.sales] == [300_000, 450_000]
    assert len(harvest.listings) == 2
    assert harvest.skipped == (Skipped(4, "repeats an earlier row's sale", "a"),)


def test_a_sale_and_the_one_before_it_keep_their_own_prices(read):
    text = (
        "id,price,sale_date,last_sale_price,last_sale_date\na,450000,2024-03-15,90000,1999-05-01\n"
    )
    assert [(sale.sold_on.year, sale.price) for sale in read(text).harvest.sales] == [
        (1999, 90_000),
        (2024, 450_000),
    ]


@pytest.mark.parametrize(
    ("word", "status"),
    [
        ("ACTIVE", "for_sale"),
        ("Coming Soon", "for_sale"),
        ("ActiveUnderContract", "pending"),
        ("Contingent", "pending"),
        ("closed", "sold"),
        ("Inactive", "off_market"),
        ("Not listed", "off_market"),
        ("Canceled", "off_market"),
    ],
)
def test_statuses(read, word, status):
    assert read(f"id,status,price\na,{word},450000\n").harvest.listings[0].status == status


def test_bad_rows_are_skipped_by_number(read):
    export = read(
        "id,status,type,price\n"
        "a,Active,House,450000\n"
        "\n"
        "b,Active,House,call\n"
        "c,For Rent,House,2400\n"
        "d,Active,Commercial,900000\n"
        "e,Dunno,House,450000\n"
        "f,Active,House,450,000\n"
        ",Active,House,450000\n"
        'g,"Active"x,House,450000\n'
        "h,Active,House,1\n"
        "Total,,,2700000\n"
        "i,Active,House,450000\n"
    )
    assert [home.key for home in export.harvest.listings] == ["a", "i"]
    assert export.rows == 11
    causes = [
        "'call' is not a number",
        "rental",
        "not residential",
        "'Dunno'",
        "5 cells",
        "no id",
        "quote",
        "$1",
        "total",
    ]
    for row, (skip, cause) in enumerate(zip(export.harvest.skipped, causes, strict=True), 4):
        assert (skip.row, cause in skip.reason) == (row, True)


def test_junk_becomes_unknown_with_a_warning(read):
    harvest = read(
        "id,price,baths,url,area,lat,lon\na,450000,4446,javascript:alert(1),1850,0,0\n"
    ).harvest
    assert harvest.listings == (Listing("a", "for_sale", ask=450_000),)
    assert sorted(warning.split()[0] for warning in harvest.warnings) == ["NOT", "baths", "url"]


def test_ids_that_a_spreadsheet_rounded_do_not_merge_homes(read):
    harvest = read("id,address,price\n3.2E+11,1 Elm St,450000\n3.2E+11,2 Elm St,300000\n").harvest
    assert [home.key for home in harvest.listings] == ["1 elm st", "2 elm st"]


def test_a_home_known_only_by_its_position_keeps_its_key(read):
    first = read("lat,lon,price\n38.1,-107.5,450000\n38.2,-107.5,300000\n").harvest.listings
    (later,) = read("lat,lon,price\n38.2,-107.5,290000\n").harvest.listings
    assert first[0].key != first[1].key == later.key


def test_contact_details_are_cut_from_descriptions(read):
    (home,) = read(
        "id,price,description\na,450000,Barn. Call (970) 555-0100 or pat@example.com\n"
    ).harvest.listings
    assert home.description == "Barn. Call [removed] or [removed]"


def test_unknown_columns_are_mapped_by_name_or_position(read, refusal):
    text = "Where,Paid,\n12 Main St,450000,2024-03-15\n"
    message = refusal(text)
    assert "'Where', 'Paid', #3" in message
    assert "--map address=COLUMN" in message
    harvest = read(text, address="where", sale_price="Paid", sale_date="#3").harvest
    assert harvest.sales == (Sale("12 main st", date(2024, 3, 15), 450_000),)


@pytest.mark.parametrize(
    ("mapping", "said"),
    [
        ({"adress": "id"}, "Did you mean address?"),
        ({"beds": "Rooms"}, "no column 'Rooms'"),
        ({"beds": "#9"}, "from #1 to #2"),
        ({"dates": "ymd"}, "dates=mdy or dates=dmy"),
    ],
)
def test_a_wrong_mapping_is_explained(refusal, mapping, said):
    assert said in refusal("id,price\na,450000\n", **mapping)


def test_a_column_of_unexplained_dates_is_asked_about(read, refusal):
    text = "id,date,price\na,20141013T000000,450000\n"
    assert "--map sale_date=date" in refusal(text)
    assert read(text, sale_date="date").harvest.listings[0].status == "sold"
    assert read(text, sale_date="").harvest.listings[0].status == "for_sale"


def test_two_columns_of_one_name_are_asked_about(read, refusal):
    text = "id,Price,Price\na,450000,440000\n"
    assert "--map price='#2' or --map price='#3'" in refusal(text)
    assert read(text, price="#3").harvest.listings[0].ask == 440_000


def test_lots_that_can_only_be_acres_are_asked_about(read, refusal):
    text = "id,price,Lot Size\na,450000,0.25\n"
    assert "--map acres='Lot Size'" in refusal(text)
    assert read(text, acres="Lot Size").harvest.listings[0].lot_sqft == 10_890
    assert read(text.replace("0.25", "0.25 acres")).harvest.listings[0].lot_sqft == 10_890
