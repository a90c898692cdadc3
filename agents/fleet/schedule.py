"""Turning cron lines into runs. Any number of processes may do it at once: a slot is queued by exactly one."""

import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from cronsim import CronSim

from agents.clock import stamp, zone
from agents.fleet import queue, registry
from agents.fleet.fleet import Fleet
from agents.runtime.agent import Agent
from brain.db.protocol import Statement

AGENTS_PER_BATCH = 200


def lines(fleet: Fleet, agent: Agent) -> dict[str, str]:
    """Each scheduled beat's cron line, followed by its time zone."""
    schedule = fleet.config.schedule
    crons = {**fleet.kind(agent.kind).schedule, **schedule.kinds.get(agent.kind, {})}
    return {
        beat: f"{cron} {agent.settings.get('tz') or schedule.timezone}"
        for beat, cron in crons.items()
        if cron
    }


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


def arm(agent: Agent, beat: str, line: str, now: datetime) -> Statement:
    return "INSERT OR REPLACE INTO slots VALUES (?, ?, ?, ?)", (
        agent.id,
        beat,
        line,
        slot(line, now, after=True),
    )


async def enqueue_due(
    fleet: Fleet, *, stagger: bool = False, only: Agent | None = None
) -> datetime | None:
    """Queue one run for each beat with a slot behind it, however many were missed. Returns when the next falls due."""
    now = fleet.clock.now()
    at = stamp(fleet.clock.fixed) if fleet.clock.fixed else None
    whose = (only.id if only else None,)
    armed: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    for row in await fleet.db.query("SELECT * FROM slots WHERE agent = coalesce(?, agent)", whose):
        armed[row["agent"]][row["beat"]] = row["line"], row["next_at"]
    # Parents first; then whoever has gone longest without its model, so a short budget is shared out over the days.
    sql = """SELECT id, kind, name, brain, parent, settings FROM agents WHERE NOT paused AND id = coalesce(?, id)
        ORDER BY parent NOT NULL, served_at, name"""
    agents = [registry.from_row(row) for row in await fleet.db.query(sql, whose)]
    started = time.time()
    gap = min(fleet.config.schedule.stagger_seconds / max(len(agents), 1), 1.0) * stagger
    statements: list[Statement] = []
    tomorrow = now + timedelta(1)
    is_real = not (fleet.clock.fixed or fleet.clock.simulated)
    for turn, agent in enumerate(agents):
        wanted = lines(fleet, agent)
        for beat in armed[agent.id].keys() - wanted.keys():
            statements.append(("DELETE FROM slots WHERE agent = ? AND beat = ?", (agent.id, beat)))
            statements += _expect(agent, beat, None)
        for beat, line in wanted.items():
            was, due = armed[agent.id].get(beat, ("", None))
            if due and due <= stamp(now):
                latest = max(due, slot(line, now, after=False))
                statements += _fire(agent, beat, line, due, latest, now, at, started + turn * gap)
            # A slot that is too far ahead was armed by a clock that has since been put right.
            elif was != line or (is_real and due and due > slot(line, tomorrow, after=True)):
                statements += [
                    arm(agent, beat, line, now),
                    *_expect(agent, beat, slot(line, now, after=True)),
                ]
        if statements and (
            turn % AGENTS_PER_BATCH == AGENTS_PER_BATCH - 1 or turn == len(agents) - 1
        ):
            await fleet.db.batch(statements)
            statements = []
    sql = "SELECT min(next_at) AS next FROM slots JOIN agents ON id = agent WHERE NOT paused"
    upcoming = (await fleet.db.query(sql))[0]["next"]
    return datetime.fromisoformat(upcoming) if upcoming else None


def _expect(agent: Agent, beat: str, at: str | None) -> list[Statement]:
    return (
        [("UPDATE agents SET dream_due = ? WHERE id = ?", (at, agent.id))]
        if beat == "dream"
        else []
    )


def _fire(
    agent: Agent,
    beat: str,
    line: str,
    due: str,
    latest: str,
    now: datetime,
    at: str | None,
    start: float,
) -> list[Statement]:
    unfired = "agent = ?1 AND beat = ?2 AND next_at = ?3"
    return [
        (
            f"""INSERT OR IGNORE INTO runs(agent, beat, slot, key, at, not_before, by, priority)
            SELECT ?1, ?2, ?4, ?5, ?6, ?7, 'schedule', {queue.SCHEDULED} FROM slots WHERE {unfired}
            AND NOT EXISTS (SELECT 1 FROM runs WHERE agent = ?1 AND beat = ?2 AND outcome = 'queued')""",
            (agent.id, beat, due, latest, queue.new_key(), at, start),
        ),
        (
            f"UPDATE slots SET line = ?4, next_at = ?5 WHERE {unfired}",
            (agent.id, beat, due, line, slot(line, now, after=True)),
        ),
    ]


async def expire(fleet: Fleet) -> None:
    """An unfinished birth is kept, so that it can still be finished."""
    sql = f"""DELETE FROM runs WHERE ended < ?
        AND NOT (beat = '{queue.BIRTH}' AND agent IN (SELECT id FROM agents WHERE NOT born))"""
    await fleet.db.query(sql, (time.time() - fleet.config.storage.keep_days * 86_400,))
