"""CSV and its cousins."""

import csv
import io
from collections.abc import Iterator, Mapping
from itertools import count, islice

from connectors.errors import UnreadableFile
from connectors.readers import limits
from connectors.readers.sheet import (
    HEADER_WITHIN,
    Line,
    Sheet,
    cell_too_long,
    find_header,
    header_score,
)
from connectors.records import Skipped

_SEPARATORS = ",;\t|"


def delimited_sheet(text: str, mapping: Mapping[str, str]) -> Sheet:
    csv.field_size_limit(limits.CELL_CHARACTERS)
    top = list(islice(filter(str.strip, text[:100_000].splitlines()), HEADER_WITHIN))

    def best_header(separator: str) -> tuple[int, int]:
        rows = (
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in top
        )
        return max((header_score(row[: limits.COLUMNS], mapping) for row in rows), default=(0, 0))

    skipped: list[Skipped] = []
    return find_header(_lines(text, max(_SEPARATORS, key=best_header), skipped), mapping, skipped)


def _physical_lines(text: str) -> Iterator[str]:
    # StringIO would take four bytes a character.
    stream = io.TextIOWrapper(
        io.BytesIO(text.rstrip("\x1a\0").encode()), encoding="utf-8", newline=""
    )
    del text
    while line := stream.readline(limits.LINE_CHARACTERS + 1):
        if len(line) > limits.LINE_CHARACTERS:
            raise UnreadableFile(
                f"A line is longer than {limits.LINE_CHARACTERS:,} characters. Export it again."
            )
        yield line


def _lines(text: str, separator: str, skipped: list[Skipped]) -> Iterator[Line]:
    unfinished = not text.endswith(("\n", "\r"))
    # Strict, because otherwise one stray quote silently swallows the rows after it.
    reader = csv.reader(
        _physical_lines(text), delimiter=separator, skipinitialspace=True, strict=True
    )
    held: Line | None = None
    width = 0
    for number in count(1):
        start = reader.line_num
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if reader.line_num > start + 1:
                raise UnreadableFile(
                    f"A quote opens in row {number} and does not close. Correct that row."
                ) from None
            if "field limit" in str(error):
                raise cell_too_long() from None
            skipped.append(Skipped(number, "a quote is out of place"))
            cells = []
        if cells is None:
            break
        if held:
            width = len(held[1])
            yield held
        held = number, cells
    if held and unfinished and 1 < len(held[1]) < width:
        # Its last cell may be half of a price.
        skipped.append(Skipped(held[0], "the file ends in the middle of this row"))
    elif held:
        yield held
