"""Export files as typed records.

A file becomes a Sheet of text. Its columns are matched to fields, its cells are parsed a column at
a time into a Table, and each row of that is read as a home.
"""

from collections.abc import Mapping
from datetime import date
from pathlib import Path

from connectors.errors import UnreadableFile
from connectors.records import Export

__all__ = ["Export", "read_file"]


def read_file(
    path: Path, *, mapping: Mapping[str, str] | None = None, today: date | None = None
) -> Export:
    """Read one export. `mapping` gives a field's column by name, or by position as in `#2`."""
    # Imported here so that the CLI can use `values` without loading the readers.
    from connectors.readers.files import open_sheet
    from connectors.readers.harvest import read_sheet

    mapping = mapping or {}
    try:
        sheet = open_sheet(path, mapping)
        return read_sheet(sheet, mapping, today or date.today(), file_name=path.name)
    except UnreadableFile as error:
        raise type(error)(f"{path.name or path}: {error}") from None
