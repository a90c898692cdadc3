"""Skills that tune themselves, through real beats. The outcomes are dealt by the test."""

import random

import pytest

from agents.fleet.actions import mind, runs
from agents.runtime.tuning import WINDOW, Outcome, verdict
from tests.fakes.claude import call, say, status

PLAYBOOK = "Lead with the lot."


def trial(dice, before, after):
    """A whole probation, judged each night after five more outcomes."""
    old = [Outcome("", dice.random() < before) for _ in range(WINDOW)]
    new = []
    while (state := verdict(old, new)) == "probation":
        new += [Outcome("", dice.random() < after) for _ in range(5)]
    return state


@pytest.mark.parametrize(
    ("after", "low", "high"), [(0.3, 0.97, 1), (0.4, 0.85, 1), (0.7, 0, 0.1), (0.85, 0, 0.01)]
)
def test_a_harmful_change_is_reverted_and_a_harmless_one_seldom_is(after, low, high):
    dice = random.Random(1)
    assert low <= sum(trial(dice, 0.7, after) == "reverted" for _ in range(1000)) / 1000 <= high


async def days(world, count, ups):
    """Each day the buyer thumbs the new cards, `ups` of every five up, and the scout brings more."""
    for _ in range(count):
        cards = [card for card in (await world.board())["cards"] if card["reaction"] is None]
        for number, card in enumerate(cards):
            await world.send("a", "up" if number < ups else "down", card["listing"])
        world.later(days=1)
        await world.beat("a", "dream")
        world.later(minutes=1)
        await world.beat("a", "scout")


async def scout(world, agent="a"):
    return next(view for view in await mind.skills(world.caller, agent) if view.skill == "scout")


def rewrites(body):
    """Rewrites the scout's playbook when asked, and otherwise does nothing."""
    asked = [tool["name"] for tool in body.get("tools", ())] == ["write_playbook"] and len(
        body["messages"]
    ) == 1
    return (
        call("write_playbook", text=PLAYBOOK)
        if asked and 'name="scout"' in body["messages"][0]["content"][0]["text"]
        else say("Done.")
    )


@pytest.fixture
async def advised(world):
    await world.market(sold=0, for_sale=150)
    await world.advisor()
    await world.sql("a", "UPDATE skill_params SET value = 0 WHERE param_key = 'floor'")
    return world


async def test_a_rewrite_is_read_by_the_next_beat_and_reverted_when_it_does_worse(advised, claude):
    claude.respond = rewrites
    await days(advised, 5, ups=4)
    assert (await scout(advised)).changes == []
    await days(advised, 1, ups=4)
    changed = await scout(advised)
    assert (changed.playbook, changed.params["explore"], changed.probation.author) == (
        PLAYBOOK,
        0.4,
        "model",
    )
    assert (changed.metrics[0].value, changed.metrics[0].n) == (0.8, 30)
    assert PLAYBOOK in claude.requests[-1]["system"][0]["text"]

    await mind.promote_skill(advised.caller, "a", "scout")
    await advised.advisor("newborn")
    assert (await scout(advised, "newborn")).playbook == PLAYBOOK

    await days(advised, 3, ups=0)
    reverted = await scout(advised)
    assert (reverted.playbook, reverted.params["explore"], reverted.probation) == ("", 0.5, None)
    assert (
        reverted.changes[-1].verdict
        == "thumbs_up_rate was 0% over 15 outcomes, against 80% over the 30 before"
    )
    assert reverted.trend[0] == 0.8 and reverted.trend[-1] == 0.5


async def test_a_pinned_skill_stays(advised):
    await mind.pin_skill(advised.caller, "a", "scout")
    await days(advised, 7, ups=1)
    assert ((await scout(advised)).params["explore"], (await scout(advised)).changes) == (0.5, [])
    await mind.pin_skill(advised.caller, "a", "scout", False)
    await days(advised, 1, ups=1)
    assert (await scout(advised)).params["explore"] == 0.4
    await mind.revert_skill(advised.caller, "a", "scout")
    assert (await scout(advised)).params["explore"] == 0.5


async def test_one_failure_or_an_outage_changes_no_skill(advised, claude):
    advised.configure("[model]\nretries = 0")
    before = [(view.params, view.playbook) for view in await mind.skills(advised.caller, "a")]
    await days(advised, 1, ups=0)
    claude.respond = lambda body: status(529)
    for _ in range(8):
        advised.later(days=1)
        await runs.tick(advised.caller)
    assert "overloaded" in (await advised.status("a")).no_model
    assert [
        (view.params, view.playbook) for view in await mind.skills(advised.caller, "a")
    ] == before
