"""Every view and dialog shows what it is for, at each size and in each theme."""

import pytest
from rich.color import Color, ColorSystem

from console.tui import themes
from tests.console.tui.driver import SMALL, WIDE

TOUR = [
    ("all-agents", "", "LEARNED LAST NIGHT", "nothing needs attention"),
    ("overview", ["enter"], "Last dream", "price-drivers"),
    ("wiki", "2", "NEIGHBORHOOD · 3", "index.md"),
    ("yearnings", "3", "Why it moved"),
    ("published", "5", "The read"),
    ("prices", "7", "For sale  30", "sold in the 90 days to"),
    ("homes", "v", "30 for sale, 80 sold", "PRICE", "•for sale", "Hilltop"),
    ("sources", "v", "zillow"),
    ("imports", "v", "file0.csv"),
    ("dreams", "JJ4", "What it learned", "All changes", "+ "),
    ("cards", "5", "https://homes.example/", "a month"),
    ("browse", "v", "meet the musts", "MONTHLY"),
    ("shortlist", "v", "To view"),
    ("timeline", "v", "Timeline"),
    ("summary", "v", "Budget up to $450,000"),
    ("skills", "6", "Playbook", "scout"),
    ("runs", "8", "Started by tester"),
    ("events", "v", "TYPE"),
    ("audit", "vv", "start beat"),
    ("admin", "9", "paonia", "zillow"),
]
DIALOGS = [
    ("palette", ":", "Type to narrow"),
    ("beat", "b", "scout"),
    ("undo", "u", "Reason"),
    ("wipe", "w", "Type rivera to go ahead"),
    ("add-advisor", "A", "Fewest bedrooms"),
    ("import", "I", "Redfin"),
    ("edit", "2je", "ctrl+s save"),
    ("history", "H", "History of IDENTITY.md"),
    ("criteria", "5L", "450,000", "every must"),
    ("own-home", "H", "Address or link"),
    ("compare", "C", "Monthly cost"),
    ("why", "y", "Written by"),
]


@pytest.mark.parametrize(("size", "theme"), [(SMALL, "dark"), (WIDE, "light")])
async def test_every_view(town, console, size, theme):
    town.configure(f'[console]\ntheme = "{theme}"')
    async with console(town.caller, size) as c:
        assert c.app.current_theme.dark == (theme == "dark")
        for name, keys, *words in TOUR:
            await c.type("", *keys)
            c.sees(f"{theme}-{name}", "? help", "q quit", *words)


async def test_every_dialog_fits_a_small_screen(town, console):
    async with console(town.caller, SMALL) as c:
        await c.goto("rivera")
        for name, keys, *words in DIALOGS:
            await c.type(keys)
            c.sees(name, "esc", *words)
            await c.press("escape")
            assert not c.dialog, name


async def test_every_line_of_two_long_messages_shows(world, console):
    async with console(world.caller, SMALL, toasts=True) as c:
        c.state.tell("word " * 19 + "first-end", True)
        c.state.tell("word " * 19 + "second-end")
        await c.shows("second-end")
        assert "first-end" in c.text


async def test_a_dream_takes_one_pane_when_the_screen_shrinks(town, console):
    async with console(town.caller) as c:
        await c.goto("rivera")
        await c.press("4")
        assert c.view.learned.display and "✦" not in c.view.sheet.plain
        await c.pilot.resize_terminal(*SMALL)
        await c.settle()
        assert not c.view.learned.display and "✦" in c.view.sheet.plain


async def test_a_buyers_board(buyer, console):
    async with console(buyer, SMALL) as c:
        assert "paonia" not in c.text and "chen" not in c.text and "Wiki" not in c.text
        c.sees("buyer", "Your home search", "+ like", "q quit")
        await c.press("V")
        assert "budget-comfort" not in c.text and "fixer-appetite" not in c.text


async def test_a_newcomers_screen(world, console, snapshot):
    async with console(world.caller, SMALL) as c:
        c.sees("welcome", "Watch the demo")
        assert c.text == snapshot


@pytest.mark.parametrize("colors", [themes.DARK, themes.LIGHT])
def test_a_theme_looks_the_same_in_256_colors(colors):
    for name, value in colors.items():
        exact = Color.parse(value).get_truecolor()
        nearest = Color.parse(value).downgrade(ColorSystem.EIGHT_BIT).get_truecolor()
        assert max(abs(a - b) for a, b in zip(exact, nearest, strict=True)) <= 10, name
        if name in ("background", "surface", "resting", "cursor"):
            assert len(set(nearest)) == 1, name
