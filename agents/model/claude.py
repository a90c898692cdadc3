"""Anthropic's Messages API, which Ollama and llama.cpp speak too. No other module knows it."""

import asyncio
import json
import os
import ssl
from collections.abc import Sequence
from functools import cache
from typing import Any

import anthropic
import httpx2
from anthropic.types import Message, Usage
from genai_prices import Usage as PricedUsage
from genai_prices import calc_price

from agents import config
from agents.model.protocol import Reply, Stop, ToolCall, ToolDefinition, ToolResult
from agents.model.reasons import ModelFailed, Reason, key_variable
from brain.wiki.text import clip, one_line, printable

Json = dict[str, Any]
_CACHED = {"cache_control": {"type": "ephemeral"}}
_FRAMING_TOKENS = 1000  # what the service adds to a request that has tools
_TURN_TOKENS = 100  # what it adds to each turn
_STOPS: dict[str | None, Stop] = {
    "end_turn": Stop.DONE,
    "stop_sequence": Stop.DONE,
    "tool_use": Stop.CALLING,
    "pause_turn": Stop.PAUSED,
    "max_tokens": Stop.OUTPUT_FULL,
    "model_context_window_exceeded": Stop.WINDOW_FULL,
    "refusal": Stop.REFUSAL,
}
# The SDK raises the last four when a stream holds something other than a message.
_ERRORS = (
    anthropic.APIError,
    httpx2.HTTPError,
    AssertionError,
    ValueError,
    RuntimeError,
    IndexError,
)


