import os
from pathlib import Path

# Set at import, before numpy loads and before any fixture or child process could see the old values.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "HOMEZERO_", "LIBSQL_", "TURSO_")) or name == "NO_COLOR":
        del os.environ[name]

import pytest  # noqa: E402

from agents.clock import Clock  # noqa: E402
from agents.fleet.action import Caller  # noqa: E402
from agents.kinds import open_fleet  # noqa: E402
from tests.fakes.claude import FakeClaude  # noqa: E402

pytest.register_assert_rewrite("tests.harness")
pytest_plugins = ["tests.fakes.sqld"]

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real exports and recorded replies, which is kept beside the project and not in it."""
    if not SHARED.is_dir():
        pytest.skip("the real data in ../shared is absent")
    return SHARED


@pytest.fixture
async def world(tmp_path):
    from tests.harness import START, World

    (tmp_path / "scratch").mkdir()
    async with open_fleet(tmp_path / "home", clock=Clock(START)) as fleet:
        yield World(Caller(fleet, "tester"), tmp_path / "scratch")


@pytest.fixture
def claude(monkeypatch):
    """Switches the model on, against a loopback server."""
    with FakeClaude() as server:
        monkeypatch.setenv("ANTHROPIC_API_KEY", server.key)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        yield server
