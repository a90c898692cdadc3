"""The operator's feed: one notice when something breaks, recovers, or waits for a person.

Each row holds the problems that were open after it. Its number is a key, so of several daemons that
see the same change, one records it.
"""

import json
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from agents.fleet.fleet import Fleet
from agents.fleet.problems import Level, Problem
from agents.runtime.kind import Notice
from brain.db.protocol import Duplicate
from brain.serialize import from_json, to_stored
from brain.wiki.text import clip

log = logging.getLogger("homezero")
ROWS_KEPT = 200
LINES_SHOWN = 4
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z`])(?![^(]*\))")  # outside parentheses
_LOG_LEVELS = {
    Level.FAILING: logging.ERROR,
    Level.WAITING: logging.WARNING,
    Level.WARNING: logging.WARNING,
}


@dataclass(frozen=True)
class _Open:
    level: Level
    line: str
    place: str | None  # the only one that can see it, if not all can


def _keyed(fleet: Fleet, problems: Sequence[Problem]) -> dict[str, _Open]:
    found = {}
    for problem in problems:
        place = fleet.place if problem.is_local else None
        found[f"{problem.agent_id} {problem.key} {place}"] = _Open(
            problem.level, problem.line, place
        )
    return found


async def record(fleet: Fleet, problems: Sequence[Problem]) -> None:
    """Log what has changed since the last look, and add a notice of it to the feed."""
    rows = await fleet.db.query("SELECT id, open FROM alerts ORDER BY id DESC LIMIT 1")
    number = rows[0]["id"] + 1 if rows else 1
    before = from_json(dict[str, _Open], json.loads(rows[0]["open"])) if rows else {}
    passing = _keyed(fleet, [problem for problem in problems if problem.is_passing])
    now = {
        key: each
        for key, each in _keyed(fleet, problems).items()
        if key in before or key not in passing
    }
    now |= {key: each for key, each in before.items() if each.place not in (None, fleet.place)}
    begun = [
        each for key, each in now.items() if key not in before or before[key].level != each.level
    ]
    ended = [each for key, each in before.items() if key not in now]
    if not (begun or ended):
        return
    title, body = _words(begun, ended)
    insert = (
        "INSERT INTO alerts VALUES (?, ?, ?, ?, ?)",
        (number, fleet.now(), json.dumps(to_stored(now)), title, body),
    )
    pruning = ("DELETE FROM alerts WHERE id <= ?", (number - ROWS_KEPT,))
    with suppress(Duplicate):
        await fleet.db.batch([insert, pruning], repeatable=True)
        for each in begun:
            log.log(_LOG_LEVELS[each.level], "problem", extra={"about": {"problem": each.line}})
        for each in ended:
            log.info("recovered", extra={"about": {"problem": each.line}})


def _words(begun: Sequence[_Open], ended: Sequence[_Open]) -> tuple[str, str]:
    """Return a title and a body, which is empty if nothing is worth an alert."""
    broken = [each.line for each in begun if each.level is Level.FAILING]
    waiting = [each.line for each in begun if each.level is Level.WAITING]
    recovered = [
        f"Resolved: {_without_remedy(each.line)}" for each in ended if each.level is Level.FAILING
    ]
    lines = [*broken, *waiting, *recovered]
    shown = [clip(line, 900 // min(len(lines), LINES_SHOWN)) for line in lines[:LINES_SHOWN]]
    if len(lines) > LINES_SHOWN:
        shown.append(f"And {len(lines) - LINES_SHOWN} more. `homezero status` has them all.")
    if broken:
        title = "HomeZero needs attention"
    elif waiting:
        title = "A household is waiting for you"
    else:
        title = "HomeZero has recovered"
    return title, "\n".join(shown)


def _without_remedy(line: str) -> str:
    """Keep a problem's first sentence, which says what is wrong."""
    return _SENTENCE_END.split(line, maxsplit=1)[0]


async def latest(fleet: Fleet) -> int:
    (row,) = await fleet.db.query("SELECT coalesce(max(id), 0) AS id FROM alerts")
    return int(row["id"])


async def after(fleet: Fleet, cursor: int) -> list[Notice]:
    sql = "SELECT id, at, title, body FROM alerts WHERE id > ? AND body <> '' ORDER BY id"
    return [Notice(**row) for row in await fleet.db.query(sql, (cursor,))]
