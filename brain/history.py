"""Reading commits back: dreams, their diffs, and the history of a page."""

import difflib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from brain.brain import Brain
from brain.db.protocol import Row
from brain.db.tables import AMONG, among
from brain.wiki.page import HUBS, INDEX

DREAM = "dream"
_WOVEN = f"tbl = 'files' AND key <> '{INDEX}' AND key NOT GLOB '{HUBS}*'"
_OF_RUN = "commit_id IN (SELECT id FROM commits WHERE run = ?)"


@dataclass(frozen=True)
class Dream:
    commit: int  # its last
    run: str
    at: str
    tally: str
    undone: bool
    expired: bool  # its before-images are gone, so it can be neither shown nor undone
    notes: dict[
        str, Any
    ]  # counts, lint, model, tokens, dollars and seconds; empty if it was cut short


@dataclass(frozen=True)
class Diff:
    path: str
    before: str | None
    after: str | None

    @property
    def unified(self) -> str:
        old, new = ((side or "").splitlines() for side in (self.before, self.after))
        names = (
            f"a/{self.path}" if self.before else "/dev/null",
            f"b/{self.path}" if self.after else "/dev/null",
        )
        return "\n".join(difflib.unified_diff(old, new, *names, lineterm="", n=2))


@dataclass(frozen=True)
class Revision:
    commit: int
    run: str
    at: str
    beat: str
    author: str
    undone: bool
    diff: Diff


async def dreams(brain: Brain, limit: int = 1000) -> list[Dream]:
    """Newest first."""
    sql = """SELECT id, run, at, tally, undone, expired, notes FROM commits AS last WHERE beat = ?
        AND part = (SELECT max(part) FROM commits WHERE run = last.run) ORDER BY id DESC LIMIT ?"""
    return [
        Dream(
            row["id"],
            row["run"],
            row["at"],
            row["tally"] or f"{row['at'][:10]} [dream] unfinished",
            bool(row["undone"]),
            bool(row["expired"]),
            json.loads(row["notes"] or "{}"),
        )
        for row in await brain.db.query(sql, (DREAM, limit))
    ]


async def tallies(brain: Brain, limit: int) -> list[str]:
    """Of the dreams that changed something and still stand, newest first."""
    sql = """SELECT tally FROM commits WHERE beat = ? AND tally IS NOT NULL AND NOT undone
        AND json_extract(notes, '$.counts') <> '{}' ORDER BY id DESC LIMIT ?"""
    return [row["tally"] for row in await brain.db.query(sql, (DREAM, limit))]


async def run_of(brain: Brain, commit: int) -> Row | None:
    return next(
        iter(
            await brain.db.query("SELECT run, beat, expired FROM commits WHERE id = ?", (commit,))
        ),
        None,
    )


async def totals(brain: Brain, run: str) -> dict[str, int]:
    """What a run changed, counted from its before-images: `pages`, `links`, `yearnings`, `retired`, and TABLE:OP."""
    sql = f"""SELECT tbl || ':' || op AS what, count(DISTINCT key) AS n FROM changes WHERE {_OF_RUN} GROUP BY 1
        UNION ALL SELECT 'pages', count(DISTINCT key) FROM changes INDEXED BY changes_by_commit
            WHERE {_OF_RUN} AND {_WOVEN}
        UNION ALL SELECT 'links', coalesce(sum(links), 0) FROM commits WHERE run = ?
        UNION ALL SELECT 'yearnings', count(DISTINCT yearning) FROM moves WHERE run = ?"""
    return {row["what"]: row["n"] for row in await brain.db.query(sql, (run,) * 4) if row["n"]}


async def changed_pages(brain: Brain, run: str, limit: int = -1) -> list[str]:
    """The smaller families of pages first, because those are the ones that a person reads."""
    sql = f"SELECT DISTINCT key FROM changes INDEXED BY changes_by_commit WHERE {_OF_RUN} AND {_WOVEN}"
    families: dict[str, list[str]] = {}
    for row in await brain.db.query(sql, (run,)):
        families.setdefault(row["key"].rpartition("/")[0], []).append(row["key"])
    paths = [path for family in sorted(families.values(), key=len) for path in sorted(family)]
    return paths if limit < 0 else paths[:limit]


async def images(brain: Brain, runs: Sequence[str], table: str, keys: Iterable[str]) -> list[Row]:
    """For each of these runs' changes, newest first: `key`, `before`, and `after` unless `is_latest`."""
    sql = f"""SELECT change.key, change.before, change.commit_id,
            iif(change.op = 'drop', NULL, later.before) AS after, later.key IS NULL AND change.op <> 'drop' AS is_latest
        FROM changes AS change INDEXED BY changes_by_key LEFT JOIN changes AS later ON later.rowid = (
            SELECT rowid FROM changes INDEXED BY changes_by_key
            WHERE tbl = change.tbl AND key = change.key AND commit_id > change.commit_id ORDER BY commit_id LIMIT 1)
        WHERE +change.commit_id IN (SELECT id FROM commits WHERE run {AMONG})
            AND change.tbl = ? AND change.key {AMONG}"""
    rows = await among(brain.db, sql, keys, (json.dumps(list(runs)), table))
    return sorted(rows, key=lambda row: -row["commit_id"])


async def diffs(brain: Brain, run: str, paths: Sequence[str]) -> list[Diff]:
    sql = f"SELECT path, content FROM files WHERE path {AMONG}"
    now = {row["path"]: row["content"] for row in await among(brain.db, sql, paths)}
    before = {}
    after = {}
    for row in await images(brain, [run], "files", paths):
        before[row["key"]] = row["before"]
        if row["key"] not in after:
            after[row["key"]] = now.get(row["key"]) if row["is_latest"] else row["after"]
    return [Diff(path, before[path], after[path]) for path in paths if path in before]


async def revisions(
    brain: Brain, path: str, content: str | None, limit: int = 100
) -> list[Revision]:
    """Newest first, back to where before-images have expired."""
    sql = """SELECT id, run, at, beat, author, undone, before FROM changes JOIN commits ON id = commit_id
        WHERE tbl = 'files' AND key = ? ORDER BY commit_id DESC LIMIT ?"""
    found = []
    for row in await brain.db.query(sql, (path, limit)):
        diff = Diff(path, row["before"], content)
        found.append(
            Revision(
                row["id"],
                row["run"],
                row["at"],
                row["beat"],
                row["author"],
                bool(row["undone"]),
                diff,
            )
        )
        content = row["before"]
    return found
