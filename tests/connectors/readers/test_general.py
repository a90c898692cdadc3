"""Files from no exporter that we know: each is read right, or says what it left unread."""

import re
import shlex
from datetime import date

import pytest

from connectors.readers.dates import parse_date
from connectors.readers.fields import FIELDS
from connectors.readers.names import known_name, plain_names


def loud(export):
    return " ".join(text for text in export.harvest.warnings if text.startswith("NOT READ"))


@pytest.mark.parametrize(
    ("header", "field"),
    [
        ("BATHS_FULL", "full_baths"),
        ("Half Bath", "half_baths"),
        ("# of Bedrooms", "beds"),
        ("BedroomCount", "beds"),
        ("TOTLIVAREA", "sqft"),
        ("Fin Sq. Ft.", "sqft"),
        ("Living Area (m²)", "sqm"),
        ("Land Acres", "acres"),
        ("Lot Size (sq ft)", "lot_sqft"),
        ("YRBLT", "year_built"),
        ("SALE_AMT", "sale_price"),
        ("DateClosed", "sale_date"),
        ("HOA Dues", "hoa"),
        ("address/city", "city"),
        ("homeData.priceInfo.price.value", "price"),
        ("lot.sqft", "lot_sqft"),
        ("building.size.livingSize", "sqft"),
        ("Owner Address", None),
        ("agent.address.city", None),
        ("lot.type", None),
        ("Garage Sq Ft", None),
        ("Price/SqFt", None),
        ("$/SQUARE FEET", None),
        ("Land Value", None),
        ("Total Units", "units"),
        ("Unit Count", "units"),
        ("Unit No", "unit"),
        ("total_area", None),
        ("Street No", "street_number"),
    ],
)
def test_a_header_is_known_by_its_words(header, field):
    name = known_name(header)
    assert name in plain_names(FIELDS[field]) if field else name is None


@pytest.mark.parametrize(
    "text",
    [
        "Wed May 21 00:00:00 EDT 2008",
        "Wed May 21 09:30:00 +0000 2008",
        "Wed May 21 2008 00:00:00 GMT-0400 (Eastern Daylight Time)",
        "Wednesday, 21st of May, 2008",
        "Wed 5/21/2008",
        "21MAY2008:00:00:00",
        "2008/05/21 00:00:00+00",
        "20080521.0",
        "/Date(1211328000000)/",
    ],
)
def test_dates_as_programs_write_them(text):
    assert parse_date(text) == date(2008, 5, 21)


def test_a_sale_dated_in_parts(read):
    harvest = read("id,price,YrSold,MoSold\na,215000,2010,5\nb,105000,2009,Dec\n").harvest
    assert [sale.sold_on for sale in harvest.sales] == [date(2010, 5, 15), date(2009, 12, 15)]
    assert "15th" in harvest.warnings[0]


def test_a_year_of_sale_alone_does_not_put_a_home_up_for_sale(read):
    assert read("id,price,year_sold\na,215000,2010\n").harvest.listings[0].status == "sold"


def test_land_use_gives_the_type(read):
    uses = {
        "Single Family w/ Acreage": "house",
        "ZERO LOT LINE": "house",
        "RES 2 FAM": "multi_family",
        "Residential - Vacant": "land",
        "VACANT COMMERCIAL LAND": None,
        "Club House": None,
        "CAR WASH": None,
    }
    rows = [f"{n},{use},2024-03-0{n},{n}00500\n" for n, use in enumerate(uses, 1)]
    harvest = read("APN,Property Class,Sale Date,Sale Price\n" + "".join(rows)).harvest
    assert [home.type for home in harvest.listings] == list(filter(None, uses.values()))
    assert [skip.row for skip in harvest.skipped] == [6, 7, 8]


def test_land_use_codes_are_not_guessed(read):
    harvest = read("APN,Use Code,Sale Date,Sale Price\n1,510,2024-03-01,200500\n").harvest
    assert harvest.listings[0].type is None
    assert "'510'" in harvest.warnings[0]