class Claude:
    def __init__(self, settings: config.Model) -> None:
        self._settings = settings
        self._client = _client(settings)

    def chat(
        self, name: str, system: str, prompt: str, tools: Sequence[ToolDefinition]
    ) -> "ClaudeChat":
        request: Json = {
            "model": name,
            "max_tokens": self._settings.max_output_tokens,
            "system": [_text(system) | _CACHED],
        }
        if tools:
            request["tools"] = [
                {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
                for tool in tools
            ]
        # The smaller models that `model.beats` tends to name refuse some levels of effort.
        if self._settings.effort and name == self._settings.name:
            request["output_config"] = {"effort": self._settings.effort}
        return ClaudeChat(self._client, request, prompt)

    async def check(self, name: str) -> None:
        try:
            try:
                await self._client.models.retrieve(name)  # which costs no tokens
            except anthropic.NotFoundError:
                # A local server may have the model, and no route that describes it.
                await self._client.messages.create(
                    model=name, max_tokens=1, messages=[{"role": "user", "content": "Hi"}]
                )
        except _ERRORS as error:
            raise _failure(error, name) from None

    async def close(self) -> None:
        await self._client.close()


class ClaudeChat:
    def __init__(self, client: anthropic.AsyncAnthropic, request: Json, prompt: str) -> None:
        self._client = client
        self._request = request
        self._messages: list[Json] = [{"role": "user", "content": [_text(prompt)]}]
        self._call_ids = set[str]()
        self._most_input = _most_tokens([request, self._messages]) + _FRAMING_TOKENS

    def most_tokens(self) -> int:
        return self._most_input + int(self._request["max_tokens"])

    async def reply(self) -> Reply:
        message = await self._stream()
        blocks: list[Json] = [
            block.to_dict(mode="json")
            for block in message.content
            if block.type != "text" or block.text.strip()
        ]
        self._messages.append({"role": "assistant", "content": blocks})
        text = "\n".join(block["text"] for block in blocks if block["type"] == "text")
        calls = [
            ToolCall(block["id"], block["name"], block["input"])
            for block in blocks
            if block["type"] == "tool_use"
        ]
        tokens = _input_tokens(message.usage) + message.usage.output_tokens
        self._most_input = tokens
        dollars = await asyncio.to_thread(_price, message.usage, self._request["model"])
        return Reply(printable(text).strip(), calls, self._stop(message, calls), tokens, dollars)

    def tell(self, results: Sequence[ToolResult], text: str = "") -> None:
        blocks: list[Json] = [
            {
                "type": "tool_result",
                "tool_use_id": result.call_id,
                "content": result.text,
                "is_error": result.is_error,
            }
            for result in results
        ]
        if text:
            blocks.append(_text(text))
        self._messages.append({"role": "user", "content": blocks})
        self._most_input += _most_tokens(blocks) + _TURN_TOKENS

    def last_turn(self) -> str:
        return json.dumps(self._messages[-1]["content"])

    async def _stream(self) -> Message:
        # The API refuses an empty turn. The cache mark makes each step pay for what is new alone.
        *earlier, last = (message for message in self._messages if message["content"])
        *blocks, final = last["content"]
        marked = {"role": "user", "content": [*blocks, final | _CACHED]}
        request: Json = self._request | {"messages": [*earlier, marked]}
        has_begun = False
        try:
            async with self._client.messages.stream(**request) as stream:
                has_begun = True
                message = await stream.get_final_message()
        except _ERRORS as error:
            if has_begun and not isinstance(error, anthropic.APIStatusError):
                raise ModelFailed(Reason.BROKE_OFF) from None
            raise _failure(error, self._request["model"]) from None
        if message.stop_reason is None:
            raise ModelFailed(Reason.BROKE_OFF)
        return message

    def _stop(self, message: Message, calls: Sequence[ToolCall]) -> Stop:
        """Say why the reply ended. A call that could not be answered makes it nonsense."""
        stop = _STOPS.get(message.stop_reason, Stop.NONSENSE)
        if stop not in (Stop.DONE, Stop.CALLING, Stop.PAUSED):
            return stop
        new_ids = {call.id for call in calls} - self._call_ids
        self._call_ids |= new_ids
        if len(new_ids) < len(calls) or (stop is Stop.CALLING and not calls):
            return Stop.NONSENSE
        return Stop.CALLING if calls else stop


def _client(settings: config.Model) -> anthropic.AsyncAnthropic:
    variable = key_variable()
    if variable is None:
        raise ModelFailed(Reason.NO_KEY)
    key = os.environ[variable].strip()
    if not (key.isascii() and key.isprintable()):
        raise ModelFailed(Reason.MALFORMED_KEY, variable)
    headers = {"anthropic-workspace-id": settings.workspace_id} if settings.workspace_id else {}
    try:
        return anthropic.AsyncAnthropic(
            api_key=key if variable == "ANTHROPIC_API_KEY" else None,
            auth_token=key if variable == "ANTHROPIC_AUTH_TOKEN" else None,
            default_headers=headers,
            max_retries=0,  # the conversation retries, since it knows which failures are worth it
            http_client=anthropic.DefaultAsyncHttpxClient(verify=_certificates()),
        )
    except (httpx2.InvalidURL, ValueError, ImportError, OSError):
        raise ModelFailed(Reason.MALFORMED_ADDRESS) from None


@cache
def _certificates() -> ssl.SSLContext:
    """Load the certificates once, which costs more than all the rest of a short conversation."""
    return httpx2.create_ssl_context()


def _failure(error: Exception, model: str) -> ModelFailed:
    if not isinstance(error, anthropic.APIStatusError):
        return ModelFailed(Reason.UNREACHABLE)
    status = error.status_code
    body = error.body.get("error") if isinstance(error.body, dict) else None
    about = body if isinstance(body, dict) else {"message": body or ""}
    said = clip(one_line(str(about.get("message", ""))), 200)
    wait = error.response.headers.get("retry-after", "")
    wait_seconds = float(wait) if wait.replace(".", "", 1).isdecimal() else 0
    # An error in mid-stream comes with the status 200, so only its type tells what it is.
    if status == 529 or about.get("type") == "overloaded_error":
        return ModelFailed(Reason.OVERLOADED, wait_seconds=wait_seconds)
    if status == 413 or about.get("type") == "exceed_context_size_error" or "too long" in said:
        return ModelFailed(Reason.TOO_LONG)
    match status:
        case 400 if "workspace" in said.lower():
            return ModelFailed(Reason.NEEDS_WORKSPACE, said)
        case 400:
            return ModelFailed(Reason.BAD_REQUEST, said)
        case 401:
            return ModelFailed(Reason.KEY_REFUSED, key_variable())
        case 402:
            return ModelFailed(Reason.UNPAID)
        case 403:
            return ModelFailed(Reason.FORBIDDEN, model)
        case 404:
            return ModelFailed(Reason.UNKNOWN_MODEL, model)
        case 429 if "enforced_spend_limit_reached" in str(error.body):
            return ModelFailed(Reason.SPEND_LIMIT)
        case 429:
            return ModelFailed(Reason.RATE_LIMITED, wait_seconds=wait_seconds)
    detail = "in mid-reply" if status == 200 else status
    return ModelFailed(Reason.SERVICE_FAILED, detail, wait_seconds=wait_seconds)


def _text(text: str) -> Json:
    return {"type": "text", "text": printable(text)}


def _most_tokens(value: object) -> int:
    """Count the bytes of this part of a request, since a token is never less than a byte."""
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def _input_tokens(usage: Usage) -> int:
    cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
    return usage.input_tokens + cached


def _price(usage: Usage, model: str) -> float | None:
    counted = PricedUsage(
        input_tokens=_input_tokens(usage),
        cache_write_tokens=usage.cache_creation_input_tokens or 0,
        cache_read_tokens=usage.cache_read_input_tokens or 0,
        output_tokens=usage.output_tokens,
    )
    try:
        return float(calc_price(counted, model, provider_id="anthropic").total_price)
    except LookupError:
        return None
