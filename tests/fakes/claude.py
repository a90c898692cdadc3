"""A loopback Messages API for the real `anthropic` SDK: it plays scripted replies, and refuses what the API refuses."""

import hashlib
import itertools
import json
import re
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

Json = dict[str, Any]
ERRORS = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass(frozen=True)
class Reply:
    blocks: tuple[Json, ...] = ()
    stop_reason: str | None = "end_turn"  # None breaks off inside the last block
    status: int = 200
    retry_after: float | None = None
    error: str | None = None
    gate: threading.Event | None = None


def say(text: str) -> Reply:
    return Reply(({"type": "text", "text": text},))


def call(tool_name: str, /, **input: Any) -> Reply:
    return calls((tool_name, input))


def calls(*uses: tuple[str, Json]) -> Reply:
    return Reply(
        tuple({"type": "tool_use", "name": name, "input": input} for name, input in uses),
        "tool_use",
    )


def thinking(reply: Reply) -> Reply:
    return replace(
        reply, blocks=({"type": "thinking", "thinking": "Let me work this out."}, *reply.blocks)
    )


def status(code: int, retry_after: float | None = None, error: str | None = None) -> Reply:
    return Reply(status=code, retry_after=retry_after, error=error or f"Scripted failure {code}")


def error_midstream() -> Reply:
    return replace(say("I was about to say something"), stop_reason=None, error="Overloaded")


def cut_short(reply: Reply | None = None) -> Reply:
    """The stream closes cleanly, halfway through the last tool input."""
    return replace(
        reply or call("write", path="wiki/cut.md", content="Never finished. " * 8), stop_reason=None
    )


def stop(reason: str, reply: Reply | None = None) -> Reply:
    return replace(reply or say("I got this far"), stop_reason=reason)


def held(reply: Reply, gate: threading.Event) -> Reply:
    return replace(reply, gate=gate)


def results(body: Json) -> list[Json]:
    """The tool results in a request's last message."""
    return _of_type(body["messages"][-1], "tool_result")


class FakeClaude:
    def __init__(self) -> None:
        self.key = "dummy-key"
        self.window = 200_000
        self.requests: list[Json] = []
        self.readings: list[Json] = []  # second readings, which are not among the requests
        self.headers: list[dict[str, str]] = []
        # The reason to fail a text, from its part of a second reading's request; or None.
        self.judge: Callable[[str], str | None] = lambda text: None
        self.read: Callable[[Json], Reply] = self._verdicts
        self.refused: list[str] = []
        self.tokens = 0  # all that it would have billed
        self.respond: Callable[[Json], Reply] = lambda body: say("Done.")
        self._queue: deque[Reply] = deque()
        self._ids = itertools.count(1)
        self._thoughts: dict[
            str, set[str]
        ] = {}  # a turn without its thinking → each whole turn that was sent
        self._paused: set[str] = set()
        self._cached: set[str] = set()
        self._crashes: list[Exception] = []
        self._closing = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
        # The code under test would take a broken `respond` for an outage, and the test might pass.
        if self._crashes:
            raise self._crashes[0]

    def script(self, *replies: Reply) -> None:
        self._queue.extend(replies)

    def _answer(self, key: str, body: Json) -> Reply:
        with self._lock:
            is_reading = "You check what a real-estate advisor wrote" in str(body.get("system"))
            (self.readings if is_reading else self.requests).append(body)
            refusals = itertools.chain(
                _bad_options(body), _bad_history(body), self._bad_replay(body)
            )
            code, reason = (
                (401, "invalid API key") if key != self.key else (400, next(refusals, ""))
            )
            if reason:
                self.refused.append(reason)
                return Reply(status=code, error=reason)
            reply = self._queue.popleft() if self._queue and not is_reading else None
        try:
            reply = reply or (self.read if is_reading else self.respond)(body)
        except Exception as error:
            self._crashes.append(error)
            return status(500)
        while reply.gate and not reply.gate.wait(0.01) and not self._closing.is_set():
            pass
        return reply

    def _verdicts(self, body: Json) -> Reply:
        texts = re.split(
            r"(?:^|\n\n)Text \d+ rests on ", body["messages"][0]["content"][0]["text"]
        )[1:]
        reasons = map(self.judge, texts)
        lines = [f"{n}: FAIL {why}" if why else f"{n}: PASS" for n, why in enumerate(reasons, 1)]
        return say("\n".join(lines))

    def _bad_replay(self, body: Json) -> Iterator[str]:
        """What only the server that sent the earlier turns can tell."""
        messages = body["messages"]
        for at, message in enumerate(messages):
            if message["role"] != "assistant":
                continue
            blocks = _blocks(message["content"])
            sent = self._thoughts.get(_digest(body, at, _unthinking(blocks)), set())
            if (sent or _of_type(message, "thinking")) and _digest(body, at, blocks) not in sent:
                yield f"messages.{at}: a thinking block, or something before it, was changed or dropped"
        last = messages[-1]
        if (
            last["role"] != "user"
            and _digest(body, len(messages) - 1, _blocks(last["content"])) not in self._paused
        ):
            yield "the conversation must end with a user message"
        if _tokens(_prompt(body)) > self.window:
            yield f"prompt is too long: {_tokens(_prompt(body))} tokens > {self.window} maximum"

    def _message(self, body: Json, reply: Reply) -> Json:
        at = len(body["messages"])
        blocks = [dict(block) for block in reply.blocks]
        with self._lock:
            for block in blocks:
                if block["type"] == "tool_use":
                    block["id"] = f"toolu_{next(self._ids):06}"
                elif block["type"] == "thinking":
                    block["signature"] = _digest(body, at, [block])
            if (bare := _unthinking(blocks)) != blocks or _digest(body, at, bare) in self._thoughts:
                self._thoughts.setdefault(_digest(body, at, bare), set()).add(
                    _digest(body, at, blocks)
                )
            if reply.stop_reason == "pause_turn":
                self._paused.add(_digest(body, at, blocks))
            usage = self._input_usage(body) | {"output_tokens": max(1, _tokens(blocks))}
            self.tokens += sum(usage.values())
        head = {
            "id": f"msg_{next(self._ids):06}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
        }
        return head | {
            "content": blocks,
            "stop_reason": reply.stop_reason,
            "stop_sequence": None,
            "usage": usage,
        }

    def _input_usage(self, body: Json) -> Json:
        parts = _prompt(body)
        marks = [at + 1 for at, part in enumerate(parts) if part.get("cache_control")]
        marks += [len(parts)] * bool(body.get("cache_control"))
        running = hashlib.sha256()
        prefixes = [""]
        for part in parts:
            running.update(json.dumps(_plain(part), sort_keys=True).encode())
            prefixes.append(running.hexdigest())
        end = max(marks, default=0)
        hit = max((at for at in range(end + 1) if prefixes[at] in self._cached), default=0)
        self._cached.update(prefixes[at] for at in marks)
        return {
            "cache_read_input_tokens": _tokens(parts[:hit]),
            "cache_creation_input_tokens": _tokens(parts[hit:end]),
            "input_tokens": _tokens(parts[end:]),
        }


