"""Staying current, and staying usable when a brain does not answer."""

import asyncio

from agents.fleet.actions import mind
from agents.fleet.fleet import Fleet
from brain.db.protocol import DatabaseError
from console.tui import feed
from tests.console.tui.driver import SMALL
from tests.fakes import exports
from tests.harness import until


async def test_an_update_moves_neither_cursor_nor_scroll_nor_focus(town, console):
    async with console(town.caller, SMALL) as c:
        await c.goto("paonia")
        await c.type("2}}}", "pagedown", "pagedown", "enter")
        await c.type("jj")
        pages = c.view.pages
        sheet = c.view.sheet

        def place():
            return pages.current.path, pages.cursor - pages.top, sheet.top, c.main.focused

        before = place()
        count = len(pages.items)
        assert pages.top and sheet.top == 2
        await town.load(
            [home | {"id": f"a{n}"} for n, home in enumerate(exports.for_sale(9, seed=5))], "paonia"
        )
        await town.advisor("abbot", "paonia")
        await until(lambda: len(pages.items) >= count + 9 and len(c.live.agents) == 4)
        await c.settle()
        assert place() == before and c.live.status.name == "paonia"


async def test_a_change_shows_without_a_key(town, console):
    async with console(town.caller) as c:
        await c.goto("chen")
        await mind.set_yearning(town.caller, "chen", "timeline", confidence=0.93)
        await c.shows("0.93")


async def test_a_slow_brain_is_stale_and_the_keys_still_work(town, console, monkeypatch):
    gate = asyncio.Event()
    real = mind.yearnings

    async def slow(caller, agent):
        await gate.wait()
        return await real(caller, agent)

    async with console(town.caller) as c:
        await c.goto("chen")
        monkeypatch.setattr(feed, "SLOW_SECONDS", 0.2)
        monkeypatch.setattr(mind, "yearnings", slow)
        await mind.set_yearning(town.caller, "chen", "timeline", confidence=0.93)
        await c.shows("Stale: It is slow to answer")
        assert "budget-comfort" in c.text
        c.post("?")
        await c.shows("Dream now")
        c.post("escape")
        gate.set()
        await c.shows("0.93")
        await until(lambda: not c.notice)


async def test_a_missing_brain_says_why_on_every_tab_and_comes_back(town, console, monkeypatch):
    monkeypatch.setattr(feed, "RETRY_SECONDS", 0.3)
    (path,) = (town.fleet.root / "brains").glob(f"{(await town.status('chen')).id}.db")
    path.rename(away := path.with_suffix(".away"))
    async with console(town.caller) as c:
        await c.goto("chen")
        for key in "5682341":
            await c.press(key)
            assert path.name in c.notice and "Loading…" not in c.text, key
        await c.press("K", "J")
        assert "Last dream ·" not in c.text and "wove" not in c.text.lower()
        away.rename(path)
        await c.shows("budget-comfort")
        await until(lambda: not c.notice)


async def test_a_buyer_is_not_told_the_servers_paths(buyer, console, monkeypatch):
    async def broken(*_):
        raise DatabaseError("/srv/brains/secret.db is locked")

    async with console(buyer) as c:
        monkeypatch.setattr(Fleet, "board", broken)
        await c.press("+", "z")
        c.sees("stale", "Stale: Your board cannot be reached")
        assert "did not reach your advisor" in c.said and "/srv" not in c.said + c.text


async def test_every_view_of_a_newborn_market_says_what_to_do_next(world, console):
    await world.market(sold=0, for_sale=0)
    async with console(world.caller) as c:
        for keys, words in (
            ("1", "Press d to dream now"),
            ("4", "It has not dreamed yet. d dreams now."),
            ("5", "0 homes on the market"),
            ("7", "I imports a file"),
            ("v", "No homes yet"),
            ("8vv", "No model has run"),
        ):
            await c.type(keys)
            assert words in c.text and "Loading…" not in c.text and not c.notice


async def test_without_color_the_focus_and_the_cursor_still_show(town, console, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with console(town.caller, SMALL) as c:
        await c.goto("paonia")
        await c.press("2")
        colors = {
            part.style.color.get_truecolor()
            for strip in c.strips
            for part in strip
            if part.style and part.style.color
        }
        assert all(red == green == blue for red, green, blue in colors)
        assert "┏━ Pages" in c.text and "┃▌Index" in c.text
        await c.press("tab", "f")
        assert "┏━ index.md" in c.text and "Pages" not in c.text
        await c.press("escape")
        assert "╭─ Pages" in c.text
