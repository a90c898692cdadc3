"""No text from a page, a listing, a buyer or a model acts as markup or as a terminal escape."""

import re

from agents.fleet.actions import mind, wiki
from console.tui.tabs import AGENT_TABS
from console.tui.text import target_of
from tests.fakes import claude as model
from tests.fakes import exports

MARK = "[/b][@click=app.quit]X"
HOSTILE = f"{MARK}\x1b]52;c;aGk=\x07\x9b2J\u202e\r[link=file:///etc]$x[/]"
BOARD = """UPDATE items SET body = json_replace(body, '$.title', ?1, '$.url', 'https://x.example/' || ?1, '$.body', ?1,
    '$.question', ?1, '$.text', ?1)"""
UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e]")


def check(c):
    assert not UNSAFE.search(c.text + c.said)
    for part in (part for strip in c.strips for part in strip if part.style):
        assert "@click" not in part.style.meta and re.match(
            "https?://", part.style.link or "http://"
        )
        assert "X" not in part.text or not (target_of(part.style) or "").startswith("do:")


async def test_hostile_text_is_only_text_on_every_tab(world, claude, console):
    caller = world.caller
    await world.market(sold=30, for_sale=0)
    listed = {
        "address": HOSTILE,
        "neighborhood": HOSTILE,
        "description": HOSTILE,
        "url": f"https://x.example/{HOSTILE}",
    }
    # Among ordinary rows, or the reader would take the file for binary.
    homes = exports.for_sale(60)
    await world.load([homes[0] | listed, *homes[1:]])
    await world.advisor(brief=HOSTILE)
    await wiki.edit(
        caller, "a", "wiki/theme/note.md", f"# {HOSTILE}\n\n{HOSTILE} [[do:wipe|X]] [X](do:wipe)\n"
    )
    await wiki.edit(caller, "a", "skills/board/PLAYBOOK.md", HOSTILE)
    await mind.set_yearning(caller, "a", "budget-comfort", prompt=HOSTILE)
    claude.script(model.call("write", path=HOSTILE, text=HOSTILE), model.say(HOSTILE))
    await world.beat("a", "dream")
    # The actions clean what they store. A brain that was adopted, or written by something else, may hold anything.
    for sql in (
        "UPDATE files SET title = ?1, content = content || char(10) || char(10) || ?1",
        "UPDATE yearnings SET prompt = ?1, answer = ?1, lacks = ?1",
        "UPDATE commits SET tally = ?1 WHERE tally NOT NULL",
        "UPDATE sessions SET content = ?1 WHERE role <> 'assistant'",
    ):
        await world.sql("a", sql, (HOSTILE,))
    await world.fleet.db.batch(
        [
            ("UPDATE agents SET failure = ?1, failed_beat = ?1, tally = ?1", (HOSTILE,)),
            ("UPDATE runs SET summary = ?1, by = ?1", (HOSTILE,)),
            ("UPDATE audit SET who = ?1", (HOSTILE,)),
        ]
    )
    await world.fleet.board_db.query(BOARD, (HOSTILE,))
    async with console(caller, (150, 40)) as c:
        check(c)
        assert MARK in c.text
        await c.goto("a")
        for number, tab in enumerate(AGENT_TABS, 1):
            await c.press(str(number))
            shown = ""
            for _ in c.main.stage.views:
                check(c)
                shown += c.text
                await c.press("v")
            assert MARK in shown, tab
        for keys in ("2jH", "e", "3y", "e", "4u", "5y", "a", "2/click", "Fclick"):
            await c.type(keys)
            check(c)
            assert c.dialog or MARK in c.text
            await c.press("escape")
        c.state.tell(HOSTILE)
        check(c)
        assert (
            not any(call.kwargs["markup"] for call in c.notify.call_args_list) and c.app.is_running
        )
