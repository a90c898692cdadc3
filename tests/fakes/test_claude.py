"""The fake is only worth having if the real SDK accepts its replies and trips over its refusals."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import anthropic
import pytest

from tests.fakes.claude import (
    FakeClaude,
    call,
    calls,
    cut_short,
    error_midstream,
    held,
    results,
    say,
    status,
    stop,
    thinking,
)

HELLO = {"role": "user", "content": "Hello"}
MARK = {"cache_control": {"type": "ephemeral"}}
CLOSED = {"type": "object", "properties": {}, "additionalProperties": False}
TOOL = {"name": "read", "strict": True, "input_schema": CLOSED}


@pytest.fixture
def claude():
    with FakeClaude() as fake:
        yield fake


@pytest.fixture
def client(claude):
    with anthropic.Anthropic(base_url=claude.url, api_key=claude.key, max_retries=0) as client:
        yield client


def ask(client, messages=(HELLO,), **options):
    with client.messages.stream(
        model="claude-sonnet-5-5", max_tokens=99, messages=list(messages), **options
    ) as stream:
        return stream.get_final_message()


def user(*blocks):
    return {"role": "user", "content": list(blocks)}


def assistant(*blocks):
    return {"role": "assistant", "content": list(blocks)}


def text(words):
    return {"type": "text", "text": words}


def use(tool_id):
    return {"type": "tool_use", "id": tool_id, "name": "read", "input": {}}


def result(tool_id, content="ok"):
    return {"type": "tool_result", "tool_use_id": tool_id, "content": content}


def stored(message):
    return [block.to_dict(mode="json") for block in message.content]


def test_a_tool_loop_with_thinking_runs_to_its_end(claude, client):
    claude.script(
        thinking(calls(("read", {"path": "é.md"}), ("grep", {"name": "goats"}))), say("Both read.")
    )
    first = ask(client, tools=[TOOL])
    assert first.stop_reason == "tool_use"
    assert [block.input for block in first.content[1:]] == [{"path": "é.md"}, {"name": "goats"}]

    answers = [result(block.id) for block in first.content[1:]]
    second = ask(
        client,
        [user(text("Hello") | MARK), assistant(*stored(first)), user(*answers)],
        tools=[TOOL],
    )
    assert (second.stop_reason, second.content[0].text) == ("end_turn", "Both read.")
    assert results(claude.requests[1]) == answers
    assert claude.refused == []


def test_respond_answers_once_the_script_is_spent(claude, client):
    claude.script(call("read", name="x"))
    claude.respond = lambda body: say(body["messages"][0]["content"].upper())
    assert ask(client).content[0].input == {"name": "x"}
    assert (
        client.messages.create(model="m", max_tokens=9, messages=[HELLO]).content[0].text == "HELLO"
    )


def test_a_broken_respond_fails_the_test():
    with pytest.raises(KeyError), FakeClaude() as fake:
        fake.respond = lambda body: body["absent"]
        with pytest.raises(anthropic.InternalServerError):
            ask(anthropic.Anthropic(base_url=fake.url, api_key=fake.key, max_retries=0))


REFUSALS = [
    ("no tool_result", {"messages": [HELLO, assistant(use("a"), use("b")), user(result("a"))]}),
    ("no tool_use", {"messages": [HELLO, assistant(text("Hi")), user(result("a"))]}),
    ("come first", {"messages": [HELLO, assistant(use("a")), user(text("Note"), result("a"))]}),
    ("empty content", {"messages": [HELLO, assistant(), HELLO]}),
    ("empty content", {"messages": [{"role": "user", "content": ""}]}),
    ("blank", {"messages": [user(text(" \n"))]}),
    ("blank", {"messages": [HELLO, assistant(use("a")), user(result("a", [text("")]))]}),
    ("unique", {"messages": [HELLO, *[assistant(use("a")), user(result("a"))] * 2]}),
    ("should match", {"messages": [HELLO, assistant(use("a.1")), user(result("a.1"))]}),
    ("end with a user", {"messages": [HELLO, assistant(text("Hi"))]}),
    ("too long", {"messages": [user(text("word " * 170_000))]}),
    ("tool_choice", {"tools": [TOOL], "tool_choice": {"type": "tool", "name": "read"}}),
    ("tool_choice", {"tools": [TOOL], "tool_choice": {"type": "any"}}),
    *((name, {"extra_body": {name: 1}}) for name in ("temperature", "top_p", "top_k")),
    ("cache_control", {"tools": [TOOL | MARK], "system": [text("Be brief") | MARK] * 3, **MARK}),
    ("additionalProperties", {"tools": [TOOL | {"input_schema": {"type": "object"}}]}),
    (
        "additionalProperties",
        {"tools": [TOOL | {"input_schema": CLOSED | {"properties": {"a": {"type": "object"}}}}]},
    ),
]


@pytest.mark.parametrize(("reason", "options"), REFUSALS, ids=[reason for reason, _ in REFUSALS])
def test_what_the_api_refuses_is_a_400_and_spends_no_reply(claude, client, reason, options):
    claude.script(say("Kept"))
    with pytest.raises(anthropic.BadRequestError, match=reason):
        ask(client, **options)
    assert len(claude.refused) == 1
    assert ask(client).content[0].text == "Kept"


def test_a_lone_surrogate_is_refused(claude, client):
    # Sent as escaped JSON, because the SDK's own encoder gives up on it before any request is made.
    body = {"model": "m", "max_tokens": 9, "messages": [user(text("half \ud83d"))]}
    with pytest.raises(anthropic.BadRequestError, match="surrogate"):
        client.post("/v1/messages", cast_to=object, content=json.dumps(body).encode())
    assert ask(client, [user(text("whole 🐐"))]).stop_reason == "end_turn"


@pytest.mark.parametrize(
    "change", ["edited", "reordered", "dropped", "system", "tools", "messages"]
)
def test_thinking_must_come_back_as_it_was_sent(claude, client, change):
    claude.script(thinking(call("read")))
    options = {"system": "Be brief", "tools": [TOOL]}
    thought, used = stored(ask(client, **options))
    turn = {
        "edited": [thought | {"thinking": "Other"}, used],
        "reordered": [used, thought],
        "dropped": [used],
    }
    options |= {"system": {"system": "Be long"}, "tools": {"tools": [TOOL | {"name": "grep"}]}}.get(
        change, {}
    )
    opening = user(text("Goodbye")) if change == "messages" else HELLO
    with pytest.raises(anthropic.BadRequestError, match="thinking"):
        ask(
            client,
            [opening, assistant(*turn.get(change, [thought, used])), user(result(used["id"]))],
            **options,
        )


def test_a_paused_turn_may_be_resent(claude, client):
    claude.script(stop("pause_turn"))
    paused = ask(client)
    assert paused.stop_reason == "pause_turn"
    assert ask(client, [HELLO, assistant(*stored(paused))]).stop_reason == "end_turn"


def test_a_wrong_key_is_a_401(claude, client):
    with pytest.raises(anthropic.AuthenticationError):
        ask(client.with_options(api_key="another"))
    assert claude.refused == ["invalid API key"]


@pytest.mark.parametrize("code", [401, 429, 500, 529])
def test_scripted_statuses_reach_the_caller(claude, client, code):
    claude.script(status(code, retry_after=7))
    with pytest.raises(anthropic.APIStatusError) as caught:
        ask(client)
    assert (caught.value.status_code, caught.value.response.headers["retry-after"]) == (code, "7")


def test_broken_streams(claude, client):
    claude.script(error_midstream(), cut_short(call("write", path="a.md", content="long " * 20)))
    with pytest.raises(anthropic.APIStatusError, match="overloaded_error"):
        ask(client)
    cut = ask(client)
    assert (cut.stop_reason, cut.content[0].input) == (None, {"path": "a.md"})


def test_usage_follows_size_and_the_cache(claude, client):
    claude.script(say("y" * 400))
    first, second = (ask(client, system=[text("x" * 4000) | MARK]).usage for _ in range(2))
    assert first.output_tokens == pytest.approx(100, abs=10)
    assert (
        first.cache_creation_input_tokens
        == second.cache_read_input_tokens
        == pytest.approx(1000, abs=10)
    )
    assert first.cache_read_input_tokens == second.cache_creation_input_tokens == 0
    assert 0 < first.input_tokens == second.input_tokens < 20


@pytest.mark.parametrize("release", ["gate", "shutdown"])
def test_a_held_reply_waits_for_its_gate_or_for_shutdown(release):
    gate = threading.Event()
    arrived = threading.Event()
    with ThreadPoolExecutor() as pool:
        with FakeClaude() as fake:
            client = anthropic.Anthropic(base_url=fake.url, api_key=fake.key, max_retries=0)
            fake.respond = lambda body: arrived.set() or held(say("Late"), gate)
            waiting = pool.submit(ask, client)
            assert arrived.wait(10)
            fake.script(say("Prompt"))
            assert ask(client).content[0].text == "Prompt"
            assert not waiting.done()
            if release == "gate":
                gate.set()
                waiting.result(10)
        assert waiting.result(10).content[0].text == "Late"
