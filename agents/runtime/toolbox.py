"""Tools for one conversation. A call passes every check whole, or changes nothing and says why."""

import inspect
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from agents.errors import BadInput
from agents.model.protocol import ToolCall, ToolDefinition, ToolResult
from agents.runtime import guard, prompting
from agents.runtime.context import Context
from agents.runtime.gate.acts import Deed
from agents.runtime.gate.writing import Writing, faults
from brain import sessions
from brain.draft import Draft
from brain.wiki.page import BadPage
from brain.wiki.text import clip, one_line, printable

MAX_RESULT_CHARS = 32_000  # a backstop: each tool pages its results well within it


@dataclass(frozen=True)
class Done:
    """What a tool changed. A tool that only reads returns plain text instead."""

    told: str
    writings: Sequence[Writing] = ()
    deeds: Collection[Deed] = ()
    delivered: str | None = None  # the text that the conversation was for


# Its name, docstring and typed arguments are what the model sees.
Tool = Callable[..., Awaitable[str | Done]]


class Toolbox:
    def __init__(
        self,
        ctx: Context,
        draft: Draft,
        phase: str,
        tools: Sequence[Tool],
        *,
        finisher: Tool | None = None,
    ) -> None:
        """A step that calls the `finisher`, and has no error, ends the conversation."""
        from pydantic import TypeAdapter

        self._ctx = ctx
        self._draft = draft
        self._start = draft.mark()
        self._phase = phase
        self._finisher = finisher.__name__ if finisher else None
        self._tools = {tool.__name__: tool for tool in [*tools, *filter(None, [finisher])]}
        adapt: Callable[[Any], TypeAdapter[Any]] = TypeAdapter
        self._adapters = {name: adapt(tool) for name, tool in self._tools.items()}
        self._changes: list[tuple[ToolCall, Done]] = []
        self.read: list[str] = []  # what the tools that only read have shown

    @property
    def done(self) -> list[Done]:
        """What the calls that still stand have changed, in order."""
        return [done for _, done in self._changes]

    @property
    def deeds(self) -> set[Deed]:
        return {deed for done in self.done for deed in done.deeds}

    def definitions(self) -> list[ToolDefinition]:
        return [
            ToolDefinition(name, inspect.getdoc(tool) or "", _schema(self._adapters[name]))
            for name, tool in self._tools.items()
        ]

    async def run(self, calls: Sequence[ToolCall], step: int) -> tuple[list[ToolResult], bool]:
        results = [await self._result(call, step) for call in calls]
        is_finished = any(call.name == self._finisher for call in calls)
        return results, is_finished and not any(result.is_error for result in results)

    async def keep_only(self, passed: Collection[Writing]) -> list[ToolCall]:
        """Take back each call that wrote anything else, or built on one that did. Return those."""
        calls = [call for call, _ in self._changes]
        self._draft.rewind(self._start)
        self._start = self._draft.mark()
        self._changes = []
        taken_back = []
        for call in calls:
            mark = self._draft.mark()
            try:
                done = await self._apply(call)
            except (BadInput, BadPage, guard.Refused):
                done = ""
            if isinstance(done, Done) and all(writing in passed for writing in done.writings):
                self._changes.append((call, done))
            else:
                self._draft.rewind(mark)
                taken_back.append(call)
        return taken_back

    async def _result(self, call: ToolCall, step: int) -> ToolResult:
        from pydantic import ValidationError

        if call.name not in self._tools or not isinstance(call.arguments, dict):
            names = ", ".join(self._tools)
            return _told(call, f"Call one of these, with an object of arguments: {names}.", True)
        await self._ctx.host.progress(self._phase, f"step {step}: {call.name}")
        mark = self._draft.mark()
        try:
            result = await self._apply(call)
        except ValidationError as error:
            problem = "; ".join(
                f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5]
            )
        except (BadInput, BadPage) as error:
            problem = str(error)
        except guard.Refused as error:
            problem = f"Refused, and nothing changed. {error}"
            await self._ctx.record((sessions.GUARD, one_line(f"{call.name}: {error}")))
            detail = f"step {step}: the guard refused {call.name}"
            await self._ctx.host.progress(self._phase, detail)
        else:
            if isinstance(result, Done):
                self._changes.append((call, result))
                return _told(call, result.told, False)
            self.read.append(result)
            return _told(call, result, False)
        self._draft.rewind(mark)
        return _told(call, problem, True)

    async def _apply(self, call: ToolCall) -> str | Done:
        arguments = _as_stored(call.arguments)
        result: str | Done = await self._adapters[call.name].validate_python(arguments)
        if isinstance(result, Done):
            await guard.check(self._draft, self._ctx.kind.protected_origins)
            deeds = {*self.deeds, *result.deeds}
            if found := [fault for writing in result.writings for fault in faults(writing, deeds)]:
                raise guard.Refused(found)
        return result


def _told(call: ToolCall, text: str, is_error: bool) -> ToolResult:
    return ToolResult(call.id, printable(clip(text, MAX_RESULT_CHARS)) or "Nothing.", is_error)


def _schema(adapter: Any) -> dict[str, Any]:
    """Give a tool's JSON Schema without pydantic's titles, which every request would pay for."""
    schema: dict[str, Any] = adapter.json_schema()
    for argument in schema["properties"].values():
        argument.pop("title", None)
    return schema


def _as_stored(value: Any) -> Any:
    """Undo the quoting of whatever a model copied from its prompt into these arguments."""
    if isinstance(value, dict):
        return {printable(key): _as_stored(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_stored(item) for item in value]
    return prompting.unquoted(printable(value)) if isinstance(value, str) else value
