"""Skills as stored: their files, metrics, tuned parameters, and the record of each change."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from brain.brain import Brain
from brain.db.tables import Table
from brain.draft import Draft
from brain.wiki.page import Page

METRICS = Table(
    "skill_metrics", ("skill", "metric_key", "window", "value", "n"), keys=3, stamp="updated_at"
)
PARAMS = Table("skill_params", ("skill", "param_key", "value"), keys=2, stamp="updated_at")
CHANGES = Table(
    "skill_changes",
    ("key", "skill", "at", "state", "author", "reason", "before", "after", "verdict", "ended_at"),
)


@dataclass(frozen=True)
class Version:
    params: dict[str, float]
    playbook: str


@dataclass(frozen=True)
class SkillChange:
    key: str
    skill: str
    at: str
    state: str  # probation, kept or reverted
    author: str
    reason: str
    before: Version
    after: Version
    verdict: str | None = None
    ended_at: str | None = None


def skill_path(skill: str) -> str:
    return f"skills/{skill}/SKILL.md"


def playbook_path(skill: str) -> str:
    return f"skills/{skill}/PLAYBOOK.md"


async def params(brain: Brain, skill: str, defaults: Mapping[str, float]) -> dict[str, float]:
    rows = await PARAMS.where(brain.db, "skill = ?", (skill,))
    tuned = {
        row["param_key"]: row["value"] for row in rows if isinstance(row["value"], int | float)
    }
    return {key: tuned.get(key, default) for key, default in defaults.items()}


async def playbook(draft: Draft, skill: str) -> Page:
    return await draft.page(playbook_path(skill)) or Page.new(
        f"Playbook: {skill}", "playbook", "maintained"
    )


async def install(draft: Draft, skill: str, version: Version) -> None:
    for key, value in version.params.items():
        draft.put(PARAMS, {"skill": skill, "param_key": key, "value": value})
    draft.write(playbook_path(skill), (await playbook(draft, skill)).with_prose(version.playbook))


def record(draft: Draft, change: SkillChange) -> None:
    row = asdict(change)
    draft.put(CHANGES, row | {side: json.dumps(row[side]) for side in ("before", "after")})


async def changes(brain: Brain) -> list[SkillChange]:
    """List every change to a skill, oldest first."""
    rows = await CHANGES.where(brain.db)
    for row in rows:
        row.update({side: Version(**json.loads(row[side])) for side in ("before", "after")})
    return [SkillChange(**row) for row in rows]


async def trends(brain: Brain) -> dict[str, list[float]]:
    """Read from the before-images each skill's recent rate as it stood after each dream."""
    sql = """SELECT json_extract(before, '$.skill') AS skill, json_extract(before, '$.value') AS value,
            commit_id AS turn FROM changes WHERE tbl = 'skill_metrics' AND key GLOB '*/last *' AND before NOT NULL
        UNION ALL SELECT skill, value, 1 << 62 FROM skill_metrics WHERE "window" GLOB 'last *' ORDER BY turn"""
    found: dict[str, list[float]] = {}
    for row in await brain.db.query(sql):
        found.setdefault(row["skill"], []).append(row["value"])
    return found
