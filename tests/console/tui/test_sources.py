"""A market that feeds itself: setting one up, and trying a failed source again."""

import re

import pytest

from agents.fleet.actions import views
from agents.market import actions as market
from agents.market import source_actions
from tests.console.tui.driver import SMALL
from tests.fakes.nationwide import RATE, ZIP, nationwide
from tests.harness import START


@pytest.fixture
def services(world, monkeypatch):
    with nationwide(world.scratch, START.date()) as services:
        for name in services.env:
            monkeypatch.delenv(name, raising=False)
        world.configure(services.config("m"))
        yield services


async def test_zip_codes_can_be_given_without_fetching(world, services, console):
    async with console(world.caller, SMALL) as c:
        await c.type("j", "enter", "m", "tab", *ZIP, "tab", "ctrl+u", *"no", "enter")
        settings = await views.settings(world.caller, "m")
        assert (settings["preset"], settings["zips"]) == (None, [ZIP]) and not c.dialog


async def test_a_zip_code_starts_a_market_whose_failed_sources_are_retried(
    world, services, console
):
    async def failed():
        states = await source_actions.sources(world.caller, "m")
        return {one.source for one in states if one.state in ("failing", "blocked")}

    services.fail("rates", 403)
    services.fail("flood", 500)
    async with console(world.caller, SMALL) as c:
        await c.type("j", "enter", "m", "tab", *ZIP, "enter")
        c.sees("us-ready", "m is ready", "Switched on:", "RENTCAST_API_KEY")
        await c.press("escape")
        await world.beat("m", "sweep")
        await world.load(services.for_sale)
        await world.advisor()
        await world.send("a", "zero", (await world.listings())[0]["listing"])
        await world.beat("a", "react")
        await world.beat("m", "drain")
        assert await failed() == {"rates", "flood"}

        await c.type("9/rates", "enter")
        c.sees("sources", "blocked", "Resting", "Waiting to be looked up · 1", "flood")
        await c.press("t")
        assert "rates is still blocked" in c.said
        services.mend("rates")
        await c.press("t")
        assert await failed() == {"flood"}
        services.mend("flood")
        await c.press("R")
        assert not await failed() and "Waiting to be looked up" not in c.text


async def test_the_market_s_homes_cost_a_month_what_their_cards_say(world, services, console):
    await market.add_market(world.caller, "m", preset="us", zips=[ZIP])
    await world.beat("m", "sweep")
    await world.load(services.for_sale)
    await world.advisor()
    card, *_ = (await world.board())["cards"]
    monthly = re.search(r"About (\S+) a month", card["body"])[1]
    async with console(world.caller, SMALL) as c:
        await c.type("7v")
        assert f"{RATE}%" in card["body"] and monthly in c.text
