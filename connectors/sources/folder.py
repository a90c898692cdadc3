"""A folder where exports appear, such as a browser's downloads. It makes no call."""

import asyncio
import csv
import io
import os
import time
from collections import deque
from collections.abc import Mapping
from fnmatch import fnmatch
from pathlib import Path

from pydantic import Field

from connectors.errors import SourceFailed
from connectors.http import Client
from connectors.options import Options, WholePath
from connectors.readers.text import decode
from connectors.records import FoundFile, Harvest
from connectors.source import Source
from connectors.target import Target

DOWNLOADS = "~/Downloads"
REDFIN_DOWNLOAD = "redfin*.csv"
_EXPORTS = (".csv", ".tsv", ".txt", ".xlsx", ".json", ".jsonl", ".ndjson", ".gz")
_DELIMITED = (".csv", ".tsv", ".txt")
# How browsers, editors and copying tools name a file while they write it.
_UNFINISHED_STARTS = (".", "~$")
_UNFINISHED_ENDS = (".crdownload", ".part", ".partial", ".download", ".tmp", "~")
_SAMPLE_CHARS = 10_000
_ROWS_COMPARED = 20


class FolderOptions(Options):
    path: WholePath | None = None  # left out, Redfin's files among the user's downloads
    pattern: str = Field("", pattern=r"^[^/\\]*$")  # left out, any name that an export has
    map: Mapping[str, str] = {}  # as `import --map` takes it
    quiet_seconds: float = Field(5, ge=0, le=45)  # for how long a file must not have changed


class Folder(Source[FolderOptions]):
    name = "folder"
    tier = 1
    gives = "each export that appears in a folder"
    yields = "files"
    credit = "Exports"
    options_type = FolderOptions

    @property
    def path(self) -> Path:
        return Path(self.options.path or os.path.expanduser(DOWNLOADS))

    @property
    def is_shared(self) -> bool:
        """Whether it is the user's downloads, where other places' files are to be expected."""
        return self.options.path is None

    def advice(self) -> str:
        if self.is_shared and not self.options.pattern:
            return f"Click Download on a Redfin search, and the file is imported from {self.path}."
        return f"Each export that you save in {self.path} is imported."

    async def fetch(self, client: Client, target: Target) -> Harvest:
        """List the files, oldest first. One that changes during a short wait is left for later."""
        before = await asyncio.to_thread(self.files)
        quiet = self.options.quiet_seconds
        waits = [min(quiet, file.modified + quiet - time.time()) for file in before]
        await asyncio.sleep(max([0, *waits]))
        after = await asyncio.to_thread(self.files)
        return Harvest(files=tuple(file for file in after if file in before))

    async def probe(self, client: Client) -> None:
        await asyncio.to_thread(self.files)

    def files(self) -> list[FoundFile]:
        """List the files that may be exports, oldest first."""
        try:
            names = os.listdir(self.path)
        except OSError as error:
            if self.is_shared and isinstance(error, FileNotFoundError):
                return []  # a server has no downloads
            raise SourceFailed(
                f"The folder {self.path} cannot be read ({error.strerror}). Check `path`."
            ) from None
        found = [_found(self.path / name) for name in names if self._is_wanted(name.lower())]
        return sorted(filter(None, found), key=lambda file: (file.modified, file.path))

    def is_cut_short(self, file: FoundFile) -> bool:
        """Say whether a CSV file stops in the middle of a row. Other formats fail to parse if cut."""
        return file.path.name.lower().endswith(_DELIMITED) and _ends_within_a_row(file.path)

    def _is_wanted(self, name: str) -> bool:
        if name.startswith(_UNFINISHED_STARTS) or name.endswith(_UNFINISHED_ENDS):
            return False
        if self.options.pattern:
            return fnmatch(name, self.options.pattern.lower())
        return fnmatch(name, REDFIN_DOWNLOAD) if self.is_shared else name.endswith(_EXPORTS)


def _found(path: Path) -> FoundFile | None:
    try:
        status = path.stat()
    except OSError:  # it has just been moved, or is a broken link
        return None
    if not (path.is_file() and status.st_size):
        return None
    return FoundFile(path, status.st_size, status.st_mtime)


def _ends_within_a_row(path: Path) -> bool:
    text = decode(path.read_bytes())
    if text.endswith(("\n", "\r")) or text.lstrip().startswith(("[", "{")):
        return False
    separator = max(",;\t|", key=text[:_SAMPLE_CHARS].count)
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    try:
        *earlier, last = deque(filter(None, lines), _ROWS_COMPARED)
    except csv.Error as error:
        return "unexpected end" in str(error)  # inside quotes
    except ValueError:
        return False
    if len(last) == 1:  # a footer, unless other rows start that way
        return any(len(row) > 1 and row[0].startswith(last[0]) for row in earlier)
    return len(last) < min((len(row) for row in earlier if len(row) > 1), default=0)
