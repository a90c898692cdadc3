import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from agents.clock import stamp
from console.cli.main import run
from tests.fakes import exports
from tests.harness import START


@dataclass
class Operator:
    """Someone at the command line, in one home folder, on a clock that the test sets."""

    root: Path
    capsys: object
    now: datetime = START
    said: str = ""  # standard error of the last command

    def text(self, *words, code=0):
        ended = run([*map(str, words), "--home", str(self.root), "--now", stamp(self.now)])
        out, self.said = self.capsys.readouterr()
        assert ended == code, out + self.said
        return out

    def __call__(self, *words, code=0):
        return json.loads(self.text(*words, "--json", code=code) or "null")

    def at(self, root):
        return replace(self, root=root)

    def later(self, **delta):
        self.now += timedelta(**delta)

    def brain(self, name):
        with closing(sqlite3.connect(self.root / "fleet.db")) as db:
            (address,) = db.execute("SELECT brain FROM agents WHERE name = ?", (name,)).fetchone()
        return self.root / address

    def messages(self, name="a"):
        return [message["text"] for message in self("board", name)["messages"]]

    def cards(self, name="a"):
        return {card["listing"] for card in self("board", name)["cards"]}

    def holding(self, word, folder=None):
        """The files that have this word anywhere among their bytes."""
        files = [file for file in (folder or self.root).rglob("*") if file.is_file()]
        return [file for file in files if word.encode() in file.read_bytes()]


@pytest.fixture
def op(tmp_path, capsys):
    """A market `m` with homes for sale, and an advisor `a` with cards."""
    operator = Operator(tmp_path / "home", capsys)
    operator("add", "market/m", "--zip", "81428", "--tz", "America/Denver")
    operator("import", "m", exports.write(tmp_path / "homes.csv", exports.for_sale(8)))
    operator("add", "advisor/a", "--market", "m", "--budget", "900k")
    return operator
