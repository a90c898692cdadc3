"""Made-up rows under the headers of real exports."""

import io
import zipfile
from datetime import date

import openpyxl

from connectors.records import Parcel, Sale

REDFIN = (
    "SALE TYPE,SOLD DATE,PROPERTY TYPE,ADDRESS,STATE,ZIP,PRICE,LOCATION,$/SQUARE FEET,SQUARE FEET,DAYS ON MARKET,"
    "STATUS,URL (SEE http://www.redfin.com/buy-a-home FOR INFO ON PRICING),MLS#\n"
)


def redfin_row(home, location="", address="1 Elm St"):
    link = f"https://www.redfin.com/IL/x/home/{home}"
    return (
        f"MLS Listing,,Townhouse,{address},IL,60613,370000,{location},308,1200,9,Active,{link},\n"
    )


def test_redfin_with_no_address_is_known_by_its_link(read):
    export = read(REDFIN + redfin_row(77, address=""))
    (home,) = export.harvest.listings
    assert (export.format, home.key, home.address, home.sqft, home.days_on_market) == (
        "redfin",
        "77",
        None,
        1200,
        9,
    )


def test_a_redfin_area_does_not_depend_on_the_other_rows(read):
    names = ["CHI - Uptown", "OAKLAND", "CROCKER HGHLANDS", "Park Place Tower"]
    together = read(REDFIN + "".join(map(redfin_row, range(1, 5), names))).harvest.listings
    alone = [read(REDFIN + redfin_row(1, name) * 20).harvest.listings[0] for name in names]
    assert (
        [home.area for home in together]
        == [home.area for home in alone]
        == ["Uptown", None, None, None]
    )


def test_redfin_2018_favorites(read):
    harvest = read(
        "SALE TYPE,HOME TYPE,ADDRESS,LIST PRICE,LOCATION,DAYS ON MARKET,STATUS,ORIGINAL LIST PRICE,LAST SALE DATE,"
        "LAST SALE PRICE,URL (SEE http://www.redfin.com FOR INFO ON PRICING)\n"
        "Past Sale,Townhouse,1 Elm St,500000,,,,,2018-03-01,520000,http://www.redfin.com/WA/x/home/1\n"
        "For-Sale-by-Owner Listing,Townhouse,2 Elm St,600000,,4,Active,625000,2009-06-01,310000,"
        "http://www.redfin.com/WA/x/home/2\n"
        "New Construction Plan,Townhouse,The Aspen,700000,,4,Active,,,,http://www.redfin.com/WA/x/home/3\n\n"
    ).harvest
    assert harvest.sales == (
        Sale("1", date(2018, 3, 1), 520_000, 500_000),
        Sale("2", date(2009, 6, 1), 310_000),
    )
    selling = harvest.listings[1]
    assert (selling.status, selling.ask, selling.original_ask) == ("for_sale", 600_000, 625_000)
    assert [skip.row for skip in harvest.skipped] == [4]


def test_homeharvest_2025(read):
    export = read(
        "property_url,property_id,mls,mls_id,status,text,style,full_street_line,street,unit,full_baths,half_baths,"
        "list_price,list_date,sold_price,last_sold_date,estimated_value,neighborhoods,agent_name,tax_history\n"
        "https://example.com/1,11,SJ,M1,SOLD,Sunny,CONDOS,1 Elm St Apt 3,1  Elm St,Apt 3,2,1,"
        "500000,2025-03-09,510000,2025-03-01 00:00:00,530000,\"Willow Glen, South\",Pat Doe,[{'year': 2024}]\n"
        "https://example.com/2,12,SJ,M2,FOR_RENT,,CONDOS,,2 Elm St,,1,,3000,,,,,,,\n"
    )
    (home,) = export.harvest.listings
    assert (home.address, home.baths, home.area, home.estimate) == (
        "1 Elm St Apt 3",
        2.5,
        "Willow Glen",
        530_000,
    )
    assert export.harvest.sales == (
        Sale("11", date(2025, 3, 1), 510_000, ask=500_000, listed_on=None),
    )
    assert (export.format, home.description) == ("homeharvest", "Sunny")
    assert "Pat Doe" not in repr(export)


