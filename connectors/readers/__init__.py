"""Export files as typed records.

files → a Sheet of text → columns named as fields → cells parsed a column at a time → rows judged as homes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from connectors.errors import UnreadableFile
from connectors.records import Harvest


@dataclass(frozen=True, slots=True)
class Export:
    format: str
    rows: int  # data rows or JSON records, including those skipped
    as_of: date | None  # stated in the file or its name; never a sale date
    harvest: Harvest


def read_file(path: Path, *, mapping: Mapping[str, str] | None = None) -> Export:
    """Read one export. `mapping` gives a field's column by name, or by position as in `#2`."""
    # Imported here so that the CLI can use `values` without loading the readers.
    from connectors.readers.files import open_sheet
    from connectors.readers.harvest import read_sheet
    from connectors.readers.values import date_in_name

    try:
        export = read_sheet(open_sheet(path, mapping or {}), mapping or {})
    except UnreadableFile as error:
        raise UnreadableFile(f"{path.name or path}: {error}") from None
    return Export(
        export.format, export.rows, export.as_of or date_in_name(path.name), export.harvest
    )
