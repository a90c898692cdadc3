"""The us preset: from one command to a briefing."""

import asyncio
from datetime import timedelta

import pytest

from agents.errors import BadInput
from agents.fleet.actions import adding, runs, settings
from agents.market import source_actions
from connectors.sources.registry import SOURCES
from console import daemon
from tests.fakes import exports
from tests.fakes.nationwide import DISTRICT, GEOCODED, RATE, ZIP, in_town
from tests.fakes.north_fork_replies import PERSON
from tests.harness import dump, homezero, until


def tier_two(services):
    return {name for name in services.calls if SOURCES[name].tier == 2}


async def briefing_of(world, listing):
    await world.send("a", "view", listing)
    await world.beat("m", "drain")
    (briefing,) = (await world.board("m"))["briefings"]
    return briefing


async def for_sale(world):
    return [row["listing"] for row in await world.listings() if row["status"] == "for_sale"]


async def test_one_command_and_a_daemon_lead_to_a_briefing(world, services, state, monkeypatch):
    monkeypatch.setattr(daemon, "WATCH_SECONDS", 0.2)
    words = ("add", "market/m", "--preset", "us", "--zip", ZIP, "--now", world.fleet.now())
    await asyncio.to_thread(homezero, world.fleet.root, *words)
    await world.advisor()
    assert not services.calls

    async def has_fetched_everything():
        return (await state("permits")).state == "working"

    async def cards_with_the_rate():
        cards = (await world.board())["cards"]
        return cards if cards and all(f"{RATE}%" in str(card) for card in cards) else None

    async def briefings():
        return (await world.board("m"))["briefings"]

    stop = asyncio.Event()
    serving = asyncio.create_task(daemon.serve(world.fleet, stop))
    try:
        await until(has_fetched_everything, 90)
        card, *_ = await until(cards_with_the_rate, 90)
        assert (len(await for_sale(world)), tier_two(services)) == (6, set())
        await world.send("a", "view", card["listing"])
        (briefing,) = await until(briefings, 90)
        assert (await world.status("m")).problems == []
    finally:
        stop.set()
        await serving
    assert card["estimate"] and briefing["estimate"]
    assert tier_two(services) == {"district", "maps", "flood", "wildfire", "soils"}
    assert DISTRICT in briefing["deepDive"] and "This home's map point (" in briefing["deepDive"]
    assert "Zillow Home Value Index, Orange County" in briefing["deepDive"]
    assert (await state("area")).found == "Orange County, NC, centered on 35.9652, -79.0411"
    assert "Orange County" in await world.page("m", "permits")
    assert services.calls["rentcast"] == 2
    assert await world.lint_errors("m") == []
    for path in world.fleet.root.rglob("*.db"):
        assert PERSON not in dump(path) and "555-0100" not in dump(path)


async def test_add_needs_a_zip_and_says_what_each_key_would_add(world, services, monkeypatch):
    monkeypatch.delenv("RENTCAST_API_KEY")
    with pytest.raises(BadInput, match="--zip"):
        await adding.add(world.caller, "market/m", {"preset": "us"})
    added = await adding.add(world.caller, "market/m", {"preset": "us", "zips": [ZIP]})
    notes = "\n".join(added.notes)
    assert "To add listings and sales (rentcast): Set RENTCAST_API_KEY" in notes
    assert "BRIGHTDATA_API_KEY" in notes and "CENSUS_API_KEY" in notes
    assert str(services.folder) in notes


async def test_sources_that_need_the_county_wait_for_it_and_follow_the_zips(
    world, services, only, state
):
    await only("area", "permits")
    services.fail("area", 500)
    assert (await world.beat("m", "sweep")).summary == "area ✕"
    services.mend("area")
    world.later(days=1)
    assert (await world.beat("m", "sweep")).summary == "area ✓, permits ✓ 1 new"
    assert (await world.beat("m", "pickup")).summary == "no source is due"
    await settings.change_settings(world.caller, "m", {"zips": [ZIP, "00000"]})
    await world.beat("m", "pickup")
    assert "has no ZIP 00000" in (await state("area")).last_error


async def test_a_rate_is_current_by_its_own_date(world, services, only):
    await only("rentcast", "rates")
    await world.beat("m", "sweep")
    await world.advisor()
    said = f"{RATE}% interest (Freddie Mac's national average of May 28)"
    assert said in (await world.board())["cards"][0]["body"]
    services.rate_on -= timedelta(40)  # the file has frozen, and still answers
    await world.beat("m", "sweep")
    await runs.tick(world.caller)
    assert f"{RATE}%" not in str((await world.board())["cards"])
    stale = f"The rates source is out of date: its data ends on {services.rate_on}."
    assert stale in (await world.status("m")).problems


