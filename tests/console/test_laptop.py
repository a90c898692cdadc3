"""What differs on a laptop. Windows is only simulated here: see tests/fakes/windows.py."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from brain.db import connect
from brain.db.protocol import DatabaseError
from console.cli import wiki
from tests.fakes import exports

ROOT = Path(__file__).parents[2]


def on_windows(home, *commands):
    program = [sys.executable, "-X", "warn_default_encoding", "-m", "tests.fakes.windows"]
    given = [json.dumps([*map(str, words), "--home", str(home)]) for words in commands]
    return subprocess.Popen(
        [*program, *given],
        cwd=ROOT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="cp1252",
        errors="replace",
    )


def read_until(process, words):
    lines = []
    for line in process.stdout:
        if words in line:
            return
        lines.append(line)
    raise AssertionError("".join(lines))


def test_a_buyers_commands_the_daemon_and_the_pages_need_nothing_that_windows_lacks(tmp_path):
    homes = exports.write(tmp_path / "homes.csv", exports.for_sale(8))
    with on_windows(
        tmp_path / "José 李",
        ["add", "market/m"],
        ["import", "m", homes],
        ["add", "advisor/a", "--market", "m", "--brief", "屋顶 → new"],
        ["tick"],
        ["search", "a", "屋顶"],
        ["export", "a", tmp_path / "vault"],
        ["backup", tmp_path / "saved"],
        ["restore", tmp_path / "saved", "--agent", "a", "--yes"],
        ["open", "--no-browser"],
        ["daemon", "--child", "--http", "0"],
        ["remove", "a", "--yes"],
        ["daemon", "--ssh", "0"],
    ) as process:
        try:
            read_until(process, "http://127.0.0.1")
            process.send_signal(signal.SIGINT)
            read_until(process, "listening")
            output, _ = process.communicate(timeout=60)  # which closes the daemon's input
        finally:
            process.kill()
    assert process.returncode == 2 and "which Windows lacks" in output, output


def test_an_editor_is_named_as_windows_names_one(monkeypatch, tmp_path):
    monkeypatch.delenv("VISUAL", raising=False)
    program = tmp_path / "Program Files" / "editor"
    program.parent.mkdir()
    program.touch(0o700)
    monkeypatch.setenv("EDITOR", str(program))
    assert wiki._editor() == [str(program)]
    monkeypatch.setattr(wiki, "sys", type("Windows", (), {"platform": "win32"}))
    monkeypatch.setenv("EDITOR", r"C:\Tools\vim.exe -n")
    assert wiki._editor() == ["C:/Tools/vim.exe", "-n"]


async def test_an_old_sqlite_gets_a_sentence_and_makes_no_file(monkeypatch, tmp_path):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(DatabaseError, match=r"needs SQLite 3\.35"):
        await connect(str(tmp_path / "brain.db"), create=True).query("SELECT 1")
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    ("system", "machine"), [("darwin", "x86_64"), ("darwin", "arm64"), ("win32", "AMD64")]
)
def test_each_laptop_has_one_pin_for_a_package_and_it_meets_the_requirement(system, machine):
    def applying(lines):
        found = (Requirement(line) for line in lines if not line.startswith("#"))
        laptop = {"sys_platform": system, "platform_machine": machine}
        return [one for one in found if not one.marker or one.marker.evaluate(laptop)]

    pinned = applying((ROOT / "constraints.txt").read_text("utf-8").splitlines())
    versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in pinned}
    assert len(versions) == len(pinned)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for wanted in applying(project["dependencies"]):
        assert wanted.name not in versions or versions[wanted.name] in wanted.specifier
