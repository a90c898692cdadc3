"""Photos, open houses, costs, sellers' opt-outs, and the date of a file."""

from datetime import date, timedelta

import pytest

from connectors.readers.zillow import read_zillow
from connectors.records import OpenHouse

REDFIN = (
    "SALE TYPE,LOCATION,URL,ADDRESS,PRICE,PROPERTY TYPE,STATUS,HOA/MONTH,"
    "NEXT OPEN HOUSE START TIME,NEXT OPEN HOUSE END TIME\n"
)
RESO = {"ListingKey": "K", "StandardStatus": "Active", "ListPrice": 410_000}


def redfin(*rows):
    return REDFIN + "".join(
        f"MLS Listing,,,{n} Fir St,410000,{row}\n" for n, row in enumerate(rows, 1)
    )


def test_a_zillow_records_photos_costs_and_open_houses():
    sizes = [{"url": f"https://example.com/{width}", "width": width} for width in (192, 960, 1536)]
    record = {
        "zpid": 7,
        "homeStatus": "FOR_SALE",
        "price": 410_000,
        "sqft": None,
        "livingArea": 1500,
        "description": "Long. " * 5000,
        "photos": [{"mixedSources": {"jpeg": sizes}}, {"url": "javascript:alert(1)"}],
        "taxHistory": [
            {"time": 2024, "value": 30_000},
            {"time": 1690000000000, "value": 28_000, "taxPaid": 1611.92},
        ],
        "hoa_details": {"has_hoa": False},
        "timeZone": "America/Denver",
        "open_house_info": {"open_house_showing": [{"open_house_start": 1746306000000}]},
    }
    home, unstated = read_zillow(
        [record, record | {"hoa_details": None, "timeZone": None}]
    ).listings
    assert (home.photos, home.sqft) == (("https://example.com/960",), 1500)
    assert (home.tax, home.assessed, home.assessed_year, home.hoa) == (1612, 30_000, 2024, 0)
    assert home.open_houses == (OpenHouse("2025-05-03T15:00"),)
    assert len(home.description) == 29_999
    assert (unstated.hoa, unstated.open_houses) == (None, ())


def test_homeharvests_photos_and_tax_history(read):
    (home,) = read(
        "property_url,mls_id,style,list_price,primary_photo,alt_photos,assessed_value,tax_history\n"
        'https://example.com/1,M,LAND,410000,http://x.example/b,"http://x.example/a, http://x.example/b",'
        "90000,\"[{'year': 2023, 'tax': 1200, 'assessment': {'total': 90000, 'land': None}}]\"\n"
    ).harvest.listings
    assert home.photos == ("http://x.example/b", "http://x.example/a")
    assert (home.tax, home.assessed, home.assessed_year) == (1200, 90_000, 2023)


@pytest.mark.parametrize(
    ("cell", "fee"), [("", None), ("0", 0), ("No", 0), ("$50/mo", 50), ("600 annually", 50)]
)
def test_an_hoa_cell(read, cell, fee):
    assert read(f"id,price,hoa\na,410000,{cell}\n").harvest.listings[0].hoa == fee


@pytest.mark.parametrize(
    ("rows", "fees"),
    [
        (["house,0", "townhouse,0", "condo,0", "condo,300"], [0, 0, None, 300]),
        (["house,0", "house,40", *["townhouse,0"] * 5], [None, 40, *[None] * 5]),
        (["house,0", *["townhouse,0"] * 5, *["condo,90"] * 10], [0] * 6 + [90] * 10),
    ],
)
def test_a_fee_of_zero_is_not_stated_on_a_condo_or_where_it_stands_for_a_blank(read, rows, fees):
    text = "".join(f"h{number},410000,{row}\n" for number, row in enumerate(rows))
    assert [home.hoa for home in read(f"id,price,type,hoa\n{text}").harvest.listings] == fees


@pytest.mark.parametrize(
    ("cell", "floors"),
    [
        ("1STORY", 1),
        ("2STORY,BASEMNT", 2),
        ("1STORY,1LEVEL", 1),
        ("1HALFSTORY", 1.5),
        ("1 1/2 Story", 1.5),
        ("2.5 stories", 2.5),
        ("1 3/4 Story", None),
        ("1STORY,2STORY", None),
        ("TRILEVL", None),
    ],
)
def test_floors_in_words(read, cell, floors):
    (home,) = read(f'id,price,BldgDes\na,410000,"{cell}"\n').harvest.listings
    assert home.features.get("floors") == floors


