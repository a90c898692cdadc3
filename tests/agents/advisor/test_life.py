"""An advisor from birth through its five beats, with no model."""

from datetime import date

import pytest

from agents.advisor import actions as advisor
from agents.advisor import new_cards
from agents.advisor.household.signals import Signal
from agents.errors import BadInput, HomeZeroError
from agents.fleet.actions import lifecycle, mind, runs, storage, wiki
from agents.market import actions as market
from tests.fakes import exports
from tests.harness import dump

HOMES = {home["id"]: home for home in exports.for_sale(200)}


@pytest.fixture
async def town(world):
    await world.market(for_sale=200)
    return world


async def fresh(world, agent="a"):
    return [card for card in (await world.board(agent))["cards"] if card["reaction"] is None]


async def test_it_is_born_with_an_identity_yearnings_skills_and_cards(town):
    assert (await town.advisor(budget=400_000)).state == "ready"
    files = await town.files("a")
    assert "advisor/a" in files["IDENTITY.md"]
    assert {path.split("/")[1] for path in files if path.endswith("SKILL.md")} == {
        "board",
        "reactions",
        "scout",
        "brief",
        "memory",
        "brain",
    }
    assert [y.confidence for y in await mind.yearnings(town.caller, "a")] == [0.2] * 7
    board = await town.board()
    assert (len(board["cards"]), len(board["learning"])) == (
        5,
        7,
    ) and "Budget up to $400,000" in board["read"]
    for card in board["cards"]:
        assert all(
            part in card["body"] for part in ("Why it fits", "What does not", "estimated from")
        )
        assert card["question"].endswith("?") and len(card["choices"]) == 3
        linked = {
            path.split("/")[1] for path in (await wiki.page(town.caller, "a", card["page"])).links
        }
        assert linked == {"neighborhood", "theme", "question"}
    assert len({card["yearning"] for card in board["cards"]}) >= 3
    assert await town.lint_errors("a") == []


