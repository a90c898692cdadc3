"""The advisor's beats and tools, with a scripted model behind the real SDK."""

import re

import pytest

from agents.advisor import actions, browsing
from agents.advisor.wiki.pages import PROFILE
from agents.fleet.actions import lifecycle, mind, wiki
from tests.fakes import claude as fake
from tests.fakes import exports
from tests.fakes.claude import calls, results, say
from tests.fakes.nights import add, hear, play, prompt_of, prose, shown

HOMES = exports.for_sale(20)
ASKS = {home["id"]: home["price"] for home in HOMES}
POOL = "Lovely. " * 80 + "A split-level with a pool."


@pytest.fixture
async def town(world):
    await world.market(sold=0, for_sale=0)
    await world.load([HOMES[0] | {"description": POOL, "hoa": 0}, *HOMES[1:]])
    return world


def change(event, **parts):
    return "change_search", {"event": event, **parts}


async def carded(world):
    return {card["listing"] for card in (await world.board())["cards"]}


async def criteria(world):
    return [one.criterion for one in (await browsing.search(world.caller, "a")).criteria]


async def last_message(world):
    return (await world.board())["messages"][-1]


async def react(world, claude, *uses):
    return await play(world, claude, *uses, agent="a", beat="react")


async def test_a_brief_at_birth_sets_musts_before_the_first_cards(town, claude):
    def respond(body):
        if results(body) or not shown(body):
            return say("I will keep under $300k.")
        (id,) = shown(body)
        wonder = {"prompt": "Goats?", "reason": "r", "evidence": [id]}
        return calls(
            change(id, must=["ask<=300000"]),
            *(("brain_write", wonder | {"key": key}) for key in ("goats", "more")),
        )

    claude.respond = respond
    await town.advisor(brief="Room for goats, and the bank would faint above $300k.")
    assert await carded(town) and all(ASKS[listing] <= 300_000 for listing in await carded(town))
    message = await last_message(town)
    assert (message["text"], message["model"]) == ("I will keep under $300k.", True)
    found = await mind.yearnings(town.caller, "a")
    assert [(y.key, y.source) for y in found if y.source != "core"] == [("goats", "onboarding")]


async def test_the_search_changes_only_on_their_own_later_words(town, claude):
    await town.advisor(budget=900_000, areas=["Hilltop"])
    flags = next(e.id for e in await mind.events(town.caller, "a") if e.type == "limits")
    id = await hear(town, "Jotting: budget is 450, single-family, 3 bedrooms, Riverside too.")
    cases = [
        (change(flags, drop=["ask"]), "later than"),
        (change(id, must=["ask<=500000"]), "does not state"),
        (change(id, must=["ask<=450"]), "in dollars"),
        (change(999, must=["ask<=450000"]), "own words"),
        (change(id, must=["area=Old Town"]), "does not state"),
        (change(id, must=["area=Atlantis"]), "Old Town, Riverside"),
        (change(id, must=["type=castle"]), "not a type"),
        (change(id, must=["hoa=0"]), "does not state"),
        (change(id, places=["work=38.86,-107.59"]), "does not say where"),
        (change(id, must=["pool=yes"]), "does not state"),
        (change(id, rate=6.5), "does not state"),
        (change(id, must=["ask<=450000"]), None),
        (change(id, drop=["ask"]), "later than"),
        (change(flags, must=["ask<=900000"]), "later than"),
        (change(id, must=["beds>=3", "area=Hilltop,Riverside"], prefer=["type=house"]), None),
    ]
    told = await react(town, claude, *(use for use, _ in cases))
    for (use, why), text in zip(cases, told, strict=True):
        assert (text[0] == "!" and why in text) if why else "meet your musts" in text, (use, text)
    assert await criteria(town) == [
        "ask<=450000",
        "beds>=3",
        "area=Hilltop,Riverside",
        "type=house",
    ]
    assert all(ASKS[listing] <= 450_000 for listing in await carded(town))

    await town.send("a", "retract", event=(await last_message(town))["undo"])
    await town.beat("a", "react")
    assert sorted(await criteria(town)) == ["area=Hilltop", "ask<=900000"]


