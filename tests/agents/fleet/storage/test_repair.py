"""A lost fleet or board is noticed, and rebuilt from the brains."""

import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from agents.fleet.actions import storage
from agents.fleet.storage import repair
from tests.harness import dump, until


def corrupt(path):
    path.write_bytes(b"junk" * 5000)


def truncate(path):
    path.write_bytes(b"")


ACCIDENTS = [Path.unlink, corrupt, truncate]


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_a_lost_fleet_is_named_and_repair_brings_back_all_that_came_after_the_backup(
    op, accident, tmp_path
):
    op("backup", tmp_path / "saved")
    op("send", "a", "say", "--text", "We keep alpacas.")
    op("pause", "m")
    before = op("status")
    accident(op.root / "fleet.db")
    for command in ("status", "tick", "board a", "add market/n"):
        op(*command.split(), code=1)
        assert "homezero repair" in op.said
    assert "homezero repair" in op.text("doctor", code=1)
    op("restore", tmp_path / "saved", code=2)
    assert "homezero repair" in op.said

    assert op("repair")["agents"] == 2
    same = ("agent", "id", "paused", "next_beat", "brain")
    assert [[row[name] for name in same] for row in op("status")] == [
        [row[name] for name in same] for row in before
    ]
    op("tick")
    assert "We keep alpacas." in op.messages() and len(op.cards()) == 5
    op("doctor")


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_a_lost_board_is_named_and_rebuilt_and_no_card_comes_down(op, accident):
    op("beat", "m", "dream")
    op("send", "a", "zero", min(op.cards()))
    op("send", "a", "say", "--text", "We keep alpacas.")
    op("tick")
    op("tick")
    before = op("board", "a"), op("board", "m")
    assert before[0]["briefings"]
    accident(op.root / "board.db")
    assert "homezero repair" in op.text("status", code=1)
    assert "homezero repair" in op.text("doctor", code=1)
    op("beat", "a", "tend", code=1)

    op("repair")
    op("beat", "a", "tend")
    assert (op("board", "a"), op("board", "m")) == before
    with closing(sqlite3.connect(op.root / "board.db")) as board:
        assert board.execute("SELECT listing FROM attention").fetchall() == [(min(op.cards()),)]
    op("status")


def test_a_repair_that_is_cut_short_is_finished_by_a_tick(op, monkeypatch):
    cards = op.cards()
    (op.root / "board.db").unlink()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(repair, "_fitted", lambda *_: 1 / 0)
        op("repair")
    op.later(days=1)
    op("tick")
    assert op.cards() >= cards and len(op("board", "m")["cards"]) == 8


def test_repair_finds_a_brain_that_was_moved_out_and_not_its_old_copy(op, tmp_path):
    op("move", "a", tmp_path / "away.db")
    op("send", "a", "say", "--text", "After the move.")
    for name in ("fleet.db", "board.db"):
        (op.root / name).unlink()
    op("repair")
    assert op.brain("a") == tmp_path / "away.db" and "After the move." in op.messages()


def test_a_brain_that_was_moved_by_hand_is_attached_by_its_new_address(op, tmp_path):
    op.brain("a").rename(tmp_path / "tidied.db")
    assert "is missing" in op.text("status", code=1)
    op("repair", code=1)
    assert "restore BACKUP --agent advisor/a" in op.said
    op("repair", tmp_path / "tidied.db")
    assert op("status", "a")[0]["brain"] == str(tmp_path / "tidied.db")
    op("repair", tmp_path / "homes.csv", code=1)


def test_an_older_fleet_that_was_put_back_is_noticed_and_filled_in(op, tmp_path):
    shutil.copy(op.root / "fleet.db", tmp_path / "older.db")
    op("add", "advisor/b", "--market", "m")
    shutil.copy(tmp_path / "older.db", op.root / "fleet.db")
    assert "does not list" in op.text("doctor", code=1)
    assert op("repair")["attached"] == ["advisor/b"]
    assert op("repair")["attached"] == [] and len(op.cards("b")) == 5


def test_a_format_1_home_that_lost_its_fleet_is_repaired(op, tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[3] / "stored/format-1.zip") as archive:
        archive.extractall(tmp_path / "old")
    old = op.at(tmp_path / "old/home")
    old.later(hours=6)
    for name in ("fleet.db", "board.db"):
        (old.root / name).unlink()
    assert old("repair")["attached"] in (["market/m", "advisor/a"], ["advisor/a", "market/m"])
    assert "Room for a garden." in old.messages() and old.cards()
    old("beat", "a", "scout")


def test_our_own_brain_is_not_half_copied_by_add(op):
    before = dump(op.brain("a"))
    op("add", "advisor/x", "--market", "m", "--from", op.brain("a"), code=2)
    assert "homezero repair" in op.said and len(op("status")) == 2
    assert dump(op.brain("a")) == before


async def test_a_running_daemon_takes_up_the_rebuilt_fleet_and_board(home):
    serving = await home()
    await serving.add("t")
    async with serving.daemon():
        other = await home()
        for name in ("fleet.db", "board.db"):
            (serving.fleet.root / name).unlink()
        await repair.fleet_database(other.fleet)
        await storage.repair(other.caller)
        await until(lambda: other.fleet.db.query("SELECT 1 FROM workers WHERE is_daemon"))
        await other.beat("t", "chore")
    assert serving.started == [("t", "chore")]
