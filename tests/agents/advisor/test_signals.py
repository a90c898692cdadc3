"""Two people's votes, the shortlist, notes, and taking things back."""

import csv
import io

import pytest

from agents.advisor import actions, browsing
from agents.advisor.browsing import Query
from agents.advisor.household.signals import Signal
from agents.errors import BadInput
from agents.fleet import registry
from agents.fleet.actions import wiki
from brain import events
from brain.events import Event
from tests.fakes import town
from tests.fakes.town import cards, tell


async def test_a_card_stays_while_anyone_likes_it_and_shows_both_votes(world):
    await town.found(world)
    listing = next(iter(await cards(world)))
    await world.send("a", "up", listing, by="Ana")
    await tell(world, "down", listing, by="Ben", reasons=("hoa",))
    world.later(days=2)
    await world.beat("a", "tend")
    card = (await cards(world))[listing]
    assert card["votes"] == {"Ana": "up", "Ben": "down"}
    assert "Ben: thumbs down (HOA fee)" in card["body"]
    await tell(world, "down", listing, by="ana")
    world.later(days=2)
    await world.beat("a", "tend")
    board = await world.board()
    assert listing not in await cards(world) and board["people"] == ["Ana", "Ben"]


async def test_words_on_a_home_are_a_note_on_its_card_and_cited_on_its_page(world):
    await town.found(world, budget="450k")
    event = await tell(world, "say", "42 Oakwood Dr", text="Basement smells of damp", by="Ben")
    await tell(world, "say", text="No garage at 42 Oakwood, sadly")
    card = (await cards(world))["t42"]
    assert [(note["by"], note["text"]) for note in card["notes"]] == [
        ("Ben", "Basement smells of damp"),
        ("household", "No garage at 42 Oakwood, sadly"),
    ]
    assert "Basement smells of damp" in card["body"]
    assert f"Basement smells of damp” [^{event}]" in await world.page("a", card["page"])
    said, reply = (await world.board())["messages"][:2]
    assert (said["title"], reply["text"]) == ("42 Oakwood Dr", "Noted on 42 Oakwood Dr.")


async def test_each_signal_can_be_taken_back(world):
    await town.found(world)
    for _ in range(2):
        await world.send("a", "save", "t1")
    await tell(world, "unsave", "t1")
    assert await browsing.shortlist(world.caller, "a") == []

    passed = await tell(world, "down", "t42", text="Too close to the highway")
    await world.beat("a", "dream")
    retraction = await tell(world, "retract", event=passed)
    home = await browsing.home(world.caller, "a", "t42")
    assert (home.votes, home.notes) == ({}, ())
    assert "highway" not in await world.page("a", home.page)
    assert "highway" in (await wiki.page_history(world.caller, "a", home.page)).retired[0].text
    await tell(world, "retract", event=retraction)
    assert (await browsing.home(world.caller, "a", "t42")).votes == {"household": "down"}

    await tell(world, "stage", "t2", text="To view")
    offered = await tell(world, "stage", "t2", text="offered")
    assert f"[^{offered}]" in await world.page("a", "shortlist")
    await tell(world, "retract", event=offered)
    assert [one.stage for one in await browsing.shortlist(world.caller, "a")] == ["to_view"]

    changed = await actions.set_limits(world.caller, "a", must="hoa<=100", places="work=35.9,-79")
    assert f"$100 a month [^{changed.event}]" in await world.page("a", "household")
    await tell(world, "retract", event=changed.event)
    search = await browsing.search(world.caller, "a")
    assert (search.criteria, search.places) == ((), ())
    await world.beat("a", "dream")
    assert await world.lint_errors("a") == []


async def test_a_signal_that_makes_no_sense_is_refused_with_the_cause(world):
    await town.found(world)
    reply = await actions.reply(world.caller, "a", "Hello")
    for signal, named in [
        (Signal("stage", "t1", "bought"), "to_view, viewed, offered, out"),
        (Signal("note", "t1"), "needs some text"),
        (Signal("down", "t1", reasons=("vibes",)), "days_listed"),
        (Signal("down", "t1", reasons=("miles:gym",)), "no place called 'gym'"),
        (Signal("view", "t1", reasons=("hoa",)), "Reasons go with"),
        (Signal("retract"), "number of the event"),
        (Signal("retract", event=reply.event), "not something that this household sent"),
        (Signal("retract", event=10**30), "not something that this household sent"),
        (Signal("up", "t1", by="x" * 41), "40 characters"),
        (Signal("say", text="Hi", by="Operator"), "not the name of someone"),
    ]:
        with pytest.raises(BadInput, match=named):
            await actions.send(world.caller, "a", [signal])


