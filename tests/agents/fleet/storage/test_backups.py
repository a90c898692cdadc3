"""Backups that can be trusted, and restores that replace and revive nothing unasked."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.harness import dump


def zero_a_page(path):
    """Zero the root page of `events`, which opening the brain does not read."""
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'events'").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))


@pytest.mark.parametrize("accident", [zero_a_page, Path.unlink])
def test_a_bad_brain_is_named_costs_only_itself_and_is_restored_into_the_live_home(
    op, accident, tmp_path
):
    op("add", "advisor/b", "--market", "m")
    op("backup", tmp_path / "good")
    op("send", "b", "say", "--text", "Newer than the backup.")
    cards = op.cards()
    accident(op.brain("a"))
    made = op("backup", tmp_path / "partial", code=1)
    assert (made["agents"], [failure["agent"] for failure in made["failed"]]) == (2, ["advisor/a"])
    assert "advisor/a" in op.said and len(list((tmp_path / "partial/brains").glob("*.db"))) == 2
    assert [row["agent"] for row in op("status", code=1) if not row["healthy"]] == ["advisor/a"]

    op("restore", tmp_path / "partial", "--agent", "a", "--yes", code=2)
    assert op("restore", tmp_path / "good", "--agent", "a", "--yes")["restored"] == ["advisor/a"]
    op("status")
    assert op.cards() == cards and "Newer than the backup." in op.messages("b")


def test_a_restored_home_has_its_board_at_once_but_nothing_of_an_agent_left_out(op, tmp_path):
    op("add", "advisor/b", "--market", "m", "--brief", "We keep alpacas.")
    assert "alpacas" in dump(op.root / "board.db")
    op.brain("b").unlink()
    op("backup", tmp_path / "saved", code=1)
    restored = op.at(tmp_path / "restored")
    restored("restore", tmp_path / "saved")
    assert len(restored("homes", "m")) == 8
    assert restored.holding("alpacas") == []


def test_a_brain_is_replaced_only_when_asked_and_the_old_one_is_kept(op, tmp_path):
    op("backup", tmp_path / "saved")
    op("send", "a", "say", "--text", "We keep alpacas.")
    op("beat", "a", "react")
    before = dump(op.brain("a"))
    for words in ([], ["--agent", "a"]):
        op("restore", tmp_path / "saved", *words, code=2)
        assert "--yes" in op.said and dump(op.brain("a")) == before

    (kept,) = op("restore", tmp_path / "saved", "--agent", "advisor/a", "--yes")["kept"]
    assert "alpacas" in dump(kept) and "We keep alpacas." not in op.messages()
    op("send", "a", "say", "--text", "Llamas, rather.")
    op("beat", "a", "react")
    assert "Llamas, rather." in dump(op.root / "board.db")  # though the board had later versions
    op("remove", "a", "--yes")
    assert op.holding("alpacas") == []


def test_no_credential_comes_back_unasked_and_restore_says_what_did(op, tmp_path):
    (op.root / "config.toml").write_text("sources.retries = 1")
    op("token", "new", "--role", "buyer", "--agent", "a", "--label", "phone")
    op("backup", tmp_path / "saved")
    op("token", "revoke", "phone")
    op("remove", "a", "--yes")

    fresh = op.at(tmp_path / "fresh")
    said = fresh.text("restore", tmp_path / "saved")
    assert all(
        words in said for words in ("advisor/a", "token phone", "left out", "sources", "are off")
    )
    assert fresh("token", "list") == []
    asked = op.at(tmp_path / "asked")
    assert asked("restore", tmp_path / "saved", "--credentials")["credentials"] == [
        "token phone (buyer)"
    ]
    assert [token["agent"] for token in asked("token", "list")] == ["advisor/a"]

    assert op("restore", tmp_path / "saved", "--yes")["restored"] == ["market/m"]
    assert op("restore", tmp_path / "saved", "--agent", "a")["restored"] == ["advisor/a"]
    assert op("token", "list") == [] and len(op.cards()) == 5


def test_a_backup_that_has_rotted_costs_only_that_agent(op, tmp_path):
    op("backup", tmp_path / "saved")
    zero_a_page(tmp_path / "saved/brains" / op.brain("a").name)
    before = dump(op.brain("a"))
    op("restore", tmp_path / "saved", "--agent", "a", "--yes", code=1)
    assert dump(op.brain("a")) == before
    fresh = op.at(tmp_path / "fresh")
    assert fresh("restore", tmp_path / "saved", code=1)["restored"] == ["market/m"]
    assert "advisor/a" in fresh.said


def test_a_format_1_backup_restores_whole_and_is_not_changed(op, tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[3] / "stored/format-1.zip") as archive:
        archive.extractall(tmp_path / "old")  # a home of files is laid out as a backup is
    saved = tmp_path / "old/home"
    before = {file: file.read_bytes() for file in saved.rglob("*.db")}
    fresh = op.at(tmp_path / "fresh")
    fresh.later(hours=6)
    assert fresh("restore", saved)["agents"] == 2
    assert "Room for a garden." in fresh.messages() and fresh.cards() and fresh("dreams", "a")
    assert {file: file.read_bytes() for file in saved.rglob("*.db")} == before


def test_scheduled_backups_rotate_but_keep_the_last_one_that_has_a_lost_brain(op, tmp_path):
    folder = tmp_path / "backups"
    config = f'[backup]\nfolder = "{folder}"\ncron = "0 3 * * *"\nkeep = 2'
    (op.root / "config.toml").write_text(config)
    op("pause", "a")
    op("pause", "m")
    op("backup", folder / "by-hand")

    def after_a_day():
        op.later(days=1)
        op("tick")
        op("tick")
        return sorted(path.name.removeprefix("homezero-202606")[:2] for path in folder.iterdir())

    assert [after_a_day() for _ in range(3)] == [
        ["02", "by"],
        ["02", "03", "by"],
        ["03", "04", "by"],
    ]
    op.later(hours=5)
    assert "Last backup: 5 hours ago." in op.text("status")
    op.brain("a").unlink()
    assert [after_a_day() for _ in range(3)][-1] == ["04", "06", "07", "by"]
    assert [backup["outcome"] for backup in op("backups")] == ["partial", "partial", "ok", "ok"]


def test_a_scheduled_backup_that_fails_is_recorded_and_tried_again(op, tmp_path):
    (tmp_path / "disk").write_text("a file, where a folder should be")
    (op.root / "config.toml").write_text(f'backup.folder = "{tmp_path}/disk/backups"')
    op("tick")
    (tmp_path / "disk").unlink()
    op("tick")
    assert [backup["outcome"] for backup in op("backups")] == ["failed"]
    op.later(minutes=61)
    op("tick")
    assert [backup["outcome"] for backup in op("backups")] == ["ok"]
