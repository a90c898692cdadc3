import sqlite3
from contextlib import closing

import pytest

from agents.errors import BadInput
from agents.fleet.actions import mind, runs

JOURNAL = """# Journal

2026-06-20 [12-orchard-rd] Loved the barn.
It needs a roof.
2026-06-21 [4-elm-st] Too near the road.
2026-06-22 [12-orchard-rd] Second visit.
2026-06-22 [dream] Nothing much.

## 2026-06-23 9-mesa-ln

- Steep drive.
- Good well.
"""


@pytest.fixture
def original(tmp_path):
    path = tmp_path / "old.db"
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(
            """CREATE TABLE files(path PRIMARY KEY, content, updated_at);
            CREATE TABLE yearnings(key PRIMARY KEY, prompt, confidence REAL, weight REAL, status, source, last_touched);
            CREATE TABLE skill_metrics(skill, metric_key, value REAL, n, window, updated_at);
            CREATE TABLE skill_params(skill, param_key, value, updated_at);
            CREATE TABLE sessions(turn_id PRIMARY KEY, started_at, role, content);
            INSERT INTO yearnings VALUES ('timeline', 'When?', 0.9, 2, 'open', 'core', 1),
                ('goats', 'Goats?', 0.5, 1, 'open', 'onboarding', 1);
            INSERT INTO skill_metrics VALUES ('board', 'up_rate', 0.5, 10, 7, 1);
            INSERT INTO skill_params VALUES ('scout', 'explore', '0.1', 1), ('scout', 'tone', 'warm', 1);
            INSERT INTO sessions VALUES ('t1', '2026-06-20', 'user', 'Hello');"""
        )
        files = {
            "IDENTITY.md": "I advise a goat keeper.",
            "JOURNAL.md": JOURNAL,
            "scout/PLAYBOOK.md": "Barns first.",
            "../up.txt": "Odd.",
        }
        db.executemany("INSERT INTO files VALUES (?, ?, 1)", files.items())
    return path


async def test_an_earlier_brain_is_copied_in_and_its_journal_split_by_home(world, original):
    untouched = original.read_bytes()
    await world.market()
    await world.advisor(adopt=str(original))
    files = await world.files("a")
    assert (
        "Loved the barn.\nIt needs a roof.\n2026-06-22 [12-orchard-rd] Second visit."
        in files["wiki/home/12-orchard-rd.md"]
    )
    assert (
        "Too near" in files["wiki/home/4-elm-st.md"]
        and "Good well" in files["wiki/home/9-mesa-ln.md"]
    )
    assert "JOURNAL.md" not in files and all(
        line.lstrip("# ") in "".join(files.values()) for line in [*JOURNAL.split("\n"), "Odd."]
    )
    assert files["IDENTITY.md"] == "I advise a goat keeper."
    found = {y.key: y.confidence for y in await mind.yearnings(world.caller, "a")}
    assert (len(found), found["timeline"], found["goats"]) == (8, 0.9, 0.5)
    scout = next(view for view in await mind.skills(world.caller, "a") if view.skill == "scout")
    assert (scout.playbook, scout.params["explore"]) == ("Barns first.", 0.1)
    assert [turn.content for turn in await mind.transcript(world.caller, "a")] == ["Hello"]
    await world.beat("a", "dream")
    assert await world.lint_errors("a") == [] and len((await world.board())["cards"]) == 5
    assert original.read_bytes() == untouched and not list(original.parent.glob("old.db-*"))


async def test_a_file_that_is_no_such_brain_adds_nothing(world, tmp_path):
    await world.market(sold=0, for_sale=1)
    (tmp_path / "notes.txt").write_text("not a database at all, whatever its name says")
    for name in ("notes.txt", "missing.db"):
        with pytest.raises(BadInput, match="not a brain"):
            await world.advisor(adopt=str(tmp_path / name))
    assert len(await runs.status(world.caller)) == 1
