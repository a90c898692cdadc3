"""The board: keyed items that agents publish, each with a rising version."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from brain.db import labels, receipts
from brain.db.migrate import Migration
from brain.db.protocol import Database
from brain.db.tables import AMONG, KEYS_PER_QUERY, among, bulk, scan

Body = dict[str, Any]

MIGRATIONS = (
    Migration(
        "board",
        (
            """CREATE TABLE items(agent TEXT NOT NULL, topic TEXT NOT NULL, key TEXT NOT NULL, market TEXT,
                version INTEGER NOT NULL, mirrored INTEGER NOT NULL DEFAULT 0, body TEXT, UNIQUE(agent, topic, key))""",
            "CREATE INDEX items_by_version ON items(agent, topic, version)",
            "CREATE INDEX items_by_market ON items(market, topic) WHERE body IS NOT NULL",
            """CREATE TABLE attention(market TEXT NOT NULL, listing TEXT NOT NULL, day TEXT NOT NULL,
                UNIQUE(market, listing))""",
            "CREATE TABLE removed(agent TEXT PRIMARY KEY)",
        ),
    ),
    labels.MIGRATION,
    receipts.MIGRATION,
)


@dataclass(frozen=True, slots=True)
class Item:
    topic: str
    key: str
    version: int
    body: Body | None  # None withdraws it


@dataclass(frozen=True)
class Board:
    db: Database

    async def put(self, agent: str, market: str | None, items: Sequence[Item]) -> None:
        """Publish items. A delivery that is late, or is for a removed agent, changes nothing."""
        # A row is replaced, since one that shrank in place would leave its page mostly empty.
        sql = """INSERT OR REPLACE INTO items(agent, market, topic, key, version, body, mirrored)
            SELECT new.*, coalesce(old.mirrored, 0) FROM (VALUES {}) AS new LEFT JOIN items AS old
            ON old.agent = column1 AND old.topic = column3 AND old.key = column4
            WHERE column1 NOT IN (SELECT agent FROM removed)
            AND (old.version IS NULL OR column5 > old.version)"""
        rows = [
            (
                agent,
                market,
                i.topic,
                i.key,
                i.version,
                None if i.body is None else json.dumps(i.body, separators=(",", ":")),
            )
            for i in items
        ]
        await self.db.batch(list(bulk(sql, rows)), repeatable=True)

    async def get(self, agent: str, topic: str, keys: Iterable[str]) -> dict[str, Body]:
        sql = f"SELECT key, body FROM items WHERE agent = ? AND topic = ? AND body IS NOT NULL AND key {AMONG}"
        return {
            row["key"]: json.loads(row["body"])
            for row in await among(self.db, sql, keys, (agent, topic))
        }

    async def one(self, agent: str, topic: str) -> Body | None:
        return (await self.get(agent, topic, [""])).get("")

    async def all(self, agent: str, topic: str) -> dict[str, Body]:
        """Return all that an agent has under a topic, in the order of their keys."""
        sql = f"""SELECT key, body FROM items WHERE agent = ? AND topic = ? AND key >= ?
            AND body NOT NULL ORDER BY key LIMIT {KEYS_PER_QUERY}"""
        found: dict[str, Body] = {}
        while True:
            rows = await self.db.query(sql, (agent, topic, next(reversed(found), "")))
            found |= {row["key"]: orjson.loads(row["body"]) for row in rows}
            if len(rows) < KEYS_PER_QUERY:
                return found

    async def numbered(
        self, agent: str, topic: str, field: str, numbers: Iterable[int]
    ) -> dict[str, Body]:
        """Return the items in which the text of a field begins with one of these numbers."""
        sql = f"""SELECT key, body FROM items WHERE agent = ? AND topic = ?
            AND cast(json_extract(body, ?) AS INTEGER) {AMONG}"""
        rows = await among(self.db, sql, numbers, (agent, topic, f"$.{field}"))
        return {row["key"]: json.loads(row["body"]) for row in rows}

    async def keys(self, agent: str) -> list[tuple[str, str]]:
        """Return the topic and key of all that an agent has published, withdrawn or not."""
        parts = scan(self.db, "items", "topic, key", "agent = ?", (agent,))
        return [(row["topic"], row["key"]) async for rows in parts for row in rows]

    async def latest_version(self, agent: str, topics: Iterable[str]) -> int:
        # Topic by topic, so that the index gives each answer and no item is read.
        sql = """SELECT coalesce(max((SELECT max(version) FROM items WHERE agent = ? AND topic = value)), 0)
            AS version FROM json_each(?)"""
        (row,) = await self.db.query(sql, (agent, json.dumps(list(topics))))
        return int(row["version"])

    async def edition(self, agent: str, topic: str) -> tuple[int, int]:
        """Give a value that changes whenever something is published under this topic."""
        sql = """SELECT version, count(*) AS n FROM items WHERE agent = ?1 AND topic = ?2
            AND version = (SELECT max(version) FROM items WHERE agent = ?1 AND topic = ?2)"""
        row = (await self.db.query(sql, (agent, topic)))[0]
        return row["version"] or 0, row["n"]

    async def carded(self, market: str) -> set[str]:
        """List the homes that some household has a live card for, without saying which."""
        sql = "SELECT DISTINCT key FROM items WHERE market = ? AND topic = 'card' AND body IS NOT NULL"
        return {row["key"] for row in await self.db.query(sql, (market,))}

    async def unmirrored(self, agent: str, topics: Iterable[str], limit: int) -> list[Item]:
        sql = f"""SELECT topic, key, version, body FROM items
            WHERE agent = ? AND topic {AMONG} AND mirrored < version LIMIT ?"""
        rows = await self.db.query(sql, (agent, json.dumps(list(topics)), limit))
        return [
            Item(row["topic"], row["key"], row["version"], json.loads(row["body"] or "null"))
            for row in rows
        ]

    async def mark_mirrored(self, agent: str, item: Item) -> None:
        sql = (
            "UPDATE items SET mirrored = max(mirrored, ?) WHERE agent = ? AND topic = ? AND key = ?"
        )
        await self.db.write(sql, (item.version, agent, item.topic, item.key), repeatable=True)

    async def forget_withdrawn(self, agent: str, before: int, mirrored: Iterable[str]) -> None:
        """Delete what was withdrawn before this version, once any mirror of its topic has heard.

        A topic's latest row stays, since its edition is read from it.
        """
        sql = f"""DELETE FROM items WHERE agent = ? AND body IS NULL AND version < ?
            AND (mirrored >= version OR topic NOT {AMONG})
            AND version < (SELECT max(version) FROM items AS other
                WHERE other.agent = items.agent AND other.topic = items.topic)"""
        await self.db.write(sql, (agent, before, json.dumps(list(mirrored))), repeatable=True)

    async def withdraw_all(self, agent: str) -> None:
        """Withdraw all of an agent's items, as a change that a mirror has yet to hear of."""
        sql = (
            "UPDATE items SET body = NULL, version = version + 1 WHERE agent = ? AND body NOT NULL"
        )
        barring = "INSERT OR IGNORE INTO removed VALUES (?)"
        await self.db.batch([(barring, (agent,)), (sql, (agent,))], repeatable=True)

    async def removed(self) -> set[str]:
        """Return the ids of the agents that were removed, and so may publish nothing more."""
        return {row["agent"] for row in await self.db.query("SELECT agent FROM removed")}

    async def readmit(self, agent: str) -> None:
        await self.db.write("DELETE FROM removed WHERE agent = ?", (agent,), repeatable=True)

    async def keep_only(self, agents: Iterable[str]) -> None:
        ids = (json.dumps(list(agents)),)
        others = [
            (f"DELETE FROM items WHERE NOT agent {AMONG}", ids),
            (f"DELETE FROM attention WHERE NOT market {AMONG}", ids),
        ]
        await self.db.batch(others, repeatable=True)

    async def purge(self, agent: str) -> None:
        await self.db.batch(
            [
                ("INSERT OR IGNORE INTO removed VALUES (?)", (agent,)),
                ("DELETE FROM items WHERE agent = ?", (agent,)),
                ("DELETE FROM attention WHERE market = ?", (agent,)),
            ],
            repeatable=True,
        )
