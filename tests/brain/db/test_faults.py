"""What the remote drivers do when the server, the network or the token is at fault."""

import asyncio
import socket
import sys
import threading
import traceback

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from brain.db import connect, receipts, remote
from brain.db.http import HttpDatabase, Server
from brain.db.migrate import migrate
from brain.db.protocol import DatabaseError, NotSent, Unreachable
from brain.db.ws import WebSocketDatabase
from tests.fakes.proxy import Proxy
from tests.fakes.sqld import sqld_server
from tests.harness import until

TOKEN = "secret-token"
WRITE = "INSERT INTO t VALUES (1)"
READ = "SELECT count(*) AS n FROM t"


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(remote, "RETRY_PAUSES", (0, 0, 0))


@pytest.fixture(params=["http", "ws"])
def scheme(request):
    if request.param == "ws":
        pytest.importorskip("libsql_client")
    return request.param


@pytest.fixture
async def direct(sqld):
    db = connect(sqld.new())
    await db.write("CREATE TABLE t (v)")
    yield db
    await db.close()


@pytest.fixture
def proxy(direct):
    with Proxy(direct.address) as proxy:
        yield proxy


@pytest.fixture
async def db(proxy):
    db = HttpDatabase(proxy.url, TOKEN)
    yield db
    await db.close()


@pytest.fixture
async def ws(proxy):
    pytest.importorskip("libsql_client")
    db = WebSocketDatabase(proxy.url.replace("http", "ws"))
    yield db
    await db.close()


def shown(caught):
    return "".join(traceback.format_exception(caught.value))


async def test_a_batch_is_one_round_trip(db, proxy):
    await db.batch([(WRITE, ())] * 500)
    assert (await db.query(READ), proxy.count) == ([{"n": 500}], 2)


async def test_reads_are_retried_but_not_for_ever(db, proxy):
    proxy.drop()
    proxy.answer(503, times=2)
    assert (await db.query(READ), proxy.count) == ([{"n": 0}], 4)
    proxy.answer(500, times=None)
    with pytest.raises(Unreachable, match="500"):
        await db.query(READ)
    assert proxy.count == 8


@pytest.mark.parametrize("fault", ["drop", 502, 200])
@pytest.mark.parametrize("batched", [False, True])
async def test_a_write_whose_reply_is_lost_is_never_sent_again(db, proxy, fault, batched):
    if fault == "drop":
        proxy.drop(when=lambda body: "INSERT" in body)
    else:
        proxy.answer(
            fault, "<html>A gateway's page</html>", forward=True, when=lambda body: "INSERT" in body
        )
    assert await db.query(READ) == [{"n": 0}]
    with pytest.raises(Unreachable):
        await (db.batch([(WRITE, ())]) if batched else db.write(f"WITH x AS (SELECT 1) {WRITE}"))
    assert (await db.query(READ), proxy.count) == ([{"n": 1}], 3)


async def test_writes_take_turns_and_reads_do_not_wait_for_them(db, proxy):
    gate = threading.Event()
    proxy.delay(gate)
    writes = asyncio.gather(db.write(WRITE), db.batch([(WRITE, ())]), db.write(WRITE))
    await until(lambda: proxy.count)
    assert (await db.query(READ), proxy.count) == ([{"n": 0}], 2)
    gate.set()
    await writes
    assert await db.query(READ) == [{"n": 3}]


async def test_a_write_does_not_wait_for_ever_behind_one_that_hangs(db, proxy, monkeypatch):
    monkeypatch.setattr(remote, "PATIENCE_SECONDS", 0.01)
    gate = threading.Event()
    proxy.delay(gate)
    first = asyncio.create_task(db.write(WRITE))
    await until(lambda: proxy.count)
    with pytest.raises(NotSent, match="earlier writes"):
        await db.write(WRITE)
    gate.set()
    await first
    assert await db.query(READ) == [{"n": 1}]


async def test_a_silent_server_times_out(proxy):
    proxy.delay(threading.Event())
    db = HttpDatabase(proxy.url, timeout=0.1)
    with pytest.raises(Unreachable, match="no reply"):
        await db.write(WRITE)
    await db.close()


@pytest.mark.parametrize(
    ("status", "words"), [(401, "LIBSQL_AUTH_TOKEN"), (403, "LIBSQL_AUTH_TOKEN"), (400, "400")]
)
async def test_a_refusal_is_final_and_hides_the_token(db, proxy, status, words):
    proxy.answer(status, f"bad header: Bearer {TOKEN}")
    with pytest.raises(DatabaseError, match=words) as caught:
        await db.query(READ)
    assert (type(caught.value), proxy.count) == (DatabaseError, 1)
    assert TOKEN not in shown(caught)


