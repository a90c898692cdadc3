"""Keyed tables, and the bulk reads and writes that keep round trips few."""

import json
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import Any

from brain.db.packing import pack, unpack
from brain.db.protocol import Args, Database, Row, Statement, TooLarge, Value

KEYS_PER_QUERY = 2000  # a server caps the size of one result
ROWS_PER_STATEMENT = 250
AMONG = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[str, ...]
    keys: int = 1  # how many of the first columns form the primary key
    # A further column, set to the time of the commit that last changed the row.
    stamp: str | None = None
    images: bool = True  # False where no dream edits a row, so that only a dream keeps its images
    packed: tuple[str, ...] = ()  # columns whose long values are stored compressed

    @property
    def key_sql(self) -> str:
        return " || '/' || ".join(f'"{column}"' for column in self.columns[: self.keys])

    @property
    def column_sql(self) -> str:
        return ", ".join(f'"{column}"' for column in self.columns)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(self.columns)

    def key(self, row: Row) -> str:
        if self.keys == 1:
            return str(row[self.columns[0]])
        return "/".join(row[column] for column in self.columns[: self.keys])

    async def load(self, db: Database, keys: Iterable[str]) -> dict[str, Row]:
        rows = await among(
            db, f"SELECT {self.column_sql} FROM {self.name} WHERE {self.key_sql} {AMONG}", keys
        )
        return {self.key(row): row for row in self.unpacked(rows)}

    async def where(self, db: Database, condition: str = "1", args: Args = ()) -> list[Row]:
        return [
            row
            async for rows in scan(db, self.name, self.column_sql, condition, args)
            for row in self.unpacked(rows)
        ]

    def unpacked(self, rows: list[Row]) -> list[Row]:
        """Turn rows as they are stored into rows as they were put."""
        for name in self.packed:
            for row in rows:
                row[name] = unpack(row[name])
        return rows

    def upsert(self, rows: Sequence[Row], at: str) -> Iterator[Statement]:
        # A column that no row fills is left to its default, NULL, since sqlite3 is slow to bind None.
        columns = zip(*map(itemgetter(*self.columns), rows), strict=True)
        filled: dict[str, Sequence[Any]] = {
            name: column
            for name, column in zip(self.columns, columns, strict=True)
            if column[0] is not None or column.count(None) < len(rows)
        }
        filled |= {name: list(map(pack, filled[name])) for name in self.packed if name in filled}
        stamped = [self.stamp] if self.stamp else []
        filled |= {name: [at] * len(rows) for name in stamped}
        values = list(zip(*filled.values(), strict=True))
        given = ", ".join(f'"{name}"' for name in filled)
        keys = ", ".join(f'"{name}"' for name in self.columns[: self.keys])
        others = (*self.columns[self.keys :], *stamped)
        updates = ", ".join(f'"{name}" = excluded."{name}"' for name in others)
        sql = f"INSERT INTO {self.name}({given}) VALUES {{}} ON CONFLICT({keys}) DO UPDATE SET {updates}"
        return bulk(sql, values)

    def delete(self, keys: Sequence[str]) -> Statement:
        return f"DELETE FROM {self.name} WHERE {self.key_sql} {AMONG}", (json.dumps(keys),)


def bulk(sql: str, rows: Sequence[Sequence[Value]]) -> Iterator[Statement]:
    """Yield statements in which `{}` is replaced by many rows of values."""
    for start in range(0, len(rows), ROWS_PER_STATEMENT):
        part = rows[start : start + ROWS_PER_STATEMENT]
        marks = f"({','.join('?' * len(part[0]))})"
        yield sql.replace("{}", ",".join([marks] * len(part))), list(chain.from_iterable(part))


async def among(db: Database, sql: str, keys: Iterable[str | int], args: Args = ()) -> list[Row]:
    """Run a query whose last placeholder is `AMONG`, for any number of keys."""
    wanted = list(dict.fromkeys(keys))
    rows: list[Row] = []
    size = KEYS_PER_QUERY
    start = 0
    while part := wanted[start : start + size]:
        try:
            rows += await db.query(sql, (*args, json.dumps(part)))
        except TooLarge:
            if len(part) == 1:
                raise
            size = len(part) // 2
        else:
            start += len(part)
            size = min(2 * size, KEYS_PER_QUERY)
    return rows


async def scan(
    db: Database,
    table: str,
    columns: str,
    condition: str = "1",
    args: Args = (),
    size: int = KEYS_PER_QUERY,
) -> AsyncIterator[list[Row]]:
    """Yield every matching row, in the order of insertion, at most `size` at a time."""
    sql = f"""SELECT rowid AS _row, {columns} FROM {table}
        WHERE ({condition}) AND rowid > ? ORDER BY rowid"""
    last = -1
    limit = size
    while True:
        try:
            rows = await db.query(f"{sql} LIMIT {limit}", (*args, last))
        except TooLarge:
            if limit == 1:
                raise
            limit = max(limit // 4, 1)
            continue
        for row in rows:
            last = row.pop("_row")
        if rows:
            yield rows
        if len(rows) < limit:
            return
        limit = min(2 * limit, size)
