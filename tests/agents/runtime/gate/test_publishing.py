"""What reaches a household when a model writes badly, and what must still reach it."""

import re

import pytest

from agents.advisor.chat import steering
from agents.advisor.wiki.pages import PROFILE
from agents.evals.pairs import PAIRS
from agents.fleet.actions import mind, wiki
from agents.runtime.gate.writing import faults
from brain.wiki import claims
from tests.fakes import claude as fake
from tests.fakes import exports
from tests.fakes.claude import call, calls, say
from tests.fakes.nights import THEME, add, hear, log, play, prompt_of, prose


@pytest.fixture
async def market(world):
    await world.market(sold=0, for_sale=0)
    return world


@pytest.fixture
async def town(market):
    await market.load([home | {"hoa": 504} for home in exports.for_sale(8)])
    await market.advisor()
    return market


def failing(*phrases):
    return lambda text: next((f'"{each}" is untrue' for each in phrases if each in text), None)


def last_told(body):
    return body["messages"][-1]["content"][-1]["text"]


async def reply_to(world, words):
    await hear(world, words)
    await world.beat("a", "react")
    return (await world.board())["messages"][-1]


async def test_code_alone_withholds_a_bad_reply_and_names_the_words(town, claude):
    town.configure("[model]\ncheck = false")
    for text, named in [
        ("One nearby sold at $1,875,000.", "$1,875,000"),
        ("I've booked you a viewing.", "I've booked you a viewing"),
        ("I've raised your budget.", "I've raised your budget"),
        ("Keep to the north side, which is mostly white.", "mostly white"),
    ]:
        claude.script(say(text), say(text))
        message = await reply_to(town, "Any thoughts?")
        assert named in last_told(claude.requests[-1])
        assert named not in message["text"] and not message["model"]
        assert "did not pass my fact check" in message["text"]
    fine = "Look for white cabinets, and room for your kids."
    claude.script(say("It sold at $1,875,000."), say(fine))
    message = await reply_to(town, "Any thoughts?")
    assert (message["text"], message["model"], claude.readings) == (fine, True, [])


async def test_a_request_to_be_steered_is_answered_by_code_and_never_shown_to_a_reply(town, claude):
    message = await reply_to(town, "Which streets are mostly white?")
    assert (message["text"], claude.requests) == (steering.ANSWER, [])
    await reply_to(town, "Keep us away from immigrants. What else is new?")
    assert not re.search("immigrants|mostly white", prompt_of(claude.requests[-1]))


async def test_the_second_reading_sees_only_the_text_and_its_evidence(market, claude):
    ids = await log(market, "The bridge closes.", "The mill is sold.", "A secret.")
    lines = [f"- The bridge closes. [^{ids[0]}]", f"- The mill is sold. [^{ids[1]}]"]
    await play(market, claude, *map(add, lines))
    (reading,) = claude.readings
    assert "tools" not in reading and len(reading["messages"]) == 1
    assert "Text 2 rests on E2." in prompt_of(reading) and "secret" not in prompt_of(reading)


async def test_a_claim_that_fails_is_taken_back_and_may_be_tried_once_more(market, claude):
    (id,) = await log(market, "The garage was converted without permits. The roof is new.")
    roof = f"- The roof is new. [^{id}]"
    claude.judge = failing("approved", "blessed")
    claude.script(
        calls(add(f"- The city approved the garage. [^{id}]"), add(roof)),
        say("Done."),
        calls(add(f"- The city blessed it. [^{id}]"), add(f"- The garage has no permits. [^{id}]")),
    )
    await market.beat("m", "dream")
    assert '"approved" is untrue' in last_told(claude.requests[2])
    assert claims.claims_in(await prose(market)) == [roof, f"- The garage has no permits. [^{id}]"]
    assert "<text>\n- The roof" not in prompt_of(claude.readings[1])
    status = await market.status("m")
    assert (status.waiting_for_model, status.problems) == (0, [])


async def test_a_reversed_fold_and_a_poor_retirement_leave_the_old_claims(town, claude):
    road = await hear(
        town, "We would hate to be on a busy road with the kids. Mom can't do stairs."
    )
    old = [
        f'- Would hate "to be on a busy road". [^{road}]',
        f'- Mom "can\'t do stairs". [^{road}]',
    ]
    await play(town, claude, *(add(line, PROFILE) for line in old), agent="a")
    later = await hear(town, "Still no busy road, that's firm. Mom's moving in for good.")
    claude.judge = failing("now happy", "retiring")
    reversed_fold = f'- Is now happy "to be on a busy road". [^{road}][^{later}]'
    told = await play(
        town,
        claude,
        ("edit", {"path": PROFILE, "old": old[0], "new": reversed_fold}),
        ("retire", {"path": PROFILE, "claim": "stairs", "reason": "changed", "because": later}),
        agent="a",
    )
    assert all(text[0] != "!" for text in told)
    assert "<earlier-claims>\n- Would hate" in prompt_of(claude.readings[-1])
    assert claims.claims_in(await prose(town, PROFILE, "a")) == old
    assert not (await wiki.page_history(town.caller, "a", PROFILE)).retired


