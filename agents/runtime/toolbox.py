"""Tools for one conversation. A call either passes the guard whole, or changes nothing and says why."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from agents.errors import BadInput
from agents.runtime import guard, prompting
from agents.runtime.context import Context
from brain import sessions
from brain.draft import Draft
from brain.wiki.page import BadPage
from brain.wiki.text import clip, one_line, printable

MAX_RESULT_CHARS = 24_000  # a backstop: each tool pages its results well within it
Tool = Callable[
    ..., Awaitable[str]
]  # its name, docstring and typed arguments are what the model sees


class Toolbox:
    def __init__(self, ctx: Context, draft: Draft, phase: str, *tools: Tool) -> None:
        from pydantic import TypeAdapter

        self._ctx = ctx
        self._draft = draft
        self._phase = phase
        self._tools = {tool.__name__: tool for tool in tools}
        adapt: Callable[[Any], TypeAdapter[Any]] = TypeAdapter
        self._adapters = {name: adapt(tool) for name, tool in self._tools.items()}

    def definitions(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "description": inspect.getdoc(tool),
                "input_schema": self._adapters[name].json_schema(),
            }
            for name, tool in self._tools.items()
        ]

    async def run(self, name: str, arguments: object, step: int) -> tuple[str, bool]:
        """What the model is told, and whether that is an error."""
        from pydantic import ValidationError

        if name not in self._tools or not isinstance(arguments, dict):
            return (
                f"Call one of these tools, with an object of arguments: {', '.join(self._tools)}.",
                True,
            )
        await self._ctx.host.progress(self._phase, f"step {step}: {name}")
        mark = self._draft.mark()
        try:
            result = await self._adapters[name].validate_python(_clean(arguments))
            await guard.check(self._draft)
            return printable(clip(result, MAX_RESULT_CHARS)) or "Nothing.", False
        except ValidationError as error:
            problem = "; ".join(
                f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5]
            )
        except (BadInput, BadPage) as error:
            problem = str(error)
        except guard.Refused as error:
            problem = f"Refused, and nothing changed. {error}"
            await self._ctx.record((sessions.GUARD, one_line(f"{name}: {error}")))
            await self._ctx.host.progress(self._phase, f"step {step}: the guard refused {name}")
        self._draft.rewind(mark)
        return printable(clip(problem, MAX_RESULT_CHARS)), True


def _clean(value: Any) -> Any:
    if isinstance(value, dict):
        return {printable(key): _clean(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_clean(item) for item in value]
    return prompting.unquoted(printable(value)) if isinstance(value, str) else value
