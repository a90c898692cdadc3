"""How home buyers talk: "noisy" finds "loud" with no model, and "house" counts for little."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from importlib.resources import files

from brain.wiki import terms
from brain.wiki.terms import Term

VAGUE_WEIGHT = 0.2
VERDICT_WEIGHT = 0.5
LONGEST_PHRASE = 3
_VAGUE = """again ago am anything back bad ever far get good got high house home houses homes just
    know long many mention mentioned much need one ones place places property really remember remind
    said say something talk tell thing think thought told us want willing"""
VAGUE = frozenset(_VAGUE.split())


def terms_of(text: str, *, is_unfinished: bool = False) -> list[Term]:
    """Split a query into terms, each with its weight and its related words."""
    found = []
    for term in terms.parse(text, _phrases, is_unfinished=is_unfinished):
        key = _key(term.phrase.split())
        related = tuple(other for other in _related().get(key, ()) if other != term.phrase)
        if term.phrase in VAGUE:
            weight = VAGUE_WEIGHT
        else:
            weight = VERDICT_WEIGHT if key in _verdicts() else 1
        found.append(replace(term, related=related, weight=weight))
    return found


def _phrases(words: list[str]) -> list[str]:
    """Join the words that mean one thing together, such as "down payment"."""
    joined = []
    at = 0
    while at < len(words):
        sizes = range(LONGEST_PHRASE, 1, -1)
        size = next((size for size in sizes if _key(words[at : at + size]) in _related()), 1)
        joined.append(" ".join(words[at : at + size]))
        at += size
    return joined


def _key(words: list[str]) -> str:
    return " ".join(map(_root, words))


def _root(word: str) -> str:
    """Cut the commonest endings off a word, so that "ruled" and "rules" are looked up as "rule"."""
    for ending in ("ing", "ed", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending)
    return word


def _split(names: str) -> list[str]:
    return [name.strip() for name in names.strip("~").split(",") if name.strip()]


@cache
def _lines() -> list[str]:
    text = (files("agents.runtime.recall") / "related.txt").read_text("utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


@cache
def _related() -> dict[str, dict[str, None]]:
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for line in _lines():
        names, _, signs = line.partition(":")
        for name in _split(names):
            found[_key(name.split())] |= dict.fromkeys([*_split(names), *_split(signs)])
    return dict(found)


@cache
def _verdicts() -> set[str]:
    marked = [line.partition(":")[0] for line in _lines() if line.startswith("~")]
    return {_key(name.split()) for names in marked for name in _split(names)}
