"""Every tab and dialog, as it looks. After a change that was meant, run these with --snapshot-update."""

import pytest

from tests.console.tui.driver import SMALL, WIDE


async def test_every_tab(town, console):
    async with console(town.caller) as c:
        c.picture("all-agents", "3 of 3 dreamt", "Nothing is wrong")
        await c.press("j")
        c.picture("overview", "market/paonia", "✓ prune & index", "price-drivers")
        await c.press("2")
        c.picture("wiki", "NEIGHBORHOOD · 3", "index.md")
        await c.type("/drives price")
        c.picture("wiki-search", "wiki/theme/price-drivers.md")
        await c.press("escape", "3")
        c.picture("yearnings", "Why it moved", "0.20 → ")
        await c.press("5")
        c.picture("board-public", "Homes · 30")
        await c.press("7")
        c.picture("market-prices", "Median price by month", "For sale      30")
        await c.press("v")
        assert c.tab.chart.home and c.tab.chart.comps
        c.picture("market-homes", "30 for sale, 80 sold", "◆ home")
        await c.press("enter")
        c.picture("comps", "Adjusted")
        await c.press("escape", "v")
        c.picture("market-sources", "zillow", "Nothing is waiting")
        await c.goto("rivera")
        await c.press("4")
        c.picture("dreams", "Pages woven", "1.5 s")
        await c.press("tab", "j")
        c.picture("dreams-diff", "│ + ")
        await c.press("5")
        c.picture("board", "https://homes.example/", "A question for you")
        await c.press("v")
        c.picture("board-chat", "Room for goats.")
        await c.press("v")
        c.picture("board-summary", "What I'm learning about you", "$450,000")
        await c.press("6")
        c.picture("skills", "Playbook", "scout")
        await c.press("8")
        c.picture("activity-runs", "Started by tester")
        await c.press("v")
        c.picture("activity-events", "Thumbs up")
        await c.press("v")
        c.picture("activity-transcript", "Transcript")
        await c.press("v")
        c.picture("activity-audit", "start beat advisor/rivera")


DIALOGS = [
    ("help", "?", "Dream now"),
    ("palette", ":", "Nothing is running."),
    ("beat", "b", "scout"),
    ("undo", "u", "Reason"),
    ("reboot", "r", "Nothing is forgotten"),
    ("wipe", "w", "Type rivera to go ahead"),
    ("ask", "Q", "Question"),
    ("add-market", "M", "ZIP codes"),
    ("add-advisor", "A", "Least bedrooms"),
    ("import", "I", "Redfin"),
    ("edit", "2je", "ctrl+s save"),
    ("history", "H", "History of IDENTITY.md"),
    ("lint", "L", "problem"),
    ("add-yearning", "3a", "standing question"),
    ("reword", "e", "Reword budget-comfort"),
    ("answer", "5a", "Pick one"),
    ("limits", "L", "lifts a limit"),
    ("why", "y", "chance of a thumbs-up"),
]


async def test_every_dialog(town, console):
    async with console(town.caller) as c:
        await c.goto("rivera")
        for name, keys, words in DIALOGS:
            await c.type(keys)
            c.picture(name, words)
            await c.press("escape")
            assert not c.dialog, name
        await c.type("6:promote", "enter")
        c.picture("promote", "Newborns")
        await c.type("", "escape", *":remove", "enter")
        c.picture("remove", "for good")


@pytest.mark.parametrize(
    ("name", "size", "theme"), [("small", SMALL, "dark"), ("light", WIDE, "light")]
)
async def test_main_screens(town, console, name, size, theme):
    town.configure(f'[console]\ntheme = "{theme}"')
    async with console(town.caller, size) as c:
        assert c.app.current_theme.dark == (theme == "dark")
        c.picture(f"{name}-all-agents", "3 of 3 dreamt", "8 Activity", "? help")
        await c.goto("rivera")
        for key, tab, words in (
            ("1", "overview", "budget-comfort"),
            ("2", "wiki", "index.md"),
            ("3", "yearnings", "Why it moved"),
            ("4", "dreams", "Summary"),
            ("5", "board", "https://homes.example/"),
            ("7", "market", "Sales by month"),
            ("A", "add-advisor", "In their words"),
        ):
            await c.press(key)
            c.picture(f"{name}-{tab}", words)


async def test_a_buyers_board(buyer, console):
    async with console(buyer, SMALL) as c:
        assert "paonia" not in c.text and "chen" not in c.text and "Wiki" not in c.text
        c.picture("buyer", "Your home search", "+ like")


async def test_a_newcomers_screen(world, console):
    async with console(world.caller) as c:
        c.picture("welcome", "Watch the demo")
        await c.press("j", "enter")
        c.picture("first-form", "File", "Advisor")
