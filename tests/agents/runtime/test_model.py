"""The tool loop, its cursor and its budget, through the real SDK."""

import asyncio
import json
import re
import socket
import threading

import pytest

from agents.clock import Clock
from agents.fleet import spend
from agents.fleet.action import Caller
from agents.fleet.actions import lifecycle, mind, runs, wiki
from agents.kinds import open_fleet
from agents.runtime import conversation
from console.cli.fleet import status_result
from tests.fakes import claude as fake
from tests.fakes import exports
from tests.fakes.claude import call, calls, held, results, say
from tests.fakes.nights import THEME, add, last_dream, log, night, play, prompt_of, prose, shown
from tests.harness import until


@pytest.fixture
async def market(world, monkeypatch):
    monkeypatch.setattr(conversation, "BACKOFF_SECONDS", 0)
    await world.market(sold=0, for_sale=0)
    return world


async def test_a_failed_model_keeps_its_cursor_and_the_code_half_lands(market, claude):
    market.configure("[model]\nretries = 0")
    await market.load([home | {"description": "Shared well."} for home in exports.for_sale(2)])
    failures = [
        (fake.status(401), "401"),
        (fake.status(404), "model.name"),
        (fake.status(429), "rate limit"),
        (fake.status(529), "overloaded"),
        (fake.error_midstream(), "overloaded"),
        (fake.cut_short(), "broke off"),
    ]
    for reply, why in failures:
        claude.script(calls(add("- The well is shared. [^2]")), reply)
        await market.beat("m", "dream")
        status = await market.status("m")
        assert (status.unread, status.waiting_for_model, await prose(market)) == (0, 2, "")
        assert why in status.problems[0] and why in (await last_dream(market)).no_model
    assert await play(market, claude, add("- The well is shared. [^2]")) == [f"Wrote {THEME}."]
    assert {tuple(shown(request)) for request in claude.requests} == {(2, 4)}
    status = await market.status("m")
    assert (status.waiting_for_model, status.problems) == (0, [])


async def test_a_bad_key_or_address_is_never_blamed_on_an_event(market, claude, monkeypatch):
    market.configure("[model]\nretries = 0")
    await log(market, "A story.")
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        for name, value, why in [
            ("ANTHROPIC_API_KEY", "wrong", "401"),
            ("ANTHROPIC_API_KEY", "“dummy-key”", "paste it again"),
            ("ANTHROPIC_BASE_URL", "http://127.0.0.1:port", "ANTHROPIC_BASE_URL"),
            (
                "ANTHROPIC_BASE_URL",
                f"http://127.0.0.1:{unheard.getsockname()[1]}",
                "could not be reached",
            ),
        ]:
            with monkeypatch.context() as patch:
                patch.setenv(name, value)
                await market.beat("m", "dream")
            status = await market.status("m")
            assert (
                status.waiting_for_model == 1
                and len(status.problems) == 1
                and why in status.problems[0]
            )


async def test_without_a_key_nothing_is_marked_as_read_by_the_model(market):
    await log(market, "A story.")
    assert "ANTHROPIC_API_KEY is not set" in (await market.beat("m", "dream")).summary
    status = await market.status("m")
    assert (status.unread, status.waiting_for_model, status.problems) == (0, 1, [])


async def test_status_speaks_of_no_backlog_where_there_is_no_model(market):
    await log(market, "A story.")
    for beat in ("metrics", "dream"):
        await market.beat("m", beat)
        status = await market.status("m")
        shown_to_them = str(status_result([status], market.fleet.clock.now()).text())
        assert status.waiting_for_model == 1 and "still to read" not in shown_to_them


async def test_passing_faults_are_retried_and_a_half_streamed_call_is_not_run(market, claude):
    (id,) = await log(market, "The bridge closes.")
    half = fake.cut_short(calls(add(f"- Never finished, and so never written. [^{id}]")))
    market.configure("[model]\nretries = 4")
    claude.script(fake.status(429, 0.001), fake.status(529, 0.001), half, fake.error_midstream())
    claude.script(
        fake.stop("pause_turn"), fake.thinking(calls(add(f"- The bridge closes. [^{id}]")))
    )
    await market.beat("m", "dream")
    assert await prose(market) == f"## Notes\n\n- The bridge closes. [^{id}]"
    assert not claude.refused and (await market.status("m")).no_model is None


