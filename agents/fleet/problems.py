"""A problem: something about an agent, or the whole service, that the operator should know."""

import enum
from dataclasses import dataclass


class Level(enum.StrEnum):
    """Worst first."""

    FAILING = "failing"  # `status` exits 1, the log says error, and the operator is alerted
    WAITING = "waiting"  # someone waits for the operator, who is alerted
    WARNING = "warning"  # it is shown and logged


@dataclass(frozen=True, slots=True)
class Problem:
    key: str  # the same for as long as it is the same problem, whatever its words
    level: Level
    text: str  # what is wrong, and what to do
    agent: str | None = None  # kind/name, unless it is the whole service's
    agent_id: str | None = None
    is_local: bool = False  # only this home folder can see it, of those that share a fleet
    is_passing: bool = False  # the fleet is already putting it right, so no one is alerted

    @property
    def line(self) -> str:
        return f"{self.agent}: {self.text}" if self.agent else self.text