async def test_a_write_is_retried_while_nothing_was_sent(scheme, monkeypatch):
    attempts = []
    unreached = Server.unreached
    monkeypatch.setattr(Server, "unreached", lambda *args: attempts.append(1) or unreached(*args))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        db = connect(f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}?authToken={TOKEN}")
        with pytest.raises(Unreachable, match="could not connect") as caught:
            await db.batch([(WRITE, ())])
        await db.close()
    assert len(attempts) == 4
    assert TOKEN not in shown(caught)


async def test_a_missing_database_is_named(sqld, scheme):
    db = connect(sqld.url_template.format(name="absent").replace("http", scheme))
    with pytest.raises(DatabaseError, match=r"absent\.localhost"):
        await db.query("SELECT 1")
    await db.close()


async def test_a_real_server_checks_the_token(tmp_path, scheme):
    key = Ed25519PrivateKey.generate()
    pem = key.public_key().public_bytes(
        serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    (tmp_path / "key.pem").write_bytes(pem)
    with sqld_server(
        tmp_path, False, options=["--auth-jwt-key-file", str(tmp_path / "key.pem")]
    ) as server:
        address = server.new().replace("http", scheme)
        for token in (None, TOKEN, jwt.encode({}, Ed25519PrivateKey.generate(), "EdDSA")):
            db = connect(address, token=token)
            with pytest.raises(DatabaseError, match="LIBSQL_AUTH_TOKEN"):
                await db.query("SELECT 1")
            await db.close()
        db = connect(address, token=jwt.encode({}, key, "EdDSA") + "\n")
        assert await db.query("SELECT 1 AS one") == [{"one": 1}]
        await db.close()


async def test_a_websocket_reconnects(ws, proxy):
    await ws.write(WRITE)
    proxy.sever()
    assert (await ws.query(READ), proxy.count) == ([{"n": 1}], 2)


async def test_a_quiet_websocket_is_replaced_and_its_write_is_not_repeated(
    ws, proxy, direct, monkeypatch
):
    await ws.query(READ)
    proxy.mute()
    with monkeypatch.context() as patch, pytest.raises(Unreachable, match="no reply"):
        patch.setattr(ws, "_timeout", 0.2)
        await ws.write(WRITE)
    while await direct.query(READ) == [{"n": 0}]:
        pass
    assert (await ws.query(READ), proxy.count) == ([{"n": 1}], 2)


@pytest.mark.parametrize(
    ("status", "words"), [(401, "LIBSQL_AUTH_TOKEN"), (505, "address may work")]
)
async def test_a_refused_websocket_says_what_to_do(ws, proxy, status, words):
    proxy.answer(status, times=None)
    with pytest.raises(DatabaseError, match=words):
        await ws.query(READ)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "libsql_client", None)
    with pytest.raises(DatabaseError, match=r"homezero\[ws\]"):
        connect("ws://127.0.0.1")


def test_addresses():
    assert Server.at("libsql://a-b.turso.io/", None).url == "https://a-b.turso.io"
    local = Server.at("http://me:word@ames.localhost:8080?authToken=t", None)
    assert (local.name, local.url, local.token) == (
        "http://ames.localhost:8080",
        "http://127.0.0.1:8080",
        "t",
    )
    for address, token in [
        ("http://", None),
        ("http://host:port", None),
        ("http://host", "two\nlines"),
    ]:
        with pytest.raises(DatabaseError):
            Server.at(address, token)


@pytest.mark.parametrize("value", [float("inf"), 2**63, object()])
async def test_a_value_that_cannot_travel_is_refused_before_sending(db, proxy, value):
    with pytest.raises(DatabaseError, match="cannot store"):
        await db.query("SELECT ?", [value])
    assert proxy.count == 0


async def test_a_write_that_says_it_is_repeatable_is_sent_again(db, proxy):
    proxy.drop()
    await db.write(WRITE, repeatable=True)
    assert await db.query(READ) == [{"n": 2}]


async def test_a_write_with_a_receipt_lands_once_and_says_what_it_changed(db, proxy):
    await migrate(db, [receipts.MIGRATION])
    proxy.drop(times=2)
    assert await receipts.change_once(db, (WRITE, ())) == 1
    assert await db.query(READ) == [{"n": 1}]
