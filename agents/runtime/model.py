"""The tool loop: one fresh conversation, with its prompt and tools frozen, a step cap, a deadline and a budget."""

import asyncio
import json
import os
from collections.abc import Sequence
from functools import cache
from typing import Any

from agents.config import NO_KEY, SWITCHED_OFF, Config
from agents.runtime.context import Context
from agents.runtime.toolbox import Toolbox
from brain.wiki.text import clip, printable

BACKOFF_SECONDS = 0.5
_CACHE = {"type": "ephemeral"}
_FRAMING_TOKENS = 1000  # what the service adds to a request that has tools
_OWN_FAULTS = ("the model stopped with", "the model was still going", "the model said nothing")


class ModelFailed(Exception):
    """The conversation went wrong in a way that a smaller input might not. Its message holds no private text."""


class Unavailable(ModelFailed):
    """No key, no budget or no service: nothing about the input is to blame."""


class OutOfTime(Unavailable):
    pass


def absent(config: Config) -> str | None:
    """Why there is no model, where that is the operator's choice."""
    if not config.model.enabled:
        return SWITCHED_OFF
    return None if os.environ.get("ANTHROPIC_API_KEY", "").strip() else NO_KEY


def was_reached(reason: str) -> bool:
    """Whether a run that went without its model, for this reason, did so because the model itself did badly."""
    return reason.startswith(_OWN_FAULTS)


def name_for(config: Config, beat: str) -> str:
    return config.model.beats.get(beat, config.model.name)


async def attempt(
    ctx: Context, system: str, prompt: str, toolbox: Toolbox | None = None
) -> str | None:
    """As `converse`, but a failure gives None and is noted on the run, which goes on without the model."""
    try:
        return await converse(ctx, system, prompt, toolbox)
    except ModelFailed as error:
        ctx.no_model = str(error)
        return None


async def converse(ctx: Context, system: str, prompt: str, toolbox: Toolbox | None = None) -> str:
    """Run the model until it ends its turn, and return its last words."""
    if reason := absent(ctx.config):
        raise Unavailable(reason)
    settings = ctx.config.model
    clock = asyncio.get_running_loop().time
    is_first = ctx.deadline is None
    late = OutOfTime(
        f"the beat's {settings.deadline_seconds:g} seconds ran out (model.deadline_seconds)"
    )
    if ctx.deadline and ctx.deadline <= clock():
        raise late
    client = await asyncio.to_thread(_client, settings.retries)
    ctx.deadline = ctx.deadline or clock() + settings.deadline_seconds
    messages: list[dict[str, Any]] = [
        {"role": "user", "content": [{"type": "text", "text": printable(prompt)}]}
    ]
    try:
        async with client, asyncio.timeout_at(ctx.deadline):
            return await _loop(ctx, client, printable(system), messages, toolbox)
    except TimeoutError:
        # A model that had all the time, and was answering, is at fault. Silence may be an outage.
        if is_first and len(messages) > 1:
            raise ModelFailed(
                f"the model was still going after {settings.deadline_seconds:g} seconds"
            ) from None
        raise late from None


def _client(retries: int) -> Any:
    """Called in a thread: the import takes seconds, which would stall every other run."""
    import anthropic
    import httpx2

    key = os.environ["ANTHROPIC_API_KEY"].strip()
    if not (key.isascii() and key.isprintable()):
        raise Unavailable("ANTHROPIC_API_KEY holds a character that no key has; paste it again")
    try:
        http = anthropic.DefaultAsyncHttpxClient(verify=_certificates())
        return anthropic.AsyncAnthropic(api_key=key, max_retries=retries, http_client=http)
    except (httpx2.InvalidURL, ValueError, ImportError, OSError):
        raise Unavailable(
            "ANTHROPIC_BASE_URL, or a proxy or certificate variable, cannot be used"
        ) from None


@cache
def _certificates() -> Any:
    """Loading them costs more than all the rest of a short conversation."""
    import httpx2

    return httpx2.create_ssl_context()