async def test_a_corrected_error_and_a_night_without_edits_both_move_on(market, claude):
    (id,) = await log(market, "The bridge closes.")
    told = await play(
        market, claude, add("- The bridge closes."), add(f"- The bridge closes. [^{id}]")
    )
    assert [text[0] for text in told] == ["!", "W"]
    (later,) = await log(market, "Nothing much.")
    await market.beat("m", "dream")
    assert (
        shown(claude.requests[-1]) == [later] and (await market.status("m")).waiting_for_model == 0
    )


async def test_one_bad_event_cannot_hold_up_the_rest(market, claude):
    ids = await log(market, "First.", "Second.", "Poison.", "Fourth.")
    claude.respond = lambda body: (
        fake.stop("refusal") if "Poison" in prompt_of(body) else say("Done.")
    )
    for _ in range(2):
        await market.beat("m", "dream")
    assert [len(shown(request)) for request in claude.requests[:2]] == [4, 2]
    assert {
        id for request in claude.requests if ids[2] not in shown(request) for id in shown(request)
    } == {
        *ids[:2],
        ids[3],
    }
    status = await market.status("m")
    assert (
        status.waiting_for_model == 0 and f"event {ids[2]}, which was skipped" in status.problems[0]
    )


async def test_a_backlog_goes_in_passes_and_its_claims_carry_their_events_dates(market, claude):
    market.configure("[model]\nevents_per_pass = 2\npasses_per_dream = 2")
    ids = await log(market, *(f"Story {name}." for name in "abcde"), at="2026-03-04T10:00:00+00:00")
    told = await play(
        market, claude, add(f"- On 2026-06-01 it ran. [^{ids[0]}]"), add(f"- It ran. [^{ids[0]}]")
    )
    assert "2026-06-01 is not in your evidence" in told[0]
    assert f"[^{ids[0]}]: 2026-03-04 · story" in await market.page("m", THEME)
    assert [shown(request) for request in claude.requests[1:]] == [ids[:2], ids[2:4]]
    assert (await market.status("m")).waiting_for_model == 1


async def test_a_home_with_attention_is_read_ahead_of_the_backlog_and_only_once(market, claude):
    await market.load(
        [home | {"description": f"Well {home['id']}."} for home in exports.for_sale(7)]
    )
    await market.advisor()
    await market.send("a", "zero", "h6")
    await market.beat("a", "react")
    market.configure("[model]\nevents_per_pass = 2\npasses_per_dream = 2")
    claude.requests.clear()
    await market.beat("m", "dream")
    backlog = (await market.status("m")).waiting_for_model
    assert f"market/m: its model has {backlog} events still to read" in str(
        status_result([await market.status("m")], market.fleet.clock.now()).text()
    )
    market.configure("[model]\nevents_per_pass = 2")
    await market.beat("m", "dream")
    read = [
        re.findall(r"Well (h\d)", prompt_of(r).partition("Tonight's events")[2])
        for r in claude.requests
    ]
    assert read[0] == ["h6"] and sorted(home for homes in read for home in homes) == [
        f"h{n}" for n in range(1, 8)
    ]
    assert (await market.status("m")).waiting_for_model == 0


async def test_a_pass_shows_the_pages_with_prose_first_and_says_what_the_rest_hold(market, claude):
    homes = [home | {"description": "Shared well."} for home in exports.for_sale(12)]
    await market.load(homes)
    last = max(path for path in await market.files("m") if path.startswith("wiki/listing/"))
    await wiki.edit(market.caller, "m", last, await market.page("m", last) + "\nSeen it.\n")
    await market.beat("m", "dream")
    prompt = prompt_of(claude.requests[0])
    assert prompt.count('<page path="wiki/') == 10 and f'<page path="{last}">' in prompt
    assert "Their other pages have no prose yet" in prompt


