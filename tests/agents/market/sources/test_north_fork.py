"""Sweep and drain, against every source of the north-fork preset on loopback."""

import json
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from agents.errors import BadInput
from agents.fleet import registry
from agents.fleet.actions import mind, runs
from agents.market import actions as market
from agents.market import source_actions
from connectors.presets import PRESETS
from connectors.sources.registry import SOURCES
from tests.fakes.nationwide import toml
from tests.fakes.north_fork import north_fork
from tests.fakes.web import Response, serve

TIER_TWO = {name for name in PRESETS["north-fork"].sources if SOURCES[name].tier == 2} - {
    "mentions"
}


@contextmanager
def valley(world, monkeypatch, shared=None, settings=""):
    with north_fork(shared) as fake:
        for name, value in fake.env.items():
            monkeypatch.setenv(name, value)
        fake.today = world.fleet.clock.now().date()
        world.configure(
            f"[sources]\nper_host_seconds = 0\nretries = 0\n{settings}\n[markets.m]\nsources = {toml(fake.options)}"
        )
        yield fake


def deep(fake):
    return {name: calls for name, calls in fake.calls.items() if name in TIER_TWO}


async def swept(world):
    await market.add_market(world.caller, "m", preset="north-fork")
    await world.beat("m", "sweep")
    await world.advisor()
    return [row["listing"] for row in await world.listings() if row["status"] == "for_sale"]


async def states(world):
    return {
        source.source: source.state for source in await source_actions.sources(world.caller, "m")
    }


async def test_a_new_market_has_no_source_on(world):
    await world.market(sold=40, for_sale=3)
    assert set((await states(world)).values()) == {"off"}
    assert (await world.beat("m", "sweep")).summary == "no source is switched on"


async def test_the_recorded_listings_go_from_sweep_through_one_view_to_a_briefing(
    world, monkeypatch, shared
):
    world.fleet.clock.fixed = datetime(2025, 5, 25, tzinfo=UTC)
    with valley(world, monkeypatch, shared) as fake:
        listings = await swept(world)
        assert (len(listings), deep(fake)) == (3, {})
        await world.send("a", "view", listings[0])
        await runs.tick(world.caller)
        (briefing,) = (await world.board("m"))["briefings"]
        assert set(deep(fake)) == TIER_TWO
    assert briefing["listing"] == listings[0] and briefing["verdict"]
    assert any("FEMA" in fact["credit"] for fact in briefing["facts"])
    assert "FEMA" in briefing["deepDive"] and "2025-05-25)" in briefing["deepDive"]
    assert set((await states(world)).values()) == {"working", "off"}
    assert await world.lint_errors("m") == []


async def test_a_large_sweep_makes_no_tier_two_call_and_one_view_makes_one_set(world, monkeypatch):
    with valley(world, monkeypatch) as fake:
        fake.parcels = 19_000
        fake.listings = 2_000
        listings = await swept(world)
        await world.beat("m", "drain")
        assert (len(listings), deep(fake)) == (2000, {})
        assert await world.sql("m", "SELECT count(*) AS n FROM parcel_listings") == [{"n": 2000}]
        await world.send("a", "view", listings[7])
        await world.beat("m", "drain")
        once = dict(fake.calls)
        await world.send("a", "save", listings[7])
        await world.beat("m", "drain")
        await world.beat("m", "dream")
        assert fake.calls == once and once["soils"] == 1
    assert await world.sql("m", "SELECT DISTINCT listing FROM fetches") == [
        {"listing": listings[7]}
    ]


async def test_a_pass_stops_at_its_cap(world, monkeypatch):
    with valley(world, monkeypatch, settings="homes_per_drain = 2") as fake:
        for listing in await swept(world):
            await world.send("a", "zero", listing)
        assert (await world.beat("m", "drain")).summary == "briefed 2 homes, 1 waiting"
        assert (
            fake.calls["soils"],
            len(await source_actions.tier_two_queue(world.caller, "m")),
        ) == (2, 1)
        assert (await world.beat("m", "drain")).summary == "briefed 1 home, 0 waiting"


async def test_a_failed_source_costs_its_own_section_and_is_retried_alone(world, monkeypatch):
    with valley(world, monkeypatch) as fake:
        await world.send("a", "view", (await swept(world))[0])
        fake.fail("flood", 500)
        await world.beat("m", "drain")
        (briefing,) = (await world.board("m"))["briefings"]
        assert "did not answer" in briefing["deepDive"] and "Soil" in briefing["deepDive"]
        assert any(
            "flood source is failing" in problem for problem in (await world.status("m")).problems
        )
        fake.mend("flood")
        before = fake.calls.copy()
        await world.beat("m", "drain")
        assert fake.calls == before
        world.later(hours=1)
        await world.beat("m", "drain")
        assert set(fake.calls - before) == {"flood"}
    (briefing,) = (await world.board("m"))["briefings"]
    assert "did not answer" not in briefing["deepDive"] and (await world.status("m")).problems == []


