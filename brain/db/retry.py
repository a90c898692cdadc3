"""When a statement that a server did not answer is sent again."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from brain.db.protocol import Args, Database, Row, Statement, Unreachable

T = TypeVar("T")
RETRY_PAUSES = (0.05, 0.25, 1.0)
PATIENCE_SECONDS = (
    45  # no further attempt starts after this, so a server that hangs holds a run for a minute
)


class NotSent(Unreachable):
    """The server never saw the statement, or says that it did nothing, so even a write can be sent again."""


async def retrying(attempt: Callable[[], Awaitable[T]], again: Callable[[Unreachable], bool]) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    for pause in RETRY_PAUSES:
        try:
            return await attempt()
        except Unreachable as error:
            if not again(error) or time.monotonic() > deadline:
                raise
        await asyncio.sleep(pause)
    return await attempt()


def harmless(error: Unreachable, sql: str = "") -> bool:
    """Whether any driver may send this again, knowing nothing of what it means."""
    return isinstance(error, NotSent) or only_reads(sql)


def only_reads(sql: str) -> bool:
    """Errs towards no: a read that is taken for a write merely loses its retry."""
    if re.match(r"\s*WITH\b", sql, re.IGNORECASE):
        return not re.search(r"\b(INSERT|UPDATE|DELETE|REPLACE\b(?!\())\b", sql, re.IGNORECASE)
    return bool(re.match(r"\s*(SELECT|VALUES)\b", sql, re.IGNORECASE))


class Resending:
    """A database whose writes are keyed or conditional, so that one whose reply was lost can be sent again."""

    def __init__(self, db: Database) -> None:
        self.address = db.address
        self.once = db

    async def query(self, sql: str, args: Args = ()) -> list[Row]:
        # The driver has already retried whatever is harmless.
        return await retrying(
            lambda: self.once.query(sql, args), lambda error: not harmless(error, sql)
        )

    async def batch(self, statements: Sequence[Statement]) -> None:
        await retrying(lambda: self.once.batch(statements), lambda error: not harmless(error))

    async def close(self) -> None:
        await self.once.close()


def once(db: Database) -> Database:
    """The same database, for a write that must not happen twice."""
    return db.once if isinstance(db, Resending) else db