async def test_homes_are_filtered_sorted_and_counted(world):
    await town.found(world, budget="500k", must="hoa<=100", places="work=1 Oakwood Dr")

    async def listed(agent="a", **query):
        found = await browsing.homes(world.caller, agent, Query(**query))
        return [home.listing for home in found.homes]

    assert len(await listed()) == 9 and len(await listed("m")) == 12
    assert await listed(where=["miles:WORK<=0.2", "type!=condo"], sort="ask", desc=True) == [
        "t4", "t3", "t2", "t1",
    ]  # fmt: skip
    assert await listed("m", sort="hoa", desc=True, limit=2) == ["t20", "t21"]
    counts = (await browsing.search(world.caller, "a", prefer="type=condo")).criteria
    assert [(one.criterion, one.homes, one.not_stated) for one in counts] == [
        ("ask<=500000", 10, 0),
        ("hoa<=100", 11, 10),
        ("type=condo", 2, 0),
    ]
    assert len((await browsing.search(world.caller, "a")).criteria) == 2
    with pytest.raises(BadInput, match="no place called 'gym'"):
        await listed(sort="miles:gym")


async def test_a_search_that_finds_nothing_says_why_at_once(world):
    await town.found(world, budget="500k")
    changed = await actions.set_limits(world.caller, "a", areas="Lakeview")
    assert changed.homes == 0 and "Did you mean Lake View?" in changed.warnings[0]
    changed = await actions.set_limits(
        world.caller, "a", areas="any", must=["baths>=2", "sqft>=1540"]
    )
    assert "“At least 1,540 sq ft” rules out the most: without it, 10 homes" in changed.warnings[0]
    assert (await world.board())["notices"] == list(changed.warnings)
    assert (await actions.set_limits(world.caller, "a", drop="sqft")).homes == 10
    for wishes in ({"down": "20"}, {"rate": 0.065}, {"places": "work=Nowhere"}, {"drop": "x"}, {}):
        with pytest.raises(BadInput):
            await actions.set_limits(world.caller, "a", **wishes)


async def test_a_down_payment_is_dollars_or_a_percent_and_the_later_one_stands(world):
    async def cost(**wishes):
        await actions.set_limits(world.caller, "a", **wishes)
        return (await browsing.home(world.caller, "a", "t20")).cost

    await town.found(world)
    in_dollars = await cost(down="30k")
    in_percent = await cost(down="10%")
    assert in_percent.total == in_dollars.total and in_percent.mortgage_insurance == 112
    assert in_percent.basis.startswith("Based on 10% down, which is $30,000;")
    assert (await cost(down="20%")).mortgage_insurance == 0
    assert (await cost(drop="down")).assumed[0] == "20% down"
    assert "Down payment of 3.5%." in await town.chat(world, "We're putting 3.5 percent down")
    assert await cost(down="30k") == in_dollars


async def test_csv_cells_stay_text_in_a_spreadsheet(world):
    await town.found(world)
    await world.load(
        [town.home(9, 350_000, address='=HYPERLINK("http://x.test")', neighborhood="@Up")]
    )
    await world.send("a", "save", "t9")
    await world.send("a", "note", "t9", text="1+1\n=2", by="-Ana")
    (row,) = csv.DictReader(io.StringIO(await browsing.shortlist_csv(world.caller, "a")))
    assert (row["address"], row["ask"]) == ('\'=HYPERLINK("http://x.test")', "350000")
    assert (row["area"], row["notes"]) == ("'@Up", "'-Ana, 2026-06-01: 1+1 =2")


async def test_limits_that_format_1_stored_still_count_in_their_order(world):
    await town.found(world)
    async with world.fleet.brain(await registry.find(world.fleet, "a")) as brain:
        for key, limits in (
            ("one", {"budget": 500_000, "min_beds": 3, "areas": ["Uptown"]}),
            ("two", {"min_beds": 0, "types": ["house"]}),
        ):
            data = {"words": True, "limits": limits}
            await events.append(
                brain, [Event(key, world.fleet.now(), "limits", "buyer", "", data=data)]
            )
        heard = (
            "INSERT INTO heard_limits VALUES ('budget', '405000', 1), ('types', '[\"condo\"]', 1)"
        )
        await brain.db.batch([(heard, ())])
    found = (await browsing.search(world.caller, "a")).criteria
    assert [one.criterion for one in found] == ["area=Uptown", "ask<=405000", "type=house"]
