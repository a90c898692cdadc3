"""What an advisor learns and asks, through its real signals and beats."""

import pytest

from agents.advisor import actions as advisor
from agents.advisor.household.signals import Signal
from agents.errors import BadInput
from agents.fleet.actions import mind, wiki
from agents.market import actions as market
from tests.fakes import exports

PROFILE = "wiki/profile/household.md"
HOMES = {
    home["id"]: home | {"hoa": (0, 450, 900)[number % 3]}
    for number, home in enumerate(exports.for_sale(60))
}


@pytest.fixture
async def town(world):
    await market.add_market(world.caller, "m")
    await world.load(list(HOMES.values()))
    world.ids = {row["address"]: row["listing"] for row in await world.listings()}
    return world


def listing(town, id):
    return town.ids[HOMES[id]["address"]]


async def react(town, *signals):
    await advisor.send(town.caller, "a", signals)
    await town.beat("a", "react")
    return await town.board()


async def scouted(town):
    """The cards of a fresh run of the scout."""
    before = {card["listing"] for card in (await town.board())["cards"]}
    await town.beat("a", "scout")
    return [card for card in (await town.board())["cards"] if card["listing"] not in before]


async def learned(town):
    town.later(days=1)
    await town.beat("a", "dream")
    return list((await mind.dreams(town.caller, "a"))[0].learned)


async def test_the_reason_in_a_pass_teaches_at_once_and_can_be_taken_back(town):
    await town.advisor()
    board = await react(town, Signal("down", listing(town, "h2"), "Nice, but the HOA is too high"))
    [belief] = board["beliefs"]
    assert (belief["key"], belief["headline"]) == ("hoa", "Prefers lower HOA fees")
    [evidence] = belief["reactions"]
    assert (evidence["listing"], evidence["liked"]) == (listing(town, "h2"), False)
    assert f"{belief['text']} [^{evidence['event']}]" in (await town.page("a", PROFILE)).replace(
        "\\", ""
    )
    assert [card["hoa"] for card in await scouted(town)] == [0] * 5
    assert await learned(town) == [
        "They prefer lower HOA fees: given as the reason for passing on 1 home "
        "(HOA fee of $450 a month)."
    ]
    assert await learned(town) == ["Nothing new was learned."]

    board = await react(town, Signal("retract", event=evidence["event"]))
    assert board["beliefs"] == [] and "HOA" not in board["read"]
    assert await learned(town) == ["It no longer stands out that they prefer lower HOA fees."]
    assert not await town.lint_errors("a")


async def test_a_belief_can_be_called_wrong_and_that_can_be_taken_back(town):
    await town.advisor()
    with pytest.raises(BadInput, match="no belief 'hoa'"):
        await town.send("a", "wrong", text="hoa")
    await react(town, Signal("down", listing(town, "h2"), reasons=("hoa",), by="Ana"))
    await learned(town)

    await town.send("a", "wrong", text="hoa@Ana")
    assert (await town.board())["beliefs"] == []
    board = await react(town)
    assert "HOA" not in board["read"]
    assert not any("prefers lower HOA" in card["body"] for card in board["cards"])
    assert await learned(town) == [
        "I was told that it is wrong that Ana prefers lower HOA fees, and have dropped it."
    ]

    [correction] = (await town.board())["called_wrong"]
    assert correction["belief"]["headline"] == "Prefers lower HOA fees"
    board = await react(town, Signal("retract", event=correction["event"]))
    assert [belief["key"] for belief in board["beliefs"]] == ["hoa@Ana"]
    assert board["called_wrong"] == []


async def test_a_dream_that_grows_surer_says_so(town):
    await town.advisor()
    await react(town, Signal("say", text="We are a family of five."))
    assert "they said: we are a family of five." in (await learned(town))[0].lower()


async def test_an_operators_words_teach_nothing(town):
    await town.advisor()
    await advisor.reply(
        town.caller, "a", "The HOA is too high. No condos. We are a family of five."
    )
    assert await learned(town) == ["Nothing new was learned."]
    board = await town.board()
    assert board["beliefs"] == [] and "condo" not in board["read"]
    assert not any(item["answer"] for item in board["learning"])


async def test_a_couples_profile_says_where_they_agree_and_differ(town):
    await town.advisor()
    wants = {
        "Ana": lambda home: home["year_built"] < 1975 and not home["hoa"],
        "Ben": lambda home: home["year_built"] > 1960 and not home["hoa"],
    }
    thumbs = [
        Signal("up" if likes(home) else "down", listing(town, id), by=person)
        for id, home in HOMES.items()
        for person, likes in wants.items()
    ]
    await react(town, *thumbs)
    assert len(await learned(town)) == 3
    board = await town.board()
    assert "Ana and Ben prefer lower HOA fees." in board["agree"]
    assert any(
        "Ana prefers older homes" in line and "Ben prefers newer homes" in line
        for line in board["differ"]
    )
    split = [id for id, home in HOMES.items() if wants["Ana"](home) != wants["Ben"](home)]
    assert board["differ"][0].startswith(f"You split on {len(split)} of 60 homes")

    profile = await wiki.page(town.caller, "a", PROFILE)
    lines = profile.content.partition("What I have learned")[2].partition("<!--")[0].splitlines()
    assert all("[^" in line for line in lines if line.startswith("- "))
    [page] = [
        text
        for text in (await town.files("a")).values()
        if f"# {HOMES[split[0]]['address']}\n" in text
    ]
    assert "Ana: Thumbs" in page and "Ben: Thumbs" in page
    assert not await town.lint_errors("a")


async def test_it_asks_where_they_go_and_gives_no_reason_that_they_did_not(town):
    await town.advisor()
    board = await react(town, Signal("answer", text="A lot: I go daily", yearning="commute"))
    assert board["messages"][-1]["text"].startswith("Where do you go most days?")
    cards = await scouted(town)
    assert "Where do you go most days?" in [card["question"] for card in cards]
    assert not any("center" in card["body"] or "prefer" in card["body"] for card in cards)

    board = await react(town, Signal("answer", text="Mordor", yearning="where-they-go"))
    assert "could not find that" in board["messages"][-2]["text"]
    board = await react(town, Signal("say", text="I work in Hilltop."))
    assert "Work is at the middle of the homes in Hilltop" in board["messages"][-1]["text"]
    cards = await scouted(town)
    assert {card["area"] for card in cards} == {"Hilltop"}
    assert all(card["miles"]["work"] < 1 for card in cards)


async def test_only_questions_that_are_open_and_bear_on_the_market_are_asked(town):
    await town.advisor(budget=900_000, brief="For the two of us and a baby. We must move by June.")
    asked = {card["yearning"] for card in (*(await town.board())["cards"], *await scouted(town))}
    assert asked == {"budget-comfort", "town-vs-land", "fixer-appetite", "commute"}
    await react(
        town, *(Signal("answer", text="3", yearning=key) for key in asked - {"town-vs-land"})
    )
    await react(town, Signal("say", text="At least a quarter acre."))
    assert {card["question"] for card in await scouted(town)} == {None}
    assert (await learned(town))[:2] == [
        "New in their search: Budget up to $900,000; At least 0.25 acres.",
        "Asked “How do you feel about the top of your budget?”, they said: I'd spend it all to get more.",
    ]
