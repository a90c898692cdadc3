"""Files that an operator copied, renamed or cut short, and remedies tried in the wrong order."""

import os
import shutil
import sqlite3
from contextlib import closing

from tests.harness import dump


def test_status_notices_a_brain_that_is_cut_short_or_is_another_agents(op):
    brain = op.brain("a")
    whole = brain.read_bytes()
    for size in (0, 200_001):
        brain.write_bytes(whole[:size])
        assert "restore BACKUP --agent advisor/a" in op.text("status", code=1)
    shutil.copy(op.brain("m"), brain)
    assert "another agent's brain" in op.text("doctor", code=1)
    op("status", code=1)
    op("events", "a", code=1)
    brain.write_bytes(whole)
    op("status")


def test_repair_follows_a_renamed_brain_and_sets_a_stray_copy_aside(op):
    brain = op.brain("a")
    shutil.copy(op.brain("m"), brain.with_name("0 copy.db"))
    brain.rename(brain.with_name("ours.db"))
    op("repair")
    op("status")
    assert op.brain("a").name == "ours.db"
    (kept,) = (op.root / "replaced").iterdir()
    assert kept.name.startswith(op.brain("m").stem)


def test_a_brain_that_was_moved_without_its_log_loses_nothing(op, tmp_path):
    brain = op.brain("a")
    with closing(sqlite3.connect(brain)) as holder:  # as a daemon would, it keeps the log in use
        holder.execute("SELECT 1 FROM head").fetchall()
        op("send", "a", "say", "--text", "We keep alpacas.")
        brain.rename(tmp_path / "tidied.db")
    op("repair", tmp_path / "tidied.db", code=2)
    assert f"Put it back as {brain}" in op.said
    (tmp_path / "tidied.db").rename(brain)
    assert "We keep alpacas." in op.messages()


def test_an_older_brain_that_was_put_back_by_hand_still_reaches_its_board(op, tmp_path):
    shutil.copy(op.brain("a"), tmp_path / "older.db")
    for text in ("We keep alpacas.", "And goats."):
        op("send", "a", "say", "--text", text)
        op("beat", "a", "react")
    shutil.copy(tmp_path / "older.db", op.brain("a"))
    op("send", "a", "say", "--text", "Llamas, rather.")
    op("tick")
    assert "Llamas, rather." in op.messages() and "And goats." not in op.messages()


def test_a_restore_that_cannot_go_on_changes_nothing_and_names_a_remedy_that_works(op, tmp_path):
    saved = tmp_path / "backups/monday"
    op("backup", saved)
    op("send", "a", "say", "--text", "We keep alpacas.")
    op("repair", saved / "brains" / op.brain("a").name, code=2)
    assert "part of a backup" in op.said
    (op.root / "board.db").write_bytes(b"junk" * 5000)
    op("restore", saved, "--agent", "a", "--yes", code=1)
    assert "alpacas" in dump(op.brain("a"))

    (op.root / "fleet.db").unlink()
    op("restore", saved.parent, "--yes", code=2)
    assert f"such as {saved}" in op.said and not (op.root / "fleet.db").exists()
    op("restore", saved, "--agent", "m", "--yes")
    assert "We keep alpacas." in op.messages()

    fresh = op.at(tmp_path / "fresh")
    os.truncate(saved / "fleet.db", 8192)
    fresh("restore", saved, code=1)
    assert "homezero repair" in fresh.said
    shutil.copytree(saved / "brains", fresh.root / "brains")
    assert fresh("repair")["agents"] == 2


def test_an_advisor_whose_market_did_not_come_back_is_failing(op, tmp_path):
    op("backup", tmp_path / "saved")
    (tmp_path / "saved/brains" / op.brain("m").name).unlink()
    fresh = op.at(tmp_path / "fresh")
    fresh("restore", tmp_path / "saved", code=1)
    assert "lost its market" in fresh.text("status", code=1)


def test_the_list_of_backups_outlives_a_lost_fleet_and_a_renamed_home(op, tmp_path):
    (op.root / "config.toml").write_text('backup.folder = "saved"')
    op("backup")
    (op.root / "fleet.db").unlink()
    op("repair")
    op("backup", op.root / "config.toml/typo", code=1)
    (tmp_path / "link").symlink_to(tmp_path / "disk")
    op("backup", tmp_path / "link", code=2)
    renamed = op.at(op.root.rename(tmp_path / "renamed"))
    assert "Last backup: less than an hour ago." in renamed.text("status")
    assert renamed("backups")[-1]["is_there"]
    copy = op.at(shutil.copytree(renamed.root, tmp_path / "copy"))
    assert "sends no notifications" in copy.text("status")
    copy("repair", "--take-over")
    assert "sends no notifications" not in copy.text("status")
    shutil.rmtree(renamed.root / "saved")
    assert "gone" in renamed.text("backups") and "no longer at" in renamed.text("status")


async def test_a_config_that_is_being_saved_does_not_put_the_defaults_in_use(home):
    fleet = (await home(config="backup.keep = 3")).fleet
    file = fleet.root / "config.toml"
    file.write_text("")
    fleet.refresh_config()
    assert fleet.config.backup.keep == 3
    os.utime(file, (0, 0))
    fleet.refresh_config()
    assert fleet.config.backup.keep == 7
