"""What is paid for is bought once, and within its caps."""

import asyncio
import threading
from datetime import date, timedelta
from functools import partial

import pytest

from agents.fleet import paid_calls, queue, registry, spend
from agents.fleet.actions import runs
from agents.fleet.worker import Worker
from connectors.errors import CapReached
from connectors.paying import MonthlyCap
from tests.fakes import north_fork_replies as replies
from tests.fakes.nationwide import ZIP
from tests.fakes.web import HANG_UP, Response
from tests.harness import until

API = "/zillow/url/datasets/v3"


@pytest.fixture
async def zillow(services, only, monkeypatch):
    monkeypatch.setenv("BRIGHTDATA_API_KEY", "dummy-token")
    monkeypatch.setattr(services, "_home", lambda number: replies.listing(number, [ZIP]))
    await only("rates", zillow={"poll_seconds": 0, "wait_minutes": 0})
    return services.web


def bought(web):
    return len(web.asked(f"{API}/trigger"))


@pytest.mark.parametrize(
    ("route", "trouble"),
    [
        ("progress", {"status": "running"}),
        ("progress", Response(status=500)),
        ("snapshot/", HANG_UP),
        ("snapshot/", "<p>Not JSON</p>"),
    ],
)
async def test_a_snapshot_that_was_not_taken_in_is_collected_later(
    world, services, zillow, route, trouble
):
    zillow.on(f"{API}/{route}", trouble, partial(services.answer, "zillow"))
    assert "zillow ✕" in (await world.beat("m", "sweep")).summary
    world.later(days=1)
    assert "zillow ✓ 3 new" in (await world.beat("m", "sweep")).summary
    assert bought(zillow) == 1
    world.later(days=1)
    await world.beat("m", "sweep")
    assert bought(zillow) == 2


@pytest.mark.parametrize(
    ("stalled", "listings"),
    [(f"{API}/trigger", 0), (f"{API}/progress", 3), (f"{API}/snapshot/", 3), ("/rates/", 3)],
)
async def test_a_sweep_that_dies_anywhere_is_taken_over_without_buying_again(
    world, services, zillow, stalled, listings
):
    gate = threading.Event()
    answer = partial(services.answer, stalled.split("/")[1])
    zillow.on(stalled, lambda request: gate.wait(60) and HANG_UP, answer)
    await queue.request(world.fleet, (await registry.find(world.fleet, "m")).id, "sweep", "test")
    async with Worker(world.fleet) as worker:

        async def is_stalled():
            await worker.step()
            return zillow.asked(stalled)

        await until(is_stalled)
    gate.set()
    assert {run.outcome for run in await runs.tick(world.caller)} == {"ok"}
    assert (bought(zillow), len(await world.listings())) == (1, listings)


async def test_an_order_is_repeated_that_day_only_if_it_was_refused(world, services, zillow, state):
    refused = Response(b"Customer is not active", 400)
    zillow.on(f"{API}/trigger", refused, HANG_UP, partial(services.answer, "zillow"))
    for _ in range(3):
        await world.beat("m", "sweep")
    assert bought(zillow) == 2 and "not to pay twice" in (await state("zillow")).last_error
    world.later(days=1)
    assert "zillow ✓ 3 new" in (await world.beat("m", "sweep")).summary


async def test_a_large_snapshot_comes_in_parts_without_a_count(world, services, zillow):
    services.listings = 1001
    zillow.on(f"{API}/progress", {"status": "ready"})
    assert "zillow ✓ 1,001 new" in (await world.beat("m", "sweep")).summary


async def test_rentcast_stops_at_its_cap_whatever_is_asked(world, services, only, state):
    await only(rentcast={"calls_per_month": 3})
    for _ in range(4):
        await world.beat("m", "sweep")
        world.later(days=40)  # a set clock does not move the month that is billed
    assert services.calls["rentcast"] == 3
    assert "monthly cap on calls to RentCast (3 " in (await state("rentcast")).last_error


async def test_the_monthly_cap_is_shared_and_holds_for_any_31_days(world, monkeypatch):
    async def allowed(day, attempts):
        monkeypatch.setattr(spend, "today", lambda: str(date(2026, 1, 20) + timedelta(day)))
        cap = MonthlyCap("RentCast", 5)
        calls = [paid_calls.count(world.fleet, f"market {n}", cap) for n in range(attempts)]
        results = await asyncio.gather(*calls, return_exceptions=True)
        assert all(result is None or isinstance(result, CapReached) for result in results)
        return results.count(None)

    assert [await allowed(0, 3), await allowed(15, 9), await allowed(30, 9)] == [3, 2, 0]
    assert await allowed(31, 9) == 3