async def test_a_second_dream_makes_no_model_call_and_no_edit(market, claude):
    await market.load([home | {"description": "Shared well."} for home in exports.for_sale(2)])
    await play(market, claude, add("- The well is shared. [^2]"))
    files = await market.files("m")
    requests = len(claude.requests)
    market.later(hours=1)
    assert "nothing new" in (await market.beat("m", "dream")).summary
    assert (await market.files("m"), len(claude.requests)) == (files, requests)


async def test_a_model_that_never_stops_is_cut_off_and_given_less_each_time(market, claude):
    market.configure("[model]\nmax_steps = 2")
    ids = await log(market, *(f"Story {n}." for n in range(16)))
    claude.respond = lambda body: calls(add(f"- A story. [^{ids[0]}]"))
    await market.beat("m", "dream")
    assert [len(shown(request)) for request in claude.requests] == [16, 16, 8, 8, 4, 4, 2, 2]
    assert await prose(market) == "" and "after 2 steps" in (await market.status("m")).problems[0]
    assert not [run for run in await runs.runs(market.caller, "m") if not run.ended]


async def test_the_deadline_skips_an_event_that_the_model_chews_on_but_not_one_lost_to_silence(
    market, claude
):
    await night(market, claude, ("brain_read", {}))  # so that no import eats into the deadline
    market.configure("[model]\ndeadline_seconds = 0.3")
    await log(market, "A story.")
    never = threading.Event()
    claude.respond = lambda body: held(say("Late."), never)
    for _ in range(2):
        await market.beat("m", "dream")
    status = await market.status("m")
    assert status.waiting_for_model == 1 and "model.deadline_seconds" in status.problems[0]
    claude.respond = lambda body: held(say("Late."), never) if results(body) else call("brain_read")

    async def is_skipped():
        await market.beat("m", "dream")
        return not (await market.status("m")).waiting_for_model

    await until(is_skipped)


async def test_a_transcript_cut_at_any_position_leaves_the_next_request_valid(world, claude):
    await world.market(sold=0, for_sale=0)
    await world.advisor()
    claude.respond = lambda body: (
        say("Hello.") if results(body) else fake.thinking(call("brain_read"))
    )
    await world.send("a", "say", text="Hello?")
    await world.beat("a", "react")
    turns = await world.sql("a", "SELECT * FROM sessions")
    assert [turn["role"] for turn in turns] == [
        "system",
        "user",
        "assistant",
        "tool",
        "assistant",
        "system",  # the second reading
        "user",
        "assistant",
        "heard",
        "said",
    ]
    claude.respond = lambda body: say("Hello again.")
    for cut in range(len(turns)):
        await world.sql("a", "DELETE FROM sessions")
        for turn in turns[:cut] if cut % 2 else turns[cut:]:
            await world.sql(
                "a", "INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?)", tuple(turn.values())
            )
        await world.send("a", "say", text="And now?")
        await world.beat("a", "react")
        assert len(claude.requests[-1]["messages"]) == 1
    assert not claude.refused and len(claude.requests) == 2 + len(turns)


async def test_the_prompt_is_frozen_and_cached_within_a_beat_and_skills_are_reread_between(
    market, claude
):
    await night(market, claude, ("brain_read", {}))
    first, second = claude.requests
    assert (first["system"], first["tools"]) == (second["system"], second["tools"])
    assert (
        first["system"][-1]["cache_control"]
        and second["messages"][-1]["content"][-1]["cache_control"]
    )
    assert json.dumps(second["messages"]).count("cache_control") == 1
    path = "skills/memory/SKILL.md"
    await wiki.edit(
        market.caller, "m", path, await market.page("m", path) + "\nAlways mention the ditch."
    )
    await night(market, claude, ("brain_read", {}))
    assert [
        "mention the ditch" in request["system"][0]["text"] for request in claude.requests[1:3]
    ] == [False, True]


