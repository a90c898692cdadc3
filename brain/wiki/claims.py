"""Claims: lines of prose that cite events, and the quotes and words in them."""

import re
from collections.abc import Iterable

from brain.wiki.links import without_code
from brain.wiki.text import escape, plain

CITATION = re.compile(r"(?<!\\)\[\^(\d{1,15})\](?!:)")
_QUOTE = re.compile(r'"([^"]+)"|(?<!\w)\'((?:[^\']|(?<=\w)\'(?=\w))+)\'(?!\w)')
_STRAIGHT = str.maketrans("“”„«»‘’", '"""""\'\'')
_COMMON = """a about an and any are as at be been but by can could did do does for from had has have
    here how i if in is it its me my no not of on or our should so than that the their them there
    these they this to was we were what when where which who why will with would you your"""
STOPWORDS = frozenset(_COMMON.split())


def claim(text: str, events: Iterable[int], day: str | None = None) -> str:
    """Make a claim of any text."""
    return f"- {day + ': ' if day else ''}{escape(text)} {cite(events)}"


def cite(events: Iterable[int]) -> str:
    return "".join(f"[^{event}]" for event in events)


def citations(markdown: str) -> list[int]:
    if "[^" not in markdown:
        return []
    return list(dict.fromkeys(int(event) for event in CITATION.findall(without_code(markdown))))


def claims_in(prose: str) -> list[str]:
    if "[^" not in prose:
        return []
    return [line.strip() for line in prose.split("\n") if citations(line)]


def comparable(text: str) -> str:
    return " ".join(text.translate(_STRAIGHT).casefold().split())


def quotes(text: str) -> set[str]:
    """Find each quoted run of words. An ellipsis splits one in two."""
    quoted = (double or single for double, single in _QUOTE.findall(comparable(text)))
    parts = (part for quote in quoted for part in re.split(r"…|\.\.\.", quote))
    return {words for part in parts if (words := part.strip(" .,;:!?"))}


def words(markdown: str) -> set[str]:
    """Find the words that carry meaning, cut short so that their endings do not matter."""
    found = re.findall(r"[^\W_]+", plain(markdown).casefold())
    return {
        word if word.isdigit() else word.rstrip("s")[:6] for word in found if word not in STOPWORDS
    }


def alike(first: str, second: str) -> bool:
    ours = words(first)
    theirs = words(second)
    return len(ours & theirs) >= 0.8 * len(ours | theirs)
