"""Brains, fleet and board on a real sqld, and through a proxy that breaks the line."""

import asyncio
import json
import stat
import threading
from http.server import HTTPServer

import libsql_client
import pytest

from agents.errors import BadInput
from agents.fleet import fleet as fleets
from agents.fleet import registry, spend
from agents.fleet.actions import adding, lifecycle, mind, runs, storage, wiki
from agents.market import actions as market
from brain import events, sessions
from brain.db import connect
from brain.db.protocol import DatabaseError
from brain.db.remote import RemoteDatabase
from brain.events import Event
from tests.connectors.test_turso import TOKEN, Platform
from tests.fakes import exports
from tests.fakes.proxy import Proxy
from tests.harness import until

WHOLE = ["half 0", "half 1"]
SPEC_TABLES = {
    "files": "path, content, updated_at",
    "yearnings": "key, prompt, confidence, weight, status, source, last_touched",
    "skill_metrics": 'skill, metric_key, value, n, "window", updated_at',
    "skill_params": "skill, param_key, value, updated_at",
    "sessions": "turn_id, started_at, role, content",
}


def on_sqld(sqld):
    return f"""[storage]
        fleet = "{sqld.new()}"
        board = "{sqld.new()}"
        provision = "sqld"
        sqld_admin = "{sqld.admin_url}"
        sqld_template = "{sqld.url_template}"
        """


async def live(world, **advisor):
    await world.market(sold=40, for_sale=12)
    await world.beat("m", "dream")
    await world.advisor(brief="Room for goats.", **advisor)
    for number, card in enumerate((await world.board())["cards"]):
        await world.send("a", "up" if number % 2 else "down", card["listing"])
    await world.send("a", "say", text="We need a barn.")
    assert {run.outcome for run in await runs.tick(world.caller)} == {"ok"}
    before = await world.files("a")
    await world.beat("a", "dream")
    assert await world.files("a") != before
    await mind.undo(world.caller, "a")
    assert await world.files("a") == before
    await world.beat("a", "dream")
    assert await wiki.search(world.caller, "a", "barns")
    assert await world.lint_errors("m") == await world.lint_errors("a") == []
    return await world.files("m"), await world.files("a"), (await world.board())["read"]


async def test_a_whole_life_on_sqld_is_the_same_by_every_driver_and_an_outside_program_reads_it(
    home, sqld
):
    remote = await home("remote", on_sqld(sqld))
    # The other life has its fleet, board and market in files, and its advisor behind a WebSocket.
    assert await live(remote) == await live(await home(), brain=sqld.new().replace("http", "ws"))
    assert list(remote.fleet.root.rglob("*.db")) == []
    # The proxy only names the namespace, which libsql-client cannot do on localhost.
    with Proxy((await remote.status("a")).brain.replace("http", "ws")) as proxy:
        async with libsql_client.create_client(proxy.url) as client:
            for table, columns in SPEC_TABLES.items():
                sql = f"SELECT {columns} FROM {table}"
                found = [row.astuple() for row in (await client.execute(sql)).rows]
                assert found == [tuple(row.values()) for row in await remote.sql("a", sql)] != []


async def test_a_namespace_is_made_at_birth_and_deleted_on_removal(home, sqld):
    toys = await home(config=on_sqld(sqld))
    agent = await toys.add("t")
    assert agent.brain == sqld.url_template.format(name=f"hz-{agent.id}")
    await storage.remove(toys.caller, "t")
    db = connect(agent.brain)
    with pytest.raises(DatabaseError, match="exist"):
        await db.query("SELECT 1")
    await db.close()


async def test_a_server_without_fts5_is_refused_in_words_and_left_empty(home, sqld, monkeypatch):
    toys = await home()
    address = sqld.new()
    batch = RemoteDatabase.batch

    async def without_fts5(self, statements, **options):
        lacking = [(sql.replace("USING fts5", "USING fts5_"), args) for sql, args in statements]
        return await batch(self, lacking, **options)

    with monkeypatch.context() as patch, pytest.raises(BadInput, match="has no FTS5"):
        patch.setattr(RemoteDatabase, "batch", without_fts5)
        await adding.add(toys.caller, "toy/t", {}, brain=address)
    assert await registry.everyone(toys.caller.fleet) == []
    await adding.add(toys.caller, "toy/t", {}, brain=address)


@pytest.fixture
def turso(sqld, monkeypatch):
    """The fake Platform API. Each database that it names is a namespace of the real sqld."""
    with HTTPServer(("127.0.0.1", 0), Platform) as server:
        server.databases = {}
        server.hosts = {}
        server.tokens = set()
        server.config = f"""[storage]
            provision = "turso"
            turso_org = "acme"
            turso_api = "http://127.0.0.1:{server.server_port}"
            """

        def dial(address, *, token=None, **options):
            server.tokens.add((address, token))
            if address.startswith("libsql://"):
                address = server.hosts.get(address) or server.hosts.setdefault(address, sqld.new())
            return connect(address, **options)

        monkeypatch.setattr(fleets, "connect", dial)
        monkeypatch.setenv("TURSO_API_TOKEN", TOKEN)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


async def test_on_turso_each_agent_has_its_own_token_which_goes_nowhere_else(home, turso, sqld):
    toys = await home(config=turso.config)
    agent = await toys.add("t")
    moved = await toys.add("u")
    assert stat.S_IMODE(toys.fleet.token_file(agent).stat().st_mode) == 0o600
    await storage.move(toys.caller, "u", sqld.new())
    await toys.beat("u", "dream")
    assert {pair for pair in turso.tokens if pair[1]} == {
        (a.brain, f"jwt-for-hz-{a.id}") for a in (agent, moved)
    }
    await storage.remove(toys.caller, "t")
    assert (
        list(turso.databases) == [f"hz-{moved.id}"]
        and list((toys.fleet.root / "tokens").iterdir()) == []
    )


