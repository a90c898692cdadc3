"""Making any write happen exactly once, though a lost reply has it sent again.

The write goes in one batch with a receipt. Sent again, the receipt clashes, and the batch is undone.
"""

import time
import uuid
from collections.abc import Sequence
from contextlib import suppress

from brain.db.migrate import Migration
from brain.db.protocol import Database, Duplicate, Statement

MIGRATION = Migration(
    "receipts",
    (
        "CREATE TABLE receipts(key TEXT PRIMARY KEY, changed INTEGER NOT NULL, at REAL NOT NULL)",
        "CREATE INDEX receipts_by_time ON receipts(at)",
    ),
    format=2,
)
KEPT_SECONDS = 600  # well beyond the last retry


async def write_once(db: Database, statements: Sequence[Statement]) -> str:
    """Run statements that break no unique key, once. Return the receipt's key."""
    key = uuid.uuid4().hex
    now = time.time()
    receipt = ("INSERT INTO receipts VALUES (?, changes(), ?)", (key, now))
    pruning = ("DELETE FROM receipts WHERE at < ?", (now - KEPT_SECONDS,))
    with suppress(Duplicate):
        await db.batch([*statements, receipt, pruning], repeatable=True)
    return key


async def change_once(db: Database, statement: Statement) -> int:
    """Run a statement once, and return how many rows it changed."""
    key = await write_once(db, [statement])
    rows = await db.query("SELECT changed FROM receipts WHERE key = ?", (key,))
    return int(rows[0]["changed"]) if rows else 0
