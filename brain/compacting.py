"""Giving back the room that rewritten pages leave in a brain's file and in its search index."""

from contextlib import suppress

from brain.db.local import LocalDatabase
from brain.db.protocol import DatabaseError
from brain.draft import Draft

SMALLEST_BYTES = 8_000_000
GROWTH = 1.05
_SIZE = "compact_bytes"  # the file's size when it was last compacted, or first seen to be large


async def compact(draft: Draft) -> None:
    """Rewrite a large brain's file if it has grown much since last time. A server does its own."""
    db = draft.brain.db
    if not isinstance(db, LocalDatabase):
        return
    size = await _size(db)
    last = await draft.state(_SIZE)
    if size < SMALLEST_BYTES or (last and size < last * GROWTH):
        return
    if last:
        # It can wait for more growth if the disk is short of room, or a reader is in the way.
        with suppress(DatabaseError):
            await db.write("INSERT INTO files_fts(files_fts) VALUES ('optimize')")
            await db.scrub()
    draft.set_state(_SIZE, await _size(db))


async def _size(db: LocalDatabase) -> int:
    sql = "SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size"
    return int((await db.query(sql))[0]["bytes"])