async def test_a_birth_that_cannot_use_its_new_database_leaves_none_behind(
    home, turso, monkeypatch
):
    toys = await home(config=turso.config)
    with Proxy("http://127.0.0.1") as proxy, monkeypatch.context() as patch:
        proxy.answer(401, times=None)
        patch.setattr(fleets, "connect", lambda *_, **__: connect(proxy.url))
        with pytest.raises(DatabaseError, match="token"):
            await toys.add("t")
    assert turso.databases == {} and await runs.status(toys.caller) == []
    monkeypatch.delenv("TURSO_API_TOKEN")
    with pytest.raises(BadInput, match="TURSO_API_TOKEN"):
        await toys.add("t")


def each_write_once():
    seen = set()

    def when(body):
        request = json.loads(body)["requests"][0]
        steps = request["batch"]["steps"] if "batch" in request else [request]
        sql = tuple(step["stmt"]["sql"] for step in steps)
        return not sql[0].startswith("SELECT") and sql not in seen and not seen.add(sql)

    return when


@pytest.mark.parametrize("fault", ["dropped after the write", "503 in its place"])
async def test_every_write_to_fleet_and_brain_survives_a_lost_reply_and_lands_once(
    home, sqld, fault
):
    with Proxy(sqld.new()) as fleet, Proxy(sqld.new()) as brain:
        for proxy in (fleet, brain):
            if fault.startswith("dropped"):
                proxy.drop(times=None, when=each_write_once())
            else:
                proxy.answer(503, times=None, when=each_write_once())
        toys = await home(config=f'storage.fleet = "{fleet.url}"')
        await toys.add("t", brain=brain.url)
        toys.later(days=1)
        await runs.tick(toys.caller)
        await lifecycle.reboot(toys.caller, "t")
        assert [(run.beat, run.outcome) for run in await toys.runs("1")] == [
            (beat, "ok") for beat in ("birth", "chore", "dream", "wake")
        ]
        assert [await toys.halves("t", beat) for beat in ("birth", "chore", "dream")] == [WHOLE] * 3


async def test_spending_audit_rows_and_transcripts_land_once_though_each_reply_is_lost(home, sqld):
    with Proxy(sqld.new()) as fleet_line, Proxy(sqld.new()) as brain_line:
        toys = await home(config=f'storage.fleet = "{fleet_line.url}"')
        fleet = toys.fleet
        agent = await toys.add("t", brain=brain_line.url)
        for line in (fleet_line, brain_line):
            line.drop(times=None, when=each_write_once())
        await spend.reserve(fleet, "t", "today", 100, background=False)
        await spend.settle(fleet, "t", "today", -30, None, background=False)
        assert [day.tokens for day in await spend.by_day(fleet)] == [70]
        await lifecycle.pause(toys.caller, "t")
        assert [row.action for row in await runs.audit(toys.caller)] == ["pause", "add"]
        async with fleet.brain(agent) as brain:
            await sessions.record(brain, await brain.token(), "run", fleet.now(), ("user", "Hi"))
            assert [turn.content for turn in await sessions.transcript(brain)] == ["Hi"]
            assert (
                await events.append(brain, [Event("key", fleet.now(), "say", "buyer", "Hi")]) == 1
            )


@pytest.mark.parametrize(
    ("status", "words"), [(401, "refused the token"), (503, "503. Try again later")]
)
async def test_a_server_that_refuses_gives_a_clear_error_and_a_daemon_outlives_it(
    home, sqld, monkeypatch, caplog, status, words
):
    monkeypatch.setenv("LIBSQL_AUTH_TOKEN", "secret")
    with Proxy(sqld.new()) as fleet, Proxy(sqld.new()) as brain:
        toys = await home(config=f'storage.fleet = "{fleet.url}"')
        await toys.add("t", brain=brain.url)
        async with toys.daemon():
            gate = toys.hold("t", "dream")
            run = await runs.start_beat(toys.caller, "t", "dream")
            await toys.held("t", "dream")
            fleet.answer(status, times=None)
            with pytest.raises(DatabaseError, match=words):
                await runs.status(toys.caller)
            gate.set()
            await until(lambda: "the fleet's database failed" in caplog.text)
            fleet.heal()
            assert [run.outcome for run in await runs.wait(toys.caller, [run])] == ["ok"]
            assert await toys.halves("t", "dream") == WHOLE
            brain.answer(status, "secret" * (status == 401), times=None)
            await runs.wait(toys.caller, [await runs.start_beat(toys.caller, "t", "chore")])
            (problem,) = (await toys.status("t")).problems
            assert words in problem and "secret" not in problem


async def test_a_daemon_stops_though_the_fleets_server_hangs(home, sqld, monkeypatch):
    monkeypatch.setattr("agents.fleet.worker.PARTING_SECONDS", 0.05)
    with Proxy(sqld.new()) as proxy:
        toys = await home(config=f'storage.fleet = "{proxy.url}"\nworker.drain_seconds = 0')
        async with asyncio.timeout(20), toys.daemon():
            proxy.delay(threading.Event(), times=None)
            asked = proxy.count
            await until(lambda: proxy.count > asked)


async def test_a_dreams_round_trips_do_not_grow_with_its_pages(toys, sqld):
    trips = []
    for name, sales in (("small", 50), ("large", 300)):
        with Proxy(sqld.new()) as proxy:
            await market.add_market(toys.caller, name, brain=proxy.url)
            await toys.load(exports.sold(sales), name)
            before = proxy.count
            assert "wove" in (await toys.beat(name, "dream")).summary
            trips.append(proxy.count - before)
    assert trips[1] <= trips[0] * 1.25, trips
