"""How a change to a page is shown: as a reader sees the page, with the changed words picked out."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from rich.text import Text

from brain.history import Diff
from brain.wiki.page import Page
from brain.wiki.text import plain
from console.tui.layout import Block, Item
from console.tui.text import BAD, DREAM, FAINT, GOOD, MUTED, link, say

MAX_LINES = 600
ALIKE = 0.5  # two lines this alike are one line that was edited
MOST_PAIRED = 12  # lines in a row that are compared word by word
_UNSEEN = re.compile(r"\s*$|\|[-:| ]+\|$")  # a blank line, or the rule under a table's head
_CITATION = re.compile(r"\[\^(\d{1,15})\]")
_TOKEN = re.compile(r"\[\^\d{1,15}\]|\s+|(?:(?!\[\^\d)\S)+|\S")
_GAP = say(("  ⋯", FAINT))


def _readable(content: str | None) -> list[str]:
    page = Page.parse(content or "")
    body = "\n".join([*page.facts.values(), page.prose])
    return [line for line in body.split("\n") if not _UNSEEN.match(line)]


def _tokens(line: str) -> list[str]:
    """Split a line, as it reads, into words, spaces and citations."""
    bullet = "• " if line.lstrip().startswith("- ") else ""
    words = line.lstrip("#").strip().removeprefix("- ").strip("|").replace(" | ", " · ")
    pieces = re.split(r"(\[\^\d{1,15}\])", words)
    text = "".join(
        piece if _CITATION.fullmatch(piece) else plain(f"x{piece}x")[1:-1] for piece in pieces
    )
    return _TOKEN.findall(bullet + text.strip())


def _written(tokens: Sequence[str], style: str) -> Text:
    parts = []
    for token in tokens:
        cited = _CITATION.fullmatch(token)
        parts.append(link(f"[{cited[1]}]", f"event:{cited[1]}", DREAM) if cited else (token, style))
    return say(*parts)


def _line(sign: str, line: str, color: str) -> Item:
    style = f"bold {color}" if line.startswith("#") else color
    return Item(say((f"{sign} ", f"bold {color}")), _written(_tokens(line), style))


def _edited(old: str, new: str) -> list[Item] | None:
    """Show one line that became another, or give None if they have little in common."""
    before = _tokens(old)
    after = _tokens(new)
    matcher = SequenceMatcher(str.isspace, before, after)
    if matcher.ratio() < ALIKE or not set(old.split()) & set(new.split()):
        return None
    removed = []
    added = []
    for how, start, end, new_start, new_end in matcher.get_opcodes():
        same = how == "equal"
        removed.append(_written(before[start:end], MUTED if same else f"bold {BAD}"))
        added.append(_written(after[new_start:new_end], "" if same else f"bold {GOOD}"))
    return [
        Item(say(("- ", f"bold {BAD}")), say(*removed)),
        Item(say(("+ ", f"bold {GOOD}")), say(*added)),
    ]


def _replaced(old: Sequence[str], new: Sequence[str]) -> Iterator[Item]:
    paired = 0
    for was, now in zip(old[:MOST_PAIRED], new, strict=False):
        if not (edited := _edited(was, now)):
            break
        paired += 1
        yield from edited
    yield from (_line("-", line, BAD) for line in old[paired:])
    yield from (_line("+", line, GOOD) for line in new[paired:])


def _changes(before: Sequence[str], after: Sequence[str]) -> Iterator[Block]:
    """Give each run of changed lines, under the heading that it stands beneath."""
    last_heading = None
    for how, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if how == "equal":
            continue
        heading = next((line for line in after[:new_start][::-1] if line.startswith("##")), None)
        opens_with_heading = "".join(after[new_start:new_end]).startswith("#")
        if heading and heading != last_heading and not opens_with_heading:
            yield _line(" ", heading, MUTED)
        elif new_start:
            yield _GAP
        last_heading = heading
        yield from _replaced(before[start:end], after[new_start:new_end])


def _other_changes(change: Diff) -> list[Block]:
    """Say how its front matter changed, such as that it was archived."""
    before = Page.parse(change.before or "")
    after = Page.parse(change.after or "")
    return [
        say((f"  Its {name} is now {after.get(name) or 'blank'}.", MUTED))
        for name in after.meta | before.meta
        if before.get(name) != after.get(name)
    ]


def blocks(change: Diff, most: int = MAX_LINES) -> list[Block]:
    found: list[Block] = []
    for block in _changes(_readable(change.before), _readable(change.after)):
        if len(found) == most:
            return [*found, say(("  … and more", MUTED))]
        if found or block is not _GAP:
            found.append(block)
    return found or _other_changes(change) or [say(("No visible change.", MUTED))]


def new_citations(change: Diff) -> list[int]:
    """List the events that a page cites now and did not before."""
    before = set(_CITATION.findall(change.before or ""))
    after = dict.fromkeys(_CITATION.findall(change.after or ""))
    return [int(event) for event in after if event not in before]
