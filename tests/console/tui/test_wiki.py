"""Reading and editing pages, and following a belief back to its evidence."""

import re

import pytest

from agents.fleet.actions import wiki
from brain.history import Diff
from console.tui import diffs, layout, markdown
from console.tui.text import target_of

PROFILE = "wiki/profile/household.md"
NOTE = "wiki/theme/note.md"


def rendered(content, targets=None, width=40):
    return [
        line for block in markdown.render(content, targets) for line in layout.lines(block, width)
    ]


def test_a_page_shows_neither_its_front_matter_nor_its_marks():
    page = "---\ntype: x\n---\n# Title\n\n<!-- facts:a -->\n- one\n  - two\n<!-- /facts -->\n\n"
    page += "| a | b |\n|---|--:|\n| x | 10 |\n"
    lines = [line.plain.rstrip() for line in rendered(page)]
    assert lines == ["Title", "", "• one", "  • two", "", "a   b", "─  ──", "x  10"]


def test_links_citations_and_code():
    page = "[[a|A]] [[gone]] `[[a]]` \\[\\[a]] [^7] [bank](https://evil.example) [x](file:///etc/passwd)"
    (line,) = rendered(page, {"a": "wiki/a.md", "gone": None}, 200)
    assert [target for span in line.spans if (target := target_of(span.style))] == [
        "page:wiki/a.md",
        "event:7",
    ]
    assert line.plain.startswith(
        "A gone (no such page) [[a]] [[a]] [7] bank (https://evil.example)"
    )
    assert [span.style.link for span in line.spans if getattr(span.style, "link", None)] == [
        "https://evil.example"
    ]


def test_a_diff_reads_as_the_page_does_and_picks_out_what_changed():
    before = (
        "---\nstage: seed\n---\n# T\n\n## Prices\n\n- Up **4%** in [[a|Old Town]]. [^1]\n- Same.\n"
    )
    after = before.replace("seed", "grown").replace("4%", "6%") + "- A new claim. [^2]\n"
    change = Diff.between("wiki/t.md", before, after)
    lines = [line for block in diffs.blocks(change) for line in layout.lines(block, 80)]
    assert [line.plain for line in lines] == [
        "  Prices",
        "~ • Up 4%→6% in Old Town. [1]",
        "  ⋯",
        "+ • A new claim. [2]",
    ]
    ((claim, cited),) = diffs.new_claims(change)
    assert (claim.plain, cited) == ("A new claim.", [2])


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        ("1 liked of 1 home judged here.", "1 liked of 2 homes judged here.",
         ["~ 1 liked of 1 home → 2 homes judged here."]),
        ("They do not want a pool.", "They do want a pool.",
         ["- They do not want a pool.", "+ They do want a pool."]),
        ("No evidence yet.", "They said: soon.", ["- No evidence yet.", "+ They said: soon."]),
        ("The median is $5.", "First.\nThe median is $6.", ["+ First.", "~ The median is $5→$6."]),
        ("| Area | Days |\n|---|--:|\n| [[e|Elm]] | 3 |\n| Oak | 9 |",
         "| Area | Days |\n|---|--:|\n| Ash | 3 |\n| Oak | 8 |",
         ["- Elm: Days 3", "+ Ash: Days 3", "~ Oak: Days 9→8"]),
    ],
)  # fmt: skip
def test_a_diff_can_be_read_without_color(before, after, shown):
    blocks = diffs.blocks(Diff.between("wiki/t.md", before, after))
    assert [line.plain for block in blocks for line in layout.lines(block, 80)] == shown


async def test_links_are_followed_by_key_and_mouse_and_back_and_forward(town, console):
    async with console(town.caller) as c:
        await c.type("2")
        await c.press("n", "enter")
        assert c.view.page.path == c.view.pages.current.path == "IDENTITY.md"
        await c.press("escape")
        assert c.view.page.path == "index.md" and c.view.sheet.chosen == "page:IDENTITY.md"
        await c.press("]")
        assert c.view.page.path == "IDENTITY.md"
        await c.press("[")
        await c.click("price-drivers")
        assert c.view.page.path == "wiki/theme/price-drivers.md"
        await c.click("Hilltop  ")
        await c.click("3 Yearnings")
        assert c.tab == "yearnings"


async def test_a_search_typed_in_one_burst_runs_no_commands(town, console):
    async with console(town.caller) as c:
        await c.type("2/whatx", "backspace", *" drives", "enter")
        assert not c.dialog and c.view.query_text == "what drives"
        assert c.view.page.path == "wiki/theme/price-drivers.md"
        await c.press("escape")
        assert (
            c.main.focused is c.view.pages
            and c.view.pages.current.path == "wiki/theme/price-drivers.md"
        )


async def test_a_claim_leads_to_its_event_and_the_dream_that_wrote_it(town, console):
    async with console(town.caller) as c:
        await c.goto("rivera")
        await c.press("2")
        await c.main.go(f"page:{PROFILE}")
        await c.press("y")
        assert (
            "Budget up to $450,000" in c.dialog.sheet.plain
            and "answer · buyer" in c.dialog.sheet.plain
        )
        await c.press("escape", "3")
        await c.type("/0.40", "enter", "y")
        assert "answer · buyer" in c.dialog.sheet.plain
        await c.press("n", "n", "enter")
        assert c.tab == "dreams" and "0.20 → 0.40" in c.view.learned.plain
        await c.press("escape")
        assert c.tab == "yearnings"


async def test_a_card_leads_to_the_buyers_own_words(town, console):
    async with console(town.caller) as c:
        await c.goto("rivera")
        await c.type("5y")
        await c.click("[1]")
        assert "limits · buyer" in c.text and "Written by" in c.text


async def test_a_question_is_answered_with_pages_to_open(town, console):
    async with console(town.caller) as c:
        await c.type("Qwhat drives price", "enter")
        await c.click("wiki/theme/price-drivers.md")
        assert not c.dialog and c.view.page.title == "What drives price here"


async def test_an_edit_that_collides_with_another_write_loses_neither(town, console):
    await wiki.edit(town.caller, "chen", NOTE, "# Note\n\nfirst\n\nmiddle\n\nlast\n")
    async with console(town.caller) as c:
        await c.goto("chen")
        await c.main.go(f"page:{NOTE}")
        await c.type("e", "down", "down", *"my ")
        await wiki.edit(
            town.caller, "chen", NOTE, "# Note\n\nfirst\n\nmiddle\n\nlast, and theirs\n"
        )
        await c.press("escape")
        assert "Not saved" in c.text
        await c.type("own ", "ctrl+s")
        assert not c.dialog and "my own first" in c.text and "last, and theirs" in c.text
        await c.press("P")
        assert (await wiki.page(town.caller, "chen", NOTE)).pinned and "pinned" in c.text
        await c.press("H")
        assert "my own first" in c.dialog.sheet.plain


async def test_lint_is_marked_on_the_page_and_in_the_list(town, console):
    await wiki.edit(town.caller, "chen", NOTE, "# Note\n\nSee [[nowhere]].\n")
    async with console(town.caller) as c:
        await c.goto("chen")
        await c.press("2", "L")
        await c.click(NOTE)
        assert "▲ broken link: nowhere" in c.text and re.search("▌Note +▲", c.text)
