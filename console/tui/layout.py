"""Blocks of text, and the lines that they make at a given width."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rich.console import Console
from rich.text import Text

from console.tui.text import FAINT, MUTED, TITLE, Part, fit, say

_CONSOLE = Console()


@dataclass(frozen=True)
class Item:
    """Text that wraps clear of its lead, such as a bullet."""

    lead: Text
    text: Text


@dataclass(frozen=True)
class Quote:
    """Blocks with a bar down their side."""

    bar: Text
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Section:
    title: Text = field(default_factory=Text)


@dataclass(frozen=True)
class Grid:
    rows: Sequence[Sequence[Text]]  # the first is the head
    right: Sequence[bool]


Block = Text | Item | Quote | Section | Grid
BLANK = Text()


def section(title: str) -> list[Block]:
    return [BLANK, Section(say((title, TITLE)))]


def bullet(*parts: Part) -> Item:
    return Item(say(("• ", MUTED)), say(*parts))


def field_line(name: str, *parts: Part, width: int = 11) -> Item:
    return Item(fit((name, MUTED), width), say(*parts))


def prose(text: str, style: str = "") -> list[Block]:
    """Plain text of several lines. A short line by itself with no stop or figure in it is taken for a heading."""
    blocks: list[Block] = []
    parts = text.strip().split("\n\n")
    for number, part in enumerate(parts, 1):
        words = part.replace(",", "").replace(" ", "")
        if not style and number < len(parts) and len(part) < 40 and words.isalpha():
            blocks.append(Section(say((part, TITLE))))
            continue
        blocks += [
            bullet((line[2:], style)) if line[:2] == "- " else say((line, style))
            for line in part.split("\n")
        ]
        blocks.append(BLANK)
    return blocks[:-1]


def wrap(text: Text, width: int) -> list[Text]:
    return (
        [text]
        if text.cell_len <= width
        else list(text.wrap(_CONSOLE, max(width, 1), overflow="fold"))
    )


def lines(block: Block, width: int) -> Iterator[Text]:
    if isinstance(block, Text):
        yield from wrap(block, width)
    elif isinstance(block, Item):
        indent = block.lead.cell_len
        for number, line in enumerate(wrap(block.text, max(width - indent, 8))):
            yield say(" " * indent if number else block.lead, line)
    elif isinstance(block, Quote):
        for inner in block.blocks:
            yield from (say(block.bar, line) for line in lines(inner, width - block.bar.cell_len))
    elif isinstance(block, Section):
        *first, last = wrap(block.title, width)
        yield from first
        yield say(last, (" " * bool(last) + "─" * (width - last.cell_len - 1), FAINT))
    else:
        yield from _grid(block, width)


def _grid(grid: Grid, width: int) -> Iterator[Text]:
    sizes = [
        min(max(cell.cell_len for cell in column), width) or 1
        for column in zip(*grid.rows, strict=True)
    ]
    while sum(sizes) + 2 * (len(sizes) - 1) > width and max(sizes) > 4:
        sizes[sizes.index(max(sizes))] -= 1
    for number, row in enumerate(grid.rows):
        cells = [wrap(cell, size) for cell, size in zip(row, sizes, strict=True)]
        for depth in range(max(map(len, cells))):
            parts = [cell[depth].copy() if depth < len(cell) else Text() for cell in cells]
            for part in parts:
                part.rstrip()
            yield Text("  ").join(
                fit(part, size, right=right)
                for part, size, right in zip(parts, sizes, grid.right, strict=True)
            )
        if number == 0:
            yield say(("  ".join("─" * size for size in sizes), FAINT))
