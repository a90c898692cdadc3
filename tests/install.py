"""Installs HomeZero as a user would, outside the checkout, and runs the demo: `python -m tests.install`.

It needs a package index and takes minutes, so CI runs it beside the test suite and not in it.
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]


def check(folder, requirement):
    venv.create(folder / "venv", with_pip=False)
    python = folder / "venv" / "bin" / "python"
    program = folder / "venv" / "bin" / "homezero"
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-compile"]
    subprocess.run([*pip, "-c", ROOT / "constraints.txt", requirement], check=True, cwd=folder)
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("ANTHROPIC_", "PYTHON"))
    }
    demo = [program, "demo", "--headless", "--days", "0", "--json", "--home", folder / "home"]
    agents = json.loads(
        subprocess.run(demo, check=True, cwd=folder, env=env, stdout=subprocess.PIPE).stdout
    )
    assert len(agents) == 4 and all(agent["last_dream"] and agent["healthy"] for agent in agents), (
        agents
    )
    # Style sheets and templates are data files, which a wheel can lack without any import failing.
    (installed,) = (folder / "venv").glob("lib/*/site-packages/console")
    for pattern in ("*.tcss", "*.html", "*.css", "*.js", "*.svg"):
        assert len(list(installed.rglob(pattern))) == len(list((ROOT / "console").rglob(pattern)))
    print(f"The demo runs from {requirement}")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch) / "wheel"
        cloned = Path(scratch) / "git"
        cloned.mkdir()
        subprocess.run(
            [sys.executable, "-m", "build", "-q", "--wheel", "--outdir", built, ROOT], check=True
        )
        check(built, str(next(built.glob("*.whl"))))
        check(cloned, f"git+{ROOT.as_uri()}")


if __name__ == "__main__":
    main()
