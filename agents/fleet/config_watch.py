"""Keeping a process's config current, and a bad edit from taking a running service down.

While a daemon runs, the home folder has a copy of the last config that was good. A process that
finds the file bad uses that copy, and health reports it.
"""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

from agents import config as settings
from agents.config import Config
from agents.errors import BadInput

Check = Callable[[Config], None]  # raises BadInput
SAVING_SECONDS = 3


def _is_being_saved(signature: tuple[int, int, int] | None) -> bool:
    """Return whether the file was emptied just now, as an editor does before it writes."""
    if signature is None:
        return False
    changed_ns, size, _ = signature
    return size == 0 and 0 <= time.time() - changed_ns / 1e9 < SAVING_SECONDS


class ConfigWatch:
    def __init__(self, root: Path, given: Path | None, check: Check) -> None:
        self.path = given or root / "config.toml"
        self.error: str | None = None  # why the file is not what is in use
        self._required = bool(given)
        self._check = check
        digest = hashlib.sha256(bytes(given)).hexdigest()[:8] + "." if given else ""
        self._last_good = root / f"config.{digest}last-good"
        self._seen = self._signature()
        try:
            self.config = self._load(self.path)
        except BadInput as error:
            if not self._last_good.exists():
                raise
            self.config = self._load(self._last_good)
            self.error = str(error)

    def _load(self, path: Path) -> Config:
        config = settings.load(path, required=self._required)
        self._check(config)
        return config

    def _signature(self) -> tuple[int, int, int] | None:
        try:
            stat = self.path.stat()
        except OSError:
            return None
        return stat.st_mtime_ns, stat.st_size, stat.st_ino

    def refresh(self, *, force: bool = False) -> None:
        """Read the file again if it has changed. If it is bad, keep what is in use, and note why."""
        signature = self._signature()
        if not force and (signature == self._seen or _is_being_saved(signature)):
            return
        self._seen = signature
        try:
            config = self._load(self.path)
            old = self.config.storage
            if (config.storage.fleet, config.storage.board) != (old.fleet, old.board):
                raise BadInput("storage.fleet or storage.board has changed, which takes a restart.")
        except BadInput as error:
            self.error = str(error)
        else:
            self.config = config
            self.error = None

    def keep_as_last_good(self) -> None:
        """Copy the file, if it is what is in use."""
        text = self.path.read_bytes() if self.path.exists() and not self.error else b""
        if self.error or self._signature() != self._seen:
            return
        if not self._last_good.exists() or self._last_good.read_bytes() != text:
            unfinished = self._last_good.with_suffix(".new")
            unfinished.touch(mode=0o600)
            unfinished.write_bytes(text)
            unfinished.replace(self._last_good)

    def drop_last_good(self) -> None:
        self._last_good.unlink(missing_ok=True)
