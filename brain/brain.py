"""A brain's head: who may commit to it, and its small named values."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from brain import schema
from brain.db.migrate import Migration, migrate
from brain.db.protocol import Database, Statement, Superseded
from brain.db.tables import Table

STATE = Table("state", ("key", "value"))


@dataclass(frozen=True)
class Brain:
    db: Database

    @classmethod
    async def open(
        cls, db: Database, migrations: Sequence[Migration] = (), *, create: bool = False
    ) -> "Brain":
        await migrate(db, (*schema.MIGRATIONS, *migrations), create=create)
        return cls(db)

    async def take(self, token: int) -> None:
        """Hold the brain with a token. Tokens only rise, so a stalled worker cannot take it back."""
        sql = "UPDATE head SET token = ?1 WHERE token <= ?1 RETURNING token"
        if not await self.db.write(sql, (token,), repeatable=True):
            raise Superseded

    async def token(self) -> int:
        return int((await self.db.query("SELECT token FROM head"))[0]["token"])

    async def is_sealed(self) -> bool:
        """Return whether it turns events away, as the old copy does from the end of a move."""
        return bool(await self.db.query("SELECT 1 FROM head WHERE moved"))

    async def set_sealed(self, sealed: bool, token: int) -> None:
        change = ("UPDATE head SET moved = ?", (int(sealed),))
        await self.db.batch([fence(token), change], repeatable=True)

    async def agent_id(self) -> str | None:
        """Return the id of the agent whose brain this is."""
        id: str | None = await self.state("agent")
        return id

    async def set_agent_id(self, id: str) -> None:
        sql = "INSERT OR REPLACE INTO state VALUES ('agent', ?)"
        await self.db.write(sql, (json.dumps(id),), repeatable=True)

    async def state(self, key: str, default: Any = None) -> Any:
        rows = await self.db.query("SELECT value FROM state WHERE key = ?", (key,))
        return json.loads(rows[0]["value"]) if rows else default


def fence(token: int) -> Statement:
    """Give a statement that fails its batch unless the token is still the brain's."""
    return "INSERT INTO fence SELECT 0 FROM head WHERE token <> ?", (token,)
