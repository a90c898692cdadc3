"""What a household is told with no model, and who is shown to have said it."""

import asyncio

from agents.advisor import actions, browsing
from agents.advisor.household.signals import REACT_CURSOR
from agents.fleet.actions import lifecycle, runs, wiki
from tests.fakes import town
from tests.fakes.town import cards, chat, tell
from tests.harness import dump


async def criteria(world):
    return [one.criterion for one in (await browsing.search(world.caller, "a")).criteria]


async def test_plain_statements_are_acted_on_echoed_and_undone(world):
    await town.found(world, budget="402k", brief="We keep bees. No condos.")
    assert {card["type"] for card in (await cards(world)).values()} == {"house"}
    _, echo, rest = (await world.board())["messages"]
    assert "No condos" in echo["text"] and "“We keep bees.”" in rest["text"]

    said = await chat(world, "Raise our budget to 900k")
    assert "Budget up to $900,000. 10 homes" in said and "filed" not in said
    await chat(world, "Should we say no HOA?")
    await tell(world, "say", "t1", text="No HOA")
    assert await criteria(world) == ["type!=condo", "ask<=900000"]
    assert "taken back “Raise our budget to 900k”" in await chat(world, "Undo that")
    assert await criteria(world) == ["ask<=402000", "type!=condo"]
    await tell(world, "retract", event=echo["undo"])
    assert await criteria(world) == ["ask<=402000"]


async def test_questions_are_answered_from_structure_or_not_at_all(world):
    await world.market(for_sale=0)
    await world.load(list(town.HOMES.values()), force=True)
    await world.beat("m", "metrics")
    await world.advisor(budget="450k")
    read = (await world.board("m"))["read"]
    trend = "Are prices going up or down?"
    offer = "What should we offer on 42 Oakwood Dr?"
    assert await chat(world, trend) == read
    await tell(world, "note", "t42", text="Lovely porch")
    assert "will be on your board" in await chat(world, offer)
    await runs.tick(world.caller)
    (briefing,) = (await world.board())["briefings"]
    answer = await chat(world, offer)
    assert answer.startswith(briefing["advice"]) and "Lovely porch" in answer
    for agent in ("a", "m"):
        assert (await wiki.ask(world.caller, agent, trend)).answer == read
        assert briefing["verdict"] in (await wiki.ask(world.caller, agent, offer)).answer
    assert (await chat(world, "Is the soil good for roses?")).startswith("I do not know")
    assert (await wiki.ask(world.caller, "a", "Any roses?")).answer.startswith("I do not know")


async def test_a_request_for_a_person_waits_until_the_operator_replies_as_the_operator(world):
    await town.found(world)
    await chat(world, "Please don't call me.")
    assert await browsing.waiting(world.caller, "a") is None
    said = await chat(world, "Can you call me about the zebrafinches?", by="Ana")
    assert "A person will see it" in said and "filed" not in said
    assert (await browsing.waiting(world.caller, "a")).by == "Ana"
    assert (await world.status("a")).waiting_since == "2026-06-01T09:00:00+00:00"
    assert "zebrafinch" not in dump(world.fleet.db.address)

    await actions.reply(world.caller, "a", "No condos on Tuesday; I will ring at five.")
    await world.beat("a", "dream")
    board = await world.board()
    assert [(m["from"], m["author"]) for m in board["messages"][-3:]] == [
        ("buyer", "person"),
        ("advisor", "code"),
        ("operator", "operator"),
    ]
    assert board["waiting"] is None and (await world.status("a")).waiting_since is None
    assert await criteria(world) == [] and "ring at five" not in str(await world.files("a"))


async def test_a_paused_advisor_tells_its_household(world):
    await town.found(world)
    await lifecycle.pause(world.caller, "a")
    await world.send("a", "say", text="Anyone there?")
    board = await world.board()
    assert board["paused"] and "paused" in board["notices"][0]
    assert board["messages"][-1]["text"] == "Anyone there?"


async def test_a_posted_message_never_vanishes_from_the_board(world, monkeypatch):
    await town.found(world)
    seen = []
    put = type(await world.fleet.board()).put

    async def look_before_publishing(*args):
        seen.append([m["text"] for m in (await asyncio.create_task(world.board()))["messages"]])
        await put(*args)

    monkeypatch.setattr(type(await world.fleet.board()), "put", look_before_publishing)
    await tell(world, "say", text="Hello there")
    assert seen and all("Hello there" in texts for texts in seen)


