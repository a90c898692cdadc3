"""Pages as they are stored, with their links."""

import json
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from dataclasses import dataclass

from brain.brain import Brain
from brain.db.protocol import Statement
from brain.db.tables import AMONG, Table, among, bulk, scan
from brain.wiki import claims, links
from brain.wiki.page import Page, can_cite, is_derived
from brain.wiki.text import has_unspaced

FILES = Table("files", ("path", "content"))


@dataclass(frozen=True, slots=True)
class PageInfo:
    path: str
    title: str
    stage: str


def shelf_of(path: str, page: Page) -> str | None:
    """Say where the index files a page: its type, then a group within the type."""
    if is_derived(path):
        return None
    folders = path.split("/")[:-1]
    if len(folders) > 1 and folders[0] == "wiki":
        type = folders[1]
        inner = folders[2:]
    else:
        type = folders[0] if folders else "other"
        inner = []
    group = page.get("group") or "/".join(inner)
    return f"archive/{type} {group}".rstrip() if page.stage == "archived" else f"{type}/{group}"


def statements(
    changed: Mapping[str, tuple[str | None, str]], at: str
) -> tuple[list[Statement], int]:
    """Give the SQL that stores these pages, each (before, after), and how many links it adds."""
    rows = []
    unlinked = []  # pages that lost a link, and have all of theirs written again
    linked = []
    added = 0
    for path, (before, content) in changed.items():
        may_have_claims = can_cite(path) and "[^" in content
        page = Page.parse(content) if may_have_claims else Page.head(content)
        cited = len(claims.claims_in(page.prose))
        title = page.title(path)
        shelf = shelf_of(path, page)
        unspaced = int(shelf is not None and (has_unspaced(content) or has_unspaced(title)))
        rows.append(
            (path, at, links.name_of(path), title, page.stage, shelf, cited, unspaced, content)
        )
        old = set(links.targets(before or ""))
        new = set(links.targets(content))
        added += 0 if is_derived(path) else len(new - old)
        if old - new:
            unlinked.append(path)
            old = set()
        if gained := new - old:
            linked.append((path, json.dumps(sorted(gained))))

    def build() -> Iterator[Statement]:
        yield from bulk(
            """INSERT INTO files(path, updated_at, name, title, stage, shelf, claims, unspaced, content)
            VALUES {} ON CONFLICT(path) DO UPDATE SET updated_at = excluded.updated_at,
            title = excluded.title, stage = excluded.stage, shelf = excluded.shelf,
            claims = excluded.claims, unspaced = excluded.unspaced, content = excluded.content""",
            rows,
        )
        if unlinked:
            yield (
                f"DELETE FROM links WHERE source IN (SELECT id FROM files WHERE path {AMONG})",
                (json.dumps(unlinked),),
            )
        yield from bulk(
            """INSERT OR IGNORE INTO links SELECT files.id, target.value FROM (VALUES {}) AS page
            CROSS JOIN files ON files.path = page.column1 CROSS JOIN json_each(page.column2) AS target""",
            linked,
        )

    return list(build()), added


async def read(brain: Brain, path: str) -> str | None:
    rows = await brain.db.query("SELECT content FROM files WHERE path = ?", (path,))
    return rows[0]["content"] if rows else None


async def pages(brain: Brain, paths: Iterable[str]) -> dict[str, Page]:
    return {
        path: Page.parse(row["content"])
        for path, row in (await FILES.load(brain.db, paths)).items()
    }


async def matching(brain: Brain, glob: str = "*") -> list[PageInfo]:
    parts = scan(brain.db, "files", "path, title, stage", "path GLOB ?", (glob,), size=20_000)
    found = [
        PageInfo(row["path"], row["title"] or row["path"], row["stage"])
        async for rows in parts
        for row in rows
    ]
    return sorted(found, key=lambda page: page.path)


async def every(brain: Brain) -> AsyncIterator[dict[str, str]]:
    """Yield the text of every page, by path, some at a time."""
    async for rows in scan(brain.db, "files", "path, content"):
        yield {row["path"]: row["content"] for row in rows}


