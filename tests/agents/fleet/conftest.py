import subprocess
from contextlib import AsyncExitStack

import pytest

from agents.clock import Clock
from agents.fleet.action import Caller
from agents.fleet.fleet import Fleet
from agents.kinds import KINDS
from brain.db import remote
from tests.agents.fleet.toy import Toys
from tests.harness import PROGRAM, START


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(remote, "RETRY_PAUSES", (0, 0, 0))


@pytest.fixture
async def home(tmp_path):
    """Opens a home folder that has toys as well as the real kinds. With `now=None` it is on the real clock."""
    async with AsyncExitStack() as stack:

        async def opened(name="home", config="", now=START):
            root = tmp_path / name
            (root / "scratch").mkdir(parents=True, exist_ok=True)
            (root / "config.toml").write_text(config)
            toys = Toys(None, root / "scratch")
            kind = toys.kind()
            fleet = await stack.enter_async_context(
                Fleet(root, {**KINDS, "toy": lambda: kind}, None, Clock(now))
            )
            toys.caller = Caller(fleet, "tester")
            return toys

        yield opened


@pytest.fixture
async def toys(home):
    return await home()


@pytest.fixture
def spawn(tmp_path):
    """Starts the real program in a home folder, and kills it when the test ends."""
    started = []

    def start(root, *args):
        with (tmp_path / f"process{len(started)}.log").open("w") as log:
            command = [*PROGRAM, *map(str, args), "--home", str(root)]
            started.append(
                subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
            )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
