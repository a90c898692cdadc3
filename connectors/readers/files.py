"""A path as a Sheet. What a file holds is told from its content, never from its extension."""

import gzip
import io
import re
import zlib
from collections.abc import Mapping
from pathlib import Path

from connectors.errors import UnreadableFile
from connectors.readers import limits
from connectors.readers.delimited import delimited_sheet
from connectors.readers.objects import json_records, records_sheet
from connectors.readers.sheet import Sheet
from connectors.readers.text import decode
from connectors.readers.zillow import flatten, is_zillow

_SAVE = "Save the table as CSV or XLSX."
_OTHER_KINDS = {
    b"%PDF": "a PDF",
    b"\xd0\xcf\x11\xe0": "an old-style or password-protected Excel file",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_JSON = re.compile(r'\s*(?:\{|\[\s*[\[\]{"\d])')


def open_sheet(path: Path, mapping: Mapping[str, str]) -> Sheet:
    data = _read(path)
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data)
    if data.startswith(b"PK\x03\x04"):
        from connectors.readers.workbook import workbook_sheet  # openpyxl is slow to import

        return workbook_sheet(data, mapping)
    for magic, kind in _OTHER_KINDS.items():
        if data.startswith(magic):
            raise UnreadableFile(f"It is {kind}. {_SAVE}")
    text = decode(data)
    del data
    if len(_CONTROL.findall(text, 0, 4096)) > 4:
        raise UnreadableFile("It is binary, not text. Save the table as XLSX, or as CSV in UTF-8.")
    if re.match(r"\s*<[!?a-zA-Z]", text):
        raise UnreadableFile(f"It is a web page or XML, not an export. {_SAVE}")
    if _JSON.match(text):
        records = json_records(text.removeprefix("{}&&"))  # Redfin starts its replies with this
        return records_sheet(map(flatten, records) if is_zillow(records) else records)
    return delimited_sheet(text, mapping)


def _read(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise UnreadableFile("It is a folder. Name the files in it.")
        with path.open("rb") as file:
            # A pipe has no size, so the read is bounded too.
            too_large = path.stat().st_size > limits.FILE_BYTES
            data = b"" if too_large else file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        raise UnreadableFile(
            f"There is no such file in {path.absolute().parent}. Check the path."
        ) from None
    except OSError as error:
        raise UnreadableFile(
            f"It cannot be opened ({error.strerror}). Check its path and permissions."
        ) from None
    if too_large or len(data) > limits.FILE_BYTES:
        raise UnreadableFile(
            f"It is larger than {limits.FILE_BYTES // limits.MB} MB. "
            "Split it, and import the parts."
        )
    return data


def _gunzip(data: bytes) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.UNPACKED_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise UnreadableFile(
            "It is a damaged or incomplete gzip file. Download it again."
        ) from None
    if len(unpacked) > limits.UNPACKED_BYTES:
        size = limits.UNPACKED_BYTES // limits.MB
        raise UnreadableFile(f"It unpacks to more than {size} MB. Split it, and import the parts.")
    return unpacked
