"""What the agents need of a language model. Every failure is a `reasons.ModelFailed`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol


@dataclass(frozen=True, slots=True)
class ToolDefinition:
    name: str
    description: str
    schema: Mapping[str, object]  # of its arguments, as JSON Schema


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: object  # as the model gave them, so not always an object


@dataclass(frozen=True, slots=True)
class ToolResult:
    call_id: str
    text: str
    is_error: bool


class Stop(Enum):
    DONE = auto()
    CALLING = auto()  # it waits for the results of its calls
    PAUSED = auto()  # it has more to say
    OUTPUT_FULL = auto()
    WINDOW_FULL = auto()
    REFUSAL = auto()
    NONSENSE = auto()  # nothing can follow this reply


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    calls: Sequence[ToolCall]
    stop: Stop
    tokens: int  # in and out, cached ones included
    dollars: float | None  # None where the model's price is unknown


class Chat(Protocol):
    """One conversation, whose system prompt and tools never change."""

    def most_tokens(self) -> int:
        """Give an upper bound on the tokens of the next reply, in and out."""

    async def reply(self) -> Reply:
        """Ask for the next reply, once. After a failure the same may be asked again."""

    def tell(self, results: Sequence[ToolResult], text: str = "") -> None:
        """Answer the last reply."""

    def last_turn(self) -> str:
        """Give the latest turn, ours or the model's, as the transcript keeps it."""


class Model(Protocol):
    def chat(
        self, name: str, system: str, prompt: str, tools: Sequence[ToolDefinition]
    ) -> Chat: ...

    async def check(self, name: str) -> None:
        """Fail as a conversation with this model would, at next to no cost."""

    async def close(self) -> None: ...
