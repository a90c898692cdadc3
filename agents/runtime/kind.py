"""What a kind of agent supplies. The runtime and the fleet know agents through this alone."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from agents.board.board import Body
from brain.db.migrate import Migration
from brain.db.tables import Table
from brain.draft import Draft
from brain.yearnings import Yearning

if TYPE_CHECKING:
    from agents.runtime.context import Context

# A beat yields drafts. Only the worker commits, and it does so before the beat goes on.
Beat = Callable[["Context"], AsyncIterator[Draft]]
Render = Callable[["Context", Sequence[str]], Awaitable[Mapping[str, Body]]]


@dataclass(frozen=True)
class Agent:
    id: str  # never reused
    kind: str
    name: str
    brain: str  # a URL, or a path from the root
    parent: str | None = None  # the id of the agent whose board it reads
    settings: Mapping[str, Any] = field(
        default_factory=dict
    )  # these are in the fleet, so nothing private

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


@dataclass(frozen=True)
class Concern:
    text: str  # it goes to the fleet, so nothing private
    since: str = ""  # it becomes a problem at this time, unless a later run withdraws it


@dataclass(frozen=True)
class Standing:
    concerns: Sequence[Concern] = ()
    due: Sequence[str] = ()  # beats that should run now, whatever the schedule says


@dataclass(frozen=True)
class Kind:
    name: str
    migrations: Sequence[Migration]
    tables: Sequence[Table]
    yearnings: Sequence[Yearning]
    skills: Sequence[Skill]
    beats: Mapping[str, Beat]  # what an operator may start by name; includes dream
    jobs: Mapping[str, Beat]  # other runs; includes birth
    schedule: Mapping[str, str]  # default cron lines, in the order of a catch-up
    signals: frozenset[str]  # the event types that the dream's code half files
    reading: frozenset[str]  # the event types that its model half reads
    topics: Mapping[
        str, Render
    ]  # how each thing on the board is rendered; a key left out is withdrawn
    standing: Callable[["Context"], Awaitable[Standing]]
    answering: frozenset[str] = (
        frozenset()
    )  # the beats that a person waits on, which may use the whole budget

    def skill(self, name: str) -> Skill:
        return next(skill for skill in self.skills if skill.name == name)
