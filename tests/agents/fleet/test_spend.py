"""Each household's sure share of the day, and the pace of its answers."""

from datetime import timedelta

import pytest

from agents.fleet import registry, spend
from agents.model.reasons import ModelFailed, Reason


@pytest.fixture
async def ids(world):
    await world.market(sold=0, for_sale=0)
    for name in "abc":
        await world.advisor(name)
    return {name: (await registry.find(world.fleet, name)).id for name in "mabc"}


async def spend_all(world, agent, *, background=False, step=10_000):
    """Reserve until refused. Returns how much was granted, and why no more."""
    granted = 0
    while True:
        try:
            await spend.reserve(world.fleet, agent, spend.today(), step, background=background)
        except ModelFailed as error:
            return granted, error.why.reason
        granted += step


async def test_neither_the_market_nor_the_others_can_spend_a_quiet_households_share(world, ids):
    world.configure("[budget]\nfleet_daily_tokens = 600_000\nhourly_share = 1")
    assert await spend_all(world, ids["m"], background=True) == (300_000, Reason.FLEET_BUDGET)
    for name in "ab":
        assert await spend_all(world, ids[name]) == (100_000, Reason.FLEET_BUDGET)
    assert await spend_all(world, ids["c"], background=True) == (100_000, Reason.FLEET_BUDGET)


async def test_a_household_may_use_what_is_held_for_nobody(world, ids):
    world.configure("[budget]\nfleet_daily_tokens = 600_000\nhourly_share = 1")
    assert await spend_all(world, ids["a"]) == (400_000, Reason.FLEET_BUDGET)


async def test_answers_are_paced_and_dreams_are_not(world, ids, monkeypatch):
    now = spend.real_now().replace(hour=12)
    monkeypatch.setattr(spend, "real_now", lambda: now)
    assert await spend_all(world, ids["a"]) == (250_000, Reason.TOO_FAST)
    now += timedelta(minutes=12)
    assert await spend_all(world, ids["a"]) == (50_000, Reason.TOO_FAST)
    assert await spend_all(world, ids["a"], background=True) == (700_000, Reason.AGENT_BUDGET)
