"""All that a beat may touch during one run."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Protocol

from agents.board.board import Board
from agents.clock import stamp, steady
from agents.config import Config
from agents.model.reasons import NoModel
from agents.runtime.agent import Agent, KindFacts
from brain import history, sessions, skills
from brain.brain import Brain
from brain.draft import Draft
from connectors.paying import MonthlyCap


class Host(Protocol):
    """What a run needs from the fleet."""

    async def progress(self, phase: str, detail: str = "", fraction: float | None = None) -> None:
        """Shown to every operator, so never a person's words."""

    async def reserve(self, tokens: int) -> None:
        """Count these tokens as spent, or raise ModelFailed for the budget that forbids it."""

    async def settle(self, reserved: int, used: int, dollars: float | None) -> None: ...

    async def parent(self) -> Agent | None:
        """Return the name and settings of the agent that this one belongs to."""

    async def pay(self, monthly_cap: MonthlyCap | None) -> None:
        """Count one paid call to a source, or raise CapReached."""


@dataclass
class Context:
    agent: Agent
    kind: KindFacts
    brain: Brain
    board: Board
    config: Config
    host: Host
    now: datetime
    run: str
    beat: str
    token: int
    resume: Any = None  # what the last commit of this same run left, if it was cut short

    # What the run reports. The summary goes to the fleet, so it holds counts and never a person's words.
    summary: str = ""
    result: object = None  # a job's, of the type that it declares
    learned: list[str] = field(default_factory=list)  # a dream's, in plain sentences, best first
    published: set[str] = field(default_factory=set)  # the topics that have reached the board
    no_model: NoModel | None = None  # why it ran without its model
    tokens: int = 0
    dollars: float | None = None
    deadline: float | None = None  # for its model, on the event loop's clock

    @property
    def at(self) -> str:
        return stamp(self.now)

    @property
    def today(self) -> date:
        return self.now.date()

    async def steady_now(self) -> datetime:
        """Return the time to expire things by, which does not follow a jump of the clock at once."""

        async def last_before(moment: datetime) -> datetime | None:
            at = await history.last_commit_before(self.brain, stamp(moment))
            return datetime.fromisoformat(at) if at else None

        return await steady(self.now, last_before)

    def draft(self, author: str = "code", paths: tuple[str, ...] = ("wiki/*",)) -> Draft:
        return Draft(self.brain, self.run, self.at, author, paths)

    async def params(self, skill: str) -> dict[str, float]:
        return await skills.params(self.brain, skill, self.kind.skill(skill).defaults)

    async def record(self, *turns: tuple[str, str]) -> None:
        await sessions.record(self.brain, self.token, self.run, self.at, *turns)
