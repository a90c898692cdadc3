"""Taking back whole runs, while keeping what other runs did since."""

import json
from collections import defaultdict
from collections.abc import Sequence

from brain import history, skills, yearnings
from brain.brain import STATE
from brain.commits import decode
from brain.db.packing import unpack
from brain.db.protocol import Row
from brain.db.tables import AMONG, Table, among, scan
from brain.draft import Draft
from brain.wiki import files, links
from brain.wiki.files import FILES
from brain.wiki.merge import three_way
from brain.wiki.page import Page, is_derived
from brain.wiki.retired import RETIRED

# Shelves, hubs and the index are left out: they are rebuilt from what remains.
TABLES = (
    FILES,
    STATE,
    RETIRED,
    yearnings.YEARNINGS,
    yearnings.MOVES,
    skills.METRICS,
    skills.PARAMS,
    skills.CHANGES,
)


class Conflict(Exception):
    pass


async def revert(draft: Draft, runs: Sequence[str], tables: Sequence[Table]) -> None:
    """Stage the reverse of these runs. `tables` are the kind's own."""
    touched: dict[str, dict[str, None]] = defaultdict(dict)
    of_runs = f"commit_id IN (SELECT id FROM commits WHERE run {AMONG})"
    async for rows in scan(
        draft.brain.db, "changes", "tbl, key", of_runs, (json.dumps(list(runs)),), 20_000
    ):
        for row in rows:
            if not (row["tbl"] == FILES.name and is_derived(row["key"])):
                touched[row["tbl"]][row["key"]] = None
    for table in (*TABLES, *tables):
        stored = await draft.rows(table, touched[table.name])
        state: dict[str, Row | None] = {key: stored.get(key) for key in touched[table.name]}
        for image in await history.images(draft.brain, runs, table.name, state):
            key = image["key"]
            after = stored.get(key) if image["is_latest"] else decode(table, key, image["after"])
            before = decode(table, key, image["before"])
            state[key] = _reverse(table, key, before, after, state[key])
        for key, restored in state.items():
            if restored is None:
                draft.drop(table, key)
            else:
                draft.put(table, restored)
    await _keep_link_targets(draft, runs)
    draft.undoes = list(runs)


def _reverse(
    table: Table, key: str, before: Row | None, after: Row | None, now: Row | None
) -> Row | None:
    if now == after:
        return before
    if now is None or after is None:
        return now
    if table is not FILES:
        if before is None:
            return now
        return {name: before[name] if now[name] == after[name] else now[name] for name in now}
    written = Page.parse(after["content"])
    earlier = Page.parse(before["content"]) if before else Page(written.heading, written.meta)
    page, clean = three_way(written, earlier, Page.parse(now["content"]))
    if not clean:
        raise Conflict(
            f"{key} has since been edited on the same lines. Edit that page by hand instead."
        )
    return {"path": key, "content": page.render()}


async def _keep_link_targets(draft: Draft, runs: Sequence[str]) -> None:
    """Keep the heading of a page that the runs made, if a later run linked to it."""
    gone = {
        c.key: c.before["content"]
        for c in await draft.changes(FILES)
        if c.after is None and c.before
    }
    linked = await files.linked(draft.brain, gone)
    sources = {source for linking in linked.values() for source in linking}
    later = await _linked_since(draft, runs, sources)
    for path in linked:
        if later & set(links.spellings(path)):
            page = Page.parse(gone[path])
            draft.write(path, Page(page.heading, page.meta).set(stage="stub"))


async def _linked_since(draft: Draft, runs: Sequence[str], sources: set[str]) -> set[str]:
    """Find the links that these pages gained since the runs. An older one meant a namesake."""
    # SQLite takes a bare column from the row that gave the minimum.
    sql = f"""SELECT key, before, min(commit_id) FROM changes INDEXED BY changes_by_key
        WHERE tbl = 'files' AND commit_id >= (SELECT min(id) FROM commits WHERE run {AMONG}) AND key {AMONG}
        GROUP BY key"""
    earlier = {
        row["key"]: unpack(row["before"])
        for row in await among(draft.brain.db, sql, sources, (json.dumps(runs),))
    }
    return {
        target
        for path, row in (await draft.rows(FILES, earlier)).items()
        for target in set(links.targets(row["content"])) - set(links.targets(earlier[path] or ""))
    }
