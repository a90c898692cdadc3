"""Acting on agents."""

import threading
from contextlib import asynccontextmanager

from agents.fleet import leases
from agents.fleet.actions import mind, runs
from agents.runtime import dream
from console.tui import dreaming
from tests.console.tui.driver import SMALL
from tests.fakes import claude as model
from tests.fakes import exports
from tests.harness import until


async def beats(town, agent, beat):
    return [run for run in await runs.runs(town.caller, agent) if run.beat == beat]


async def audited(town, action):
    return [entry.agent for entry in await runs.audit(town.caller) if entry.action == action]


def test_the_phases_shown_are_the_dreams_own():
    assert dreaming.PHASES == dream.PHASES


@asynccontextmanager
async def held_dream(town, claude, c):
    """Rivera dreaming, with one write refused and the model yet to finish."""
    gate = threading.Event()
    uncited = model.call(
        "write", path="wiki/theme/goats.md", text="- Wants 40 goats. [^99999]", title="Goats"
    )
    claude.script(uncited, model.held(model.say("Done."), gate))
    await c.goto("rivera")
    c.post("4", "d")
    try:
        await c.shows("✕ refused")
        yield
    finally:
        gate.set()
    await c.settle()


async def test_watching_a_dream_and_undoing_it(town, claude, console):
    await town.send("rivera", "up", (await town.board("rivera"))["cards"][0]["listing"])
    async with console(town.caller) as c:
        async with held_dream(town, claude, c):
            await c.shows("◐ consolidate")
            await c.shows("dreaming")
            c.sees("dreaming", "→ call    write", "As it happens")
            assert any(page.startswith("wiki/") for page in c.view.parts.shown)
        assert "The guard refused 1 write" in c.text and "tokens" in c.text
        await c.press("y")
        c.sees("dream-why", "Asking price", "↳ Thumbs up on 2 H2")
        await c.press("escape")
        await c.type("uToo many goats", "enter")
        assert (await mind.dreams(town.caller, "rivera"))[0].undone and "was undone" in c.text
        assert await town.sql("rivera", "SELECT 1 FROM events WHERE text LIKE '%Too many goats%'")
        await c.press("u")
        assert not c.dialog and "undone already" in c.said


async def test_cancelling_a_run_and_retrying_it(town, claude, console):
    async with console(town.caller) as c:
        async with held_dream(town, claude, c):
            c.post("x")
            await until(lambda: "Canceled" in c.said)
        assert (await beats(town, "rivera", "dream"))[0].outcome == "stopped"
        await c.type("8/dream", "enter")
        await c.press("g", "R")
        assert (await beats(town, "rivera", "dream"))[0].outcome == "ok"


async def test_cancelling_a_dream_that_no_worker_has_taken_yet(town, console):
    await leases.renew(town.fleet, "a busy daemon", True, None)
    async with console(town.caller) as c:
        await c.goto("rivera")
        c.post("d")
        await c.shows("x cancel")
        c.post("x")
        await until(lambda: "Canceled" in c.said)
        assert (await beats(town, "rivera", "dream"))[0].outcome == "stopped"


async def test_picking_a_beat(town, console):
    async with console(town.caller) as c:
        await c.goto("chen")
        await c.type("btend", "enter")
        assert [run.outcome for run in await beats(town, "chen", "tend")] == ["ok"]


async def test_wipe_needs_the_name_and_reboot_does_not(town, console):
    async with console(town.caller) as c:
        await c.goto("chen")
        await c.type("wrivera", "enter")
        assert "nothing was done" in c.text and not await audited(town, "wipe")
        await c.type("", *["backspace"] * 6, *"chen", "enter")
        assert not c.dialog and await audited(town, "wipe") == ["advisor/chen"]
        await c.press("r", "enter")
        assert await audited(town, "reboot") == ["advisor/chen"] and "I am advisor/chen" in c.said


async def test_marked_agents_are_acted_on_together(town, console):
    async with console(town.caller) as c:
        await c.type(" jj p", "enter")
        assert [status.name for status in await runs.status(town.caller) if status.paused] == [
            "paonia",
            "rivera",
        ]
        assert "2 marked" in c.text
        await c.press("p", "enter", "escape")
        assert (
            not any(status.paused for status in await runs.status(town.caller))
            and not c.state.marked
        )


async def test_acting_on_all_agents_asks_first(town, console):
    async with console(town.caller) as c:
        before = len(await audited(town, "start_beat"))
        await c.press("*", "d")
        assert (
            "Run dream on 3 agents" in c.text and len(await audited(town, "start_beat")) == before
        )
        await c.press("enter")
        assert len(await audited(town, "start_beat")) == before + 3