async def _loop(
    ctx: Context, client: Any, system: str, messages: list[dict[str, Any]], toolbox: Toolbox | None
) -> str:
    settings = ctx.config.model
    request: dict[str, Any] = {
        "model": name_for(ctx.config, ctx.beat),
        "max_tokens": settings.max_output_tokens,
        "system": [{"type": "text", "text": system, "cache_control": _CACHE}],
    }
    if toolbox:
        request["tools"] = toolbox.definitions()
    await ctx.record(("system", system), ("user", messages[0]["content"][0]["text"]))
    # A token is never less than a byte, so this bounds the input from above.
    size = _bytes([request, messages]) + _FRAMING_TOKENS
    seen_ids = set[str]()
    broken = 0
    for step in range(1, settings.max_steps + 1):
        reply = await _call(
            ctx,
            client,
            request | {"messages": _cached(messages)},
            size + settings.max_output_tokens,
        )
        if reply is None:
            if (broken := broken + 1) > settings.retries or step == settings.max_steps:
                raise Unavailable("the model's reply broke off")
            # The SDK does not retry inside a stream, and an overloaded service needs a moment.
            await asyncio.sleep(BACKOFF_SECONDS * 2 ** (broken - 1))
            continue
        blocks = [
            block.to_dict(mode="json")
            for block in reply.content
            if block.type != "text" or block.text.strip()
        ]
        await ctx.record(("assistant", json.dumps(blocks)))
        if reply.stop_reason in ("end_turn", "stop_sequence"):
            return printable(
                "\n".join(block["text"] for block in blocks if block["type"] == "text")
            ).strip()
        calls = [block for block in blocks if block["type"] == "tool_use"]
        ids = {call["id"] for call in calls}
        if reply.stop_reason == "pause_turn" and blocks and not calls:
            answer: list[dict[str, Any]] = [{"type": "text", "text": "Continue."}]
        elif (
            reply.stop_reason == "tool_use"
            and toolbox
            and calls
            and len(ids - seen_ids) == len(calls)
        ):
            seen_ids |= ids
            answer = []
            for call in calls:
                text, failed = await toolbox.run(call["name"], call["input"], step)
                answer.append(
                    {
                        "type": "tool_result",
                        "tool_use_id": call["id"],
                        "content": text,
                        "is_error": failed,
                    }
                )
            await ctx.record(("tool", json.dumps(answer)))
        else:
            raise ModelFailed(f"the model stopped with {reply.stop_reason}")
        messages += [{"role": "assistant", "content": blocks}, {"role": "user", "content": answer}]
        size = _total(reply.usage) + _bytes(answer) + 100
    raise ModelFailed(f"the model was still going after {settings.max_steps} steps")


async def _call(ctx: Context, client: Any, request: dict[str, Any], reserved: int) -> Any:
    """One reply, or None if its stream broke. A reply of unknown size keeps its whole reservation."""
    import anthropic
    import httpx2

    if reason := await ctx.host.reserve(reserved):
        raise Unavailable(reason)
    streaming = False
    try:
        async with client.messages.stream(**request) as stream:
            streaming = True
            reply = await stream.get_final_message()
    except (
        anthropic.APIError,
        httpx2.HTTPError,
        AssertionError,
        ValueError,
        RuntimeError,
    ) as error:
        if not streaming:
            await ctx.host.settle(reserved, 0, None)
            raise _failure(error, request["model"]) from None
        reply = None
    if reply is None or reply.stop_reason is None:
        ctx.tokens += reserved
        return None
    dollars = await asyncio.to_thread(_price, reply.usage, request["model"])
    await ctx.host.settle(reserved, _total(reply.usage), dollars)
    ctx.tokens += _total(reply.usage)
    ctx.dollars = ctx.dollars if dollars is None else (ctx.dollars or 0) + dollars
    return reply


def _failure(error: Exception, model: str) -> ModelFailed:
    status = getattr(error, "status_code", None)
    if (
        isinstance(error, UnicodeError)
        or status == 413
        or (status == 400 and "too long" in str(error))
    ):
        return ModelFailed("the request could not be sent as it was")
    body = getattr(error, "body", None)
    said = (
        body.get("error", {}).get("message", "")
        if isinstance(body, dict) and isinstance(body.get("error"), dict)
        else ""
    )
    reasons = {
        None: "the model's service could not be reached",
        400: f"the model's service refused the request (400: {clip(str(said), 120)})",
        401: "the API key was refused (401); check ANTHROPIC_API_KEY",
        403: "the API key may not use this model (403)",
        404: f"there is no model {model} (404); check model.name",
        429: "the API's rate limit was reached (429)",
        529: "the model's service is overloaded (529)",
    }
    return Unavailable(reasons.get(status, f"the model's service failed ({status})"))


def _cached(messages: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """With a cache mark on the last block, so that each step pays in full only for what is new."""
    *blocks, last = messages[-1]["content"]
    return [
        *messages[:-1],
        {"role": "user", "content": [*blocks, last | {"cache_control": _CACHE}]},
    ]


def _bytes(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def _input(usage: Any) -> int:
    return int(
        usage.input_tokens
        + (usage.cache_creation_input_tokens or 0)
        + (usage.cache_read_input_tokens or 0)
    )


def _total(usage: Any) -> int:
    return _input(usage) + int(usage.output_tokens)


def _price(usage: Any, model: str) -> float | None:
    from genai_prices import Usage, calc_price

    counted = Usage(
        input_tokens=_input(usage),
        cache_write_tokens=usage.cache_creation_input_tokens or 0,
        cache_read_tokens=usage.cache_read_input_tokens or 0,
        output_tokens=usage.output_tokens,
    )
    try:
        return float(calc_price(counted, model, provider_id="anthropic").total_price)
    except LookupError:
        return None
