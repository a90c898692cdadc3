"""The registry of actions, and what is made from it."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from agents.errors import BadInput
from agents.fleet.actions import runs
from console.tui import launch
from console.tui.app import Console
from console.tui.commands import Command, commands_on
from console.tui.keymap import Keymap, reference
from console.tui.tabs import tabs_of
from tests.harness import until

ROOT = Path(__file__).parents[3]


def test_the_key_reference_is_current():
    assert reference() in (ROOT / "docs/console.md").read_text("utf-8"), (
        "run `python scripts/screenshot.py --keys`"
    )


async def test_every_command_has_a_handler(town, console):
    async with console(town.caller) as c:
        handled = {command for command in Command if c.main.offer(command)}
        for tabs in (tabs_of(None), tabs_of("advisor")):
            for view in (view for views in tabs.values() for view in views()):
                own = view(c.state).handlers()
                assert own.keys() <= set(commands_on(view.GROUP)), view
                handled |= own.keys()
    assert handled == set(Command)


def test_a_key_from_the_config_wins_over_a_command_that_yields():
    keys = Keymap({"dream": "S"})
    assert keys.command("S") is Command.DREAM and keys[Command.REVERSE] == ":reverse"


async def test_a_remapped_key_works_and_is_the_one_shown(town, console):
    town.configure('[console.keys]\npause = "f5"\ndream = "D"')
    async with console(town.caller) as c:
        await c.goto("chen")
        await c.press("p")
        assert not (await town.status("chen")).paused
        await c.press("f5")
        assert (await town.status("chen")).paused and "D dream" in c.text and "f5 pause" in c.text


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('dreem = "D"', "Did you mean dream"),
        ('dream = "w"', "'w' to both dream and wipe"),
        ('dream = "e"', "'e' to both edit and dream"),
        ('dream = "hyper+x"', "is not a key"),
    ],
)
async def test_bad_keys_are_refused_before_anything_starts(world, line, words):
    world.configure(f"[console.keys]\n{line}")
    with pytest.raises(BadInput, match=words):
        await launch.launch(world.caller)
    assert not (world.fleet.root / "daemon.log").exists()


async def test_the_console_starts_a_daemon_and_stops_it_unless_it_is_remote(world, monkeypatch):
    # A user's own file, in the folder where they happen to be.
    (world.scratch / "agents.py").write_text("open('was-run', 'w')")
    monkeypatch.chdir(world.scratch)

    async def daemons():
        return (await runs.overview(world.caller)).daemons

    async def run(app):
        return "demo" if app.daemon_alive and await until(daemons) else None

    monkeypatch.setattr(Console, "run_async", run)
    assert await launch.launch(replace(world.caller, remote=True)) is None
    assert not (world.fleet.root / "daemon.log").exists()
    assert await launch.launch(world.caller) == "demo"
    assert not await daemons() and not (world.scratch / "was-run").exists()


def test_the_first_frame_imports_nothing_heavy():
    modules = "console.tui.launch, console.tui.views.overview, console.tui.views.all_agents"
    heavy = "{'numpy', 'plotext', 'anthropic', 'httpx', 'agents.market', 'agents.advisor'}"
    code = f"import sys, {modules}; print(sorted({heavy} & set(sys.modules)))"
    assert (
        subprocess.run(
            [sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT
        ).stdout
        == "[]\n"
    )
