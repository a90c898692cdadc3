"""Ranked search over pages, retired claims and events. Any text is a query: none of it is read as syntax."""

import re
from dataclasses import dataclass
from functools import lru_cache

from brain import events
from brain.brain import Brain
from brain.db.protocol import Row
from brain.events import Event
from brain.wiki.claims import STOPWORDS
from brain.wiki.page import Page
from brain.wiki.text import as_text, clip, plain

MAX_TERMS = 32
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class Hit:
    path: str
    title: str
    snippet: str
    retired: bool = False
    exact: bool = False  # it has every word of the query


def terms(text: str) -> list[str]:
    """Each run of the text as a phrase of plain words: `pve-01` is "pve 01"."""
    phrases = dict.fromkeys(" ".join(_WORD.findall(run)) for run in text[:2000].lower().split())
    found = [phrase for phrase in phrases if phrase]
    return ([phrase for phrase in found if phrase.removesuffix(" s") not in STOPWORDS] or found)[
        :MAX_TERMS
    ]


async def _ranked(
    brain: Brain, sql: str, text: str, limit: int, *, prefix: bool = False, loose: bool = True
) -> list[Row]:
    """Rows with every term or, if there are none, with any."""
    quoted = [f'"{term}"' for term in terms(text)]
    if not quoted:
        return []
    if prefix:
        quoted[-1] = f"({quoted[-1]} OR {quoted[-1]}*)"
    rows = await brain.db.query(sql, (" AND ".join(quoted), limit))
    if not rows and loose and len(quoted) > 1:
        return [
            row | {"exact": False}
            for row in await brain.db.query(sql, (" OR ".join(quoted), limit))
        ]
    return [row | {"exact": True} for row in rows]


async def pages(
    brain: Brain, text: str, limit: int = 10, *, prefix: bool = False, history: bool = True
) -> list[Hit]:
    """With `prefix`, the last word may be unfinished. With `history`, retired claims follow the pages."""
    sql = """SELECT path, title, content FROM (SELECT rowid AS id, bm25(files_fts, 10, 1) AS score FROM files_fts
        WHERE files_fts MATCH ? ORDER BY score LIMIT ?) JOIN files USING (id) ORDER BY path LIKE 'skills/%', score"""
    rows = await _ranked(brain, sql, text, limit, prefix=prefix)
    hits = [
        Hit(row["path"], row["title"], passage(row["content"], text), exact=row["exact"])
        for row in rows
    ]
    if not history:
        return hits
    sql = """SELECT retired.path, retired.text, coalesce(title, retired.path) AS title FROM retired_fts
        JOIN retired ON retired.id = retired_fts.rowid LEFT JOIN files USING (path)
        WHERE retired_fts MATCH ? AND how = 'retired' ORDER BY rank LIMIT ?"""
    old = await _ranked(brain, sql, text, max(limit // 3, limit - len(hits)), loose=not hits)
    gone = [
        Hit(row["path"], row["title"], f"Retired: {plain(row['text']).lstrip('- ')}", True)
        for row in old
    ]
    return hits[: limit - len(gone)] + gone


async def in_events(brain: Brain, text: str, limit: int = 10) -> list[Event]:
    sql = """SELECT events.* FROM (SELECT rowid AS id, rank FROM events_fts WHERE events_fts MATCH ?
        ORDER BY rank LIMIT ?) AS hit JOIN events USING (id) ORDER BY hit.rank"""
    return [events.from_row(row) for row in await _ranked(brain, sql, text, limit)]


@lru_cache(maxsize=8)
def _stems(text: str) -> frozenset[str]:
    return frozenset(word[: max(4, len(word) - 3)] for term in terms(text) for word in term.split())


def passage(content: str, text: str, size: int = 240) -> str:
    """The line of a page that has most of the query's words, as plain text."""
    stems = _stems(text)
    page = Page.parse(content)
    best = page.heading
    most = -1
    for line in "\n".join([page.prose, *page.facts.values()]).split("\n"):
        if line.strip("-|: ") and not line.startswith("#"):
            lowered = line.lower()
            if (found := len([stem for stem in stems if stem in lowered])) > most:
                best = line
                most = found
    best = as_text(best).strip("- ")
    start = min((at for stem in stems if (at := best.lower().find(stem)) >= 0), default=0)
    if len(best) > size and start > size // 2:
        best = "…" + best[best.rfind(" ", 0, start - size // 4) + 1 :]
    return clip(best, size)
