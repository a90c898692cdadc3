"""`[[links]]`: writing, finding, resolving and rewriting them, as Obsidian reads them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

from brain.wiki.text import one_line

_LINK = (
    r"(?<!\\)\[\[(?P<target>[^\[\]|#\n]*?)(?P<anchor>#[^\[\]|\n]*?)?(?P<label>\\?\|[^\[\]\n]*)?\]\]"
)
_FENCE = r"^ {0,3}(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}).*?(?:^ {0,3}(?P=fence)[`~]*[ \t]*$|\Z)"
_SPAN = r"(?<![\\`])(?P<ticks>`+)(?!`)[^\n]*?(?<!`)(?P=ticks)(?!`)"
CODE = re.compile(f"{_FENCE}|{_SPAN}", re.M | re.S)
LINK = re.compile(_LINK)
_CODE_OR_LINK = re.compile(f"{_FENCE}|{_SPAN}|{_LINK}", re.M | re.S)
_TARGET = re.compile(r"\[\[(?<!\\\[\[)([^\[\]|#\n]*)[^\[\]\n]*\]\]")
_ATTACHMENT = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf", ".mp3", ".mp4", ".canvas")
_NOT_IN_LABEL = str.maketrans("[]|`\\<>*", "()/'/‹›·")


@lru_cache(maxsize=32_768)
def link(path: str, label: str, *, in_table: bool = False) -> str:
    """A link to the page at `path`. The label may be any text."""
    bar = "\\|" if in_table else "|"
    return f"[[{path.removesuffix('.md')}{bar}{one_line(label).translate(_NOT_IN_LABEL)}]]"


def normal(target: str) -> str:
    """The form in which a path and a link's target are compared."""
    return (
        unicodedata.normalize("NFC", target.rstrip("\\").strip().lstrip("/"))
        .casefold()
        .removesuffix(".md")
    )


def name_of(path: str) -> str:
    return normal(path).rpartition("/")[2]


def without_code(markdown: str) -> str:
    return CODE.sub("", markdown) if "`" in markdown or "~~~" in markdown else markdown


def targets(markdown: str) -> list[str]:
    """Each page linked to, once, in order. Code, attachments and links within the page do not count."""
    written = _TARGET.findall(without_code(markdown))
    return list(dict.fromkeys(filter(None, map(_page_target, written))))


@lru_cache(maxsize=32_768)
def _page_target(written: str) -> str | None:
    target = normal(written)
    return None if target.endswith(_ATTACHMENT) else target


def spellings(path: str) -> list[str]:
    """Every target that could mean this page: its name, with any number of the folders above it."""
    parts = normal(path).split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def choose(target: str, paths: Iterable[str]) -> str | None:
    """Which of these pages a target means. Among namesakes, the shortest path wins."""
    matches = [path for path in paths if f"/{normal(path)}".endswith(f"/{target}")]
    return min(matches, key=lambda path: (len(path), path), default=None)


def rewrite(markdown: str, moved: Callable[[str], str | None]) -> str:
    """Point each link at the path that `moved` gives for its target, keeping its anchor and label."""

    def replace(match: re.Match[str]) -> str:
        path = moved(normal(match["target"])) if match["target"] else None
        if path is None:
            return match[0]
        return f"[[{path.removesuffix('.md')}{match['anchor'] or ''}{match['label'] or ''}]]"

    return _CODE_OR_LINK.sub(replace, markdown)
