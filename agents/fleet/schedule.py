"""Turning cron lines into runs. Any number of processes may do it at once: a slot is queued by exactly one."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from cronsim import CronSim

from agents.clock import stamp, zone
from agents.fleet import queue, registry, status
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from brain.db.protocol import Statement
from brain.history import DREAM

AGENTS_PER_BATCH = 200
NAMES_OF_UTC = ("UTC", "UCT", "GMT", "Universal", "Zulu")


def lines(fleet: Fleet, agent: Agent) -> dict[str, str]:
    """Return each scheduled beat's cron line, followed by its time zone."""
    schedule = fleet.config.schedule
    kind = fleet.kind(agent.kind)
    tz = agent.settings.get("tz") or schedule.timezone
    local = {} if tz.removeprefix("Etc/") in NAMES_OF_UTC else kind.local_schedule
    crons = {**kind.schedule, **local, **schedule.kinds.get(agent.kind, {})}
    return {beat: f"{cron} {tz}" for beat, cron in crons.items() if cron}


@lru_cache(maxsize=256)
def slot(line: str, moment: datetime, *, after: bool) -> str:
    """The first slot after a moment, or the last one up to it."""
    cron, _, name = line.rpartition(" ")
    start = moment if after else moment + timedelta(seconds=1)
    slots = (
        found.astimezone(UTC)
        for found in CronSim(cron, start.astimezone(zone(name)), reverse=not after)
    )
    # In the hour that autumn repeats, the nearest slot on the wall clock can lie on the wrong side.
    return stamp(next(found for found in slots if (found > moment) == after))


def _arm(agent: Agent, beat: str, line: str, now: datetime, on_clash: str = "REPLACE") -> Statement:
    next_at = slot(line, now, after=True)
    return f"INSERT OR {on_clash} INTO slots VALUES (?, ?, ?, ?)", (agent.id, beat, line, next_at)


def arm_all(fleet: Fleet, agent: Agent) -> list[Statement]:
    """Set the first slot of each of an agent's beats that has none."""
    now = fleet.clock.now()
    return [_arm(agent, beat, line, now, "IGNORE") for beat, line in lines(fleet, agent).items()]


async def upcoming(fleet: Fleet, agent: Agent) -> dict[str, str]:
    """Return when each scheduled beat is next due, soonest first."""
    sql = "SELECT beat, next_at FROM slots WHERE agent = ? ORDER BY next_at"
    return {row["beat"]: row["next_at"] for row in await fleet.db.query(sql, (agent.id,))}


async def count_due(fleet: Fleet) -> int:
    """Return how many slots have passed and are not yet queued."""
    sql = "SELECT count(*) AS n FROM slots JOIN agents ON id = agent WHERE NOT paused AND next_at <= ?"
    return int((await fleet.db.query(sql, (fleet.now(),)))[0]["n"])


@dataclass(frozen=True)
class _Armed:
    line: str
    next_at: str


async def _armed(fleet: Fleet, only: Agent | None) -> dict[str, dict[str, _Armed]]:
    """Return the slots that are set, by agent and beat."""
    found: dict[str, dict[str, _Armed]] = defaultdict(dict)
    sql = "SELECT * FROM slots WHERE agent = coalesce(?, agent)"
    for row in await fleet.db.query(sql, (only.id if only else None,)):
        found[row["agent"]][row["beat"]] = _Armed(row["line"], row["next_at"])
    return found


async def enqueue_due(
    fleet: Fleet, *, stagger: bool = False, only: Agent | None = None
) -> datetime | None:
    """Queue one run for each beat with a slot behind it, however many were missed.

    Return when the next slot falls due.
    """
    armed = await _armed(fleet, only)
    agents = [agent for agent in await registry.in_turn(fleet) if not only or agent.id == only.id]
    gap = min(fleet.config.schedule.stagger_seconds / max(len(agents), 1), 1.0) if stagger else 0
    started = time.time()
    for first in range(0, len(agents), AGENTS_PER_BATCH):
        statements: list[Statement] = []
        for turn, agent in enumerate(agents[first : first + AGENTS_PER_BATCH], first):
            statements += _changes(fleet, agent, armed[agent.id], started + turn * gap)
        if statements:
            await fleet.db.batch(statements, repeatable=True)
    sql = "SELECT min(next_at) AS next FROM slots JOIN agents ON id = agent WHERE NOT paused"
    (row,) = await fleet.db.query(sql)
    return datetime.fromisoformat(row["next"]) if row["next"] else None


class Timekeeper:
    """Queues what is due for a daemon, reading every agent's slots only when that could matter."""

    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet
        self._seen: object = None
        self._looked_at = fleet.clock.now()
        self._next_slot: datetime | None = None

    async def enqueue_due(self) -> datetime | None:
        """Return when the next slot falls due."""
        fleet = self._fleet
        seen = (await fleet.pulse(), fleet.config.schedule)
        now = fleet.clock.now()
        is_due = self._next_slot is not None and self._next_slot <= now
        was_set_back = now < self._looked_at
        if seen != self._seen or is_due or was_set_back:
            self._next_slot = await enqueue_due(fleet, stagger=True)
            self._seen = seen
        self._looked_at = now
        return self._next_slot


def _changes(
    fleet: Fleet, agent: Agent, armed: Mapping[str, _Armed], not_before: float
) -> Iterator[Statement]:
    """Yield what brings one agent's slots into line with its cron lines and the time."""
    now = fleet.clock.now()
    wanted = lines(fleet, agent)
    for beat in armed.keys() - wanted.keys():
        yield "DELETE FROM slots WHERE agent = ? AND beat = ?", (agent.id, beat)
        if beat == DREAM:
            yield status.expect_dream(agent, None)
    for beat, line in wanted.items():
        was = armed.get(beat)
        if was and was.next_at <= stamp(now):
            yield from _fire(fleet, agent, beat, line, was.next_at, not_before)
        elif not was or was.line != line or _is_too_far_ahead(fleet, was):
            yield _arm(agent, beat, line, now)
            if beat == DREAM:
                yield status.expect_dream(agent, slot(line, now, after=True))


def _is_too_far_ahead(fleet: Fleet, armed: _Armed) -> bool:
    """Return whether a slot was set by a clock that has since been put right."""
    if fleet.clock.fixed or fleet.clock.simulated:
        return False
    return armed.next_at > slot(armed.line, fleet.clock.now() + timedelta(1), after=True)


def _fire(
    fleet: Fleet, agent: Agent, beat: str, line: str, due: str, not_before: float
) -> Iterator[Statement]:
    now = fleet.clock.now()
    at = stamp(now) if fleet.clock.fixed else None
    latest = max(due, slot(line, now, after=False))
    yield queue.insert_slot(agent, beat, latest, while_due=due, at=at, not_before=not_before)
    sql = "UPDATE slots SET line = ?, next_at = ? WHERE agent = ? AND beat = ? AND next_at = ?"
    yield sql, (line, slot(line, now, after=True), agent.id, beat, due)
