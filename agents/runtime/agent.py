"""An agent, and the facts about its kind that a running beat may read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from brain.db.migrate import Migration
from brain.db.tables import Table
from brain.yearnings import Yearning


@dataclass(frozen=True)
class Agent:
    id: str  # never reused
    kind: str
    name: str
    brain: str  # a URL, or a path from the home folder
    parent: str | None = None  # the id of the agent whose board it reads
    settings: Mapping[str, Any] = field(default_factory=dict)  # in the fleet, so nothing private

    @property
    def ref(self) -> str:
        return f"{self.kind}/{self.name}"


@dataclass(frozen=True)
class Param:
    default: float
    low: float
    high: float
    step: float  # its sign is the direction that is tried first


@dataclass(frozen=True)
class Skill:
    name: str
    text: str  # its SKILL.md
    params: Mapping[str, Param] = field(default_factory=dict)
    metric: str | None = None  # a rate, over real outcomes
    goal: float = 0.0  # at or above this rate the skill is left alone

    @property
    def defaults(self) -> dict[str, float]:
        return {key: param.default for key, param in self.params.items()}


@dataclass(frozen=True, kw_only=True)
class KindFacts:
    """The data half of a `Kind`. The other half, its code, takes a Context, which holds this."""

    name: str
    migrations: Sequence[Migration] = ()
    tables: Sequence[Table] = ()
    yearnings: Sequence[Yearning] = ()
    skills: Sequence[Skill] = ()
    filed_events: frozenset[str] = frozenset()  # the event types that the dream's code half files
    reading: frozenset[str] = frozenset()  # the event types that its model half reads
    # A claim that rests on an event of one of these origins is retired only by a later such event.
    protected_origins: frozenset[str] = frozenset()

    def skill(self, name: str) -> Skill:
        return next(skill for skill in self.skills if skill.name == name)
