"""Where notifications go. An Apprise URL is a secret, so each is a private file in the home folder.

It is in no database, backup, log or list.
"""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from brain.serialize import INTERNAL, from_json, to_stored


@dataclass(frozen=True)
class Destination:
    id: str
    service: str  # such as ntfy or Pushover
    agent: str | None  # whose news it gets, as kind/name. With none, it gets the operator's alerts
    agent_id: str | None = field(metadata=INTERNAL)
    url: str = field(metadata=INTERNAL, repr=False)


def _folder(fleet: Fleet) -> Path:
    return fleet.root / "notify"


def new(url: str, service: str, agent: Agent | None) -> Destination:
    """Return a destination. The same URL for the same agent has the same id."""
    agent_id = agent.id if agent else None
    id = hashlib.sha256(f"{agent_id} {url}".encode()).hexdigest()[:8]
    return Destination(id, service, agent.ref if agent else None, agent_id, url)


def save(fleet: Fleet, destination: Destination) -> None:
    _folder(fleet).mkdir(parents=True, exist_ok=True, mode=0o700)
    unfinished = _folder(fleet) / f"{destination.id}.new"
    unfinished.touch(mode=0o600)
    unfinished.write_text(json.dumps(to_stored(destination)), "utf-8")
    unfinished.replace(unfinished.with_suffix(".json"))


def every(fleet: Fleet) -> list[Destination]:
    """Return this home folder's, with the operator's first."""
    files = _folder(fleet).glob("*.json")
    found = [from_json(Destination, json.loads(file.read_text("utf-8"))) for file in files]
    return sorted(found, key=lambda destination: (destination.agent or "", destination.id))


def delete(fleet: Fleet, destination: Destination) -> None:
    (_folder(fleet) / f"{destination.id}.json").unlink(missing_ok=True)
