"""A database in a file: one long-lived `sqlite3` connection, on a thread of its own."""

import asyncio
import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from brain.db.protocol import Args, DatabaseError, Row, Statement

T = TypeVar("T")
BUSY_SECONDS = 30
REMEDIES = {
    "SQLITE_BUSY": "Another program is holding it: close that, then try again.",
    "SQLITE_FULL": "Free some disk space, then try again.",
    "SQLITE_IOERR": "Check that the disk is sound and has free space.",
    "SQLITE_READONLY": "Make the file and its folder writable.",
    "SQLITE_CANTOPEN": "Check that the file exists and that its folder is writable.",
    "SQLITE_CORRUPT": "The file is corrupt: restore it from a backup.",
    "SQLITE_NOTADB": "The file is corrupt, or is something else: restore it from a backup.",
}


class LocalDatabase:
    def __init__(self, path: str, *, create: bool = False, readonly: bool = False) -> None:
        self.address = path
        self._create = create
        self._mode = "ro" if readonly else "rw"
        self._connection: sqlite3.Connection | None = None
        self._thread = ThreadPoolExecutor(1, "sqlite")

    async def query(self, sql: str, args: Args = ()) -> list[Row]:
        def work(connection: sqlite3.Connection) -> list[Row]:
            cursor = connection.execute(sql, args)
            names = [column[0] for column in cursor.description or ()]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

        return await self._run(work)

    async def batch(self, statements: Sequence[Statement]) -> None:
        def work(connection: sqlite3.Connection) -> None:
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                for sql, args in statements:
                    connection.execute(sql, args)

        await self._run(work)

    async def snapshot(self, target: Path) -> None:
        """Copy a live database. Opening it as a plain file instead would drop this process's locks."""

        def work(connection: sqlite3.Connection) -> None:
            target.touch(mode=0o600)
            copy = sqlite3.connect(target)
            try:
                connection.backup(copy)
            finally:
                copy.close()

        await self._run(work)

    async def close(self) -> None:
        def work() -> None:
            if self._connection:
                self._connection.close()
                self._connection = None

        await asyncio.get_running_loop().run_in_executor(self._thread, work)

    async def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._thread, lambda: work(self._open())
            )
        except sqlite3.Error as error:
            code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            raise DatabaseError(
                f"{self.address}: {error}. {REMEDIES.get(code, '')}".strip()
            ) from error
        except OSError as error:
            raise DatabaseError(
                f"{self.address}: {error.strerror}. Choose a writable folder with space."
            ) from error

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            path = Path(self.address).absolute()
            if self._create and not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                os.close(os.open(path, os.O_CREAT, 0o600))
            uri = f"{path.as_uri()}?mode={self._mode}"
            # Even a reader of a WAL database makes files beside it, which read-only media do not allow.
            if (
                self._mode == "ro"
                and not os.access(path.parent, os.W_OK)
                and not os.path.exists(f"{path}-wal")
            ):
                uri += "&immutable=1"
            connection = sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None)
            try:
                if self._create:
                    _use_wal(connection)
                connection.execute("PRAGMA foreign_keys=ON")
                connection.execute("PRAGMA cache_size=-32000")
            except sqlite3.Error:
                connection.close()
                raise
            self._connection = connection
        return self._connection


def _use_wal(connection: sqlite3.Connection) -> None:
    # Changing the journal mode ignores the busy timeout, so two processes creating one file can collide here.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
