"""Text is data. All that is shown passes through here, and is never read as markup or as a terminal escape."""

import re
from functools import lru_cache
from urllib.parse import quote

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Span, Text
from textual.color import Color
from textual.filter import LineFilter

# ANSI names, which themes.py gives a value in each theme, so that nothing drawn needs to know the theme.
MUTED = "bright_black"
ACCENT = "blue"
GOOD = "green"
WARN = "yellow"
BAD = "red"
DREAM = "magenta"
LINK = "cyan"
FAINT = "bright_white"
TITLE = "bold blue"

Part = str | Text | tuple[str, str | Style]
Cell = tuple[Part, int]

_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def clean(text: str) -> str:
    """One line, without control characters, bidi overrides or lone surrogates."""
    return (
        text
        if text.isprintable()
        else _UNSAFE.sub(lambda found: " " if found[0] in "\t\n" else "\ufffd", text)
    )


def say(*parts: Part) -> Text:
    """One line, from plain strings, (string, style) pairs, and lines that were made here."""
    # Built in one step, since a screenful takes thousands of these and Text.append is slow.
    plain = ""
    spans = list[Span]()
    for part in parts:
        if isinstance(part, Text):
            spans += [span.move(len(plain)) for span in part.spans]
            plain += part.plain
        elif isinstance(part, str):
            plain += clean(part)
        elif part[0]:
            start = len(plain)
            plain = plain + clean(part[0])
            spans += [Span(start, len(plain), part[1])] if part[1] else []
    return Text(plain, spans=spans)


@lru_cache(maxsize=2048)
def _linked(style: str, target: str) -> Style:
    return Style.parse(style) + Style(meta={"go": target})


def link(label: str, target: str, style: str = LINK) -> Text:
    """`target` is KIND:WHAT, for `Navigation.go`. The kind is always written by code, never taken from a page."""
    # A copy, because a sheet tells two links to one page apart by the identity of their styles.
    return say((label, _linked(style, target).copy()))


def target_of(style: str | Style) -> str | None:
    return style.meta.get("go") if isinstance(style, Style) else None


def web(url: str) -> Text:
    """An address, spelled out, for the user's own terminal to open."""
    if not re.match("https?://", url):
        return say(url)
    spelled = quote(clean(url), safe=":/?&=%#+,@!$")
    return say((spelled, Style(color=LINK, underline=True, link=spelled)))


def fit(part: Part, width: int, *, right: bool = False) -> Text:
    line = say(part)
    if (spare := width - cell_len(line.plain)) < 0:
        line.truncate(max(width, 1), overflow="ellipsis")
        spare = width - cell_len(line.plain)
    return (
        line
        if spare <= 0
        else say(" " * spare, line)
        if right
        else Text(line.plain + " " * spare, spans=line.spans)
    )


def columns(width: int, *cells: Cell) -> Text:
    """A row of cells. A negative size aligns right, and a size of 0 takes the room that is left."""
    spare = width - sum(abs(size) + 1 for _, size in cells) + 1
    fitted = [fit(part, abs(size) or spare, right=size < 0) for part, size in cells]
    return say(*[piece for cell in fitted for piece in (" ", cell)][1:])


class Printable(LineFilter):
    """The last defense, for text that reached a stock widget some other way, such as a paste."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            part if part.text.isprintable() else Segment(clean(part.text), part.style)
            for part in segments
        ]
