"""Asking one source, and keeping the record of how each is doing. It owns the `sources` table."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from agents.clock import stamp
from agents.market.tables import SOURCES
from agents.runtime.agent import Agent
from brain.brain import Brain
from brain.draft import Draft
from brain.wiki.text import one_line
from connectors.errors import Blocked, ConnectorError
from connectors.presets import PRESETS
from connectors.records import Harvest, Notes
from connectors.target import Target

if TYPE_CHECKING:
    from connectors.http import Client
    from connectors.source import AnySource

BLOCKED_DAYS = 7
LACKING = "sources_lacking"
SWITCHED_ON = "sources_on"  # as of the last sweep or pickup
WARNINGS_KEPT = 3


@dataclass(frozen=True)
class Record:
    """How a source has fared."""

    source: str
    calls: int = 0
    worked_at: str | None = None
    tried_at: str | None = None
    new_at: str | None = None
    error: str | None = None  # why its last try failed, or what it warned of
    blocked: bool = False
    found: str | None = None  # by its last fetch that worked, in a few words
    newest: str | None = None  # the latest date in its data
    run: str | None = None  # the last that tried it
    setup: str | None = None  # as it was then
    notes: Notes = field(default_factory=dict)

    @property
    def has_failed(self) -> bool:
        return self.tried_at != self.worked_at

    @property
    def rests_until(self) -> str | None:
        if not (self.blocked and self.tried_at):
            return None
        return stamp(datetime.fromisoformat(self.tried_at) + timedelta(BLOCKED_DAYS))

    def is_resting(self, now: datetime) -> bool:
        """Say whether it is being left alone, since it blocked us within the week."""
        return (self.rests_until or "") > stamp(now)


@dataclass(frozen=True)
class Attempt:
    """One fetch. It has a harvest or an error."""

    harvest: Harvest | None = None
    error: str | None = None
    blocked: bool = False

    @classmethod
    def failed(cls, error: ConnectorError) -> "Attempt":
        return cls(error=one_line(str(error)), blocked=isinstance(error, Blocked))

    @property
    def trouble(self) -> str | None:
        """The error, or else the first few warnings."""
        warnings = self.harvest.warnings[:WARNINGS_KEPT] if self.harvest else ()
        return self.error or one_line(" ".join(warnings)) or None


def zips(agent: Agent) -> tuple[str, ...]:
    preset = agent.settings.get("preset")
    return tuple(agent.settings.get("zips") or (PRESETS[preset].zips if preset else ()))


def lacking(sources: Iterable["AnySource"]) -> dict[str, str]:
    """Say what each source that cannot run needs first."""
    return {source.name: needs for source in sources if (needs := source.needs())}


def setup(source: "AnySource", *place: object) -> str:
    """Digest a source's options and the place that it is asked about, to see when they change."""
    return hashlib.sha256(repr((source.options, place)).encode()).hexdigest()[:16]


async def fetch(client: "Client", source: "AnySource", target: Target) -> Attempt:
    """Fetch from a source. One that fails costs only itself."""
    try:
        return Attempt(await source.fetch(client, target))
    except ConnectorError as error:
        return Attempt.failed(error)


async def records(brain: Brain, names: Iterable[str]) -> dict[str, Record]:
    """Load these sources' records. One that was never tried has a blank one."""
    found = {name: Record(name) for name in names}
    for name, row in (await SOURCES.load(brain.db, found)).items():
        decoded = {"blocked": bool(row["blocked"]), "notes": json.loads(row["notes"] or "{}")}
        found[name] = Record(**row | decoded)
    return found


def put(draft: Draft, record: Record) -> None:
    notes = {key: value for key, value in record.notes.items() if value is not None}
    encoded = {"blocked": int(record.blocked), "notes": json.dumps(notes)}
    draft.put(SOURCES, asdict(record) | encoded)


def after(record: Record, attempt: Attempt, calls: int, at: str) -> Record:
    """Bring a record up to date with one more attempt."""
    record = replace(
        record,
        calls=record.calls + calls,
        tried_at=at,
        error=attempt.trouble,
        blocked=attempt.blocked,
    )
    if attempt.harvest is None:
        # Under a set clock, the last try that worked may have had this same time.
        return replace(record, worked_at=None) if record.worked_at == at else record
    newest = attempt.harvest.newest
    return replace(
        record,
        worked_at=at,
        new_at=record.new_at or at,
        newest=newest.isoformat() if newest else record.newest,
    )
