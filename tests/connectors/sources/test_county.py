from dataclasses import replace
from datetime import date

import pytest

from connectors.errors import Blocked, SourceFailed
from connectors.records import Sale
from connectors.sources.registry import build
from tests.fakes.north_fork_replies import BUILDING, TAXES, TRANSFERS, account, search_results
from tests.fakes.web import Response


@pytest.fixture
def county(web):
    web.on("/web/", "<p>Welcome</p>")
    web.on("/taxweb/results.jsp", search_results(("M1", ""), ("R5000001", "")))
    web.on(
        "/taxweb/account.jsp",
        lambda request: BUILDING if "doc" in request.query else account("5000001"),
    )
    web.on("/taxweb/tax.jsp", TAXES)
    return build("county", {"url": web.url})


async def test_an_account(web, county, client, target):
    harvest = await county.fetch(client, target)
    assert [fact.text for fact in harvest.facts] == [
        "The assessor's actual value is $412,300 for 2025, assessed at $25,770. "
        "That is a figure for tax, and not a market price.",
        "The assessor describes the building: built in 1978 and 3 bedrooms.",
        "The assessor counts 1.5 acres.",
        "Property tax charged for 2025 was $1,480.",
        "Transferred on 2019-03-02 with no price recorded, by quitclaim deed. "
        "That may not have been an open-market sale.",
        "Transferred on 2016-06-14 for $215,000, by warranty deed.",
    ]
    assert (harvest.listings, harvest.sales) == (
        (target.home,),
        (Sale("h1", date(2016, 6, 14), 215_000),),
    )
    assert harvest.facts[0].url == f"{web.url}/taxweb/account.jsp?accountNum=R5000001"
    assert web.asked("/web/loginPOST")[0].form == {"submit": "Login", "guest": "true"}


async def test_a_nominal_price_is_never_a_comp(web, county, client, target):
    web.on(
        "/taxweb/results.jsp", account("5000001", transfers=TRANSFERS.replace("$215,000", "$10"))
    )
    assert [sale.caveat for sale in (await county.fetch(client, target)).sales] == ["nominal price"]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("", "was not parsed"),
        (
            "<table><tr><th>Sale Date</th><th>Sale Price</th></tr><tr><td>June</td><td>5</td></tr></table>",
            "not parsed",
        ),
        ("<table><tr><th>Sale Date</th><th>Sale Price</th></tr></table>", "lists no transfers"),
    ],
)
async def test_an_unread_history_is_not_no_sales(web, county, said, table, words):
    web.on("/taxweb/results.jsp", account("5000001", transfers=table))
    assert words in (await said(county))["transfers"]


async def test_without_a_parcel_number_the_address_picks_the_account(web, county, said, target):
    web.on(
        "/taxweb/results.jsp",
        search_results(("R2", "1100 ORCHARD AVE"), ("R5000001", "100 ORCHARD AVENUE")),
    )
    assert (
        "$412,300"
        in (await said(county, replace(target, home=replace(target.home, parcel=None))))["account"]
    )
    form = web.asked("/taxweb/results.jsp")[0].form
    assert (form["SitusIDHouseNumber"], form["SitusIDStreetName"]) == ("100", "ORCHARD")
    assert web.asked("/taxweb/account.jsp")[0].query["accountNum"] == "R5000001"


@pytest.mark.parametrize(
    ("page", "words"),
    [
        (search_results(), "no account"),
        (search_results(("R1", ""), ("R2", "")), "several accounts"),
        (account("50000019"), "only another property"),
    ],
    ids=["none", "several", "neighbour"],
)
async def test_it_never_guesses_an_account(web, county, said, page, words):
    web.on("/taxweb/results.jsp", page)
    (text,) = (await said(county)).values()
    assert words in text


async def test_a_side_link_to_another_host_is_not_followed(web, elsewhere, county, said):
    web.on("/taxweb/results.jsp", account("5000001").replace("tax.jsp", f"{elsewhere.url}/tax.jsp"))
    assert "tax" not in await said(county)
    assert elsewhere.requests == []


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (Response(status=302, headers={"Location": "/web/login.jsp"}), SourceFailed, "login page"),
        ("<p>We are unable to complete your request</p>", SourceFailed, "unable to complete"),
        ("<title>Human Verification</title>", Blocked, "CAPTCHA"),
    ],
)
async def test_failures(web, county, said, answer, error, message):
    web.on("/taxweb/account.jsp", answer)
    with pytest.raises(error, match=message):
        await said(county)