def _bad_options(body: Json) -> Iterator[str]:
    yield from (
        f"{name}: field required"
        for name in ("model", "max_tokens", "messages")
        if not body.get(name)
    )
    yield from (
        f"{name} is not supported" for name in ("temperature", "top_p", "top_k") if name in body
    )
    if (body.get("tool_choice") or {}).get("type") in ("any", "tool"):
        yield "a forced tool_choice is not supported"
    if sum(bool(part.get("cache_control")) for part in [body, *_prompt(body)]) > 4:
        yield "at most 4 blocks may have cache_control"
    for tool in body.get("tools", ()):
        objects = (node for node in _walk(tool.get("input_schema")) if _is_object(node))
        if tool.get("strict") and any(
            node.get("additionalProperties") is not False for node in objects
        ):
            yield f"tool {tool['name']}: each object in a strict schema must set additionalProperties to false"


def _bad_history(body: Json) -> Iterator[str]:
    if re.search("[\ud800-\udfff]", json.dumps(body, ensure_ascii=False)):
        yield "the request body is not valid JSON: lone surrogate"
    messages = body["messages"]
    yield from (
        f"messages.{at}: empty content"
        for at, message in enumerate(messages)
        if not message["content"]
    )
    parts = _prompt(body)
    nested = [
        block
        for part in parts
        if isinstance(part.get("content"), list)
        for block in part["content"]
    ]
    if any(block.get("type") == "text" and not block["text"].strip() for block in parts + nested):
        yield "text blocks must not be blank"
    for tool_id, count in Counter(
        use["id"] for message in messages for use in _of_type(message, "tool_use")
    ).items():
        if count > 1:
            yield f"tool_use ids must be unique: {tool_id}"
        if not re.fullmatch("[a-zA-Z0-9_-]+", tool_id):
            yield f"tool_use id {tool_id!r} should match ^[a-zA-Z0-9_-]+$"
    nothing: Json = {"content": []}
    for at, (before, after) in enumerate(itertools.pairwise([nothing, *messages, nothing])):
        asked = Counter(use["id"] for use in _of_type(before, "tool_use"))
        answered = Counter(result["tool_use_id"] for result in _of_type(after, "tool_result"))
        if asked - answered:
            yield f"messages.{at - 1}: a tool_use has no tool_result in the next message"
        if answered - asked:
            yield f"messages.{at}: a tool_result has no tool_use in the previous message"
        if any(
            block["type"] != "tool_result"
            for block in _blocks(after["content"])[: answered.total()]
        ):
            yield f"messages.{at}: tool_result blocks must come first"