async def test_with_no_model_a_stretch_moves_the_budget_once_and_can_be_undone(world):
    async def budget():
        return (await browsing.search(world.caller, "a")).criteria[0].criterion

    await world.market(sold=0, for_sale=5)
    await world.advisor(budget="600k")
    await world.send("a", "say", text="We can stretch by 50k")
    await world.beat("a", "react")
    # As if the run had been cut short before it noted how far it had read.
    await world.sql("a", "DELETE FROM state WHERE key = ?", (REACT_CURSOR,))
    await world.beat("a", "react")
    assert await budget() == "ask<=650000"
    await world.send("a", "say", text="undo")
    await world.beat("a", "react")
    assert await budget() == "ask<=600000"


async def test_a_question_that_asks_for_homes_lists_them_or_is_not_guessed_at(world):
    await town.found(world, budget="700k")
    await town.next_file(world, t42={"price": 629_000})
    first_of = {
        "What's the cheapest house?": "1 Oakwood Dr: $401,000",
        "Which is the cheapest one?": "20 Oakwood Dr: $300,000",
        "Show me the biggest homes": "42 Oakwood Dr",  # a larger one is over the budget
        "Any price cuts?": "42 Oakwood Dr: $629,000 · cut by $25,000",
    }
    for question, first in first_of.items():
        assert (await chat(world, question)).splitlines()[1].startswith(f"- {first}")
    assert (await chat(world, "Any open houses this weekend?")).endswith("none that I know of.")
    shown = [card["title"] for card in (await cards(world)).values()]
    more = await chat(world, "Show me more homes")
    assert "not seen" in more and not any(f"- {title}:" in more for title in shown)
    assert (await chat(world, "What's the cheapest house by the lake?")).startswith("I do not know")


async def test_silence_about_a_hazard_is_said_to_be_no_all_clear(world):
    await town.found(world)
    said = await chat(world, "Is 42 Oakwood Dr in a flood zone?")
    assert said.startswith("No source has told me about flooding for 42 Oakwood Dr")


async def test_a_down_payment_and_a_rate_are_taken_only_when_plainly_their_own(world):
    await town.found(world)
    for words in ("My brother put $50k down.", "We have $70k down. Just kidding.", "I put 20 down"):
        assert "Understood" not in await chat(world, words)
    said = await chat(
        world, "We keep bees. No condos. We have $90k for a down payment. Our rate is 6.1%."
    )
    assert "No condos; Down payment of $90,000; Interest rate of 6.1%." in said


async def test_a_home_is_named_by_its_street_and_moved_by_a_plain_order(world):
    async def stages():
        return {one.listing: one.stage for one in await browsing.shortlist(world.caller, "a")}

    await town.found(world, budget="700k")
    await world.load([town.home(9, 350_000, address="9 N Maple St", hoa=75)], force=True)
    await tell(world, "up", "t9", by="Ana")
    assert await chat(world, "whats the hoa on maple") == (
        "9 N Maple St, $350,000 in Lake View. HOA fee: $75 a month."
    )
    assert "for sale as of June 1" in (await wiki.ask(world.caller, "a", "Maple available?")).answer
    assert await chat(world, "The one on Maple smells of damp") == "Noted on 9 N Maple St."
    assert "on no home" in await chat(world, "Loved the Oakwood house")

    await chat(world, "save Maple unless it floods")
    assert await stages() == {}
    assert "About $80,500 in cash to close" in await chat(world, "how much cash for Maple?")
    supposed = await chat(world, "What if we put 10% down on Maple?")
    assert "unchanged" in supposed and "about $45,500 in cash to close" in supposed
    await chat(world, "We made an offer on 9 Maple this morning!")
    assert await stages() == {"t9": "offered"}
    assert "- 9 N Maple St: about $80,500" in await chat(world, "What are closing costs?")
    await chat(world, "undo")
    assert await stages() == {}
    assert len((await browsing.home(world.caller, "a", "t9")).notes) == 2

    await tell(world, "down", "t9", by="Ben", text="too old")
    assert "does not state the year built" in (await world.board())["messages"][-1]["text"]
    assert "Maple St, $350,000: Ana liked it, and Ben passed" in await chat(
        world, "what do we disagree on"
    )
    assert "You split on 1" in (await world.board())["read"]


async def test_a_look_or_a_late_undo_changes_no_search_and_an_empty_one_is_said_plainly(world):
    await town.found(world, budget="700k")
    assert (await chat(world, "show me condos under 305k")).splitlines()[1:] == [
        "- 20 Oakwood Dr: $300,000 · Condo · 3 beds · 2 baths · 1,520 sq ft"
    ]
    assert "leaves out 11 homes whose listing" in await chat(world, "which homes have a pool")
    assert "say “raise our budget to 800k”" in await chat(
        world, "Can you raise our budget to 800k?"
    )
    world.later(days=2)
    assert "I have taken nothing back" in await chat(world, "undo")
    assert await criteria(world) == ["ask<=700000"]
    said = await chat(world, "Our budget is 70k")
    assert "That leaves no home at all" in said and said.endswith("“undo” to take that back.")
