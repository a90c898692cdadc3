"""Reading commits back: dreams, their diffs, and the history of a page."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from brain.brain import Brain
from brain.db.packing import unpack
from brain.db.protocol import Row
from brain.db.tables import AMONG, among
from brain.serialize import INTERNAL, from_json, named
from brain.wiki import lines
from brain.wiki.page import HUBS, INDEX

DREAM = "dream"
_WOVEN = f"tbl = 'files' AND key <> '{INDEX}' AND key NOT GLOB '{HUBS}*'"
ROUTINE = "routine"  # the `op` of an image that stands for a run of routine changes
_OF_RUN = "commit_id IN (SELECT id FROM commits WHERE run = ?)"


@dataclass(frozen=True)
class Dream:
    commit: int  # its last
    at: str
    tally: str
    undone: bool
    run: str = field(metadata=INTERNAL)
    # Its before-images are gone, so it can be neither shown nor undone.
    expired: bool = field(metadata=INTERNAL)
    finished: bool = field(metadata=INTERNAL)  # one that was cut short has none of the fields below
    learned: list[str] = field(default_factory=list)  # up to three sentences
    counts: dict[str, int] = field(default_factory=dict)  # empty if it changed nothing
    lint: dict[str, int] = field(default_factory=dict)  # problems, by kind
    no_model: str | None = None  # why it ran without a model
    tokens: int = 0
    dollars: float | None = None
    seconds: float = 0.0


@dataclass(frozen=True)
class Diff:
    path: str
    unified: str = field(metadata=named("diff"))
    before: str | None = field(metadata=INTERNAL)
    after: str | None = field(metadata=INTERNAL)

    @classmethod
    def between(cls, path: str, before: str | None, after: str | None) -> "Diff":
        hunks = list(
            lines.unified((before or "").splitlines(), (after or "").splitlines(), context=2)
        )
        old = f"a/{path}" if before else "/dev/null"
        new = f"b/{path}" if after else "/dev/null"
        heading = [f"--- {old}", f"+++ {new}"] if hunks else []
        return cls(path, "\n".join([*heading, *hunks]), before, after)


@dataclass(frozen=True)
class Revision:
    commit: int
    at: str
    beat: str
    author: str
    undone: bool
    unified: str = field(metadata=named("diff"))
    run: str = field(metadata=INTERNAL)
    diff: Diff = field(metadata=INTERNAL)


async def dreams(brain: Brain, limit: int = 1000) -> list[Dream]:
    """Return an agent's dreams, newest first."""
    sql = """SELECT id AS "commit", run, at, tally, undone, expired, notes FROM commits AS last
        WHERE beat = ? AND part = (SELECT max(part) FROM commits WHERE run = last.run)
        ORDER BY id DESC LIMIT ?"""
    return [_dream(row) for row in await brain.db.query(sql, (DREAM, limit))]


def _dream(row: Row) -> Dream:
    notes = json.loads(row["notes"] or "{}")
    derived = {
        "tally": row["tally"] or f"{row['at'][:10]} [dream] unfinished",
        "undone": bool(row["undone"]),
        "expired": bool(row["expired"]),
        "finished": bool(notes),
    }
    return from_json(Dream, row | notes | derived)


async def tallies(brain: Brain, limit: int) -> list[str]:
    """List the tallies of the dreams that changed something and still stand, newest first."""
    sql = """SELECT tally FROM commits WHERE beat = ? AND tally IS NOT NULL AND NOT undone
        AND json_extract(notes, '$.counts') <> '{}' ORDER BY id DESC LIMIT ?"""
    return [row["tally"] for row in await brain.db.query(sql, (DREAM, limit))]


async def committed(brain: Brain, runs: Iterable[str]) -> set[str]:
    """Pick out the runs that made a commit."""
    sql = f"SELECT DISTINCT run FROM commits WHERE run {AMONG}"
    return {row["run"] for row in await among(brain.db, sql, runs)}


async def run_of(brain: Brain, commit: int) -> Row | None:
    return next(
        iter(
            await brain.db.query("SELECT run, beat, expired FROM commits WHERE id = ?", (commit,))
        ),
        None,
    )


async def totals(brain: Brain, run: str) -> dict[str, int]:
    """Count what a run changed: `pages`, `links`, `yearnings`, `retired`, and each TABLE:OP."""
    sql = f"""SELECT tbl || ':' || op AS what, count(DISTINCT key) AS n FROM changes WHERE {_OF_RUN} GROUP BY 1
        UNION ALL SELECT 'pages', count(DISTINCT key) FROM changes INDEXED BY changes_by_commit
            WHERE {_OF_RUN} AND {_WOVEN}
        UNION ALL SELECT 'links', coalesce(sum(links), 0) FROM commits WHERE run = ?
        UNION ALL SELECT 'yearnings', count(DISTINCT yearning) FROM moves WHERE run = ?"""
    return {row["what"]: row["n"] for row in await brain.db.query(sql, (run,) * 4) if row["n"]}


