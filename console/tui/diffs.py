"""How a change to a page is shown: as a reader sees the page, with the changed words picked out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from rich.text import Text

from brain.history import Diff
from brain.wiki.lines import LineMatcher
from brain.wiki.page import Page
from brain.wiki.text import plain
from console.tui.layout import Block, Item
from console.tui.text import BAD, DREAM, FAINT, GOOD, MUTED, WARN, link, say

MAX_LINES = 600
ALIKE = 0.5  # two lines this alike are one line that was edited
MOST_PAIRED = 12  # lines in a row that are compared word by word
SHORT_EDIT = 30  # characters; edits this short are shown within their line
_TABLE_RULE = re.compile(r"\|[-:| ]+\|$")
_CELL_EDGE = re.compile(r"(?<!\\)\|(?![^\[]*\]\])")  # neither escaped nor within a link
_CITATION = re.compile(r"\[\^(\d{1,15})\]")
# A citation, a space, a word without the punctuation that ends it, or any other character.
_TOKEN = re.compile(r"\[\^\d{1,15}\]|\s+|(?:(?!\[\^\d)\S)+(?<![.,:;)])|\S")
_GAP = say(("  ⋯", FAINT))
_SIGN_COLORS = {"+": GOOD, "-": BAD, "~": WARN, " ": MUTED}


@dataclass
class _Stretch:
    """Some words of an edited line, before and after. They may be the same."""

    old: list[str]
    new: list[str]

    @property
    def is_same(self) -> bool:
        return self.old == self.new


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _CELL_EDGE.split(row.strip())[1:-1]]


def _readable(content: str | None) -> list[str]:
    """List a page's lines. A table's row is shown apart from its head, so it takes the titles."""
    page = Page.parse(content or "")
    found: list[str] = []
    titles: list[str] = []
    for line in "\n".join([*page.facts.values(), page.prose]).split("\n"):
        if _TABLE_RULE.match(line) and found:
            titles = _cells(found.pop())
        elif line.startswith("|") and titles and (cells := _cells(line)):
            pairs = zip(titles[1:], cells[1:], strict=False)
            rest = (f"{title} {cell}".strip() for title, cell in pairs if cell.strip("–"))
            found.append(f"| {cells[0]} | {' · '.join(rest)}")
        else:
            titles = []
            found += [line] if line.strip() else []
    return found


def _tokens(line: str) -> list[str]:
    """Split a line, as it reads, into words, spaces and citations."""
    bullet = "• " if line.lstrip().startswith("- ") else ""
    words = line.lstrip("#").strip().removeprefix("- ").strip("|").replace(" | ", ": ")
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


def _signed(sign: str, text: Text) -> Item:
    return Item(say((f"{sign} ", f"bold {_SIGN_COLORS[sign]}")), text)


def _line(sign: str, line: str) -> Item:
    """New text is what is read, so it has the plain color. Its sign says that it is new."""
    style = "" if sign == "+" else MUTED
    return _signed(sign, _written(_tokens(line), f"bold {style}" if line[0] == "#" else style))


def _stretches(old: str, new: str) -> list[_Stretch] | None:
    """Line up one line with what it became, or give None if they have little in common."""
    is_another_row = old.startswith("|") and _cells(old)[:1] != _cells(new)[:1]
    if is_another_row or not set(old.split()) & set(new.split()):
        return None
    before = _tokens(old)
    after = _tokens(new)
    matcher = SequenceMatcher(str.isspace, before, after)
    same = sum(
        len("".join(before[start : start + size]))
        for start, _, size in matcher.get_matching_blocks()
    )
    if 2 * same < ALIKE * len("".join(before + after)):
        return None
    found: list[_Stretch] = []
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        stretch = _Stretch(before[start:end], after[new_start:new_end])
        if not stretch.is_same and found[1:] and "".join(found[-1].new).isspace():
            space = found.pop()  # two edits with only a space between them are one
            found[-1].old += space.old + stretch.old
            found[-1].new += space.new + stretch.new
        else:
            found.append(stretch)
    return found


def _in_place(stretch: _Stretch) -> Text:
    if stretch.is_same:
        return _written(stretch.new, "")
    arrow = " → " if stretch.old[1:] or stretch.new[1:] else "→"
    was = say(_written(stretch.old, BAD), (arrow, MUTED)) if stretch.old else ""
    return say(was, _written(stretch.new, f"bold {GOOD}"))


def _edited(stretches: Sequence[_Stretch]) -> list[Item]:
    edits = [one for one in stretches if not one.is_same]
    if all(one.new and len("".join(one.old)) <= SHORT_EDIT for one in edits):
        return [_signed("~", say(*map(_in_place, stretches)))] if edits else []
    removed = [_written(one.old, MUTED if one.is_same else BAD) for one in stretches]
    added = [_written(one.new, "" if one.is_same else f"bold {GOOD}") for one in stretches]
    return [_signed("-", say(*removed)), _signed("+", say(*added))]


def _replaced(old: Sequence[str], new: Sequence[str]) -> Iterator[Item]:
    """Pair each old line with the next new one that is like it."""
    at = 0
    for number, was in enumerate(old):
        near = new[at : at + MOST_PAIRED] if number < MOST_PAIRED else ()
        for skipped, now in enumerate(near):
            if stretches := _stretches(was, now):
                yield from (_line("+", line) for line in near[:skipped])
                yield from _edited(stretches)
                at += skipped + 1
                break
        else:
            yield _line("-", was)
    yield from (_line("+", line) for line in new[at:])


def _changes(before: Sequence[str], after: Sequence[str]) -> Iterator[Block]:
    """Give each run of changed lines, under the heading that it stands beneath."""
    last_heading = None
    for how, start, end, new_start, new_end in LineMatcher(before, after).get_opcodes():
        if how == "equal":
            continue
        heading = next((line for line in after[:new_start][::-1] if line.startswith("##")), None)
        opens_with_heading = "".join(after[new_start:new_end]).startswith("#")
        if heading and heading != last_heading and not opens_with_heading:
            yield _line(" ", heading)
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


def new_claims(change: Diff) -> list[tuple[Text, list[int]]]:
    """List the lines that cite an event which the page did not cite before, with those events."""
    before = set(_CITATION.findall(change.before or ""))
    found = []
    for line in _readable(change.after):
        cited = [int(event) for event in _CITATION.findall(line) if event not in before]
        if cited and not line.startswith("[^"):
            words = "".join(_tokens(_CITATION.sub("", line))).removeprefix("• ")
            found.append((say(words), cited))
    return found
