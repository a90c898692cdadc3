"""The terms of a search. Any text is a query: none of it is read as syntax."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from brain.schema import UNSPACED
from brain.wiki.claims import STOPWORDS
from brain.wiki.text import has_unspaced

MAX_TERMS = 32
MAX_QUERY_CHARS = 2000
_WORD = re.compile(r"[^\W_]+")
_UNSPACED_RUN = re.compile(f"({UNSPACED}+)")
_HIRAGANA = re.compile("[\u3041-\u309f]+")


@dataclass(frozen=True, slots=True)
class Term:
    phrase: str  # lowercase words with a space between them: `pve-01` is "pve 01"
    related: tuple[str, ...] = ()  # other ways to say it, which count for less
    weight: float = 1  # less for a word that says little about what is wanted
    is_unfinished: bool = False  # it is still being typed

    @property
    def stems(self) -> list[str]:
        """The starts of its words, by which their other forms can be told in plain text."""
        return [word[: max(4, len(word) - 3)] for word in self.phrase.split()]


def parse(
    text: str, join: Callable[[list[str]], list[str]] = list, *, is_unfinished: bool = False
) -> list[Term]:
    """Split a query into terms, leaving out words like "the" unless there are no others.

    `join` may make one phrase of several words.
    """
    normal = unicodedata.normalize("NFC", text[:MAX_QUERY_CHARS]).lower()
    phrases = list(dict.fromkeys(join(list(_phrases(normal)))))
    telling = [phrase for phrase in phrases if phrase.removesuffix(" s") not in STOPWORDS]
    kept = (telling or phrases)[:MAX_TERMS]
    return [Term(phrase, is_unfinished=is_unfinished and phrase == kept[-1]) for phrase in kept]


def _phrases(text: str) -> Iterator[str]:
    for part in _UNSPACED_RUN.split(text):
        if has_unspaced(part):
            yield from _pairs(part)
            continue
        for run in part.split():
            if words := _WORD.findall(run):
                yield " ".join(words)


def _pairs(run: str) -> list[str]:
    """Cut Chinese, Japanese or Korean into overlapping pairs, since no space marks its words."""
    pairs = [first + second for first, second in pairwise(run)]
    # Among other characters, hiragana is mostly grammar.
    telling = [pair for pair in pairs if not _HIRAGANA.fullmatch(pair)]
    return telling or pairs or [run]
