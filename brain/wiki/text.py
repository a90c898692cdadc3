"""Writing outside text into Markdown so that it stays text, and reading Markdown as words."""

import re
from collections.abc import Sequence

from brain.schema import UNSPACED

# Each choice begins with one plain character, which lets `re` skip quickly over the rest of a text.
_SPECIAL = re.compile(r"\\|`|\*|\[|\]|<|>|\||#|~|_(?<!\w_)|_(?!\w)|%(?=%)")
# Most titles, which need no work.
_ORDINARY = re.compile(r"[A-Za-z0-9(),.$-]+(?: [A-Za-z0-9(),.$-]+)*")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSPACED = re.compile(UNSPACED)
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_MARKUP = re.compile(r"(?<!\\)(?:<!--.*?-->| ?\[\^\d+\]|\*\*|\[\[(?:[^\[\]|\n]*\|)?|\]\])")
_DECORATION = re.compile(
    r"^#+ |^> |(?<!\\)<(?P<url>https?://[^>\s]+)>|^\*(?P<emphasis>[^*\n]+)\*$", re.M
)


def printable(text: str) -> str:
    """Replace control characters, bidi overrides and lone surrogates. Tabs and newlines stay."""
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def has_unspaced(text: str) -> bool:
    is_latin = len(text.encode("latin-1", "ignore")) == len(text)  # much quicker than the search
    return not is_latin and bool(_UNSPACED.search(text))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def escape(text: str) -> str:
    """Make one line that can open no link, citation, comment, tag or table cell."""
    return text if _ORDINARY.fullmatch(text) else _SPECIAL.sub(r"\\\g<0>", one_line(text))


def unescape(markdown: str) -> str:
    return _ESCAPED.sub(r"\1", markdown) if "\\" in markdown else markdown


def plain(markdown: str) -> str:
    """Give the words that a reader sees: links become labels, and citations and comments go."""
    return markdown if _ORDINARY.fullmatch(markdown) else unescape(_MARKUP.sub("", markdown))


def as_text(markdown: str) -> str:
    """Give blocks of a page as plain text, for a reader who has neither Markdown nor the wiki."""
    return plain(_DECORATION.sub(lambda match: match["url"] or match["emphasis"] or "", markdown))


def clip(text: str, size: int) -> str:
    return text if len(text) <= size else text[: size - 1].rstrip() + "…"


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], last: str = "and") -> str:
    """Join names as a sentence does: "A, B and C"."""
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)
