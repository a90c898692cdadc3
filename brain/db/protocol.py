"""What every driver offers, so that a file and a URL are interchangeable."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

Value = str | int | float | bytes | None
Args = Sequence[Value]
Statement = tuple[str, Args]
Row = dict[str, Any]


class Database(Protocol):
    """A write is `repeatable` if doing it twice is the same as doing it once.

    Only then is it sent again when a server's reply is lost. `receipts` makes any write so.
    """

    address: str
    remedy: str  # what to do if it is missing or corrupt

    async def query(self, sql: str, args: Args = ()) -> list[Row]:
        """Run one statement that only reads, with `?` or `?N` placeholders."""

    async def write(self, sql: str, args: Args = (), *, repeatable: bool = False) -> list[Row]:
        """Run one statement that writes, and return what its RETURNING clause gives."""

    async def batch(self, statements: Sequence[Statement], *, repeatable: bool = False) -> None:
        """Run all of the statements or none."""

    async def close(self) -> None: ...


class DatabaseError(Exception):
    """A call failed. The message names the database, never its token, in the engine's words."""

    address = ""  # of the database whose driver raised it


class Unreachable(DatabaseError):
    """No usable reply came, so the outcome of a write is unknown."""


class NotSent(Unreachable):
    """The server never saw the call, or says that it did nothing, so any write can go again."""


class Damaged(DatabaseError):
    """The database is missing or corrupt, or has lost all of its data."""


class NoSuchTable(DatabaseError):
    pass


class NoTextSearch(DatabaseError):
    """The engine was built without FTS5."""


class TooLarge(DatabaseError):
    """A server refused to send so large a result."""


class Duplicate(DatabaseError):
    """A row with that key exists."""


class Superseded(Exception):
    """A later run, a wipe or a reboot holds the brain, so this run may commit nothing more."""


class Sealed(DatabaseError):
    """The brain is being moved, or has been, so it takes no events."""


# Servers disagree on error codes, but all pass on SQLite's words. The last two are our schema's.
_BY_ENGINE_WORDS: Sequence[tuple[str, type[Exception]]] = (
    ("no such table", NoSuchTable),
    ("no such module: fts5", NoTextSearch),
    ("Response is too large", TooLarge),
    ("UNIQUE constraint failed", Duplicate),
    ("disk image is malformed|file is not a database|malformed database schema", Damaged),
    ("stale_token", Superseded),
    ("brain_moved", Sealed),
)


@contextmanager
def errors_of(address: str) -> Iterator[None]:
    """Mark each error with its database, for a caller that uses several."""
    try:
        yield
    except DatabaseError as error:
        error.address = address
        raise


def error_type(engine_words: str) -> type[Exception]:
    """Return the type of an engine's error. Drivers call this, so that no one else reads words."""
    for pattern, found in _BY_ENGINE_WORDS:
        if re.search(pattern, engine_words):
            return found
    return DatabaseError
