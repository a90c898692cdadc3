"""Knowing that a brain's file is corrupt without opening it: by its size, or as last found."""

import os
from contextlib import suppress

from agents.runtime.agent import Agent
from brain.db.protocol import Damaged, Database, DatabaseError, Row

SMALLEST_PAGE_BYTES = 512


def is_cut_short(address: str) -> bool:
    """Return whether a file is empty or ends within a page, as no whole database does."""
    try:
        size = os.stat(address).st_size
    except OSError:
        return False
    return size == 0 or size % SMALLEST_PAGE_BYTES != 0


def _version(address: str) -> str | None:
    try:
        found = os.stat(address)
    except OSError:
        return None
    return f"{found.st_ino} {found.st_mtime_ns}"


async def record(fleet_db: Database, agent: Agent, error: Damaged) -> None:
    """Tell the fleet, so that `status` knows before a run of that agent has failed."""
    version = _version(error.address)
    if version is None:  # `status` sees for itself that a file is missing
        return
    sql = """UPDATE agents SET damage = ?1, damaged_version = ?2
        WHERE id = ?3 AND damaged_version IS NOT ?2"""
    with suppress(DatabaseError):  # the brain's error is the one to report
        await fleet_db.write(sql, (str(error), version, agent.id), repeatable=True)


def known(agent_row: Row, address: str) -> str | None:
    """Return the error that was recorded, unless the file has changed since."""
    if agent_row["damage"] and agent_row["damaged_version"] == _version(address):
        return str(agent_row["damage"])
    return None
