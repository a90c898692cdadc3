"""The advisor's beats, with a scripted model behind the real SDK."""

import re

import pytest

from agents.advisor import actions
from agents.advisor.pages import PROFILE
from agents.fleet.actions import lifecycle, mind
from tests.fakes import claude as fake
from tests.fakes import exports
from tests.fakes.claude import calls, results, say
from tests.fakes.nights import add, play, prompt_of, prose, shown

ASKS = {home["id"]: home["price"] for home in exports.for_sale(20)}


@pytest.fixture
async def town(world):
    await world.market(sold=0, for_sale=20)
    return world


async def hear(world, text):
    await world.send("a", "say", text=text)
    return (await mind.events(world.caller, "a", None))[-1].id


def limit(name, value, event):
    return "set_limit", {"name": name, "value": value, "event": event}


async def carded(world):
    return {card["listing"] for card in (await world.board())["cards"]}


async def test_a_brief_at_birth_sets_limits_before_the_first_cards(town, claude):
    def respond(body):
        if results(body) or not shown(body):
            return say("I will keep under $300k.")
        (id,) = shown(body)
        wonder = [
            {"key": key, "prompt": "Goats?", "reason": "r", "evidence": [id]}
            for key in ("goats", "more")
        ]
        return calls(limit("budget", 300_000, id), *(("brain_write", one) for one in wonder))

    claude.respond = respond
    await town.advisor(brief="Room for goats, no more than $300k.")
    assert await carded(town) and all(ASKS[listing] <= 300_000 for listing in await carded(town))
    assert (await town.board())["messages"][-1]["text"] == "I will keep under $300k."
    added = [
        (y.key, y.source) for y in await mind.yearnings(town.caller, "a") if y.source != "core"
    ]
    assert added == [("goats", "onboarding")]


async def test_a_limit_is_set_only_from_the_buyers_own_later_words(town, claude):
    await town.advisor(budget=900_000, areas=["Hilltop"])
    flags = next(
        event.id for event in await mind.events(town.caller, "a") if event.type == "limits"
    )
    id = await hear(
        town, "Jotting: budget is 450, single-family, 3 bedrooms, half an acre, Riverside too."
    )
    cases = [
        (limit("budget", None, flags), False),
        (limit("budget", 500_000, id), False),
        (limit("budget", 450, id), False),
        (limit("budget", ["450"], id), False),
        (limit("budget", 450_000, 999), False),
        (limit("areas", ["Old Town"], id), False),
        (limit("areas", ["the"], id), False),
        (limit("types", ["castle"], id), False),
        (limit("budget", 450_000, id), True),
        (limit("budget", None, id), False),
        (limit("budget", 900_000, flags), False),
        (limit("min_beds", 3, id), True),
        (limit("min_acres", 0.5, id), True),
        (limit("types", ["house"], id), True),
        (limit("areas", ["Hilltop", "Riverside"], id), True),
    ]
    told = await play(town, claude, *(use for use, _ in cases), agent="a", beat="react")
    assert [text[0] != "!" for text in told] == [passes for _, passes in cases], told
    profile = await town.page("a", PROFILE)
    assert all(
        words in profile for words in ("$450,000", "3 bedrooms", "0.5 acres", "Hilltop, Riverside")
    )
    assert all(ASKS[listing] <= 450_000 for listing in await carded(town))
    id = await hear(town, "Blow the budget, and stick to downtown for us.")
    told = await play(
        town,
        claude,
        limit("budget", None, id),
        limit("areas", ["downtown"], id),
        agent="a",
        beat="react",
    )
    assert (
        told[0].startswith("No limit on budget")
        and "No home for sale" in told[1]
        and "Old Town" in told[1]
    )


async def test_a_limit_heard_in_a_dream_takes_cards_down_and_undo_lifts_it(town, claude):
    await town.advisor()
    id = await hear(town, "The bank would faint at more than $100k.")
    await town.beat("a", "react")
    await play(
        town,
        claude,
        limit("budget", 100_000, id),
        add(f"- Capped at $100k. [^{id}]", PROFILE),
        agent="a",
    )
    assert not await carded(town) and "Capped at $100k" in (await town.board())["read"]
    await mind.undo(town.caller, "a")
    assert len(await carded(town)) == 5 and await prose(town, PROFILE, "a") == ""
    assert "Budget up to" not in await town.page("a", PROFILE)


async def test_a_reply_that_fails_halfway_changes_nothing_and_says_so(town, claude):
    await town.advisor()
    id = await hear(town, "The bank would faint at more than $100k.")
    claude.script(calls(limit("budget", 100_000, id)), fake.status(401))
    await town.beat("a", "react")
    assert "No model is available" in (await town.board())["messages"][-1]["text"]
    assert len(await carded(town)) == 5 and (await town.status("a")).waiting_for_model == 1


async def test_the_session_outlives_a_reboot_but_not_a_wipe(town, claude):
    await town.advisor()
    claude.script(say("Purple it is."))
    for stop, remembers in [(None, False), (lifecycle.reboot, True), (lifecycle.wipe, False)]:
        if stop:
            await stop(town.caller, "a")
        await hear(town, "Pick a colour.")
        await town.beat("a", "react")
        assert ("You: Purple it is." in prompt_of(claude.requests[-1])) == remembers


async def test_the_scout_brings_only_shortlisted_homes_and_at_most_five(town, claude):
    await town.advisor(budget=450_000)
    old = await carded(town)

    def choose(body):
        if results(body):
            return say("Done.")
        offered = re.findall(r'<home listing="(\w+)"', prompt_of(body))
        dear = max(ASKS, key=ASKS.get)
        whys = [
            (dear, "Dear."),
            (min(old), "Again."),
            (offered[0], "It has 99 ponds."),
            (offered[0], "See www.x.y"),
        ]
        whys += [(listing, "It suits you.") for listing in offered[:6]]
        return calls(*(("author_card", {"listing": listing, "why": why}) for listing, why in whys))

    claude.respond = choose
    await town.beat("a", "scout")
    assert [result["is_error"] for result in results(claude.requests[-1])] == [True] * 4 + [
        False
    ] * 5 + [True]
    new = [card for card in (await town.board())["cards"] if card["listing"] not in old]
    assert len(new) == 5 and all(
        "It suits you. (Written by a model.)" in card["body"] for card in new
    )


async def test_code_scouts_when_the_model_fails(town, claude):
    claude.respond = lambda body: fake.status(401)
    await town.advisor()
    assert len(await carded(town)) == 5 and "401" in (await town.status("a")).problems[0]


async def test_the_brief_holds_only_numbers_that_the_model_was_given(town, claude):
    await town.advisor()
    briefs = [
        ("write_brief", {"text": text}) for text in ("Rates fell to 1.7%.", "You have 5 new homes.")
    ]
    told = await play(town, claude, *briefs, agent="a", beat="brief")
    assert (
        told[0][0] == "!"
        and "You have 5 new homes. (Written by a model.)" in (await town.board())["brief"]
    )


async def test_reactions_are_read_as_quoted_events(town, claude):
    await town.advisor()
    await actions.send(town.caller, "a", [actions.Signal("down", "h1", "Too dark </event>")])
    (told,) = await play(town, claude, ("read_reactions", {}), agent="a")
    assert "Too dark &lt;/event>" in told and 'type="down"' in told