async def test_one_key_shows_those_in_trouble(town, console):
    await town.fleet.db.query(
        "UPDATE agents SET failure = 'disk full', failed_beat = 'scout' WHERE name = 'chen'"
    )
    async with console(town.caller) as c:
        await c.press("!")
        assert [status.name for status in c.view.table.shown] == ["chen"] and "rivera" not in c.text
        c.sees("trouble", "1 needs attention", "Its last scout failed: disk full")


async def test_removing_the_agent_on_screen(town, console):
    async with console(town.caller) as c:
        await c.goto("chen")
        await c.type("2:remove", "enter")
        await c.type("chen", "enter")
        assert [status.name for status in await runs.status(town.caller)] == ["paonia", "rivera"]
        assert "advisor/rivera" in c.text and not c.notice


async def test_a_newcomer_needs_no_command_line(world, console):
    listed = [home | {"status": "for sale"} for home in exports.for_sale(8)]
    path = exports.write(world.scratch / "homes.csv", [*exports.sold(40), *listed])
    async with console(world.caller, SMALL) as c:
        await c.press("j", "enter")
        await c.type(
            "North Valley", *["tab"] * 3, *f"{path}x", *["tab"] * 2, *"kim", "tab", *"900j", "enter"
        )
        assert c.dialog.errors.keys() == {"file", "budget"} and not await runs.status(world.caller)
        await c.type("", *["backspace"] * 6, "tab")
        assert c.dialog.answers["file"] == str(path)
        await c.type("", *["down"] * 3, "backspace", "k", "enter")
        assert not c.dialog and "48 rows" in c.said
        assert [status.agent for status in await runs.status(world.caller)] == [
            "market/north-valley",
            "advisor/kim",
        ]
        assert "$900,000" in (await world.board("kim"))["read"]
        c.sees("first-board", "kim", "Homes · 5")


async def test_a_newcomer_can_choose_the_demo(world, console):
    async with console(world.caller) as c:
        c.post("enter")
        await until(lambda: c.app.return_value == "demo")


async def test_adding_and_importing_one_at_a_time(town, console):
    rows = [*exports.for_sale(3, seed=9), {"id": "bad", "price": "a lot"}]
    path = exports.write(town.scratch / "more.csv", rows)
    async with console(town.caller) as c:
        await c.type("Mdelta", "enter")
        await c.type(f"I{path}", "enter")
        assert c.live.status.name == "delta" and "3 new" in c.said and "Row 5" in c.said
        await c.type("Akim", "tab", "tab", *"plenty", "enter")
        assert "number" in c.dialog.errors["budget"]
        await c.type("", *["backspace"] * 6, "enter")
        assert c.live.status.name == "kim" and len(c.view.rows.shown) == 3


async def test_yearnings_are_added_reworded_and_resolved(town, console):
    async with console(town.caller) as c:
        await c.goto("chen")
        await c.type("3atimeline", "tab", *"When?", "enter")
        assert "already" in c.dialog.errors["key"]
        await c.type("", "escape", *"agoats", "tab", *"How many", "enter")
        await c.type("e goats?", "enter")
        await c.press("s")
        added = (await mind.yearnings(town.caller, "chen"))[-1]
        assert (added.key, added.prompt, added.status) == ("goats", "How many goats?", "resolved")


async def test_a_skill_is_reverted_and_pinned(town, console):
    await town.sql(
        "rivera",
        "INSERT OR REPLACE INTO skill_params(skill, param_key, value) VALUES ('scout', 'explore', 0.1)",
    )
    await town.sql(
        "rivera",
        """INSERT INTO skill_changes(key, skill, at, state, author, reason, before, after) VALUES ('k', 'scout', ?,
        'probation', 'code', 'too few thumbs', '{"params": {"explore": 0.5}, "playbook": ""}',
        '{"params": {"explore": 0.1}, "playbook": "- Favour land."}')""",
        (town.fleet.now(),),
    )
    async with console(town.caller) as c:
        await c.goto("rivera")
        await c.type("6/scout", "enter")
        await c.press("R")
        c.sees("revert", "explore 0.5 → 0.1", "+ • Favour land.")
        await c.press("enter", "P")
        scout = next(
            view for view in await mind.skills(town.caller, "rivera") if view.skill == "scout"
        )
        assert scout.params["explore"] == 0.5 and scout.pinned and not scout.probation
