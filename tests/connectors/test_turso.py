"""Provisioning: Turso against a loopback fake of its documented API, and namespaces against a real sqld."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from brain.db import connect
from brain.db.protocol import DatabaseError
from connectors.errors import SourceFailed
from connectors.turso import (
    Provisioned,
    create_namespace,
    create_turso,
    delete_namespace,
    delete_turso,
)
from tests.fakes.proxy import Proxy
from tests.fakes.sqld import sqld_server

TOKEN = "platform-secret"


class Platform(BaseHTTPRequestHandler):
    def route(self):
        databases = self.server.databases
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"error": f"invalid: {self.headers['Authorization']}"}
        match self.command, self.path.removeprefix("/v1/organizations/acme/").split("/"):
            case "POST", ["databases"] if body["group"] != "default":
                return 400, {"error": "group not found"}
            case "POST", ["databases"] if body["name"] in databases:
                return 409, {"error": "already exists"}
            case "POST", ["databases"]:
                databases[body["name"]] = {
                    "Name": body["name"],
                    "Hostname": f"{body['name']}-acme.example",
                }
                return 200, {"database": databases[body["name"]]}
            case "GET", ["databases", name] if name in databases:
                return 200, {"database": databases[name]}
            case "DELETE", ["databases", name] if name in databases:
                return 200, {"database": databases.pop(name)["Name"]}
            case "POST", ["databases", name, "auth", "tokens?authorization=full-access"] if (
                name in databases
            ):
                return 200, {"jwt": f"jwt-for-{name}"}
        return 404, {"error": "not found"}

    def reply(self):
        status, body = self.route()
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_GET = do_POST = do_DELETE = reply


@pytest.fixture
def turso():
    with HTTPServer(("127.0.0.1", 0), Platform) as server:
        server.databases = {}
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


async def test_a_creation_that_was_cut_short_can_be_run_again(turso):
    with Proxy(turso.url) as proxy:
        proxy.drop()
        with pytest.raises(SourceFailed, match="did not answer"):
            await create_turso("acme", "default", "ames", TOKEN, api_url=proxy.url)
    assert list(turso.databases) == ["ames"]
    made = await create_turso("acme", "default", "ames", TOKEN, api_url=turso.url)
    assert made == Provisioned("libsql://ames-acme.example", "jwt-for-ames")
    assert "jwt" not in repr(made)


async def test_deleting_twice_is_harmless(turso):
    for name in ("ames", "boone"):
        await create_turso("acme", "default", name, TOKEN, api_url=turso.url)
    for _ in range(2):
        await delete_turso("acme", "ames", TOKEN, api_url=turso.url)
    assert list(turso.databases) == ["boone"]


@pytest.mark.parametrize(
    ("group", "name", "token", "words"),
    [
        ("default", "ames", "stale-secret", "Check its token"),
        ("default", "ames", "two\nsecret lines", "stray character"),
        ("absent", "ames", TOKEN, "group not found"),
        ("default", "Ames/IA", TOKEN, "cannot name a database"),
    ],
)
async def test_failures_give_the_cause_and_never_the_token(turso, group, name, token, words):
    with pytest.raises(SourceFailed, match=words) as caught:
        await create_turso("acme", group, name, token, api_url=turso.url)
    assert "secret" not in str(caught.value)
    assert turso.databases == {}


@pytest.mark.parametrize(("status", "words"), [(200, "no Hostname"), (503, "Try again later")])
async def test_an_unusable_reply(turso, status, words):
    with Proxy(turso.url) as proxy, pytest.raises(SourceFailed, match=words):
        proxy.answer(status, "<html>")
        await create_turso("acme", "default", "ames", TOKEN, api_url=proxy.url)


async def test_namespaces_are_separate_and_outlive_a_second_creation(sqld):
    one, other = [
        connect((await create_namespace(sqld.admin_url, sqld.url_template, name)).url)
        for name in "ab"
    ]
    await one.query("CREATE TABLE t (v)")
    assert (await create_namespace(sqld.admin_url, sqld.url_template, "a")).url == one.address
    assert await one.query("SELECT name FROM sqlite_master") == [{"name": "t"}]
    assert await other.query("SELECT name FROM sqlite_master") == []
    for _ in range(2):
        await delete_namespace(sqld.admin_url, "a")
    with pytest.raises(DatabaseError, match="exist"):
        await one.query("SELECT 1")
    await one.close()
    await other.close()


async def test_the_admin_token_is_sent(tmp_path):
    with sqld_server(tmp_path, options=["--admin-auth-key", TOKEN]) as server:
        with pytest.raises(SourceFailed, match="Check its token"):
            await create_namespace(server.admin_url, server.url_template, "ames")
        await create_namespace(server.admin_url, server.url_template, "ames", TOKEN)
        await delete_namespace(server.admin_url, "ames", TOKEN)


async def test_wrong_settings_for_sqld(sqld):
    with pytest.raises(SourceFailed, match="share one database"):
        await create_namespace(sqld.admin_url, sqld.url, "ames")
    with pytest.raises(SourceFailed, match="admin address"):
        await delete_namespace(sqld.url, "ames")
    with socket.socket() as deaf, pytest.raises(SourceFailed, match="did not answer"):
        deaf.bind(("127.0.0.1", 0))
        await create_namespace(
            f"http://127.0.0.1:{deaf.getsockname()[1]}", sqld.url_template, "ames"
        )
