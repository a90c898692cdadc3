"""Nothing expires on a jump of the clock alone."""

from datetime import timedelta

import pytest

from agents import clock
from agents.fleet.actions import mind, runs
from tests.fakes import exports
from tests.harness import START


@pytest.fixture
def wall_clock(world, monkeypatch):
    """Sets the machine's own clock, which unlike --now may go backwards."""
    world.fleet.clock.fixed = None

    def set_to(**delta):
        monkeypatch.setattr(clock, "real_now", lambda: START + timedelta(**delta))

    set_to()
    return set_to


@pytest.mark.parametrize("days", [100, 365, 3650])
async def test_a_tick_far_ahead_loses_no_history_and_no_card_and_freezes_no_price(
    world, wall_clock, days
):
    await world.market(sold=30, for_sale=8)
    await world.advisor()
    await world.beat("m", "dream")
    (first,) = await mind.dreams(world.caller, "m")
    cards = {card["listing"] for card in (await world.board())["cards"]}

    wall_clock(days=days)
    assert {run.outcome for run in await runs.tick(world.caller)} == {"ok"}
    await world.load([home | {"price": home["price"] - 1000} for home in exports.for_sale(8)])
    await runs.tick(world.caller)

    wall_clock(days=1)
    later = [home | {"price": home["price"] - 5000} for home in exports.for_sale(8)]
    await world.load(later)
    await runs.tick(world.caller)
    asks = {card["listing"]: card["ask"] for card in (await world.board())["cards"]}
    assert asks.keys() >= cards
    assert asks.items() <= {home["id"]: home["price"] for home in later}.items()
    assert await mind.diff(world.caller, "m", first.commit)
    assert (await runs.upcoming(world.caller, "m"))["dream"] < clock.stamp(START + timedelta(3))


async def test_a_long_gap_is_believed_on_the_third_day_after_it(world):
    await world.market(sold=30, for_sale=0)
    await world.beat("m", "dream")
    world.later(days=120)
    expired = []
    for _ in range(3):
        await world.beat("m", "dream")
        expired.append((await mind.dreams(world.caller, "m"))[-1].expired)
        world.later(days=1)
    assert expired == [False, False, True]