async def test_a_birth_that_is_cut_short_is_finished_by_adding_again(town, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(new_cards, "candidates", None)
        with pytest.raises(HomeZeroError, match="birth"):
            await town.advisor(budget=400_000, brief="Room for goats.")
    assert (await town.advisor()).state == "ready"
    board = await town.board()
    assert (len(board["cards"]), len(board["messages"])) == (5, 2) and "$400,000" in board["read"]


async def test_without_a_model_words_are_filed_verbatim_and_it_says_so(town):
    await town.advisor()
    text = 'We want "room for goats" [[now]] [^1], under $450k.'
    await town.send("a", "say", text=text)
    assert [run.beat for run in await runs.tick(town.caller)] == ["react"]
    said, reply = (await town.board())["messages"]
    assert said["text"] == text and "No model is available" in reply["text"]
    await town.beat("a", "dream")
    assert (await wiki.search(town.caller, "a", "goats"))[0].snippet.count(text) == 1
    assert (await town.status("a")).waiting_for_model == 1 and await town.lint_errors("a") == []


@pytest.mark.parametrize(
    ("signal", "named"),
    [
        (Signal("love", "h1"), "love"),
        (Signal("up", "h999"), "h999"),
        (Signal("up"), "needs a listing"),
        (Signal("answer", text="1", yearning="pets"), "pets"),
        (Signal("answer", text="1"), "needs its question"),
        (Signal("answer", text="7", yearning="timeline"), "no choice 7"),
        (Signal("say", text=" "), "needs some text"),
        (Signal("say", text="x" * 4001), "4,000"),
        (Signal("say", text="x", at="2999-01-01"), "future"),
    ],
)
async def test_a_bad_signal_is_refused_by_name_with_all_that_came_with_it(world, signal, named):
    await world.market(sold=0, for_sale=2)
    await world.advisor()
    with pytest.raises(BadInput, match=named):
        await advisor.send(world.caller, "a", [Signal("up", "h1"), signal])
    assert await mind.events(world.caller, "a") == []


async def test_a_signal_counts_once_and_is_answered_even_after_a_wipe(town):
    await town.advisor()
    assert [await town.send("a", "say", text="Hello?", id="s1") for _ in range(2)] == [1, 0]
    await lifecycle.wipe(town.caller, "a")
    for _ in range(2):
        await runs.tick(town.caller)
    assert [message["from"] for message in (await town.board())["messages"]] == ["buyer", "advisor"]


async def test_the_scout_keeps_every_limit_and_never_repeats(town):
    await town.advisor(
        budget=420_000, min_beds=3, min_acres=0.4, types=["house"], areas=["old town", "Riverside"]
    )
    await town.send("a", "down", "h3")
    for _ in range(12):
        last = await town.beat("a", "scout")
    fitting = {
        key
        for key, home in HOMES.items()
        if home["price"] <= 420_000
        and home["beds"] >= 3
        and home["lot_sqft"] >= 17_424
        and home["neighborhood"] != "Hilltop"
    }
    assert sorted(card["listing"] for card in (await town.board())["cards"]) == sorted(
        fitting - {"h3"}
    )
    assert last.summary.startswith("brought 0 homes: no new home is within the limits")


async def test_an_unconfirmed_home_is_not_scouted(town):
    town.later(days=14)
    await town.advisor()
    assert (await town.board())["cards"] == []
    assert "needs a recent download" in (await town.beat("a", "scout")).summary


async def test_a_new_limit_takes_down_the_cards_that_break_it(town):
    await town.advisor()
    asks = sorted(card["ask"] for card in await fresh(town))
    await advisor.set_limits(town.caller, "a", budget=asks[1])
    after = sorted(card["ask"] for card in await fresh(town))
    assert set(asks[:2]) <= set(after) and after[-1] == asks[1]
    await advisor.set_limits(town.caller, "a", budget=0)
    assert "None stated" in (await town.board())["read"]


async def test_tend_retires_what_is_gone_and_notes_a_price_change(town):
    await town.advisor()
    sold, cut, *rest = [card["listing"] for card in await fresh(town)]
    await town.send("a", "save", sold)
    town.later(days=1)
    await town.load([HOMES[sold] | {"sale_date": date(2026, 6, 2)}])
    await town.load([HOMES[cut] | {"price": HOMES[cut]["price"] - 9000}])
    assert (await town.beat("a", "tend")).summary == "retired 1 card, noted 1 price change"
    await town.beat("a", "brief")
    board = await town.board()
    bodies = {card["listing"]: card["body"] for card in board["cards"]}
    assert bodies.keys() == {cut, *rest} and f"cut from ${HOMES[cut]['price']:,}" in bodies[cut]
    assert "sold for" in board["brief"] and "New prices" in board["brief"]

    await town.send("a", "save", cut)
    await town.send("a", "save", next(key for key in HOMES if key not in (sold, cut, *rest)))
    town.later(days=20)
    for beat in ("tend", "dream", "brief"):
        await town.beat("a", beat)
    board = await town.board()
    assert "New prices" not in board["brief"] and "Gone" not in board["brief"]
    assert ["Unconfirmed" in card["body"] for card in board["cards"]] == [True, True]


async def test_thumbs_alone_bring_better_cards_and_a_wiki_that_says_why(town):
    await town.advisor()
    liked = []
    for _ in range(6):
        shown = [card["listing"] for card in await fresh(town)]
        liked.append([HOMES[key]["lot_sqft"] > 30_000 for key in shown])
        for key, up in zip(shown, liked[-1], strict=True):
            await town.send("a", "up" if up else "down", key)
        town.later(days=1)
        await runs.tick(town.caller)
    assert sum(liked[0]) <= 3 and sum(liked[-1] + liked[-2]) >= 8
    profile = await wiki.page(town.caller, "a", "household")
    assert "Prefers larger lots" in profile.content and "wiki/theme/lot.md" in profile.links
    assert {
        found.event.origin for found in await wiki.why(town.caller, "a", profile.citations)
    } == {"buyer"}
    assert "you prefer larger lots" in (await fresh(town))[0]["body"].partition("What does not")[0]
    assert (
        next(item for item in (await town.board())["learning"] if item["key"] == "town-vs-land")[
            "confidence"
        ]
        > 0.4
    )
    assert await wiki.check(town.caller, "a") == []


async def test_an_answer_teaches_without_a_model_and_is_not_asked_again(town):
    await town.advisor()
    await town.send("a", "answer", text="2", yearning="town-vs-land")
    await runs.tick(town.caller)
    await town.beat("a", "dream")
    (yearning,) = [y for y in await mind.yearnings(town.caller, "a") if y.key == "town-vs-land"]
    assert (yearning.confidence, yearning.answer) == (0.4, "They said: More land")
    before = {card["listing"] for card in await fresh(town)}
    await town.beat("a", "scout")
    assert "town-vs-land" not in {
        card["yearning"] for card in await fresh(town) if card["listing"] not in before
    }
    assert (
        min(
            HOMES[card["listing"]]["lot_sqft"]
            for card in await fresh(town)
            if card["listing"] not in before
        )
        > 22_000
    )


async def test_a_changed_thumb_retires_its_claim_and_a_backlog_keeps_its_dates(town):
    await town.advisor()
    card = (await fresh(town))[0]
    town.later(days=5)
    await town.send("a", "up", card["listing"], at="2026-06-02T10:00:00Z")
    await town.beat("a", "dream")
    await town.send(
        "a", "down", card["listing"], at="2026-06-03T10:00:00Z", text="The road is loud"
    )
    await town.beat("a", "dream")
    page = await town.page("a", card["page"])
    assert "- 2026-06-03: Thumbs down: “The road is loud” [^" in page and "Thumbs up" not in page
    assert [
        r.text[:23] for r in (await wiki.page_history(town.caller, "a", card["page"])).retired
    ] == ["- 2026-06-02: Thumbs up"]


async def test_old_cards_leave_the_board_and_their_pages_are_archived(town):
    await town.advisor()
    saved, *others = await fresh(town)
    await town.send("a", "save", saved["listing"])
    for _ in range(2):
        town.later(days=15)
        await town.beat("a", "tend")
        await town.beat("a", "dream")
    assert [card["listing"] for card in (await town.board())["cards"]] == [saved["listing"]]
    assert {(await wiki.page(town.caller, "a", card["page"])).stage for card in others} == {
        "archived"
    }


async def test_one_households_words_and_budget_reach_nobody_else(town):
    await town.advisor("a", budget=387_654, brief="We keep zebrafinches.")
    await town.advisor("b")
    listing = (await fresh(town))[0]["listing"]
    await town.send("a", "zero", listing, text="Room for zebrafinches?")
    await advisor.set_limits(town.caller, "a", budget=376_543)
    await wiki.ask(town.caller, "a", "What about zebrafinches?")
    town.later(days=1, hours=8)
    await runs.tick(town.caller)
    await mind.undo(town.caller, "a", reason="Wrong about zebrafinches")
    ours = await town.status("a")
    theirs = await town.status("b")
    board = await (await town.fleet.board()).db.query(
        "SELECT * FROM items WHERE agent <> ?", (ours.id,)
    )
    elsewhere = [
        dump(town.fleet.db.address),
        dump(theirs.brain),
        dump((await town.status("m")).brain),
        repr(board),
    ]
    for secret in ("zebrafinch", "387654", "387,654", "376543", "376,543"):
        assert secret in dump(ours.brain) and not any(secret in text for text in elsewhere)
    assert not any(name in elsewhere[2] for name in (ours.id, "advisor/a"))
    assert [b.listing for b in (await market.market_board(town.caller, "m")).briefings] == [listing]
    assert (
        [b["listing"] for b in (await town.board("a"))["briefings"]],
        (await town.board("b"))["briefings"],
    ) == (
        [listing],
        [],
    )


async def test_an_advisor_that_is_removed_and_added_again_inherits_nothing(town):
    first = await town.advisor(budget=387_654, brief="We keep zebrafinches.")
    await town.send("a", "up", (await fresh(town))[0]["listing"])
    await storage.remove(town.caller, "a")
    second = await town.advisor()
    board = await town.board()
    assert first.id != second.id and board["messages"] == [] and len(await fresh(town)) == 5
    left = "".join(dump(path) for path in town.fleet.root.rglob("*.db"))
    assert "zebrafinch" not in left and "387,654" not in left


async def test_a_cards_question_stays_so_that_a_numbered_answer_means_what_the_buyer_saw(town):
    await town.advisor()
    shown = await fresh(town)
    await town.send("a", "answer", shown[0]["listing"], text="1")
    for beat in ("react", "tend", "dream"):
        await town.beat("a", beat)
    now = await fresh(town)
    assert [card["question"] for card in now] == [card["question"] for card in shown]
    assert now[0]["answer"] == shown[0]["choices"][0]


async def test_a_card_comes_back_when_the_limit_that_took_it_down_is_lifted(town):
    await town.advisor()
    card = (await fresh(town))[0]
    for budget, on_board in ((card["ask"] - 1, False), (card["ask"], True)):
        await advisor.set_limits(town.caller, "a", budget=budget)
        assert (card["listing"] in [found["listing"] for found in await fresh(town)]) == on_board
    assert "Not on the board" not in await town.page("a", card["page"])


async def test_a_card_gives_the_markets_own_reason_for_having_no_estimate(world):
    await world.market(for_sale=0)
    await world.load([HOMES["h1"] | {"sqft": None}])
    await world.advisor()
    body = (await fresh(world))[0]["body"]
    assert "Its floor area is missing" in body
    assert "Import" not in body