async def test_a_source_that_blocks_us_is_reported_and_left_alone(world, monkeypatch):
    with valley(world, monkeypatch) as fake:
        fake.fail("county", 403)
        for listing in await swept(world):
            await world.send("a", "view", listing)
        for _ in range(2):
            await world.beat("m", "drain")
            world.later(days=1)
        assert (fake.calls["county"], (await states(world))["county"]) == (1, "blocked")


async def test_paid_calls_stop_at_the_daily_cap_and_a_missing_key_is_named(world, monkeypatch):
    with valley(world, monkeypatch, settings="paid_calls_per_day = 0") as fake:
        monkeypatch.delenv("CENSUS_API_KEY")
        assert await swept(world) == []
        assert (fake.calls["zillow"], fake.calls["census"]) == (0, 0)
        found = await states(world)
        monkeypatch.delenv("BRIGHTDATA_API_KEY")
        from_afar = await source_actions.sources(replace(world.caller, remote=True), "m")
        assert {source.source: source.state for source in from_afar} == found
    assert (found["zillow"], found["census"], found["news"]) == (
        "failing",
        "needs a key",
        "working",
    )


async def test_news_and_minutes_answer_whats_changing(world, monkeypatch):
    with valley(world, monkeypatch):
        await swept(world)
        await world.beat("m", "dream")
    (answer,) = [y for y in await mind.yearnings(world.caller, "m") if y.key == "whats-changing"]
    assert answer.confidence > 0.2 and "water" in answer.answer
    assert "[[wiki/news/" in await world.page("m", "whats-changing")
    assert await world.lint_errors("m") == []


async def test_a_wrong_source_setting_is_named(world):
    await market.add_market(world.caller, "m")
    world.configure("[markets.m.sources.flood]\ncolour = 'blue'")
    with pytest.raises(BadInput, match="colour"):
        await source_actions.sources(world.caller, "m")


async def test_with_no_source_a_briefing_comes_from_comps_alone(world):
    await world.market()
    await world.advisor()
    await world.send("a", "zero", "h1")
    await world.beat("m", "drain")
    (briefing,) = (await world.board("m"))["briefings"]
    assert (
        "the ask of $" in briefing["verdict"] and "S1 Orchard Rd (sold 202" in briefing["verdict"]
    )
    assert briefing["valueFactors"] and all(
        isinstance(factor["dollars"], int) for factor in briefing["valueFactors"]
    )
    assert "[[" not in briefing["deepDive"] and "adjusted to $" in briefing["deepDive"]


async def test_convex_mirrors_the_board_and_catches_up_after_a_failure(world):
    with serve() as web:
        world.configure(f'[convex]\nurl = "{web.url}"\nfunctions = {{catalogue = "homes:put"}}')
        replies = [Response(b"no", 400)]
        web.on(
            "/api/mutation",
            lambda request: replies.pop() if replies else {"status": "success", "value": None},
        )
        await world.market(sold=0, for_sale=2)
        assert any("Convex" in problem for problem in (await world.status("m")).problems)
        for _ in range(2):
            await world.beat("m", "drain")
        sent = [json.loads(request.body) for request in web.requests][1:]
    assert sorted((call["path"], call["args"]["key"]) for call in sent) == [
        ("homes:put", "h1"),
        ("homes:put", "h2"),
    ]
    assert (await world.status("m")).problems == []


async def test_a_record_of_the_last_release_is_obeyed(world, monkeypatch):
    """Its rows have none of the columns that were added since."""
    with valley(world, monkeypatch) as fake:
        await market.add_market(world.caller, "m", preset="north-fork")
        at = world.fleet.now()
        async with world.fleet.brain(await registry.find(world.fleet, "m")) as brain:
            sql = """INSERT INTO sources(source, calls, worked_at, tried_at, new_at, error, blocked)
                VALUES ('zillow', 3, ?1, ?1, ?1, NULL, 0), ('parcels', 9, ?1, ?1, ?1, NULL, 0),
                ('news', 1, NULL, ?1, NULL, 'It refused.', 1)"""
            await brain.db.write(sql, (at,))
        await world.beat("m", "pickup")
        assert not fake.calls.keys() & {"zillow", "parcels", "news"}
        await world.beat("m", "sweep")
        assert fake.calls.keys() & {"zillow", "parcels", "news"} == {"zillow"}
    assert (await states(world))["news"] == "blocked"