def _blocks(content: str | list[Json]) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _of_type(message: Json, kind: str) -> list[Json]:
    return [block for block in _blocks(message["content"]) if block["type"] == kind]


def _unthinking(blocks: list[Json]) -> list[Json]:
    return [block for block in blocks if block["type"] != "thinking"]


def _prompt(body: Json, turns: int | None = None) -> list[Json]:
    said = [block for message in body["messages"][:turns] for block in _blocks(message["content"])]
    return [*body.get("tools", ()), *_blocks(body.get("system") or []), *said]


def _plain(part: Json) -> Json:
    """Moving a cache mark, or spelling out a null, does not change what the model reads."""
    return {
        name: value for name, value in part.items() if name != "cache_control" and value is not None
    }


def _digest(body: Json, turns: int, blocks: list[Json]) -> str:
    parts = [_plain(part) for part in _prompt(body, turns) + blocks]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def _tokens(parts: list[Json]) -> int:
    return sum(len(json.dumps(_plain(part), ensure_ascii=False)) // 4 for part in parts)


def _walk(node: Any) -> Iterator[Any]:
    yield node
    for child in (
        node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    ):
        yield from _walk(child)


def _is_object(node: Any) -> bool:
    kind = node.get("type") if isinstance(node, dict) else None
    return kind == "object" or (isinstance(kind, list) and "object" in kind)


def _error(code: int, message: str | None) -> Json:
    return {"type": "error", "error": {"type": ERRORS.get(code, "api_error"), "message": message}}


def _events(message: Json, error: str | None) -> Iterator[Json]:
    usage = message["usage"]
    opening: Json = message | {
        "content": [],
        "stop_reason": None,
        "usage": usage | {"output_tokens": 1},
    }
    yield {"type": "message_start", "message": opening}
    yield {"type": "ping"}
    for index, block in enumerate(message["content"]):
        if block["type"] == "tool_use":
            empty = block | {"input": {}}
            kind = "input_json"
            field = "partial_json"
            text = json.dumps(block["input"])
        else:
            kind = field = block["type"]
            empty = dict.fromkeys(block, "") | {"type": kind}
            text = block[kind]
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        delta = {"type": "content_block_delta", "index": index}
        yield delta | {"delta": {"type": f"{kind}_delta", field: text[: len(text) // 2]}}
        if message["stop_reason"] is None and block is message["content"][-1]:
            yield from [_error(529, error)] if error else []
            return
        yield delta | {"delta": {"type": f"{kind}_delta", field: text[len(text) // 2 :]}}
        if kind == "thinking":
            yield delta | {"delta": {"type": "signature_delta", "signature": block["signature"]}}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {
        "type": "message_delta",
        "delta": ending,
        "usage": {"output_tokens": usage["output_tokens"]},
    }
    yield {"type": "message_stop"}


class _Server(ThreadingHTTPServer):
    fake: FakeClaude
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        """Like llama-server, it has no route that describes a model."""
        self._send(404, "application/json", json.dumps(_error(404, "Not found")))

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.partition("?")[0] != "/v1/messages":
            return self._send(404, "application/json", json.dumps(_error(404, "Not found")))
        body = json.loads(raw)
        fake = self.server.fake
        fake.headers.append({name.lower(): value for name, value in self.headers.items()})
        key = self.headers["x-api-key"] or self.headers.get("Authorization", "").removeprefix(
            "Bearer "
        )
        reply = fake._answer(key, body)
        if reply.status != 200:
            text = json.dumps(_error(reply.status, reply.error))
            return self._send(reply.status, "application/json", text, reply.retry_after)
        message = fake._message(body, reply)
        if not body.get("stream"):
            return self._send(200, "application/json", json.dumps(message))
        events = (
            f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"
            for event in _events(message, reply.error)
        )
        return self._send(200, "text/event-stream", "".join(events))

    def _send(
        self, code: int, content_type: str, text: str, retry_after: float | None = None
    ) -> None:
        try:
            self.send_response(code)
            self.send_header("Content-Type", content_type)
            if retry_after is not None:
                self.send_header("Retry-After", f"{retry_after:g}")
            self.end_headers()
            self.wfile.write(text.encode())
        except ConnectionError:
            pass  # a cancelled run hangs up on a held reply

    def log_message(self, format: str, *args: Any) -> None:
        pass