async def contents(brain: Brain, glob: str) -> AsyncIterator[dict[str, str]]:
    """Yield the text of the listed pages that match, by path, some at a time."""
    matches = "shelf NOT NULL AND path GLOB ?"
    async for rows in scan(brain.db, "files", "path, content", matches, (glob,)):
        yield {row["path"]: row["content"] for row in rows}


async def on_shelves(brain: Brain, shelves: Iterable[str]) -> list[str]:
    """Return the paths of the pages that are filed on these shelves."""
    shelved = f"id IN (SELECT id FROM files WHERE shelf {AMONG})"
    parts = scan(brain.db, "files", "path", shelved, (json.dumps(list(shelves)),), size=20_000)
    return [row["path"] async for rows in parts for row in rows]


async def resolve(brain: Brain, targets: Iterable[str]) -> dict[str, PageInfo | None]:
    wanted = list(targets)
    names = {target.rpartition("/")[2] for target in wanted}
    found: dict[str, dict[str, PageInfo]] = defaultdict(dict)
    for row in await among(
        brain.db, f"SELECT name, path, title, stage FROM files WHERE name {AMONG}", names
    ):
        found[row["name"]][row["path"]] = PageInfo(row["path"], row["title"], row["stage"])
    near = {target: found[target.rpartition("/")[2]] for target in wanted}
    return {target: infos.get(links.choose(target, infos) or "") for target, infos in near.items()}


async def loosely_named(brain: Brain, names: Iterable[str]) -> dict[str, str]:
    """Give the page that each name misspells, where it could be only one."""
    wanted = {name: links.loosely(name) for name in names}
    if not wanted:
        return {}
    # A name that is only letters, digits and dashes needs no Python to be ruled out.
    could_match = f"""shelf NOT NULL AND id IN (SELECT id FROM files
        WHERE name GLOB '*[^a-z0-9-]*' OR replace(name, '-', '') {AMONG})"""
    bare = json.dumps([re.sub(r"[\W_]", "", loose) for loose in wanted.values()])
    found: dict[str, dict[str, str]] = defaultdict(dict)
    async for rows in scan(brain.db, "files", "path, name", could_match, (bare,), size=20_000):
        for row in rows:
            found[links.loosely(row["name"])][row["path"]] = row["name"]
    meant = {}
    for name, loose in wanted.items():
        if len(set(found[loose].values())) == 1:
            meant[name] = min(found[loose], key=lambda path: (len(path), path))
    return meant


async def backlinks(brain: Brain, path: str) -> list[PageInfo]:
    """List the pages that link here, with hubs last."""
    meant = [
        target
        for target, page in (await resolve(brain, links.spellings(path))).items()
        if page and page.path == path
    ]
    sql = f"SELECT DISTINCT path, title, stage FROM links JOIN files ON files.id = source WHERE target {AMONG}"
    found = [PageInfo(**row) for row in await among(brain.db, sql, meant) if row["path"] != path]
    return sorted(found, key=lambda page: (is_derived(page.path), page.path))


async def linked(brain: Brain, paths: Iterable[str]) -> dict[str, set[str]]:
    """Give for each of these pages the paths of those that link to it. Hubs do not count."""
    meaning = {target: path for path in paths for target in links.spellings(path)}
    sql = f"SELECT target, path FROM links JOIN files ON files.id = source WHERE shelf IS NOT NULL AND target {AMONG}"
    found: dict[str, set[str]] = defaultdict(set)
    for row in await among(brain.db, sql, meaning):
        found[meaning[row["target"]]].add(row["path"])
    return dict(found)


async def page_count(brain: Brain) -> int:
    sql = """SELECT (SELECT coalesce(sum(pages), 0) FROM shelves) + (SELECT count(*) FROM files WHERE shelf IS NULL)
        AS n"""
    return int((await brain.db.query(sql))[0]["n"])


async def claim_count(brain: Brain) -> int:
    sql = "SELECT coalesce(sum(claims), 0) AS n FROM files WHERE claims > 0"
    (row,) = await brain.db.query(sql)
    return int(row["n"])


async def titled(brain: Brain, title: str) -> list[str]:
    """Return the paths of the pages with this title, whatever its case. Archived ones come last."""
    sql = "SELECT path FROM files WHERE title = ? COLLATE NOCASE ORDER BY stage = 'archived', path"
    return [row["path"] for row in await brain.db.query(sql, (title.strip(),))]
