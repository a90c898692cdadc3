"""A removed household's words are in nothing that we made, finished backups aside."""

import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from agents.fleet.storage import removal
from tests.fakes.web import Response, serve

KILLED_BACKUP = """
import os, sys
from agents.fleet import queue
from console.cli.main import run
queue.detach = lambda *_, **__: os._exit(9)
run(["backup", sys.argv[1], "--home", sys.argv[2]])
"""


@pytest.fixture
def talker(op):
    for number in range(3):
        op("send", "a", "say", "--text", f"We keep {number} alpacas.")
        op("beat", "a", "react")
    op("beat", "a", "dream")
    return op


def test_old_copies_the_boards_log_and_a_killed_backup_are_all_cleared(talker, tmp_path):
    op = talker
    with closing(sqlite3.connect(op.root / "board.db")) as daemon:  # which keeps the log alive
        daemon.execute("SELECT count(*) FROM items").fetchall()
        op("send", "a", "say", "--text", "More alpacas.")
        op("beat", "a", "react")
        for name in ("first.db", "second.db"):
            op("move", "a", tmp_path / name)
        subprocess.run([sys.executable, "-c", KILLED_BACKUP, tmp_path / "saved", op.root])
        found = {file.name for file in op.holding("alpacas", tmp_path)}
        assert found >= {"first.db", "second.db", "board.db-wal"} and list(tmp_path.glob(".saved*"))

        op("remove", "a", "--yes")
        assert op.holding("alpacas", tmp_path) == []


def test_an_old_copys_address_that_now_holds_another_brain_is_left_alone(op, tmp_path):
    op("add", "advisor/b", "--market", "m")
    op("move", "a", tmp_path / "first.db")
    op("move", "a", tmp_path / "second.db")
    (tmp_path / "first.db").unlink()
    op("move", "b", tmp_path / "first.db")
    op("remove", "a", "--yes")
    op("beat", "b", "dream")


def test_convex_is_told_to_forget_and_is_tried_again_until_it_has(talker):
    op = talker
    with serve() as web:
        (op.root / "config.toml").write_text(
            f'convex.url = "{web.url}"\nconvex.functions.message = "chat:put"'
        )
        web.on("/api/mutation", {"status": "success"})
        op("beat", "a", "tend")
        web.on("/api/mutation", Response(status=400))
        op("remove", "a", "--yes", code=1)
        assert op.holding("alpacas", op.root / "brains") == []
        web.on("/api/mutation", {"status": "success"})
        op("tick")
        sent = [request.json["args"] for request in web.requests]
    latest = {args["key"]: args for args in sorted(sent, key=lambda args: args["version"])}
    assert "alpacas" in str(sent) and not any("body" in args for args in latest.values())
    assert [row["agent"] for row in op("status")] == ["market/m"]


@pytest.mark.parametrize("step", ["destroy", "_delete_files", "_clear_board"])
def test_a_removal_that_is_cut_short_hurts_no_backup_and_the_next_tick_finishes_it(
    talker, step, monkeypatch, tmp_path
):
    op = talker
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(removal, step, lambda *_: 1 / 0)
        op("remove", "a", "--yes")
    assert op("status", "a", code=1)[0]["state"] == "removing"
    assert op("backup", tmp_path / "saved")["agents"] == 1
    op("tick")
    assert len(op("status")) == 1 and op.holding("alpacas", tmp_path) == []


def test_a_server_that_is_gone_for_good_is_given_up_on_when_forced(op):
    with closing(sqlite3.connect(op.root / "fleet.db")) as db, db, serve() as web:
        web.on("/", Response(status=404))
        db.execute("UPDATE agents SET brain = ? WHERE name = 'a'", (web.url,))
        db.commit()
        op("remove", "a", "--yes", code=1)
        assert "--force" in op.said
        assert web.url in op("remove", "a", "--yes", "--force")["left"][0]


def test_an_export_is_for_its_owner_alone(talker, tmp_path):
    talker("export", "a", tmp_path / "notes/vault")
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "notes").rglob("*")}
    assert talker.holding("alpacas", tmp_path / "notes") and modes == {0o600, 0o700}
