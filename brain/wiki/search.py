"""Ranked search over pages and retired claims, in one pass: a page need not have every word."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from brain.brain import Brain
from brain.db.tables import AMONG, among
from brain.wiki import files, matching
from brain.wiki.matching import Searchable
from brain.wiki.page import Page
from brain.wiki.terms import Term
from brain.wiki.text import as_text, clip, plain

EXACT_HEAD_START = 0.5  # for a row with every word, as a share of the best score
TITLE_WEIGHT = 10
SNIPPET_CHARS = 240


@dataclass(frozen=True, slots=True)
class Hit:
    path: str
    title: str
    snippet: str
    retired: bool = False
    exact: bool = False  # it has every word of the query


@dataclass(frozen=True, slots=True)
class _Match:
    score: float
    exact: bool


async def pages(
    brain: Brain, terms: Sequence[Term], limit: int = 10, *, history: bool = True
) -> list[Hit]:
    """Find the best pages. With `history`, retired claims follow them."""
    if not terms:
        return []
    best = await _best(brain, matching.PAGES, terms, limit)
    sql = f"SELECT id, path, title, content FROM files WHERE id {AMONG}"
    rows = await among(brain.db, sql, best)
    rows.sort(key=lambda row: (row["path"].startswith("skills/"), -best[row["id"]].score))
    hits = [
        Hit(row["path"], row["title"], passage(row["content"], terms), exact=best[row["id"]].exact)
        for row in rows
    ]
    if not history:
        return hits
    gone = await _retired(brain, terms, limit, free_places=limit - len(hits))
    return hits[: limit - len(gone)] + gone


async def at_paths(brain: Brain, paths: Iterable[str], terms: Sequence[Term]) -> list[Hit]:
    """Show pages that were found some other way as hits."""
    sql = f"SELECT path, title, content FROM files WHERE path {AMONG}"
    rows = await among(brain.db, sql, paths)
    return [Hit(row["path"], row["title"], passage(row["content"], terms)) for row in rows]


async def _retired(brain: Brain, terms: Sequence[Term], limit: int, free_places: int) -> list[Hit]:
    """Find retired claims. Only one with every word takes a page's place, a third at most."""
    # Claims that were only folded into another are in the same index, and are dropped here.
    best = await _best(brain, matching.RETIRED, terms, 10 * limit)
    sql = f"""SELECT retired.id, path, text, coalesce(title, path) AS title
        FROM retired LEFT JOIN files USING (path) WHERE how = 'retired' AND retired.id {AMONG}"""
    rows = await among(brain.db, sql, best)
    rows.sort(key=lambda row: -best[row["id"]].score)
    exact = [row for row in rows if best[row["id"]].exact][: limit // 3]
    shown = exact if len(exact) > free_places else rows[:free_places]
    return [
        Hit(row["path"], row["title"], f"Retired: {plain(row['text']).lstrip('- ')}", retired=True)
        for row in shown
    ]


async def _best(
    brain: Brain, where: Searchable, terms: Sequence[Term], limit: int
) -> dict[int, _Match]:
    """Score the rows that hold any of the terms, and keep the best."""
    every = " AND ".join(map(matching.quoted, terms))
    # BM25 cannot weigh one term against another, so a slight one counts only toward being exact.
    heaviest = max(term.weight for term in terms)
    some = " OR ".join(matching.quoted(term) for term in terms if term.weight >= heaviest / 2)
    related = matching.any_of(phrase for term in terms for phrase in term.related)
    depth = 10 * limit if related else limit
    ranked, has_unspaced = await _by_index(brain, where, [some, every, related], depth)

    scores = ranked[some] | ranked[every]
    exact = set(ranked[every])
    if has_unspaced:
        inside, exact_inside = await _in_unspaced(brain, where, terms)
        exact |= exact_inside
        for id, score in inside.items():
            scores[id] = max(score, scores.get(id, 0))
    # However many related words a row has, they count for less than the best of the real ones.
    top_related = max(ranked[related].values(), default=1)
    scale = min(1, max(scores.values(), default=top_related) / top_related)
    for id, score in ranked[related].items():
        scores[id] = scores.get(id, 0) + matching.RELATED_WEIGHT * scale * score
    # BM25 marks a long page far down, but one with every word must not be lost from sight.
    head_start = EXACT_HEAD_START * max(scores.values(), default=0)
    for id in exact:
        scores[id] += head_start
    best = sorted(scores, key=lambda id: -scores[id])[:limit]
    return {id: _Match(scores[id], id in exact) for id in best}


async def _by_index(
    brain: Brain, where: Searchable, queries: Sequence[str], limit: int
) -> tuple[dict[str, dict[int, float]], bool]:
    """Give for each full-text query the best rows, with their BM25 scores.

    To save a round trip, it also says whether any row has Chinese, Japanese or Korean.
    """
    index = f"{where.table}_fts"
    weights = f", {TITLE_WEIGHT}, 1" if where is matching.PAGES else ""
    found: dict[str, dict[int, float]] = {query: {} for query in queries}
    wanted = [query for query in found if query]
    parts = [
        f"""SELECT {number} AS query, * FROM (SELECT rowid AS id, -bm25({index}{weights}) AS score
        FROM {index} WHERE {index} MATCH ? ORDER BY score DESC LIMIT {limit})"""
        for number in range(len(wanted))
    ]
    parts.append(f"SELECT NULL, EXISTS (SELECT 1 FROM {where.table} WHERE {where.is_unspaced}), 0")
    has_unspaced = False
    for row in await brain.db.query(" UNION ALL ".join(parts), wanted):
        if row["query"] is None:
            has_unspaced = bool(row["id"])
        else:
            found[wanted[row["query"]]][row["id"]] = row["score"]
    return found, has_unspaced


async def _in_unspaced(
    brain: Brain, where: Searchable, terms: Sequence[Term]
) -> tuple[dict[int, float], set[int]]:
    """Score the rows of Chinese, Japanese or Korean, and say which of them hold every term."""
    holders = await matching.in_unspaced(brain, where, terms)
    if not any(holders):
        return {}, set()
    in_title: list[set[int]] = [set() for _ in terms]
    if where is matching.PAGES:
        in_title = await matching.in_unspaced(brain, matching.TITLES, terms)
    total = await files.page_count(brain)
    scores: dict[int, float] = defaultdict(float)
    for term, ids, titled in zip(terms, holders, in_title, strict=True):
        weight = term.weight * matching.rarity(len(ids), total)
        for id in ids:
            scores[id] += 2 * weight if id in titled else weight
    return scores, set.intersection(*holders)


def passage(content: str, terms: Sequence[Term]) -> str:
    """Give the line of a page that has most of the terms, as plain text."""
    weights: dict[str, float] = {}
    for term in terms:
        weights |= dict.fromkeys(term.related, term.weight * matching.RELATED_WEIGHT)
    for term in terms:
        weights |= dict.fromkeys(term.stems, term.weight / len(term.stems))
    page = Page.parse(content)
    best = page.heading
    most = -1.0
    for line in "\n".join([page.prose, *page.facts.values()]).split("\n"):
        if line.strip("-|: ") and not line.startswith("#"):
            lowered = line.lower()
            found = sum([weight for stem, weight in weights.items() if stem in lowered])
            if found > most:
                best = line
                most = found
    return excerpt(as_text(best).strip("- "), weights)


def excerpt(text: str, stems: Iterable[str], size: int = SNIPPET_CHARS) -> str:
    """Cut a long text down to the part where the first of these stems is."""
    if len(text) <= size:
        return text
    lowered = text.lower()
    first = min((lowered.find(stem) for stem in stems if stem in lowered), default=0)
    if first > size // 2:
        lead = first - size // 4
        space = text.rfind(" ", lead - size // 4, lead)
        text = "…" + text[space + 1 if space >= 0 else lead :]
    return clip(text, size)
