import json
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest

from agents.clock import Clock
from agents.fleet.action import Caller
from agents.fleet.actions import mind, runs, wiki
from agents.kinds import open_fleet
from brain.db.migrate import FORMAT
from tests.fakes import exports
from tests.harness import START, World
from tests.stored.make import reading


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
async def test_a_home_of_every_format_opens_whole_and_goes_on_working(format, tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name(f"format-{format}.zip")) as archive:
        archive.extractall(tmp_path)
    async with open_fleet(tmp_path / "home", clock=Clock(START + timedelta(hours=6))) as fleet:
        world = World(Caller(fleet, "tester"), tmp_path)
        expected = json.loads((tmp_path / "expected.json").read_text())
        seen = await reading(world)  # which has more in it with each format
        assert {name: seen[name] for name in expected} == expected
        assert (await wiki.search(world.caller, "m", "ditch"))[0].path == "wiki/notes/ditch.md"
        assert await mind.undo(world.caller, "a")
        world.later(days=1)
        assert (await world.load(exports.for_sale(14)))["new"] == 2
        await world.send("a", "say", text="Still there?")
        ran = await runs.tick(world.caller)
        assert {run.outcome for run in ran} == {"ok"} and {"dream", "react", "scout"} <= {
            run.beat for run in ran
        }
        assert await world.lint_errors("m") == await world.lint_errors("a") == []
