"""Which rows hold a search's terms.

The full-text index finds words that have spaces around them. It takes a whole clause of Chinese,
Japanese or Korean for one word, so the few rows that have such text are also read through.
"""

import json
import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from brain.brain import Brain
from brain.schema import HAS_UNSPACED
from brain.wiki.terms import Term
from brain.wiki.text import has_unspaced

MOST_ROWS = 5000  # a term that more rows hold says little, so only the newest count
RELATED_WEIGHT = 0.6


@dataclass(frozen=True)
class Searchable:
    table: str
    text: str  # SQL for a row's text
    is_unspaced: str  # the condition of the table's index of rows with such text


PAGES = Searchable("files", "title || ' ' || content", "unspaced")
TITLES = Searchable("files", "title", "unspaced")
RETIRED = Searchable("retired", "text", HAS_UNSPACED)
EVENTS = Searchable("events", "text", HAS_UNSPACED)


def quoted(term: Term) -> str:
    """Write a term as the full-text index reads it."""
    if term.is_unfinished:
        return f'("{term.phrase}" OR "{term.phrase}"*)'
    return f'"{term.phrase}"'


def any_of(phrases: Iterable[str]) -> str:
    return " OR ".join(f'"{phrase}"' for phrase in phrases)


def rarity(holding: float, total: int) -> float:
    """Weigh a term by how few of the rows hold it, as BM25 does."""
    return math.log(1 + (max(total - holding, 0) + 0.5) / (holding + 0.5))


async def strengths(
    brain: Brain, where: Searchable, terms: Sequence[Term]
) -> list[dict[int, float]]:
    """Give for each term the rows that hold it, at 1, and those with a related word, at less."""
    widened = [term for term in terms if term.related]
    queries = [*map(quoted, terms), *(any_of(term.related) for term in widened)]
    indexed = await _indexed(brain, where, queries)
    related = dict(zip(widened, indexed[len(terms) :], strict=True))
    inside = await in_unspaced(brain, where, terms)
    found = []
    for number, term in enumerate(terms):
        weaker = dict.fromkeys(related.get(term, ()), RELATED_WEIGHT)
        found.append(weaker | dict.fromkeys(indexed[number] | inside[number], 1.0))
    return found


async def _indexed(brain: Brain, where: Searchable, queries: Sequence[str]) -> list[set[int]]:
    index = f"{where.table}_fts"
    sql = f"""SELECT (SELECT json_group_array(id) FROM (
            SELECT rowid AS id FROM {index} WHERE {index} MATCH wanted.value
            ORDER BY rowid DESC LIMIT {MOST_ROWS})) AS ids
        FROM json_each(?) AS wanted"""
    rows = await brain.db.query(sql, (json.dumps(queries),))
    return [set(json.loads(row["ids"])) for row in rows]


async def in_unspaced(brain: Brain, where: Searchable, terms: Sequence[Term]) -> list[set[int]]:
    """Give for each term the rows of Chinese, Japanese or Korean that hold it."""
    sql = f"""SELECT (SELECT json_group_array(id) FROM (
            SELECT id FROM {where.table} WHERE {where.is_unspaced} AND EXISTS (
                SELECT 1 FROM json_each(wanted.value) AS form WHERE {where.text} LIKE form.key
                AND ' ' || lower({where.text}) || ' ' GLOB form.value)
            ORDER BY id DESC LIMIT {MOST_ROWS})) AS ids
        FROM json_each(?) AS wanted"""
    rows = await brain.db.query(sql, (json.dumps(list(map(_patterns, terms))),))
    return [set(json.loads(row["ids"])) for row in rows]


def _patterns(term: Term) -> dict[str, str]:
    """Give each spelling of a term as a quick LIKE, with the GLOB that confirms it.

    A term is only letters, digits and spaces, so there is nothing to escape.
    """
    if has_unspaced(term.phrase):
        # A Mac stores file names decomposed, and a keyboard may type half-width kana.
        spellings = [unicodedata.normalize(form, term.phrase) for form in ("NFC", "NFD", "NFKC")]
        return {f"%{spelling}%": "*" for spelling in spellings}
    ending = "" if term.is_unfinished else "[^a-z0-9]"
    whole_word = f"*[^a-z0-9]{term.phrase.replace(' ', '?')}{ending}*"
    return {f"%{term.phrase.replace(' ', '_')}%": whole_word}