def test_nested_json_is_read_but_not_its_agent(read):
    record = {
        "propertyId": 5,
        "agent": {"address": {"city": "Agentville"}, "id": 9},
        "status": "for_sale",
        "price": {"value": 410_000, "level": 1},
        "location": {"address": {"line": "4 Fir St", "coordinate": {"lat": 38.5, "lon": -107.5}}},
        "description": {"beds": 3, "type": "townhomes", "text": "Sunny"},
        "lotSize": {"value": 0.5, "unit": "acres"},
        "flags": {"is_contingent": True},
        "neighborhoods": [{"name": "Old Town"}],
        "history": {"2020-01-01": {"price": 1}},
    }
    export = read({"fields": [{"name": "a"}, {"name": "b"}], "data": {"results": [record]}})
    (home,) = export.harvest.listings
    assert (home.key, home.status, home.ask, home.address) == ("5", "pending", 410_000, "4 Fir St")
    assert (home.type, home.lat, home.lot_sqft) == ("townhouse", 38.5, 21_780)
    assert (home.description, home.city, home.area) == ("Sunny", None, None)
    assert {"agent.address.city", "neighborhoods (list)"} <= set(export.unread)
    assert not loud(export)


def test_geojson(read):
    feature = {
        "type": "Feature",
        "geometry": {"type": "Point", "coordinates": [-107.5, 38.5]},
        "properties": {"address": "4 Fir St", "price": 410_000, "type": "condo"},
    }
    harvest = read({"type": "FeatureCollection", "features": [feature]}).harvest
    (home,) = harvest.listings
    assert (home.lat, home.lon, home.type, harvest.warnings) == (38.5, -107.5, "condo", ())


def test_unread_columns_are_named_and_the_important_ones_are_loud(read):
    export = read(
        "address,status,price,Roof,Empty,Surface,Parcel Acre Est,Bid,When,Deal Status\n"
        "4 Fir St,Active,410000,Tile,,1500,0.3,$400000,2024-03-15,Firm\n"
    )
    assert export.unread == ("Roof", "Surface", "Parcel Acre Est", "Bid", "When", "Deal Status")
    assert re.findall(r"'([^']+)' looks like a ([a-z ]+)", loud(export)) == [
        ("Surface", "size"),
        ("Parcel Acre Est", "lot size"),
        ("Bid", "price"),
        ("When", "date"),
        ("Deal Status", "status"),
    ]


def test_a_column_that_is_filled_only_far_down_is_named(read):
    rows = "".join(f"h{n},410000,\n" for n in range(600))
    assert read(f"id,price,Surface\n{rows}z,410000,1500\n").unread == ("Surface",)


def test_one_refusal_asks_for_everything_and_following_it_works(read, refusal):
    text = (
        "address,Amount Paid,Buyer's Day,,Lot Size,Beds,Beds\n"
        "4 Fir St,410000,01/02/2024,Sold,0.25,3,4\n"
    )
    mapping = {}
    for option in re.findall(r"--map (\w+=(?:'[^']*'|\"'\"|[\w#])+)", refusal(text)):
        field, column = shlex.split(option)[0].split("=")
        mapping.setdefault(field, column)
    del mapping["list_date"]  # offered in place of sale_date
    harvest = read(text, **mapping).harvest
    assert (harvest.sales[0].sold_on, harvest.sales[0].price) == (date(2024, 1, 2), 410_000)
    assert (harvest.listings[0].lot_sqft, harvest.listings[0].beds) == (10_890, 3)


def test_sizes_that_may_be_metric_are_not_read_as_square_feet(read):
    text = "address,price,BuildingArea,Land Size\n4 Fir St,410000,150,600\n"
    export = read(text)
    assert (export.harvest.listings[0].sqft, export.harvest.listings[0].lot_sqft) == (None, None)
    assert "--map sqm=BuildingArea" in loud(export)
    (home,) = read(text, sqm="BuildingArea", lot_sqm="Land Size").harvest.listings
    assert (home.sqft, home.lot_sqft) == (1615, 6458)


