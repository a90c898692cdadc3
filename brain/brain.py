"""A brain's head: who may commit to it, and its small named values."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from brain import schema
from brain.db.migrate import Migration, migrate
from brain.db.protocol import Database, Statement
from brain.db.tables import Table

STATE = Table("state", ("key", "value"))


class Superseded(Exception):
    """A later run, a wipe or a reboot holds the brain, so this run may commit nothing more."""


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
        """Tokens only rise, so a worker that stalled before it got here cannot take the brain back."""
        if not await self.db.query(
            "UPDATE head SET token = ?1 WHERE token <= ?1 RETURNING token", (token,)
        ):
            raise Superseded

    async def state(self, key: str, default: Any = None) -> Any:
        rows = await self.db.query("SELECT value FROM state WHERE key = ?", (key,))
        return json.loads(rows[0]["value"]) if rows else default


def fence(token: int) -> Statement:
    """Fails the batch that it opens, unless the token is still the brain's."""
    return "INSERT INTO fence SELECT 0 FROM head WHERE token <> ?", (token,)
