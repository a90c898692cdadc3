"""Commits: keyed, fenced by the run's token, and kept with before-images."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from brain import events, history, outbox
from brain.brain import Brain, fence
from brain.db.packing import pack
from brain.db.protocol import DatabaseError, Row, Statement
from brain.db.tables import AMONG, Table, bulk
from brain.draft import Change, Draft
from brain.history import DREAM, ROUTINE
from brain.wiki import claims, files
from brain.wiki.files import FILES
from brain.wiki.page import Page, can_cite


@dataclass
class Committer:
    """Lands one run's drafts, one after another."""

    brain: Brain
    run: str
    beat: str
    token: int
    part: int = 0
    last_id: int = 0
    last_at: str | None = None  # of the brain's last commit, by any run
    resume: Any = None  # what this run's last commit left, if it was cut short

    @classmethod
    async def begin(cls, brain: Brain, run: str, beat: str, token: int) -> "Committer":
        await brain.take(token)
        sql = """SELECT id, at, (SELECT max(part) FROM commits WHERE run = ?1) AS part,
            (SELECT resume FROM commits WHERE run = ?1 AND resume IS NOT NULL ORDER BY part DESC) AS resume
            FROM commits ORDER BY id DESC LIMIT 1"""
        if not (rows := await brain.db.query(sql, (run,))):
            return cls(brain, run, beat, token)
        last = rows[0]
        return cls(
            brain,
            run,
            beat,
            token,
            last["part"] or 0,
            last["id"],
            last["at"],
            json.loads(last["resume"] or "null"),
        )

    async def commit(self, draft: Draft) -> bool:
        """Write a draft, and return whether there was anything in it."""
        await _add_footnotes(draft)
        changes = await draft.changes()
        if not (changes or draft.events or draft.outbox or draft.tally or draft.undoes):
            return False
        imaged = await self._imaged(draft, changes)
        if len(changes) > 100:
            statements = await asyncio.to_thread(self._statements, draft, changes, imaged)
        else:
            statements = self._statements(draft, changes, imaged)
        await self._land(statements)
        self.part += 1
        self.last_id += 1
        self.last_at = draft.at
        return True

    async def _land(self, statements: Sequence[Statement]) -> None:
        try:
            await self.brain.db.batch(statements, repeatable=True)
        except DatabaseError:
            # It landed if its reply was lost, and then clashed with its own key when sent again.
            sql = "SELECT 1 FROM commits WHERE run = ? AND part = ?"
            if not await self.brain.db.query(sql, (self.run, self.part + 1)):
                raise

    async def _imaged(self, draft: Draft, changes: Sequence[Change]) -> list[tuple[Change, str]]:
        """Choose the changes that a page's history or a dream's undoing needs, each with its `op`."""
        if self.beat == DREAM:
            return [(change, _op(change)) for change in changes]
        edited = [(c.table.name, c.key) for c in changes if c.table.images and c.before]
        last = await history.last_changes(self.brain, edited)
        imaged = []
        for change in changes:
            previous = last.get((change.table.name, change.key), {})
            if change.table is not FILES:
                # Its only use is to show what a dream left, to whoever undoes that dream.
                if previous.get("beat") == DREAM:
                    imaged.append((change, _op(change)))
            elif not draft.is_routine:
                imaged.append((change, _op(change)))
            elif previous.get("op") != ROUTINE and previous.get("beat") != self.beat:
                imaged.append((change, ROUTINE))
        return imaged

    def _statements(
        self, draft: Draft, changes: Sequence[Change], imaged: Sequence[tuple[Change, str]]
    ) -> list[Statement]:
        id = self.last_id + 1
        puts: dict[Table, list[Row]] = defaultdict(list)
        drops: dict[Table, list[str]] = defaultdict(list)
        pages = {}
        images = [
            (id, c.table.name, c.key, op, pack(encode(c.table, c.before))) for c, op in imaged
        ]
        for change in changes:
            if change.after is None:
                drops[change.table].append(change.key)
            elif change.table is FILES:
                pages[change.key] = (encode(FILES, change.before), change.after["content"])
            else:
                puts[change.table].append(change.after)
        written, links = files.statements(pages, draft.at)
        resume = None if draft.resume is None else json.dumps(draft.resume)
        notes = None if draft.notes is None else json.dumps(draft.notes)
        statements: list[Statement] = [
            fence(self.token),
            (
                """INSERT INTO commits(id, run, part, beat, author, at, resume, links, tally, notes)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                (
                    id,
                    self.run,
                    self.part + 1,
                    self.beat,
                    draft.author,
                    draft.at,
                    resume,
                    links,
                    draft.tally,
                    notes,
                ),
            ),
            *bulk("INSERT INTO changes VALUES {}", images),
            *(table.delete(keys) for table, keys in drops.items()),
            *(
                statement
                for table, rows in puts.items()
                for statement in table.upsert(rows, draft.at)
            ),
            *written,
            *events.statements(draft.events),
            *outbox.statements(draft.outbox, id),
        ]
        if draft.undoes:
            statements.append(
                (f"UPDATE commits SET undone = 1 WHERE run {AMONG}", (json.dumps(draft.undoes),))
            )
        return statements


def _op(change: Change) -> str:
    if change.before is None:
        return "add"
    return "drop" if change.after is None else "edit"


def encode(table: Table, row: Row | None) -> str | None:
    """Give a row's before-image."""
    if row is None:
        return None
    return str(row["content"]) if table is FILES else json.dumps(row)


def decode(table: Table, key: str, image: str | None) -> Row | None:
    if image is None:
        return None
    return {"path": key, "content": image} if table is FILES else dict(json.loads(image))


async def _add_footnotes(draft: Draft) -> None:
    """Date each citation by its event, so that no author can date a claim by when it was filed."""
    staged = draft.staged(FILES).items()
    citing = {
        path: row["content"]
        for path, row in staged
        if row and "[^" in row["content"] and can_cite(path)
    }
    pages = {path: Page.parse(content) for path, content in citing.items()}
    missing = {
        path: set(claims.citations(citing[path])) - page.footnotes.keys()
        for path, page in pages.items()
    }
    found = await events.by_id(draft.brain, (id for ids in missing.values() for id in ids))
    for path, ids in missing.items():
        if notes := {
            id: f"{found[id].day} · {found[id].type} · {found[id].origin}"
            for id in ids
            if id in found
        }:
            draft.write(path, replace(pages[path], footnotes=pages[path].footnotes | notes))


async def expire(brain: Brain, token: int, before: str) -> None:
    """Forget old before-images, transcripts and requests. Events, tallies and pages stay."""
    old = "SELECT id FROM commits WHERE at < ? AND NOT expired"
    if not await brain.db.query(f"{old} LIMIT 1", (before,)):
        return
    steps = (
        f"DELETE FROM changes WHERE commit_id IN ({old})",
        "DELETE FROM commits WHERE at < ? AND tally IS NULL AND id < (SELECT max(id) FROM commits)",
        "UPDATE commits SET expired = 1 WHERE at < ? AND NOT expired",
        "DELETE FROM sessions WHERE started_at < ?",
        "DELETE FROM requests WHERE at < ? AND (result IS NOT NULL OR error IS NOT NULL)",
    )
    await brain.db.batch([fence(token), *((sql, (before,)) for sql in steps)], repeatable=True)