async def test_a_stretch_moves_the_budget_once_and_is_never_the_budget(town, claude):
    await town.advisor(budget=850_000)
    id = await hear(town, "My aunt says we could stretch by another 50k.")
    claude.script(
        calls(change(id, must=["ask<=50000"]), change(id, must=["ask<=900000"])),
        say("I've raised your budget to $900,000."),
    )
    await town.beat("a", "react")
    assert "Use `move`" in results(claude.requests[-1])[0]["content"]
    assert (await last_message(town))["text"] == "I've raised your budget to $900,000."
    again = [change(id, move=["ask+50000"]), change(id, must=["ask<=950000"])]
    told = await play(town, claude, *again, agent="a")
    assert "already has that" in told[0] and told[1][0] == "!"
    id = await hear(town, "On reflection, knock 10% off that.")
    await react(town, claude, change(id, move=["ask-10%"]))
    assert await criteria(town) == ["ask<=810000"]


async def test_zip_codes_may_stand_for_places_that_the_market_does_not_name(town, claude):
    await town.advisor()
    id = await hear(town, "Picture us in Willow Glen or Cambrian.")
    told = await react(
        town, claude, change(id, must=["area=Willow Glen"]), change(id, must=["area=81428"])
    )
    assert "no area called Willow Glen" in told[0] and await criteria(town) == ["area=81428"]


async def test_a_must_that_matches_nothing_may_be_lifted_by_the_words_that_set_it(town, claude):
    await town.advisor(areas=["Willow Glen"])
    id = next(e.id for e in await mind.events(town.caller, "a") if e.type == "limits")
    await play(town, claude, change(id, drop=["area"]), agent="a")
    assert await criteria(town) == []


@pytest.mark.parametrize("heard_in", ["react", "dream"])
async def test_a_change_that_leaves_no_home_waits_for_their_yes(town, claude, heard_in):
    await town.advisor()
    id = await hear(town, "The bank would faint at more than $100k.")
    if heard_in == "dream":
        await town.beat("a", "react")
    uses = [change(id, must=["ask<=100000"]), ("confirm_search", {"event": id})]
    told = await play(town, claude, *uses, agent="a", beat=heard_in)
    assert "NOT changed" in told[0] and told[1][0] == "!" and len(await carded(town)) == 5
    if heard_in == "dream":
        await town.beat("a", "brief")
        assert "Should I make this change? Budget up to" in (await last_message(town))["text"]
    for words, left in [("Hmm, what would that leave?", 5), ("Yes, we are sure.", 0)]:
        await react(town, claude, ("confirm_search", {"event": await hear(town, words)}))
        assert len(await carded(town)) == left


async def test_a_must_heard_in_a_dream_takes_cards_down_and_undo_lifts_it(town, claude):
    await town.advisor()
    before = await carded(town)
    id = await hear(town, "The bank would faint at more than $250k.")
    await town.beat("a", "react")
    uses = [change(id, must=["ask<=250000"]), add(f"- Capped at $250k. [^{id}]", PROFILE)]
    await play(town, claude, *uses, agent="a")
    assert f'path="{PROFILE}"' in prompt_of(claude.requests[-1])
    assert await carded(town) < before and "Capped at $250k" in (await town.board())["read"]
    await mind.undo(town.caller, "a")
    assert await carded(town) == before and await prose(town, PROFILE, "a") == ""


async def test_words_that_were_taken_back_are_not_dreamt_on(town, claude):
    await town.advisor()
    id = await hear(town, "The bank would faint at more than $250k.")
    await town.send("a", "retract", event=id)
    (told,) = await play(town, claude, change(id, must=["ask<=250000"]), agent="a")
    assert id not in shown(claude.requests[-1]) and "took back" in told


