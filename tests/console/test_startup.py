"""The commands that people run most often start quickly, because they import little."""

import subprocess
import sys
from pathlib import Path

import pytest

HEAVY = {"numpy", "pydantic", "httpx", "agents.market", "agents.advisor"}
HEAVY |= {"agents.runtime.gate.deeds", "agents.runtime.gate.fair_housing"}


@pytest.mark.parametrize("words", [["status"], ["search", "m", "price"]])
async def test_a_quick_command_imports_nothing_heavy(world, words):
    await world.market(sold=0, for_sale=0)
    argv = [*words, "--home", str(world.fleet.root)]
    code = f"""import sys; from console.cli.main import run
run({argv}); print(sorted({HEAVY} & set(sys.modules)))"""
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=root)
    *output, heavy = done.stdout.splitlines()
    assert output
    assert heavy == "[]"
