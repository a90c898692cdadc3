"""All that storing needs from a run. A dry run supplies the same, over a copy of the brain."""

from collections.abc import Awaitable, Callable, Set
from dataclasses import dataclass
from datetime import date

from brain.brain import Brain
from brain.draft import Draft


@dataclass(frozen=True)
class Workspace:
    brain: Brain
    run: str
    at: str
    simulated: bool
    zips: tuple[str, ...]  # the market's own, where it was given any
    progress: Callable[[str, str, float | None], Awaitable[None]]
    followed: Callable[[], Awaitable[Set[str]]]  # the homes that households know by their ids

    @property
    def today(self) -> date:
        return date.fromisoformat(self.at[:10])

    def draft(self) -> Draft:
        return Draft(self.brain, self.run, self.at, paths=("wiki/*",))