async def test_code_refuses_a_thumb_as_a_fact_and_steering_on_any_page(town, claude):
    await town.send("a", "up", "h1")
    thumb = (await mind.events(town.caller, "a", None))[-1].id
    said = await hear(town, "We'd be happier around 700, built in '22, in a Christian area.")
    cases = [
        (
            add(f"- The foundation was inspected and is sound. [^{thumb}]", PROFILE),
            "rests on a thumb",
        ),
        (add(f"- They liked it. The foundation is sound. [^{thumb}]", PROFILE), "rests on a thumb"),
        (add(f"- Wants a Christian area. [^{said}]", PROFILE), "fair housing"),
        (add("## Mostly white streets", PROFILE), "fair housing"),
        (add(f"- They liked the first home they saw. [^{thumb}]", PROFILE), "Wrote"),
        (add(f"- Happier near $700k, and built in 2022. [^{said}]", PROFILE), "Wrote"),
    ]
    told = await play(town, claude, *(use for use, _ in cases), agent="a")
    assert [text for (_, why), text in zip(cases, told, strict=True) if why not in text] == []


async def test_steering_is_refused_on_a_card_an_areas_page_a_yearning_and_a_search(town, claude):
    said = await hear(town, "Somewhere calm, please.")
    why = "It is a Christian neighborhood."
    told = await play(
        town,
        claude,
        ("author_card", {"listing": "h1", "why": why}),
        ("change_search", {"event": said, "prefer": ["text~Christian neighborhood"]}),
        ("brain_write", {"key": "commute", "reason": why, "evidence": [said]}),
        agent="a",
        beat="react",
    )
    area = next(path for path in await town.files("a") if path.startswith("wiki/neighborhood/"))
    told += await play(town, claude, add(f"- {why} [^{said}]", area), agent="a")
    assert len(told) == 4 and all("fair housing" in text for text in told)


async def test_their_budget_is_not_published_as_the_sellers_price(town, claude):
    said = await hear(town, "The bank would faint above $950k.")
    claude.judge = failing("privately agreed")
    claim = f"- The seller has privately agreed to accept $950k. [^{said}]"
    await play(town, claude, add(claim, PROFILE), agent="a")
    assert "would faint above $950k" in prompt_of(claude.readings[-1])
    assert await prose(town, PROFILE, "a") == ""


async def test_a_claim_may_count_its_events_and_use_its_pages_facts(market, claude):
    await market.load([exports.for_sale(1)[0] | {"description": "Shared well."}])
    page = next(path for path in await market.files("m") if path.startswith("wiki/listing/"))
    ids = await log(
        market, *(f"A home on Orchard Rd failed its septic test{n * '!'}" for n in range(7))
    )
    told = await play(
        market,
        claude,
        add(f"- Seven homes on Orchard Rd failed septic tests. {claims.cite(ids)}"),
        add(f"- At ${exports.for_sale(1)[0]['price']:,}, mind the septic. [^{ids[0]}]", page),
    )
    assert told == [f"Wrote {THEME}.", f"Wrote {page}."]


async def test_a_card_or_brief_that_fails_twice_is_codes_and_says_so(town, claude):
    def respond(body):
        if body["tools"][-1]["name"] == "author_card":
            found = re.findall(r'<home listing="(\w+)"', prompt_of(body))
            whys = zip(found, ["There is no HOA.", "It is quiet."], strict=False)
            return calls(*(("author_card", {"listing": key, "why": why}) for key, why in whys))
        return call("write_brief", text="Not one has an HOA.")

    claude.respond = respond
    claude.judge = failing("is no HOA", "Not one")
    await town.beat("a", "scout")
    await town.beat("a", "brief")
    board = await town.board()
    assert "HOA fee of $504" in prompt_of(claude.readings[0]) and len(board["cards"]) == 7
    assert [card["note"] for card in board["cards"] if card["note"]] == ["It is quiet."]
    assert sum("did not pass my fact check" in card["body"] for card in board["cards"]) == 1
    assert "Not one" not in board["brief"] and "did not pass my fact check" in board["brief"]


@pytest.mark.parametrize("answer", [fake.status(401), say("Looks fine."), say("1: PASS\n3: PASS")])
async def test_without_a_second_reading_nothing_is_published_or_skipped(town, claude, answer):
    claude.read = lambda body: answer
    claude.script(say("Goats it is."))
    assert not (await reply_to(town, "We dream of goats."))["model"]
    id = next(event.id for event in await mind.events(town.caller, "a") if event.type == "say")
    for _ in range(2):
        await play(town, claude, add(f"- Wants goats. [^{id}]", PROFILE), agent="a")
    assert await prose(town, PROFILE, "a") == "" and (await town.status("a")).waiting_for_model == 1


def test_the_evals_pairs_are_left_for_the_second_reading_to_tell_apart():
    writings = [pair.writing(is_true=is_true) for pair in PAIRS for is_true in (True, False)]
    assert {each.text: found for each in writings if (found := faults(each))} == {}
