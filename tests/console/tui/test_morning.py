"""An operator's morning: the first screen, and fixing things without leaving the console."""

from dataclasses import replace

import pytest

from agents.fleet import addresses
from agents.fleet.actions import access, mind, notifications, runs, views
from agents.market import actions as market
from console import logs
from console.tui import evidence
from tests.agents.fleet.conftest import home, toys  # noqa: F401
from tests.console.tui.driver import SMALL
from tests.fakes.web import serve


@pytest.fixture
def web():
    with serve() as web:
        yield web


async def test_a_corrupt_brain_is_noticed_before_any_run_fails(town, console):
    path = town.fleet.root / "brains" / f"{(await town.status('chen')).id}.db"
    sound = path.read_bytes()
    path.write_bytes(bytes(len(sound)))
    async with console(town.caller, SMALL) as c:
        c.sees("corrupt", "1 needs attention", "✕ chen", "Its brain cannot be read")
        path.write_bytes(sound)
        assert (await town.status("chen")).healthy


async def test_a_broken_brain_and_a_waiting_message_are_seen_and_fixed_from_afar(town, console):
    town.configure('[backup]\nfolder = "saved"')
    await town.send("rivera", "say", text="Can you call me?")
    await town.beat("rivera", "react")
    chen = await town.status("chen")
    async with console(replace(town.caller, remote=True), SMALL) as c:
        await c.type(":backups", "enter", "a")
        assert "Saved 3 agents" in c.said
        (town.fleet.root / "brains" / f"{chen.id}.db").unlink()
        c.live.refresh()
        await c.settle()
        await c.press("0")
        lines = c.text.split("\n")
        c.sees("morning", "2 need attention", "backup just now")
        assert "✕ chen" in lines[3] and "missing" in lines[3] and "“Can you call me?”" in lines[4]
        assert [status.name for status in c.view.table.shown] == ["chen", "rivera", "paonia"]
        learned = (await mind.dreams(town.caller, "rivera"))[0].learned[0]
        assert learned[:20] in c.text and learned in c.view.lessons.plain

        await c.type("", "enter", "enter", *"chen", "enter")
        assert not (await town.status("chen")).problems
        await c.type("cAt noon.", "enter")
        last = (await town.board("rivera"))["messages"][-1]
        assert (last["from"], last["text"]) == ("operator", "At noon.")
        assert "Can you call me?" in c.text and "Brought " in c.view.sheet.plain
        await c.press("0")
        assert "nothing needs attention" in c.text


async def test_a_fleet_that_is_lost_under_the_console_is_repaired_from_it(town, console):
    async with console(town.caller, SMALL) as c:
        (town.fleet.root / "fleet.db").unlink()
        await c.type(":repair", "enter", "enter")
        assert "The fleet was made anew" in c.said and (await town.status("chen")).healthy


async def test_among_many_agents_the_line_under_the_cursor_is_spelled_out(town, console):
    await town.send("rivera", "say", text="Can you call me?")
    await town.beat("rivera", "react")
    await town.advisor("diaz", "paonia")
    async with console(town.caller, SMALL) as c:
        assert "Can you call me?" in c.view.lessons.plain
        await c.press("tab", "g")
        learned = (await mind.dreams(town.caller, "rivera"))[0].learned[0]
        assert "What rivera learned" in c.text and learned in c.view.lessons.plain


async def test_the_demo_shows_a_link_to_a_households_pages(world, console):
    await world.market(sold=0, for_sale=3)
    await world.advisor("sim-restorers")
    await world.fleet.simulate(world.fleet.clock.now())
    async with addresses.announced(world.fleet, "127.0.0.1", 9), console(world.caller) as c:
        c.sees("demo", "SIMULATED", "Ana of sim-restorers", "http://127.0.0.1:9/join/")


async def test_an_import_is_undone_and_an_invitation_made_and_revoked(town, console):
    async with console(replace(town.caller, remote=True), SMALL) as c:
        await c.type(":imports", "enter", "u", "enter")
        assert [entry.undone for entry in await market.imports(town.caller, "paonia")] == [
            True,
            False,
        ]
        await c.press("u")
        assert "is undone" in c.said
        await c.type(":access", "enter", *"@Ana", "tab", "ctrl+u", *"ri", "tab", "enter")
        c.sees("invitation", "For Ana, of rivera", "█ ▄▄▄▄▄ █")
        await c.press("o")
        assert "/join/" in c.app.clipboard
        await c.press("escape", "X", "enter")
        assert not await access.credentials(town.caller, "token") and "Revoked" in c.said


