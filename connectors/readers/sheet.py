"""What every kind of file is reduced to: a header, and numbered rows of text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, islice

from connectors.errors import UnreadableFile
from connectors.readers import limits
from connectors.readers.fields import FIELDS
from connectors.readers.names import known_name, plain_name, plain_names
from connectors.records import Skipped

Line = tuple[int, list[str]]

HEADER_WITHIN = 50  # rows that are not blank


@dataclass(frozen=True, slots=True)
class Sheet:
    header: list[str]
    rows: Iterator[Line]  # each as wide as the header
    warnings: list[str] = field(default_factory=list)
    # These two grow as `rows` is read.
    notes: list[str] = field(default_factory=list)  # titles, disclaimers and footers
    skipped: list[Skipped] = field(default_factory=list)


def cell_text(value: object) -> str:
    """Write a value from JSON or a workbook as text that reads back without ambiguity."""
    if value is None:
        return ""
    if isinstance(value, float):
        text = str(int(value)) if value.is_integer() else repr(value)
        return text + "0" if text[-4:-3] == "." else text  # 1.234 could be taken for thousands
    text = value.isoformat() if isinstance(value, date) else str(value)
    if len(text) > limits.CELL_CHARACTERS:
        raise cell_too_long()
    return text


def cell_too_long() -> UnreadableFile:
    return UnreadableFile(
        f"A cell is longer than {limits.CELL_CHARACTERS:,} characters. Remove that column."
    )


def too_many_rows() -> UnreadableFile:
    return UnreadableFile(f"It has more than {limits.ROWS:,} rows. Split it, and import the parts.")


def too_many_columns() -> UnreadableFile:
    return UnreadableFile(
        f"It has more than {limits.COLUMNS:,} columns. Export only those that describe the homes."
    )


def filled(lines: Iterable[Line]) -> Iterator[Line]:
    """Yield the lines that are not blank, within the limits."""
    count = 0
    for line in lines:
        if len(line[1]) > limits.COLUMNS:
            raise too_many_columns()
        if "".join(line[1]).strip():
            count += 1
            yield line
        if count > limits.ROWS + 1 or line[0] > limits.ROWS_WITH_BLANKS:
            raise too_many_rows()


def header_score(cells: list[str], mapping: Mapping[str, str]) -> tuple[int, int]:
    """Rate a row as a header: by its known names, or else by how many of its cells are words."""
    mapped = {plain_name(cell) for cell in cells} & set(map(plain_name, mapping.values()))
    known = len({*mapped, *map(known_name, cells)} - {"", None})
    return (known, 0) if known > 1 else (0, sum(1 for cell in cells if cell.strip()[:1].isalpha()))


def find_header(lines: Iterable[Line], mapping: Mapping[str, str], skipped: list[Skipped]) -> Sheet:
    """Start a sheet at the row most like a header. `lines` reports its bad rows in `skipped`."""
    rest = filled(lines)
    top = list(islice(rest, HEADER_WITHIN))
    if not top:
        raise UnreadableFile("It is empty. Download or export it again.")
    at = max(range(len(top)), key=lambda index: header_score(top[index][1], mapping))
    header = [cell.strip() for cell in top[at][1]]
    notes = [" ".join(cells).strip() for _, cells in top[:at]]
    return Sheet(
        header,
        _data_rows(chain(top[at + 1 :], rest), top[at][1], notes, skipped),
        [],
        notes,
        skipped,
    )


_HEADING = re.compile(
    r"(?:active|for sale|pending|under contract|(?:recently )?sold|closed|expired|withdrawn)"
    r"(?: (?:listings|homes|properties|sales|comps))?\W*(?:\d+\W*)?"
)
_TOTAL = re.compile(
    r"(?:(?:sub|grand )?totals?|sum|count|averages?|avg|mean|median|min(?:imum)?|max(?:imum)?)"
    r"(?: (?:\w+ )?(?:prices?|values?|listings|sales))?\W*|\d+ (?:listings|homes|properties|sales)"
)


def _has_status(header: list[str]) -> bool:
    return not set(plain_names(FIELDS["status"])).isdisjoint(map(known_name, header))


def _is_note(text: str) -> bool:
    """Tell a sentence or a comment from an address, or a whole row in one cell."""
    prose = text.count(" ") > 4 and text[0].isalpha() and sum(map(text.count, ",;\t|")) < 3
    return prose or text.startswith(("#", "```"))


def _data_rows(
    lines: Iterator[Line], header: list[str], notes: list[str], skipped: list[Skipped]
) -> Iterator[Line]:
    width = len(header)
    for number, cells in lines:
        first = cells[0].strip().lower()
        if cells[1:] == header[1:] and width > 1:  # two downloads pasted together
            continue
        if first and cells[0] == header[0] and header_score(cells, {})[0] > 1:
            raise UnreadableFile(
                f"Row {number} starts a second table, with other columns. "
                "Save each table as a file of its own."
            )
        is_alone = width > 2 and not any(cells[1:])
        if is_alone and _HEADING.fullmatch(first) and not _has_status(header):
            raise UnreadableFile(
                f"Row {number} is a heading ({cells[0].strip()!r}) over the rows after it. "
                "Add a column named status, or save each group as a file of its own."
            )
        if is_alone and _is_note(first):
            notes.append(cells[0].strip())
        elif _TOTAL.fullmatch(first or next(filter(str.strip, cells)).strip().lower()):
            skipped.append(Skipped(number, "a total, not a home"))
        elif len(cells) == width:
            yield number, cells
        elif "".join(cells[width:]).strip():
            skipped.append(
                Skipped(
                    number, f"{len(cells)} cells under {width} headers; put quotes around 450,000"
                )
            )
        else:
            yield number, (cells + [""] * width)[:width]
