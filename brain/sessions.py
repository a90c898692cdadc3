"""The transcript of every model turn, and the session: the exchanges that a beat is shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from brain.brain import Brain
from brain.db import receipts
from brain.db.protocol import Row
from brain.db.tables import bulk

HEARD = "heard"
SAID = "said"
GUARD = "guard"


@dataclass(frozen=True, slots=True)
class Turn:
    turn_id: int
    started_at: str
    role: str  # system, user, assistant, tool, guard, heard or said
    content: str
    run: str | None


async def record(brain: Brain, token: int, run: str, at: str, *turns: tuple[str, str]) -> None:
    """Add turns, each a role and its content. A run that has lost the token adds nothing."""
    sql = """INSERT INTO sessions(started_at, role, content, session, run)
        SELECT ?, ?, ?, session, ? FROM head WHERE token = ?"""
    inserts = [(sql, (at, role, content, run, token)) for role, content in turns]
    await receipts.write_once(brain.db, inserts)


async def _newest(brain: Brain, condition: str, args: tuple[str, ...], limit: int) -> list[Turn]:
    sql = (
        f"SELECT turn_id, started_at, role, content, run FROM "
        f"sessions WHERE {condition} ORDER BY turn_id DESC LIMIT ?"
    )
    return [Turn(**row) for row in reversed(await brain.db.query(sql, (*args, limit)))]


async def exchanges(brain: Brain, limit: int = 12) -> list[Turn]:
    return await _newest(
        brain, "session = (SELECT session FROM head) AND role IN (?, ?)", (HEARD, SAID), limit
    )


async def transcript(brain: Brain, run: str | None = None, limit: int = 200) -> list[Turn]:
    return await _newest(brain, "run = ?" if run else "1", (run,) if run else (), limit)


async def refusals(brain: Brain, run: str) -> list[str]:
    return [
        turn.content for turn in await _newest(brain, "run = ? AND role = ?", (run, GUARD), 200)
    ]


async def end(brain: Brain) -> None:
    await brain.db.write("UPDATE head SET session = session + 1", repeatable=True)


async def adopt(brain: Brain, rows: Sequence[Row]) -> None:
    """Copy in an older brain's transcript, as a session that has ended."""
    turns = [(row["started_at"], row["role"], row["content"], 0) for row in rows]
    for insert in bulk("INSERT INTO sessions(started_at, role, content, session) VALUES {}", turns):
        await receipts.write_once(brain.db, [insert])


async def carry_over(source: Brain, copy: Brain) -> None:
    """Put a copy of a brain in the session that its source is in."""
    (head,) = await source.db.query("SELECT session FROM head")
    await copy.db.write("UPDATE head SET session = ?", (head["session"],), repeatable=True)
