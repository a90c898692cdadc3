"""What a buyer, a viewer and an operator from afar can do, and what they cannot."""

import webbrowser
from dataclasses import replace

import pytest
from textual.app import App

from agents.fleet.action import Role
from agents.fleet.actions import runs
from console.tui.commands import Command, Group, commands_on
from console.tui.tabs import AGENT_TABS, Tab
from tests.harness import until


async def signals(town, after=0):
    sql = "SELECT id, type, subject, text FROM events WHERE origin = 'buyer' AND id > ? ORDER BY id"
    return await town.sql("rivera", sql, (after,))


async def test_a_buyer_does_their_whole_search(town, buyer, console):
    last = (await signals(town))[-1]["id"]
    async with console(buyer) as c:
        card = c.view.rows.current
        await c.press("enter", "escape", "enter", "+", "s", "z")
        assert "▲ liked ★ to view ◇ digging" in c.text
        await c.type("a", "down", "enter")
        await c.type("cIs it quiet? [b]", "enter")
        assert "Is it quiet? [b]" in c.text
        await c.press("escape", "j", "-")
        sent = await signals(town, last)
        assert [event["type"] for event in sent] == [
            "view",
            "up",
            "save",
            "zero",
            "answer",
            "say",
            "down",
        ]
        assert {event["subject"] for event in sent[:4]} == {card.listing} and card.choices[
            1
        ] in sent[4]["text"]
        await town.beat("paonia", "drain")
        await c.press("k", "o")
        assert "What to offer" in c.view.sheet.plain and c.app.clipboard == card.url


async def test_an_operators_looking_is_no_view(town, console):
    before = await signals(town)
    async with console(town.caller) as c:
        await c.goto("rivera")
        await c.press("5", "enter")
        assert c.main.focused is c.view.sheet and await signals(town) == before


async def test_a_buyer_has_their_board_and_nothing_else(town, buyer, console):
    before = await runs.audit(town.caller)
    async with console(buyer) as c:
        for command in commands_on(Group.BOARD):
            if not command.spec.rule.buyer:
                c.post(*command.spec.keys.split()[:1])
        await c.settle()
        await c.main.go("page:index.md")
        assert c.tab == "board" and not c.dialog and not c.live.agents
        await c.press(":")
        own = {command.target for command in Command if command.spec.rule.buyer}
        assert all(one.value in own or one.value[:5] == "view:" for one in c.dialog.rows.shown)
    assert await runs.audit(town.caller) == before


async def test_a_viewer_sees_every_tab_and_is_told_why_not(town, console):
    before = await runs.audit(town.caller)
    async with console(replace(town.caller, role=Role.VIEWER, remote=True)) as c:
        await c.goto("rivera")
        assert "read-only" in c.text and "w wipe" not in c.text
        for number, tab in enumerate([*AGENT_TABS, Tab.ADMIN], 1):
            await c.press(str(number))
            specs = [command.spec for command in commands_on(c.view.GROUP)]
            changing = [spec.keys[:1] for spec in specs if spec.rule.role is Role.OPERATOR]
            await c.type("".join(changing))
            assert c.main.stage.tab is tab and c.view.loaded and not c.dialog and not c.notice
        await c.type(":access", "enter")
        assert set(c.said.split("\n")) == {"A viewer changes nothing. That needs an operator."}
    assert await runs.audit(town.caller) == before


async def test_from_afar_there_is_no_route_to_the_server(town, console, monkeypatch):
    monkeypatch.setattr(webbrowser, "open", lambda url: pytest.fail("a browser was started"))
    monkeypatch.setattr(App, "save_screenshot", lambda *_, **__: pytest.fail("a file was written"))
    monkeypatch.setattr(App, "deliver_screenshot", App.save_screenshot)
    async with console(replace(town.caller, remote=True)) as c:
        await c.goto("rivera")
        await c.press("I")
        assert not c.dialog and "server's files" in c.said
        await c.press("5")
        await c.click("https://homes.example/")
        c.app.open_url("https://homes.example/")
        await c.app.run_action("screenshot")
        await c.press("ctrl+p")
        assert "screenshot" not in c.text.lower()


async def test_from_afar_a_newcomer_is_offered_no_demo_and_no_file(world, console):
    async with console(replace(world.caller, remote=True)) as c:
        assert "demo" not in c.text
        await c.press("enter")
        assert "market" in c.dialog.inputs and "file" not in c.dialog.inputs


@pytest.mark.parametrize("remote", [True, False])
async def test_a_crash_prints_no_locals_and_from_afar_nothing(world, console, capfd, remote):
    def fail():
        hidden = "sk-" + "secret"
        raise ZeroDivisionError(len(hidden))

    with pytest.raises(ZeroDivisionError):
        async with console(replace(world.caller, remote=remote)) as c:
            c.app.call_later(fail)
            await until(lambda: c.app.failure)
    printed = "".join(capfd.readouterr())
    assert "sk-secret" not in printed and ("ZeroDivisionError" in printed) != remote
