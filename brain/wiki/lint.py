"""Lint: what is wrong with a wiki. Only a broken link or an unreachable page is an error."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from brain import events
from brain.brain import Brain
from brain.db.protocol import Row
from brain.db.tables import AMONG, among, scan
from brain.draft import Draft
from brain.wiki import claims, files, links
from brain.wiki.page import INDEX, Page, can_cite, is_derived
from brain.wiki.text import clip, plain

ERRORS = ("broken_link", "unreachable")
STALE_DAYS = 180
OVERSIZED_CHARS = 12_000
SLICE = 200
_COLUMNS = "path, content, updated_at"


@dataclass(frozen=True, slots=True)
class Problem:
    kind: str  # broken_link, unreachable, orphan, duplicate, uncited, stale, oversized or disagreement
    path: str
    detail: str


def within(row: Row, today: date) -> Iterator[Problem]:
    """Yield the problems that can be seen from the page alone."""
    path = row["path"]
    page = Page.parse(row["content"])
    if not path.startswith("wiki/") or is_derived(path) or page.stage == "archived":
        return
    if "conflicts" in page.facts:
        yield Problem(
            "disagreement",
            path,
            clip(plain(page.facts["conflicts"]).rpartition("\n")[2].lstrip("- "), 160),
        )
    if len(page.prose) > OVERSIZED_CHARS:
        yield Problem(
            "oversized", path, f"{len(page.prose):,} characters of prose: fold or split it"
        )
    bullets = [line for line in links.without_code(page.prose).split("\n") if line.startswith("- ")]
    if uncited := [
        line
        for line in bullets
        if not claims.citations(line) and claims.words(links.LINK.sub("", line))
    ]:
        yield Problem(
            "uncited",
            path,
            f"{len(uncited)} without a citation, such as: {clip(plain(uncited[0][2:]), 80)}",
        )
    cited = claims.claims_in(page.prose)[:200]
    for number, claim in enumerate(cited):
        if any(claims.alike(claim, earlier) for earlier in cited[:number]):
            yield Problem("duplicate", path, f"said twice: {clip(plain(claim).lstrip('- '), 80)}")
            break
    if cited and (row["updated_at"] or "") < (today - timedelta(STALE_DAYS)).isoformat():
        yield Problem("stale", path, f"its claims have not been touched for {STALE_DAYS} days")


async def _check(
    brain: Brain, rows: Sequence[Row], today: date
) -> tuple[list[Problem], dict[str, list[str]]]:
    """Find these pages' problems, and the pages that each links to."""

    def read() -> tuple[list[Problem], dict[str, list[str]], dict[str, list[int]]]:
        return (
            [problem for row in rows for problem in within(row, today)],
            {row["path"]: links.targets(row["content"]) for row in rows},
            {
                row["path"]: claims.citations(row["content"]) if can_cite(row["path"]) else []
                for row in rows
            },
        )

    problems, targets, cited = await asyncio.to_thread(read)
    found = await files.resolve(brain, {target for names in targets.values() for target in names})
    real = await events.by_id(brain, (id for ids in cited.values() for id in ids))
    for path, names in targets.items():
        problems += [Problem("broken_link", path, name) for name in names if not found[name]]
        problems += [
            Problem("uncited", path, f"there is no event {id}")
            for id in cited[path]
            if id not in real
        ]
    return problems, {
        path: [page.path for name in names if (page := found[name])]
        for path, names in targets.items()
    }


async def everything(brain: Brain, today: date) -> list[Problem]:
    problems: list[Problem] = []
    graph: dict[str, list[str]] = {}
    prose: dict[frozenset[str], list[str]] = defaultdict(list)
    async for rows in scan(brain.db, "files", f"{_COLUMNS}, stage, claims"):
        found, edges = await _check(brain, rows, today)
        problems += found
        graph |= edges
        for row in rows:
            if row["stage"] != "archived" and (
                row["claims"] or "<!-- facts:" not in row["content"]
            ):
                words = claims.words(Page.parse(row["content"]).prose)
                if len(words) >= 12 and row["path"].startswith("wiki/"):
                    prose[frozenset(words)].append(row["path"])
    problems += [
        Problem("duplicate", path, f"says the same as {first}")
        for first, *rest in prose.values()
        for path in rest
    ]
    return sorted(
        [*problems, *_unconnected(graph)], key=lambda p: (p.kind not in ERRORS, p.kind, p.path)
    )


def _unconnected(graph: Mapping[str, list[str]]) -> Iterator[Problem]:
    reached = {INDEX}
    frontier = [INDEX]
    while frontier:
        fresh = set(graph.get(frontier.pop(), ())) - reached
        reached |= fresh
        frontier += fresh
    linked = {
        target for path, targets in graph.items() if not is_derived(path) for target in targets
    }
    for path, targets in graph.items():
        if path not in reached:
            yield Problem("unreachable", path, "no chain of links leads here from the index")
        elif path.startswith("wiki/") and not (targets or path in linked):
            yield Problem("orphan", path, "it links to nothing, and only the index leads to it")


async def nightly(brain: Brain, changed: Iterable[str], today: date) -> list[Problem]:
    """Check the pages that changed, and a slice of the rest that moves on each day."""
    sql = f"""SELECT {_COLUMNS} FROM files WHERE id > ? % ((SELECT max(id) FROM files) / {SLICE} + 1) * {SLICE}
        ORDER BY id LIMIT {SLICE}"""
    rows = {row["path"]: row for row in await brain.db.query(sql, (today.toordinal(),))}
    rest = [path for path in changed if path not in rows]
    rows |= {
        row["path"]: row
        for row in await among(brain.db, f"SELECT {_COLUMNS} FROM files WHERE path {AMONG}", rest)
    }
    return (await _check(brain, list(rows.values()), today))[0]


async def repair(draft: Draft, problems: Sequence[Problem]) -> list[Problem]:
    """Fix links that only misspell a page's name, and return the problems that are left.

    [[Water Rights]] is taken for water-rights, and [[canon]] for cañon.
    """
    broken = [problem for problem in problems if problem.kind == "broken_link"]
    names = {problem.detail: problem.detail.rpartition("/")[2] for problem in broken}
    found = await files.loosely_named(draft.brain, names.values())
    meant = {target: found[name] for target, name in names.items() if name in found}
    pages = await draft.pages(problem.path for problem in broken if problem.detail in meant)
    fixed = set()
    for path, page in pages.items():
        if not page.pinned and path.startswith("wiki/") and not is_derived(path):
            draft.write(path, page.with_prose(links.rewrite(page.prose, meant.get)))
            fixed.add(path)
    return [one for one in problems if not (one.path in fixed and one.detail in meant)]