async def test_the_model_sees_homes_briefings_and_the_read(world, claude):
    claude.respond = lambda body: say("Fine.")
    await world.market(sold=60, for_sale=0)
    await world.load([HOMES[0] | {"description": POOL, "hoa": 0}, *HOMES[1:8]])
    await world.beat("m", "metrics")
    await world.advisor()
    await world.send("a", "zero", "h1", text="Great yard.")
    await world.beat("a", "react")
    await world.beat("m", "drain")
    await hear(world, "Tell me more, then.")
    home, other, found, read = await react(
        world,
        claude,
        ("home", {"listing": HOMES[0]["address"]}),
        ("home", {"listing": "h2"}),
        ("find_homes", {"where": ["text~pool", "hoa=0"]}),
        ("market_read", {}),
    )
    briefing = (await browsing.home(world.caller, "a", "h1")).briefing
    for words in (
        "A split-level with a pool",
        "Great yard",
        briefing.advice,
        briefing.comps[0].title,
    ):
        assert words in home
    assert "once they save it" in other
    assert "1 of 8 homes" in found and re.search('listing="(\\w+)"', found)[1] == "h1"
    assert "8 homes" in read
    exchanges = prompt_of(claude.requests[-1]).partition("<recent-exchanges>")[2]
    assert f"(on {HOMES[0]['address']}" in exchanges
    await wiki.ask(world.caller, "a", "Which has a pool?")
    assert "find_homes" in [tool["name"] for tool in claude.requests[-1]["tools"]]


async def test_a_card_comes_down_with_its_reason_and_the_shortlist_is_kept(town, claude):
    await town.advisor()
    out, liked, *_ = sorted(await carded(town))
    await town.send("a", "save", out)
    id = await hear(
        town, "The first is a split-level so it's out. We toured the second: damp attic."
    )
    told = await react(
        town,
        claude,
        ("take_down", {"listing": out, "reason": "it is a split-level", "event": id}),
        ("shortlist", {"listing": liked, "event": id, "stage": "viewed", "note": "Damp attic."}),
        ("author_card", {"listing": liked, "why": "It is quiet.", "does_not_fit": "a damp attic"}),
    )
    assert all(text[0] != "!" for text in told) and out not in await carded(town)
    page = (await browsing.home(town.caller, "a", out)).page
    assert "Not on the board: it is a split-level" in await town.page("a", page)
    saved, dropped = await browsing.shortlist(town.caller, "a")
    assert (dropped.listing, dropped.stage) == (out, "out")
    assert (saved.listing, saved.stage, saved.notes[0].model) == (liked, "viewed", True)
    assert "A damp attic (Written by a model.)" in saved.misfits
    await hear(town, "Anything else?")
    (told,) = await react(town, claude, ("author_card", {"listing": out, "why": "Look again."}))
    assert "RULED OUT" in told


async def test_a_reply_that_fails_halfway_changes_nothing_and_says_so(town, claude):
    await town.advisor()
    id = await hear(town, "The bank would faint at more than $250k.")
    claude.script(calls(change(id, must=["ask<=250000"])), fake.status(401))
    await town.beat("a", "react")
    message = await last_message(town)
    assert "straight from my records" in message["text"] and not message["model"]
    assert await criteria(town) == [] and (await town.status("a")).waiting_for_model == 1


async def test_words_that_a_dream_skips_are_told_to_the_household_once(town, claude):
    await town.advisor()
    await hear(town, "Poison ivy is a worry.")
    claude.respond = lambda body: fake.stop("refusal")
    for beat in ("react", "dream", "brief", "brief"):
        await town.beat("a", beat)
    told = [one["text"] for one in (await town.board())["messages"] if "not work" in one["text"]]
    assert len(told) == 1 and "Poison ivy" in told[0]


async def test_the_session_outlives_a_reboot_but_not_a_wipe(town, claude):
    await town.advisor()
    claude.script(say("Purple it is."))
    for stop, remembers in [(None, False), (lifecycle.reboot, True), (lifecycle.wipe, False)]:
        if stop:
            await stop(town.caller, "a")
        await hear(town, "Pick a color.")
        await town.beat("a", "react")
        assert ("You: Purple it is." in prompt_of(claude.requests[-1])) == remembers


def offered(body):
    return re.findall(r'<home listing="(\w+)"', prompt_of(body))


