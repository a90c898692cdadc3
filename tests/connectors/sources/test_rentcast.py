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
