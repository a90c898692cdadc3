import asyncio
import json
import logging
import socket
from contextlib import asynccontextmanager

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from agents.fleet import registry
from agents.fleet.action import Role
from agents.fleet.actions import access, runs, storage
from agents.market import actions as market
from brain.serialize import to_json
from console.http import events, limits, server
from console.http.app import create_app
from console.logs import JsonLines
from tests.harness import until

BODIES = {
    "search": {"min_beds": 1},
    "shortlist": {"address": "1 Elm St", "ask": "300k"},
    "reply": {"text": "Hello."},
}
SIGNALS = "/agents/advisor/a/signals"
JSON = {"Content-Type": "application/json"}


class Api:
    def __init__(self, world, client, stop):
        self.world = world
        self.client = client
        self.stop = stop

    async def be(self, role, agent=None):
        self.credential = await access.new_token(self.world.caller, role, agent)
        token = self.credential.token
        self.client.headers["Authorization"] = f"Bearer {token}"

    async def ask(self, method, path, status, **options):
        reply = await self.client.request(method, path, **options)
        assert reply.status_code == status, reply.text
        if status >= 400:
            assert list(reply.json()) == ["error"] and reply.json()["error"].endswith(".")
            return reply.json()["error"]
        return reply.json()

    @asynccontextmanager
    async def stream(self, query="", **headers):
        async def messages():
            message = {}
            async for line in reply.aiter_lines():
                if line:
                    name, _, message[name] = line.partition(": ")
                elif "data" in message:
                    yield message | {"data": json.loads(message["data"])}
                    message = {}

        async with self.client.stream(
            "GET", f"/agents/advisor/a?live=sse{query}", headers=headers
        ) as reply:
            assert reply.status_code == 200 and reply.headers["content-type"].startswith(
                "text/event-stream"
            )
            yield messages()

    async def raw(self, head, body=b""):
        """The reply to a request that is never finished."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.client.base_url.port)
        writer.write(f"POST {SIGNALS} HTTP/1.1\r\nHost: x\r\n{head}\r\n\r\n".encode() + body)
        reply = await reader.readuntil(b"}")
        writer.close()
        return reply.decode()


@pytest.fixture
async def api(world):
    stop = asyncio.Event()
    with socket.create_server(("127.0.0.1", 0)) as bound:
        url = f"http://127.0.0.1:{bound.getsockname()[1]}"
        options = {"trust_env": False, "verify": False, "timeout": 30}
        async with (
            server.listen(world.fleet, bound, stop),
            httpx.AsyncClient(base_url=url, **options) as client,
        ):
            yield Api(world, client, stop)


@pytest.fixture
async def household(world):
    await world.market(sold=0, for_sale=8)
    await world.advisor()


async def test_each_route_admits_only_its_roles(api, world, household):
    await world.advisor("b")
    paths = create_app(world.fleet).openapi()["paths"]
    routes = [(method.upper(), path) for path, methods in paths.items() for method in methods]

    async def admitted(name):
        found = set()
        for method, path in routes:
            url = path.format(kind="advisor", name="m" if "/market/" in path else name, beat="tend")
            body = BODIES.get(path.rpartition("/")[2], []) if method == "POST" else None
            reply = await api.client.request(method, url, json=body, params={"listing": "h1"})
            assert reply.status_code in (200, 202, 401, 403), reply.text
            found |= {path} if reply.is_success else set()
        return found

    assert await admitted("a") == {"/healthz"}
    await api.be(Role.BUYER, "a")
    theirs = "board signals home shortlist shortlist.csv compare criteria search news"
    own = {f"/agents/advisor/{{name}}/{last}" for last in theirs.split()}
    own |= {f"/agents/{{kind}}/{{name}}/{last}" for last in ("board", "homes", "homes.csv")}
    assert await admitted("a") == {"/healthz", "/me", *own}
    assert await admitted("b") == await admitted("nobody") == {"/healthz", "/me"}
    await api.be(Role.VIEWER)
    assert await admitted("a") == {path for method, path in routes if method == "GET"}
    await api.be(Role.OPERATOR)
    assert await admitted("a") == paths.keys()
    await access.revoke(world.caller, "token", api.credential.id)
    assert await admitted("a") == {"/healthz"}


async def test_a_front_end_reads_the_board_and_a_repeated_signal_counts_once(api, world):
    await world.market()
    await world.advisor()
    await api.be(Role.BUYER, "a")
    agent = (await api.ask("GET", "/me", 200))["agent"]
    card = (await api.ask("GET", f"/agents/{agent}/board", 200))["cards"][0]
    save = {"type": "save", "listing": card["listing"], "id": "tap-1"}
    replies = await asyncio.gather(*(api.ask("POST", SIGNALS, 202, json=save) for _ in range(3)))
    assert {"accepted": 1} in replies
    assert await api.ask("POST", SIGNALS, 202, json=[save, {"type": "say", "text": "Goats!"}]) == {
        "accepted": 1
    }
    assert len(await world.sql("a", "SELECT id FROM events WHERE type = 'save'")) == 1
    await world.beat("m", "drain")
    board = await api.ask("GET", f"/agents/{agent}/board", 200)
    assert (
        board == await world.board()
        and board["briefings"]
        and board["messages"][-1]["text"] == "Goats!"
    )
    assert (await runs.audit(world.caller))[1].who == "http:a"
    await api.be(Role.VIEWER)
    assert await api.ask("GET", "/agents/market/m/board", 200) == to_json(
        await market.market_board(world.caller, "m")
    )
    asking = {"Origin": "https://front.example", "Access-Control-Request-Method": "POST"}
    reply = await api.client.options(
        SIGNALS, headers=asking | {"Access-Control-Request-Headers": "authorization"}
    )
    assert reply.headers["access-control-allow-origin"] == "*" and reply.is_success


async def test_bad_requests_get_a_sentence_and_change_nothing(api, world, household):
    await api.be(Role.OPERATOR)
    say = {"type": "say", "text": "hello"}
    for options, status, said in [
        ({"json": [say, {"type": "up", "listing": "nowhere"}]}, 422, "body[1]"),
        ({"json": [say, {"type": "shout"}]}, 422, "body[1].type"),
        ({"json": say | {"txet": "x"}}, 422, "body.txet"),
        ({"json": say | {"text": "x" * 4001}}, 422, "4000"),
        ({"json": say | {"at": "soon"}}, 422, "not a time"),
        ({"json": [say] * 1001}, 422, "1000"),
        ({"content": rb'{"type": "say", "text": "\ud800"}', "headers": JSON}, 422, "body.text"),
        ({"content": b"{", "headers": JSON}, 400, "not JSON"),
        ({"content": b'"\xff"', "headers": JSON}, 400, "not JSON"),
        ({"data": say}, 400, "Content-Type"),
        ({}, 422, "body"),
    ]:
        assert said in await api.ask("POST", SIGNALS, status, **options)
    assert not await world.sql("a", "SELECT id FROM events WHERE type = 'say'")
    assert "no agent" in await api.ask("GET", "/agents/advisor/nobody?live=sse", 404)
    assert "query.offset" in await api.ask("GET", f"/agents/advisor/a?offset={2**63}", 422)
    assert "no beat" in await api.ask("POST", "/agents/advisor/a/beats/nap", 422)
    assert "/docs" in await api.ask("GET", "/nothing", 404)
    assert "/docs" in await api.ask("GET", SIGNALS, 405)


async def test_a_body_past_the_limits_is_refused_before_it_has_all_come(
    api, world, household, monkeypatch
):
    await api.be(Role.OPERATOR)
    for depth in (b"[" * 200_000, b'{"a":' * 17 + b"1" + b"}" * 17):
        assert "nest" in await api.ask("POST", SIGNALS, 413, content=depth, headers=JSON)
    await api.ask("POST", SIGNALS, 400, content=b'"' + b'\\"' * 100_000, headers=JSON)
    world.configure("[http]\nmax_body_kb = 1")
    for reply in (
        await api.raw("Content-Length: 10000000000"),
        await api.raw("Transfer-Encoding: chunked", (b"201\r\n" + b" " * 0x201 + b"\r\n") * 2),
    ):
        assert reply.startswith("HTTP/1.1 413") and "1 KB at most" in reply
    fits = json.dumps({"type": "say", "text": '"[' * 100}).ljust(1024)
    assert await api.ask("POST", SIGNALS, 202, content=fits, headers=JSON) == {"accepted": 1}
    monkeypatch.setattr(limits, "BODY_SECONDS", 0.01)
    assert (await api.raw("Content-Length: 10", b"[")).startswith("HTTP/1.1 408")


async def test_events_come_by_the_page_or_live_and_resume_where_they_left_off(
    api, world, household
):
    await api.be(Role.VIEWER)
    for number in range(3):
        await world.send("a", "say", text=f"line {number}\n\ndata: no")
    stored = (await api.ask("GET", "/agents/advisor/a", 200))["events"]
    first, second, third = stored[-3:]
    page = await api.ask("GET", f"/agents/advisor/a?offset={first['event']}&limit=1", 200)
    assert page == {"events": [second], "next_offset": second["event"]}
    async with api.stream(f"&offset={first['event']}&limit=1") as live:
        assert [(await anext(live))["data"] for _ in range(2)] == [second, third]
        await world.send("a", "say", text="fresh")
        last = await anext(live)
        assert last["data"]["text"] == "fresh"
    await world.send("a", "say", text="missed")
    async with api.stream("&offset=0", **{"Last-Event-ID": last["id"]}) as live:
        assert (await anext(live))["data"]["text"] == "missed"
        await access.revoke(world.caller, "token", api.credential.id)
        await world.send("a", "say", text="too late")
        assert [message async for message in live] == [
            {"event": "end", "data": {"error": "This token was revoked."}}
        ]


async def test_streams_are_capped_and_end_with_their_client_their_agent_or_the_daemon(
    api, world, household, monkeypatch
):
    await api.be(Role.VIEWER)
    monkeypatch.setattr(events, "MAX_STREAMS", 1)

    async def none_open():
        return "homezero_http_streams 0.0" in (await api.client.get("/metrics")).text

    async with api.stream():
        await api.ask("GET", "/agents/advisor/a?live=sse", 429)
    await until(none_open)
    async with api.stream("&offset=999") as live:
        await storage.remove(world.caller, "a")
        assert [message["event"] async for message in live] == ["end"]
    await world.advisor()
    async with api.stream("&offset=999") as live:
        api.stop.set()
        assert [message async for message in live] == []


async def test_an_operator_steers_and_is_audited(api, world, household):
    await api.be(Role.OPERATOR)
    queued = await api.ask("POST", "/agents/advisor/a/beats/scout", 202)
    assert (queued["outcome"], queued["by"]) == ("queued", "http:operator")
    scraped = text_string_to_metric_families((await api.client.get("/metrics")).text)
    samples = {(s.name, *s.labels.values()): s.value for family in scraped for s in family.samples}
    assert samples["homezero_agent_pages", "market/m"] == (await world.status("m")).pages > 0
    assert samples["homezero_runs_queued",] == 1
    assert samples["homezero_http_requests_total", "/agents/{kind}/{name}/beats/{beat}", "202"] == 1
    assert (await api.ask("POST", "/agents/advisor/a/wipe", 200))["summary"]
    outcomes = {
        run["run"]: run["outcome"] for run in await api.ask("GET", "/agents/advisor/a/runs", 200)
    }
    assert outcomes[queued["run"]] == "stopped"
    dream = await api.ask("POST", "/agents/advisor/a/beats/dream?wait=true", 200)
    assert (
        dream["outcome"] == "ok"
        and "[dream]" in (await api.ask("GET", "/agents/advisor/a/status", 200))["tally"]
    )
    await api.ask("POST", "/agents/market/m/reboot", 200)
    done = [
        (row.action, row.agent)
        for row in await runs.audit(world.caller)
        if row.who == "http:operator"
    ]
    assert done[::-1] == [
        *((name, "advisor/a") for name in ("start_beat", "wipe", "start_beat")),
        ("reboot", "market/m"),
    ]


async def test_a_failure_is_logged_and_tells_a_buyer_nothing_of_the_server(
    api, world, household, caplog, monkeypatch
):
    caplog.set_level(logging.INFO, "homezero")
    caplog.handler.setFormatter(JsonLines())
    agent = await registry.find(world.fleet, "a")
    await world.fleet.release(agent)
    (world.fleet.root / agent.brain).unlink()
    await api.be(Role.BUYER, "a")
    assert agent.brain not in await api.ask(
        "POST", SIGNALS, 503, json={"type": "say", "text": "our secret"}
    )
    await api.be(Role.OPERATOR)
    assert agent.brain in await api.ask("GET", "/agents/advisor/a/board", 503)
    monkeypatch.setattr(runs, "status", lambda caller: int("our secret"))
    assert "internal error" in await api.ask("GET", "/agents?note=our+secret", 500)
    await until(lambda: '"status": 500' in caplog.text)
    assert (
        agent.brain in caplog.text and "ValueError" in caplog.text and "secret" not in caplog.text
    )


async def test_the_openapi_page_types_every_body(api):
    assert "/openapi.json" in (await api.client.get("/docs")).text
    schema = await api.ask("GET", "/openapi.json", 200)
    assert "Signal" in json.dumps(
        schema["paths"]["/agents/advisor/{name}/signals"]["post"]["requestBody"]
    )
    for path, methods in schema["paths"].items():
        for operation in methods.values():
            assert ("security" in operation) == (path != "/healthz")
            for status, reply in operation["responses"].items():
                assert all(body["schema"] for body in reply["content"].values()), (path, status)
