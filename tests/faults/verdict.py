"""What must hold once the work is finished."""

import re
from collections import Counter
from collections.abc import Iterator

from tests.faults.home import Home

# How a brain got where it is, as opposed to what it knows.
_HISTORY = ("head", "commits", "changes", "requests", "sessions", "shelves", "receipts", "labels")
_WORD = re.compile(r"word\d{6}")
_RANDOM = re.compile(r"[0-9a-f]{16,}")


def problems(unbroken: Home, broken: Home, accepted: dict[str, list[str]]) -> list[str]:
    found = [
        problem for database in ("fleet.db", "board.db") for problem in _damage(broken, database)
    ]
    found += [
        f"Run {row} did not finish."
        for row in broken.rows("SELECT id, beat FROM runs WHERE outcome <> 'ok'")
    ]
    for name, brain in broken.rows("SELECT name, brain FROM agents"):
        found += _damage(broken, brain)
        found += [
            f"{name} has not published {row}."
            for row in broken.rows("SELECT * FROM outbox", (), brain)
        ]
        if name.startswith("busy"):
            found += _signals(broken, name, brain, accepted[name])
        else:
            found += _differences(name, _knowledge(unbroken, name), _knowledge(broken, name))
        lints = [_lint(home, name) for home in (unbroken, broken)]
        found += [
            f"{name}: lint finds {kind}, as it does not unbroken." for kind in lints[1] - lints[0]
        ]
    return found


def _lint(home: Home, name: str) -> set[str]:
    """The command itself fails on a broken link or an unreachable page."""
    ((now,),) = home.rows("SELECT max(started_at) FROM runs")
    return {problem["kind"] for problem in home.json(["lint", name], now)}


def _damage(home: Home, database: str) -> Iterator[str]:
    if (said := home.rows("PRAGMA integrity_check", (), database)) != [("ok",)]:
        yield f"{database}: {said}"
    for (index,) in home.rows(
        "SELECT name FROM sqlite_master WHERE name GLOB '*_fts'", (), database
    ):
        home.rows(
            f"INSERT INTO {index}({index}, rank) VALUES ('integrity-check', 1)", (), database
        )  # or it raises


def _signals(home: Home, name: str, brain: str, accepted: list[str]) -> Iterator[str]:
    places = {
        "events": "SELECT text FROM events WHERE type = 'say'",
        "pages": "SELECT content FROM files WHERE path GLOB 'wiki/words/*'",
    }
    for place, sql in places.items():
        counted = Counter(
            word for (text,) in home.rows(sql, (), brain) for word in _WORD.findall(text)
        )
        if wrong := {
            word: counted[word]
            for word in {*counted, *accepted}
            if counted[word] != accepted.count(word)
        }:
            yield f"{name}: {len(wrong)} signals are not in its {place} exactly once, such as {min(wrong.items())}."


def _knowledge(home: Home, name: str) -> dict[str, Counter]:
    ((id, brain),) = home.rows("SELECT id, brain FROM agents WHERE name = ?", (name,))
    tables = home.rows(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '*_fts*'", (), brain
    )
    rows = {
        table: home.rows(f"SELECT * FROM {table}", (), brain)
        for (table,) in tables
        if table not in _HISTORY
    }
    sql = "SELECT topic, key, body FROM items WHERE agent = ? AND body NOT NULL"
    rows["board"] = home.rows(sql, (id,), "board.db")
    return {
        table: Counter(_RANDOM.sub("#", repr(row)) for row in found)
        for table, found in rows.items()
    }


def _differences(
    name: str, unbroken: dict[str, Counter], broken: dict[str, Counter]
) -> Iterator[str]:
    for table, wanted in unbroken.items():
        if broken[table] != wanted:
            lost = wanted - broken[table]
            gained = broken[table] - wanted
            shown = f"  unbroken: {next(iter(lost), '')[:1500]}\n  broken:   {next(iter(gained), '')[:1500]}"
            yield f"{name}: {table} differs in {max(len(lost), len(gained))} rows, such as\n{shown}"