async def changed_pages(brain: Brain, run: str, limit: int = -1) -> list[str]:
    """List the pages that a run changed, the smaller families first, as people read those."""
    sql = f"SELECT DISTINCT key FROM changes INDEXED BY changes_by_commit WHERE {_OF_RUN} AND {_WOVEN}"
    families: dict[str, list[str]] = {}
    for row in await brain.db.query(sql, (run,)):
        families.setdefault(row["key"].rpartition("/")[0], []).append(row["key"])
    paths = [path for family in sorted(families.values(), key=len) for path in sorted(family)]
    return paths if limit < 0 else paths[:limit]


async def last_changes(brain: Brain, rows: Sequence[tuple[str, str]]) -> dict[tuple[str, str], Row]:
    """Give the `op` and `beat` of the last kept change to each row, given by table and key."""
    sql = """SELECT value AS key, op, beat FROM json_each(?2) CROSS JOIN changes ON changes.rowid = (
            SELECT rowid FROM changes INDEXED BY changes_by_key
            WHERE tbl = ?1 AND changes.key = value ORDER BY commit_id DESC LIMIT 1)
        CROSS JOIN commits ON commits.id = commit_id"""
    found: dict[tuple[str, str], Row] = {}
    for table in {table for table, _ in rows}:
        keys = [key for of, key in rows if of == table]
        found |= {(table, row["key"]): row for row in await among(brain.db, sql, keys, (table,))}
    return found


async def images(brain: Brain, runs: Sequence[str], table: str, keys: Iterable[str]) -> list[Row]:
    """List these runs' changes, newest first: `key`, `before`, and `after` unless `is_latest`."""
    sql = f"""SELECT change.key, change.before, change.commit_id,
            iif(change.op = 'drop', NULL, later.before) AS after, later.key IS NULL AND change.op <> 'drop' AS is_latest
        FROM changes AS change INDEXED BY changes_by_key LEFT JOIN changes AS later ON later.rowid = (
            SELECT rowid FROM changes INDEXED BY changes_by_key
            WHERE tbl = change.tbl AND key = change.key AND commit_id > change.commit_id ORDER BY commit_id LIMIT 1)
        WHERE +change.commit_id IN (SELECT id FROM commits WHERE run {AMONG})
            AND change.tbl = ? AND change.key {AMONG}"""
    rows = await among(brain.db, sql, keys, (json.dumps(list(runs)), table))
    for row in rows:
        row["before"] = unpack(row["before"])
        row["after"] = unpack(row["after"])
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
    return [Diff.between(path, before[path], after[path]) for path in paths if path in before]


async def revisions(
    brain: Brain, path: str, content: str | None, limit: int = 100
) -> list[Revision]:
    """List a page's revisions, newest first, back to where before-images have expired."""
    sql = """SELECT id, run, at, beat, author, undone, before FROM changes JOIN commits ON id = commit_id
        WHERE tbl = 'files' AND key = ? ORDER BY commit_id DESC LIMIT ?"""
    found = []
    for row in await brain.db.query(sql, (path, limit)):
        before = unpack(row["before"])
        diff = Diff.between(path, before, content)
        found.append(
            Revision(
                commit=row["id"],
                at=row["at"],
                beat=row["beat"],
                author=row["author"],
                undone=bool(row["undone"]),
                unified=diff.unified,
                run=row["run"],
                diff=diff,
            )
        )
        content = before
    return found


async def last_commit_at(brain: Brain) -> str | None:
    rows = await brain.db.query("SELECT at FROM commits ORDER BY id DESC LIMIT 1")
    return rows[0]["at"] if rows else None


async def last_commit_before(brain: Brain, moment: str) -> str | None:
    (row,) = await brain.db.query("SELECT max(at) AS at FROM commits WHERE at < ?", (moment,))
    at: str | None = row["at"]
    return at


async def edition(brain: Brain) -> tuple[int, int, int]:
    """Return the last commit, event and turn. What was read is current until one of them rises."""
    sql = """SELECT (SELECT max(id) FROM commits) AS "commit", (SELECT max(id) FROM events) AS event,
        (SELECT max(turn_id) FROM sessions) AS turn"""
    (row,) = await brain.db.query(sql)
    return row["commit"] or 0, row["event"] or 0, row["turn"] or 0


async def oldest_undoable(brain: Brain) -> int:
    """Give the id of the first commit that still has its before-images."""
    rows = await brain.db.query("SELECT id FROM commits WHERE NOT expired ORDER BY id LIMIT 1")
    return int(rows[0]["id"]) if rows else 0