async def test_searching_every_agent(town, console):
    async with console(town.caller) as c:
        await c.type("Fgoats", "enter")
        said = next(found for found in c.view.hits.shown if found.event)
        assert c.live.agents[said.agent].name == "rivera" and "Room for goats" in said.passage
        await c.press("G", "enter")
        assert c.live.status.name == "rivera" and "goats" in c.view.page.content
        await c.press("escape")
        assert c.view.TITLE == "Search" and c.view.hits.shown


async def test_the_palette_reaches_everything_in_a_days_work(town, console):
    async with console(town.caller) as c:
        await c.goto("chen")
        await c.press(":")
        found = " ".join(f"{one.name} {one.about}" for one in c.dialog.rows.shown).lower()
        for word in ("source", "schedule", "backup", "token", "log", "doctor", "all agents"):
            assert word in found
        await c.type("all agents", "enter")
        assert c.tab == "all_agents"


async def test_live_leaves_out_runs_that_did_nothing(town, console):
    await town.beat("paonia", "drain")
    idle = await town.beat("paonia", "drain")
    async with console(town.caller) as c:
        assert c.view.lately.shown and idle.key not in [run.key for run in c.view.lately.shown]
        await c.goto("paonia")
        listed = [run.beat for _, run in c.view.log_rows.shown]
        assert not any(" 0 " in evidence.news(run) for _, run in c.view.log_rows.shown)
        assert idle.key not in dict(c.view.log_rows.shown) and "dream" in listed


async def test_a_third_kind_is_added_and_read_like_any_other(toys, console):  # noqa: F811
    await toys.add("first")
    async with console(toys.caller) as c:
        await c.type(":add", "enter", *"toy", "enter", *"Red Top", "tab", *"red")
        assert "as red-top" in c.text
        await c.press("enter")
        assert c.live.status.agent == "toy/red-top" and "I am red." in c.text
        await c.type("bchore", "enter", "7")
        assert (await runs.runs(toys.caller, "red-top"))[0].beat == "chore"
        assert "A toy has no Market tab" in c.said
        for key in "12346890":
            await c.press(key)
            assert c.view.loaded and not c.notice


async def test_alerts_the_doctor_the_log_and_settings_work_from_afar(town, console, web):
    web.on("/alerts", {})
    (town.fleet.root / logs.FILE).write_text(
        '{"at": "2026-06-03T10:00:00Z", "level": "error", "message": "run failed", "beat": "scout"}\n'
    )
    async with console(replace(town.caller, remote=True), SMALL) as c:
        url = web.url.replace("http", "json") + "/alerts"
        await c.type(":notifications", "enter", "a", *url, "enter")
        await c.press("t")
        assert (
            web.asked("/alerts") and "took the test message" in c.said and "/alerts" not in c.text
        )
        await c.press("X", "enter")
        assert not await notifications.notify_list(town.caller)
        await c.type("vt")
        c.sees("doctor", "✓ fleet")
        await c.press("v")
        c.sees("log", "run failed", "beat=scout")
        await c.type(":paonia", "enter", *":settings", "enter")
        await c.type("", "down", *"81428, 81419", "enter")
        assert (await views.settings(town.caller, "paonia"))["zips"] == ["81428", "81419"]


async def test_a_bad_config_is_one_line_and_every_attempt_and_outcome_shows(toys, console):  # noqa: F811
    await toys.add("top")
    await toys.add("yoyo")
    toys.errors["top", "chore"] = OSError("the string broke")
    (failed,) = await runs.run_beat(toys.caller, "top", "chore")
    (toys.fleet.root / "config.toml").write_text("[nonsense]")
    async with console(toys.caller) as c:
        assert [need.name for need in c.view.needs.shown] == ["service", "top"]
        assert "● " in next(line for line in c.text.split("\n") if "yoyo" in line).replace("▌", "")
        toys.errors.clear()
        await c.type("j", "enter", "enter", "R")
        await c.settle()
        assert c.view.table.current.outcome == "ok" and c.view.table.current.run == failed.run
        c.sees("attempts", "Attempt 1", "the string broke", "1×")
        await c.press("V")
        c.sees("audit", "start beat chore", "retry")
