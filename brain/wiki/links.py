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
_EMBEDDED_FILE = re.compile(
    r"!\[\[([^\[\]|#\n]+\.(?!md\b)[A-Za-z]\w{0,9})\s*(?:\\?\||#|\]\])", re.I
)
_EXTENSIONS = """3gp 7z aac avi avif base bmp canvas csv doc docx drawio dwg eml epub excalidraw flac
    geojson gif gpx gz heic htm html ics ipynb jpeg jpg json key kml kmz m4a m4v mkv mov mp3 mp4 msg
    numbers odp ods odt ogg ogv opus pages pdf png ppt pptx psd rar rtf svg tar tif tiff toml tsv txt
    vcf wav webm webp xls xlsm xlsx xml yaml yml zip"""
_ATTACHMENTS = tuple(f".{extension}" for extension in _EXTENSIONS.split())
_ACCENT = re.compile("[\u0300-\u036f]")
_PUNCTUATION = re.compile(r"[\s_.,:;!?&'\"‘’“”()·–—-]+")
_PLAIN_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "ħ": "h"}
)
_NOT_IN_LABEL = str.maketrans("[]|`\\<>*", "()/'/‹›·")


@lru_cache(maxsize=32_768)
def link(path: str, label: str, *, in_table: bool = False) -> str:
    """Write a link to the page at `path`. The label may be any text."""
    bar = "\\|" if in_table else "|"
    return f"[[{path.removesuffix('.md')}{bar}{one_line(label).translate(_NOT_IN_LABEL)}]]"


def normal(target: str) -> str:
    """Put a path or a link's target in the form in which they are compared."""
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
    """List each page linked to, once, in order. Code, attachments and anchors do not count."""
    text = without_code(markdown)
    found = dict.fromkeys(filter(None, map(_page_target, _TARGET.findall(text))))
    if "![[" in text:
        for file in _EMBEDDED_FILE.findall(text):
            found.pop(normal(file), None)
    return list(found)


@lru_cache(maxsize=32_768)
def _page_target(written: str) -> str | None:
    target = normal(written)
    return None if "." in target and target.endswith(_ATTACHMENTS) else target


def loosely(name: str) -> str:
    """Spell a name without its case, accents, spaces or punctuation: "Cañon Road" is canonroad."""
    unaccented = _ACCENT.sub("", unicodedata.normalize("NFKD", name).casefold())
    letters = unicodedata.normalize("NFC", unaccented).translate(_PLAIN_LETTERS)
    # Numbers stay apart, since "12 3rd St" is not "123 Rd St".
    spaced = _PUNCTUATION.sub(" ", letters)
    return re.sub(r"(?<!\d) | (?!\d)", "", spaced) or name


def spellings(path: str) -> list[str]:
    """List every target that could mean this page: its name, with any of the folders above it."""
    parts = normal(path).split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def choose(target: str, paths: Iterable[str]) -> str | None:
    """Pick the page that a target means. Among namesakes, the shortest path wins."""
    matches = [path for path in paths if f"/{normal(path)}".endswith(f"/{target}")]
    return min(matches, key=lambda path: (len(path), path), default=None)


def rewrite(markdown: str, moved: Callable[[str], str | None]) -> str:
    """Point each link where `moved` says, keeping its anchor and label."""

    def replace(match: re.Match[str]) -> str:
        path = moved(normal(match["target"])) if match["target"] else None
        if path is None:
            return match[0]
        return f"[[{path.removesuffix('.md')}{match['anchor'] or ''}{match['label'] or ''}]]"

    return _CODE_OR_LINK.sub(replace, markdown)
