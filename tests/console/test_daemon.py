import asyncio
import json
import logging
import shutil
import signal
import socket
import subprocess
import sys
import threading
from contextlib import asynccontextmanager

import httpx
import pytest

from agents.fleet import leases
from agents.fleet.action import Role
from agents.fleet.actions import access, runs
from agents.kinds import open_fleet
from console import logs
from console.logs import JsonLines
from tests.fakes.claude import held, say
from tests.harness import PROGRAM, homezero, until


class Daemon:
    def __init__(self, process, log):
        self.process = process
        self.log = log

    async def said(self, message, **about):
        def find():
            lines = [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]
            return next(
                (line for line in lines if line.items() >= (about | {"message": message}).items()),
                None,
            )

        return await until(find)

    async def exit(self):
        return await asyncio.wait_for(self.process.wait(), 30)


@asynccontextmanager
async def daemon(world, *flags):
    log = world.scratch / "daemon.log"
    with log.open("w") as file:
        words = ["daemon", "--home", world.fleet.root, "--now", world.fleet.now(), *flags]
        process = await asyncio.create_subprocess_exec(
            *PROGRAM, *words, stdin=subprocess.PIPE, stderr=file
        )
    try:
        running = Daemon(process, log)
        await running.said("daemon started")
        yield running
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()


@pytest.fixture
async def gate(world, claude):
    """Holds back the model's reply, and so keeps a run in flight."""
    world.configure("[model]\nenabled = false")
    await world.market(sold=0, for_sale=0)
    await world.advisor()
    world.configure("[worker]\ndrain_seconds = 600")
    gate = threading.Event()
    claude.respond = lambda body: held(say("Goats it is."), gate)
    return gate


async def react(world):
    return [run.outcome for run in await runs.runs(world.caller, "a") if run.beat == "react"][-1]


async def test_sigterm_drains_and_the_log_is_json_without_secrets(world, gate, claude):
    token = (await access.new_token(world.caller, Role.BUYER, "a")).token
    async with daemon(world, "--http", "0", "--ssh", "0") as running:
        ssh, http = [
            await running.said("listening", listener=name, host="127.0.0.1")
            for name in ("ssh", "http")
        ]
        with socket.create_connection(("127.0.0.1", ssh["port"])) as connection:
            assert connection.recv(100).startswith(b"SSH-2.0-HomeZero")
        url = f"http://127.0.0.1:{http['port']}/agents/advisor/a/signals"
        headers = {"Authorization": f"Bearer {token}"}
        httpx.post(
            url, json={"type": "say", "text": "Room for goats"}, headers=headers, trust_env=False
        )
        await until(lambda: claude.requests)
        running.process.terminate()
        await running.said("draining", signal="SIGTERM")
        assert await react(world) == "running"
        gate.set()
        assert await running.exit() == 0
    await running.said("request", who="http:a", status=202)
    await running.said("run ended", agent="advisor/a", beat="react", outcome="ok")
    assert await react(world) == "ok" and not await leases.daemons(world.fleet)
    assert not any(
        secret in running.log.read_text() for secret in (token, claude.key, "oats", "[secret]")
    )


async def test_a_second_signal_stops_at_once_and_puts_the_run_back(world, gate, claude):
    await world.send("a", "say", text="Room for goats")
    async with daemon(world) as running:
        await until(lambda: claude.requests)
        running.process.send_signal(signal.SIGINT)
        await running.said("draining")
        running.process.send_signal(signal.SIGINT)
        assert await running.exit() == 0
    assert await react(world) == "queued"


async def test_a_consoles_daemon_stops_when_the_console_has_gone(world):
    async with daemon(world, "--child") as running:
        running.process.stdin.close()
        assert await running.exit() == 0
    await running.said("daemon stopped")


def test_a_port_in_use_is_a_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = homezero(tmp_path, "daemon", "--ssh", 0, "--http", port, code=1)
    assert (
        said.startswith(f"Cannot serve --http on 127.0.0.1:{port}: that port is in use.")
        and said.count("\n") == 1
    )


def test_the_unit_runs_this_daemon_with_these_options(tmp_path):
    root = tmp_path / "100% my $HOME"
    root.mkdir()
    (root / "config.toml").write_text("[worker]\ndrain_seconds = 100")
    unit = homezero(root, "daemon", "--print-unit", "--ssh", "[::]:2222", "--http", 8080)["unit"]
    assert (
        f' daemon --home "{tmp_path}/100%% my $$HOME" --ssh "[::]:2222" --http 127.0.0.1:8080\n'
        in unit
    )
    assert "TimeoutStopSec=115\n" in unit and not (root / "fleet.db").exists()
    if shutil.which("systemd-analyze"):
        (file := tmp_path / "homezero.service").write_text(unit)
        checked = subprocess.run(
            ["systemd-analyze", "verify", file], capture_output=True, text=True
        )
        assert "homezero.service" not in checked.stderr


def test_a_log_line_has_frames_but_no_exceptions_message_or_secret(monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "dummy-secret-key")

    def line(name, message, *args, **extra):
        record = logging.getLogger(name).makeRecord(
            name, logging.ERROR, "f.py", 1, message, args, sys.exc_info()
        )
        vars(record).update(extra)
        return JsonLines().format(record)

    try:
        try:
            int("buyer's words")
        except ValueError as error:
            raise ExceptionGroup("buyer's words", [KeyError("buyer's words")]) from error
    except ExceptionGroup:
        own = line(
            "homezero",
            "run failed",
            about={"error": f"dummy-secret-key hz_{'x' * 43} https://u:pw@host/"},
        )
        foreign = line(
            "asyncio", "Exception in callback %s f('buyer's words')\nfuture: buyer", "buyer's words"
        )
    assert "buyer" not in own + foreign and "\n" not in own + foreign
    assert json.loads(own)["error"] == "[secret] [secret] https://[secret]@host/"
    raised = json.loads(own)["exceptions"]
    assert [found["type"] for found in raised] == ["ExceptionGroup", "KeyError", "ValueError"]
    assert raised[2]["frames"][0].startswith(f"{__file__}:")


async def test_the_config_reloads_and_a_bad_edit_keeps_the_last_good_one_serving(world):
    await world.market(sold=0, for_sale=0)
    root = world.fleet.root
    now = ("--now", world.fleet.now())
    async with daemon(world) as running:
        running.process.send_signal(signal.SIGHUP)
        (root / "config.toml").write_text("worker.concurrency = 2")
        await running.said("config reloaded")
        await until(lambda: "concurrency" in (root / "config.last-good").read_text())

        (root / "config.toml").write_text("worker.concurency = 3")
        assert "worker.concurency" in (await running.said("problem", level="error"))["problem"]
        (status,) = homezero(root, "status", *now, code=1)
        assert "last good config" in status["problems"][0]
        async with open_fleet(root) as fleet:  # as each SSH login does
            assert fleet.config.worker.concurrency == 2
        assert homezero(root, "beat", "m", "metrics", *now)[0]["outcome"] == "ok"

        (root / "config.toml").write_text("worker.concurrency = 3")
        await running.said("recovered")
        assert "recovered" in [line.message for line in await logs.latest(world.caller)]
        running.process.terminate()
        assert await running.exit() == 0
    (root / "config.toml").write_text("worker.concurency = 3")
    homezero(root, "status", code=2)