async def test_the_index_carries_estimates_until_it_is_switched_off(world, services, only):
    async def estimate():
        await world.beat("m", "sweep")
        (first, *_) = await world.sql("m", "SELECT estimate FROM appraisals ORDER BY listing")
        return first["estimate"]

    await only("rentcast", "area")
    flat = await estimate()
    await only("rentcast", "area", "index")
    # The last sale was five months ago, and the index has risen by 1% a month since.
    assert 1.03 < await estimate() / flat < 1.07
    await only("rentcast", "area")
    assert await estimate() == flat


async def test_a_home_without_coordinates_is_looked_up_again_once_it_is_found(
    world, services, only
):
    services.for_sale = [services.for_sale[0] | {"lat": None, "lon": None}]
    await only("rentcast", "geocoder", "flood", "district", "ratings")
    await world.beat("m", "sweep")
    await world.advisor()
    services.fail("geocoder", 500)
    assert not tier_two(services)
    briefing = await briefing_of(world, (await for_sale(world))[0])
    assert "so its flood zone could not be looked up" in briefing["deepDive"]
    (queued,) = await source_actions.tier_two_queue(world.caller, "m")
    assert (queued.sources, queued.retry_at) == (["geocoder"], "2026-06-01T09:15:00+00:00")

    services.mend("geocoder")
    world.later(hours=1)
    await world.beat("m", "drain")
    (briefing,) = (await world.board("m"))["briefings"]
    point = f"({GEOCODED[0]:.5f}, {GEOCODED[1]:.5f})"
    assert f"A point on the street near this home {point} is in flood" in briefing["deepDive"]
    assert "Mesa View K-8 is rated 7 out of 10" in briefing["deepDive"]
    assert "could not be looked up" not in briefing["deepDive"]
    (entry,) = (await world.board("m"))["cards"]
    assert (entry["lat"], entry["lon"]) == GEOCODED and entry["estimate"]
    assert await source_actions.tier_two_queue(world.caller, "m") == []


async def test_an_operator_ends_a_rest_and_retries_now(world, services, only, state):
    await only("rentcast", "rates", "flood")
    services.fail("rates", 403)
    services.fail("flood", 403)
    await world.beat("m", "sweep")
    await world.advisor()
    await briefing_of(world, (await for_sale(world))[0])
    services.mend("rates")
    services.mend("flood")
    await world.beat("m", "sweep")
    assert (await state("rates")).resting_until == "2026-06-08T09:00:00+00:00"
    before = services.calls.copy()

    retried = await source_actions.retry_sources(world.caller, "m")
    assert [(each.source, each.state) for each in retried] == [
        ("rates", "working"),
        ("flood", "working"),
    ]
    assert set(services.calls - before) == {"rates", "flood"}
    assert "flood zone X" in (await world.board("m"))["briefings"][0]["deepDive"]
    assert await source_actions.retry_sources(world.caller, "m") == []
    for name, message in (("tides", "no source 'tides'"), ("soils", "is off")):
        with pytest.raises(BadInput, match=message):
            await source_actions.retry_sources(world.caller, "m", [name])


async def test_a_feed_takes_off_the_market_only_homes_that_it_once_listed(world, services, only):
    await only("rentcast")
    await world.beat("m", "sweep")
    await world.load(in_town(exports.for_sale(1, seed=7)), as_of=world.fleet.clock.now().date())
    gone = services.for_sale.pop()
    world.later(days=1)
    await world.beat("m", "sweep")
    statuses = {row["address"]: row["status"] for row in await world.listings()}
    assert (statuses[gone["address"]], statuses["1 H7 Orchard Rd"]) == ("off_market", "for_sale")


async def test_a_county_s_sales_become_comps(world, services, only):
    await only(sales={"page_size": 25})
    await world.beat("m", "sweep")
    assert len(await world.listings(sold=True)) == 60
    report = await world.load(services.for_sale)
    rows = await world.sql("m", "SELECT estimate FROM appraisals WHERE estimate NOT NULL")
    assert len(rows) == report["new"] == 6
    world.later(days=8)
    assert (await world.beat("m", "sweep")).summary == "sales ✓ 0 new"


async def test_a_failing_source_that_is_switched_off_stops_counting_at_once(world, services, only):
    await only("rentcast", "rates")
    services.fail("rentcast", 403)
    await runs.tick(world.caller)
    assert not (await world.status("m")).healthy
    await only("rates")
    await runs.tick(world.caller)
    assert (await world.status("m")).problems == []
    assert await runs.tick(world.caller) == []
