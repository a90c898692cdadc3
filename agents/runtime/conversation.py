"""The tool loop: one fresh conversation, with a cap on its steps and a deadline."""

import asyncio
from collections.abc import Sequence
from typing import Protocol

from agents.model import connection, reasons
from agents.model.protocol import Chat, Model, Reply, Stop, ToolCall, ToolDefinition, ToolResult
from agents.model.reasons import ModelFailed, Reason
from agents.runtime import budget
from agents.runtime.context import Context

BACKOFF_SECONDS = 0.5


class Tools(Protocol):
    def definitions(self) -> Sequence[ToolDefinition]: ...

    async def run(self, calls: Sequence[ToolCall], step: int) -> tuple[list[ToolResult], bool]:
        """Give the result of each call, and whether they finished the task."""


class Conversation:
    def __init__(self, ctx: Context, chat: Chat, tools: Tools | None) -> None:
        self._ctx = ctx
        self._chat = chat
        self._tools = tools
        self._steps = 0
        self._untold: Sequence[ToolResult] = ()
        self._has_all_the_time = ctx.deadline is None
        self._deadline = ctx.deadline or _now() + ctx.config.model.deadline_seconds
        ctx.deadline = self._deadline

    @classmethod
    async def start(
        cls,
        ctx: Context,
        model: Model,
        system: str,
        prompt: str,
        tools: Tools | None = None,
        *,
        beat: str | None = None,
    ) -> "Conversation":
        """Begin with the model that is set for this beat, or else for the running one."""
        name = connection.name_for(ctx.config, beat or ctx.beat)
        chat = model.chat(name, system, prompt, tools.definitions() if tools else ())
        await ctx.record(("system", system), ("user", prompt))
        return cls(ctx, chat, tools)

    async def until_done(self) -> str:
        """Run the model until it ends its turn or a tool finishes the task. Return its last words."""
        most_steps = self._ctx.config.model.max_steps
        while self._steps < most_steps:
            reply = await self._next_reply()
            self._steps += 1
            await self._ctx.record(("assistant", self._chat.last_turn()))
            if reply.stop is Stop.DONE:
                return reply.text
            if reply.stop is Stop.PAUSED:
                await self.tell("Continue.")
                continue
            if reply.stop is not Stop.CALLING or not self._tools:
                raise self._stopped(reply.stop)
            self._untold, is_finished = await self._tools.run(reply.calls, self._steps)
            if is_finished:
                return reply.text
            await self.tell("")
        raise ModelFailed(Reason.STILL_GOING, f"{most_steps} steps")

    async def tell(self, text: str) -> None:
        """Give the model the results that it waits for, and then these words."""
        self._chat.tell(self._untold, text)
        self._untold = ()
        await self._ctx.record(("tool", self._chat.last_turn()))

    async def _next_reply(self) -> Reply:
        if _now() >= self._deadline:
            raise self._late()
        try:
            async with asyncio.timeout_at(self._deadline):
                return await self._reply_despite_outages()
        except TimeoutError:
            raise self._late() from None

    async def _reply_despite_outages(self) -> Reply:
        for retry in range(self._ctx.config.model.retries):
            try:
                return await budget.reply(self._ctx, self._chat)
            except ModelFailed as error:
                wait = error.wait_seconds or BACKOFF_SECONDS * 2**retry
                if error.why.reason not in reasons.OUTAGES or _now() + wait >= self._deadline:
                    raise
                await asyncio.sleep(wait)
        return await budget.reply(self._ctx, self._chat)

    def _late(self) -> ModelFailed:
        """Blame a model that had all the time and was answering. Silence may be an outage."""
        seconds = f"{self._ctx.config.model.deadline_seconds:g}"
        if self._has_all_the_time and self._steps:
            return ModelFailed(Reason.STILL_GOING, f"{seconds} seconds")
        return ModelFailed(Reason.OUT_OF_TIME, seconds)

    def _stopped(self, stop: Stop) -> ModelFailed:
        match stop:
            case Stop.OUTPUT_FULL:
                return ModelFailed(Reason.CUT_OFF, f"{self._ctx.config.model.max_output_tokens:,}")
            case Stop.WINDOW_FULL:
                return ModelFailed(Reason.TOO_LONG)
            case Stop.REFUSAL:
                return ModelFailed(Reason.STOPPED, "a refusal")
        return ModelFailed(Reason.STOPPED, "a reply that could not be answered")


def _now() -> float:
    return asyncio.get_running_loop().time()
