"""A database in a file: one long-lived `sqlite3` connection, on a thread of its own."""

import asyncio
import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from brain.db.protocol import Args, Damaged, DatabaseError, Row, Statement, error_type, errors_of

T = TypeVar("T")

BUSY_SECONDS = 30
# A listing takes 2 to 3 kB, so SQLite's usual page of 4 kB holds one and wastes the rest. Every
# table and index takes a page, though, so a small database is better off with the usual size.
LARGE_PAGE_BYTES = 16_384
LOG_BYTES = 4_096_000  # the size at which the log is written back, whatever the size of a page
OLDEST_SQLITE = (3, 35)  # the first with RETURNING
REMEDIES = {
    sqlite3.SQLITE_BUSY: "Another program is holding it: close that, then try again.",
    sqlite3.SQLITE_FULL: "Free some disk space, then try again.",
    sqlite3.SQLITE_IOERR: "Check that the disk is sound and has free space.",
    sqlite3.SQLITE_READONLY: "Make the file and its folder writable.",
    sqlite3.SQLITE_CANTOPEN: "Check that the file is readable, and that its folder is writable.",
}


class LocalDatabase:
    def __init__(
        self, path: str, *, create: bool = False, readonly: bool = False, large: bool = False
    ) -> None:
        self.address = path
        self.remedy = ""
        self._create = create
        self._readonly = readonly
        self._large = large
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None
        self._thread = ThreadPoolExecutor(1, "sqlite")

    async def query(self, sql: str, args: Args = ()) -> list[Row]:
        def work(connection: sqlite3.Connection) -> list[Row]:
            cursor = connection.execute(sql, args)
            names = [column[0] for column in cursor.description or ()]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

        return await self._run(work)

    async def write(self, sql: str, args: Args = (), *, repeatable: bool = False) -> list[Row]:
        return await self.query(sql, args)  # a file loses no reply, so nothing is ever repeated

    async def batch(self, statements: Sequence[Statement], *, repeatable: bool = False) -> None:
        def work(connection: sqlite3.Connection) -> None:
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                for sql, args in statements:
                    connection.execute(sql, args)

        await self._run(work)

    async def snapshot(self, target: Path) -> None:
        """Copy a live database. Opening it as a plain file would drop this process's locks."""

        def work(connection: sqlite3.Connection) -> None:
            target.touch(mode=0o600)
            with closing(sqlite3.connect(target)) as copy:
                connection.backup(copy)

        await self._run(work)

    async def scrub(self) -> None:
        """Rewrite the file and empty its log, so that deleted rows are left in neither."""
        await self.write("VACUUM")
        (outcome,) = await self.write("PRAGMA wal_checkpoint(TRUNCATE)")
        if outcome["busy"]:
            raise DatabaseError(f"{self.address} is in use. {REMEDIES[sqlite3.SQLITE_BUSY]}")

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._disconnect)

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    async def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        loop = asyncio.get_running_loop()
        with errors_of(self.address):
            try:
                return await loop.run_in_executor(self._thread, lambda: work(self._current()))
            except sqlite3.Error as error:
                raise self._explained(error) from error
            except OSError as error:
                remedy = "Choose a writable folder with space."
                raise DatabaseError(f"{self.address}: {error.strerror}. {remedy}") from error

    def _explained(self, error: sqlite3.Error) -> Exception:
        found = error_type(str(error))
        if found is Damaged:
            return Damaged(f"{self.address} is corrupt ({error}). {self.remedy}".strip())
        return found(f"{self.address}: {error}. {REMEDIES.get(_code(error), '')}".strip())

    def _current(self) -> sqlite3.Connection:
        """Return a connection to the file that is at the address now.

        One to a file that has since been deleted or replaced would take writes and lose them.
        """
        if self._connection and _inode(self.address) != self._inode:
            self._disconnect()
        if self._connection is None:
            self._connection = self._connect()
            self._inode = _inode(self.address)
            self._create = False  # if it goes missing from now on, it was lost
        return self._connection

    def _connect(self) -> sqlite3.Connection:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise DatabaseError(
                f"HomeZero needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}. "
                "Install a newer Python, such as one from python.org or `uv python install`."
            )
        path = Path(self.address).absolute()
        if not path.exists():
            if not self._create:
                raise Damaged(f"{self.address} is missing. {self.remedy}".strip())
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            os.close(os.open(path, os.O_CREAT, 0o600))
        uri = f"{path.as_uri()}?mode={'ro' if self._readonly else 'rw'}"
        # Even a reader of a WAL database makes files beside it, which read-only media do not allow.
        if (
            self._readonly
            and not os.access(path.parent, os.W_OK)
            and not os.path.exists(f"{path}-wal")
        ):
            uri += "&immutable=1"
        connection = sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None)
        try:
            if self._create and self._large:
                connection.execute(f"PRAGMA page_size={LARGE_PAGE_BYTES}")
            if self._create:
                _use_wal(connection)
            (page_bytes,) = connection.execute("PRAGMA page_size").fetchone()
            connection.execute(f"PRAGMA wal_autocheckpoint={LOG_BYTES // page_bytes}")
            connection.execute("PRAGMA foreign_keys=ON")
            connection.execute("PRAGMA cache_size=-32000")
        except sqlite3.Error:
            connection.close()
            raise
        return connection


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except FileNotFoundError:
        return None


def _code(error: sqlite3.Error) -> int:
    """Return the primary result code, which is the low byte of the extended one."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _use_wal(connection: sqlite3.Connection) -> None:
    # Changing the journal mode ignores the busy timeout, so two first openers can collide here.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