def test_a_blank_redfin_fee_is_none_only_where_the_mls_reports_fees(read):
    def fees(*rows):
        return [home.hoa for home in read(redfin(*rows)).harvest.listings]

    house = "Single Family Residential,Active,"
    record = "Single Family Residential,,"
    assert fees(house, "Condo/Co-op,Active,300", "Townhouse,Active,", record) == [
        0,
        300,
        None,
        None,
    ]
    assert fees(house, house) == [None, None]
    assert fees(house, house + "40", "Townhouse,Active,") == [None, 40, None]


def test_an_open_house_that_has_passed_dates_a_redfin_file(read):
    export = read(redfin("Townhouse,Active,,October-8-2022 11:00 AM,October-8-2022 01:00 PM"))
    assert export.harvest.listings[0].open_houses == (
        OpenHouse("2022-10-08T11:00", "2022-10-08T13:00"),
    )
    assert export.as_of == date(2022, 10, 8)
    coming = date.today() + timedelta(3)
    assert read(redfin(f"Townhouse,Active,,{coming} 11:00 AM,")).as_of is None


def test_days_on_the_market_date_a_file_only_where_they_agree(read):
    def as_of(header, *days):
        rows = [f"h{n},410000,2024-03-1{n},{count}\n" for n, count in enumerate(days)]
        return read(f"id,price,{header},dom\n" + "".join(rows)).as_of

    assert as_of("list_date", 10, 9, 8) == date(2024, 3, 20)
    assert as_of("sale_date", 10, 9, 8) == date(2024, 3, 20)
    assert as_of("sale_date", 30, 2, 75) is None
    assert as_of("list_date", 10) is None


def test_a_row_observed_in_the_future_is_skipped(read):
    export = read("id,price,observed_on\na,410000,2024-03-15\nb,410000,2092-03-15\n")
    assert (export.as_of, len(export.harvest.listings)) == (date(2024, 3, 15), 1)
    assert export.harvest.skipped[0].reason == "observed in the future (2092-03-15)"


@pytest.mark.parametrize(
    ("conditions", "caveat"),
    [
        (["RealEstateOwned"], "a bank-owned sale"),
        ("Standard,Short Sale", "a short sale"),
        (["Standard"], None),
        ([], None),
    ],
)
def test_special_listing_conditions(read, conditions, caveat):
    sold = {"StandardStatus": "Closed", "ClosePrice": 400_000, "CloseDate": "2024-03-15"}
    harvest = read([RESO | sold | {"SpecialListingConditions": conditions}]).harvest
    assert harvest.sales[0].caveat == caveat


def test_a_sellers_opt_outs(read):
    home = RESO | {
        "UnparsedAddress": "4 Fir St",
        "Latitude": 38.5,
        "Longitude": -107.5,
        "PublicRemarks": "Come to 4 Fir St",
        "Media": [
            {"MediaURL": "https://example.com/2", "Order": 2},
            {"MediaURL": "https://example.com/1", "Order": 1, "MediaCategory": "Photo"},
            {"MediaURL": "https://example.com/deed", "MediaCategory": "Document"},
        ],
    }
    flags = ("EntireListing", "Address", "AutomatedValuation")
    records = [home | {"ListingKey": flag, f"Internet{flag}DisplayYN": False} for flag in flags]
    harvest = read(records).harvest
    hidden, unvalued = harvest.listings
    assert "opted out" in harvest.skipped[0].reason
    assert "Fir" not in repr(hidden)
    assert (hidden.lat, hidden.may_estimate) == (None, True)
    assert (unvalued.address, unvalued.may_estimate) == ("4 Fir St", False)
    assert unvalued.photos == ("https://example.com/1", "https://example.com/2")


@pytest.mark.parametrize("cell", ["-107.592", "(107.592)", "107.592-"])
def test_a_negative_number_as_spreadsheets_write_it(read, cell):
    (home,) = read(f"id,price,lat,lon\na,410000,38.8,{cell}\n").harvest.listings
    assert home.lon == -107.592


@pytest.mark.parametrize(
    ("cell", "area"),
    [
        *((cell, None) for cell in ("699 - Not Defined", "999 - None", "Undefined", "Other Area")),
        *((cell, None) for cell in ("12 - N/A", "Out of County", "Outside Area", "No Subdivision")),
        *((cell, cell) for cell in ("Nob Hill", "Notting Hill", "Outer Sunset", "Nonesuch")),
    ],
)
def test_a_placeholder_is_no_neighborhood(read, cell, area):
    assert read(f"id,price,neighborhood\na,410000,{cell}\n").harvest.listings[0].area == area
