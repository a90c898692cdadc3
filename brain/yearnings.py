"""Yearnings: standing questions, each with a confidence that moves only by evidence."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from brain.brain import Brain
from brain.db.tables import Table
from brain.draft import Draft

START = 0.2
DAILY_STEP = 0.2
YEARNINGS = Table(
    "yearnings",
    (
        "key",
        "prompt",
        "confidence",
        "weight",
        "status",
        "source",
        "answer",
        "lacks",
        "ceiling",
        "page",
        "added_at",
    ),
    stamp="last_touched",
)
MOVES = Table(
    "moves", ("key", "run", "yearning", "at", "was", "now", "reason", "evidence", "author")
)


@dataclass(frozen=True, slots=True)
class Yearning:
    key: str
    prompt: str
    confidence: float = START
    weight: float = 1.0
    status: str = "open"  # or resolved
    source: str = "core"  # or onboarding, observed, operator
    answer: str | None = None
    lacks: str | None = None  # what it would take to answer
    ceiling: float | None = None  # where code measures the confidence, a model may not go above it
    page: str | None = None
    added_at: str | None = None


@dataclass(frozen=True, slots=True)
class Move:
    yearning: str
    at: str
    was: float
    now: float
    reason: str
    evidence: list[int]
    author: str


async def stored(brain: Brain) -> list[Yearning]:
    return [Yearning(**row) for row in await YEARNINGS.where(brain.db)]


async def current(draft: Draft) -> dict[str, Yearning]:
    keys = [
        row["key"] for row in await draft.brain.db.query("SELECT key FROM yearnings ORDER BY rowid")
    ]
    rows = await draft.rows(YEARNINGS, [*keys, *draft.staged(YEARNINGS)])
    return {key: Yearning(**row) for key, row in rows.items()}


def put(draft: Draft, yearning: Yearning) -> None:
    draft.put(YEARNINGS, asdict(yearning))


async def seed(draft: Draft, seeds: Iterable[Yearning]) -> None:
    """Add those that are missing. One that exists keeps whatever it has become."""
    existing = await current(draft)
    for yearning in seeds:
        if yearning.key not in existing:
            put(draft, replace(yearning, added_at=draft.at))


async def day_starts(brain: Brain, at: str) -> dict[str, float]:
    """Give where each stored yearning's confidence stood when the day began."""
    starts = {yearning.key: yearning.confidence for yearning in await stored(brain)}
    today = await brain.db.query(
        "SELECT yearning, was FROM moves WHERE at GLOB ? ORDER BY rowid DESC", (f"{at[:10]}*",)
    )
    return starts | {row["yearning"]: row["was"] for row in today}


def within_reach(target: float, key: str, starts: Mapping[str, float]) -> float:
    start = starts.get(key, START)
    return round(min(max(target, start - DAILY_STEP, 0.0), start + DAILY_STEP, 1.0), 4)


async def move(
    draft: Draft, yearning: Yearning, to: float, reason: str, evidence: Sequence[int]
) -> None:
    put(draft, replace(yearning, confidence=to))
    if to != yearning.confidence:
        key = f"{draft.run}/{draft.author}/{yearning.key}"
        earlier = await draft.row(MOVES, key)
        was = earlier["was"] if earlier else yearning.confidence
        move = Move(yearning.key, draft.at, was, to, reason, [], draft.author)
        draft.put(
            MOVES,
            asdict(move) | {"key": key, "run": draft.run, "evidence": json.dumps(list(evidence))},
        )


async def moves(brain: Brain, limit: int = 1000, run: str | None = None) -> list[Move]:
    """List the latest moves, oldest first."""
    sql = """SELECT yearning, at, was, now, reason, evidence, author FROM moves WHERE run = coalesce(?, run)
        ORDER BY rowid DESC LIMIT ?"""
    rows = reversed(await brain.db.query(sql, (run, limit)))
    return [Move(**row | {"evidence": json.loads(row["evidence"])}) for row in rows]
