"""Making and destroying the place where a brain lives."""

import os
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from agents.errors import BadInput
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from brain.brain import Brain
from brain.db import connect, is_url
from brain.db.protocol import Database, DatabaseError

STILLBORN_SECONDS = 3600  # no `add` takes this long between making a brain and registering it


def check_address(address: str) -> str:
    """A URL as given, or a file's absolute path."""
    if not is_url(address):
        if "://" in address:
            raise BadInput(
                "A brain's address is a path, or a libsql://, https://, http://, ws:// or wss:// URL."
            )
        return str(Path(address.removeprefix("file:")).expanduser().absolute())
    if (parts := urlsplit(address)).query or "@" in parts.netloc:
        raise BadInput(
            "Keep the token out of the URL, which is stored and shown. Put it in LIBSQL_AUTH_TOKEN."
        )
    return address.rstrip("/")


async def tables(db: Database) -> list[str]:
    """Its own tables in the order of their making, without those that hold a search index's insides."""
    sql = """SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'
        AND name NOT GLOB '*_fts_*' AND name NOT GLOB 'libsql_*' ORDER BY rowid"""
    return [row["name"] for row in await db.query(sql)]


async def owner(db: Database, found: list[str]) -> str | None:
    """The id of the agent whose brain this is, "" for a brain that is still blank, and None for anything else."""
    if not {"head", "state", "commits"} <= set(found):
        return None
    named: str | None = await Brain(db).state("agent")
    return named or (None if await db.query("SELECT 1 FROM commits LIMIT 1") else "")


async def _is_stillborn(fleet: Fleet, db: Database, found: list[str]) -> bool:
    """Whether this brain's `add` was cut short before the fleet heard of it."""
    whose = await owner(db, found)
    return not (
        whose is None
        or await db.query("SELECT 1 FROM commits LIMIT 1")
        or await fleet.db.query("SELECT 1 FROM agents WHERE id = ?", (whose,))
    )


async def clear_stillborn(fleet: Fleet) -> None:
    """Such a file may hold a buyer's brief, and no `remove` would ever reach it."""
    known = {row["id"] for row in await fleet.db.query("SELECT id FROM agents")}
    for path in (fleet.root / "brains").glob("?" * 16 + ".db"):
        with suppress(DatabaseError, OSError):
            if path.stem in known or path.stat().st_mtime > time.time() - STILLBORN_SECONDS:
                continue
            db = connect(str(path))
            try:
                unwanted = await _is_stillborn(fleet, db, await tables(db))
            finally:
                await db.close()
            if unwanted:
                unlink(str(path))


async def vacate(fleet: Fleet, db: Database) -> None:
    """Refuse a database that holds anything but the start of a birth that was cut short."""
    if not (found := await tables(db)):
        return
    if not await _is_stillborn(fleet, db, found):
        raise BadInput(
            f"{db.address} already holds data. Give an empty database, or copy a brain in with --from."
        )
    await empty(db)


async def create(fleet: Fleet, agent: Agent) -> tuple[Agent, str | None]:
    """The agent with a place for its brain, as the config says, and the provider that made it."""
    storage = fleet.config.storage
    name = f"hz-{agent.id}"
    if storage.provision == "file":
        return replace(agent, brain=f"brains/{agent.id}.db"), None
    from connectors import turso

    if storage.provision == "turso":
        if not (storage.turso_org and os.environ.get("TURSO_API_TOKEN")):
            raise BadInput(
                "Provisioning on Turso needs storage.turso_org in the config, and TURSO_API_TOKEN."
            )
        token = os.environ["TURSO_API_TOKEN"]
        made = await turso.create_turso(
            storage.turso_org, storage.turso_group, name, token, api_url=storage.turso_api
        )
    else:
        if not (storage.sqld_admin and storage.sqld_template):
            raise BadInput(
                "Provisioning on sqld needs storage.sqld_admin and storage.sqld_template in the config."
            )
        made = await turso.create_namespace(
            storage.sqld_admin, storage.sqld_template, name, os.environ.get("SQLD_ADMIN_TOKEN")
        )
    if made.token:
        file = fleet.token_file(agent)
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        file.touch(mode=0o600)
        file.write_text(made.token)
    return replace(agent, brain=made.url), storage.provision


async def destroy(fleet: Fleet, agent: Agent, provider: str | None) -> None:
    await fleet.release(agent)
    storage = fleet.config.storage
    name = f"hz-{agent.id}"
    if not is_url(agent.brain):
        unlink(fleet.address(agent.brain))
    elif provider:
        from connectors import turso

        if provider == "turso":
            await turso.delete_turso(
                storage.turso_org,
                name,
                os.environ.get("TURSO_API_TOKEN", ""),
                api_url=storage.turso_api,
            )
        else:
            await turso.delete_namespace(
                storage.sqld_admin, name, os.environ.get("SQLD_ADMIN_TOKEN")
            )
    else:
        db = fleet.connect(agent)
        try:
            await empty(db)
        finally:
            await db.close()
    fleet.token_file(agent).unlink(missing_ok=True)


def unlink(path: str) -> None:
    """A log that outlived its database would be replayed into the next one of that name."""
    for suffix in ("", "-wal", "-shm"):
        Path(path + suffix).unlink(missing_ok=True)


async def empty(db: Database) -> None:
    """The database is the operator's, so it stays; everything in it goes."""
    drops = [(f'DROP TABLE IF EXISTS "{table}"', ()) for table in await tables(db)]
    await db.batch([("DROP VIEW IF EXISTS shelved", ()), *drops])