@pytest.mark.parametrize(
    ("header", "cells", "zip_code"),
    [
        ("Postcode,state", "2010,NSW", None),
        ("Postal Code,state", "SW1A 1AA,", None),
        ("Postal Code,state", "2139,MA", "02139"),
        ("Zip,state", "2139,", "02139"),
        ("Postcode,state", "81428,", "81428"),
    ],
)
def test_only_a_zip_code_is_made_one(read, header, cells, zip_code):
    assert read(f"id,price,{header}\na,410000,{cells}\n").harvest.listings[0].zip == zip_code


def test_marked_sizes_and_numbered_areas(read):
    (home,) = read('id,price,Area,SqFt,Lot SqFt\na,410000,4100,"1,500*",~6000\n').harvest.listings
    assert (home.area, home.sqft, home.lot_sqft) == ("Area 4100", 1500, 6000)


@pytest.mark.parametrize(
    ("columns", "first", "second", "homes"),
    [
        ("apn", "1", "2", 2),
        ("city", "Delta", "Paonia", 2),
        ("type,sqft", "condo,900", "condo,950", 2),
        ("type,mls", "condo,M1", "condo,M2", 2),
        ("type,sqft", "house,900", "house,2000", 2),
        ("type,sqft", "house,900", "house,950", 1),
        ("type,mls", "house,M1", "house,M2", 1),
        ("apn,sqft", "1,900", "1,2000", 1),
    ],
)
def test_rows_with_one_address(read, columns, first, second, homes):
    def keys(*rows):
        text = "".join(f"4 Fir St,Active,410000,{row}\n" for row in rows)
        return [
            home.key for home in read(f"address,status,price,{columns}\n{text}").harvest.listings
        ]

    assert len(set(keys(first, second))) == homes
    assert keys(first, second) == keys(second, first)[::-1]


def test_an_id_beside_two_addresses_is_no_id(read):
    harvest = read("id,address,price\n1,4 Fir St,410000\n1,9 Oak St,300000\n").harvest
    assert [home.key for home in harvest.listings] == ["4 fir st", "9 oak st"]


def test_the_files_that_were_once_misread(shared, read):
    def homes(name, *fields, **mapping):
        export = read((shared / "cases" / "files" / name).read_bytes(), **mapping)
        return [tuple(getattr(home, field) for field in fields) for home in export.harvest.listings]

    assert len(set(homes("shared-address.csv", "key"))) == 3
    assert homes("land-use.csv", "type", "baths") == [("house", 2.5), ("land", None)]
    assert homes("size-columns.csv", "sqft", "lot_sqft") == [(1640, 10_890), (2100, 108_900)]
    assert homes("zillow-no-status.csv", "lot_sqft") == [(5200,), (108_900,)]
    assert homes("realtor-nested.json", "address", "type", "baths", "status") == [
        ("12 Alder St", "house", 2.5, "for_sale"),
        ("7 Birch Ave Unit 2", "condo", 1, "pending"),
    ]
    assert homes("redfin-search.json", "address", "ask", "sqft") == [("12 Alder St", 510_000, 1640)]
    assert homes("mls-marks.csv", "sqft", "type", "area") == [
        (1640, "house", "Area 4100"),
        (1210, "townhouse", "Area 4100"),
        (2600, "multi_family", "Area 4200"),
    ]
    assert homes("postcode.csv", "zip", "beds", sale_date="Date") == [(None, 3), (None, 2)]
    assert homes("weekday-dates.csv", "status") == [("sold",), ("sold",)]


def test_a_street_with_no_number_is_not_one_home(read):
    harvest = read("street,price\nFir St,410000\nFir St,300000\n").harvest
    assert len({home.key for home in harvest.listings}) == 2


def test_a_number_in_place_of_an_address_is_not_shown(read):
    first, second = read(
        "street,zip,price\n77.0,81428,410000\n77.0,81416,410000\n"
    ).harvest.listings
    assert first.address is None
    assert first.key != second.key


@pytest.mark.parametrize("month", ["2018-09", "09-2018", "Sep 2018"])
def test_a_sale_dated_by_its_month(read, month):
    harvest = read(f"id,price,sale_date\na,410000,{month}\n").harvest
    assert harvest.sales[0].sold_on == date(2018, 9, 15)
    assert "15th" in harvest.warnings[0]
