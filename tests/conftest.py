import os
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"

# Cleared at import, before any fixture or child process could see them.
for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "HOMEZERO_", "LIBSQL_", "TURSO_")) or name == "NO_COLOR":
        del os.environ[name]


@pytest.fixture(scope="session")
def shared():
    """The folder of real exports and recorded replies, which is kept beside the project and not in it."""
    if not SHARED.is_dir():
        pytest.skip("the real data in ../shared is absent")
    return SHARED