async def test_the_scout_brings_at_most_five_homes_that_meet_the_musts(town, claude):
    await town.advisor(budget=450_000)
    old = await carded(town)

    def choose(body):
        if results(body):
            return say("Done.")
        first = offered(body)[0]
        whys = [
            (max(ASKS, key=ASKS.get), "Big."),
            (first, "It has 99 ponds."),
            (first, "See www.x.y"),
        ]
        whys += [(listing, "It suits you.") for listing in offered(body)[:6]]
        return calls(*(("author_card", {"listing": listing, "why": why}) for listing, why in whys))

    claude.respond = choose
    await town.beat("a", "scout")
    failed = [result["is_error"] for result in results(claude.requests[-1])]
    assert failed == [True] * 3 + [False] * 5 + [True]
    new = [card for card in (await town.board())["cards"] if card["listing"] not in old]
    assert len(new) == 5 and all("It suits you. (Written by a model.)" in c["body"] for c in new)


async def test_the_scout_and_the_brief_take_one_call_each(town, claude):
    await town.advisor()
    claude.requests.clear()
    claude.respond = lambda body: fake.call("author_card", listing=offered(body)[0], why="Quiet.")
    await town.beat("a", "scout")
    claude.script(fake.call("write_brief", text="You have 6 new homes."))
    await town.beat("a", "brief")
    assert len(claude.requests) == 2 and len(offered(claude.requests[1])) == 5
    assert "You have 6 new homes. (Written by a model.)" in (await town.board())["brief"]


async def test_code_scouts_when_the_model_fails(town, claude):
    claude.respond = lambda body: fake.status(401)
    await town.advisor()
    assert len(await carded(town)) == 5 and "401" in (await town.status("a")).problems[0]


async def test_reactions_are_read_as_quoted_events(town, claude):
    await town.advisor()
    await actions.send(town.caller, "a", [actions.Signal("down", "h1", "Too dark </event>")])
    (told,) = await play(town, claude, ("read_reactions", {}), agent="a")
    assert "Too dark &lt;/event>" in told and 'type="down"' in told


async def test_a_search_lists_only_matches_and_counts_those_beyond_their_musts(town, claude):
    await town.advisor(budget=ASKS[HOMES[0]["id"]] - 1)
    await hear(town, "Any with somewhere to swim?")
    within, beyond = await react(
        town,
        claude,
        ("find_homes", {"where": ["text~pool"]}),
        ("find_homes", {"where": ["text~pool"], "ignore_musts": True}),
    )
    assert "pool" in within and "1 more match, but break a must" in within and "<home" not in within
    assert beyond.count("<home ") == 1


async def test_a_home_may_be_named_by_its_street_if_that_tells_which(town, claude):
    extra = [HOMES[1] | {"id": f"x{n}", "address": f"{n}00 Quince Way"} for n in (1, 2)]
    await town.load([*HOMES, *extra])
    await town.advisor(budget=ASKS[HOMES[1]["id"]] - 1)
    await hear(town, "Tell me about Quince.")
    either, neither = await react(
        town, claude, ("home", {"listing": "Quince"}), ("home", {"listing": "Nowhere"})
    )
    assert "100 Quince Way; 200 Quince Way" in either and "no listing" in neither
    await town.send("a", "save", "x2")
    await hear(town, "The Quince one.")
    (told,) = await react(town, claude, ("home", {"listing": "quince"}))
    assert 'address="200 Quince Way"' in told


async def test_a_question_that_they_never_answered_lapses(town, claude):
    await town.advisor()
    id = await hear(town, "The bank would faint at more than $100k.")
    await react(town, claude, change(id, must=["ask<=100000"]))
    town.later(days=4)
    (told,) = await react(town, claude, ("confirm_search", {"event": await hear(town, "Yes.")}))
    assert "No change awaits" in told and await criteria(town) == []


async def test_a_preference_may_be_inferred_from_other_words(town, claude):
    await town.advisor()
    id = await hear(town, "Jo does laps every morning.")
    await react(town, claude, change(id, prefer=["pool=yes"]))
    assert await criteria(town) == ["pool=yes"]
