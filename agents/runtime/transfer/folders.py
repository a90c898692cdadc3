"""Reading a folder of Markdown notes as people keep them, and choosing a page for each."""

import re
from dataclasses import dataclass
from pathlib import Path

from agents.errors import BadInput
from brain.wiki import links
from brain.wiki.page import (
    IDENTITY,
    INDEX,
    MAX_PAGE_BYTES,
    STAGES,
    BadPage,
    Page,
    check_path,
    is_derived,
    unique_slug,
)
from brain.wiki.text import printable

MAX_NOTES = 250_000
MAX_NOTE_BYTES = MAX_PAGE_BYTES * 9 // 10  # its links and footnotes may grow as it goes in
SUFFIXES = (".md", ".markdown")
_AGENTS_OWN = ("index", "hub", "identity", "skill", "playbook")
_REFUSED_BY_WINDOWS = re.compile(r"(?:^|/)(?:con|prn|aux|nul|com\d|lpt\d)[./]|\./", re.I)
# No Western language has this many different accented letters in a row.
_MISREAD = re.compile("(?!(.)\\1)[\x80-\xff\u0152-\u02dc\u2013-\u2122]{6}")


@dataclass(frozen=True)
class SkippedNote:
    path: str
    reason: str


@dataclass(frozen=True)
class Notes:
    pages: dict[str, str]
    skipped: list[SkippedNote]


def read(folder: Path) -> Notes:
    """Read a folder's notes, by the paths that they will have. Hidden folders are passed over."""
    root = folder.resolve()
    pages: dict[str, str] = {}
    skipped = []
    renamed: dict[str, str] = {}
    for name in _names(folder):
        try:
            text = _text(root, name)
        except (BadPage, OSError) as error:
            skipped.append(SkippedNote(printable(name), str(error)))
            continue
        if _is_agents_own(name, text):
            continue
        stem = name.rpartition(".")[0]
        path = _place(stem)
        if path in pages:
            path = _renamed(stem, name)
        elif name == INDEX or not f"/{links.normal(path)}".endswith(f"/{links.normal(stem)}"):
            renamed |= dict.fromkeys(links.spellings(stem), path)
        pages[path] = text
    if skipped and not pages:
        raise BadInput(
            f"No note in {folder} could be read. {skipped[0].path}: {skipped[0].reason}."
        )
    if renamed:
        pages = {path: links.rewrite(text, renamed.get) for path, text in pages.items()}
    return Notes(pages, skipped)


def _names(folder: Path) -> list[str]:
    found = (file for file in folder.rglob("*.[mM]*") if file.suffix.lower() in SUFFIXES)
    names = [file.relative_to(folder).as_posix() for file in sorted(found) if not file.is_dir()]
    visible = [name for name in names if "/." not in f"/{name}"]
    if not 0 < len(visible) <= MAX_NOTES:
        raise BadInput(
            f"{folder} holds {len(visible):,} Markdown (.md) files. "
            f"Import a folder with 1 to {MAX_NOTES:,}."
        )
    return visible


def _text(root: Path, name: str) -> str:
    from connectors.readers.text import decode  # slow to import, and seldom needed

    file = root / name
    if not (file.is_file() and file.resolve().is_relative_to(root)):
        raise BadPage("it is not a file inside the folder")
    with file.open("rb") as opened:
        data = opened.read(MAX_NOTE_BYTES + 1)
    text = decode(data)
    if max(len(data), len(text.encode(errors="replace"))) > MAX_NOTE_BYTES:
        raise BadPage(f"it is over {MAX_NOTE_BYTES:,} bytes; split it")
    is_one_byte_each = len(text) == len(data) and not text.isascii()
    is_binary = text.count("\0") > len(text) / 10  # or UTF-16 without its byte-order mark
    if is_binary or (is_one_byte_each and _MISREAD.search(text)):
        raise BadPage("it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return printable(text.replace("\r\n", "\n").replace("\r", "\n"))


def _is_agents_own(name: str, text: str) -> bool:
    """Say whether this is an exported index, identity or skill, which no other agent takes in."""
    if not (is_derived(name) or name == IDENTITY or name.startswith("skills/")):
        return False
    page = Page.parse(text)
    return page.get("type") in _AGENTS_OWN and page.get("stage") in STAGES


def _place(stem: str) -> str:
    is_a_page = stem.startswith("wiki/") and not is_derived(f"{stem}.md")
    path = f"{stem}.md" if is_a_page else f"wiki/notes/{stem}.md"
    try:
        check_path(path)
    except BadPage:
        return _renamed(stem, f"{stem}.md")
    return _renamed(stem, f"{stem}.md") if _REFUSED_BY_WINDOWS.search(path) else path


def _renamed(stem: str, name: str) -> str:
    return f"wiki/notes/{unique_slug(stem.rpartition('/')[2], printable(name))}.md"