def test_an_mls_grid_whose_status_has_no_header(read, refusal):
    text = (
        ",MLS # Link,,Area,Address,,List Price,Sale Price,#Beds,#FBaths,#HBaths,SqFt Liv Area,Agent Phone\n"
        '1,A100,CS,41,1 Palm Ct,,"$500,000 ","$490,000 ",3,2,1,"2,022",305-555-0100\n'
        '1,A101,X,41,2 Palm Ct,,"$600,000 ",,3,2,0,"2,100",305-555-0100\n'
    )
    assert "--map status='#3'" in refusal(text)
    harvest = read(text, status="#3").harvest
    assert [(home.key, home.status, home.baths, home.sqft) for home in harvest.listings] == [
        ("1 palm ct", "sold", 2.5, 2022),
        ("2 palm ct", "off_market", 2, 2100),
    ]
    assert not harvest.sales
    assert "555" not in repr(harvest)


def test_an_mls_current_price_is_the_ask_or_the_sale_price(read):
    harvest = read(
        "#,,Stat,Address,Current Price,Sub,Actual Close Date,DOM\n"
        '1,271,S,1 Mesa DR,"$490,000 ",SFR,12/01/2025,30\n'
        '1,272,A-ER,2 Mesa DR,"$500,000 ",CON,,6\n',
        id="#2",
    ).harvest
    assert harvest.sales == (Sale("271", date(2025, 12, 1), 490_000, None, date(2025, 11, 1)),)
    assert [(home.ask, home.type) for home in harvest.listings] == [
        (None, "house"),
        (500_000, "condo"),
    ]


def test_reso(read):
    closed = {
        "ListingKey": "K1",
        "StandardStatus": "Closed",
        "PropertyType": "Residential",
        "PropertySubType": "Condominium",
        "StreetNumber": "12",
        "StreetName": "Main",
        "StreetSuffix": "Street",
        "ListPrice": 460_000,
        "ClosePrice": 450_000,
        "CloseDate": "2024-03-15",
        "ListingContractDate": "2024-02-01",
        "BathroomsFull": 1,
        "BathroomsHalf": 1,
        "BathroomsTotalInteger": 2,
        "LivingArea": 0,
        "LotSizeArea": 1000,
        "LotSizeUnits": "SquareMeters",
        "AssociationFee": 1200,
        "AssociationFeeFrequency": "Annually",
        "IrrigationWaterRightsYN": True,
        "SubdivisionName": "SEC 49 BLK 3",
        "OwnerName": "secret",
        "PrivateRemarks": "secret",
        "ListAgent": {"City": "secret"},
    }
    lease = closed | {"ListingKey": "K2", "PropertyType": "ResidentialLease"}
    export = read({"@odata.context": "x", "value": [closed, lease]})
    (home,) = export.harvest.listings
    assert (export.format, home.address, home.type, home.area) == (
        "reso",
        "12 Main Street",
        "condo",
        None,
    )
    assert (home.baths, home.sqft, home.lot_sqft, home.hoa) == (1.5, None, 10_764, 100)
    assert home.features == {"irrigation_rights": 1}
    assert export.harvest.sales == (
        Sale("K1", date(2024, 3, 15), 450_000, 460_000, date(2024, 2, 1)),
    )
    assert "secret" not in repr(export)


