"""What a buyer, a viewer and an operator from afar can do, and what they cannot."""

import webbrowser
from dataclasses import replace

import pytest
from textual.app import App

from agents.fleet.action import Role
from agents.fleet.actions import runs
from console.tui.commands import GROUPS, TABS, on
from tests.harness import until


async def signals(town, after=0):
    sql = "SELECT id, type, subject, text FROM events WHERE origin = 'buyer' AND id > ? ORDER BY id"
    return await town.sql("rivera", sql, (after,))


async def test_a_buyer_does_their_whole_search(town, buyer, console):
    last = (await signals(town))[-1]["id"]
    async with console(buyer) as c:
        card = c.tab.rows.current
        await c.press("enter", "escape", "enter", "+", "s", "z")
        assert "▲ liked ★ saved ◇ digging" in c.text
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
        assert {event["subject"] for event in sent[:4]} == {card["listing"]} and card["choices"][
            1
        ] in sent[4]["text"]
        await town.beat("paonia", "drain")
        await c.press("k", "o")
        assert "In depth" in c.tab.card.plain and c.app.clipboard == card["url"]
        await c.type("L300k", "enter")
        assert "$300,000" in c.tab.read.plain


async def test_an_operators_looking_is_no_view(town, console):
    before = await signals(town)
    async with console(town.caller) as c:
        await c.goto("rivera")
        await c.press("5", "enter")
        assert c.deck.focused is c.tab.card and await signals(town) == before


async def test_a_buyer_has_their_board_and_nothing_else(town, buyer, console):
    before = await runs.audit(town.caller)
    async with console(buyer) as c:
        for command in on("board"):
            if not command.buyer and command.keys:
                c.post(command.keys.split()[0])
        await c.settle()
        await c.deck.navigation.go("page:index.md")
        assert c.tab.NAME == "board" and not c.dialog and not c.deck.live.agents
        await c.press(":")
        assert {choice.value for choice in c.dialog.rows.shown} <= {
            f"do:{k.name}" for k in on("board") if k.buyer
        }
    assert await runs.audit(town.caller) == before


async def test_a_viewer_sees_every_tab_and_is_told_why_not(town, console):
    before = await runs.audit(town.caller)
    async with console(replace(town.caller, role=Role.VIEWER, remote=True)) as c:
        await c.goto("rivera")
        assert "read-only" in c.text and "w wipe" not in c.text
        for number, tab in enumerate(TABS, 1):
            await c.type(str(number), *(k.keys.split()[0] for k in on(tab) if k.action and k.keys))
            assert tab == c.tab.NAME and c.tab.loaded and not c.dialog and not c.deck.notice
        assert set(c.said.split("\n")) == {"A viewer changes nothing. That needs an operator."}
    assert await runs.audit(town.caller) == before


async def test_every_command_names_a_real_action_and_offers_a_buyer_only_their_own(buyer):
    for command in (command for group in GROUPS.values() for command in group):
        assert (command.refusal(buyer) is None) == command.buyer
        assert bool(command.refusal(replace(buyer, role=Role.VIEWER))) == bool(command.action)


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
