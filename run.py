#!/usr/bin/env python3
"""Set up .venv if need be, then run one task: demo, test, lint or bench. It needs nothing but Python 3.11 or later."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PACKAGES = ("agents", "brain", "connectors", "console")
TASKS: dict[str, list[list[str]]] = {
    "setup": [],
    "demo": [["homezero", "demo"]],
    "test": [["pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "worksteal"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
    "bench": [["python", "-m", "tests.benchmarks"]],
}


def set_up(extras: str) -> None:
    pins = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    stamp = VENV / f"installed-{hashlib.sha256(pins + extras.encode()).hexdigest()[:16]}"
    if not stamp.exists():
        print("Installing into .venv, which takes a minute the first time.", file=sys.stderr)
        if not (BIN / "pip").exists():
            venv.create(VENV, with_pip=True)
        pip = [str(BIN / "python"), "-m", "pip", "install", "-q", "--disable-pip-version-check"]
        subprocess.run([*pip, "-c", "constraints.txt", "-e", f".{extras}"], cwd=ROOT, check=True)
        stamp.touch()
    # An editable install is not compiled, and where Python may not write bytecode every command would pay for that.
    subprocess.run([str(BIN / "python"), "-m", "compileall", "-q", *PACKAGES], cwd=ROOT, check=True)


def main() -> int:
    task, *arguments = sys.argv[1:] or [""]
    if sys.version_info < (3, 11):  # noqa: UP036
        return sys.exit("HomeZero needs Python 3.11 or later.")
    if task not in TASKS:
        return sys.exit(f"Usage: python3 run.py {{{','.join(TASKS)}}} [arguments for the task]")
    try:
        set_up("" if task in ("setup", "demo") else "[dev,ws]")
        for program, *fixed in TASKS[task]:
            subprocess.run([str(BIN / program), *fixed, *arguments], cwd=ROOT, check=True)
    except subprocess.CalledProcessError as failure:
        return failure.returncode
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
