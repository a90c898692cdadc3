"""Playbooks that an operator has promoted, which new agents of their kind start from."""

from agents.fleet.fleet import Fleet


async def promote(fleet: Fleet, kind: str, skill: str, text: str) -> None:
    sql = "INSERT OR REPLACE INTO playbooks VALUES (?, ?, ?)"
    await fleet.db.write(sql, (kind, skill, text), repeatable=True)


async def promoted(fleet: Fleet, kind: str) -> dict[str, str]:
    """Return each one's text, by skill."""
    rows = await fleet.db.query("SELECT skill, text FROM playbooks WHERE kind = ?", (kind,))
    return {row["skill"]: row["text"] for row in rows}
