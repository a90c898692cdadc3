from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

import pytest

from connectors.errors import SourceFailed
from connectors.services import rentcast
from connectors.sources.registry import build
from tests.fakes.nationwide import nationwide
from tests.fakes.web import Response

LISTINGS = "/rentcast/url/listings/sale"


@pytest.fixture
def services(tmp_path, target, monkeypatch):
    monkeypatch.setenv("RENTCAST_API_KEY", "sesame")
    with nationwide(tmp_path, target.today) as fake:
        fake.sold = fake.sold[:3]
        yield fake


@pytest.fixture
def source(services):
    return build("rentcast", services.options["rentcast"])


@pytest.mark.parametrize(("zips", "longest_gap"), [(1, 1), (2, 3), (5, 9)])
async def test_the_free_plan_lasts_the_month(services, source, client, target, zips, longest_gap):
    target = replace(target, zips=tuple(f"2751{number}" for number in range(zips)))
    calls = {}
    for day in range(40):
        today = replace(target, today=target.today + timedelta(day))
        if not source.is_saving_calls(today):
            before = client.calls
            target.notes.update((await source.fetch(client, today)).notes)
            calls[day] = client.calls - before
    months = [range(start, start + 31) for start in range(10)]
    assert max(sum(calls.get(day, 0) for day in month) for month in months) <= 50
    assert max(later - earlier for earlier, later in pairwise(calls)) <= longest_gap


async def test_pages_that_shift_or_fail_keep_what_was_paid_for(
    services, source, client, target, monkeypatch
):
    monkeypatch.setattr(rentcast, "PAGE_SIZE", 2)
    records = [services._record(home) for home in services.for_sale]
    page = Response(records[:2], headers={"X-Total-Count": "4"})
    for second in (page, Response(status=500)):
        services.web.on(LISTINGS, page, second)
        harvest = await source.fetch(client, target)
        assert sum(home.status == "for_sale" for home in harvest.listings) == 2
        assert not harvest.complete and "may be missing" in harvest.warnings[-1]


async def test_a_bad_key_is_named_and_not_shown(services, source, client, target):
    services.web.on(LISTINGS, Response({"message": "sesame is not valid"}, 401))
    with pytest.raises(SourceFailed, match="Check RENTCAST_API_KEY") as raised:
        await source.fetch(client, target)
    assert "sesame" not in str(raised.value)


async def test_a_token_price_is_no_comp_and_a_hidden_one_is_no_sale(
    services, source, client, target
):
    services.sold[0]["price"] = 10
    services.sold[1]["price"] = None
    sales = (await source.fetch(client, target)).sales
    assert [bool(sale.caveat) for sale in sales] == [True, False]


@pytest.mark.parametrize(
    ("theirs", "value", "ours", "kept"),
    [
        ("bedrooms", -1, "beds", None),
        ("bedrooms", 0, "beds", 0),
        ("yearBuilt", 9999, "year_built", None),
        ("yearBuilt", "", "year_built", None),
        ("squareFootage", 1, "sqft", None),
        ("squareFootage", "1,500", "sqft", 1500),
        ("latitude", 999, "lon", None),
        ("zipCode", 2134, "zip", "02134"),
        ("listedDate", "1900-01-01T00:00:00.000Z", "listed_on", None),
        ("features", {"garageSpaces": -1, "pool": True}, "features", {"pool": 1}),
    ],
)
def test_an_odd_value_is_neither_kept_nor_loses_the_page(theirs, value, ours, kept):
    record = {"id": "a", "latitude": 35.9, "longitude": -79.0, theirs: value}
    assert getattr(rentcast.Home(**record).listing("for_sale"), ours) == kept


def test_a_sale_is_dated_by_its_key_and_never_by_a_placeholder():
    history = {"2025-03-01": {"event": "Sale", "price": 200_000}, "2020-01-01": None}
    home = rentcast.Home(id="a", history=history, lastSaleDate="1900-01-01", lastSalePrice=90_000)
    assert [(str(sale.sold_on), sale.price) for sale in home.sales()] == [("2025-03-01", 200_000)]


async def test_an_error_inside_a_200_is_passed_on(services, source, client, target):
    services.web.on(LISTINGS, {"error": "billing/inactive", "message": "sesame has no plan"})
    with pytest.raises(SourceFailed, match=r"reported an error \(… has no plan\)"):
        await source.fetch(client, target)


async def test_sales_that_were_paid_for_outlast_a_later_failure(services, source, client, target):
    services.for_sale = []
    sold = [services._record(home) for home in services.sold]
    services.web.on("/rentcast/url/properties", sold, Response(status=500))
    harvest = await source.fetch(client, replace(target, zips=("27514", "27516")))
    assert (len(harvest.sales), list(harvest.notes)) == (3, ["sales of 27514"])
