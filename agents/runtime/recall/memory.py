"""All that a search of events reads."""

from collections.abc import Iterable
from dataclasses import dataclass

from agents.board import catalogue
from agents.board.board import Board
from agents.config import Search
from agents.runtime.context import Context
from brain.brain import Brain


@dataclass(frozen=True)
class Memory:
    brain: Brain
    settings: Search
    board: Board | None
    market: str | None  # the agent whose homes its messages are about

    @classmethod
    def of(cls, ctx: Context) -> "Memory":
        return cls(ctx.brain, ctx.config.search, ctx.board, ctx.agent.parent)

    async def descriptions(self, listings: Iterable[str]) -> dict[str, str]:
        """Read what the sellers say of these homes, which no advisor keeps in its own brain."""
        if not (self.board and self.market):
            return {}
        bodies = await self.board.get(self.market, catalogue.TOPIC, listings)
        return {key: body["description"] for key, body in bodies.items() if body.get("description")}
