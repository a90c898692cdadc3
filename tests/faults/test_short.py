import subprocess
import sys
from pathlib import Path


def test_kills_and_an_operators_accidents_lose_and_change_nothing():
    command = [sys.executable, "-m", "tests.faults", "--kills", "8", "--seed", "1"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.returncode == 0, done.stdout + done.stderr
    assert "8 kills" in done.stdout and "undo a wrong import" in done.stdout
    assert "\n0 signals" not in done.stdout
