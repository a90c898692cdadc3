"""A question about the past finds what was said, in a search, in the chat and for a model."""

import pytest

from agents.advisor import actions
from agents.fleet.actions import wiki
from agents.market import actions as market
from tests.fakes import town
from tests.fakes.claude import call, results, say
from tests.fakes.nights import prompt_of
from tests.fakes.town import chat, tell

NOISY = "Why did we rule out the noisy house?"
LOUD = "So loud that we could not talk on the porch."


@pytest.fixture
async def months_later(world):
    await market.add_market(world.caller, "m")
    await world.load([*town.HOMES.values(), town.home(9, 409_000, description="A heated pool.")])
    await world.advisor()
    for type, listing, text in (
        ("down", "t1", LOUD),
        ("note", "t9", "The inspector found a cracked slab."),
        ("say", None, "We should not rule out a house on the north side."),
        ("note", "t2", "The inspector is booked for Monday."),
        ("say", None, "厨房太小了，我们不喜欢。"),
    ):
        await tell(world, type, listing, text=text)
        world.later(days=2)
    await actions.reply(world.caller, "a", "How much have you set aside for the down payment?")
    world.later(hours=20)
    await tell(world, "say", text="About ninety thousand.", by="Ana")
    world.later(days=120)
    return world


async def test_a_message_is_found_by_other_words_its_question_or_its_home(months_later):
    for question, words in (
        (NOISY, LOUD),
        ("What is our down payment?", "About ninety thousand."),
        (
            "What did the inspector say of the one with the pool?",
            "The inspector found a cracked slab.",
        ),
        ("厨房", "厨房太小了，我们不喜欢。"),
    ):
        hits = await wiki.search_events(months_later.caller, "a", question)
        assert hits[0].words == words, question
    assert LOUD in (await wiki.search(months_later.caller, "a", NOISY))[0].snippet


async def test_with_no_model_their_words_are_quoted_until_they_are_taken_back(months_later):
    world = months_later
    said = await chat(world, NOISY)
    assert said.split("\n")[1:] == [f"- June 1, you, on 1 Oakwood Dr: “{LOUD}”"]
    # Neither the first asking nor its answer is taken for something that they said.
    assert await chat(world, NOISY) == said == (await wiki.ask(world.caller, "a", NOISY)).answer
    answer = await chat(world, "What did we say about a down payment?")
    assert "Ana: “About ninety thousand.” (in answer to “How much have you set aside" in answer
    assert (await chat(world, "Why did we rule out the houseboat?")).startswith("I do not know")

    (loud, *_) = await wiki.search_events(world.caller, "a", "loud porch thumbs")
    await tell(world, "retract", event=loud.id)
    assert LOUD not in await chat(world, NOISY)


async def test_a_model_is_shown_their_words_and_its_tool_finds_them(months_later, claude):
    claude.script(call("read_events", text="down payment"), say("It was too loud."))
    await chat(months_later, NOISY)
    assert LOUD in prompt_of(claude.requests[0])
    found = results(claude.requests[1])[0]["content"]
    assert found.index("set aside") < found.index("ninety thousand")

    claude.script(call("answer", text="Ninety thousand.", pages=[]))
    await wiki.ask(months_later.caller, "a", "What is their down payment?")
    assert "About ninety thousand." in prompt_of(claude.requests[2])


async def test_it_is_the_same_on_a_server(world, sqld):
    await town.found(world, brain=sqld.new())
    await tell(world, "down", "t1", text=LOUD)
    await tell(world, "say", text="厨房太小了。")
    assert LOUD in await chat(world, NOISY)
    assert "厨房太小了。" in await chat(world, "厨房怎么样？")
