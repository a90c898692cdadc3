"""Making and destroying the place where a brain lives."""

import os
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from agents.errors import BadInput
from agents.fleet.fleet import Fleet
from agents.fleet.storage import locating
from agents.runtime.agent import Agent
from brain.db import is_url


def check_address(address: str) -> str:
    """Return a URL as given, or a file's absolute path."""
    if not is_url(address):
        if "://" in address:
            raise BadInput(
                "A brain's address is a path, or a libsql://, https://, http://, ws:// or wss:// URL."
            )
        return str(Path(address.removeprefix("file:")).expanduser().absolute())
    parts = urlsplit(address)
    if parts.query or "@" in parts.netloc:
        raise BadInput(
            "Keep the token out of the URL, which is stored and shown. Put it in LIBSQL_AUTH_TOKEN."
        )
    return address.rstrip("/")


def _database_name(agent: Agent) -> str:
    return f"hz-{agent.id}"


async def create(fleet: Fleet, agent: Agent) -> tuple[Agent, str | None]:
    """Return the agent with a place for its brain, as the config says, and what provided it."""
    storage = fleet.config.storage
    if storage.provision == "file":
        return replace(agent, brain=locating.usual_address(agent.id)), None
    from connectors import turso

    name = _database_name(agent)
    if storage.provision == "turso":
        token = os.environ.get("TURSO_API_TOKEN")
        if not (storage.turso_org and token):
            raise BadInput(
                "Provisioning on Turso needs storage.turso_org in the config, and TURSO_API_TOKEN."
            )
        made = await turso.create_turso(
            storage.turso_org, storage.turso_group, name, token, api_url=storage.turso_api
        )
    else:
        if not (storage.sqld_admin and storage.sqld_template):
            raise BadInput(
                "Provisioning on sqld needs storage.sqld_admin and storage.sqld_template in the config."
            )
        token = os.environ.get("SQLD_ADMIN_TOKEN")
        made = await turso.create_namespace(storage.sqld_admin, storage.sqld_template, name, token)
    if made.token:
        file = fleet.token_file(agent)
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        file.touch(mode=0o600)
        file.write_text(made.token, "utf-8")
    return replace(agent, brain=made.url), storage.provision


async def delete(fleet: Fleet, agent: Agent, provider: str) -> None:
    """Delete the database that `create` made on a server."""
    from connectors import turso

    storage = fleet.config.storage
    name = _database_name(agent)
    if provider == "turso":
        token = os.environ.get("TURSO_API_TOKEN", "")
        await turso.delete_turso(storage.turso_org, name, token, api_url=storage.turso_api)
    else:
        await turso.delete_namespace(storage.sqld_admin, name, os.environ.get("SQLD_ADMIN_TOKEN"))
