"""What every driver offers, so that a file and a URL are interchangeable."""

from collections.abc import Sequence
from typing import Any, Protocol

Value = str | int | float | bytes | None
Args = Sequence[Value]
Statement = tuple[str, Args]
Row = dict[str, Any]


class DatabaseError(Exception):
    """A statement failed. The message names the database, never its token, and keeps the engine's own words."""


class Unreachable(DatabaseError):
    """No usable reply came, so the outcome of a write is unknown."""


class Database(Protocol):
    address: str

    async def query(self, sql: str, args: Args = ()) -> list[Row]:
        """Run one statement, which may write, with `?` or `?N` placeholders."""

    async def batch(self, statements: Sequence[Statement]) -> None:
        """Run all of the statements or none."""

    async def close(self) -> None: ...
