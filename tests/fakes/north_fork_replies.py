"""Made-up replies in each service's shape. Every owner and agent in them is called PERSON."""

import io
import re
from collections.abc import Sequence
from datetime import date
from typing import Any

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from tests.fakes.web import Request

PERSON = "Quillfeather"
HEADLINES = (
    (
        "Paonia lifts its water tap moratorium",
        "Trustees voted to sell new taps once the tank is relined.",
    ),
    ("Cedar Lane culvert to be replaced", "County crews will close the road for a week."),
    ("Hospital plans a clinic and forty jobs", "Construction would begin in spring."),
    ("Orchards expect a heavy peach crop", "A mild April spared the blossom."),
)
_STREETS = ("Orchard Ave", "Mesa Rd", "Lamborn Dr", "Ditch Bank Ln", "Coal Creek Rd")


def listing(n: int, zips: Sequence[str]) -> dict[str, Any]:
    code = zips[n % len(zips)]
    sqft = 900 + n * 37 % 2200
    return {
        "zpid": 900_000_000 + n,
        "homeStatus": "FOR_SALE",
        "homeType": "SINGLE_FAMILY",
        "streetAddress": f"{100 + n} {_STREETS[n % len(_STREETS)]}",
        "city": "Paonia",
        "state": "CO",
        "zipcode": code,
        "price": 120_000 + sqft * 190 + n * 7919 % 60 * 1000,
        "bedrooms": 2 + n % 3,
        "bathrooms": 1 + n % 2,
        "livingArea": sqft,
        "lotSize": 8000 + n * 911 % 200_000,
        "yearBuilt": 1940 + n * 13 % 80,
        "latitude": round(38.80 + n % 140 * 0.0008, 6),
        "longitude": round(-107.70 + n // 140 * 0.001, 6),
        "parcelId": str(500_000_000_000 + n),
        "daysOnZillow": n * 11 % 120,
        "listing_provided_by": {"name": PERSON, "phone_number": "970-555-0100"},
        "discovery_input": {"location": code, "listingCategory": "House for sale"},
    }


def parcel(n: int, home: dict[str, Any]) -> dict[str, Any]:
    x = home["longitude"]
    y = home["latitude"]
    half = 0.0003
    corners = [
        [x - half, y - half],
        [x - half, y + half],
        [x + half, y + half],
        [x + half, y - half],
    ]
    attributes = {
        "OBJECTID": n + 1,
        "parcel_id": home["parcelId"],
        "situsAdd": home["streetAddress"].upper(),
        "sitAddZip": home["zipcode"],
        "landAcres": round(home["lotSize"] / 43_560, 2),
        "landUseDsc": "Residential",
        "zoningDesc": " ",
        "apprValTot": f"${round(home['price'] * 0.8):,}",
        "owner": PERSON,
    }
    return {"attributes": attributes, "geometry": {"rings": [[*corners, corners[0]]]}}


def features(*rows: dict[str, Any], more: bool = False) -> dict[str, Any]:
    return {
        "features": [{"attributes": row} for row in rows],
        **({"exceededTransferLimit": True} if more else {}),
    }


def feed(*items: tuple[str, str, date, str]) -> bytes:
    entries = "".join(
        f"<item><title>{title}</title><link>{url}</link><pubDate>{day:%a, %d %b %Y} 21:30:00 -0600</pubDate>"
        f"<description><![CDATA[{summary}]]></description></item>"
        for title, url, day, summary in items
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>RSS</title>{entries}</channel></rss>'.encode()


def pdf(*lines: str) -> bytes:
    """With no lines it has no text layer, like a scan."""

    def entries(**values: Any) -> DictionaryObject:
        return DictionaryObject({NameObject(f"/{name}"): value for name, value in values.items()})

    writer = PdfWriter()
    content = DecodedStreamObject()
    file = io.BytesIO()
    page = writer.add_blank_page(612, 792)
    font = entries(
        Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica")
    )
    page[NameObject("/Resources")] = entries(Font=entries(F1=font))
    shown = "".join(f"<{line.encode().hex()}> Tj 0 -14 Td " for line in lines)
    content.set_data(f"BT /F1 12 Tf 72 720 Td {shown}ET".encode())
    page.replace_contents(content.flate_encode())
    writer.write(file)
    return file.getvalue()


def event(number: int, day: date, **files: int) -> dict[str, Any]:
    return {
        "id": number,
        "eventName": "Town Board",
        "startDateTime": f"{day}T18:30:00Z",
        "isPublished": "Published",
        "publishedFiles": [{"fileId": file, "type": kind} for kind, file in files.items()],
    }


def agenda_center(path: str, day: date) -> str:
    return (
        '<div id="cat1"><h2>Board of County Commissioners</h2><table><tr class="catAgendaRow"><td>'
        f'<a href="{path}/ViewFile/Agenda/_{day:%m%d%Y}-7?html=true">Agenda</a><p>Meeting</p></td></tr></table></div>'
    )


def acs(request: Request, **changed: str | None) -> list[list[str | None]]:
    kind, code = request.query["for"].split(":")
    values = {
        "NAME": "Delta County, Colorado" if kind == "county" else f"Place {code}, Colorado",
        "B01003_001E": "1500",
        "B19013_001E": "52000",
        "B19013_001M": "4100",
        "B25077_001E": "340000",
        "B25064_001E": "950",
        "B25001_001E": "800",
        "B25002_003E": "70",
        "B25003_002E": "520",
        **changed,
    }
    names = request.query["get"].split(",")
    return [
        [*names, "state", kind],
        [*(values.get(name, "-555555555") for name in names), "08", code],
    ]


def permit_file(path: str) -> bytes:
    year = re.findall(r"\d{4}", path)[-1]
    rows = [f"{year},08,029,4,8,Delta County  " + ",40,40,1,0,0,0,0,0,0,1,6,1" * 2]
    rows.append(f"{year},37,135,3,5,Orange County" + ",310,310,1,0,0,0,0,0,0,4,220,1" * 2)
    if "Place" in path:
        towns = {"57300": "Paonia town", "37545": "Hotchkiss town", "17925": "Crawford town"}
        rows = [
            f"{year},08,1,029,1,{code} ,0,1,999,99999, , ,81428,4,8,12,{name}"
            + ",4,4,1,0,0,0,0,0,0,0,0,0" * 2
            for code, name in towns.items()
        ]
    return "\n".join(["Survey,FIPS", "Date,State", " ", *rows]).encode()


def search_results(*accounts: tuple[str, str]) -> str:
    rows = "".join(
        f'<tr class="tableRow1"><td><a href="account.jsp?accountNum={number}">{number}</a></td>'
        f"<td>{PERSON}</td><td>{situs}</td></tr>"
        for number, situs in accounts
    )
    return f'<p>Showing {len(accounts)} results</p><table id="searchResultsTable">{rows}</table>'


TRANSFERS = f"""<table>
  <tr><th>Grantor</th><th>Sale Price</th><th>Sale Date</th><th>Doc Description</th></tr>
  <tr><td>{PERSON}</td><td>$215,000</td><td>06/14/2016</td><td>WARRANTY DEED</td></tr>
  <tr><td>{PERSON}</td><td>$0</td><td>3/2/2019</td><td>QUIT CLAIM DEED {PERSON}</td></tr>
</table>"""


def account(parcel: str, situs: str = "100 ORCHARD AVE", transfers: str = TRANSFERS) -> str:
    return f"""
<div id="left_column">
  <a href="account.jsp?accountNum=R{parcel}&doc=DOC101.1">Residential</a>
  <a href="tax.jsp?accountNum=R{parcel}">Tax History</a>
</div>
<div id="middle"><table class="accountSummary"><tr>
  <td><table><tr><td><strong>Parcel Number</strong> {parcel[:4]}-{parcel[4:]}</td></tr>
    <tr><td><strong>Situs Address</strong> {situs}</td></tr></table></td>
  <td><table><tr><td><b>Owner Name</b> {PERSON}</td></tr></table></td>
  <td><table><tr><td><b>Actual</b> (2025)</td><td>$412,300</td></tr>
    <tr><td><b>School Assessed</b></td><td>$29,070</td></tr>
    <tr><td><b>Non-School Assessed</b></td><td>$25,770</td></tr></table></td>
</tr></table>{transfers}</div>"""


BUILDING = """
<span class="fieldLabel">Year Built</span><br><span class="field"><span class="text">1978&nbsp;</span></span>
<span class="fieldLabel">Bedrooms</span><br><span class="field"><span class="text">3&nbsp;</span></span>
<span class="fieldLabel">Baths</span><br><span class="field"><span class="text">&nbsp;</span></span>
<table><tr><th>Abstract Code</th><th>Percent</th><th>Acres</th></tr>
<tr><td>SINGLE FAM LAND</td><td>100</td><td>1.5</td></tr><tr><td>Total</td><td></td><td>1.5</td></tr></table>"""

TAXES = """<table id="TaxAccountDetail"><tr><th>Tax Year</th><th>Type</th><th>Date</th><th>Amount</th></tr>
<tr><td>2025</td><td>Tax Payment</td><td>04/01/2026</td><td>$1,480.12</td></tr>
<tr><td>2025</td><td>Tax Charge</td><td>01/01/2026</td><td>$1,480.12</td></tr>
<tr><td>2024</td><td>Tax Charge</td><td>01/01/2025</td><td>$1,300.00</td></tr></table>"""

SOIL = {
    "Table": [
        ["mukey", "muname", "farmlndcl", "niccdcd", "iccdcd", "engstafdcd", "drclassdcd"],
        [
            "1",
            "Madeup loam, 3 to 6 percent slopes",
            "Prime farmland if irrigated",
            "6",
            "3",
            "Very limited",
            None,
        ],
    ]
}


def cdss(*rows: dict[str, Any], pages: int = 1) -> dict[str, Any]:
    return {"PageNumber": 1, "PageCount": pages, "ResultCount": len(rows), "ResultList": list(rows)}


def right(lat: float, lon: float, **changed: Any) -> dict[str, Any]:
    return {
        "wdid": "4099901",
        "structureName": "ORCHARD MESA DITCH",
        "structureType": "Ditch",
        "waterSource": "NORTH FORK GUNNISON RIVER",
        "netAbsolute": 2.5,
        "decreedUnits": "C",
        "decreedUses": "19",
        "appropriationDate": "1889-04-01T00:00:00.0000000-06:00",
        "latitude": lat + 0.003,
        "longitude": lon,
        **changed,
    }


def ditch(lat: float, lon: float) -> dict[str, Any]:
    named = {
        "wdid": "4099901",
        "structureName": "ORCHARD MESA DITCH",
        "structureType": "Ditch",
        "ciuCode": "A",
    }
    return {**named, "associatedContacts": PERSON, "latdecdeg": lat + 0.003, "longdecdeg": lon}


def well(lat: float, lon: float) -> dict[str, Any]:
    permit = {
        "receipt": "900 1",
        "permitCurrentStatusDescr": "Well Constructed",
        "contactName": PERSON,
    }
    return {
        **permit,
        "depthTotal": 140,
        "pumpTestYield": 12.0,
        "latitude": lat,
        "longitude": lon + 0.002,
    }
