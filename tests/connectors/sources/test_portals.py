"""County sales and one property's permits, from Socrata and ArcGIS."""

import re
import tomllib
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from connectors.errors import BadSetting, SourceFailed
from connectors.sources.registry import build
from tests.fakes.nationwide import socrata
from tests.fakes.north_fork_replies import PERSON, features

MANUAL = (Path(__file__).parents[3] / "docs" / "sources.md").read_text()


def example(name):
    """The options that the manual gives for a source."""
    text = re.search(rf"### {name}\n.*?```toml\n(.*?)```", MANUAL, re.S)[1]
    return tomllib.loads(text)["markets"]["chapel-hill"]["sources"][name]


def sale(pin, price="350000", day="2026-01-05", **more):
    return {"pin": pin, "sale_price": price, "sale_date": f"{day}T00:00:00.000", **more}


def house(pin, zip="81428"):
    return {"pin": pin, "house_no": pin[-1], "street": "ELM ST", "zip": zip, "living_area": "1500"}


@pytest.fixture
def county(web):
    def set_up(sales, houses, **changed):
        web.on("/resource/abcd", lambda request: socrata(request, sales))
        web.on("/resource/efgh", lambda request: socrata(request, houses))
        options = example("sales")
        for table in (options, *options["joins"]):
            table["url"] = table["url"].replace("https://data.example", web.url)
        return build("sales", options | changed)

    return set_up


async def test_sales_are_joined_screened_and_kept_to_the_market(web, county, client, target):
    sales = [
        sale("001", buyer_name=PERSON),
        sale("002", "410000", is_multisale=True),
        sale("003", price="5000"),
        sale("004", "200000", deed_type="Quit Claim"),
        sale("005"),
        sale("006", day="2019-01-05"),
    ]
    houses = [*(house(f"00{number}") for number in (1, 2, 3, 4, 6)), house("005", "81419")]
    harvest = await county(sales, houses).fetch(client, target)
    homes = {home.key: home for home in harvest.listings}
    is_comp = {homes[each.listing].parcel: each.caveat is None for each in harvest.sales}
    assert is_comp == {"001": True, "002": False, "003": False, "004": False}
    assert (harvest.listings[0].address.upper(), harvest.listings[0].sqft) == ("1 ELM ST", 1500)
    assert not harvest.complete and harvest.newest == date(2026, 1, 5)
    assert "buyer_name" not in web.requests[0].query["$select"]


async def test_a_later_fetch_reads_only_a_trailing_window(web, county, client, target):
    source = county([sale("001")], [house("001")])
    first = await source.fetch(client, target)
    await source.fetch(client, replace(target, notes=first.notes))
    starts = [request.query["$where"][15:25] for request in web.asked("/resource/abcd")]
    assert starts == ["2023-04-21", "2025-07-09"]


async def test_sales_that_cannot_be_comps_are_said_to_be_so(county, client, target):
    harvest = await county([sale("001")], [], joins=[]).fetch(client, target)
    assert "without a floor area, and so cannot serve as comps" in harvest.warnings[0]


async def test_a_wrong_field_map_is_a_failure(county, client, target):
    with pytest.raises(SourceFailed, match="did not parse as dates"):
        await county([sale("001", day="soon")], []).fetch(client, target)
    with pytest.raises(BadSetting, match="sale_date and the sale_price"):
        county([], [], fields={"parcel": "pin"})


@pytest.mark.parametrize("day", [1767571200000, "01/05/2026", "2026-01-05", 20260105])
async def test_sales_from_an_arcgis_layer(web, client, target, day):
    row = {"OBJECTID": 1, "PIN": 9788.0, "SOLD": day, "PRICE": "$350,000", "AREA": 1500}
    web.on("/", {"features": [{"attributes": row, "geometry": {"x": -107.6, "y": 38.87}}]})
    fields = {"parcel": "PIN", "sale_date": "SOLD", "sale_price": "PRICE", "sqft": "AREA"}
    harvest = await build("sales", {"url": web.url, "fields": fields}).fetch(client, target)
    ((home,), (found,)) = harvest.listings, harvest.sales
    assert (home.parcel, home.lat, found.price) == ("9788", 38.87, 350_000)
    assert found.sold_on == date(2026, 1, 5)


async def test_permits_are_this_house_s_and_not_its_neighbors(web, said):
    addresses = ("100 ORCHARD AVENUE", "100 ORCHARD CT", "100 MESA RD", "1000 ORCHARD AVE")
    permit = {"issue_date": "2021-07-09T00:00:00", "permit_type": "Reroof", "valuation": "14000"}
    rows = [permit | {"site_address": address, "owner": PERSON} for address in addresses]
    web.on("/", lambda request: socrata(request, rows))
    options = example("home_permits") | {"url": f"{web.url}/resource/ijkl-9012.json"}
    assert await said(build("home_permits", options)) == {
        "summary": "The portal lists 1 permit for this property or its building.",
        "permit-0": "A permit dated 2021-07-09: Reroof, valued at $14,000.",
    }


async def test_a_quote_in_a_parcel_number_stays_text(web, said, target):
    web.on("/", features())
    options = {"url": web.url, "fields": {"date": "DAY", "type": "KIND", "parcel": "PIN"}}
    home = replace(target.home, parcel="1' OR '1")
    await said(build("home_permits", options), replace(target, home=home))
    assert web.requests[0].query["where"] == "(PIN IN ('1'' OR ''1','1OR1'))"
