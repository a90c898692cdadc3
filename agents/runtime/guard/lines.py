"""What one line of prose asserts, and whether another line keeps that."""

import re
from collections.abc import Mapping, Sequence

from agents.runtime.gate import figures
from brain.events import Event
from brain.wiki import claims, links
from brain.wiki.files import PageInfo
from brain.wiki.text import plain

Linked = Mapping[str, PageInfo | None]  # the page that each link's target means
_HEADING = re.compile(r"#{2,4} [^\n]{1,60}")
_SEE_ALSO = re.compile(r"(- )?((see|see also|related|compare):?)?[\s,;.·]*(and[\s,;.·]*)?", re.I)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def only_in(prose: str, other: str) -> list[str]:
    """List the lines of some prose that the other does not have."""
    others = {line.strip() for line in other.split("\n")}
    return [line for raw in prose.split("\n") if (line := raw.strip()) and line not in others]


def shape(line: str) -> str:
    """Give a line without where its links point, which a rename changes."""
    return links.LINK.sub(lambda link: f"[[{link['label'] or ''}]]", line)


def is_structure(line: str, pages: Linked) -> bool:
    """Say whether a line is a heading or a line of links, with no figure or quote of its own."""
    words = asserted(line, pages)
    if claims.citations(line) or figures.stated(words) or claims.quotes(words):
        return False
    is_links = links.targets(line) and _SEE_ALSO.fullmatch(links.LINK.sub("", line))
    return bool(is_links or _HEADING.fullmatch(line))


def asserted(line: str, pages: Linked) -> str:
    """Give a line's words, less the labels that only name a page."""

    def label(link: re.Match[str]) -> str:
        page = pages.get(links.normal(link["target"]))
        text = (link["label"] or "").lstrip("\\|")
        only_names = page and '"' not in text and _values(text) <= _values(page.title)
        return "" if only_names else text

    return plain(links.LINK.sub(label, line))


def folds(old: str, new: str, pages: Linked) -> bool:
    """Say whether a claim keeps another's citations, quotes, numbers and subject."""
    was = asserted(old, pages)
    now = asserted(new, pages)
    subject = claims.words(was)
    numbers = {figure.value for figure in figures.stated(_ISO_DATE.sub("", was))}
    return (
        set(claims.citations(old)) <= set(claims.citations(new))
        and all(quote in claims.comparable(now) for quote in claims.quotes(was))
        and numbers <= _values(now)  # footnotes keep the dates
        and len(subject & claims.words(now)) >= len(subject) / 4
    )


def misquoted(text: str, cited: Sequence[Event]) -> list[str]:
    """Name each quote in a text that these events do not hold."""
    said = [claims.comparable(event.text) for event in cited]
    return [
        f'the quote "{quote}" is not in the events that it cites.'
        for quote in sorted(claims.quotes(text))
        if not any(quote in words for words in said)
    ]


def _values(text: str) -> set[float]:
    return {figure.value for figure in figures.figures(text)}
