import gc
import os
import shutil
import tempfile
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
from console.cli.main import GC_THRESHOLDS  # noqa: E402
from tests.fakes.claude import FakeClaude  # noqa: E402

pytest.register_assert_rewrite("tests.harness")
pytest_plugins = ["tests.fakes.sqld"]

SHARED = Path(__file__).parents[2] / "shared"
MEMORY_DISK = "/dev/shm"
ROOM_NEEDED = 4 * 2**30


def has_memory_disk():
    if not os.access(MEMORY_DISK, os.W_OK):
        return False
    runs_scripts = not os.statvfs(MEMORY_DISK).f_flag & os.ST_NOEXEC
    return runs_scripts and shutil.disk_usage(MEMORY_DISK).free > ROOM_NEEDED


def pytest_configure():
    """Keep temporary files in memory if there is room, since every commit waits for its disk."""
    gc.set_threshold(*GC_THRESHOLDS)
    if has_memory_disk():
        tempfile.tempdir = os.environ["TMPDIR"] = MEMORY_DISK


def pytest_collection_finish():
    gc.freeze()  # so that no collection walks all the modules and tests again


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