def test_new_york_co_ops_and_a_house_sold_with_a_shop(read):
    harvest = read(
        "\ufeffBOROUGH,NEIGHBORHOOD,BUILDING CLASS CATEGORY,BLOCK,LOT,ADDRESS,ZIP CODE, SALE PRICE ,SALE DATE\r"
        '5,PRINCE\'S BAY ,10  COOPS,3,1,"9 BAY ST, 5H",0,200000,8/3/17\r'
        '5,PRINCE\'S BAY ,10  COOPS,3,1,"9 BAY ST, 6T",0,210000,8/3/17\r'
        "5,ANNADALE,01  ONE FAMILY DWELLINGS,40,1,1 ELM ST,10312,900000,8/3/17\r"
        "5,ANNADALE,22  STORE BUILDINGS,40,2,3 ELM ST,10312,900000,8/3/17\r"
        "5,ANNADALE,01  ONE FAMILY DWELLINGS,77,1,5 OAK ST,10312,900000,8/3/17\r"
    ).harvest
    assert [(sale.listing, sale.caveat) for sale in harvest.sales] == [
        ("5000030001 #5h", None),
        ("5000030001 #6t", None),
        ("5000400001", "one price for 2 parcels"),
        ("5000770001", None),
    ]
    co_op = harvest.listings[0]
    assert (co_op.area, co_op.zip, harvest.sales[0].sold_on) == (
        "Prince's Bay",
        None,
        date(2017, 8, 3),
    )


def test_boulders_workbook_with_a_wrong_size_and_a_missing_drawing(read):
    header = (
        "Accout Number,Property Address Street Number,Property Address Street Dir,Property Address Street Name,"
        "Property Address Street Suffix,Property Address Unit Number,Location,Eff Yr Built,Above Grd SF,Reception No,"
        "Distress Sale,Sale Date (Mon-Yr),Sale Price,Time Adjust Sales Price,Market Area"
    )
    row = "R001|12|N|MAIN|ST|B|BOULDER|1999|1,850|391|Yes|2022-06-02 00:00:00|$700,000|$745,000|101"
    book = openpyxl.Workbook()
    whole = io.BytesIO()
    damaged = io.BytesIO()
    book.active.append(header.split(","))
    book.active.append(row.split("|"))
    book.save(whole)
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(damaged, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b'ref="A1:O2"', b'ref="A1"'))
        target.writestr(
            "xl/worksheets/_rels/sheet1.xml.rels",
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r1" '
            'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/drawing" '
            'Target="../drawings/drawing1.xml"/></Relationships>',
        )
    harvest = read(damaged.getvalue()).harvest
    (home,) = harvest.listings
    assert (home.address, home.city, home.area) == ("12 N MAIN ST #B", "Boulder", "Area 101")
    assert (home.sqft, home.year_built) == (1850, None)
    assert harvest.sales == (Sale("R001 #b", date(2022, 6, 2), 700_000, caveat="a distress sale"),)


def test_an_assessors_deeds(read):
    harvest = read(
        "ParcelNumber,SaleDate,SaleAmount,BookPage\n"
        "010A,2009-08-27T00:00:00.000Z,500000,9:1\n"
        "990B,2009-08-27T00:00:00.000Z,500000,9:1\n"
        "010C,2009-08-27T00:00:00.000Z,500000,9:2\n"
        "010D,2009-08-27T00:00:00.000Z,5000,9:3\n"
        "010E,1899-12-30T00:00:00.000Z,80000,0:0\n"
        "010F,2009-08-27T00:00:00.000Z,10,9:4\n"
    ).harvest
    assert [sale.caveat for sale in harvest.sales] == [
        *["one price for 2 parcels"] * 2,
        None,
        "a nominal price",
    ]
    assert [skip.reason for skip in harvest.skipped] == ["a nominal transfer ($10)"]


def test_a_roll_with_each_parcels_last_sale(read):
    harvest = read(
        "APN,Zoning,Acres,Last Sale Date,Last Sale Price\n01,R1,2,2020-01-05,300000\n02,A,40,,\n"
    ).harvest
    assert harvest.parcels == (
        Parcel("01", acres=2, zoning="R1"),
        Parcel("02", acres=40, zoning="A"),
    )
    assert harvest.sales == (Sale("01", date(2020, 1, 5), 300_000),)