@pytest.mark.parametrize(
    ("name", "priced"), [("claude-haiku-4-5", True), ("a-model-of-our-own", False)]
)
async def test_tokens_are_counted_and_dollars_shown_where_the_price_is_known(
    market, claude, name, priced
):
    market.configure(f'[model.beats]\ndream = "{name}"')
    await night(market, claude, ("brain_read", {}))
    status = await market.status("m")
    dream = await last_dream(market)
    assert (
        claude.requests[0]["model"] == name and status.tokens_today == dream.tokens == claude.tokens
    )
    assert status.dollars_today == dream.dollars
    # At $1 a million, with half of the input read from the cache at a tenth of that.
    assert (
        0.5 < status.dollars_today / claude.tokens * 1e6 < 0.9
        if priced
        else status.dollars_today is None
    )


async def test_spend_stays_under_the_cap_with_parallel_agents_and_a_restart(world, claude):
    world.configure("[budget]\nfleet_daily_tokens = 100000\nsure_share = 0")
    for name in "mno":
        await world.market(name, sold=0, for_sale=0)
        await log(world, "A story.", agent=name)
    await world.advisor()
    claude.respond = lambda body: (
        call("brain_read") if "Tonight" in prompt_of(body) else say("Here I am.")
    )
    await runs.run_beat(world.caller, "market/*", "dream")
    async with open_fleet(world.fleet.root, clock=Clock(world.fleet.clock.fixed)) as restarted:
        await runs.run_beat(Caller(restarted, "tester"), "market/*", "dream")
    (day,) = await spend.by_day(world.fleet)
    assert 30_000 < day.tokens == claude.tokens <= 70_000
    for name in "mno":
        status = await world.status(name)
        assert "fleet's daily token budget" in status.problems[0] and "70%" in status.problems[0]
        assert status.waiting_for_model == 1
    await world.send("a", "say", text="Are you there?")
    await world.beat("a", "react")
    assert (await world.board())["messages"][-1]["text"] == "Here I am."


async def test_an_agent_with_no_budget_makes_no_call(market, claude):
    market.configure("[budget]\nagent_daily_tokens = 0")
    await log(market, "A story.")
    await market.beat("m", "dream")
    assert (
        not claude.requests
        and "budget.agent_daily_tokens" in (await market.status("m")).problems[0]
    )


@pytest.mark.parametrize("stop", [lifecycle.wipe, lifecycle.reboot])
async def test_nothing_of_a_pass_lands_after_a_wipe_or_reboot_and_the_retry_reads_the_same_events(
    market, claude, stop
):
    (id,) = await log(market, "The bridge closes.")
    gate = threading.Event()
    claude.script(calls(add(f"- The bridge closes. [^{id}]")), held(say("Done."), gate))
    dreaming = asyncio.create_task(runs.run_beat(market.caller, "m", "dream"))
    await until(lambda: len(claude.requests) == 2)
    status = await market.status("m")
    assert (status.state, status.detail) == ("dreaming", "step 1: edit")
    woke = await stop(market.caller, "m")
    gate.set()
    assert (await dreaming)[0].outcome == "stopped"
    assert woke.startswith("I am market/m. My index reaches")
    assert "a market agent" in (await mind.events(market.caller, "m", None))[-1].text
    assert await prose(market) == "" and not await market.lint_errors("m")
    await market.beat("m", "dream")
    assert shown(claude.requests[-1]) == [id]


@pytest.mark.parametrize("phase", ["orient", "gather", "consolidate", "prune & index"])
async def test_a_dream_that_fails_in_any_phase_loses_no_event_and_files_none_twice(
    market, claude, monkeypatch, phase
):
    from agents.fleet import queue

    (id,) = await log(market, "The bridge closes.")
    claude.respond = lambda body: (
        say("Done.") if results(body) else calls(add(f"- The bridge closes. [^{id}]"))
    )
    progress = queue.progress

    async def fail(fleet, run, now, *rest):
        if now == phase:
            raise OSError("the disk is full")
        await progress(fleet, run, now, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(queue, "progress", fail)
        assert (await runs.run_beat(market.caller, "m", "dream"))[0].outcome == "failed"
    await market.beat("m", "dream")
    assert [shown(request) for request in claude.requests] == [[id], [id]]
    assert await prose(market) == f"## Notes\n\n- The bridge closes. [^{id}]"
