"""XLSX."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import openpyxl

from connectors.errors import UnreadableFile
from connectors.readers import limits
from connectors.readers.sheet import (
    HEADER_WITHIN,
    Line,
    Sheet,
    cell_text,
    filled,
    find_header,
    header_score,
)

_DAMAGED = "It is a damaged workbook. Open it in a spreadsheet, and save it again as XLSX or CSV."


def workbook_sheet(data: bytes, mapping: Mapping[str, str]) -> Sheet:
    """Read the visible worksheet that is most like a table of homes."""
    tabs = [tab for tab in _open(data).worksheets if tab.sheet_state == "visible"]
    if not tabs:
        raise UnreadableFile("It has no visible worksheet. Unhide the one with the homes.")
    scores = [
        max(
            (
                header_score(cells, mapping)
                for _, cells in islice(filled(_lines(tab)), HEADER_WITHIN)
            ),
            default=(0, 0),
        )
        for tab in tabs
    ]
    best = tabs[scores.index(max(scores))]
    sheet = find_header(_lines(best), mapping, [])
    sheet.warnings.extend(
        f"Only the worksheet {best.title!r} was read. "
        f"Save {tab.title!r} as a file of its own to import it."
        for tab, (known, _) in zip(tabs, scores, strict=True)
        if known and tab is not best
    )
    return sheet


def _open(data: bytes) -> Any:
    try:
        # zipfile never unpacks more than the size that a part declares.
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise UnreadableFile(_DAMAGED) from None
    if sum(part.file_size for part in parts) > limits.UNPACKED_BYTES:
        size = limits.UNPACKED_BYTES // limits.MB
        raise UnreadableFile(f"It unpacks to more than {size} MB. Save it as CSV, or split it.")
    if not any(part.filename.startswith("xl/") for part in parts):
        raise UnreadableFile(
            "It is a ZIP archive, but not an XLSX workbook. Unzip it, or save it as CSV or XLSX."
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            # Read-only also opens workbooks whose drawings are missing, as some assessors' are.
            return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except Exception:  # openpyxl lets through whatever its zip and XML parsers raise
        raise UnreadableFile(_DAMAGED) from None


def _lines(tab: Any) -> Iterator[Line]:
    tab.reset_dimensions()  # the stated size is often wrong
    try:
        for number, values in enumerate(tab.iter_rows(values_only=True), 1):
            yield number, [cell_text(value) for value in values]
    except UnreadableFile:
        raise
    except Exception:
        raise UnreadableFile(_DAMAGED) from None
